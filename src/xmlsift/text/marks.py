"""The bits that say where a word stands. Kernels get these numbers through setup.py."""

SENTENCE = 1  # first word of a sentence
BLOCK = 2  # first word of a block, and so of a sentence too
ZONE_SHIFT = 2  # two bits hold the zone (see documents.roles)
INLINE = 16  # in an inline phrase that qualifies for duplication
INLINE_START = 32  # first word of such a phrase
LINK = 64  # in a link
CLAUSE = 128  # punctuation other than a hyphen or an apostrophe stands before it

LABEL_WORDS = 3  # that may stand before a heading, as in "Chapter 2" or "4.1.3"
