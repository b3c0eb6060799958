"""JSON Lines, CSV, Markdown and office files need no option, and read alike however they were saved."""

import io
import json
import zipfile

import pytest
from documents.reading import index_files, page

from xmlsift.text.outline import title_of

ROWS = {"n1": ("Newts", "n1\nNewts\nThey swim, at dusk."), "t2": ("Toads", 't2\nToads\nA café; the "big" one.')}
CSV = 'id,title,text\nn1,Newts,"They swim, at dusk."\nt2,Toads,"A café; the ""big"" one."\n'
SEMICOLONS = 'id;title;text\nn1;Newts;They swim, at dusk.\nt2;Toads;"A café; the ""big"" one."\n'
TABS = 'id\ttitle\ttext\nn1\tNewts\tThey swim, at dusk.\nt2\tToads\tA café; the "big" one.\n'
OBJECTS = [dict(zip(("_id", "title", "text"), text.split("\n"), strict=True)) for _, text in ROWS.values()]
JSON_LINES = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in OBJECTS)
MARKDOWN = (
    "# Café\n\nIn *short*.\n\n## Use\n\n1. dig\n2. fill\n\n```sh\nif a:\n    b\n```\n\n| a | b |\n|-|-|\n|  | 2 |\n"
)
SAVINGS = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "blank lines": lambda text: f"\n{text}\n\n".encode(),
}


def documents(tmp_path, files):
    index, report = index_files(tmp_path, files)
    assert not report.failures
    return {doc: (title_of(index.text(doc)), index.show(doc)) for doc in index}


@pytest.mark.parametrize("saving", [*SAVINGS, "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", CSV), ("a.csv", SEMICOLONS), ("a.tsv", TABS), ("a.csv", TABS), ("a.jsonl", JSON_LINES)],
    ids=["commas", "semicolons", "tsv", "tabs", "jsonl"],
)
def test_a_row_is_a_document(tmp_path, name, text, saving):
    assert documents(tmp_path, {name: SAVINGS[saving](text) if saving in SAVINGS else text.encode(saving)}) == ROWS


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", f"Pond survey,,\n,,\n{CSV}"),
        ("a.csv", f"Pond survey\n\n{CSV},,\n,,\n"),
        ("a.csv", f"sep=;\n{SEMICOLONS}"),
        ("a.csv", CSV.replace("\n", ",,\n")),
        ("a.json", json.dumps(OBJECTS, indent=2)),
        ("a.json", JSON_LINES),
        ("a.csv", f"```csv\n{CSV}```\n"),
        ("a.jsonl", f"```json\n{JSON_LINES}```\n"),
    ],
)
def test_what_spreadsheets_and_exports_add_changes_nothing(tmp_path, name, text):
    assert documents(tmp_path, {name: text}) == ROWS


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", MARKDOWN),
        ("a.html", page("<h1>Café</h1>\n<pre>if a:\n    b</pre>\n")),
        ("a.xml", "<?xml version='1.0'?>\n<d><title>Café</title>\n<pre>if a:\n    b</pre></d>\n"),
    ],
    ids=["md", "html", "xml"],
)
def test_a_whole_file_reads_alike_however_it_was_saved(tmp_path, name, text, saving):
    clean = documents(tmp_path / "clean", {name: text})
    assert documents(tmp_path / "saved", {name: SAVINGS[saving](text)}) == clean
    assert "Café\n" in clean["a"][1] and "if a:\n    b" in clean["a"][1]


def test_markdown_keeps_its_headings_lists_code_and_tables(tmp_path):
    index, _ = index_files(tmp_path, {"a.md": MARKDOWN})
    assert index.show("a", markdown=True) + "\n" == MARKDOWN.replace("|-|-|", "| --- | --- |")
    [hit] = index.search("fill", tag="li")
    assert (hit.title, hit.headings, hit.anchor) == ("Café", ["Use"], "use")


def test_a_beir_folder_gives_its_corpus_and_pyserini_its_contents(tmp_path):
    files = {
        "beir/corpus.jsonl": JSON_LINES,
        "beir/queries.jsonl": '{"_id": "q1", "text": "newts"}\n',
        "beir/qrels/test.tsv": "query-id\tcorpus-id\tscore\nq1\tn1\t1\n",
        "pyserini.json": '{"id": "p1", "contents": "Frogs hop."}\n',
    }
    assert documents(tmp_path, files) == ROWS | {"p1": ("", "p1\nFrogs hop.")}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.jsonl", JSON_LINES.replace("\n", "\n{oops\n", 1), "line 2: not JSON"),
        ("a.jsonl", JSON_LINES + '{"_id": "x", "te', "line 3: the file is cut short"),
        ("a.csv", CSV + 'x,Frogs,"They', "line 4: the file is cut short"),
    ],
)
def test_a_bad_row_is_named_and_costs_no_other(tmp_path, name, text, cause):
    index, report = index_files(tmp_path, {name: text})
    assert list(index) == list(ROWS)
    assert [cause in failure for failure in report.failures] == [True]


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def docx():
    def paragraph(text, properties=""):
        return f"<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{text[:2]}</w:t></w:r><w:r><w:t>{text[2:]}</w:t></w:r></w:p>"

    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    cells = "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in ("left", "", "right"))
    body = [
        paragraph("Ponds", '<w:pStyle w:val="Title"/>'),
        paragraph("Care", '<w:pStyle w:val="Heading1"/>'),
        paragraph("dig", '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'),
        f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>",
    ]
    numbering = (
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/>'
        '<w:lvlText w:val="%1."/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    return zipped(
        {
            "word/document.xml": f"<w:document {namespace}><w:body>{''.join(body)}</w:body></w:document>",
            "word/numbering.xml": f"<w:numbering {namespace}>{numbering}</w:numbering>",
        }
    )


def odt():
    names = ("office", "text", "table", "style")
    namespaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in names)
    cells = "".join(f"<table:table-cell><text:p>{text}</text:p></table:table-cell>" for text in ("left", "", "right"))
    styles = '<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="1" '
    styles += 'style:num-suffix="."/></text:list-style>'
    body = (
        '<text:p text:style-name="Title">Ponds</text:p><text:h text:outline-level="1">Care</text:h>'
        '<text:list text:style-name="L"><text:list-item><text:p>dig</text:p></text:list-item></text:list>'
        f"<table:table><table:table-row>{cells}</table:table-row></table:table>"
    )
    content = f"<office:automatic-styles>{styles}</office:automatic-styles>"
    content += f"<office:body><office:text>{body}</office:text></office:body>"
    return zipped({"content.xml": f"<office:document-content {namespaces}>{content}</office:document-content>"})


@pytest.mark.parametrize(("name", "content"), [("a.docx", docx()), ("a.odt", odt())], ids=["docx", "odt"])
def test_office_files_keep_their_headings_lists_and_tables(tmp_path, name, content):
    index, report = index_files(tmp_path, {name: content, f"cut{name}": content[:-30]})
    assert index.show("a") == "Ponds\nCare\n1. dig\nleft\t\tright"
    [hit] = index.search("dig", tag="li")
    assert (hit.title, hit.headings) == ("Ponds", ["Care"])
    assert [f"cut{name}: " in failure for failure in report.failures] == [True]


def test_a_field_keeps_its_line_breaks(tmp_path):
    files = {"a.csv": 'id,text\na,"if a:\r\n  b"\n', "b.jsonl": '{"id": "b", "text": "if a:\\n  b\\n\\nc"}'}
    assert documents(tmp_path, files) == {"a": ("", "a\nif a:\n  b"), "b": ("", "b\nif a:\n  b\nc")}
