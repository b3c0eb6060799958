"""Where plain functions run: in this process, on every local core, or on a Dask cluster."""

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import ExitStack, suppress
from functools import partial
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING, Any, Self, TypeVar

from xmlsift.errors import MissingExtraError, UsageError, XmlsiftError

if TYPE_CHECKING:
    from multiprocessing.process import BaseProcess

Task = TypeVar("Task")
Result = TypeVar("Result")

_PR_SET_PDEATHSIG = 1


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _serve(parent: int, is_forked: bool) -> None:
    """Leaves Ctrl-C to the parent, and ends this worker if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if is_forked:
        import ctypes

        gc.freeze()  # or collecting would write to the parent's objects, and so copy them
        signal.signal(signal.SIGUSR1, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
        # A forked worker holds its parent's lock, and the watcher below must wait while a kernel runs.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.05)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _stoppable(function: Callable[[Task], Result], task: Task) -> Result:
    """SIGUSR1 ends a forked worker only within a task: its parent would wait for ever for half of a result."""
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGUSR1])
    try:
        return function(task)
    finally:
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])


def _stop(workers: "list[BaseProcess]") -> None:
    for worker in workers:
        if worker.pid and worker.is_alive():
            with suppress(ProcessLookupError):
                os.kill(worker.pid, signal.SIGUSR1)


def _may_have_children() -> bool:
    """A worker of a multiprocessing.Pool may not."""
    return "multiprocessing" not in sys.modules or not sys.modules["multiprocessing"].current_process().daemon


class Workers:
    """A context manager. Local processes start on first need, and never for a single task."""

    def __init__(self, count: int | None = None, scheduler: str | None = None) -> None:
        if count is not None and count < 1:
            raise UsageError("--workers must be at least 1")
        self.count = (count or available_cores()) if _may_have_children() else 1
        self._exits = ExitStack()
        self._executor: Executor | None = None
        self._abandon: Callable[[], object] = lambda: None
        self._forks = False
        self._cluster_errors: tuple[type[BaseException], ...] = ()
        self.is_cluster = scheduler is not None
        if scheduler is not None:
            self._connect(scheduler)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type is not None:  # or leaving would wait for tasks whose results nobody wants
            self._abandon()
        self._executor, self._abandon = None, lambda: None
        self._exits.close()

    def _connect(self, scheduler: str) -> None:
        try:
            dask = import_module("distributed")
        except ImportError:
            raise MissingExtraError("--scheduler", "dask") from None
        try:
            client = self._exits.enter_context(dask.Client(scheduler, timeout=10, set_as_default=False))
            client.wait_for_workers(1, timeout=60)
        except (OSError, ValueError) as error:
            self._exits.close()
            raise XmlsiftError(f"no Dask scheduler with workers at {scheduler}: {error}") from None
        self.count = sum(client.nthreads().values())
        self._executor = client.get_executor(pure=False)
        self._cluster_errors = (CancelledError, dask.KilledWorker, dask.client.ClosedClientError)

    def _start(self) -> Executor:
        # Forking costs no imports, but is safe only on Linux and with no other thread.
        self._forks = sys.platform == "linux" and threading.active_count() == 1
        setup: dict[str, Any] = {"initializer": _serve, "initargs": (os.getpid(), self._forks)}
        if not self._forks:
            import loky

            spawned: Executor = self._exits.enter_context(loky.ProcessPoolExecutor(self.count, **setup))
            self._abandon = partial(spawned.shutdown, kill_workers=True)  # type: ignore[call-arg]
            return spawned
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import active_children, get_context

        others = active_children()
        forked = self._exits.enter_context(ProcessPoolExecutor(self.count, get_context("fork"), **setup))
        forked.submit(int)  # forks all the workers
        self._abandon = partial(_stop, [child for child in active_children() if child not in others])
        return forked

    def as_finished(
        self,
        function: Callable[[Task], Result],
        tasks: Iterable[Task],
        tick: Callable[[], None] = lambda: None,
    ) -> Iterator[tuple[int, Result]]:
        """Each task's number and result. `tick` is called a few times a second meanwhile.

        Tasks from an iterator are drawn only a little ahead of the workers.
        """
        ahead = len(tasks) if isinstance(tasks, Sized) else self.count + 1
        if not self.is_cluster and min(self.count, ahead) <= 1:
            yield from enumerate(map(function, tasks))
            return
        self._executor = self._executor or self._start()
        if self._forks:
            function = partial(_stoppable, function)
        try:
            waiting, pending = enumerate(tasks), dict[Future[Result], int]()
            while True:
                for number, task in islice(waiting, ahead - len(pending)):
                    pending[self._executor.submit(function, task)] = number
                if not pending:
                    return
                for future in wait(pending, 0.1, FIRST_COMPLETED).done:
                    yield pending.pop(future), future.result()
                tick()
        except BrokenExecutor:
            raise XmlsiftError("a worker process was killed, perhaps for lack of memory") from None
        except self._cluster_errors as error:
            raise XmlsiftError(f"the cluster could not finish a task: {error!r}") from None

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> list[Result]:
        results = dict(self.as_finished(function, list(tasks)))
        return [results[number] for number in range(len(results))]
