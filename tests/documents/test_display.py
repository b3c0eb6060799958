"""Titles, heading trails, anchors and snippets."""

import random

import pytest
from documents.reading import FILLER, index_files, index_of

from xmlsift.retriever.results.kernels.snippets import snippet


def paragraph_hit(tmp_path, document):
    return index_of(tmp_path, document).search("walrus", tag="p")[0]


@pytest.mark.parametrize(
    ("document", "title"),
    [
        ("<doc><title>The <i>Odd</i>\n One</title><p>walrus</p></doc>", "The Odd One"),
        ("<doc><title>Seals</title><subtitle>A study</subtitle><p>walrus</p></doc>", "Seals: A study"),
        ("<doc><title>Seals</title><s><subtitle>Not this</subtitle><p>walrus</p></s></doc>", "Seals"),
        ("<html><h1>Seals</h1><p>walrus</html>", "Seals"),
        ("(Sea) mammals of\nthe north\n\nwalrus", "(Sea) mammals of the north"),
        ("# Seals\n\nwalrus", "Seals"),
        (".. a comment\n\n=====\nSeals\n=====\n\nwalrus", "Seals"),
        (f"{FILLER}\n{FILLER}\n{FILLER}\n\nwalrus", "doc"),
    ],
)
def test_a_document_has_the_title_that_a_reader_would_give_it(tmp_path, document, title):
    assert paragraph_hit(tmp_path, document).title == title


@pytest.mark.parametrize(
    ("document", "trail"),
    [
        (
            "<d><title>Ivanhoe</title><s><title>I</title><s><title>Past</title><p>a</p></s>"
            "<s><label>1.2</label><title>Here</title><p>walrus</p></s></s></d>",
            ["I", "1.2 Here"],
        ),
        (
            "<html><title>Zoo | Seals</title><h1>Seals</h1><h2>Past</h2><h3>Gone</h3><h2>Arctic</h2>"
            "<nav><h2>Menu</h2></nav><div><h3>Here</h3></div><p>walrus<h2>Next</h2></html>",
            ["Arctic", "Here"],
        ),
        (
            "# Seals\n\n## Past\n\n## Arctic\nCold.\n\n# a comment\ncode\n\n### Here\nwalrus",
            ["Arctic", "Here"],
        ),
        ("Seals\n=====\n\nPast\n----\n\nArctic\n------\n\nHere\n~~~~\nwalrus", ["Arctic", "Here"]),
    ],
)
def test_the_trail_has_the_headings_above_a_hit(tmp_path, document, trail):
    assert paragraph_hit(tmp_path, document).headings == trail


def test_a_hit_over_several_sections_stands_under_none_of_them(tmp_path):
    page = f"<html><title>Zoo</title><h1>All</h1><div><h2>One</h2><p>{FILLER}<h2>Two</h2><p>walrus</div></html>"
    assert index_of(tmp_path, page).search("walrus", tag="div")[0].headings == ["All"]


def test_plain_text_keeps_its_offsets(tmp_path):
    text = "\n# A & B\n\n\nOne <two>\n \n===\nThree\n===\nfour\n\n## Five\n"
    assert index_files(tmp_path, {"a.txt": text})[0].text("a").document.text == text


@pytest.mark.parametrize(
    ("body", "anchor"),
    [
        ('<h2 id="past">A</h2><h2 id="a&amp;b">B</h2><p>walrus<h2 id="next">C</h2>', "a&b"),
        ('<a name="old"></a><input name="field"><p>walrus', "old"),
        ('<section id="outer"><p><span id="inner"></span>walrus</section>', "inner"),
        ('<nav><a id="menu">Menu</a></nav><script id="code"></script><p>walrus', None),
    ],
)
def test_the_anchor_is_the_nearest_that_opens_the_page_at_the_hit(tmp_path, body, anchor):
    assert paragraph_hit(tmp_path, f'<html><link id="style"><body>{body}</html>').anchor == anchor


def test_a_snippet_quotes_prose_rather_than_the_title_again(tmp_path):
    body = f"<p>Home</p><p>Next page</p><p>{FILLER * 3} A walrus has tusks. {FILLER * 3}</p>"
    index = index_of(tmp_path, f"<doc><title>Walrus</title>{body}</doc>")
    assert index.search("walrus", unit="article")[0].snippet()[0].startswith("…A walrus has tusks.")


@pytest.mark.parametrize("seed", range(5))
def test_a_snippet_shows_a_match_and_marks_only_matches(seed):
    rng = random.Random(seed)
    for _ in range(200):
        text = "".join(rng.choices(["X", "a", "東京", " b", ". c", "\nd"], [1, 9, 9, 9, 1, 1], k=rng.randint(1, 300)))
        highlights = [(at, at + 1) for at, character in enumerate(text) if character == "X"]
        shown, inside = snippet(text, highlights, rng.choice(highlights or [(0, 0)])[0], rng.randint(10, 200))
        assert inside == [(at, at + 1) for at, character in enumerate(shown) if character == "X"]
        assert bool(inside) == bool(highlights)
