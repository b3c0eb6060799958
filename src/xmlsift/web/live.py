"""The index behind the server, kept up to date."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic

from starlette.exceptions import HTTPException
from starlette.requests import Request

from xmlsift.errors import XmlsiftError
from xmlsift.index import Index
from xmlsift.retriever.hits import Hits

CHECK_SECONDS = 0.25


class LiveIndex:
    def __init__(self, index: Index) -> None:
        self._index, self._due, self._checking = index, 0.0, threading.Lock()

    def current(self) -> Index:
        if monotonic() >= self._due:
            with self._checking:
                if self._refresh():
                    gc.collect()  # an index refers to itself, and the collector cannot see how large it is
                self._due = monotonic() + CHECK_SECONDS
        return self._index

    def _refresh(self) -> bool:
        """While the folder is being deleted and built again, the mapped files go on serving."""
        old = self._index
        with suppress(XmlsiftError, OSError):
            self._index = old.refreshed()
        return self._index is not old


def index_for(request: Request, doc: str | None = None) -> Index:
    """The one snapshot that answers a request. It must hold `doc`."""
    index: Index = request.app.state.index.current()
    if doc is not None and doc not in index:
        raise HTTPException(404, f"the index has no document {doc!r}")
    return index


@contextmanager
def released(hits: Hits) -> Iterator[Hits]:
    """Hits and their list refer to each other, so the documents that they read would outlive the request."""
    try:
        yield hits
    finally:
        hits.keep([])
