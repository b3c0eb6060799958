"""A typed word finds what a careful reader would say that it asks for."""

import pytest

import xmlsift

FILLER = "with several more words to make a paragraph"


@pytest.fixture
def index_with(index_of):
    """Each text is a document, and its own id but for spaces."""

    def make(*texts, **options):
        escaped = (text.replace("&", "&amp;").replace("<", "&lt;") for text in texts)
        return index_of({text: f"<p>{own} {FILLER}</p>" for text, own in zip(texts, escaped, strict=True)}, **options)

    return make


def ranked(index, query, **options):
    return [hit.doc.replace("_", " ") for hit in index.search(query, 100, **options)]


def docs(index, query, **options):
    return set(ranked(index, query, **options))


def marked(index, query):
    return [hit.text[start:end] for hit in index.search(query) for start, end in hit.highlights]


def test_the_form_that_was_typed_ranks_above_the_others(index_of):
    others = {
        f"other{number}": "<p>The animation is slow, an animated map helps the animator.</p>" for number in range(50)
    }
    index = index_of({**others, "right": f"<p>The town has an animal shelter {FILLER} {FILLER}.</p>"})
    for options in ({}, {"unit": "passage"}, {"tag": "p"}):
        found = ranked(index, "animal", **options)
        assert (found[0], len(found)) == ("right", 51)
    assert ranked(index, "animation")[-1] == "right"


def test_accents_that_were_typed_rank_above(index_with):
    index = index_with("pêche pêche", "péché", "peche", language="fr")
    assert ranked(index, "péché")[0] == "péché" and ranked(index, "pêche")[0] == "pêche pêche"
    assert len(ranked(index, "péché")) == len(ranked(index, "peche")) == 3


@pytest.mark.parametrize("language", ["vi", "en"])
def test_a_vietnamese_accent_is_required(index_with, language):
    index = index_with("má", "mà", "mả", "ma", language=language)
    assert (docs(index, "má"), docs(index, "mả"), len(docs(index, "ma"))) == ({"má"}, {"mả"}, 4)


@pytest.mark.parametrize(
    ("query", "found", "others"),
    [
        ("IL-6", ["IL-6", "IL6", "anti-IL-6", "IL–6", "IL 6", "il‑6-induced"], ["IL-10 at 6", "IL, 6", "IL-60"]),
        ("IL6", ["IL-6", "IL6", "anti-IL-6"], ["IL-10 at 6"]),
        ("e-mail", ["e-mail", "email", "E-mails", "emails"], ["mail e"]),
        ("email", ["e-mail", "email", "e-mails"], ["mail"]),
        ("U.S.A.", ["USA", "U.S.A."], ["U S A"]),
        ("USA", ["USA", "U.S.A."], ["U S A"]),
        ("U.S.", ["US", "U.S."], ["us"]),
        ("3.8.1", ["3.8.1", "is 3.8.1."], ["1.8.3", "3, 8, 1", "3.8.10", "3.8.1.2", "2.3.8.1", "381"]),
        ("2.75", ["2.75", "1.5,2.75,3"], ["275", "2,75", "2-75"]),
        ("275", ["275"], ["2.75", "2-75"]),
        ("248,75", ["248,75"], ["248 and 75", "248, 75", "248.75"]),
        ("max_line_length", ["max_line_length"], ["max line length", "max-line-length"]),
        ("os.path.join", ["os.path.join(a)"], ["os path join", "os.path.joined"]),
        ("o'er", ["o'er", "O’er"], ["o er"]),
        ("a:hover", ["a:hover"], ["a hover"]),
        ("std::chrono", ["std::chrono"], ["std chrono"]),
        ("organ-specific", ["organ-specific"], ["organization-specific"]),
        ("invoice", ["fetchSignedInvoice", "invoices", "XMLInvoice"], ["reinvoice"]),
        ("SignedInvoice", ["fetchSignedInvoice", "signedinvoice"], ["fetchInvoice"]),
        ("Newton's", ["Newton", "Newton’s"], ["Kepler's"]),
        ("oil,tea", ["oil", "tea"], ["bread"]),
        ("acgt" * 75, ["acgt" * 75], ["acgt" * 74 + "acga", "acgt" * 76]),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
@pytest.mark.parametrize("model", ["context", "bm25"])
def test_one_typed_word_is_one_term(index_of, query, found, others, model):
    index = index_of({str(at): f"<p>{text} {FILLER}</p>" for at, text in enumerate(found + others)})
    expected = set(map(str, range(len(found))))
    assert docs(index, query, model=model) == expected
    if "," not in query:
        assert docs(index, f"+{query} +several", model=model) == expected
        assert docs(index, f"several -{query}", model=model) == set(index) - expected


def test_the_pieces_are_searched_if_nothing_holds_the_whole(index_with):
    index = index_with("olive oil soap", "olive tree", "soap")
    hits = index.search("olive-soap")
    assert len(hits) == 3 and hits.notes == ["nothing has olive-soap as one word, so its pieces are searched"]
    assert docs(index, "+olive-soap") == {"olive oil soap"} and len(docs(index, "several -olive-soap")) == 3


def test_in_prose_the_pieces_count_too_and_the_whole_comes_first(index_with):
    index = index_with("6 IL-10", "IL-6 at 10 or so", "6")
    assert ranked(index, "IL-6", syntax="plain") == ["IL-6 at 10 or so", "6 IL-10", "6"]


def test_an_elided_article_is_a_word_of_its_own(index_with):
    assert docs(index_with("de l'eau", "une eau", "l'air", language="fr"), "l'eau") == {"de l'eau", "une eau"}


def test_a_word_that_is_also_a_tag_and_a_word_finds_both(index_of):
    index = index_of({"rule": "<p>use a:hover here</p>", "link": "<p>to <a>hover</a></p>", "none": "<p>a hover</p>"})
    hits = index.search("a:hover")
    assert {hit.doc for hit in hits} == {"rule", "link"} and "a is a tag" in hits.notes[0]
    assert docs(index, '"a:hover"') == {"rule"}


def test_an_unknown_name_before_a_colon_is_text_or_gets_a_note(index_with):
    index = index_with("set xml:id now", "xml id")
    assert docs(index, "xml:id") == {"set xml:id now"} and index.search("xml:id").notes == []
    assert not index.search("xml:now") and "no field or tag 'xml'" in index.search("xml:now").notes[0]


@pytest.mark.parametrize(("query", "first"), [("C#", "in C#"), ("C++", "in C++."), ("--prune", "use --prune")])
def test_words_with_the_symbols_that_were_typed_come_first(index_with, query, first):
    index = index_with("in C#", "in C++.", "C vitamin C at 5 °C", "use --prune", "prune and prune, pruning")
    assert ranked(index, query)[0] == first and len(ranked(index, query)) > 1
    assert docs(index, f'"{query}"') == docs(index, f"{query} AND several") == {first}
    assert marked(index, f'"{query}"') == [query]


def test_a_match_in_a_compound_is_highlighted_whole(index_with):
    assert marked(index_with("an e-mail"), "email") == ["e-mail"]


def test_turkish_capitals_are_stemmed_as_their_small_letters_are(index_with):
    index = index_with("IŞIKLARI", "kapı", language="tr")
    assert docs(index, "ışık") == docs(index, '"ışıkları"') == {"IŞIKLARI"} and docs(index, '"KAPI"') == {"kapı"}


@pytest.mark.parametrize(
    ("markup", "path"),
    [
        ("<section><h1>Chapter 2. {}</h1><p>{}</p><p>{}</p></section>", "/html[1]/body[1]/section[2]"),
        ("<section><h2>4.1 {}</h2><p>{}</p><p>{}</p></section>", "/html[1]/body[1]/section[2]"),
        ("<h2>{}</h2><p>{}</p><h2>Later</h2><p>{}</p>", "/html[1]/body[1]/p[1]"),
    ],
)
def test_a_heading_word_for_word_puts_its_section_first(index_of, markup, path):
    prose = "They crossed the dark river at dawn, and the dark river carried them south. " * 5
    other = f"<section><h1>Dark River</h1><p>{prose}</p></section>"
    pages = {f"other{number}": f"<html><body>{other}</body></html>" for number in range(40)}
    opening = f"<section><h1>One</h1>{f'<p>{FILLER}</p>' * 200}</section>"
    section = markup.format("The Darkness of the River", FILLER * 4, FILLER * 4)
    index = index_of({**pages, "right": f"<html><body>{opening}{section}</body></html>"})
    hit = index.search("the darkness of the river")[0]
    assert (hit.doc, hit.path) == ("right", path)
    assert sum(part.score for part in hit.explain()) == pytest.approx(hit.score)
    assert "heading" in [part.kind for part in hit.explain()]


def test_a_heading_without_the_typed_symbols_is_not_the_query(index_of):
    pages = {"heading": "<h2>prefix</h2>", "option": "<p>use --prefix here</p>"}
    index = index_of({doc: f"<html><h1>Help</h1>{page}<p>{FILLER}</p></html>" for doc, page in pages.items()})
    assert [index.search(query)[0].doc for query in ("--prefix", "prefix")] == ["option", "heading"]


def test_a_title_word_for_word_puts_its_article_first(index_of):
    long = f"<doc><title>Red Planet</title>{f'<p>{FILLER}</p>' * 99}</doc>"
    index = index_of({"title": long, "text": f"<doc><title>Mars</title><p>{'the red planet, ' * 9}</p></doc>"})
    assert [(hit.doc, hit.path) for hit in index.search("red planet", 1)] == [("title", "/doc[1]")]


@pytest.mark.parametrize("query", ["asprin", "asprin-induced", '"asprin"'])
def test_a_rare_misspelling_gets_its_hits_and_a_suggestion(index_with, query):
    index = index_with("asprin-induced", *(f"aspirin {number}" for number in range(8)))
    hits = index.search(query)
    assert ([hit.doc for hit in hits], hits.suggestion) == (["asprin-induced"], query.replace("asprin", "aspirin"))
    assert index.search("aspirin").suggestion is None


@pytest.mark.parametrize("query", ["relat*", "relatvity~", "/relativ.*/", "quux:related", "relativty", "hush:related"])
def test_deleted_documents_leave_no_trace(tmp_path, query):
    kept = {f"d{number}": f"<p>they are {word} {FILLER * 9}</p>" for number, word in enumerate(["relatively"] * 30)}
    gone = {"gone": "<p><quux>relativity</quux> related<hush/></p>"}
    xmlsift.build([], tmp_path / "fresh", documents=kept, workers=1)
    xmlsift.build([], tmp_path / "updated", documents=kept | gone, workers=1)
    assert not xmlsift.remove("gone", tmp_path / "updated").remined
    fresh, updated = (xmlsift.Index.open(tmp_path / name).search(query, model="bm25") for name in ("fresh", "updated"))
    assert (list(fresh), fresh.notes, fresh.suggestion) == (list(updated), updated.notes, updated.suggestion)
