"""`search show`, `phrases`, `info` and `check`: looking into an index."""

from typing import Annotated

import typer

from xmlsift.commands.console import counted, print_data, print_json, printable, styled, warn
from xmlsift.commands.options import DEFAULT_INDEX, IndexFolder, Json
from xmlsift.errors import UsageError
from xmlsift.index import Index
from xmlsift.store.snapshot import find_damage

_WIDEST_TAG = 30


def show(
    doc: Annotated[str, typer.Argument(metavar="DOC", help="A document's id.")],
    path: Annotated[str | None, typer.Argument(metavar="[PATH]", help="An element's path.")] = None,
    index: IndexFolder = DEFAULT_INDEX,
    xml: Annotated[bool, typer.Option("--xml", help="Print the original XML.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print it as Markdown.")] = False,
) -> None:
    """Print a document, or one of its elements, from the index.

    Example: search show olive-oil '/article[1]/body[1]/sec[2]'
    """
    shown = printable(Index.open(index).show(doc, path, xml, markdown).replace("\r\n", "\n"))
    (print_data if xml or markdown else print)(shown)


def phrases(
    word: Annotated[str | None, typer.Argument(metavar="[WORD]", help="List only phrases with this word.")] = None,
    index: IndexFolder = DEFAULT_INDEX,
    n: Annotated[int, typer.Option("-n", metavar="N", help="How many; 0 for all.")] = 20,
    json: Json = False,
) -> None:
    """List the mined phrases, with the number of sentences that hold each.

    Example: search phrases oil -n 5
    """
    found = Index.open(index).phrases(word, n, distinct=not json)
    for phrase in found:
        if json:
            print_json(phrase._asdict())
        else:
            print(f"{phrase.support:>8,}  {printable(phrase.text)}")
    if not found:
        warn("no phrases")


def info(
    index: IndexFolder = DEFAULT_INDEX,
    tags: Annotated[bool, typer.Option("--tags", help="List the tags, and the roles that each was given.")] = False,
    fields: Annotated[bool, typer.Option("--fields", help="List the fields, and their commonest values.")] = False,
    json: Json = False,
) -> None:
    """Print the size and settings of an index.

    Example: search info --json
    """
    if tags and fields:
        raise UsageError("choose --tags or --fields, not both")
    if tags or fields:
        return (_print_tags if tags else _print_fields)(Index.open(index), json)
    facts = Index.open(index).info()
    if json:
        return print_json(facts)
    for name, value in facts.items():
        shown = f"{value:,}" if isinstance(value, int) else " ".join(value) if isinstance(value, list) else value
        print(f"{name.replace('_', ' '):<12} {shown or '-'}")


def _print_fields(index: Index, json: bool) -> None:
    summaries = index.fields()
    width = min(max((len(summary.field) for summary in summaries), default=0), _WIDEST_TAG)
    for summary in summaries:
        if json:
            print_json(summary._asdict())
            continue
        sizes = f"{counted(summary.distinct, 'value')} in {'parts of ' * (summary.of == 'part')}"
        print(styled(f"{summary.field:<{width}}", bold=True) + f"  {sizes}{counted(summary.documents, 'document')}")
        for value, count in summary.commonest:
            print(printable(f"{count:>{width + 9},}  {value}"))


def _print_tags(index: Index, json: bool) -> None:
    tags = index.tags()
    width = min(max((len(tag.tag) for tag in tags), default=0), _WIDEST_TAG)
    for name, count, given in tags:
        if json:
            print_json({"tag": name, "count": count, "role": next(iter(given)), "roles": given})
        else:
            shown = [names if len(given) == 1 else f"{names} ({share:,})" for names, share in given.items()]
            print(printable(f"{name:<{width}}  {count:>9,}  {', '.join(shown)}"))


def check(index: IndexFolder = DEFAULT_INDEX) -> None:
    """Verify every file of an index against its checksum.

    Example: search check --index my.index
    """
    problems = find_damage(index)
    for problem in problems:
        warn(f"damaged: {problem}")
    if problems:
        warn(f"Delete {index} and build it again.")
        raise typer.Exit(1)
    print(printable(f"{index} is sound: {len(Index.open(index)):,} documents"))
