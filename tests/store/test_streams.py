"""The forward stream, the markup and the postings give back what analysis found, whatever the XML is like."""

import random
from collections import Counter, defaultdict

import numpy as np
import pytest

from xmlsift.documents import roles
from xmlsift.store.kernels.postings import postings_of
from xmlsift.store.places import place_of

WORDS = ["the", "oak", "oaks", "Été", "été", "中", "文", "x" * 300, "m²", "3", "so\u00adft", "𝒳ray", "a\u200db"]
GAPS = [" ", " ", " ", "", ", ", ". ", "\n", "\r\n  ", "\t", " &amp; ", "&#x61;", "&nbsp;", "&fjlig;", "/", "’", "—"]
ASIDES = ["<!-- <p> -->", "<?pi a>b?>", "<![CDATA[ a<b & ]] c ]]>", "<br/>", "<lb />", '<img alt="a heron"/>']
TAGS = ["p", "p", "sec", "b", "i", "x:note", "fn", "pre", "ol", "li", "tr", "td", "title", "script", "sup", "msqrt"]
ATTRIBUTES = ["", "", "", ' id="k"', " a='1>2'  b=\"/\"", "\n"]


def element(rng, depth, size):
    parts = []
    for _ in range(rng.randint(0, size)):
        kind = rng.random()
        if kind < 0.25 and depth:
            parts.append(element(rng, depth - 1, 6))
        else:
            parts.append(rng.choice(ASIDES) if kind < 0.3 else rng.choice(WORDS) + rng.choice(GAPS))
    tag = rng.choice(TAGS)
    return f"<{tag}{rng.choice(ATTRIBUTES)}>{''.join(parts)}</{tag}{rng.choice(['', '', '', ' '])}>"


@pytest.fixture(params=range(6))
def stored(request, index_of):
    """Each document's number and its analysis. Some are empty, and one is many pieces long."""
    rng = random.Random(request.param)
    sizes = [*rng.choices([0, 3, 40], k=150), 6000]
    rng.shuffle(sizes)
    sources = {f"d{at}": f"<doc>{element(rng, 4, size)}</doc>" for at, size in enumerate(sizes)}
    index = index_of(sources, memory=rng.choice(["1G", "600K"]), phrases=False)
    return index, {index.snapshot.number_of(doc): (sources[doc], *index.analysed(doc)) for doc in index}, rng


def test_any_stretch_of_text_and_any_word_read_back(stored):
    index, documents, rng = stored
    for doc, (source, text, _) in documents.items():
        assert text.document.xml.replace(b"><~text-only>a heron</~text-only></img>", b"/>") == source.encode()
        own = index.snapshot.text_of(doc)
        assert own.between(0, own.length) == text.readable
        _, starts, ends, _, marks = own.at(np.arange(own.words))
        assert [list(row) for row in zip(starts, ends, marks, strict=True)] == [list(row)[1:] for row in text.tokens]
        for _ in range(20):
            start, end = sorted(rng.choices(range(own.length + 1), k=2))
            assert own.between(start, end) == text.readable[start:end]
            assert own.position_at(start) == text.tokens["end"].searchsorted(start, "right")


def test_elements_and_offsets_are_found_in_the_markup_as_in_the_whole_document(stored):
    index, documents, rng = stored
    for doc, (_, text, _) in documents.items():
        document, rows = text.document, text.document.elements
        with_words = np.flatnonzero((rows["first"] < rows["stop"]) & (rows["traits"] & roles.SUPPLIED == 0))
        for row in rng.sample(with_words.tolist(), min(60, len(with_words))):
            span = rows[["first", "stop", "depth"]][row]
            first_alike = int(np.argmax(rows[["first", "stop", "depth"]] == span))
            found = index.snapshot.element(doc, *span.tolist())
            assert found[:5] == (
                *document.extent(first_alike),
                document.path(first_alike),
                *text.stretch_of(first_alike),
            )
        for _, start, end, _ in rng.sample(text.tokens.tolist(), min(60, len(text.tokens))):
            sources = text.sources[start:end]
            if sources.min() >= 0 and np.ptp(document.offsets(np.array([sources[0], sources[-1] + 1]))):
                low, high = document.offsets(np.array([sources[0], sources[-1] + 1]))
                offset, length, around = index.snapshot.locate(doc, start, end)
                assert (offset, length) == (low, high - low)
                assert around.offset <= low and high <= around.offset + around.length


def test_postings_have_every_word_where_it_stands(stored):
    index, documents, _ = stored
    places = defaultdict(list)
    for doc, (_, text, words) in sorted(documents.items()):
        for position, key in enumerate(words.keys[text.tokens["word"]].tolist()):
            places[key].append(place_of(doc, position))
    commonest = Counter({key: len(own) for key, own in places.items()}).most_common(5)
    assert commonest[0][1] > 300
    for key, expected in places.items():
        found = postings_of(index.snapshot.collection, key)
        assert found.places().tolist() == expected
        assert (found.count, found.occurrences) == (len(found.docs()), len(found.places()))
