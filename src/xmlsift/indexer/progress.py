"""How far a build has come. Workers tell through small files, which works on a cluster too."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from xmlsift.store.files import SCRATCH, new_name


class Progress(NamedTuple):
    stage: str  # reading, merging, mining or embedding
    documents: int = 0
    done: int = 0  # bytes of files, or words that are embedded
    total: int = 0


Listener = Callable[[Progress], None]
_INTERVAL = 0.1


class TaskCounter:
    """Carries one task's counts of documents and bytes to the process that shows them."""

    def __init__(self, folder: Path, poll: Callable[[], None]) -> None:
        self._path, self._sent = folder / new_name(SCRATCH), 0.0
        self._poll: Callable[[], None] | None = poll
        self._last, self._read = (0, 0), 0

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_poll": None}

    def send(self, documents: int, done: int) -> None:
        if time.monotonic() - self._sent > _INTERVAL:
            self._sent = time.monotonic()
            with open(self._path, "a", newline="") as file:  # emptying a file would wait for the disk
                file.write(f"{documents} {done}\n")
            if self._poll:  # the task runs in the listener's own process, which would not poll otherwise
                self._poll()

    def receive(self) -> tuple[int, int]:
        with suppress(OSError, ValueError):
            with open(self._path) as file:
                file.seek(self._read)
                news = file.read().rpartition("\n")[0]
            documents, done = news.rpartition("\n")[2].split()
            self._read += len(news) + 1
            self._last = (int(documents), int(done))
        return self._last


class Meter:
    def __init__(self, folder: Path, total: int, listener: Listener) -> None:
        self._folder, self._total, self._listener = folder, total, listener
        self._counters: list[TaskCounter] = []

    def counter(self) -> TaskCounter:
        self._counters.append(TaskCounter(self._folder, self.poll))
        return self._counters[-1]

    def poll(self) -> None:
        counts = [counter.receive() for counter in self._counters]
        documents, done = sum(count[0] for count in counts), sum(count[1] for count in counts)
        self._listener(Progress("reading", documents, min(done, self._total), self._total))
