"""BM25 and the context model, against their formulas."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, combinations, pairwise
from math import exp, log
from types import SimpleNamespace

import pytest
import toy_collections as toy

import xmlsift
from xmlsift.retriever.options import search_options

ZIPF_WORDS = [f"word{number}{ending}" for number in range(500) for ending in ("a", "as")]


@pytest.fixture(scope="module")
def large_index(tmp_path_factory):
    """Several windows of documents, in several segments, some of them deleted."""
    rng, folder = random.Random(0), tmp_path_factory.mktemp("large") / "index"
    weights = list(accumulate(1 / rank for rank in range(1, len(ZIPF_WORDS) + 1)))

    def words(most):
        return " ".join(rng.choices(ZIPF_WORDS, cum_weights=weights, k=rng.randint(1, most)))

    shape = "<doc><title>{}</title><sec><title>{}</title><p>{} <i>{}</i> {}</p></sec></doc>"
    documents = {str(number): shape.format(*map(words, (2, 2, 60, 2, 5))) for number in range(7000)}
    xmlsift.build([], folder, documents=documents, workers=1, memory="8M", phrases=False)
    xmlsift.remove(rng.sample(sorted(documents), 100), folder)
    return xmlsift.Index.open(folder)


def idf(holders, total):
    return log(1 + (total - holders + 0.5) / (holders + 0.5))


def saturation(tf, k1, b, relative_length):
    return tf * (k1 + 1) / (tf + k1 * (1 - b + b * relative_length))


def bm25(query, texts):
    mean = sum(map(len, texts.values())) / len(texts)
    idfs = {word: idf(sum(word in text for text in texts.values()), len(texts)) for word in query}
    return {
        key: sum(idfs[word] * saturation(text.count(word), 1.2, 0.75, len(text) / mean) for word in query)
        for key, text in texts.items()
        if set(query) & set(text)
    }


def scores(hits):
    return {(hit.doc, hit.path): hit.score for hit in hits}


@pytest.mark.parametrize("memory", ["1G", "8K"])
def test_bm25_is_the_textbook_formula_over_articles_or_tagged_elements(index_of, memory):
    articles = toy.collection(2)
    index = index_of(toy.sources(articles), memory=memory)
    whole = {(name, "/article[1]"): each.words for name, each in articles.items()}
    paragraphs = {(name, p.path): p.words for name, each in articles.items() for p in each.paragraphs}
    for query in [*toy.queries(2), ["box", "box"]]:
        text = " ".join(query)
        assert scores(index.search(text, 999, model="bm25")) == pytest.approx(bm25(query, whole), rel=1e-6)
        assert scores(index.search(text, 999, model="bm25", tag="p")) == pytest.approx(
            bm25(query, paragraphs), rel=1e-6
        )


class SlowContext:
    def __init__(self, query, articles, support):
        defaults = search_options()
        self.o = o = SimpleNamespace(**vars(defaults.bm25), **vars(defaults.context), **vars(defaults.pairs))
        o.phrase_weight = 0.12
        self.articles, count = articles, len(articles)
        self.total = sum(len(each.words) for each in articles.values())
        self.hit_words = min(o.hit_words, o.hit_share * self.total / count)
        self.article_weights, self.hit_weights, stretches = {}, {}, self.total / self.hit_words
        for word in query:
            tfs = [tf for each in articles.values() if (tf := each.words.count(word))]
            burst = 1 + o.burstiness * max(0, log(count * (1 - exp(-sum(tfs) / count)) / len(tfs)))
            self.article_weights[word] = (1 - o.phrase_weight) * idf(len(tfs), count) * burst
            self.hit_weights[word] = (1 - o.phrase_weight) * idf(
                stretches * (1 - exp(-sum(tfs) / stretches)), stretches
            )
        pairs = {(pair, pair[::-1]): o.near_weight for pair in pairwise(query)}
        sentences = [s for each in articles.values() for block in each.blocks for s in block.sentences]
        supports = Counter(p for s in sentences for p in {*pairwise(s), *zip(s, s[2:], strict=False)})
        for (i, first), (j, second) in combinations(enumerate(query), 2):
            for pair, share in (((first, second), 1), ((second, first), o.inversion)):
                if supports[pair] >= support:
                    rarer = min(sum(each.words.count(word) for each in articles.values()) for word in pair)
                    pairs[pair,] = share * o.pair_decay ** (j - i - 1) * log(1 + rarer / supports[pair])
        for weights in (self.article_weights, self.hit_weights):
            weights.update({orders: o.phrase_weight * weight for orders, weight in pairs.items()})

    def tf(self, feature, block):
        if isinstance(feature, str):
            return block.words.count(feature)
        ends = ((s[max(0, at - self.o.window) : at], word) for s in block.sentences for at, word in enumerate(s))
        return sum(any((earlier, word) in feature for earlier in before) for before, word in ends)

    def rsv(self, weights, blocks, title, k1, b, normal, above=()):
        length = sum(len(block.words) for block in blocks) / normal
        tfs = {f: sum(self.tf(f, block) * (title if block.tag == "title" else 1) for block in blocks) for f in weights}
        for word in above if any(tfs.values()) else ():
            tfs[word] = tfs.get(word, 0) + self.o.headings_above
        return sum(weight * saturation(tfs[f], k1, b, length) for f, weight in weights.items())

    def score(self, article, blocks):
        o, mean = self.o, self.total / len(self.articles)
        whole = self.rsv(self.article_weights, article.blocks, o.title_weight, o.k1, o.b, mean)
        above = [] if article.blocks[0] in blocks else article.blocks[0].words
        own = self.rsv(self.hit_weights, blocks, o.hit_headings, o.hit_k1, o.hit_b, self.hit_words, above)
        size = min(1, sum(len(block.words) for block in blocks) / min(o.min_words, self.hit_words))
        return o.context_weight * whole + (1 - o.context_weight) * size * own if own else 0


@pytest.mark.parametrize("seed", range(3))
def test_context_scores_follow_the_documented_formula(index_of, seed):
    articles = toy.collection(seed)
    index = index_of(toy.sources(articles), duplicate="none", min_support=4, memory="16K")
    for query in toy.queries(seed):
        slow, expected = SlowContext(query, articles, 4), {}
        for name, each in articles.items():
            for path, blocks in [("/article[1]", each.blocks), *((p.path, [p]) for p in each.paragraphs)]:
                if score := slow.score(each, blocks):
                    expected[name, path] = score
        hits = index.search(" ".join(query), 999, overlap=True, inline_weight=0, heading_match=0)
        assert scores(hits) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("<title>comet</title><p>{0}</p>", "<title>other</title><p>comet {0}</p>"),
        ("<title>t</title><sec><title>comet</title><p>{0}</p></sec>", "<title>t</title><p>comet {0}</p>"),
        ("<p>a bright <link>comet</link> {0}</p>", "<p>a bright comet {0}</p>"),
        ("<p>comet {0}</p>", "<p>{0}</p><references>comet comet</references>"),
    ],
)
def test_titles_headings_and_links_count_more_and_back_matter_less(index_of, better, worse):
    filler = "some other words fill this paragraph so that it has an ordinary length " * 2
    index = index_of(
        {"z-better": f"<doc>{better.format(filler)}</doc>", "a-worse": f"<doc>{worse.format(filler)}</doc>"}
    )
    assert [hit.doc for hit in index.search("comet", per_doc=1)] == ["z-better", "a-worse"]


def test_references_of_the_best_article_do_not_outrank_the_body_of_another(index_of):
    filler = "with enough other words around it to make a paragraph of an ordinary length for once"
    references = f"<references><p>A comet {filler}</p></references>"
    body = f"<p>{filler}</p>" * 60
    best = f"<doc><title>Comet</title><p>The comet, the comet {filler}</p>{body}{references}</doc>"
    index = index_of({"best": best, "next": f"<doc><p>One comet {filler}</p>{body}</doc>", "other": "<p>stars</p>"})
    assert [hit.path for hit in index.search("comet", tag="p")] == ["/doc[1]/p[1]"] * 2 + ["/doc[1]/references[1]/p[1]"]


@pytest.mark.parametrize(
    "options",
    [
        {"model": "bm25"},
        {"model": "bm25", "unit": "element"},
        {"unit": "article", "depth": 3},
        {"unit": "article", "depth": 3, "k1": 0.2, "b": 1},
        {},
        {"depth": 300, "context_weight": 0.3},
        {"depth": 4, "tag": "p"},
    ],
    ids=str,
)
def test_skipping_by_bounds_gives_the_best_of_all(large_index, options):
    """With room for every hit there is never a threshold, so nothing is skipped."""
    rng = random.Random(0)
    for _ in range(30):
        words = rng.choices(ZIPF_WORDS[: rng.choice([8, 200])], k=6)
        form = rng.choice([" ".join(["{}"] * rng.randint(1, 6)), "+{} +{} -{} {}", '"{} {}"~4 {}', "{} -{}"])
        query, k = form.format(*words), rng.choice([1, 5, 100])
        assert large_index.search(query, k, **options) == large_index.search(query, 10**6, **options)[:k], query


def test_a_query_stops_when_its_time_is_up_or_it_is_cancelled(large_index):
    query = " ".join(ZIPF_WORDS[:50])
    with (
        pytest.raises(xmlsift.StoppedError, match=r"limit of 0\.0001 s"),
        xmlsift.TimeLimit(1e-4),
        xmlsift.TimeLimit(9),
    ):
        large_index.search(query, all=True, depth=7000)
    with ThreadPoolExecutor() as pool, xmlsift.TimeLimit() as limit:
        hits = large_index.search(query)
        pool.submit(limit.cancel).result()
        assert pool.submit(large_index.search, query).result().docs() == hits.docs()
        for job in (large_index.search, large_index.count, large_index.kwic):
            with pytest.raises(xmlsift.StoppedError, match="cancelled"):
                job(query)
    assert large_index.search(query) == hits
