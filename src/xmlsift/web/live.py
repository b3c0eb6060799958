"""The index behind the server, kept up to date."""

import threading
from contextlib import suppress
from time import monotonic

from starlette.exceptions import HTTPException
from starlette.requests import Request

from xmlsift.errors import XmlsiftError
from xmlsift.index import Index

CHECK_SECONDS = 0.25


class LiveIndex:
    def __init__(self, index: Index) -> None:
        self._index, self._due, self._checking = index, 0.0, threading.Lock()

    def current(self) -> Index:
        if monotonic() >= self._due:
            # While the folder is being deleted and built again, the mapped files go on serving.
            with self._checking, suppress(XmlsiftError, OSError):
                self._due = monotonic() + CHECK_SECONDS
                self._index = self._index.refreshed()
        return self._index


def index_for(request: Request, *docs: str) -> Index:
    """The one snapshot that answers a request. It must hold these documents."""
    index: Index = request.app.state.index.current()
    for doc in docs:
        if doc not in index:
            raise HTTPException(404, f"the index has no document {doc!r}")
    return index
