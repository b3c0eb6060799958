"""The workers and the memory that a write may use."""

from dataclasses import dataclass, replace
from typing import Self

from xmlsift.settings import parse_size
from xmlsift.workers import Workers, available_cores

DEFAULT_MEMORY = "1G"
_SMALLEST_WORKER = 192 << 20
_BYTES_A_FILE = 900  # in the lists that a write keeps
_SEGMENT_SHARE = 0.8  # of a worker's memory; the rest is for the interpreter and the document at hand


@dataclass(frozen=True)
class Resources:
    workers: int | None = None
    memory: int = parse_size(DEFAULT_MEMORY)
    scheduler: str | None = None

    def start(self) -> Workers:
        fitting = min(available_cores(), max(1, self.memory // _SMALLEST_WORKER))
        return Workers(fitting if self.workers is None else self.workers, self.scheduler)

    def beside(self, files: int) -> Self:
        """What the lists of so many files leave, but at least a third."""
        return replace(self, memory=max(self.memory - _BYTES_A_FILE * files, self.memory // 3))

    def total(self, workers: Workers) -> int:
        """On a cluster, each worker has the memory to itself."""
        return self.memory * (workers.count if workers.is_cluster else 1)

    def segment_budget(self, workers: Workers) -> int:
        return max(1, int(_SEGMENT_SHARE * self.total(workers) / workers.count))
