"""The numbers that shape each model: `--set NAME=VALUE` in the terminal."""

from dataclasses import dataclass

from xmlsift.options import Checked, option
from xmlsift.store.layout import SHORT_WORDS


@dataclass(frozen=True)
class Bm25Parameters(Checked):
    k1: float = option(1.2, "How slowly repeats of a word stop counting for an article.", 0)
    b: float = option(0.75, "How much its length counts against an article.", 0, 1)


@dataclass(frozen=True)
class ContextParameters(Checked):
    """The defaults are for elements of any size, and for whole articles."""

    title_weight: float = option(8.0, "What a word in the title counts for in its article.", 0)
    heading_weight: float = option(3.0, "What a word in a heading counts for in its article.", 0)
    inline_weight: float = option(1.0, "What a word in an inline phrase counts for on top of that.", 0)
    minor_weight: float = option(0.3, "What a word in front matter, back matter or navigation counts for.", 0, 1)
    other_forms: float = option(0.1, "What a one-word query scores where only other forms of it stand.", 0, 1)
    heading_match: float = option(1.0, "The bonus for a heading that is the query, in full scores of that query.", 0)
    link_weight: float = option(0.0, "What a link whose text is the query counts for where it leads.", 0)
    vector_weight: float = option(0.35, "The share of nearness in meaning, where the index has vectors.", 0, 1)
    burstiness: float = option(0.7, "A word's idf is multiplied by 1 + this x its residual idf.", 0, 10)
    depth: int = option(30, "How many of the best articles are searched for pairs and elements.", 1)
    likeness: float = option(20.0, "An article just like the best ones scores 1 + this times an unlike one.", 0)
    likeness_words: int = option(SHORT_WORDS, "That is done where articles average at most so many words.", 1, 100_000)
    context_weight: float = option(0.8, "The share of its article's score in a hit's.", 0, 1)
    hit_k1: float = option(3.0, "k1 for a hit.", 0)
    hit_b: float = option(0.4, "b for a hit.", 0, 1)
    hit_words: float = option(300, "The length that hit_b takes as normal.", 1)
    hit_share: float = option(0.25, "That length is at most this share of an article's mean length.", 0)
    hit_headings: float = option(6.0, "What a word in a title or heading counts for in a hit.", 0)
    headings_above: float = option(3.0, "What a word in a title or heading counts for in the hits below it.", 0)
    min_words: float = option(20, "A hit shorter than this, and than normal, loses score in proportion.", 1)
    local_idf: float = option(0.0, "In a hit, a word's rarity within its article counts to this power.", 0, 10)
    near_weight: float = option(3.0, "What stands for the idf of neighbouring query words found close.", 0)
    mfs_weight: float = option(1.0, "The weight of the pairs that the phrase index holds.", 0)
    window: int = option(2, "How many positions apart the words of a pair may be.", 1, 1000)


CONTEXT_PHRASE_WEIGHT = 0.12
CONTEXT_BM25 = Bm25Parameters(b=0.5)
# For fragments and the elements of one tag, which are all of about one size.
FOR_LIKE_SIZES = ContextParameters(
    burstiness=0.0,
    context_weight=0.4,
    hit_k1=1.2,
    hit_b=0.4,
    hit_words=100,
    hit_share=1.0,
    hit_headings=3.0,
    min_words=1,
    local_idf=0.3,
)
FOR_PASSAGES = ContextParameters(
    burstiness=0.0,
    context_weight=0.7,
    hit_k1=0.3,
    hit_b=0.5,
    hit_words=20,
    hit_share=1.0,
    hit_headings=0.0,
    local_idf=1.0,
)


@dataclass(frozen=True)
class PairParameters(Checked):
    """The weights of the paper's query pairs."""

    pair_decay: float = option(0.8, "A query pair weighs this to the power of the words between its two.", 0, 1)
    pair_gap: int = option(5, "The most words that may stand between those of a query pair.", 0, 100)
    inversion: float = option(0.5, "The share of a query pair's weight that the reversed pair gets.", 0)


CONTEXT_PAIRS = PairParameters(inversion=0.0)  # neighbours count in either order anyway


@dataclass(frozen=True)
class RerankParameters(Checked):
    rerank_depth: int = option(20, "How many of the best hits the reranker reads.", 1, 10_000)
    rerank_weight: float = option(0.5, "The share of its score in theirs.", 0, 1)


RERANK_PASSAGES = RerankParameters(rerank_weight=0.8)  # the model reads all of a passage, and only parts of a long hit


@dataclass(frozen=True)
class FeedbackParameters(Checked):
    feedback_docs: int = option(10, "How many documents' best hits give keywords.", 1, 1000)
    feedback_terms: int = option(40, "How many keywords are added.", 1, 1000)
    feedback_weight: float = option(0.8, "Their total weight, as a share of the query's.", 0)
