"""Which inline elements are duplicated."""

import numpy as np
import pytest
from documents.reading import read

from xmlsift.indexer.kernels.stream import END, word_stream
from xmlsift.text.analysis import Vocabulary


def duplicated(xml):
    """The words as the miner sees them, with stop words left in."""
    vocabulary = Vocabulary()
    [document], _ = read(xml)
    tokens = vocabulary.analyze(document).tokens
    forms = vocabulary.words().forms
    numbers = np.arange(len(forms), dtype=np.intc)
    stream, _ = word_stream(tokens["word"].astype(np.uint32), tokens["marks"].astype(np.uint8), numbers, True)
    return " ".join(forms[number] for number in stream if number != END)


def test_both_links_of_the_papers_table_are_duplicated():
    xml = "<p>several algorithms in <link>machine learning</link> and <link>statistics</link>, including</p>"
    assert duplicated(xml) == (
        "several algorithms in machine learning machine learning and statistics statistics including"
    )


@pytest.mark.parametrize(
    ("xml", "words"),
    [
        ("<p><a>machine learning</a></p>", "machine learning"),
        ("<p>  in  <a>machine learning</a>      </p>", "in machine learning"),
        ("<p>four <a>machine learning</a></p>", "four machine learning"),
        ("<p>applied in <i>AI</i> today</p>", "applied in ai today"),
        ("<p>applied in <i> AI </i> today</p>", "applied in ai today"),
        ("<p>several <a>algorithm</a>s exist</p>", "several algorithms exist"),
        ("<p>several meta<a>heuristics</a> exist</p>", "several metaheuristics exist"),
        ("<p>applied in <a>the <b>AI</b> field</a></p>", "applied in the ai field"),
    ],
)
def test_an_element_needs_text_in_it_and_beside_it_and_delimiters(xml, words):
    assert duplicated(xml) == words


@pytest.mark.parametrize(
    "phrase",
    [
        "<anything>deep learning</anything>",
        "<b><a>deep learning</a></b>",
        "<field>\n<science>\n<link>\ndeep learning</link></science>\n</field>",
    ],
)
def test_a_phrase_is_duplicated_once_whatever_wraps_it(phrase):
    assert duplicated(f"<p>about {phrase} now</p>") == "about deep learning deep learning now"
    assert duplicated(f"<p>{phrase}</p>") == "deep learning"


def test_the_shortest_phrase_has_three_characters():
    assert duplicated("<p>about <i>XML</i></p>") == "about xml xml"


def test_html_is_duplicated_as_xml_is():
    assert duplicated("<html><p>about <B><A href=x>XML</A></B><p>") == "about xml xml"
