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
    int flow
    int traits
    int zone
    int language
    int first         # runs until the text is tokenised, then words
    int stop

# A stretch of text with no tag in it. Runs are kept in reading order.
cdef struct Run:
    int start
    int end
    int element
    int gap           # what parts it from the run before
    int first         # its words
    int stop

cdef struct Token:
    int word
    int start
    int end
    int marks
