"""What a tag can mean for the text in and around it. Kernels get these numbers through setup.py."""

# Flow: how an element sits in the text. Each element has one.
AUTO = 0  # to be inferred from the markup
INLINE = 1
BLOCK = 2
NOTE = 3  # read after the block that it interrupts
SKIP = 4  # not searchable
JOIN = 5  # an empty element in mid-word, such as a hyphenated line end
CHOICE = 6  # one child reads on, and the others are notes
SPACE = 7  # an empty element between words

# Kind: what an element is. Each has one, and loses it if its content does not bear it out.
PLAIN = 0
LEVEL_1, LEVEL_2, LEVEL_3, LEVEL_4, LEVEL_5, LEVEL_6 = range(1, 7)  # headings that state their own depth
SECTION = 7
PART = 8  # a document within the document, under its own title
FRONT = 9  # holds the title of the element around it
CALLOUT = 10
QUOTATION = 11
CODE = 12
TABLE = 13
TABLE_HEAD = 14
ROW = 15
CELL = 16
HEAD_CELL = 17
CAPTION = 18
LIST = 19
NUMBERED_LIST = 20
ITEM = 21
LABEL = 22  # the number of the item, section or table that it opens
TERM = 23
DEFINITION = 24
REFERENCE = 25  # a cited work, which reads as one line
VERSE = 26
SPEAKER = 27
DIRECTION = 28
STYLE = 29  # changes how letters look, and so parts no word
EMPHASIS = 30
STRONG = 31
LITERAL = 32  # code in running text
WORD = 33  # one token of tokenised text
CHARACTER = 34
BREAK = 35  # the end of a printed line or page
PRINTED_LINE = 36
ALTERNATIVES = 37  # its children give one thing in several ways
WHOLE = 38  # gives the text that its siblings give in pieces
MATH = 39
TEX = 40
POWER = 41  # its last child is raised
INDEX = 42  # its last child is lowered
FRACTION = 43
SQUARE_ROOT = 44
FENCED = 45
LANGUAGE = 46  # names the document's language
DELETION = 47  # says that the records with its ids are withdrawn

# Traits: any number an element.
TITLE = 1 << 0  # the first such element is the document's title
LIKELY_TITLE = 1 << 1  # failing that, the first that is neither a section's nor a cited work's
OUTER_TITLE = 1 << 2  # failing that too, the first
SUBTITLE = 1 << 3  # shown after the title, if it is the title's sibling
HEADING = 1 << 4
MINOR = 1 << 5  # front and back matter
FURNITURE = 1 << 6  # minor, and left out of hits that are not about it
MAIN = 1 << 7  # where a document has such elements, all else is minor
CITED = 1 << 8  # about other works
RAISED = 1 << 9
LOWERED = 1 << 10
# Found by the scanner or by inference.
IDENTIFIED = 1 << 11  # it has an `id` or `name` attribute
NAMED_COLUMNS = 1 << 12  # a cell that gives its place by the names of columns
HAS_TEXT = 1 << 13
HOSTS_NOTES = 1 << 14
# Passed down to all descendants.
LINK = 1 << 15
PRESERVE = 1 << 16  # white space is kept
HYPHENATED = 1 << 17  # line ends are those of a printed page, so a hyphen before one breaks a word
SUPPLIED = 1 << 18  # not a text node of the source (see supplying.py)
IN_ROW = 1 << 19
IN_REFERENCE = 1 << 20
IN_MATH = 1 << 21
INHERITED = LINK | PRESERVE | HYPHENATED | SUPPLIED | IN_ROW | IN_REFERENCE | IN_MATH | CITED

# Zones: the part of the document that a word is in.
BODY_ZONE = 0
HEADING_ZONE = 1
TITLE_ZONE = 2
MINOR_ZONE = 3

# The role names of profiles and settings files.
FLOWS = {"auto": AUTO, "inline": INLINE, "block": BLOCK, "note": NOTE, "skip": SKIP, "join": JOIN, "choice": CHOICE}
KINDS = {
    "plain": PLAIN,
    **{f"heading-{level}": level for level in range(LEVEL_1, LEVEL_6 + 1)},
    "section": SECTION,
    "part": PART,
    "front": FRONT,
    "callout": CALLOUT,
    "quotation": QUOTATION,
    "code": CODE,
    "table": TABLE,
    "table-head": TABLE_HEAD,
    "row": ROW,
    "cell": CELL,
    "head-cell": HEAD_CELL,
    "caption": CAPTION,
    "list": LIST,
    "numbered-list": NUMBERED_LIST,
    "item": ITEM,
    "label": LABEL,
    "term": TERM,
    "definition": DEFINITION,
    "reference": REFERENCE,
    "verse": VERSE,
    "speaker": SPEAKER,
    "direction": DIRECTION,
    "style": STYLE,
    "emphasis": EMPHASIS,
    "strong": STRONG,
    "literal": LITERAL,
    "word": WORD,
    "character": CHARACTER,
    "break": BREAK,
    "printed-line": PRINTED_LINE,
    "alternatives": ALTERNATIVES,
    "whole": WHOLE,
    "math": MATH,
    "tex": TEX,
    "power": POWER,
    "index": INDEX,
    "fraction": FRACTION,
    "square-root": SQUARE_ROOT,
    "fenced": FENCED,
    "language": LANGUAGE,
    "deletion": DELETION,
}
TRAITS = {
    "title": TITLE,
    "likely-title": LIKELY_TITLE,
    "outer-title": OUTER_TITLE,
    "subtitle": SUBTITLE,
    "heading": HEADING,
    "minor": MINOR,
    "furniture": FURNITURE,
    "main": MAIN,
    "cited": CITED,
    "superscript": RAISED,
    "subscript": LOWERED,
    "link": LINK,
    "preserve": PRESERVE,
    "hyphenated": HYPHENATED,
}
ROLES = (*FLOWS, *KINDS, *TRAITS, "paragraph", "text")

# The flows that some roles bring with them, unless the same rules give another.
IMPLIED_FLOWS = {
    **dict.fromkeys("paragraph section part callout code table table-head row cell head-cell".split(), BLOCK),
    **dict.fromkeys("caption list numbered-list item".split(), BLOCK),
    **dict.fromkeys((f"heading-{level}" for level in range(LEVEL_1, LEVEL_6 + 1)), BLOCK),
    **dict.fromkeys("style emphasis strong character printed-line superscript subscript".split(), INLINE),
}
