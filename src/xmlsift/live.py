"""The index behind a server, kept up to date."""

import threading
from contextlib import suppress
from time import monotonic

from xmlsift.errors import XmlsiftError
from xmlsift.index import Index

CHECK_SECONDS = 0.25
DEFAULT_SECONDS = 30.0  # that a server lets one query take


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
