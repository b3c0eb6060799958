"""Follows the paths of documents/field_rules.py through a document's element table, and reads what they lead to."""

import html

import cython as cy
from cython.cimports.constants import roles
from cython.cimports.cpython.unicode import PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from cython.cimports.libc.stdint import uint8_t
from cython.cimports.xmlsift.documents.kernels.attributes import Attribute, after_name, is_named, take_attribute
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.structs import Element

Bytes = cy.typedef(cy.pointer[cy.const[uint8_t]])
Elements = cy.typedef(cy.pointer[Element])

SURNAMES = frozenset("surname lastname last-name last_name familyname family-name family".split())
GIVEN_NAMES = frozenset("given-names givenname forename firstname first-name first_name given othername".split())
DATE_PARTS = ("year", "month", "day")


@cy.final
@cy.cclass
class Test:
    """One step, and through `following` the rest of its path."""

    is_child: cy.bint
    names: tuple
    ordinal: cy.int
    predicates: tuple
    following: Test  # noqa: F821
    is_named: Buffer  # a byte for each of the names that the parser has met

    def __init__(self, steps: tuple) -> None:
        self.is_child, self.names, self.ordinal, self.predicates = steps[0]
        self.following, self.is_named = Test(steps[1:]) if len(steps) > 1 else None, Buffer()


@cy.final
@cy.cclass
class Route:
    """A path, made ready for the documents of one parser."""

    first: Test
    attribute: bytes
    skips_cited: cy.bint

    def __init__(self, path: object, skips_cited: cy.bint) -> None:
        steps, self.attribute = path
        self.first, self.skips_cited = Test(steps) if steps else None, skips_cited


@cy.final
@cy.cclass
class Navigator:
    """Over one analysed document. A path from the document itself starts at -1."""

    text: object
    xml: Bytes
    names: list
    elements: Elements
    source: cy.p_uint
    shown: cy.p_uint

    def __init__(self, text: object) -> None:
        document = text.document
        self.text, self.xml, self.names = text, cy.cast(bytes, document.xml), document.names
        self.elements = cy.cast(Elements, cy.cast(Buffer, document.element_rows).data)
        self.source = cy.cast(cy.p_uint, cy.cast(Buffer, document.characters).data)
        self.shown = cy.cast(cy.p_uint, cy.cast(Buffer, text.characters).data)

    @cy.ccall
    def find(self, route: Route, start: cy.int = -1) -> list:
        found = []
        if route.first is None:
            return [start]
        self.follow(route.first, start, route.skips_cited, found)
        return found if len(found) < 2 else sorted(set(found))

    @cy.cfunc
    def follow(self, test: Test, start: cy.int, skips_cited: cy.bint, found: list) -> cy.int:
        while test.is_named.size < len(self.names):
            is_named: uint8_t = not test.names or self.names[test.is_named.size].lower() in test.names
            test.is_named.append(cy.address(is_named), 1)
        at: cy.int = start + 1
        while at < self.elements[max(start, 0)].after:
            element: Elements = self.elements + at
            is_barred: cy.bint = element.traits & (roles.SUPPLIED | roles.CITED * skips_cited) and at > 0
            if test.is_named.data[element.name] and not is_barred and self.passes(test, at):
                if test.following is None:
                    found.append(at)
                else:
                    self.follow(test.following, at, skips_cited, found)
            at = element.after if test.is_child or is_barred else at + 1
        return 0

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def passes(self, test: Test, element: cy.int) -> cy.bint:
        if test.ordinal and test.ordinal != self.elements[element].ordinal:
            return False
        for name, values, is_negated in test.predicates:
            value: bytes = self.attribute(element, name)
            is_met: cy.bint = value is not None and (not values or value.lower() in values)
            if is_met == cy.cast(cy.bint, is_negated):
                return False
        return True

    @cy.cfunc
    def attribute(self, element: cy.int, name: bytes) -> bytes:
        at: Bytes = after_name(self.xml + self.elements[element].source_start + 1)
        found = cy.declare(Attribute)
        while take_attribute(cy.address(at), cy.address(found)):
            if is_named(cy.address(found), name, len(name)):
                return found.value[: found.value_size]
        return None

    def values(self, route: Route, start: cy.int = -1) -> list[tuple[str, int]]:
        """Those that are not blank, each with its element. The lines of an element's text stay apart."""
        found = []
        for element in self.find(route, start):
            if route.attribute:
                written: bytes = self.attribute(element, route.attribute) or b""
                value: str = " ".join(html.unescape(written.decode(errors="replace")).split())
            else:
                value = self.composed(element) or self.text_of(element)
            if value:
                found.append((value, element))
        return found

    @cy.cfunc
    def text_of(self, number: cy.int) -> str:
        element: Elements = self.elements + number
        text, start, end = self.shown, element.shown_start, element.shown_end
        if start >= end:  # it is not shown
            text, start, end = self.source, element.start, element.end
        return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, text + start, end - start).strip()

    @cy.cfunc
    def name_of(self, element: cy.int) -> str:
        return self.names[self.elements[element].name].lower()

    @cy.cfunc
    def children(self, parent: cy.int, names: object) -> list:
        """The texts of those with one of these names."""
        found = []
        at: cy.int = parent + 1
        while at < self.elements[parent].after:
            if self.name_of(at) in names and (text := self.text_of(at)):
                found.append(text)
            at = self.elements[at].after
        return found

    @cy.cfunc
    def composed(self, element: cy.int) -> str:
        """A name as `Surname, Given` and a date as `year-month-day`, if they are given in parts."""
        if self.elements[element].own_text > 3:
            return None
        for at in range(element + 1, min(self.elements[element].after, element + 12)):
            parent: cy.int = self.elements[at].parent
            if self.name_of(at) in SURNAMES and (surname := " ".join(self.children(parent, SURNAMES))):
                given = " ".join(self.children(parent, GIVEN_NAMES))
                return f"{surname}, {given}" if given else surname
            if parent == element and self.name_of(at) == "year":
                parts = [texts[0] for texts in [self.children(parent, (name,)) for name in DATE_PARTS] if texts]
                return ("-" if "".join(parts).isdigit() else " ").join(parts)
        return None

    def words_of(self, element: cy.int) -> tuple[int, int]:
        return self.elements[element].first, self.elements[element].stop

    def language(self) -> int:
        return self.elements.language

    def leaves(self, longest: cy.int, parent: cy.int = 0, prefix: str = "") -> list[tuple[str, str | None]]:
        """A record's values, by the names on the way to each. None stands for one that is longer, or has markup."""
        found = []
        at: cy.int = parent + 1
        while at < self.elements[parent].after:
            element: Elements = self.elements + at
            name: str = prefix + self.names[element.name]
            if element.after == at + 1:
                found.append((name, self.text_of(at) if element.end - element.start <= longest else None))
            elif element.own_text or element.depth > 3 or self.name_of(at + 1) in ("p", "div"):
                found.append((name, None))
            else:
                found += self.leaves(longest, at, "" if name.lower() in ("meta", "metadata") else f"{name}.")
            at = element.after
        return found
