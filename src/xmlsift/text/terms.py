"""From a word as written to its term: case and compatibility folding, stop words, stems, then accents."""

import re
import threading
import unicodedata
import zlib
from functools import cache

import numpy as np
import Stemmer
from numpy.typing import NDArray

from xmlsift.languages import ENGLISH, LANGUAGES, UNDETERMINED, listed_stop_words
from xmlsift.text.kernels.keys import term_keys

# Vowel points and stretching in Hebrew and Arabic, which most writers leave out.
_POINTS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670]")
_ACCENTS = re.compile("(?<!и)[\u0300-\u036f]+")  # й is a letter of its own
_NUKTAS = re.compile("[\u093c\u09bc\u0a3c\u0abc\u0b3c\u0cbc]")
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "ß": "ss", "ς": "σ"}
_SPECIAL_LETTERS = re.compile(f"[{''.join(_PLAIN_LETTERS)}]")
# Thai, Lao, Tibetan and Myanmar; Khmer; hiragana.
_SPELLING_SCRIPTS = (range(0x0E00, 0x10A0), range(0x1780, 0x1800), range(0x3040, 0x30A0))


def normalize(text: str) -> str:
    """Lower case in composed form: how words are shown, and what stemmers expect."""
    if text.isascii():
        return text.lower()
    lowered = unicodedata.normalize("NFKC", text).lower().replace("i\u0307", "i")
    return _POINTS.sub("", lowered)


def fold(text: str) -> str:
    """Normalised text without its accents."""
    if text.isascii():
        return text
    bare = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))
    return _SPECIAL_LETTERS.sub(lambda found: _PLAIN_LETTERS[found[0]], bare)


def bare(text: str) -> str:
    """Less the nukta of Indic scripts too, which stems keep but writers often leave out."""
    return text if text.isascii() else _NUKTAS.sub("", fold(text))


def is_stop(keys: NDArray[np.uint64]) -> NDArray[np.bool_]:
    return (keys & np.uint64(1)).astype(bool)


def find_keys(sorted_keys: NDArray[np.uint64], keys: NDArray[np.uint64]) -> NDArray[np.int64]:
    """The row of each key, or -1."""
    order = np.argsort(keys)  # searching in order keeps to the cache
    rows = np.empty(len(keys), np.int64)
    rows[order] = sorted_keys.searchsorted(keys[order])
    return np.where(sorted_keys.take(rows, mode="clip") == keys, rows, -1) if len(sorted_keys) else rows - 1


def letter_keys() -> NDArray[np.uint64]:
    """The keys, in every language, of the characters that are terms by themselves but only spell sounds."""
    letters = [normalize(chr(code)) for codes in _SPELLING_SCRIPTS for code in codes]
    return np.concatenate([term_keys(letters, letters, language, frozenset()) for language in range(len(LANGUAGES))])


class Analyzer:
    """Terms in one language. Words given to it are already normalised."""

    def __init__(self, language: int) -> None:
        self.language = language
        self.stop_words = frozenset(map(normalize, listed_stop_words(language)))
        self._stemmer = None if language == UNDETERMINED else Stemmer.Stemmer(LANGUAGES[language], 0)
        # Stemmers need accents, except the English one, which would take "résumé" for no form of "resume".
        self.needs_accents = language != ENGLISH
        self._lock = threading.Lock()

    def stems(self, words: list[str]) -> list[str]:
        if not self.needs_accents and not all(map(str.isascii, words)):
            words = [word if word.isascii() else fold(word) for word in words]
        if self._stemmer is not None:
            with self._lock:
                words = self._stemmer.stemWords(words)
        if self.needs_accents and not (lines := "\n".join(words)).isascii():
            return fold(lines).split("\n")
        return words

    def keys(self, words: list[str]) -> NDArray[np.uint64]:
        return term_keys(words, self.stems(words), self.language, self.stop_words)

    def spelling_keys(self, words: list[str]) -> NDArray[np.uint64]:
        """Keys of the words themselves, less accents: they lead from `creee` to the term of `créée`."""
        return term_keys(words, [bare(word) for word in words], self.language, frozenset())

    def fingerprint(self) -> str:
        """Changes whenever terms might."""
        return f"{Stemmer.version()}/{zlib.crc32(' '.join(sorted(self.stop_words)).encode()):08x}"


@cache
def analyzer(language: int) -> Analyzer:
    return Analyzer(language)


def changed_analyzers(fingerprints: dict[str, str]) -> list[str]:
    """The languages whose stemmer or stop list is not the one that left these fingerprints."""
    return [code for code, known in fingerprints.items() if analyzer(LANGUAGES.index(code)).fingerprint() != known]
