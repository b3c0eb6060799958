"""Where plain functions run: in this process, on every local core, or on a Dask cluster."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, wait
from contextlib import ExitStack
from typing import Any, Self, TypeVar

from xmlsift.errors import MissingExtraError, UsageError, XmlsiftError

Task = TypeVar("Task")
Result = TypeVar("Result")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _serve(parent: int) -> None:
    """Leaves Ctrl-C to the parent, and ends this worker if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.05)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


class Workers:
    """A context manager. Local processes start on first need, and never for a single task."""

    def __init__(self, count: int | None = None, scheduler: str | None = None) -> None:
        if count is not None and count < 1:
            raise UsageError("--workers must be at least 1")
        self.count = count or available_cores()
        self._exits = ExitStack()
        self._executor: Executor | None = None
        self.is_cluster = scheduler is not None
        if scheduler is not None:
            self._connect(scheduler)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type is not None:
            # Without this, leaving would wait for tasks whose results nobody wants.
            for process in list((getattr(self._executor, "_processes", None) or {}).values()):
                process.kill()
        self._exits.close()

    def _connect(self, scheduler: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise MissingExtraError("--scheduler", "dask") from None
        try:
            client: Any = self._exits.enter_context(Client(scheduler, timeout=10, set_as_default=False))
            client.wait_for_workers(1, timeout=60)
        except (OSError, ValueError) as error:
            self._exits.close()
            raise XmlsiftError(f"no Dask scheduler with workers at {scheduler}: {error}") from None
        self.count = sum(client.nthreads().values())
        self._executor = client.get_executor(pure=False)

    def _start(self) -> Executor:
        setup: dict[str, Any] = {"initializer": _serve, "initargs": (os.getpid(),)}
        # Forking costs no imports, but is safe only on Linux and with no other thread.
        if sys.platform == "linux" and threading.active_count() == 1:
            from concurrent.futures import ProcessPoolExecutor
            from multiprocessing import get_context

            return self._exits.enter_context(ProcessPoolExecutor(self.count, get_context("fork"), **setup))
        import loky

        executor: Executor = self._exits.enter_context(loky.ProcessPoolExecutor(self.count, **setup))
        return executor

    def as_finished(
        self,
        function: Callable[[Task], Result],
        tasks: Iterable[Task],
        tick: Callable[[], None] = lambda: None,
    ) -> Iterator[tuple[int, Result]]:
        """Each task's number and result. `tick` is called a few times a second meanwhile."""
        tasks = list(tasks)
        if not self.is_cluster and min(self.count, len(tasks)) <= 1:
            yield from enumerate(map(function, tasks))
            return
        self._executor = self._executor or self._start()
        try:
            pending = {self._executor.submit(function, task): number for number, task in enumerate(tasks)}
            while pending:
                for future in wait(pending, 0.1, FIRST_COMPLETED).done:
                    yield pending.pop(future), future.result()
                tick()
        except BrokenExecutor:
            raise XmlsiftError("a worker process was killed, perhaps for lack of memory") from None

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> list[Result]:
        results = dict(self.as_finished(function, tasks))
        return [results[number] for number in range(len(results))]
