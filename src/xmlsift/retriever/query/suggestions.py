"""Mends the spelling of a query from the collection's own words."""

import re

from xmlsift.retriever.query.dictionary import Dictionary
from xmlsift.retriever.query.words import Word

_WORDS_CORRECTED = 10
# A word that the collection has is taken for a slip if it is this rare and long, and the other so much commoner.
_RARE, _LONG, _COMMONER = 12, 5, 5


def suggestion(text: str, words: list[Word], dictionary: Dictionary) -> str | None:
    spelt = [word for word in words if len(word.form) > 2 and word.form.isalpha()]
    entries, _ = dictionary.look_up([word.form for word in spelt])
    counts = {word: sum(part.occurrences for part in entries[word.form].parts) for word in spelt}
    doubtful = [word for word, count in counts.items() if not count or (count <= _RARE and len(word.form) >= _LONG)]
    suggested = text
    for word in sorted(doubtful, key=counts.__getitem__)[:_WORDS_CORRECTED]:
        count = counts[word]
        found = dictionary.corrections(word.form, 1 if count else 1 + (len(word.form) > 4), common_only=count > 0)
        if found and (not count or found[0][1] >= _COMMONER * count):
            suggested = re.sub(rf"(?<![^\W_]){re.escape(word.written)}(?![^\W_])", found[0][0], suggested)
    return suggested if suggested != text else None
