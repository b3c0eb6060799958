"""Finished batches of a build, kept on disk until its end, so that an interrupted one can resume."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from xmlsift.documents.sources.listing import ReadReport, SourceFile
from xmlsift.documents.sources.pieces import Outcome
from xmlsift.errors import DamagedIndexError
from xmlsift.indexer.segments import Written
from xmlsift.store.files import FileRef
from xmlsift.store.folder import read_journals, write_journal
from xmlsift.store.manifest import FORMAT
from xmlsift.store.segment import Segment
from xmlsift.text.terms import changed_analyzers


@dataclass
class Batch:
    """What came of some files, or of a share of one. The runs in `written` count within `files`."""

    files: list[SourceFile]
    outcomes: list[Outcome]  # one a file
    written: Written
    report: ReadReport
    pieces: tuple[int, int] | None = None  # a share's first, and their number

    def to_json(self) -> dict[str, Any]:
        report = {name: sorted(value) if isinstance(value, set) else value for name, value in vars(self.report).items()}
        files = [file._replace(content=None) if file.content is not None else file for file in self.files]
        names = [entry.name for entry in fields(Outcome)]
        outcomes = [{name: value for name in names if (value := getattr(each, name))} for each in self.outcomes]
        return {"files": files, "outcomes": outcomes, "report": report, "pieces": self.pieces, **vars(self.written)}

    @classmethod
    def from_json(cls, entry: dict[str, Any]) -> Self:
        return cls(
            [SourceFile(*file) for file in entry["files"]],
            list(map(_outcome, entry["outcomes"])),
            Written([FileRef(*ref) for ref in entry["segments"]], entry["runs"]),
            ReadReport(**{name: type(kind)(entry["report"][name]) for name, kind in vars(ReadReport()).items()}),
            entry["pieces"] and tuple(entry["pieces"]),
        )


@dataclass(frozen=True)
class Journal:
    folder: Path
    signature: str  # of all that decides what a file gives

    def write(self, batch: Batch) -> None:
        write_journal(self.folder, {"settings": self.signature, **batch.to_json()})

    def resumed(self, files: list[SourceFile]) -> tuple[list[Batch], list[Batch]]:
        """The batches of whole files, and the shares, whose files have not changed since."""
        batches: list[Batch] = []
        shares: list[Batch] = []
        wanted = set(files)
        for _, entry in read_journals(self.folder):
            if (entry["format"], entry["settings"]) != (FORMAT, self.signature):
                continue
            batch = Batch.from_json(entry)
            if not wanted.issuperset(batch.files) or not all(map(self._is_usable, batch.written.segments)):
                continue
            if not batch.pieces:
                wanted.difference_update(batch.files)
                batches.append(batch)
            elif not any(_overlap(batch, share) for share in shares):
                shares.append(batch)
        return batches, shares

    def _is_usable(self, ref: FileRef) -> bool:
        try:
            segment = Segment(self.folder, ref)
            segment.file.verify()
        except (OSError, DamagedIndexError):
            return False
        return not changed_analyzers(segment.analyzers)


def _outcome(entry: dict[str, Any]) -> Outcome:
    """JSON has turned its tuples into lists."""
    outcome = Outcome()
    for name, value in entry.items():
        setattr(outcome, name, tuple(value) if getattr(outcome, name) == () else value)
    return outcome


def _overlap(one: Batch, other: Batch) -> bool:
    assert one.pieces and other.pieces
    return one.files == other.files and max(one.pieces[0], other.pieces[0]) < min(sum(one.pieces), sum(other.pieces))
