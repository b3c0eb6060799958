# ruff: noqa: F821 (the C API comes from deadlines.pxd)
"""Stops the work of one thread when its time is up, or when another thread says so."""

import cython as cy
from cython.cimports.cpython.time import monotonic
from cython.cimports.libc.math import INFINITY

from xmlsift.errors import StoppedError, UsageError

CALLS_A_LOOK = cy.declare(cy.int, 8)  # at the clock
in_force = cy.declare(cy.int, 0)  # limits, in all threads
innermost = cy.declare(cy.pointer[Py_tss_t], PyThread_tss_alloc())  # each thread's
if innermost == cy.NULL or PyThread_tss_create(innermost):
    raise MemoryError


@cy.final
@cy.cclass
class TimeLimit:
    """Within `with TimeLimit(seconds)`, a thread's queries raise StoppedError once those are up or it is cancelled."""

    seconds: cy.double
    deadline: cy.double
    is_cancelled: cy.volatile[cy.int]
    is_entered: cy.bint
    calls: cy.uint
    outer: TimeLimit

    def __init__(self, seconds: object = None) -> None:
        if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
            raise UsageError(f"a time limit must be a number of seconds above 0, not {seconds!r}")
        self.seconds = INFINITY if seconds is None else seconds

    def cancel(self) -> None:
        """From any thread."""
        self.is_cancelled = True

    def __enter__(self) -> TimeLimit:
        global in_force
        if self.is_entered:
            raise UsageError("a TimeLimit serves one `with` at a time")
        outer: cy.p_void = PyThread_tss_get(innermost)
        self.outer = cy.cast(TimeLimit, outer) if outer != cy.NULL else None
        self.deadline, self.is_entered, self.calls = monotonic() + self.seconds, True, 0
        PyThread_tss_set(innermost, cy.cast(cy.p_void, self))
        in_force += 1
        return self

    def __exit__(self, *_: object) -> None:
        global in_force
        if not self.is_entered or PyThread_tss_get(innermost) != cy.cast(cy.p_void, self):
            raise UsageError("a TimeLimit must end in the thread that began it, after any that began within it")
        PyThread_tss_set(innermost, cy.NULL if self.outer is None else cy.cast(cy.p_void, self.outer))
        self.outer, self.is_entered = None, False
        in_force -= 1

    def __dealloc__(self) -> None:
        if innermost != cy.NULL and PyThread_tss_get(innermost) == cy.cast(cy.p_void, self):
            PyThread_tss_set(innermost, cy.NULL)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def check(self, needed: cy.double) -> cy.int:
        if self.is_cancelled:
            raise StoppedError("the query was cancelled")
        if (needed or self.calls % CALLS_A_LOOK == 0) and monotonic() + needed > self.deadline:
            with cy.gil:
                raise StoppedError(f"the query took longer than the limit of {self.seconds:g} s")
        self.calls += 1
        return 0 if self.outer is None else self.outer.check(needed)


def keep_going():
    """Kernels call it between small pieces of work."""
    limit: cy.p_void = PyThread_tss_get(innermost) if in_force else cy.NULL
    return 0 if limit == cy.NULL else cy.cast(TimeLimit, limit).check(0)


def require_time(seconds: cy.double) -> None:
    """Before work that cannot be stopped, and takes about so long at least."""
    limit: cy.p_void = PyThread_tss_get(innermost)
    if limit != cy.NULL:
        cy.cast(TimeLimit, limit).check(seconds)
