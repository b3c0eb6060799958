"""Slips, unmounted disks, cut downloads and moves lose nothing."""

import gzip
import io
import os
import shutil
import tarfile

import pytest
from index_material import bm25_state, contents, ids, search, write, write_articles

import xmlsift
from xmlsift import XmlsiftError, build


@pytest.fixture
def docs(tmp_path):
    return write_articles(tmp_path / "docs", 6)


@pytest.fixture
def index(tmp_path, docs):
    build(docs, tmp_path / "index")
    return tmp_path / "index"


def found(index, word):
    return [hit.doc for hit in xmlsift.Index.open(index).search(word, 1000, model="bm25")]


def empty(folder):
    shutil.rmtree(folder)
    folder.mkdir()


def test_an_emptied_folder_is_refused_until_it_is_removed_by_name(tmp_path, docs, index):
    other = write_articles(tmp_path / "other", 2, prefix="o")
    build(other, index)
    before = contents(index)
    empty(docs)
    result = search("index", docs, other, "--index", index)
    assert (result.returncode, contents(index)) == (1, before)
    assert f"search remove --path {docs}" in result.stderr
    assert search("remove", "--path", docs, "--index", index).returncode == 0
    assert ids(index) == ["o0", "o1"]
    assert build([docs, other], index).documents == 2


def test_a_folder_with_only_stray_files_counts_as_emptied(docs, index):
    empty(docs)
    write(docs / "NOT_MOUNTED", "mount the disk first")
    with pytest.raises(XmlsiftError, match="remove --path"):
        build(docs, index)
    assert len(ids(index)) == 6


@pytest.mark.parametrize("option", [("--include", "*.xlm"), ("--exclude", "*")])
def test_a_mistyped_pattern_changes_nothing_and_is_not_kept(docs, index, option):
    before = contents(index)
    result = search("index", docs, *option, "--index", index)
    assert (result.returncode, contents(index)) == (1, before)
    assert "--include" in result.stderr


def test_a_disk_that_was_mounted_below_the_folder_is_missed(docs, index, monkeypatch):
    disk = write_articles(docs / "disk", 2, prefix="m")
    with monkeypatch.context() as mounted:
        mounted.setattr(os.path, "ismount", lambda path: path == str(disk))
        build(docs, index)
    empty(disk)
    with pytest.raises(XmlsiftError, match=f"remove --path {disk}"):
        build(docs, index)


def test_a_path_can_be_removed_when_it_is_gone_but_not_when_it_is_unknown(tmp_path, docs, index):
    with pytest.raises(XmlsiftError, match="no file under"):
        xmlsift.remove([], index, paths=tmp_path / "doc")
    shutil.rmtree(docs)
    assert xmlsift.remove([], index, paths=docs / "d1.xml").documents == 5
    assert xmlsift.remove([], index, paths=docs).documents == 0


def dump(count, word):
    records = "".join(f"<DOC><DOCNO>{number}</DOCNO>{word} w{number * 7919}</DOC>\n" for number in range(count))
    return f"<all>{records}</all>".encode()


def tar_of(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


PACKINGS = {
    "dump.xml": lambda word: dump(100, word),
    "dump": lambda word: dump(100, word),
    "dump.xml.gz": lambda word: gzip.compress(dump(100, word)),
    "dump.tar": lambda word: tar_of({f"{number}.xml": f"<p>{word}</p>".encode() for number in range(100)}),
}


@pytest.mark.parametrize("share", [0, 0.01, 0.5])
@pytest.mark.parametrize("name", PACKINGS)
def test_a_cut_file_keeps_its_last_whole_version(tmp_path, name, share):
    file, index = tmp_path / name, tmp_path / "index"
    file.write_bytes(PACKINGS[name]("quince"))
    build(file, index)
    newer = PACKINGS[name]("medlar")
    file.write_bytes(newer[: int(len(newer) * share)])
    for _ in range(2):
        report = build(file, index)
        assert report.failures and (report.added, report.dropped) == (0, 0)
        assert (len(found(index, "quince")), found(index, "medlar")) == (100, [])
    file.write_bytes(newer)
    assert build(file, index).failures == []
    assert (found(index, "quince"), len(found(index, "medlar"))) == ([], 100)


def test_a_file_that_was_never_whole_grows_with_its_download(tmp_path):
    file, index, data = tmp_path / "dump.xml", tmp_path / "index", dump(100, "quince")
    counts = []
    for size in (1000, 2000, 500, len(data)):
        file.write_bytes(data[:size])
        counts.append(build(file, index).documents)
    assert 0 < counts[0] < counts[1] == counts[2] < counts[3] == 100


def test_a_cut_member_keeps_its_last_version_while_the_others_change(tmp_path):
    file, index = tmp_path / "all.tar", tmp_path / "index"
    file.write_bytes(tar_of({"dump.xml": dump(50, "quince"), "note.xml": b"<p>old</p>"}))
    build(file, index)
    file.write_bytes(tar_of({"dump.xml": dump(50, "medlar")[:500], "note.xml": b"<p>new</p>"}))
    assert build(file, index).documents == 51
    assert [len(found(index, word)) for word in ("quince", "medlar", "old", "new")] == [50, 0, 0, 1]


def test_a_renamed_folder_keeps_its_ids_and_is_not_read_again(tmp_path, docs, index):
    write_articles(docs / "sub", 1, seed=1)
    build(docs, index)
    before, moved = ids(index), docs.rename(tmp_path / "moved")
    report = build(moved, index)
    assert (ids(index), report.added, report.moved, report.warnings) == (before, 0, 7, [])
    assert xmlsift.Index.open(index).file("d1") == str(moved / "d1.xml")


@pytest.mark.parametrize("move", [os.rename, lambda old, new: (shutil.copytree(old, new), shutil.rmtree(old))])
def test_a_folder_may_move_and_change_at_once(tmp_path, docs, index, move):
    moved = tmp_path / "moved"
    move(docs, moved)
    write(moved / "d1.xml", "<p>zak</p>")
    (moved / "d2.xml").unlink()
    build(moved, index)
    build(moved, tmp_path / "fresh")
    assert bm25_state(index) == bm25_state(tmp_path / "fresh")


def test_a_repointed_link_replaces_what_it_led_to(tmp_path):
    link, index = tmp_path / "current", tmp_path / "index"
    link.symlink_to(write_articles(tmp_path / "v1", 3))
    build(link, index)
    link.unlink()
    link.symlink_to(write_articles(tmp_path / "v2", 2, seed=1))
    build(link, index)
    assert ids(index) == ["d0", "d1"]
    assert xmlsift.Index.open(index).file("d0") == str(tmp_path / "v2/d0.xml")


def test_other_files_with_the_names_of_absent_ones_are_no_move(tmp_path):
    index = tmp_path / "index"
    build(write(tmp_path / "disk/site/index.xml", "<p>quince</p>").parent, index)
    shutil.rmtree(tmp_path / "disk")
    report = build(write(tmp_path / "home/site/index.xml", "<p>medlar</p>").parent, index)
    assert ids(index) == ["disk/site/index.xml", "home/site/index.xml"]
    assert "disk/site/index.xml, home/site/index.xml" in report.warnings[0]


def test_a_clash_takes_the_shortest_path_that_tells_them_apart(tmp_path):
    for path in ("index.xml", "en/api/index.xml", "en/guide/index.xml", "fr/guide/index.xml", "fr/a.xml", "en/a.txt"):
        write(tmp_path / "docs" / path, "<p>quince</p>")
    build(tmp_path / "docs", tmp_path / "index")
    expected = ["a.txt", "a.xml", "api/index.xml", "en/guide/index.xml", "fr/guide/index.xml", "index.xml"]
    assert ids(tmp_path / "index") == expected


@pytest.mark.parametrize("changed", ["dtd/main.dtd", "dtd/names.ent"])
def test_a_changed_dtd_or_entity_file_is_noticed(tmp_path, changed):
    docs, index = tmp_path / "docs", tmp_path / "index"
    write(docs / "a/one.xml", '<!DOCTYPE p SYSTEM "../dtd/main.dtd"><p>a &fruit; tree</p>')
    write(docs / "a/two.xml", "<p>another tree</p>")
    build(docs, index)
    write(docs / "dtd/main.dtd", '<!ENTITY % names SYSTEM "names.ent">%names;')
    write(docs / "dtd/names.ent", '<!ENTITY fruit "quince">')
    assert (build(docs, index).added, found(index, "quince")) == (1, ["one"])
    assert build(docs / "a", index).added == 0
    write(docs / changed, '<!ENTITY fruit "medlar">')
    assert (build(docs / "a", index).added, found(index, "quince"), found(index, "medlar")) == (1, [], ["one"])
