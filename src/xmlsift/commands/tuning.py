"""`search tune`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from xmlsift.commands.console import printable, warn
from xmlsift.commands.evaluating import QrelsFile, print_evaluation
from xmlsift.commands.options import DEFAULT_INDEX, IndexFolder, Json
from xmlsift.commands.ranking import files_among, with_ranking_options
from xmlsift.commands.running import TopicField, TopicFile
from xmlsift.eval.settings import TableFormat
from xmlsift.index import Index
from xmlsift.output import check_output
from xmlsift.retriever.models.ranker import DEFAULT_DEPTH, MEASURES
from xmlsift.topics.choices import Field
from xmlsift.tuning.settings import DEFAULT_FOLDS, DEFAULT_K

_MEASURES_SHOWN, _TRAITS_SHOWN = 6, 8
_SMALLEST_SHOWN = 0.02
_TITLES = {
    "word": "its words",
    "heading": "words of its headings",
    "tag": "tags around it",
    "tenth": "its tenth of the article",
}


@with_ranking_options
def tune(
    topics: TopicFile,
    qrels: QrelsFile,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="The ranker to write.")],
    index: IndexFolder = DEFAULT_INDEX,
    folds: Annotated[int, typer.Option(metavar="N", help="Of the cross-validation.")] = DEFAULT_FOLDS,
    measure: Annotated[
        str | None, typer.Option("--measure", "-m", metavar="NAME", help="Default: MAiP, or nDCG@10 for documents.")
    ] = None,
    k: Annotated[int, typer.Option("-k", metavar="N", help="Results that are measured for each topic.")] = DEFAULT_K,
    reorder: Annotated[int, typer.Option(metavar="N", help="How many of the best hits it reorders.")] = DEFAULT_DEPTH,
    field: TopicField = Field.TITLE,
    json: Json = False,
    *,
    options: dict[str, Any],
) -> None:
    """Learn a ranker from topics and judgments, for --ranker, and measure it by cross-validation.

    Example: search tune topics.xml --qrels qrels.txt --unit passage -o answers.ranker
    """
    from xmlsift.tuning import tune as tuning

    check_output(output, [topics, qrels, *files_among(options)])
    found = tuning.tune(
        Index.open(index), topics, qrels, folds=folds, measure=measure, k=k, reorder=reorder, field=field, **options
    )
    found.ranker.save(output)
    for problem in found.problems:
        warn(f"left out: {problem}")
    print_evaluation(found.evaluation, TableFormat.JSON if json else TableFormat.TEXT)
    if not found.has_learned:
        warn(f"It learned nothing that helps on unseen topics, so {output} leaves hits in their order.")
    else:
        if not json:
            _print_lessons(found.effects, found.ranker.traits)
        is_sure = found.comparison.p < found.evaluation.settings.alpha
        warn(f"Wrote {output}." + " Its gain could be chance: more judged topics would tell." * (not is_sure))
    raise typer.Exit(1 if found.problems else 0)


def _print_lessons(effects: dict[str, float], traits: dict[str, dict[str, float]]) -> None:
    print("\nWhat it learned about a hit, in log-odds of relevance. For a measure, that is for one standard deviation.")
    for name in sorted(effects, key=lambda name: -abs(effects[name]))[:_MEASURES_SHOWN]:
        print(f"  {effects[name]:+.2f}  {MEASURES[name]}")
    for kind, weights in traits.items():
        for sign, label in ((1, "for"), (-1, "against")):
            strongest = sorted(weights, key=lambda name: -sign * weights[name])[:_TRAITS_SHOWN]
            if shown := [
                f"{name} {weights[name]:+.2f}" for name in strongest if sign * weights[name] >= _SMALLEST_SHOWN
            ]:
                print(printable(f"  {_TITLES[kind]}, {label}: {', '.join(shown)}"))
