"""Exact queries find what lxml and regular expressions find in real files. These tests need $XMLSIFT_DATA."""

import re
from collections import Counter
from functools import cache

import pytest
from lxml import etree

PLAYS = "formats/shakespeare-bosak"
GAP = r"(?:[^\w\0]|_)+"
# In JATS, these read on with the text around them. Any other element parts words.
STYLES = {"italic", "bold", "sub", "sup", "underline", "sc", "monospace", "named-content", "styled-content"}


def word(pattern, flags=re.IGNORECASE):
    return re.compile(rf"(?<![^\W_])(?:{pattern})(?![^\W_])", flags).search


def both(one, other):
    return lambda text: one(text) and other(text)


def but_not(one, other):
    return lambda text: one(text) and not other(text)


@cache
def lines_of(folder):
    trees = {path.stem: etree.parse(path) for path in folder.glob("*.xml")}
    return [(doc, "".join(line.itertext())) for doc, tree in trees.items() for line in tree.iter("LINE")]


@cache
def papers_of(folder):
    papers = {}
    for path in (folder / "docs").iterdir():
        pieces = []
        for event, element in etree.iterwalk(etree.parse(path), ("start", "end")):
            is_joined = element.tag in STYLES and (element.tag, event) != ("sup", "end")
            edge = "" if is_joined else "\0" if element.tag in ("td", "th", "p") else " "
            pieces += [edge, (element.text if event == "start" else element.tail) or ""]
        papers[path.stem] = " ".join("".join(pieces).split())
    return papers


@pytest.mark.parametrize(
    ("query", "holds"),
    [
        ('"loving"', word("loving")),
        ('"to be"', word(f"to{GAP}be")),
        ('"my good lord"', word(f"my{GAP}good{GAP}lord")),
        ("=Love", word("Love", 0)),
        ('="O, no"', word("O, no", 0)),
        ("o'er", word("o'er")),
        ("wom?n", word("wom[a-z]n")),
        ("*ness", word("[a-z]*ness")),
        ("/honou?rs?/", word("honou?rs?")),
        ('"sweet lad*"', word(f"sweet{GAP}lad[a-z]*")),
        ('("king" OR "queen") AND NOT "the"', but_not(word("king|queen"), word("the"))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_lines_of_shakespeare(real_set, query, holds):
    folder, index = real_set(PLAYS)
    expected = sorted(doc for doc, text in lines_of(folder) if holds(text))
    assert sorted(index.search(query, 10**6, tag="LINE").docs()) == expected != []


@pytest.mark.parametrize(
    ("query", "holds"),
    [
        ('"p<0.05"', word(r"p ?< ?0\.05(?!\.\d)")),
        ('"p>0.05"', word(r"p ?> ?0\.05(?!\.\d)")),
        ("IL-6", word("il ?[-‐‑–− ]? ?6")),
        ("=AIDS", word("AIDS", 0)),
        ('="HbA1c"', word("HbA1c", 0)),
        ("hypoglyc*mia", word("hypoglyc[a-z]*mia")),
        ('"randomi* controlled"', word(f"randomi[a-z]*{GAP}controlled")),
        ("/tumou?rs?/", word("tumou?rs?")),
        ('"vitamin D"', word(f"vitamin{GAP}d")),
        ('"type 2 diabetes" AND "metformin"', both(word(f"type{GAP}2{GAP}diabetes"), word("metformin"))),
        ('"aspirin" NOT "placebo"', but_not(word("aspirin"), word("placebo"))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_papers_of_evidence(real_set, query, holds):
    folder, index = real_set("evidence")
    expected = {doc for doc, text in papers_of(folder).items() if holds(text)}
    assert set(index.search(query, 10**6, unit="article").docs()) == expected != set()


def test_the_fields_of_every_paper(real_set):
    folder, index = real_set("evidence")
    found = {hit.doc: hit.meta for hit in index.search("language:*", all=True)}
    for path in (folder / "docs").iterdir():
        front, meta = etree.parse(path).find("front"), found[path.stem]
        own = front.find("article-meta")
        years = own.xpath("pub-date[@pub-type='ppub' or @pub-type='epub-ppub']/year/text()")
        years = years or own.xpath("pub-date[@pub-type='collection']/year/text()")
        years = years or own.xpath("pub-date[not(@pub-type='nihms-submitted' or @pub-type='pmc-release')]/year/text()")
        assert meta["year"] == int(years[0])
        assert meta["source"] == front.xpath("normalize-space(journal-meta//journal-title)")
        assert meta.get("doi", "") == own.xpath("normalize-space(article-id[@pub-id-type='doi'])")
        names = own.xpath("contrib-group/contrib[@contrib-type='author']/name")
        parts = (
            [" ".join(name.xpath(f"string({tag})").split()) for tag in ("surname", "given-names")] for name in names
        )
        people = list(dict.fromkeys(", ".join(filter(None, each)) for each in parts))
        authors = meta.get("author", [])
        assert [name for name in authors if name in people] == people
        assert len(authors) - len(people) <= len(own.xpath("contrib-group/contrib/collab")) or not people


@pytest.mark.parametrize(("name", "query"), [(PLAYS, "love"), ("formats/tei-rusdracor", "любовь")])
def test_counts_by_speaker_and_by_play(real_set, name, query):
    folder, index = real_set(name)
    by_speaker, by_play = Counter(), Counter()
    for path in folder.glob("*.xml"):
        root = etree.parse(path)
        by_play[path.stem] = len(re.findall(rf"\b{query}\b", " ".join(root.getroot().itertext()).lower()))
        for speech in root.iter("SPEECH", "{*}sp"):
            labels = speech.findall("SPEAKER") + speech.findall("{*}speaker")
            spoken = " ".join(text for child in speech if child not in labels for text in child.itertext())
            for label in labels:
                speaker = " ".join("".join(label.itertext()).split()).rstrip(".:,")
                by_speaker[speaker] += len(re.findall(rf"\b{query}\b", spoken.lower())) * bool(speaker)
    for by, expected in (("speaker", by_speaker), ("doc", by_play)):
        assert {each.value: each.matches for each in index.count(f'"{query}"', by) if each.value} == +expected
