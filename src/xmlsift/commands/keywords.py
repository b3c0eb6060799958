"""`search keywords`, and `search extractor` to train and evaluate keyword extraction."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from xmlsift.commands.console import finish, print_json, printable, styled
from xmlsift.commands.graphs import Id, Language, ModelOutput, Paths, Record, Seed
from xmlsift.commands.options import Json
from xmlsift.documents.settings import ReadSettings
from xmlsift.errors import UsageError
from xmlsift.graph.keywords import keywords as extract
from xmlsift.graph.settings import DEFAULT_LEARNER, SUMMARY_WORDS, Centrality, KeywordSettings, Learner
from xmlsift.output import check_output

if TYPE_CHECKING:
    from xmlsift.graph.keywords.supervised import KeywordModel

Method = Annotated[Centrality, typer.Option("--method", help="How to rank a graph's nodes: degree, or HITS.")]
SingleWords = Annotated[bool, typer.Option("--words", help="Single words instead of keyphrases.")]
Tagger = Annotated[bool, typer.Option("--tagger", help="Keep nouns and adjectives, by NLTK's English tagger.")]
ModelFile = Annotated[
    Path | None, typer.Option("--model", metavar="MODEL", help="Rank words by a model from `extractor train`.")
]
_SUMMARIES = typer.Option("--summaries", metavar="FILE.json", help="Each document id's list of summaries.")

extractor = typer.Typer(
    no_args_is_help=True,
    help="Train and evaluate keyword extraction.\n\n"
    "Example: search extractor evaluate news/ --summaries summaries.json",
)


def _load(path: Path | None) -> "KeywordModel | None":
    if path is None:
        return None
    from xmlsift.graph.keywords.supervised import KeywordModel

    return KeywordModel.load(path)


def keywords(
    paths: Paths,
    n: Annotated[int, typer.Option("-n", metavar="N", help="How many; 0 gives all.")] = KeywordSettings.count,
    method: Method = KeywordSettings.method,
    words: SingleWords = KeywordSettings.words,
    tagger: Tagger = KeywordSettings.tagger,
    model: ModelFile = None,
    summary: Annotated[
        int, typer.Option(metavar="N", help="Also pick the N sentences that hold most keywords.")
    ] = KeywordSettings.sentences,
    language: Language = ReadSettings.language,
    record: Record = None,
    id: Id = None,
    json: Json = False,
) -> None:
    """List each document's keyphrases, found from the graph of its words.

    Example: search keywords articles/ -n 5 --summary 2
    """
    settings = KeywordSettings(n, method, words, tagger, summary)
    results = extract(paths, settings, model=_load(model), reading=ReadSettings(language, record, id))
    for result in results:
        if json:
            found = [{"text": text, "score": score} for text, score in result.keywords]
            line = {"doc": result.doc, "file": result.file, "keywords": found}
            print_json(line | {"summary": result.summary} if summary else line)
        else:
            print(styled(result.doc, bold=True), printable("; ".join(text for text, _ in result.keywords)), sep="\t")
            for sentence in result.summary:
                print(printable(f"    {sentence}"))
    finish(results.report)


@extractor.command()
def train(
    paths: Paths,
    summaries: Annotated[Path, _SUMMARIES],
    output: ModelOutput,
    learner: Annotated[Learner, typer.Option(help="The classifier of words.")] = DEFAULT_LEARNER,
    language: Language = ReadSettings.language,
    record: Record = None,
    id: Id = None,
) -> None:
    """Learn which words of a document its summaries hold, for `search keywords --model`.

    Example: search extractor train news/ --summaries summaries.json -o news.model
    """
    from xmlsift.graph.keywords.evaluation import read_references
    from xmlsift.graph.keywords.supervised import train_keywords

    check_output(output, [summaries])
    model = train_keywords(paths, read_references(summaries), learner, reading=ReadSettings(language, record, id))
    model.save(output)
    print(printable(f"{output}: trained on {model.documents:,} documents"))
    finish(model.report)


@extractor.command()
def evaluate(
    paths: Paths,
    summaries: Annotated[Path | None, _SUMMARIES] = None,
    keyphrases: Annotated[
        Path | None, typer.Option(metavar="FILE.json", help="Each document id's list of keyphrases.")
    ] = None,
    n: Annotated[
        int | None,
        typer.Option("-n", metavar="N", help=f"By default {KeywordSettings.count} phrases, or {SUMMARY_WORDS} words."),
    ] = None,
    method: Method = KeywordSettings.method,
    words: SingleWords = KeywordSettings.words,
    tagger: Tagger = KeywordSettings.tagger,
    model: ModelFile = None,
    learner: Annotated[Learner | None, typer.Option(help="Cross-validate this learner on the summaries.")] = None,
    seed: Seed = 0,
    language: Language = ReadSettings.language,
    record: Record = None,
    id: Id = None,
    json: Json = False,
) -> None:
    """Score keyphrases against given ones, or single words against summaries.

    Example: search extractor evaluate abstracts/ --keyphrases keyphrases.json
    """
    from xmlsift.graph.keywords.evaluation import evaluate_keyphrases, evaluate_summary_words, read_references

    reading = ReadSettings(language, record, id)
    count = n if n is not None else SUMMARY_WORDS if summaries else KeywordSettings.count
    settings = KeywordSettings(count, method, words, tagger)
    if learner and (model or keyphrases):
        raise UsageError("--learner trains on --summaries, and takes no --model")
    if keyphrases and not summaries:
        references = read_references(keyphrases, variants=True)
        scores = evaluate_keyphrases(paths, references, settings, model=_load(model), reading=reading)
    elif summaries and not keyphrases:
        scores = evaluate_summary_words(
            paths, read_references(summaries), settings, model=learner or _load(model), seed=seed, reading=reading
        )
    else:
        raise UsageError("give either --summaries or --keyphrases")
    precision, recall, f, documents, report = scores
    if json:
        print_json({"documents": documents, "n": count, "precision": precision, "recall": recall, "F": f})
    else:
        print(f"{documents:,} documents, top {count}: precision {precision:.3f}, recall {recall:.3f}, F {f:.3f}")
    finish(report)
