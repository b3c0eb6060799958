"""A hit's text says what the document says: code, tables, powers, definitions, verse, and each thing once."""

import pytest
from documents.reading import FILLER, found, index_of, marked, page


def jats(body):
    front = (
        "<front><article-meta><title-group><article-title>Ponds</article-title></title-group></article-meta></front>"
    )
    return f"<article>{front}<body>{body}</body></article>"


def tei(body):
    header = "<teiHeader><fileDesc><titleStmt><title>Ponds</title></titleStmt></fileDesc></teiHeader>"
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}<text><body>{body}</body></text></TEI>'


def unknown(body):
    return f"<memo><title>Ponds</title>{body}</memo>"


def shown(tmp_path, document):
    return index_of(tmp_path, document).show("doc").removeprefix("Ponds\n")


PROGRAM = "-- count them\nSELECT n\n    FROM newts;\n\n\tEND"


@pytest.mark.parametrize(
    "document",
    [
        page(f"<pre>\n{PROGRAM}\n</pre>"),
        page(f"<pre><code>{PROGRAM.replace('SELECT', '<span>SELECT</span>')}</code></pre>"),
        page(f"<pre>{PROGRAM.replace(chr(10), '<br>')}</pre>"),
        page("<pre>" + "\n".join(f'<span class="linenos">{n}</span>{x}' for n, x in enumerate(PROGRAM.split("\n")))),
        jats(f"<preformat>{PROGRAM}</preformat>"),
        unknown(f"<programlisting><![CDATA[{PROGRAM}]]></programlisting>"),
        unknown(f"<codeblock>{PROGRAM}</codeblock>".replace("\n", "\r\n")),
        unknown(f'<snip xml:space="preserve">{PROGRAM}</snip>'),
    ],
)
def test_code_keeps_its_lines_and_indentation(tmp_path, document):
    index = index_of(tmp_path, document)
    assert index.show("doc") == f"Ponds\n{PROGRAM}"
    assert marked(index.search("select")[0]) == ["SELECT"]
    assert f"```\n{PROGRAM}\n```" in index.show("doc", markdown=True)


@pytest.mark.parametrize(
    ("document", "text"),
    [
        (
            page("<table><tr><th>a<th>b<th>c<tr><td><td>2<td><tr><td>1<td><td>3</table><p>."),
            "a\tb\tc\n\t2\t\n1\t\t3\n.",
        ),
        (page("<table><tr><td colspan=2>a<td rowspan=2>b<td>c<tr><td>1<td>2<td>3</table>"), "a\t\tb\tc\n1\t2\t\t3"),
        (tei("<table><row><cell>a</cell><cell/><cell>c</cell></row></table>"), "a\t\tc"),
        (unknown("<table><row><entry><p>a</p><p>b</p></entry><entry>c</entry></row></table>"), "a b\tc"),
        (page("<p>2<sup>32</sup>, 10<sup>−6</sup>, 12.1<sup>1</sup>, 2<sup>n+1</sup>"), "2^32, 10^−6, 12.1^1, 2^(n+1)"),
        (page("<p>the 1<sup>st</sup> H<sub>2</sub>O, 101<sub>2</sub>"), "the 1st H2O, 101_2"),
        (jats('<p>aspirin<xref ref-type="fn"><sup>b</sup></xref> helps</p>'), "aspirin^b helps"),
        (jats('<p>5 mg<xref ref-type="table-fn">a</xref> daily</p>'), "5 mg a daily"),
        (page("<ol start=3><li>dig<li>fill</ol>"), "3. dig\n4. fill"),
        (jats("<sec><label>2.1</label><title>Newts</title><p>They swim.</p></sec>"), "2.1 Newts\nThey swim."),
        (
            jats(
                "<ref-list><ref><label>7</label><element-citation><name><surname>Lee</surname><given-names>A"
                "</given-names></name><source>Oikos</source><year>2001</year></element-citation></ref></ref-list>"
            ),
            "7 Lee A Oikos 2001",
        ),
        (
            tei("<sp><speaker>Ann</speaker><l>Go, <stage>aside</stage> now</l><stage>Exit</stage><l>and run</l></sp>"),
            "Ann\nGo, [aside] now\n[Exit]\nand run",
        ),
        (tei("<p><w>Nay</w> <pc>,</pc>\n<w>open</w> <w>it</w> <pc>!</pc></p>"), "Nay, open it!"),
        (
            jats(
                r"<p>Rate <inline-formula><alternatives><tex-math>\usepackage{a}\begin{document}$k$\end{document}"
                "</tex-math><math><mi>k</mi></math></alternatives></inline-formula> grows.</p>"
            ),
            "Rate k grows.",
        ),
        (page('<p>Area <span class="katex-mathml">r</span><span aria-hidden="true">r</span> grows'), "Area r grows"),
        (jats("<p>Otters<index-term><term>stoats</term></index-term> swim.</p>"), "Otters swim.\nstoats"),
        (unknown("<para>Otters<indexterm><primary>stoats</primary></indexterm> swim.</para>"), "Otters swim.\nstoats"),
        (tei("<p>It runs <figure><figDesc>A map</figDesc></figure>south.</p>"), "It runs south.\nA map"),
        (tei("<p>The <expan><abbr>Gov</abbr><ex>ernor</ex></expan> left.</p>"), "The Governor left."),
        (page("<p><span>Sala</span><span>manders</span> breed"), "Salamanders breed"),
        (tei("<p>The <del>red</del><add>blue</add> flag</p>"), "The blue flag\nred"),
        (
            tei("<p>Gar-<lb/>ten, Nach¬\n<lb/>bar, Fen⸗<lb/>ster, win <pb break='no'/> dow</p>"),
            "Garten, Nachbar, Fenster, window",
        ),
        (tei("<p>pre-<lb/>and post-war, Anglo-<lb/>Saxon</p>"), "pre- and post-war, Anglo-Saxon"),
    ],
)
def test_the_text_reads_as_the_document_does(tmp_path, document, text):
    assert shown(tmp_path, document) == text


def test_a_power_is_not_found_as_a_number(tmp_path):
    index = index_of(tmp_path, {"power": page("<p>up to 2<sup>32</sup> rows"), "number": page("<p>up to 232 rows")})
    assert (found(index, "232"), found(index, '"2^32"')) == ({"number"}, {"power"})


def test_ocr_text_that_is_given_by_word_line_and_region_is_read_once(tmp_path):
    def equivalent(text):
        return f"<TextEquiv><Unicode>{text}</Unicode></TextEquiv>"

    words = f"<Word>{equivalent('Der')}</Word><Word>{equivalent('Teich')}</Word>"
    region = f"<TextRegion><TextLine>{words}{equivalent('Der Teich')}</TextLine>{equivalent('Der Teich')}</TextRegion>"
    for root in ("PcGts", "scan"):
        assert index_of(tmp_path / root, f"<{root}><Page>{region}</Page></{root}>").show("doc") == "Der Teich"


def test_a_row_of_a_long_table_is_a_hit_with_its_caption_and_column_heads(tmp_path):
    rows = "".join(f"<tr><td>pond{number}<td>{number}<td>" for number in range(60))
    table = f"<table><caption>Depths</caption><tr><th>Name<th>Metres<th>Note{rows}</table>"
    hit = index_of(tmp_path, page(f"<p>{FILLER}</p>{table}")).search("pond41")[0]
    assert hit.path.endswith("/tr[43]") and marked(hit) == ["pond41"]
    assert hit.text == "Depths\nName\tMetres\tNote\npond41\t41\t"
    assert hit.markdown.endswith("| Name | Metres | Note |\n| --- | --- | --- |\n| pond41 | 41 |  |")


@pytest.mark.parametrize(
    ("wrap", "entry"),
    [
        (lambda entries: page(f"<dl>{entries}</dl>"), "<dt id='{0}'>{0}</dt><dd><p>{1}</p></dd>"),
        (unknown, "<varlistentry id='{0}'><term>{0}</term><listitem><para>{1}</para></listitem></varlistentry>"),
        (jats, "<def-item id='{0}'><term>{0}</term><def><p>{1}</p></def></def-item>"),
    ],
)
def test_a_term_heads_its_definition(tmp_path, wrap, entry):
    meanings = {"frog": f"Unlike a newt, it hops. {FILLER}", "newt": f"It has a tail. {FILLER}"}
    meanings |= {f"kind{number}": FILLER for number in range(9)}
    index = index_of(tmp_path, wrap("".join(entry.format(*pair) for pair in meanings.items())))
    for query in ("newt", "tail"):
        hit = index.search(query)[0]
        assert "It has a tail." in hit.text and (hit.headings, hit.anchor) == (["newt"], "newt")
    assert index.search("newt")[0].text.startswith("newt\n")


@pytest.mark.parametrize(
    ("document", "trail"),
    [
        (
            page(f"<h2>Care</h2><p>{FILLER}<div class='admonition'><h2>Note</h2><p>Gently.</div><p>walrus"),
            ["Care"],
        ),
        (page(f"<h2>Care</h2><p>{FILLER}<aside><h2>Note</h2><p>walrus</aside>"), ["Care"]),
        (
            jats("<p>Text.</p>").replace(
                "</article>",
                "<sub-article><front-stub><title-group><article-title>Review</article-title></title-group>"
                "</front-stub><body><p>walrus</p></body></sub-article></article>",
            ),
            ["Review"],
        ),
        (unknown("<sec><title>Empty</title></sec><sec><title>Full</title><p>walrus</p></sec>"), ["Full"]),
        (
            "<us-patent-grant><invention-title>Net</invention-title><description><heading>Detail</heading><p>A net."
            "</p></description><claims><p>walrus</p></claims></us-patent-grant>",
            [],
        ),
    ],
)
def test_the_trail_names_what_a_hit_is_in(tmp_path, document, trail):
    assert index_of(tmp_path, document).search("walrus", tag="p")[0].headings == trail


def test_credits_are_shown_only_to_those_who_ask_for_them(tmp_path):
    credits = "<credit><name>Ada Quill</name><email>ada@example.org</email></credit><revision>draft</revision>"
    index = index_of(
        tmp_path, f"<help><info><desc>Dim it.</desc>{credits}</info><title>Screen</title><p>Dim.</p></help>"
    )
    assert index.search("dim", unit="article")[0].text == "Dim it.\nScreen\nDim."
    assert "Ada Quill" in index.search("quill", unit="article")[0].text
