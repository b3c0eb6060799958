"""Where in the collection a link leads."""

import os
from functools import cached_property
from urllib.parse import unquote, urlsplit

import numpy as np

from xmlsift.documents import roles
from xmlsift.documents.copies import possible_files
from xmlsift.documents.document import Document
from xmlsift.documents.sources.filenames import parse_name
from xmlsift.store.snapshot import Snapshot


class Links:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    @cached_property
    def _first_docs(self) -> dict[str, int]:
        """By the paths of their files."""
        rows, docs = np.unique(self._snapshot.catalog.doc_files, return_index=True)
        paths = self._snapshot.catalog.paths.all()
        return {paths[row]: doc for row, doc in zip(rows.tolist(), docs.tolist(), strict=True) if row >= 0}

    def target(self, doc: int, address: str) -> tuple[int, str] | None:
        """The document and the id in it, which may be empty, that an address in this document means."""
        try:
            parts = urlsplit(address.strip())
        except ValueError:
            return None
        path, fragment = unquote(parts.path), unquote(parts.fragment)
        if parts.scheme or parts.netloc or not (path or fragment):
            return None
        if not path:
            return doc, fragment
        for file in possible_files(path, self._snapshot.file_of(doc)):
            if file in self._first_docs:
                return self._first_docs[file], fragment
        # Files may have been moved or packed since they were linked. An id that is a name is no other document's name.
        named = self._snapshot.find(parse_name(os.path.basename(path)).stem)
        return None if named is None else (named, fragment)


def element_with_id(document: Document, name: str) -> int | None:
    for element in np.flatnonzero(document.elements["traits"] & roles.IDENTIFIED).tolist():
        attributes = document.attributes(element)
        if name in (attributes.get("id"), attributes.get("name")):
            return int(element)
    return None
