# ruff: noqa: F821 (structs and C types come from tags.pxd)
"""Numbers the tags of a segment. A tag is a name as written, with one set of roles."""

import cython as cy
from cython.cimports.constants import layout, roles
from cython.cimports.libc.string import memcmp


@cy.final
@cy.cclass
class Tags:
    def __init__(self) -> None:
        self.rows, self.numbers = Rows(layout.TAG_COLUMNS), Interner()
        self.known, self.latest, self.key = Buffer(), Buffer(), Buffer()

    def number_of(self, element, elements, name, size, is_anchor):
        """Of its traits, IDENTIFIED now says that it is an anchor."""
        traits: cy.int = traits_given(element, elements) | (roles.IDENTIFIED if is_anchor else 0)
        signature: int64_t = cy.cast(int64_t, traits) << 24 | element.flow << 16 | element.kind << 8 | element.zone
        if 4 * element.name >= self.latest.size:
            self.latest.zeros(4 * (element.name + 1) - self.latest.size)
        latest: cy.p_int = cy.cast(cy.p_int, self.latest.data) + element.name
        known: cy.pointer[Known] = cy.cast(cy.pointer[Known], self.known.data) + latest[0] - 1
        is_alike: cy.bint = latest[0] and known.signature == signature and known.name_size == size
        if is_alike and memcmp(self.numbers.keys.data + known.name_start, name, size) == 0:
            return latest[0] - 1
        self.key.size = 0
        self.key.append(cy.address(signature), 8)
        self.key.append(name, size)
        latest[0] = 1 + self.numbers.add(self.key.data, self.key.size)
        if latest[0] > self.rows.count:
            known = cy.cast(cy.pointer[Known], self.known.extend(cy.sizeof(Known)))
            known[0] = Known(signature, self.numbers.keys.size - 1 - size, size)
            row: cy.pointer[int64_t] = self.rows.add()
            row[layout.TAG_NAME], row[layout.TAG_FLOW], row[layout.TAG_KIND] = element.name, element.flow, element.kind
            row[layout.TAG_TRAITS], row[layout.TAG_ZONE] = traits, element.zone
        return latest[0] - 1

    def name_size(self, tag):
        return cy.cast(cy.pointer[Known], self.known.data)[tag].name_size

    def written(self) -> list[str]:
        """Each tag's name, with its prefix."""
        known: cy.pointer[Known]
        names = []
        for known in cy.cast(cy.pointer[Known], self.known.data)[: self.rows.count]:
            name: bytes = self.numbers.keys.data[known.name_start : known.name_start + known.name_size]
            names.append(name.decode(errors="surrogateescape"))
        return names


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def traits_given(element: cy.pointer[Element], elements: cy.pointer[Element]) -> cy.int:
    """Those that are its own roles, less titles that were not chosen; and whether it was supplied."""
    parent: cy.pointer[Element] = elements + max(element.parent, 0)
    is_title: cy.bint = element.zone == roles.TITLE_ZONE and parent.zone != roles.TITLE_ZONE
    titles: cy.int = roles.TITLE | roles.LIKELY_TITLE | roles.OUTER_TITLE
    found: cy.int = roles.IDENTIFIED | roles.NAMED_COLUMNS | roles.HAS_TEXT | roles.HOSTS_NOTES
    own: cy.int = roles.TITLE if is_title else element.traits & ~(parent.traits & roles.INHERITED | titles | found)
    return own | element.traits & roles.SUPPLIED
