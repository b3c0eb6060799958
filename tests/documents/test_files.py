"""Files as people have them: any encoding, any name, packed, or broken."""

import bz2
import gzip
import io
import lzma
import os
import tarfile
import zipfile

import pytest
from documents.reading import found, index_files, search_program, write

import xmlsift

GOOD = "<doc><p>walrus</p></doc>"
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x10" + bytes(range(256))


def tar(files, mode="w"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode, format=tarfile.USTAR_FORMAT) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("text", "encoding", "declared"),
    [
        ("café 東京", "utf-8", None),
        ("café 東京", "utf-8-sig", None),
        ("café 東京", "utf-8-sig", "UTF-8"),
        ("café 東京", "utf-16", None),
        ("café 東京", "utf-16", "UTF-16"),
        ("café", "latin-1", "ISO-8859-1"),
        ("“café”", "cp1252", "windows-1252"),
        ("чайка", "koi8-r", "KOI8-R"),
        ("東京", "shift_jis", "Shift_JIS"),
        ("東京①", "cp932", "Windows-31J"),
        ("东京", "gb2312", "GB2312"),
    ],
)
def test_every_encoding_gives_the_same_text(tmp_path, text, encoding, declared):
    declaration = f'<?xml version="1.0" encoding="{declared}"?>' if declared else ""
    meta = f'<meta charset="{declared}">' if declared else ""
    files = {"a.xml": f"{declaration}<p>{text}</p>", "b.html": f"{meta}<p>{text}"}
    index, _ = index_files(tmp_path, {name: content.encode(encoding) for name, content in files.items()})
    assert index.show("a") == index.show("b") == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_a_declaration_of_utf_16_needs_no_mark_and_may_be_stale(tmp_path, encoding):
    xml = '<?xml version="1.0" encoding="UTF-16"?><p>café</p>'
    assert index_files(tmp_path, {"a.xml": xml.encode(encoding)})[0].show("a") == "café"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-8-sig", "utf-16"])
def test_html_and_text_need_declare_no_encoding(tmp_path, encoding):
    index, _ = index_files(tmp_path, {name: "“café”".encode(encoding) for name in ("a.html", "b.txt")})
    assert index.show("a") == index.show("b") == "“café”"


def test_usual_names_and_spellings_are_indexed(tmp_path):
    files = {
        "crlf.xml": '<?xml version="1.0"?>\r\n<doc>\r\n<p>walrus</p>\r\n</doc>\r\n',
        "blank.xml": f'\n\n<?xml version="1.0"?>{GOOD}',
        "upper.XML": "<DOC><P>walrus</P></DOC>",
        "page.HTM": "<HTML><BODY><P>walrus",
        "article.nxml": GOOD,
        "topic.dita": GOOD,
        "strict.xhtml": '<?xml version="1.0"?><html><head><script src="a"/></head><body>walrus</body></html>',
        "plain.txt": "a < b & walrus",
        "log.txt": "\x1b[1;32mwalrus\x1b[0m",
        "tagged.txt": "\n<quote> a walrus said",
        "preface.xml": f"<!--{' long' * 500_000}-->{GOOD}",
        "nameless": GOOD,
    }
    index, report = index_files(tmp_path, files)
    assert found(index, "walrus") == {name.partition(".")[0] for name in files}
    assert not (report.failures or report.warnings)


def test_compressed_files_and_archives_are_read_as_they_are(tmp_path):
    good = GOOD.encode()
    files = {
        "a.xml.gz": gzip.compress(good),
        "b.html.BZ2": bz2.compress(good),
        "c.xz": lzma.compress(good),
        "d.xml-p1p9.bz2": bz2.compress(good),
        "1.tar": tar({"./in/e.xml": good, "in/._e.xml": PNG, "logo.png": PNG}),
        "2.tgz": tar({"f.xml": good, "inner.zip": zipped({"g.xml": good})}, "w:gz"),
        "3.tar.xz": tar({"h.xml.gz": gzip.compress(good)}, "w:xz"),
        "4.zip": zipped({"folder/": b"", "folder/i.xml": good}),
    }
    index, report = index_files(tmp_path, files)
    assert found(index, "walrus") == {*"abcefghi", "d.xml-p1p9"}
    assert report.skipped == 1 and not report.failures


def test_a_bad_member_costs_no_other(tmp_path):
    members = {"a.xml.gz": b"not gzip", "b.zip": b"not zip", "c.xml": b"<doc>", "good.xml": GOOD.encode()}
    index, report = index_files(tmp_path, {"all.tar": tar(members)})
    assert list(index) == ["good"]
    assert [failure.partition(": ")[0].rpartition("all.tar/")[2] for failure in report.failures] == [*members][:3]


@pytest.mark.parametrize("size", [1024, 1100, 1540])
def test_an_archive_that_is_cut_short_is_reported(tmp_path, size):
    index, report = index_files(tmp_path, {"all.tar": tar(dict.fromkeys("abc", GOOD.encode()))[:size]})
    assert list(index) == ["a"] and "all.tar" in report.failures[0]


def test_other_files_are_skipped_and_counted(tmp_path):
    others = {
        "logo.png": PNG,
        "photo": PNG,
        "site.css": "p {}",
        "doc.dtd": "<!ELEMENT doc ANY>",
        "doc.xsd": "<schema/>",
        "schema.xml": '<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"/>',
        "page.tmpl": "<div>{% if a %}<b>{% endif %}</div>",
        "Makefile": "all:",
        "package.json": '{"name": "site"}',
    }
    done = search_program("index", write(tmp_path / "files", {**others, "a.xml": GOOD}), "--index", tmp_path / "i")
    assert done.returncode == 0
    assert "1 document " in done.stderr and f"{len(others)} other files skipped" in done.stderr


def test_markdown_is_read_when_named_or_included(tmp_path):
    index, _ = index_files(tmp_path, {"a.md": "<b>walrus", "b.xml": GOOD}, include=["*.md"])
    xmlsift.build([tmp_path / "files/a.md"], tmp_path / "named")
    assert found(index, "walrus") == found(xmlsift.Index.open(tmp_path / "named"), "walrus") == {"a"}


def test_patterns_apply_to_folders_and_inside_archives(tmp_path):
    packed = zipped({"c.xml": GOOD, "drafts/d.xml": GOOD, "e.html": GOOD})
    files = {"a.xml": GOOD, "x/drafts/b.xml": GOOD, "f.html": GOOD, "all.zip": packed}
    assert list(index_files(tmp_path, files, include=["*.xml"], exclude=["drafts"])[0]) == ["a", "c"]


@pytest.mark.parametrize(
    ("content", "text", "warning"),
    [
        ("<p>R&D, salt & pepper &amp; oil</p>", "R&D, salt & pepper & oil", "a bare &"),
        ("<p>if a < 3</p>", "if a < 3", "a bare <"),
        ("<p>one\fpage&#12;more</p>", "one page more", "a control character"),
        ('<d><p xml:id="a">one</p><p xml:id="a">two</p></d>', "one\ntwo", None),
        ("<x:p>one</x:p>", "one", None),
        ("<p>one<!-- a -- b ---></p>", "one", None),
    ],
)
def test_slips_in_xml_lose_no_text(tmp_path, content, text, warning):
    index, report = index_files(tmp_path, {"a.xml": content})
    assert index.show("a") == text
    assert report.warnings == ([f"{tmp_path}/files/a.xml: repaired {warning}"] if warning else [])


@pytest.mark.parametrize(
    "soup",
    [
        "<b><p>one <i>two</b> three</i></div> four",
        "<table>one <tr><td>two</table></body></html>three <p a=b c 'd>four",
        "one <!-- never ended > two <!-- nor this > three four",
        "one <?php echo $a ?> two <?if a> three <?php ?>four",
        '<a href="a.html>one</a> two <a HREF="b.html">three</a> <img src="c.gif> four',
        "<title>one</title><frameset><frame></frameset>two <noframes><p>th<b>ree</b></noframes> four",
        "<title>one two<body>three four",
        "<xmp>one <two> & three</xmp><o:p 1=2>four\0",
        '<p title="a > b <c>">one<svg><link> two </link><style>a<b</style></svg> three<br>four',
        "<div>" * 300 + "one two three four",
    ],
)
def test_tag_soup_loses_no_text(tmp_path, soup):
    index, _ = index_files(tmp_path, {"a.html": soup})
    assert all(found(index, word) for word in ("one", "two", "three", "four"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<?xml version="1.0"?>\n<d>\n<p>one</b></d>', "line 3: Opening and ending tag mismatch"),
        ("<d>\n<!-- lost end <p>one</p> <!-- next --></d>", "line 2: Double hyphen"),
        ("<d>one</d>\n<e>two</e>", "line 2: Extra content"),
        (b"<d>\n\ncaf\xe9</d>", "line 3: not UTF-8"),
        ('<?xml version="1.0" encoding="klingon"?><d/>', "it declares the unknown encoding klingon"),
    ],
)
def test_other_faults_are_refused_by_file_line_and_cause(tmp_path, content, cause):
    [failure] = index_files(tmp_path, {"a.xml": content})[1].failures
    assert f"a.xml: {cause}" in failure


def test_bad_files_are_named_and_the_rest_is_indexed(tmp_path):
    bad = {
        "empty.xml": "",
        "truncated.xml": GOOD[:-3],
        "binary.xml": PNG,
        "binary.html": PNG,
        "binary.txt": PNG,
        "cut.xml.gz": gzip.compress(GOOD.encode())[:-9],
    }
    folder = write(tmp_path / "files", {**bad, "good.xml": GOOD})
    (folder / "dangling.xml").symlink_to("nowhere")
    done = search_program("index", folder, "--index", tmp_path / "index")
    assert done.returncode == 1
    assert all(f"left out: {folder / name}: " in done.stderr for name in [*bad, "dangling.xml"])
    assert list(xmlsift.Index.open(tmp_path / "index")) == ["good"]


def test_an_unreadable_file_is_named(tmp_path, monkeypatch):
    def refuse(path, mode):  # permissions would not stop a superuser
        if path.endswith("locked.xml"):
            raise PermissionError(13, "Permission denied")
        return open(path, mode)

    monkeypatch.setattr("xmlsift.documents.cutter.open", refuse, raising=False)
    index, report = index_files(tmp_path, {"locked.xml": GOOD, "good.xml": GOOD})
    assert list(index) == ["good"]
    assert report.failures == [f"{tmp_path}/files/locked.xml: Permission denied"]


def test_every_document_is_indexed_once_under_its_own_id(tmp_path):
    names = [
        "a/index.html",
        "b/index.html",
        "my notes.xml",
        "my_notes.xml",
        "été.xml",
        os.fsdecode(b"\xe9t.xml"),
    ]
    folder = write(tmp_path / "files", {name: f"<p>walrus w{number}</p>" for number, name in enumerate(names)})
    (folder / "a/loop").symlink_to(folder)
    (folder / "self").symlink_to("self")
    (folder / "alias.xml").symlink_to("été.xml")
    index, report = index_files(tmp_path, {})
    assert not report.failures
    assert len(found(index, "walrus")) == len(index) == len(names)
    assert {"a/index.html", "b/index.html", "été"} < set(index)
    assert not any(character.isspace() for doc in index for character in doc)
    assert [index.search(f"w{number}")[0].file for number in range(len(names))] == [
        str(folder / name) for name in names
    ]
    assert search_program("query", "walrus", "--index", tmp_path / "index").returncode == 0


def test_links_that_lead_outside_are_reported_and_not_followed(tmp_path):
    write(tmp_path / "outside", {"secret.xml": GOOD})
    folder = write(tmp_path / "files", {"a.xml": GOOD})
    (folder / "file.xml").symlink_to(tmp_path / "outside/secret.xml")
    (folder / "folder").symlink_to(tmp_path / "outside")
    index, report = index_files(tmp_path, {})
    assert list(index) == ["a"]
    assert "file.xml: a link to" in report.failures[0] and "folder: a link to" in report.warnings[0]
