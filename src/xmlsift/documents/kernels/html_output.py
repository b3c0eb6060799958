"""Patches HTML as the parser writes it where that differs from XML: comments, void elements and raw text."""

import cython as cy
from cython.cimports.libc.stdint import uint8_t
from cython.cimports.libc.string import strchr, strncmp, strstr
from cython.cimports.xmlsift.kernels.buffers import Buffer, Interner

_VOID = b"area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr"
_RAW = b"script style xmp plaintext iframe noembed noframes"
TAGS = cy.declare(Interner, Interner(_VOID.split() + _RAW.split()))
FIRST_RAW = cy.declare(cy.int, len(_VOID.split()))


def as_xml(html: bytes) -> bytes:
    """The input has no NUL. From anything unexpected on, it is left as it is, for the scanner to refuse."""
    out: Buffer = Buffer()
    source: cy.p_const_char = html
    copied: cy.p_const_char = source
    tag: cy.p_const_char = strchr(source, ord("<"))
    while tag:
        is_comment: cy.bint = tag[1] == ord("!") and strncmp(tag, b"<!--", 4) == 0
        name: cy.p_const_char = tag + 1 + (tag[1] == ord("/"))
        end: cy.p_const_char = name
        while end[0] and end[0] != ord(" ") and end[0] != ord(">") and not is_comment:
            end += 1
        length: cy.Py_ssize_t = end - name
        number: cy.int = TAGS.find(cy.cast(cy.pointer[cy.const[uint8_t]], name), length)
        if is_comment or number >= 0:
            end = strstr(tag + 4, b"-->") if is_comment else end_of_tag(end)
            if not end:
                break
            if is_comment or (number < FIRST_RAW and name > tag + 1):
                out.append(copied, tag - copied)
                end = copied = end + (3 if is_comment else 1)
            elif number < FIRST_RAW:
                out.append(copied, end - copied)
                out.append(cy.cast(cy.p_char, b"/"), 1)
                copied = end
            elif name == tag + 1:
                out.append(copied, end + 1 - copied)
                copied = end + 1
                end_tag: bytes = b"</" + name[:length] + b">"
                end = strstr(copied, end_tag)
                if not end:
                    break
                text: bytes = copied[: end - copied].replace(b"&", b"&amp;").replace(b"<", b"&lt;")
                out.append(cy.cast(cy.p_char, text), len(text))
                copied = end
        tag = strchr(end, ord("<"))
    out.append(copied, source + len(html) - copied)
    return out.data[: out.size]


@cy.cfunc
@cy.exceptval(check=False)
def end_of_tag(at: cy.p_const_char) -> cy.p_const_char:
    """The `>` after some attributes, or NULL."""
    while at[0] and at[0] != ord(">"):
        if at[0] == ord("=") and at[1] == ord('"'):
            at = strchr(at + 2, ord('"'))
            if not at:
                return at
        at += 1
    return at if at[0] else cy.NULL
