"""The sample's articles, topics and judgments agree with one another."""

import pytest
from lxml import etree

from xmlsift.sample import DOCUMENTS, JUDGMENTS, TOPICS

ARTICLES = sorted(DOCUMENTS.glob("*/*.xml"))
BY_NAME = {path.stem: path for path in ARTICLES}
JUDGED = [line.split() for line in JUDGMENTS.read_text(encoding="utf-8").splitlines()]


def test_article_names_are_unique_across_classes():
    assert len(BY_NAME) == len(ARTICLES) == 36


@pytest.mark.parametrize("path", ARTICLES, ids=lambda path: path.stem)
def test_links_lead_to_other_articles(path):
    targets = {(path.parent / link.get("href")).resolve() for link in etree.parse(path).iter("link")}
    assert targets
    assert targets <= {other.resolve() for other in ARTICLES if other != path}


def test_the_judged_topics_are_those_of_the_topic_file():
    assert sorted(etree.parse(TOPICS).xpath("topic/@id")) == sorted({fields[0] for fields in JUDGED})


@pytest.mark.parametrize("fields", JUDGED, ids=lambda fields: f"{fields[0]}-{fields[2]}")
def test_judgment_fits_its_article(fields):
    _, _, name, relevant_chars, doc_chars, best_entry, *spans = fields
    text = "".join(etree.parse(BY_NAME[name]).getroot().itertext())
    passages = sorted(tuple(map(int, span.split(":"))) for span in spans)

    assert int(doc_chars) == len(text)
    assert int(relevant_chars) == sum(length for _, length in passages)
    assert int(best_entry) in {offset for offset, _ in passages}
    end = 0
    for offset, length in passages:
        assert end <= offset < offset + length <= len(text)
        end = offset + length
        # A passage runs from the start of a word to the end of a sentence; a shifted one would not.
        assert text[offset - 1].isspace()
        assert text[offset].isalpha()
        assert text[end - 1] == "."
