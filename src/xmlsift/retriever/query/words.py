"""The words of a query, with what was typed around them."""

import re
from itertools import pairwise
from unicodedata import category

from xmlsift.text.kernels.characters import is_unspaced
from xmlsift.text.kernels.forms import form_of
from xmlsift.text.kernels.tokens import split_words

# A star that touches a word, or a question mark that more of one follows.
_WILDCARDS = re.compile(r"[*?]*\*(?=[*?]*[^\W_])|(?<![*?])[*?]++(?=[^\W_])|(?<=[^\W_])[*?]*\*|(?<=[\u0300-\u1dff])\*+")
_ADDRESS = re.compile(r"[=/]")  # in which a question mark is no wildcard
_LEAD = re.compile(r"(?:(?<![\w-])(?:--|[#@$\\]|(?<!\.)\.)|_+)\Z")
_TRAIL = re.compile(r"[#+_%]+")
_PARTING = re.compile(r"[\s—―…;!?，。、；！？]|--|\.\.")
APOSTROPHES = "'’‘ʼ`"


class Word:
    def __init__(
        self, form: str, written: str, is_unspaced: bool, joined: bool, before: str, after: str, column: int = 0
    ) -> None:
        self.form, self.written = form, written  # see text/kernels/forms.py
        self.is_unspaced = is_unspaced  # a character of a script without spaces
        self.joined = joined  # such a character, straight after another
        self.before, self.after = before, after  # all that was typed since the last word, and up to the next
        self.column = column  # of a pattern; 0 for any other word

    def between(self, before: str, after: str) -> "Word":
        return Word(self.form, self.written, self.is_unspaced, self.joined, before, after, self.column)

    @property
    def is_regex(self) -> bool:
        return self.written.startswith("/")


def words_of(text: str) -> list[Word]:
    found = split_words(text)
    return _words(text, found, [0] * len(found))


def words_and_patterns(text: str, column: int) -> list[Word]:
    """`column` is that of the text's first character in the query."""
    if "*" not in text and "?" not in text:
        return words_of(text)
    wildcards = _WILDCARDS.sub(lambda run: "x" * len(run[0]), text.replace("?", " ") if _ADDRESS.search(text) else text)
    found, columns = [], []
    for form, start, end in split_words(wildcards):
        if written := text[start:end].strip("*?"):
            is_pattern = len(written) < end - start or "*" in written or "?" in written
            found.append((form_of(text[start:end]) if is_pattern else form, start, end))
            columns.append((column + start) * is_pattern)
    return _words(text, found, columns)


def _words(text: str, found: list[tuple[str, int, int]], columns: list[int]) -> list[Word]:
    words: list[Word] = []
    last_end, was_unspaced = 0, False
    for row, (form, start, end) in enumerate(found):
        unspaced = not form.isascii() and is_unspaced(form[0])
        after = text[end : found[row + 1][1] if row + 1 < len(found) else None]
        joined = unspaced and was_unspaced and start == last_end
        words.append(Word(form, text[start:end], unspaced, joined, text[last_end:start], after, columns[row]))
        last_end, was_unspaced = end, unspaced
    return words


def is_attached(earlier: Word, word: Word) -> bool:
    """Whether two neighbours are pieces of one typed word, as in `IL-6` or `248,75`, but not `oil,tea` or `Ann's`."""
    gap = word.before
    if not gap or earlier.is_unspaced or word.is_unspaced or _PARTING.search(gap):
        return False
    if "," in gap:
        return gap == "," and earlier.form[-1:].isdigit() and word.form[:1].isdigit()
    return not (gap in APOSTROPHES and word.form == "s")


def typed_words(words: list[Word]) -> list[list[Word]]:
    """The pieces of each."""
    groups: list[list[Word]] = []
    for word in words:
        if groups and word.before != " " and is_attached(groups[-1][-1], word):
            groups[-1].append(word)
        else:
            groups.append([word])
    return groups


def affixes(pieces: list[Word]) -> tuple[str, str]:
    """The symbols that belong to a typed word, as in `--prune` and `C++`."""
    before, after = pieces[0].before, pieces[-1].after
    if before in " " and after in " ":
        return "", ""
    lead, trail = _LEAD.search(before), _TRAIL.match(after)
    return lead[0] if lead else "", trail[0] if trail else ""


def as_typed(words: list[Word], lead: str = "", trail: str = "") -> str:
    text = "".join([word.before + word.written if at else word.written for at, word in enumerate(words)])
    return " ".join(f"{lead}{text}{trail}".split())


def unbroken_runs(characters: list[Word]) -> list[list[Word]]:
    starts = [at for at, word in enumerate(characters) if not (word.joined and at)]
    return [characters[start:stop] for start, stop in pairwise([*starts, len(characters)])]


def character_grams(run: list[Word]) -> list[list[Word]]:
    """Where words are not parted, overlapping pairs of characters stand in for them."""
    grams = []
    for stretch in unbroken_runs(run):
        letters: list[list[Word]] = []  # each with its marks
        for word in stretch:
            if not (letters and category(word.written[0]) == "Mn"):
                letters.append([])
            letters[-1].append(word)
        grams += [first + second for first, second in pairwise(letters)]
        # An ideograph has a meaning by itself.
        grams += [letter for letter in letters if len(letters) == 1 or "\u3400" <= letter[0].form <= "\u9fff"]
    return grams
