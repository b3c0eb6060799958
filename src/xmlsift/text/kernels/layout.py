"""Lays a document out as plain text: a line a block, a tab a cell, and notes after the block that they interrupt.

Words are cut from this text, so what is searched is what is shown. Each element's share of it is one stretch.
"""

import cython as cy
from cython.cimports.constants import roles
from cython.cimports.libc.string import memset
from cython.cimports.xmlsift.documents.kernels.tree import (
    find_ascii,
    has_text,
    is_alnum,
    is_digit,
    trimmed_start,
)
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.structs import Element
from cython.cimports.xmlsift.text.kernels import inlines
from cython.cimports.xmlsift.text.kernels.writer import NEW_LINE, NOTHING, SPACE, WORD_END, WRAP, Writer

from xmlsift.text.numbering import ColumnNames, item_numbers

Elements = cy.typedef(cy.pointer[Element])

MOST_COLUMNS = cy.declare(cy.int, 100)  # that spans are padded out to
NO_WORDS = cy.declare(cy.int, -1)


def lay_out(document: object, table: Buffer) -> Writer:
    """Sets each element's `shown_start` and `shown_end`, and its `first` and `stop` to the runs that it holds."""
    walk: Walk = Walk()
    walk.document, walk.writer = document, Writer(document.characters)
    walk.text, walk.elements = walk.writer.text, cy.cast(Elements, table.data)
    notes: Buffer = Buffer()
    walk.notes = cy.cast(cy.p_int, notes.reserve(walk.elements.after * cy.sizeof(cy.int)))
    walk.block(0, None)
    walk.writer.finish()
    return walk.writer


@cy.final
@cy.cclass
class Walk:
    document: object
    writer: Writer
    text: cy.p_uint
    elements: Elements
    notes: cy.p_int
    notes_met: cy.int
    notes_read: cy.int
    in_row: cy.bint
    row_group: cy.int
    rows_held: cy.int[100]  # for each column, how many more rows a cell from above spans
    column_names: object

    @cy.cfunc
    @cy.inline
    @cy.exceptval(-1, check=False)
    def enter(self, element: Elements) -> cy.int:
        element.first = self.writer.run_count
        return self.writer.mark_start(cy.address(element.shown_start))

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def leave(self, element: Elements) -> cy.void:
        element.stop, element.shown_end = self.writer.run_count, self.writer.visible_end

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def block(self, number: cy.int, marker: bytes | None) -> cy.int:
        element: Elements = self.elements + number
        writer: Writer = self.writer
        if element.kind in (roles.ROW, roles.CODE) and not self.in_row:
            writer.most = NEW_LINE  # even after a number
        self.end_block()
        if not has_text(element):
            writer.at_line_end = element.kind == roles.BREAK and not self.in_row
            return 0
        self.enter(element)
        if marker is not None:
            writer.generate(marker, NO_WORDS)
        if element.kind == roles.ROW:
            self.row(number)
        else:
            self.wrapped_content(number, number)
        if element.kind == roles.LABEL:
            writer.ask(SPACE)
            writer.most = SPACE  # what it numbers goes on in the same line and sentence
        else:
            self.end_block()
        self.leave(element)
        return 0

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def end_block(self) -> cy.int:
        self.writer.end_block()
        first: cy.int = self.notes_read
        if not self.in_row and self.writer.most == NEW_LINE:
            self.notes_read = self.notes_met
            for waiting in range(first, self.notes_met):
                self.block(self.notes[waiting], None)
        return 0

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def wrapped_content(self, number: cy.int, host: cy.int) -> cy.int:
        """The content, in the brackets that its kind calls for."""
        element: Elements = self.elements + number
        closing: cy.uint = 0
        if element.kind == roles.DIRECTION:
            if cy.cast(cy.Py_UCS4, self.text[trimmed_start(self.text, element)]) not in "[(（〔":
                self.writer.generate(b"[", number)
                closing = ord("]")
        elif element.kind == roles.SQUARE_ROOT or element.kind == roles.FENCED:
            self.writer.generate(b"sqrt(" if element.kind == roles.SQUARE_ROOT else b"(", number)
            closing = ord(")")
        if element.kind == roles.TEX and element.after == number + 1:
            self.tex(number)
        else:
            self.content(number, host)
        return self.writer.attach(closing, number) if closing else 0

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def tex(self, number: cy.int) -> cy.int:
        """A formula may come as a whole LaTeX document."""
        start, end = self.elements[number].start, self.elements[number].end
        body: cy.int = find_ascii(self.text, start, end, b"\\begin{document}")
        if body >= 0:
            start = body + len(b"\\begin{document}")
            ending: cy.int = find_ascii(self.text, start, end, b"\\end{document}")
            end = ending if ending >= 0 else end
        return self.writer.flowing(start, end, number, False)

    @cy.cfunc
    @cy.inline
    @cy.exceptval(-1, check=False)
    def text_node(self, start: cy.int, end: cy.int, number: cy.int) -> cy.int:
        element: Elements = self.elements + number
        # Indentation around alternatives or the pieces of a formula is not part of the sentence.
        if start == end or (not element.own_text and is_made_of_pieces(element)):
            return 0
        if element.traits & roles.PRESERVE and not self.in_row:
            return self.writer.verbatim(start, end, number)
        return self.writer.flowing(start, end, number, element.traits & roles.HYPHENATED != 0)

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def content(self, number: cy.int, host: cy.int) -> cy.int:
        element: Elements = self.elements + number
        markers = item_numbers(self.document, number) if element.kind == roles.NUMBERED_LIST else None
        offset: cy.int = element.start
        before: Elements = cy.NULL  # the last inline child
        at: cy.int = number + 1
        while at < element.after:
            child: Elements = self.elements + at
            self.text_node(offset, child.start, number)
            if child.flow == roles.BLOCK and not (child.kind == roles.BREAK and child.traits & roles.PRESERVE):
                self.block(at, None if markers is None else markers.get(at))
            elif child.flow == roles.NOTE:
                self.elements[host].traits |= roles.HOSTS_NOTES
                self.notes[self.notes_met] = at
                self.notes_met += has_text(child)
            elif child.flow == roles.JOIN and not child.own_text:
                self.writer.joining = True
            elif child.flow != roles.SKIP and not has_text(child):
                self.blank(at)
            elif child.flow != roles.SKIP:
                self.part_from(before, child, element)
                self.inline(at, host)
                before = child
            offset, at = child.end, child.after
        return self.text_node(offset, element.end, number)

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def blank(self, number: cy.int) -> cy.int:
        """An inline element with nothing to show."""
        element: Elements = self.elements + number
        if element.traits & roles.PRESERVE and not self.in_row:
            if element.kind == roles.BREAK:
                return self.writer.line_break(element.parent)
            return self.content(number, number)
        if element.kind == roles.BREAK:
            self.writer.ask(WRAP)
            self.writer.at_line_end = True
        elif element.flow == roles.SPACE:
            self.writer.ask(WORD_END)
        else:
            self.content(number, number)
        return 0

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def part_from(self, before: Elements, child: Elements, parent: Elements) -> cy.int:
        """Asks for what must stand between an inline element and the text before it."""
        writer: Writer = self.writer
        is_field: cy.bint = child.traits & roles.IN_REFERENCE != 0 and not parent.own_text
        if child.kind == roles.VERSE:
            writer.ask(NEW_LINE)
        elif child.kind == roles.PRINTED_LINE:
            writer.ask(WRAP)
            writer.at_line_end = True
        elif child.kind == roles.DIRECTION:
            writer.ask(WRAP if parent.own_text or parent.kind == roles.VERSE else NEW_LINE)
        elif child.kind == roles.WORD or child.kind == roles.CHARACTER:
            if not parent.own_text and parent.kind != roles.WORD and not child.traits & roles.PRESERVE:
                inlines.space_token(writer, child)
            if child.kind == roles.WORD:
                writer.ask(WORD_END)
        elif before == cy.NULL:
            pass
        elif parent.kind == roles.FRACTION:
            writer.attach(ord("/"), child.parent)
            writer.most = NOTHING
        elif is_field and parent.kind in (roles.PLAIN, roles.REFERENCE):
            writer.ask(SPACE)
        elif (
            parent.kind != roles.WORD
            and (before.end == child.start or is_made_of_pieces(parent))
            and not inlines.continues_word(self.text, before, child)
        ):
            writer.ask(WORD_END)
        return 0

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def inline(self, number: cy.int, host: cy.int) -> cy.int:
        element: Elements = self.elements + number
        writer: Writer = self.writer
        end: cy.int = self.elements[host].end
        ends_word: cy.bint = element.kind == roles.WORD or element.kind == roles.LABEL
        is_script: cy.bint = False
        if element.traits & roles.RAISED:
            is_script = not inlines.is_ordinal(writer, element) and inlines.takes_caret(self.text, element)
            if is_script:
                ends_word = is_alnum(writer.last()) or not inlines.is_isotope(self.text, element, end)
                writer.generate(b"^", element.parent)
        elif element.traits & roles.LOWERED and is_digit(writer.last()) and is_digit(self.text[element.start]):
            is_script = ends_word = True
            writer.generate(b"_", element.parent)
        elif not self.opens_with_script(number) and inlines.is_mark(writer, element, end):
            ends_word = True
            writer.ask(WORD_END)
        is_operand: cy.bint = is_script or self.elements[element.parent].kind == roles.FRACTION
        is_bracketed: cy.bint = is_operand and inlines.is_compound(self.text, element)
        if is_bracketed:
            writer.generate(b"(", element.parent)
        self.enter(element)
        self.wrapped_content(number, host)
        self.leave(element)
        if is_bracketed:
            writer.attach(ord(")"), element.parent)
        if element.kind == roles.VERSE:
            writer.ask(NEW_LINE)
        elif element.kind == roles.DIRECTION or element.kind == roles.LABEL:
            writer.ask(WRAP)
        elif ends_word:
            writer.ask(WORD_END)
        return 0

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def opens_with_script(self, number: cy.int) -> cy.bint:
        """As a link around a superscript does, which then parts the words by itself."""
        element: Elements = self.elements + number
        if element.after == number + 1 or element[1].start != element.start:
            return False
        return element[1].traits & (roles.RAISED | roles.LOWERED) != 0

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def row(self, number: cy.int) -> cy.int:
        """Tabs stand in for the cells that a span covers, so that every value stays under its column's head."""
        row: Elements = self.elements + number
        writer: Writer = self.writer
        if row.parent != self.row_group:
            self.row_group = row.parent
            memset(self.rows_held, 0, cy.sizeof(self.rows_held))
        writer.generate(b"", number)
        self.in_row, writer.usual_most = True, SPACE
        tabs: cy.int = 0
        column: cy.int = 0
        at: cy.int = number + 1
        while at < row.after:
            cell: Elements = self.elements + at
            if cell.flow != roles.SKIP:
                span: cy.int = cell.columns
                if cell.traits & roles.NAMED_COLUMNS:
                    if self.column_names is None:
                        self.column_names = ColumnNames(self.document)
                    column, span = self.column_names.place_of(at, column)
                while column < MOST_COLUMNS and self.rows_held[column]:
                    column += 1
                tabs = self.tabs_up_to(column, tabs, number)
                self.block(at, None)
                for spanned in range(column, min(column + span, MOST_COLUMNS)):
                    self.rows_held[spanned] = cell.rows
                column = max(column + 1, min(column + span, MOST_COLUMNS))
            at = cell.after
        self.tabs_up_to(column - 1, tabs, number)
        for spanned in range(MOST_COLUMNS):
            self.rows_held[spanned] -= self.rows_held[spanned] > 0
        self.in_row, writer.usual_most, writer.most = False, NEW_LINE, NEW_LINE
        return 0

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def tabs_up_to(self, column: cy.int, tabs: cy.int, row: cy.int) -> cy.int:
        for _ in range(tabs, column):
            self.writer.attach(9, row)
            self.writer.most = NOTHING
        return max(tabs, column)


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def is_made_of_pieces(element: Elements) -> cy.bint:
    if element.flow == roles.CHOICE or element.kind == roles.ALTERNATIVES:
        return True
    return element.kind == roles.MATH or (element.traits & roles.IN_MATH != 0 and has_text(element))
