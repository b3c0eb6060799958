"""Counts and concordances equal a slow scan."""

import random
import re
from collections import Counter
from typing import NamedTuple

import pytest
import toy_collections as toy
from lxml import etree

import xmlsift

SPEAKERS = ["Ann", "Zed", "Cy"]


class Found(NamedTuple):
    doc: str
    path: str
    offset: int
    match: str
    year: int | None
    speaker: str | None
    paragraph: str


def play(rng):
    year = f"<publicationStmt><date when='{rng.randint(1900, 1903)}'/></publicationStmt>" * (rng.random() < 0.8)
    blocks = []
    for _ in range(rng.randint(1, 5)):
        paragraphs = "".join(
            f"<p>{' '.join(toy.draw(rng, rng.randint(1, 9)))}.</p>\n" for _ in range(rng.randint(1, 2))
        )
        blocks.append(
            f"<sp><speaker>{rng.choice(SPEAKERS)}</speaker>{paragraphs}</sp>" if rng.random() < 0.8 else paragraphs
        )
    return f"<TEI><teiHeader><fileDesc>{year}</fileDesc></teiHeader><text>{''.join(blocks)}</text></TEI>"


def scan(sources, pattern):
    for doc, source in sorted(sources.items()):
        root, offset = etree.fromstring(source), 0
        year = next(map(int, root.xpath("//date/@when")), None)
        for event, element in etree.iterwalk(root, ("start", "end")):
            text = (element.text if event == "start" else element.tail) or ""
            if event == "start" and element.tag == "p":
                steps = (
                    f"/{each.tag}[{len(each.xpath(f'preceding-sibling::{each.tag}')) + 1}]"
                    for each in (element, *element.iterancestors())
                )
                path, speaker = "".join(list(steps)[::-1]), element.getparent().findtext("speaker")
                for found in re.finditer(rf"\b(?:{pattern})\b", text):
                    yield Found(doc, path, offset + found.start(), found[0], year, speaker, text)
            offset += len(text)


def generated(rng):
    one, other = rng.sample(toy.WORDS[:6], 2)
    query, pattern = rng.choice(
        [
            (one, one),
            (f"{one} {other}", f"{one}|{other}"),
            (f'"{one} {other}"', f"{one} {other}"),
            (f"{one} {one[0]}*", rf"{one[0]}\w*"),
        ]
    )
    where, passes = rng.choice(
        [
            (None, lambda found: True),
            ("year:>=1902", lambda found: (found.year or 0) >= 1902),
            ("speaker:=Ann", lambda found: found.speaker == "Ann"),
            ("NOT speaker:zed AND year:*", lambda found: found.speaker != "Zed" and found.year),
            ("speaker:cy OR year:1900", lambda found: found.speaker == "Cy" or found.year == 1900),
        ]
    )
    return query, pattern, where, passes


def numbers(found, by_paragraph):
    hits = {(each.doc, each.path if by_paragraph else "") for each in found}
    return len({each.doc for each in found}), len(hits), len(found)


@pytest.mark.parametrize("seed", range(3))
def test_they_equal_a_scan_through_updates_and_deletions(tmp_path, seed):
    rng, sources = random.Random(seed), {}
    for size in (60, 2, 2, 20):
        new = {f"d{rng.randrange(80)}": play(rng) for _ in range(size)}
        xmlsift.build([], tmp_path, documents=new, workers=1, memory="200K")
        sources |= new
        xmlsift.remove(gone := rng.choice(sorted(sources)), tmp_path)
        del sources[gone]
        index = xmlsift.Index.open(tmp_path)
        for _ in range(15):
            query, pattern, where, passes = generated(rng)
            found, tag = list(filter(passes, scan(sources, pattern))), rng.choice([None, "p"])
            lines = index.kwic(query, where=where, tag=tag)
            assert [(*line[:3], line.match, line.meta.get("year"), line.meta.get("speaker")) for line in lines] == [
                each[:6] for each in found
            ]
            total = index.count(query, where=where, tag=tag)
            assert (total.documents, total.hits, total.matches) == numbers(found, tag), (query, where)
            assert index.search(query, where=where, tag=tag).total == total.documents
            for by in ("doc", "year", "speaker"):
                values = {getattr(each, by) for each in found}
                expected = {
                    value: numbers([each for each in found if getattr(each, by) == value], tag) for value in values
                }
                counts = index.count(query, by, where=where, tag=tag)
                assert {each.value: (each.documents, each.hits, each.matches) for each in counts} == expected
            spoken = Counter(each.speaker for each in scan(sources, r"\w+") if passes(each))
            assert all(each.words == spoken[each.value] for each in counts if each.value)


def test_conditions_hold_in_the_unit_that_is_counted(index_of):
    index = index_of({"apart": "<d><p>tea tea</p><p>milk</p></d>", "together": "<d><p>tea milk</p><p>tea</p></d>"})
    for options, expected in (({}, (2, 2, 6)), ({"tag": "p"}, (1, 1, 2))):
        count = index.count("tea AND milk", **options)
        assert (count.documents, count.hits, count.matches) == expected
        assert len(index.kwic("tea AND milk", **options)) == count.matches
    assert (index.count("tea NOT milk").documents, index.search("tea NOT milk", tag="p").total) == (0, 2)
    assert index.count("//d[about(., milk)]/p[about(., tea)]").hits == 3
    assert (index.count().documents, index.count("", tag="p").hits, index.count("tea").per_million) == (2, 4, 4e6 / 6)


def test_a_count_has_as_many_matches_as_the_concordance_has_lines(index_of):
    index = index_of({"parts": "<p>fetchSignedInvoice</p>", "plain": "<p>An invoice, signed. Invoices</p>"})
    for query, matches in (("signed invoice", 5), ("signed invoice invoi*", 5), ('invoice "invoices"', 3)):
        assert index.count(query).matches == len(index.kwic(query)) == matches


def test_nothing_is_counted_that_only_helps_to_rank(index_of):
    index = index_of({"doc": "<p>C# and C, 苹果 or 果, to be or not</p>"})
    assert [[line.match for line in index.kwic(query)] for query in ("C#", "苹果", "to be")] == [
        ["C#"],
        ["苹果"],
        ["to", "be"],
    ]


def test_contexts_have_whole_words_of_their_own_document_and_sort(index_of):
    index = index_of(
        {"a": "<d><p>Zulu alpha tea, b</p><p>c-&gt;d</p></d>", "b": "<p>tea <i>A</i></p>", "c": "<p>a Beta TEA</p>"}
    )
    assert [line[4:7] for line in index.kwic("tea", width=8)] == [
        (" alpha ", "tea", ", b c->d"),
        ("", "tea", " A"),
        ("a Beta ", "TEA", ""),
    ]
    orders = [
        "".join(line.doc for line in index.kwic("tea", sort=sort, width=1)) for sort in ("left", "right", "-right")
    ]
    assert orders == ["bac", "cba", "abc"]
    lines = index.kwic("tea", 1, skip=1)
    assert (len(lines), lines.total, lines[0].doc) == (1, 3, "b")
    assert [(line.match, line.offset, line.length) for line in index.kwic('="->"')] == [("->", 18, 2)]


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda index: index.kwic("language:en"), "needs a word"),
        (lambda index: index.kwic("tea", width=-1), "width must be"),
        (lambda index: index.count("tea", model="bm25"), "model is only for ranked hits"),
        (lambda index: index.search("tea", skip=-1), "skip must be"),
    ],
)
def test_wrong_usage(sample_index, use, message):
    with pytest.raises(xmlsift.UsageError, match=message):
        use(sample_index)
