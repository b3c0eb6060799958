"""Which models are used where none is named, and what is known of them without loading one."""

from typing import NamedTuple


class Models(NamedTuple):
    english: str
    multilingual: str

    def for_share(self, english_share: float) -> str:
        """By the share of a collection's words that are English."""
        return self.english if english_share >= _MOSTLY else self.multilingual


_MOSTLY = 0.9
SECONDS_A_TEXT = 0.005  # that a model takes at least
EMBEDDERS = Models("Xenova/all-MiniLM-L6-v2", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
RERANKERS = Models("cross-encoder/ms-marco-MiniLM-L6-v2", "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1")
