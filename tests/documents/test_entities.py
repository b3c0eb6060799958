"""Entities are expanded where they are declared, and nothing outside the indexed folders is read."""

import os

import pytest
from documents.reading import found, index_files, index_of, search_program, write

import xmlsift


@pytest.mark.parametrize(
    "doctype",
    [
        "",
        "<!DOCTYPE p>",
        '<!DOCTYPE p SYSTEM "absent.dtd">',
        '<!DOCTYPE p PUBLIC "-//X//DTD P//EN" "http://example.invalid/p.dtd">',
        '<!DOCTYPE p [<!ENTITY other "x"><!ENTITY % eacute "not this">]>',
    ],
)
def test_the_entities_of_html_need_no_dtd(tmp_path, doctype):
    index, report = index_files(tmp_path, {"a.xml": f"{doctype}<p>caf&eacute;&nbsp;R&amp;D &lt;3</p>"})
    assert index.text("a").document.text == "café\u00a0R&D <3"
    assert not (report.failures or report.warnings or report.unknown_entities)


DECLARING = """<!DOCTYPE p [
  <!-- it's a [comment] > -->
  <!ENTITY name "Walrus">
  <!ENTITY full "<b>&name;</b> &copy; Pro">
  <!ENTITY quote 'a "]>" mark'>
]><p title="&quote;">&full; &quote; <![CDATA[&name;]]></p>"""


def test_entities_declared_in_the_document_are_expanded(tmp_path):
    on_disk, _ = index_files(tmp_path, {"doc.xml": DECLARING})
    in_memory = index_of(tmp_path / "memory", DECLARING)
    assert on_disk.show("doc") == in_memory.show("doc") == 'Walrus © Pro a "]>" mark &name;'


@pytest.mark.parametrize("folder", ["plain", "with space é 100%41", os.fsdecode(b"latin\xe9")])
def test_a_dtd_in_the_folder_is_read_with_all_that_it_includes(tmp_path, folder):
    files = {
        "docs/a.xml": '<!DOCTYPE p SYSTEM "../dtd/p.dtd"><p>&name; &part;</p>',
        "dtd/p.dtd": '<!ENTITY % more SYSTEM "more.ent"> %more;',
        "dtd/more.ent": '<!ENTITY name "walrus"><!ENTITY part SYSTEM "part.ent">',
        "dtd/part.ent": '<?xml version="1.0" encoding="ISO-8859-1"?><b>café</b>'.encode("latin-1"),
    }
    index, report = index_files(tmp_path, {f"{folder}/{name}": content for name, content in files.items()})
    assert index.show("a") == "walrus café"
    assert report.skipped == 3 and not report.unknown_entities


def test_each_of_many_records_may_use_a_new_entity(tmp_path):
    declarations = "".join(f'<!ENTITY e{n} "w{n}"><!ENTITY % p{n} "x">' for n in range(200))
    records = "".join(f'<r id="{n}">&e{n};</r>' for n in range(200))
    index, report = index_files(tmp_path, {"a.xml": f"<!DOCTYPE d [{declarations}]><d>{records}</d>"}, record="r")
    assert [index.show(str(n)) for n in range(200)] == [f"w{n}" for n in range(200)]
    assert not report.unknown_entities


def test_undeclared_entities_part_their_neighbours_and_get_one_warning(tmp_path):
    files = {
        "a.xml": "<p>left&product.name;right</p>",
        "b.xml": '<!DOCTYPE p [<!ENTITY a "left&nested;right">]><p>&a;&other;</p>',
    }
    done = search_program("index", write(tmp_path / "files", files), "--index", tmp_path / "index")
    [warning] = [line for line in done.stderr.splitlines() if "warning" in line]
    assert done.returncode == 0 and "&nested; &other; &product.name;" in warning
    assert found(xmlsift.Index.open(tmp_path / "index"), '"left right"') == {"a", "b"}


POINTERS = [
    '<!DOCTYPE p [<!ENTITY e SYSTEM "{text}">]><p>open &e;</p>',
    '<!DOCTYPE p SYSTEM "{dtd}"><p>open &e;</p>',
    '<!DOCTYPE p SYSTEM "{dtd}" [<!ENTITY a "">]><p>open &a;&e;</p>',
    '<!DOCTYPE p [<!ENTITY % outer SYSTEM "{dtd}"> %outer; <!ENTITY a "">]><p>open &a;&e;</p>',
    '<!DOCTYPE html [<!ENTITY e SYSTEM "{text}">]><html><p>open &e;</p></html>',
    '<p xmlns:xi="http://www.w3.org/2001/XInclude">open <xi:include href="{text}" parse="text"/></p>',
]


@pytest.mark.parametrize(
    "place",
    [
        "../outside",
        "%2e%2e/outside",
        "{tmp}/outside",
        "file://{tmp}/outside",
        "file:{tmp}/outside",
        "../files-too",
        "link",
        ".hidden",
        "http://example.invalid",
    ],
)
@pytest.mark.parametrize("names_each_file", [False, True])
def test_nothing_outside_the_indexed_folders_is_read(tmp_path, place, names_each_file):
    for folder in ("outside", "files-too", "files/.hidden"):
        write(tmp_path / folder, {"text.ent": "secret", "outer.dtd": '<!ENTITY e "secret">'})
    (tmp_path / "files/link").symlink_to(tmp_path / "outside")
    place = place.format(tmp=tmp_path)
    files = {
        f"{number}.xml": pointer.format(text=f"{place}/text.ent", dtd=f"{place}/outer.dtd")
        for number, pointer in enumerate(POINTERS)
    }
    folder = write(tmp_path / "files", files)
    xmlsift.build([folder / name for name in files] if names_each_file else [folder], tmp_path / "index")
    index = xmlsift.Index.open(tmp_path / "index")
    assert [index.show(doc) for doc in index] == ["open"] * len(POINTERS)


def test_a_single_file_may_use_a_dtd_in_or_below_its_folder(tmp_path):
    write(tmp_path, {"a.xml": '<!DOCTYPE p SYSTEM "dtd/p.dtd"><p>&e;</p>', "dtd/p.dtd": '<!ENTITY e "walrus">'})
    xmlsift.build([tmp_path / "a.xml"], tmp_path / "index")
    assert xmlsift.Index.open(tmp_path / "index").show("a") == "walrus"


def test_a_malformed_dtd_is_named_as_the_cause(tmp_path):
    files = {"a.xml": '<!DOCTYPE p SYSTEM "p.dtd"><p>&e;</p>', "p.dtd": '<!ENTITY e "unclosed>'}
    [failure] = index_files(tmp_path, files)[1].failures
    assert "a.xml: its DTD or an entity is malformed" in failure
