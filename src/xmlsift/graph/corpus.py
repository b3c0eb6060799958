"""Reads documents on every core, and hands them to a function a batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from xmlsift.documents.reader import Reader
from xmlsift.documents.settings import ReadSettings
from xmlsift.documents.sources.listing import Listing, ReadReport, SourceFile, memory_file
from xmlsift.documents.sources.naming import Origin, assign_ids
from xmlsift.graph.batch import Batch
from xmlsift.languages import require_language
from xmlsift.paths import StrPath, path_list
from xmlsift.text.analysis import Text, Vocabulary
from xmlsift.workers import Workers

# Files and folders, or documents in memory by name.
Sources = StrPath | Iterable[StrPath] | Mapping[str, str | bytes]
Result = TypeVar("Result")
Value = TypeVar("Value")
Row = TypeVar("Row")

_SMALLEST_TASK, _LARGEST_TASK = 1 << 20, 8 << 20  # bytes; each task stems its words anew
_BATCH_CHARACTERS = 4 << 20


class Results(list[Result]):
    """A list that also tells, in `report`, which documents were left out."""

    def __init__(self, results: Iterable[Result], report: ReadReport) -> None:
        super().__init__(results)
        self.report = report


@dataclass(frozen=True)
class Corpus(Generic[Result]):
    docs: list[str]  # ids
    files: list[SourceFile]  # one a document
    batches: list[Result]
    report: ReadReport

    def results(self: "Corpus[list[Value]]", row: Callable[[str, str, Value], Row]) -> Results[Row]:
        """A row for each document, where each batch gave a value a document."""
        return self.beside(chain.from_iterable(self.batches), row)

    def beside(self, values: Iterable[Value], row: Callable[[str, str, Value], Row]) -> Results[Row]:
        return Results(map(row, self.docs, (file.path for file in self.files), values), self.report)


class _Part(NamedTuple):
    origins: list[tuple[Origin, SourceFile]]
    report: ReadReport


def read_corpus(sources: Sources, work: Callable[[Batch], Result], reading: ReadSettings | None) -> Corpus[Result]:
    """`work` must be a plain function or a partial one, because it may run in another process."""
    reading = reading or ReadSettings()
    require_language(reading.language)
    files, folders, report = _list(sources)
    with Workers() as workers:
        done = workers.map(partial(_read, work, reading, folders), _tasks(files, workers.count))
    for part, _ in done:
        report += part.report
    origins = [origin for part, _ in done for origin, _ in part.origins]
    files = [file for part, _ in done for _, file in part.origins]
    docs = assign_ids(origins, [file.relative for file in files], [file.path for file in files])
    return Corpus(docs, files, [batch for _, batches in done for batch in batches], report)


def _list(sources: Sources) -> tuple[list[SourceFile], list[Path], ReadReport]:
    if isinstance(sources, Mapping):
        return [memory_file(name, content) for name, content in sources.items()], [], ReadReport()
    listing = Listing(path_list(sources))
    return listing.files, listing.folders, listing.report


def _tasks(files: Sequence[SourceFile], workers: int) -> Iterator[Sequence[SourceFile]]:
    first = size = 0
    enough = min(max(sum(file.size for file in files) / (2 * workers), _SMALLEST_TASK), _LARGEST_TASK)
    for stop, file in enumerate(files, 1):
        size += file.size
        if size >= enough or stop == len(files):
            yield files[first:stop]
            first, size = stop, 0


def _read(
    work: Callable[[Batch], Result], reading: ReadSettings, folders: list[Path], files: Sequence[SourceFile]
) -> tuple[_Part, list[Result]]:
    reader, vocabulary = Reader(reading, folders), Vocabulary()
    origins, results, size = [], [], 0
    texts: list[Text] = []
    for file in files:
        for origin, document in reader.read(file):
            origins.append((origin, file._replace(content=None) if file.content else file))
            texts.append(vocabulary.analyze(document))
            size += document.length
            if size >= _BATCH_CHARACTERS:  # one file may hold any number of records
                results.append(work(Batch(texts, vocabulary.words())))
                texts, vocabulary, size = [], Vocabulary(), 0
    if texts:
        results.append(work(Batch(texts, vocabulary.words())))
    return _Part(origins, reader.report), results
