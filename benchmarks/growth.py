"""Grows a folder of XML into one N times its size: python benchmarks/growth.py SOURCE TARGET --times 10

The first generation is the source itself. Each later one keeps the markup and the commonest words. It swaps
half of every document's other words for words of like frequency, so that sentences do not repeat, and coins
new words at the rate that Heaps' law predicts: the vocabulary grows as size ** b, where b is the share of the
source's words that only one document has.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import numpy as np

# Splits at the words that are outside tags and entities.
_PIECE = re.compile(rb"((?:<!--.*?-->|<!\[CDATA\[|<[^>]*+>|&[^;]*+;|[^A-Za-z<&]++)*+)([A-Za-z]*+)", re.DOTALL)
_COMMON_WORDS = 150
_SWAPPED_SHARE = 0.5
_RANK_SPREAD = 0.1


def _ending(generation: int) -> bytes:
    """Letters that no stemmer strips, different for each generation."""
    return b"".join(b"%co%c" % (b"bdfgkmpvwz"[int(digit)], ord("k")) for digit in str(generation))


class Vocabulary:
    """The source's words, from the one in most documents down."""

    def __init__(self, files: list[Path]) -> None:
        counts = Counter[bytes]()
        for file in files:
            counts.update({word for _, word in _PIECE.findall(file.read_bytes())})
        ranked = sorted(counts, key=lambda word: (word != b"", -counts[word], word))
        self.words = np.array(ranked, object)
        self.ranks = {word: rank for rank, word in enumerate(ranked)}
        self.shared = sum(count > 1 for count in counts.values())
        self.exponent = max(1 - self.shared / len(ranked), 0.01)

    def varied(self, ranks: np.ndarray, generation: int, random: np.random.Generator) -> np.ndarray:
        """A stand-in for each of one document's distinct words."""
        nearby = (ranks * np.exp(random.normal(0, _RANK_SPREAD, len(ranks)))).astype(int)
        is_rare = ranks >= max(self.shared, _COMMON_WORDS)
        is_swapped = (ranks >= _COMMON_WORDS) & ~is_rare & (random.random(len(ranks)) < _SWAPPED_SHARE)
        words = self.words[np.where(is_swapped, np.minimum(nearby, self.shared - 1), ranks)]
        novelty = ((generation + 1) ** self.exponent - generation**self.exponent) / self.exponent
        for at in np.flatnonzero(is_rare):
            coined_in = generation if random.random() < novelty else int(random.integers(generation))
            words[at] += _ending(coined_in) if coined_in else b""
        return words


def grow(source: Path, target: Path, times: int = 10, seed: int = 0) -> None:
    """Writes each generation to a numbered folder. The same source and seed give the same bytes."""
    files = sorted(source.rglob("*.xml"))
    vocabulary, random = Vocabulary(files), np.random.default_rng(seed)
    for file in files:
        pieces = np.array(_PIECE.findall(file.read_bytes()), object)
        ranks, places = np.unique([vocabulary.ranks[word] for word in pieces[:, 1]], return_inverse=True)
        for generation in range(times):
            if generation:
                pieces[:, 1] = vocabulary.varied(ranks, generation, random)[places]
            path = target / str(generation) / file.relative_to(source).with_stem(f"{file.stem}-{generation}")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b"".join(pieces.ravel().tolist()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    grow(**vars(parser.parse_args()))
