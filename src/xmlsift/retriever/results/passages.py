"""Where a passage starts and ends in the text."""

from xmlsift.documents import roles
from xmlsift.text.analysis import Text

OPENING_MARKS = "([{“‘«「『（¿¡"
_CLOSING_MARKS = ".!?…)]}\"'”’»%;:。！？」』）।؟"


def passage_extent(text: Text, first_word: int, stop_word: int) -> tuple[int, int]:
    """The offsets of some words with the punctuation that clings to them, within their block."""
    document, tokens = text.document, text.tokens[first_word:stop_word]
    start, end = int(tokens["start"].min()), int(tokens["end"].max())
    elements, block = document.elements, document.around(start, end)
    while elements["flow"][block] not in (roles.BLOCK, roles.NOTE):
        block = elements["parent"][block]
    characters, low, high = document.text, int(elements["start"][block]), int(elements["end"][block])
    while start > low and (
        characters[start - 1] in OPENING_MARKS or characters[max(low, start - 2) : start].lstrip() == '"'
    ):
        start -= 1
    while end < high and characters[end] in _CLOSING_MARKS:
        end += 1
    return start, end
