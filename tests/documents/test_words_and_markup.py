"""What markup does to the words in and around it."""

import pytest
from documents.reading import FILLER, extent, found, index_of, marked, resolve
from lxml import etree

import xmlsift


def tei(body, header=""):
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}<text><body>{body}</body></text></TEI>'


def jats(body, back=""):
    return f"<article><front><article-meta/></front><body>{body}</body><back>{back}</back></article>"


def page(body):
    return f"<!DOCTYPE html><html><head><title>A page</title></head><body>{body}</body></html>"


@pytest.mark.parametrize(
    "document",
    [
        "<ul><li>red</li><li>wine</li></ul>",
        "<p>red<br/>wine</p>",
        "<table><tr><td>red</td><td>wine</td></tr></table>",
        "<doc><first>red</first><second>wine</second></doc>",
        "<div>red<p>wine</p></div>",
        page("<ul><li>red<li>wine</ul>"),
        page("red<BR>wine"),
        page("<table><tr><td>red<tr><th>wine</table>"),
    ],
)
def test_blocks_part_words_and_phrases(tmp_path, document):
    index = index_of(tmp_path, document)
    assert found(index, "red") == found(index, "wine") == {"doc"}
    assert not found(index, '"red wine"')
    assert not found(index, "redwine")


@pytest.mark.parametrize(
    ("document", "word", "part"),
    [
        ("<p><b>R</b>andom walks</p>", "Random", "andom"),
        ("<p>pure H<sub>2</sub>O</p>", "H2O", "2"),
        ("<p>pure CO<sub>2</sub></p>", "CO2", "2"),
        ("<p>two <link>algorithm</link>ically</p>", "algorithmically", "ically"),
        ("<p>two <link>algorithm</link>s</p>", "algorithms", "s"),
        ("<line>an <odd>un</odd>known tag</line>", "unknown", "known"),
        (page("<p><b>R</b>andom super<wbr>market"), "supermarket", "market"),
        (tei('<p>a win<lb break="no"/>dow</p>'), "window", "dow"),
        (tei('<p>a win-\n   <lb break="no"/>dow</p>'), "window", "dow"),
        (tei('<p>a win<pb break="no"/><lb break="no"/>dow</p>'), "window", "dow"),
        ("<p>a win\u00addow</p>", "window", "dow"),
        (page("a win&shy;dow"), "window", "dow"),
    ],
)
def test_markup_inside_a_word_leaves_it_whole(tmp_path, document, word, part):
    index = index_of(tmp_path, document)
    assert marked(index.search(word)[0]) == [word]
    assert not found(index, part)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("insulin<xref>12</xref> rose", ["insulin", "12"]),
        ("insulin<xref>12,13</xref> rose", ["insulin", "13"]),
        ("the sample<sup>1</sup>", ["sample", "1"]),
        ("<sup>5</sup>p or <sup>2</sup>In, not <sup>13</sup>C or <sup>3</sup>H", ["5", "p", "2", "13C", "3H"]),
        ("the sample<sup><xref>1</xref></sup>", ["sample", "1"]),
        ("by <surname>Chen</surname><given-names>YF</given-names>", ["Chen", "YF"]),
        ("north<lb/>south", ["north", "south"]),
    ],
)
@pytest.mark.parametrize("wrap", [jats, tei, str])
def test_citations_and_touching_siblings_are_separate_words(tmp_path, wrap, content, words):
    index = index_of(tmp_path, wrap(f"<p>{content}</p>"))
    assert [marked(index.search(word)[0]) for word in words] == [[word] for word in words]


@pytest.mark.parametrize("phrase", ["applied in machine", "learning and more", "in machine learning and"])
@pytest.mark.parametrize("wrap", [str, page])
def test_a_phrase_through_an_inline_element_is_highlighted_whole(tmp_path, wrap, phrase):
    index = index_of(tmp_path, wrap("<p>It is applied in <b><a>machine\n learning</a></b> and more.</p>"))
    assert marked(index.search(f'"{phrase}"')[0]) == [phrase]


@pytest.mark.parametrize(
    ("document", "sentence", "aside"),
    [
        ("<p>the quick<footnote><p>See Aesop.</p></footnote> fox ran</p>", "the quick fox ran", "Aesop"),
        (jats("<p>the quick<fn><p>See Aesop.</p></fn> fox ran</p>"), "the quick fox ran", "Aesop"),
        (tei("<p>the <hi>quick<note>Aesop</note></hi> fox ran</p>"), "the quick fox ran", "Aesop"),
        (tei("<p>a <choice><sic>quik</sic><corr>quick</corr></choice> fox</p>"), "a quick fox", "quik"),
        (
            tei("<p>a <choice>\n<reg>quick</reg>\n<orig>qvick</orig>\n</choice> fox</p>"),
            "a quick fox",
            "qvick",
        ),
        (tei("<p>a <app><lem>quick</lem><rdg>swift</rdg></app> fox</p>"), "a quick fox", "swift"),
        (tei("<p>a <app><rdg>quick</rdg><rdg>swift</rdg></app> fox</p>"), "a quick fox", "swift"),
        (
            tei("<p>私は<ruby><rb>東京</rb><rt>とうきょう</rt></ruby>へ行く</p>"),
            "私は東京へ行く",
            "とうきょう",
        ),
        (
            page("私は<ruby>東京<rp>(</rp><rt>とうきょう</rt><rp>)</rp></ruby>へ行く"),
            "私は東京へ行く",
            "とうきょう",
        ),
    ],
)
def test_a_sentence_reads_on_around_notes_and_alternatives(tmp_path, document, sentence, aside):
    index = index_of(tmp_path, document)
    assert marked(index.search(f'"{sentence}"')[0]) == [sentence]
    assert marked(index.search(aside)[0]) == [aside]


@pytest.mark.parametrize("line_end", ["<lb/>", "\n", "\r\n    ", '\n<lb n="2"/>', "<pb/><lb/>"])
@pytest.mark.parametrize("words", ["般若波羅蜜", "走れメロス"])
def test_line_ends_split_nothing_in_chinese_and_japanese(tmp_path, words, line_end):
    index = index_of(tmp_path, tei(f"<p>{words[:3]}{line_end}{words[3:]}</p>"))
    assert marked(index.search(f'"{words}"')[0]) == [words]


MENTION = f"<p>Some walruses were counted. {FILLER}</p>"
OTHER = f"<p>Some penguins were counted. {FILLER}</p>"


@pytest.mark.parametrize(
    ("body", "minor"),
    [
        (jats(MENTION), jats(OTHER, "<ref-list><ref>Walruses, a study</ref></ref-list>")),
        (tei(MENTION), tei(OTHER, "<teiHeader><sourceDesc><p>Walruses Press</p></sourceDesc></teiHeader>")),
        (f"<doc>{MENTION}</doc>", f"<doc>{OTHER}<bibliography>Walruses, a study</bibliography></doc>"),
        (page(MENTION), page(f"<nav><a>Walruses</a></nav>{OTHER}")),
        (page(MENTION), page(f'{OTHER}<div class="wide footer"><h2>Walruses</h2></div>')),
        (page(MENTION), page(f"<div>Walruses</div><main>{OTHER}</main>")),
    ],
)
def test_front_matter_back_matter_and_navigation_do_not_outrank_the_body(tmp_path, body, minor):
    index = index_of(tmp_path, {"a-minor": minor, "body": body})
    assert index.search("walruses")[0].doc == "body"
    assert found(index, "walruses") == {"body", "a-minor"}


@pytest.mark.parametrize("bar", ["<nav>{}</nav>", '<div class="top">{}</div>'])
def test_furniture_on_every_page_does_not_outrank_content(tmp_path, bar):
    links = bar.format('<a href="/">Home</a> | <a href="w">Walruses</a> | <a href="c">Contact</a>')
    pages = {f"page{number}": page(links + OTHER) for number in range(9)}
    best = index_of(tmp_path, {**pages, "wanted": page(links + MENTION)}).search("walruses")[0]
    assert best.doc == "wanted" and "were counted" in best.text


RECIPE = (
    "<dish><label>Soup</label><stage>Add <food>olive</food> oil</stage>"
    "<stage>Stir <quip>x</quip> well</stage><cost>secret</cost></dish>"
)


def test_inline_and_block_are_inferred_in_an_unknown_vocabulary(tmp_path):
    assert index_of(tmp_path, RECIPE).show("doc") == "Soup\nAdd olive oil\nStir x well\nsecret"


def test_a_settings_file_overrides_any_tag(tmp_path):
    settings = tmp_path / "settings.toml"
    settings.write_text('[roles]\nblock = ["food"]\nnote = "stage/quip"\nskip = ["cost"]\ntitle = ["label"]')
    index = index_of(tmp_path, RECIPE, settings=settings)
    assert index.show("doc") == "Soup\nAdd\nolive\noil\nStir well\nx"
    assert index.search("oil")[0].title == "Soup"
    assert not found(index, "secret")


def test_settings_override_a_profile(tmp_path):
    index = index_of(tmp_path, page("<p>red<br>wine<script>secret</script>"), roles={"auto": "br script"})
    assert index.show("doc").endswith("red wine\nsecret")


@pytest.mark.parametrize(
    "selector", ["x:SEG", "p/x:seg", "seg[kind=old]", '[kind="old"]', "x:seg[@x:kind='old']", "b, seg"]
)
def test_selectors_may_be_written_as_in_xpath(tmp_path, selector):
    document = '<p xmlns:x="urn:x">kept <x:seg x:kind="very old">dropped</x:seg></p>'
    assert index_of(tmp_path, document, roles={"skip": selector}).show("doc") == "kept"


@pytest.mark.parametrize("roles", [{"skip": "a/b/c"}, {"skip": "a[b"}, {"skip": "//a"}, {"hide": "a"}])
def test_a_rule_that_could_never_apply_is_refused(tmp_path, roles):
    with pytest.raises(xmlsift.UsageError, match="is not a"):
        index_of(tmp_path, RECIPE, roles=roles)


def test_scripts_styles_and_comments_are_not_searchable(tmp_path):
    body = "<style>p>b{color:teal}</style><script>if (a<b) alert('<p>')</script><!-- draft --><p>shown"
    index = index_of(tmp_path, {"page": page(body), "xml": "<p>shown<!-- draft --><?edit alert?></p>"})
    assert found(index, "shown") == {"page", "xml"}
    assert not found(index, "teal alert draft")


def test_tags_match_by_local_name_and_paths_resolve(tmp_path):
    xml = '<doc xmlns="urn:a" xmlns:b="urn:b"><b:p>one</b:p><sec><p>two</p><b:p>walrus</b:p></sec></doc>'
    index = index_of(tmp_path, xml)
    for hits in (index.search("walrus", tag="p"), index.search("//sec//p[about(., walrus)]")):
        [hit] = hits
        assert hit.path == "/doc[1]/sec[1]/p[2]"
        assert extent(resolve(etree.fromstring(xml), hit.path)) == (hit.offset, hit.length)
        assert etree.fromstring(hit.xml).tag == "{urn:b}p"
