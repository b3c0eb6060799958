"""Keeps one of each document: the book and not its chapter files, the page and not its copies, the last version."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain, compress, pairwise

import numpy as np

from xmlsift.documents.copies import possible_files, shared_text
from xmlsift.documents.parser import Parser
from xmlsift.documents.settings import ReadSettings
from xmlsift.documents.sources.filenames import Kind, parse_name
from xmlsift.documents.sources.listing import ReadReport, SourceFile
from xmlsift.documents.sources.pieces import UNKNOWN_ORIGINAL, Outcome
from xmlsift.indexer.file_states import NeedStates
from xmlsift.indexer.inventory import Inventory, Part
from xmlsift.indexer.journal import Batch
from xmlsift.store.catalog import DELETED

_LEAST_SHARED = 0.8  # of a copy's text. Sites often give unlike pages one canonical address


class Superseder:
    """A file that loses a document is made to depend on the winner, so it is read again when that changes or goes."""

    def __init__(self, inventory: Inventory, settings: ReadSettings, states: NeedStates, report: ReadReport) -> None:
        self._inventory, self._files = inventory, inventory.files
        self._settings, self._states, self._report = settings, states, report

    def settle(self, batches: list[Batch]) -> int:
        """Returns the number of documents dropped."""
        before = self._inventory.documents
        self._drop_included(batches)
        if any(self._files.originals):
            self._drop_copies({file.path for batch in batches for file in batch.files})
        versioned = [name for name, profile in self._settings.profiles.items() if profile.get("versions")]
        if not self._settings.id:
            self._drop_old_versions(versioned)
        return before - self._inventory.documents

    def _depend(self, loser: int, winner: int) -> None:
        files = self._files
        need = os.path.relpath(files.paths[winner], os.path.dirname(files.paths[loser]))
        if loser != winner and need not in files.needs[loser].split("\n"):
            files.needs[loser] = "\n".join(filter(None, [files.needs[loser], need]))
            files.need_states[loser] += self._states.of(files.paths[loser], need)

    def _drop(self, winners: dict[int, int]) -> None:
        self._inventory.drop_rows(list(winners))
        for loser, winner in winners.items():
            self._depend(loser, winner)

    def _drop_included(self, batches: list[Batch]) -> None:
        """A chapter is seldom sound without its book, so what was said of it is taken back."""
        rows, report = self._inventory.rows, self._report

        def read() -> Iterator[tuple[SourceFile, Outcome]]:
            return chain.from_iterable(zip(batch.files, batch.outcomes, strict=True) for batch in batches)

        books = {file.path: outcome for file, outcome in read() if outcome.includes and not outcome.failed}
        included = {os.path.realpath(part): path for path, outcome in books.items() for part in outcome.includes}
        chapters = {part: book for part, book in included.items() if part in rows and book not in included}
        if not chapters:
            return
        self._drop({rows[part]: rows[book] for part, book in chapters.items()})
        for file in (file for file, _ in read() if file.path in chapters):
            self._files.sizes[rows[file.path]] = file.size
        for messages in (report.failures, report.warnings):
            messages[:] = [message for message in messages if message.partition(": ")[0] not in chapters]
        others = (outcome for file, outcome in read() if file.path not in chapters)
        report.unknown_entities = {name for outcome in others for name in outcome.unknown_entities}

    def _drop_copies(self, read: set[str]) -> None:
        files, parser, winners = self._files, Parser(self._settings), {}
        pages = {
            row: (part.segment, doc)
            for part in self._inventory.parts
            for row, doc in zip(*(each.tolist() for each in np.unique(part.doc_files, return_index=True)), strict=True)
            if row != DELETED
        }
        claimants = [row for row in compress(range(len(files.paths)), files.originals) if row in pages]

        def text_of(row: int) -> str:
            return parser.parse(*pages[row][0].xml(pages[row][1])).text_of(0)

        for row in claimants:
            winner = next(self._named_by(row), row)
            if winner == row or winner not in pages or winner in winners:
                continue
            is_news = files.paths[row] in read or files.paths[winner] in read
            if is_news and shared_text(text_of(row), text_of(winner)) >= _LEAST_SHARED:
                winners[row] = winner
                self._report.warnings.append(f"{files.paths[row]}: not indexed; it is a copy of {files.paths[winner]}")
        # A site that is all noindex is a draft, which its owner means to search.
        if shy := [row for row in claimants if files.originals[row] == UNKNOWN_ORIGINAL]:
            public = (row for row in pages if row not in winners and files.originals[row] != UNKNOWN_ORIGINAL)
            sites = {self._root(row): row for row in public if parse_name(files.paths[row]).kind is Kind.HTML}
            for row in (row for row in shy if self._root(row) in sites):
                winners[row] = sites[self._root(row)]
                self._report.warnings.append(f"{files.paths[row]}: not indexed, as its noindex asks")
        self._drop(winners)

    def _named_by(self, row: int) -> Iterator[int]:
        if self._files.originals[row] != UNKNOWN_ORIGINAL:
            rows, paths = self._inventory.rows, possible_files(self._files.originals[row], self._files.paths[row])
            yield from (rows[path] for path in paths if path in rows)

    def _root(self, row: int) -> str:
        return self._files.paths[row].removesuffix(self._files.relatives[row])

    def _drop_old_versions(self, profiles: list[str]) -> None:
        """Of the records with one id, and its deletions, the last in the order of the files' names stands."""
        files, inventory = self._files, self._inventory
        is_record = {part: part.segment.records_in(profiles) for part in inventory.parts}
        if not any(records.any() for records in is_record.values()):
            return
        names, order, sharing = inventory.by_name()
        deleting: dict[str, list[int]] = {part.segment.names[doc]: [] for part, doc in inventory.part_of(list(sharing))}
        for row in (row for row in inventory.rows.values() if files.deletions[row]):
            for name in files.deletions[row].split():
                deleting.setdefault(name, []).append(row)
        file_order, old, losses = cache(lambda row: _in_counting_order(files.paths[row])), defaultdict(list), set()
        for name, deletions in deleting.items():
            records = [
                (part, doc)
                for part, doc in inventory.part_of(sorted(names.having(order, name)))
                if is_record[part][doc]
            ]
            versions: list[tuple[int, tuple[Part, int] | None]] = [
                (int(part.doc_files[doc]), (part, doc)) for part, doc in records
            ]
            versions += [(row, None) for row in deletions]
            for (loser, record), (winner, _) in pairwise(sorted(versions, key=lambda version: file_order(version[0]))):
                if record:
                    old[record[0]].append(record[1])
                    losses.add((loser, winner))
        for part, docs in old.items():
            inventory.drop_documents(part, np.isin(np.arange(part.segment.count), docs))
        for loser, winner in losses:
            self._depend(loser, winner)


def _in_counting_order(path: str) -> list[str | int]:
    """So that harvest-9 comes before harvest-10."""
    return [int(part) if number % 2 else part for number, part in enumerate(re.split(r"([0-9]+)", path))]
