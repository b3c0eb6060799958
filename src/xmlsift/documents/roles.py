"""What a tag can mean for the text in and around it. Plain integers, because kernels share them."""

# Flow: how an element sits in the text. Each element has one.
AUTO = 0  # to be inferred from the markup
INLINE = 1
BLOCK = 2
NOTE = 3  # read after the block that it interrupts
SKIP = 4  # not searchable
JOIN = 5  # an empty element in mid-word, such as a hyphenated line end
CHOICE = 6  # one child reads on, and the others are notes
SPACE = 7  # an empty element between words

# Traits: any number an element.
TITLE = 1  # the first such element is the document's title
HEADING = 2
MINOR = 4  # front matter, back matter and page furniture
MAIN = 8  # where a document has such elements, all else is minor
LINK = 16
NAMES_CHILDREN = 32  # some rule has the form `this/child`
HOSTS_NOTES = 64
SUBTITLE = 128  # shown after the title, if it is the title's sibling
IDENTIFIED = 256  # it has an `id` or `name` attribute

# Zones: the part of the document that a word is in.
BODY_ZONE = 0
HEADING_ZONE = 1
TITLE_ZONE = 2
MINOR_ZONE = 3

# Gaps: what parts a run of text from the one before it.
NO_GAP = 0
WORD_GAP = 1
BLOCK_GAP = 2

# The role names of profiles and settings files.
FLOWS = {
    "auto": AUTO,
    "inline": INLINE,
    "block": BLOCK,
    "note": NOTE,
    "skip": SKIP,
    "join": JOIN,
    "choice": CHOICE,
}
TRAITS = {
    "title": TITLE,
    "subtitle": SUBTITLE,
    "heading": HEADING,
    "minor": MINOR,
    "main": MAIN,
    "link": LINK,
}
