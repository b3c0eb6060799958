"""Sentences as spans."""

import cython as cy
import numpy as np
from cython.cimports.constants import marks as word_marks
from cython.cimports.libc.stdint import int64_t
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.store.kernels.collection import Collection
from cython.cimports.xmlsift.store.kernels.places import SPAN_BYTES, place_of
from cython.cimports.xmlsift.store.kernels.reader import Marks, marks_at


def passages(collection: Collection, docs: cy.const[int64_t][:], shortest: cy.int, longest: cy.int) -> np.ndarray:
    """Each sentence, joined to the next in its block while shorter than `shortest` words, cut at `longest`."""
    spans: Buffer = Buffer()
    marks = cy.declare(Marks)
    for i in range(docs.shape[0]):
        collection.marks_of(docs[i], cy.address(marks))
        start: cy.int = 0
        for at in range(1, marks.length + 1):
            mark: cy.int = marks_at(marks, at) if at < marks.length else word_marks.BLOCK
            if (
                mark & word_marks.BLOCK
                or (mark & word_marks.SENTENCE and at - start >= shortest)
                or at - start >= longest
            ):
                span = cy.cast(cy.pointer[int64_t], spans.extend(SPAN_BYTES))
                span[0], span[1], span[2] = place_of(docs[i], start), place_of(docs[i], at), 0
                start = at
    return np.frombuffer(spans, np.int64).reshape(-1, 3)
