"""Titles and headings as spans, whatever their tags."""

import cython as cy
import numpy as np
from cython.cimports.constants import marks as word_marks
from cython.cimports.constants import roles
from cython.cimports.libc.stdint import int64_t
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.store.kernels.collection import Collection
from cython.cimports.xmlsift.store.kernels.places import SPAN_BYTES, place_of
from cython.cimports.xmlsift.store.kernels.reader import Marks, marks_at


def blocks_in_zone(collection: Collection, docs: cy.const[int64_t][:], zone: cy.int) -> np.ndarray:
    spans: Buffer = Buffer()
    marks = cy.declare(Marks)
    span: cy.pointer[int64_t]
    for i in range(docs.shape[0]):
        collection.marks_of(docs[i], cy.address(marks))
        span = cy.NULL
        for at in range(marks.length):
            mark: cy.int = marks_at(marks, at)
            if mark >> word_marks.ZONE_SHIFT != zone:
                if span != cy.NULL and zone == roles.TITLE_ZONE:
                    break  # there is only one
                span = cy.NULL
                continue
            if span == cy.NULL or mark & word_marks.BLOCK:
                span = cy.cast(cy.pointer[int64_t], spans.extend(SPAN_BYTES))
                span[0], span[2] = place_of(docs[i], at), 0
            span[1] = place_of(docs[i], at + 1)
    return np.frombuffer(spans, np.int64).reshape(-1, 3)
