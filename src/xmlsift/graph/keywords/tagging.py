"""NLTK's English tagger, as a filter on keyword candidates."""

from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from xmlsift.errors import MissingExtraError, XmlsiftError
from xmlsift.graph.arrays import Flags
from xmlsift.graph.keywords.phrases import Surface
from xmlsift.languages import ENGLISH
from xmlsift.text import marks


@cache
def tagger() -> Any:
    try:
        from nltk.tag import PerceptronTagger
    except ImportError:
        raise MissingExtraError("--tagger", "nltk") from None
    try:
        return PerceptronTagger()
    except (LookupError, OSError, ValueError):
        raise XmlsiftError(
            "--tagger needs NLTK's data. Run: python -m nltk.downloader averaged_perceptron_tagger_eng"
        ) from None


def nouns_and_adjectives(surface: Surface) -> tuple[Flags, Flags]:
    """Which words are nouns, and which adjectives. Words that are not English all pass as nouns."""
    batch = surface.batch
    firsts = np.flatnonzero(~surface.hyphened)  # a compound is tagged as one word
    lasts = np.append(firsts, len(batch.key))[1:] - 1
    columns = (batch.document[firsts], batch.start[firsts], batch.end[lasts], surface.breaks[firsts])
    units = list(zip(*(column.tolist() for column in columns), strict=True))
    tags = []
    for start, stop in pairwise([*np.flatnonzero(batch.has(marks.SENTENCE)[firsts]).tolist(), len(firsts)]):
        words = []
        for document, left, right, after_break in units[start:stop]:
            words += [","] * after_break + [batch.texts[document].readable[left:right]]
        tags += [tag[:2] for word, tag in tagger().tag([*words[1:], "."])[:-1] if word != ","]
    tag = np.repeat(np.array(tags, "U2"), lasts - firsts + 1)
    untagged = (batch.words.languages[batch.word] != ENGLISH) | surface.unspaced
    return (tag == "NN") | untagged, tag == "JJ"
