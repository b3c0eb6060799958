"""The columns of a segment's tables, and its other fixed numbers. Kernels get them through setup.py.

A *position* counts words, a *place* counts characters of the readable text, and an *offset* those of the text nodes.
"""

PAGE_BITS = 12  # a file has a checksum for each page of 4 KB
TABLE_BLOCK_BITS = 6  # a table's columns have their own widths in each block of 64 rows
POSTINGS_BLOCK = 64  # documents
CHECKPOINT_BITS = 5  # the forward stream can be entered at every 32nd word
SHORT_WORDS = 500  # a segment whose documents average no more has each word's term, for comparing them quickly

# A unit is an element that can be a hit, or an ancestor of one. Its numbers count from its document's start.
UNIT_FIRST = 0
UNIT_WORDS = 1
UNIT_FITNESS = 2  # as a hit: 0 for none, 1, or 2 if it is no worse for being short
UNIT_ROWS_WITHIN = 3  # that follow it and have no word outside it
UNIT_OFFSET = 4
UNIT_LENGTH = 5
UNIT_ROWS_TO_PARENT = 6
UNIT_NAME = 7
UNIT_ORDINAL = 8
UNIT_LEAD = 9  # characters shown before its first word
UNIT_TRAIL = 10  # and after its last
UNIT_KIND = 11
UNIT_COLUMNS = 12

FRAGMENT_FIRST = 0
FRAGMENT_OFFSET = 1
FRAGMENT_LENGTH = 2
FRAGMENT_UNIT = 3  # that is or holds it
FRAGMENT_COLUMNS = 4

# From here on, positions and places count from the segment's start.
TERM_START = 0  # of its postings, in bytes
TERM_DOCUMENTS = 1
TERM_OCCURRENCES = 2
TERM_FRAGMENTS = 3
TERM_FIRST_SPELLING = 4

# The variants of a term are its forms, the commonest first. A spelling is one of those in some letter case.
SPELLING_WORD = 0  # its number in the forward stream, if it is written there
SPELLING_VARIANT = 1
SPELLING_SHAPE = 2  # one of these, or else the number of words that it joins:
WRITTEN, PART = 0, 1  # a word of the text; a part of one in camel case

CHECKPOINT_WORD_BIT = 0
CHECKPOINT_GAP_BIT = 1
CHECKPOINT_PLACE = 2  # of the gap before the word
CHECKPOINT_COLUMNS = 3

HEADING_FIRST = 0
HEADING_WORDS = 1  # that it heads
HEADING_PLACE = 2
HEADING_LENGTH = 3
HEADING_ROWS_TO_OUTER = 4  # the last heading before it that still holds where it starts, or 0
HEADING_COLUMNS = 5

LANDMARK_KEY = 0
LANDMARK_START = 1  # less the key
LANDMARK_LENGTH = 2

# A piece is some thousands of tags and texts of the markup.
PIECE_FIRST_DOC = 0
PIECE_LAST_DOC = 1
PIECE_LOW = 2  # the places that it covers
PIECE_HIGH = 3
PIECE_ANCHORS = 4  # elements with an id
PIECE_EVENTS = 5  # where it starts in those bytes
PIECE_LITERALS = 6
PIECE_COLUMNS = 7

# A tag is a name with one set of roles.
TAG_NAME = 0
TAG_FLOW = 1
TAG_KIND = 2
TAG_TRAITS = 3
TAG_ZONE = 4
TAG_COLUMNS = 5
