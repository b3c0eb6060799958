"""Gives each segment its vectors. No text is embedded twice: a vector is found again by the hash of its text."""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from hashlib import blake2b
from itertools import islice
from pathlib import Path

import numpy as np

from xmlsift.errors import DamagedIndexError, UsageError
from xmlsift.indexer.progress import Listener, Progress
from xmlsift.neural.cache import full_name
from xmlsift.neural.identity import is_same, known_embedder, probe_of
from xmlsift.neural.running import Embedder, embedder
from xmlsift.paths import StrPath
from xmlsift.store.files import FileRef
from xmlsift.store.folder import read_journals, write_journal
from xmlsift.store.kernels.stored_text import StoredText
from xmlsift.store.manifest import Embedding, Manifest
from xmlsift.store.passages import Passages
from xmlsift.store.segment import Segment
from xmlsift.store.vectors import Coded, VectorFile, quantised, write_vectors

PASSAGES_A_BATCH = 128
SECONDS_BETWEEN_SAVES = 15


def embedding_of(name: StrPath, before: Embedding | None) -> Embedding:
    """Loads the model, so that one which cannot be had shows before any work is done."""
    embedding = Embedding(full_name(name), probe_of(embedder(full_name(name))))
    if before and not is_same(before.probe, embedding.probe):
        raise UsageError(
            f"the index is embedded with {before.model}, which is another model than {name}. Nothing was changed."
            " To drop its vectors first, run `search index --no-embed`"
        )
    return embedding


class SegmentEmbedder:
    """For one write. The model is loaded only if some text is new."""

    def __init__(self, folder: Path, embedding: Embedding, before: Manifest | None, threads: int | None = None) -> None:
        self._folder, self._embedding, self._threads = folder, embedding, threads
        self._existing = dict(zip(before.segments, before.vectors, strict=True)) if before and before.embedding else {}
        self._signature = f"vectors {embedding.probe}"
        self._unsaved: list[Coded] = []
        self._saved_at = time.monotonic()

    @cached_property
    def _model(self) -> Embedder:
        return known_embedder(*self._embedding)

    @cached_property
    def _known(self) -> list[tuple[VectorFile, np.ndarray, np.ndarray]]:
        """The index's files and those of an interrupted write, each with its digests in order and their rows."""
        files = [VectorFile(self._folder, ref) for ref in self._existing.values()]
        for _, entry in read_journals(self._folder):
            with suppress(OSError, DamagedIndexError):
                if entry["settings"] == self._signature:
                    (saved := VectorFile(self._folder, FileRef(*entry["segments"][0]))).file.verify()
                    files.append(saved)
        return [(file, np.sort(file.digests), file.digests.argsort()) for file in files]

    def vectors_for(self, refs: list[FileRef], listener: Listener = lambda _: None) -> tuple[FileRef, ...]:
        lacking = {ref: Segment(self._folder, ref) for ref in refs if ref not in self._existing}
        total, documents, words = sum(segment.forward.count for segment in lacking.values()), 0, 0
        made = {}
        try:
            for ref, segment in lacking.items():
                places, parts, passages = [], [self._coded([])], _passages_of(segment)
                while batch := list(islice(passages, PASSAGES_A_BATCH)):
                    places += [place for place, _ in batch]
                    parts.append(self._coded([text for _, text in batch]))
                    doc, _, stop = places[-1]
                    listener(
                        Progress("embedding", documents + doc, words + int(segment.word_starts[doc]) + stop, total)
                    )
                made[ref] = write_vectors(self._folder, _joined(parts), places)
                documents, words = documents + segment.count, words + segment.forward.count
        except KeyboardInterrupt:
            self._save()
            raise
        return tuple(self._existing.get(ref) or made[ref] for ref in refs)

    def _coded(self, texts: list[str]) -> Coded:
        digests = np.frombuffer(
            b"".join(blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in texts), "<u8"
        )
        result = Coded(
            digests, np.zeros((len(texts), len(self._embedding.probe)), np.int8), np.zeros(len(texts), np.float32)
        )
        for file, ordered, rows in self._known:
            found = ordered.searchsorted(digests) < ordered.searchsorted(digests, "right")
            if found.any():
                own = rows[ordered.searchsorted(digests[found])]
                result.codes[found], result.scales[found] = file.coded.codes[own], file.coded.scales[own]
        if len(new := np.flatnonzero(result.scales == 0)):
            coded = quantised(digests[new], self._model.of_passages([texts[row] for row in new], self._threads))
            result.codes[new], result.scales[new] = coded.codes, coded.scales
            self._unsaved.append(coded)
            if time.monotonic() - self._saved_at > SECONDS_BETWEEN_SAVES:
                self._save()
        return result

    def _save(self) -> None:
        if self._unsaved:
            ref = write_vectors(self._folder, _joined(self._unsaved))
            write_journal(self._folder, {"settings": self._signature, "segments": [ref]})
        self._unsaved, self._saved_at = [], time.monotonic()


def _passages_of(segment: Segment) -> Iterator[tuple[tuple[int, int, int], str]]:
    """Each one's document, first word and stop; and its text."""
    for doc in range(segment.count):
        text = StoredText(segment.reader, doc)
        passages = Passages(text)
        yield from (((doc, *words), passages.text_of(*words)) for words in passages.within(0, text.words))


def _joined(parts: list[Coded]) -> Coded:
    return Coded(*map(np.concatenate, zip(*parts, strict=True)))
