"""Inline duplication: each inline phrase gets one copy of its words straight after itself.

    ...algorithms in <link>machine learning</link> and...   becomes   algorithm machin learn machin learn

The copy pushes the phrase's neighbours apart, so that a miner with a gap limit sees where the phrase ends.
It is only a view for mining and counting: stored text, offsets and positions never show it.
text/kernels/inline_phrases.py decides which elements qualify.
"""

import numpy as np
from numpy.typing import NDArray

from xmlsift.indexer.kernels.stream import RARE, STOP_WORD, word_stream
from xmlsift.settings import Duplication
from xmlsift.store.segment import Keys
from xmlsift.text.terms import find_keys, is_stop


def sequence_to_mine(
    terms: NDArray[np.uint32], marks: NDArray[np.uint8], keys: Keys, frequent: Keys, duplicate: Duplication
) -> tuple[NDArray[np.intc], NDArray[np.uint32]]:
    """A segment's sentences as numbers of `frequent` words, and the number of each sentence."""
    words = find_keys(frequent, keys)
    words[words < 0] = RARE
    words[is_stop(keys)] = STOP_WORD
    return word_stream(terms, marks, words.astype(np.intc), duplicate is not Duplication.NONE)
