"""Counts elements by their name and their roles."""

import cython as cy
import numpy as np
from cython.cimports.constants import roles
from cython.cimports.libc.stdint import uint8_t
from cython.cimports.xmlsift.kernels.buffers import Buffer, Interner
from cython.cimports.xmlsift.kernels.structs import Element

Elements = cy.typedef(cy.pointer[Element])
Count = cy.struct(name=cy.int, flow=cy.int, kind=cy.int, traits=cy.int, count=cy.int)


@cy.final
@cy.cclass
class TagCounts:
    counts: Buffer
    numbers: Interner
    latest: Buffer  # for each name, its last row plus 1: most names have the same roles each time

    def __init__(self) -> None:
        self.counts, self.numbers, self.latest = Buffer(), Interner(), Buffer()

    def add(self, table: Buffer) -> None:
        elements = cy.cast(Elements, table.data)
        element: Elements
        for element in elements[: elements.after]:
            if not element.traits & roles.SUPPLIED:
                key: Count = Count(element.name, element.flow, element.kind, traits_given(element, elements), 0)
                self.row_of(cy.address(key)).count += 1

    @cy.cfunc
    @cy.inline
    def row_of(self, key: cy.pointer[Count]) -> cy.pointer[Count]:
        if 4 * key.name >= self.latest.size:
            self.latest.zeros(4 * (key.name + 1) - self.latest.size)
        latest: cy.p_int = cy.cast(cy.p_int, self.latest.data) + key.name
        row: cy.pointer[Count] = cy.cast(cy.pointer[Count], self.counts.data) + latest[0] - 1
        if not latest[0] or row.flow != key.flow or row.kind != key.kind or row.traits != key.traits:
            latest[0] = 1 + self.numbers.add(cy.cast(cy.pointer[uint8_t], key), cy.sizeof(Count))
            if latest[0] > self.counts.size // cy.cast(cy.int, cy.sizeof(Count)):
                self.counts.append(key, cy.sizeof(Count))
        return cy.cast(cy.pointer[Count], self.counts.data) + latest[0] - 1

    def rows(self) -> np.ndarray:
        """Name, flow, kind, traits and count."""
        return np.frombuffer(self.counts, np.int32).reshape(-1, 5)


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def traits_given(element: Elements, elements: Elements) -> cy.int:
    """Those that are its own roles, less titles that were not chosen."""
    inherited: cy.int = elements[max(element.parent, 0)].traits & roles.INHERITED
    is_title: cy.bint = element.zone == roles.TITLE_ZONE and elements[element.parent].zone != roles.TITLE_ZONE
    titles: cy.int = roles.TITLE | roles.LIKELY_TITLE | roles.OUTER_TITLE
    found: cy.int = roles.IDENTIFIED | roles.NAMED_COLUMNS | roles.HAS_TEXT | roles.HOSTS_NOTES
    return roles.TITLE if is_title else element.traits & ~(inherited | titles | found)
