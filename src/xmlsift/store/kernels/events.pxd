# The markup is a sequence of events in the order of the source: a tag opens, a tag closes, or some characters are
# copied from the readable text. Whatever else the XML has before an event is that event's *literal*.
#
# An event is one byte. From its lowest bit up, that has the type; whether it is bare, which means that it writes
# nothing itself; whether it has a literal of its own; and how far the offset and the place have moved on.
cdef enum:
    OPEN = 0
    OPEN_NUMBERED = 1  # its ordinal is not the one that the decoder would guess
    CLOSE = 2
    COPY = 3
    TYPE = 3
    BARE = 4
    HAS_LITERAL = 8
    OFFSET_SHIFT = 4
    PLACE_SHIFT = 6
    LONG_STEP = 3  # the step is among the numbers. For the place, so is the step of the position

# The streams of a piece, after the events.
cdef enum:
    EVENTS
    TAGS
    LENGTHS    # of copies
    POSITIONS  # the step at each tag that follows a copy
    NUMBERS
    STREAMS

cdef enum:
    ORDINAL_SLOTS = 256


cdef struct Guess:
    int parent
    int name
    int ordinal


cdef inline int guess_ordinal(Guess* guesses, int parent, int name) noexcept nogil:
    cdef Guess* last = guesses + name % ORDINAL_SLOTS
    return last.ordinal + 1 if last.parent == parent and last.name == name else 1


cdef inline int type_after(int code) noexcept nogil:
    # What the next event takes this one for. A tag that is only opened again leaves nothing to finish.
    return CLOSE if code & BARE and code & TYPE != COPY else code & TYPE
