"""What the default model takes as evidence beyond a hit's own words: likeness, headings above it, ids and links."""

import random
from collections import Counter
from math import log, sqrt

import pytest

import xmlsift

FILLER = "Some other words fill this paragraph so that it has an ordinary length. "


def scores(hits):
    return {hit.doc: hit.score for hit in hits}


def unit_vector(words, holders, total):
    vector = {w: (1 + log(tf)) * log(total / holders[w]) for w, tf in Counter(words).items() if holders[w] > 1}
    norm = sqrt(sum(value**2 for value in vector.values()))
    return {word: value / norm for word, value in vector.items()}


@pytest.mark.parametrize("memory", ["1G", "200K"])
def test_likeness_is_the_cosine_with_the_centre_of_the_best_articles(index_of, memory):
    rng, vocabulary = random.Random(0), [f"w{number}x" for number in range(600)]
    weights = [1 / rank for rank in range(1, 601)]
    texts = {f"d{number:03}": rng.choices(vocabulary, weights, k=rng.randint(5, 60)) for number in range(320)}
    index = index_of({doc: f"<p>the {' '.join(words)}</p>" for doc, words in texts.items()}, memory=memory)
    xmlsift.remove([doc for doc in list(texts)[::20] if texts.pop(doc)], index.folder)
    index, holders = index.refreshed(), Counter(word for words in texts.values() for word in set(words))
    vectors = {doc: unit_vector(words, holders, len(texts)) for doc, words in texts.items()}
    for query in (" ".join(rng.sample(vocabulary[5:80], 2)) for _ in range(10)):
        plain = scores(index.search(query, 99, unit="article", likeness=0, phrase_weight=0))
        centre, best = Counter(), max(plain.values())
        for rank, (doc, score) in enumerate(list(plain.items())[:10], 1):
            centre.update({word: value * (score / best) ** 6 / sqrt(rank) for word, value in vectors[doc].items()})
        norm, expected = sqrt(sum(value**2 for value in centre.values())), {doc: own / 21 for doc, own in plain.items()}
        for doc in list(plain)[:30]:
            expected[doc] *= 1 + 20 * sum(value * centre[word] for word, value in vectors[doc].items()) / norm
        hits = index.search(query, 99, unit="article", phrase_weight=0)
        assert scores(hits) == pytest.approx(expected, rel=1e-4)
        assert index.search(query, 3, unit="article", phrase_weight=0) == hits[:3]
        assert [sum(part.score for part in hit.explain()) for hit in hits] == pytest.approx(hits.scores, rel=1e-4)


def nested_sections(rng, depth=0):
    """The XML of some paragraphs and sections, and for each paragraph its words and those of the headings over it."""
    xml, paragraphs = "", []
    for _ in range(rng.randint(1, 3)):
        words = rng.choices(["box", "kelp", "dune", "fern"], k=rng.randint(1, 4))
        if depth == 3 or rng.random() < 0.4:
            xml += f"<p>{' '.join(words)}</p>"
            paragraphs.append((words, []))
        else:
            inner, own = nested_sections(rng, depth + 1)
            xml += f"<sec><title>{' '.join(words[:2])}</title>{inner}</sec>"
            paragraphs += [(text, [*above, *words[:2]]) for text, above in own]
    return xml, paragraphs


@pytest.mark.parametrize("seed", range(8))
def test_a_word_in_a_heading_counts_in_every_hit_below_it(index_of, seed):
    xml, paragraphs = nested_sections(random.Random(seed))
    index = index_of({"doc": f"<doc><title>All</title>{xml}<p>box</p></doc>"})
    options = {"tag": "p", "context_weight": 0, "hit_b": 0, "hit_k1": 2, "local_idf": 0, "heading_match": 0}
    hits = sorted(index.search("box", 999, headings_above=5, **options), key=lambda hit: hit.offset)
    tfs = [words.count("box") + 5 * above.count("box") for words, above in paragraphs if "box" in words]
    assert [hit.score / hits[-1].score for hit in hits] == pytest.approx([3 * tf / (tf + 2) for tf in [*tfs, 1]])
    assert (
        index.search("box", 2, headings_above=5, **options) == index.search("box", 99, headings_above=5, **options)[:2]
    )


def test_the_part_that_answers_beats_the_page_that_is_about_the_rest_of_the_query(index_of):
    part = "<section><h2>Function {}</h2><p>Create a temporary {}. " + FILLER * 6 + "</p></section>"
    parts = [part.format(number, "directory" if number == 7 else "file") for number in range(20)]
    page = (
        f"<html><body><section><h1>Create temporary files and directories</h1>{''.join(parts)}</section></body></html>"
    )
    hit = index_of({"page": page, "other": f"<p>{FILLER * 200}</p>"}).search("create a temporary directory")[0]
    assert "Create a temporary directory" in hit.text and "temporary file." not in hit.text


MANUAL = f"""<html><body><section id="module-shapes"><h1>shapes: figures</h1><p>{FILLER}</p>
<dl><dt id="shapes.Ring">class Ring(items)</dt><dd><p>{FILLER}</p>
  <dl><dt id="shapes.Ring.reverse">reverse()</dt><dd><p>Turns it round.</p></dd></dl>
  <dl><dt id="shapes.Ring.left">left()</dt><dt id="shapes.Ring.right">right()</dt><dd><p>Its ends.</p></dd></dl>
  <dl><dt id="shapes.Ring.size">size</dt><dd></dd></dl></dd></dl>
<dl><dt id="shapes.ring">ring()</dt><dd><p>Makes one.</p></dd>
    <dt id="opt-v">-v</dt><dd><p>Says more.</p></dd></dl>
<section id="grow(int,E)"><h3>grow</h3><p>Makes it larger. {FILLER}</p></section>
<section id="sec9"><h3>Notes</h3><p>{FILLER}</p></section></section></body></html>"""
FLAT = f'<html><h1>Flat</h1><p>{FILLER}</p><h2 id="fs.open_file">open_file(path)</h2><p>Opens it. {FILLER}</p></html>'
NEWS = "<html><h1>News</h1><p>shapes.Ring.reverse, shapes.Ring.size and fs.open_file changed, as did grow.</p></html>"


@pytest.mark.parametrize(
    ("query", "anchor", "start"),
    [
        ("shapes.Ring.reverse", "shapes.Ring.reverse", "reverse()"),
        ("shapes.Ring.reverse()", "shapes.Ring.reverse", "reverse()"),
        ("ring.REVERSE", "shapes.Ring.reverse", "reverse()"),
        ("shapes.Ring.right", "shapes.Ring.right", "left()\nright()"),
        ("shapes.Ring.size", "shapes.Ring.size", "size"),
        ("shapes.Ring", "shapes.Ring", "class Ring"),
        ("shapes.ring", "shapes.ring", "ring()\nMakes one."),
        ("opt-v", "opt-v", "-v"),
        ("grow(int,E)", "grow(int,E)", "grow\nMakes"),
        ("fs.open_file", "fs.open_file", "Opens it."),
    ],
)
def test_an_id_finds_its_own_definition(index_of, query, anchor, start):
    hits = index_of({"manual": MANUAL, "flat": FLAT, "news": NEWS}).search(query)
    assert (hits[0].anchor, hits[0].text[: len(start)]) == (anchor, start)
    assert query != "shapes.ring" or "Says more" not in hits[0].text
    assert sum(part.score for part in hits[0].explain()) == pytest.approx(hits[0].score, rel=1e-5)
    assert hits.total == len(set(hits.docs())) and not hits.notes


def test_an_id_is_no_text(index_of):
    index = index_of({"manual": MANUAL, "news": NEWS})
    assert not index.search("sec9")
    assert index.count("shapes.Ring.reverse").documents == 1
    assert (
        index.search('"shapes.Ring.reverse"').docs()
        == index.search("shapes.Ring.reverse", model="bm25").docs()
        == ["news"]
    )
    assert index.search("shapes.Ring.right")[0].highlights == [(7, 12)]


def test_links_whose_text_is_the_query_lead_to_their_target(tmp_path):
    pages = {
        "shop/pay.html": f"<h1>Pay</h1><p>{FILLER}</p><section id='x1'><h2>Cards</h2><p>{FILLER}</p></section>",
        "menu.html": "<nav><a href='a.html'>billing portal</a></nav><p>Hello there</p>",
        "a.html": f"<p>{FILLER} See the <a href='shop/pay.html#x1'>billing portal</a>.</p>",
        "shop/b.html": f"<p>{FILLER} Two <a href='pay.html#x1'>billing portals</a> exist.</p>",
        "c.html": f"<p>{FILLER} A <a href='https://example.org/a.html'>billing portal</a>.</p>",
    }
    for name, page in pages.items():
        (tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site" / name).write_text(f"<html><body>{page}</body></html>")
    xmlsift.build([tmp_path / "site"], tmp_path / "index")
    index = xmlsift.Index.open(tmp_path / "index")
    assert "pay" not in index.search("billing portal").docs()
    hits = index.search("billing portal", link_weight=1)
    assert (hits[0].doc, hits[0].anchor, hits[0].highlights) == ("pay", "x1", [])
    assert [hit.doc for hit in hits if "link" in [part.kind for part in hit.explain()]] == ["pay"]
