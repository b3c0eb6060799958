# The rows that kernels hand to each other. Offsets count characters of the document's text.

cdef struct Element:
    int name
    int parent        # -1 for the root
    int after         # the first element that is not a descendant
    int depth
    int ordinal       # among siblings of the same name, from 1
    int start
    int end
    int source_start  # bytes of the XML, tags included
    int source_end
    int own_text      # the length of its longest text node, white space trimmed
    int context       # what the rules for its children need to know of it, or -1
    int flow
    int kind
    int traits
    int zone
    int language
    int columns       # that a cell spans
    int rows
    int shown_start   # characters of the readable text
    int shown_end
    int first         # runs until the text is tokenised, then words
    int stop

# A stretch of the readable text that comes from one element. It ends where the next starts.
cdef struct Run:
    int start
    int element       # -1 for the generated number of a list's item, which is no word
    int opens_block
    int first         # its words
    int stop

# A word, by its place in the readable text.
cdef struct Token:
    int word
    int start
    int end
    int marks

# Characters that the readable text takes over from one text node as they are.
cdef struct Copy:
    int source        # their offset in the document's text
    int start         # their place in the readable text
    int length

# `start` and `end` are places in the readable text, its number included. It heads the words from `first` to `stop`.
cdef struct Heading:
    int element
    int start
    int end
    int first
    int stop
    int depth

# A stretch of the readable text that hits are shown by. text/landmarks.py has the kinds, and what `key` is for each.
cdef struct Landmark:
    int kind
    int key
    int start
    int end
