# ruff: noqa: F821 (the separators come from writer.pxd)
"""Writes the readable text: single spaces, whole words across line ends, and verbatim code."""

import cython as cy
from cython.cimports.libc.string import strlen
from cython.cimports.xmlsift.documents.kernels.tree import find_ascii, is_alpha, is_white
from cython.cimports.xmlsift.kernels.structs import Copy, Run
from cython.cimports.xmlsift.text.kernels.characters import LETTER, UNSPACED, class_of

SOFT_HYPHEN = cy.declare(cy.uint, 0xAD)
GENERATED = cy.declare(cy.int, -1)


@cy.final
@cy.cclass
class Writer:
    """Separators are asked for, and written only once something visible follows.

    `copies` has a Copy for all that was not generated.
    """

    def __init__(self, characters: Buffer) -> None:
        self.text = cy.cast(cy.p_uint, characters.data)
        self.shown, self.runs, self.copies, self.waiting = Buffer(), Buffer(), Buffer(), Buffer()
        self.most = self.usual_most = NEW_LINE
        self.blank_from = -1
        self._room(characters.size // 4)

    def last(self):
        """The character that the next one would touch, or 0."""
        return self.out[self.length - 1] if self.length and min(self.pending, self.most) == NOTHING else 0

    def ask(self, separator):
        self.pending = max(self.pending, separator)

    def mark_start(self, start):
        self.waiting.append(cy.address(start), cy.sizeof(cy.p_int))
        return 0

    def end_block(self):
        self._cut(self.visible_end)
        self.pending = NEW_LINE
        self.opens_block |= self.most == NEW_LINE or self.usual_most != NEW_LINE
        self.at_line_end = self.joining = self.after_soft_hyphen = False
        return 0

    def generate(self, characters, element):
        """Writes ASCII that the source only implies. What follows is attached to it."""
        self._room(strlen(characters))
        self._open_run(element)
        self._separate(characters[0])
        while characters[0]:
            self._put(characters[0])
            characters += 1
        self.visible_end, self.most, self.blank_from = self.length, NOTHING, -1
        return 0

    def attach(self, code, element):
        """Writes such a character straight after the last visible one."""
        self._cut(self.visible_end)
        self._room(1)
        self._open_run(element)
        self._put(code)
        self.visible_end = self.length
        return 0

    def flowing(self, start, end, element, is_hyphenated):
        text: cy.p_uint = self.text
        is_open: cy.bint = False
        at: cy.int = start
        while at < end:
            code: cy.uint = text[at]
            if is_white(code):
                self.pending = max(self.pending, WRAP if code == 10 else SPACE)
                self.at_line_end |= is_hyphenated and code == 10
                at += 1
            elif code == SOFT_HYPHEN:
                self.after_soft_hyphen = True
                at += 1
            else:
                if self.pending == WRAP or self.at_line_end or self.joining:
                    self._mend_word(at, end)
                if not is_open:
                    is_open = True
                    self._room(end - at)
                    self._open_run(element)
                self._separate(code)
                stop: cy.int = copy_words(text, at, end, self.out + self.length)
                self._note_copy(at, stop - at, False)
                self.length = self.visible_end = self.length + stop - at
                at, self.blank_from = stop, -1
        return 0

    def verbatim(self, start, end, element):
        """Only the blank lines at a block's start and end are dropped."""
        if start == end:
            return 0
        starts_line: cy.bint = min(self.pending, self.most) == NEW_LINE
        self._room(end - start)
        self._open_run(element)
        self._separate(self.text[start])
        if starts_line:
            self.blank_from = self.length
        for at in range(start, end):
            if self.text[at] == 10 and self.blank_from >= 0:
                self._cut(self.blank_from)
            elif self.text[at] != SOFT_HYPHEN:
                self._note_copy(at, 1, at > start)
                self._put(self.text[at])
                if not is_white(self.text[at]):
                    self.visible_end, self.blank_from = self.length, -1
        return 0

    def line_break(self, element):
        """A line end that verbatim text has as an element."""
        if self.pending != NEW_LINE and self.blank_from < 0:
            self._room(1)
            self._open_run(element)
            self._put(10)
        return 0

    def finish(self):
        """A last, empty run says where the text ends."""
        self._cut(self.visible_end)
        self._open_run(GENERATED)
        self.out[self.length] = 0
        self.shown.size = 4 * cy.cast(cy.Py_ssize_t, self.length)
        return 0

    def _room(self, count):
        size: cy.Py_ssize_t = 4 * (cy.cast(cy.Py_ssize_t, self.length) + count + 2)
        self.out = cy.cast(cy.p_uint, self.shown.reserve(size))
        return 0

    def _put(self, code):
        self.out[self.length] = code
        self.length += 1

    def _note_copy(self, source, count, may_join):
        last: cy.pointer[Copy] = cy.cast(cy.pointer[Copy], self.copies.data + self.copies.size) - 1
        if (
            may_join
            and self.copies.size
            and last.source + last.length == source
            and last.start + last.length == self.length
        ):
            last.length += count
        else:
            cy.cast(cy.pointer[Copy], self.copies.extend(cy.sizeof(Copy)))[0] = Copy(source, self.length, count)
        return 0

    def _open_run(self, element):
        run = cy.cast(cy.pointer[Run], self.runs.extend(cy.sizeof(Run)))
        run[0] = Run(self.length, element, self.opens_block, 0, 0)
        self.run_count += 1
        self.opens_block = False
        return 0

    def _cut(self, length):
        runs = cy.cast(cy.pointer[Run], self.runs.data)
        at: cy.int = self.run_count - 1
        while at >= 0 and runs[at].start > length:
            runs[at].start = length
            at -= 1
        while self.copies.size and length < self.length:
            last: cy.pointer[Copy] = cy.cast(cy.pointer[Copy], self.copies.data + self.copies.size) - 1
            if last.start < length:
                last.length = min(last.length, length - last.start)
                break
            self.copies.size -= cy.sizeof(Copy)
        self.length, self.visible_end = length, min(self.visible_end, length)

    def _mend_word(self, at, end):
        """Joins the word at `at` to the last one, if a line end and a hyphen parted them."""
        if not self.length or (self.pending == NEW_LINE and not self.at_line_end):
            return
        last: cy.Py_UCS4 = self.out[self.length - 1]
        is_hyphen: cy.bint = last in "-‐" or last in "¬⸗"
        if not self.joining and not (self.after_soft_hyphen and is_alpha(self.text[at])):
            if not (is_hyphen and self.length > 1 and is_alpha(self.out[self.length - 2]) and is_alpha(self.text[at])):
                return
            if is_conjunction(self.text, at, end):
                return
            # Elsewhere the hyphen belongs to the word, as in a compound.
            is_hyphen = last in "¬⸗" or (self.at_line_end and cy.cast(cy.Py_UCS4, self.text[at]).islower())
        self._cut(self.length - is_hyphen)
        self.pending, self.opens_block = NOTHING, False

    def _separate(self, code):
        wanted: cy.int = min(self.pending, self.most) if self.length else NOTHING
        if wanted == NEW_LINE:
            self._put(10)
        elif wanted and needs_space(self.out[self.length - 1], code, wanted):
            self._put(32)
        self.pending, self.most = NOTHING, self.usual_most
        self.at_line_end = self.joining = self.after_soft_hyphen = False
        starts = cy.cast(cy.pp_int, self.waiting.data)
        for i in range(self.waiting.size // cy.sizeof(cy.p_int)):
            starts[i][0] = self.length
        self.waiting.size = 0


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def copy_words(text: cy.p_uint, at: cy.int, end: cy.int, out: cy.p_uint) -> cy.int:
    """Copies for as long as single spaces part the words, and returns where that ends."""
    start: cy.int = at
    while at < end:
        code: cy.uint = text[at]
        after: cy.uint = text[at + 1] if at + 1 < end else 0
        # One test, which seldom holds: a branch at each space would be mispredicted.
        if (code - 32 >= 95) | ((code == 32) & (after - 33 >= 94)):
            if code == 32:
                if is_white(after) or after == SOFT_HYPHEN:
                    break
            elif code == SOFT_HYPHEN or is_white(code):
                break
        out[at - start] = code
        at += 1
    return at


@cy.cfunc
@cy.exceptval(check=False)
def needs_space(before: cy.uint, after: cy.uint, wanted: cy.int) -> cy.bint:
    if wanted == WORD_END:
        return class_of(before) == LETTER and class_of(after) == LETTER
    return before > 32 and not (wanted == WRAP and is_wide(before) and is_wide(after))


@cy.cfunc
def is_wide(code: cy.uint) -> cy.bint:
    """Chinese or Japanese, punctuation included: a line end between two of them is no space."""
    is_hangul: cy.bint = 0xAC00 <= code < 0xD7B0
    return 0x3000 <= code < 0x3040 or 0xFF00 <= code < 0xFF66 or (class_of(code) == UNSPACED and not is_hangul)


@cy.cfunc
@cy.exceptval(check=False)
def is_conjunction(text: cy.p_uint, at: cy.int, end: cy.int) -> cy.bint:
    """As in `pre- and post-war`, where the hyphen ends its word."""
    three: cy.int = min(at + 3, end)
    four: cy.int = min(at + 4, end)
    five: cy.int = min(at + 5, end)
    return (
        find_ascii(text, at, three, b"or ") == at
        or find_ascii(text, at, four, b"and ") == at
        or find_ascii(text, at, four, b"und ") == at
        or find_ascii(text, at, five, b"oder ") == at
    )
