"""An updated index equals a fresh one."""

import os
import random
import shutil

import pytest
from index_material import (
    bm25_state,
    contents,
    ids,
    orphans,
    random_article,
    search,
    segments,
    whole_state,
    write,
    write_articles,
)

import xmlsift
from xmlsift import XmlsiftError, build
from xmlsift.store.snapshot import Snapshot


@pytest.fixture
def docs(tmp_path):
    return write_articles(tmp_path / "docs", 30)


@pytest.fixture
def index(tmp_path, docs):
    build(docs, tmp_path / "index")
    return tmp_path / "index"


def fresh(paths, index, **options):
    folder = index.with_name("fresh")
    shutil.rmtree(folder, ignore_errors=True)
    build(paths, folder, **options)
    return folder


def records(rng, names):
    return f"<all>{''.join(f'<rec id={name!r}>{random_article(rng)}</rec>' for name in names)}</all>"


def change_something(rng, docs, index):
    """Names come from a small set, so that ids clash and stop clashing."""
    files, choice = sorted(docs.rglob("*.xml")), rng.random()
    path = docs / rng.choice(["", "a", "b"]) / f"d{rng.randrange(8)}.xml"
    if choice < 0.45 or not files:
        write(path, random_article(rng))
    elif choice < 0.65:
        write(path, records(rng, [f"d{rng.randrange(8)}" for _ in range(rng.randint(1, 5))]))
    elif choice < 0.9:
        rng.choice(files).unlink()
    else:
        xmlsift.remove(rng.choice(ids(index)), index)  # the next update brings it back


@pytest.mark.parametrize("seed", range(6))
def test_any_series_of_changes_gives_the_results_of_a_fresh_index(tmp_path, docs, seed):
    rng, index = random.Random(seed), tmp_path / "index"
    options = {"record": "rec", "duplicate": ("none", "both", "hybrid")[seed % 3]}
    build(docs, index, **options)
    for step in range(12):
        for _ in range(rng.randint(1, 3)):
            change_something(rng, docs, index)
        build(docs, index, memory=rng.choice(["128K", "1G", "1G"]))
        if step % 4 == 3:
            assert bm25_state(index) == bm25_state(fresh(docs, index, **options))
        assert not orphans(index)
    build([], index, remine=True)
    assert whole_state(index) == whole_state(index.with_name("fresh"))


def test_records_with_one_id_keep_their_numbers_when_their_segments_are_rewritten(tmp_path):
    rng, index = random.Random(0), tmp_path / "index"
    docs = write_articles(tmp_path / "docs", 1)
    write(docs / "twins.xml", records(rng, ["gone", *["twin"] * 12]))
    build(docs, index, record="rec", memory="32K")
    xmlsift.remove("gone", index)
    before = bm25_state(index)
    build([], index, remine=True)
    assert bm25_state(index) == before


def test_only_what_changed_is_read(docs, index):
    before = contents(index)
    report = build(docs, index)
    assert (report.documents, report.added, report.dropped, contents(index)) == (30, 0, 0, before)

    old_segments, status = segments(index), (docs / "d1.xml").stat()
    write(docs / "d1.xml", (docs / "d1.xml").read_text().replace("zak", "yak"))
    os.utime(docs / "d1.xml", ns=(status.st_atime_ns, status.st_mtime_ns))
    report = build(docs, index)
    assert (report.documents, report.added, report.dropped) == (30, 1, 1)
    assert segments(index)[:-1] == old_segments
    assert [hit.doc for hit in xmlsift.Index.open(index).search("yak", model="bm25")] == ["d1"]


def test_segments_merge_by_themselves(docs, index):
    rng, counts = random.Random(0), []
    for number in range(50):
        write(docs / f"new{number}.xml", random_article(rng))
        build(docs, index)
        counts.append(len(segments(index)))
    assert max(counts) <= 8
    assert not orphans(index)
    assert bm25_state(index) == bm25_state(fresh(docs, index))


def test_mining_is_redone_once_a_tenth_of_the_text_has_changed(tmp_path):
    def add(*numbers):
        return build([], tmp_path, documents={f"d{n}": "zak vak jak gak" for n in numbers}).remined

    assert add(*range(50))
    assert [add(number) for number in range(50, 56)] == [False] * 4 + [True, False]
    assert [xmlsift.remove(f"d{number}", tmp_path).remined for number in range(5)] == [False] * 4 + [True]
    assert xmlsift.Index.open(tmp_path).phrases()[0].support == 51


def test_a_missing_path_is_an_error_that_changes_nothing(tmp_path, docs, index):
    before = contents(index)
    shutil.rmtree(docs)
    result = search("index", docs, "--index", index)
    assert (result.returncode, result.stderr) == (1, f"error: {docs} does not exist\n")
    assert contents(index) == before
    with pytest.raises(XmlsiftError):
        build(docs, tmp_path / "other")
    assert not (tmp_path / "other").exists()


def test_an_unreadable_folder_keeps_its_documents(docs, index, monkeypatch):
    def scandir(path, real=os.scandir):
        if str(path) in unreadable:
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    build(write_articles(docs / "sub", 2, prefix="s").parent, index)
    monkeypatch.setattr(os, "scandir", scandir)
    unreadable = {str(docs / "sub")}
    assert build(docs, index).failures == [f"{docs / 'sub'}: Permission denied"]
    unreadable = {str(docs)}
    with pytest.raises((OSError, XmlsiftError), match="Permission denied"):
        build(docs, index)
    assert len(ids(index)) == 32


def test_a_file_that_turns_bad_keeps_its_last_version_and_is_reported_until_mended(docs, index):
    before, good = bm25_state(index), (docs / "d1.xml").read_text()
    write(docs / "d1.xml", "<a><b></a>")
    assert [len(build(docs, index).failures) for _ in range(2)] == [1, 1]
    assert bm25_state(index) == before
    write(docs / "d1.xml", good)
    assert not build(docs, index).failures


def test_ids_follow_clashes_as_they_come_and_go(tmp_path):
    docs, index = write_articles(tmp_path / "docs/a", 1).parent, tmp_path / "index"
    build(docs, index)
    write_articles(docs / "b", 1)
    build(docs, index)
    assert ids(index) == ["a/d0.xml", "b/d0.xml"]
    shutil.rmtree(docs / "a")
    build(docs, index)
    assert ids(index) == ["d0"]


def test_ids_do_not_depend_on_the_path_through_which_a_file_was_updated(tmp_path):
    docs, index = tmp_path / "docs", tmp_path / "index"
    write_articles(docs / "b", 1)
    build(write_articles(docs / "a", 1), index)
    build(docs, index)
    assert ids(index) == ["a/d0.xml", "b/d0.xml"]
    build(write(docs / "a/d0.xml", "<p>changed</p>"), index)
    assert ids(index) == ["a/d0.xml", "b/d0.xml"]


def test_two_folders_share_an_index_and_each_update_touches_only_its_own(tmp_path, docs, index):
    other = write_articles(tmp_path / "docs-too", 3, seed=1)
    build(other, index)
    assert bm25_state(index) == bm25_state(fresh([docs, other], index))
    (other / "d0.xml").unlink()
    assert build(docs, index).documents == 33
    assert build(other, index).documents == 32


@pytest.mark.parametrize(
    "options",
    [
        {"language": "de"},
        {"duplicate": "both"},
        {"phrases": False},
        {"min_support": 5, "max_gap": 0},
        {"min_fragment": 20},
        {"roles": {"skip": ["a"]}},
        {"record": "sec"},
        {"exclude": ["d1*"]},
    ],
    ids=str,
)
def test_changed_settings_apply_to_all_documents_and_are_kept(docs, index, options):
    build(docs, index, **options)
    assert whole_state(index) == whole_state(fresh(docs, index, **options))
    before = contents(index)
    build(docs, index)
    build(docs, index, **options)
    assert contents(index) == before


def test_a_change_of_language_needs_no_source_files(docs, index):
    expected = whole_state(fresh(docs, index, language="de"))
    shutil.rmtree(docs)
    build([], index, language="de")
    assert whole_state(index) == expected


def test_files_that_await_new_reading_settings_are_named(tmp_path, docs, index):
    report = build(write_articles(tmp_path / "other", 1, prefix="o"), index, record="sec")
    assert "30 files" in report.warnings[0]
    assert build(docs, index).dropped == 30


@pytest.mark.parametrize("options", [{"max_gap": -1}, {"workers": 0}, {"memory": "lots"}, {"colour": 1}])
def test_a_wrong_option_makes_no_folder(tmp_path, docs, options):
    with pytest.raises(xmlsift.UsageError):
        build(docs, tmp_path / "index", **options)
    assert not (tmp_path / "index").exists()


def test_documents_from_memory_are_added_replaced_and_removed(docs, index):
    build([], index, documents={"note": "<p>quince</p>", "page": b"<html><body>quince</body></html>"})
    assert build(docs, index, documents={"note": "medlar"}).documents == 32
    assert build([], index, documents={"note": "medlar"}).added == 0
    opened = xmlsift.Index.open(index)
    assert [[hit.doc for hit in opened.search(word)] for word in ("quince", "medlar")] == [["page"], ["note"]]
    assert xmlsift.remove(["note", "page"], index).documents == 30
    assert len(Snapshot.open(index).catalog.paths.all()) == 30


@pytest.mark.parametrize("name", ["", "a\0b", "a\ud800b", 7])
def test_an_id_from_memory_must_be_printable_text(tmp_path, name):
    with pytest.raises(XmlsiftError, match=r"\bid\b"):
        build([], tmp_path, documents={name: "quince"})


def test_removing_an_unknown_id_removes_nothing(index):
    result = search("remove", "d1", "nope", "--index", index)
    assert (result.returncode, len(ids(index))) == (1, 30)
    assert "no document nope" in result.stderr


def test_an_index_can_be_emptied_and_filled_again(docs, index):
    before = whole_state(index)
    xmlsift.remove(ids(index), index)
    assert (segments(index), len(xmlsift.Index.open(index).search("zak"))) == ([], 0)
    build(docs, index)
    assert whole_state(index) == before


def test_an_index_can_be_moved_and_copied(tmp_path, docs, index):
    before = whole_state(index)
    moved = index.rename(tmp_path / "moved")
    copy = shutil.copytree(moved, docs / "inside")
    (docs / "d1.xml").unlink()
    report = build(docs, copy)
    assert (report.added, report.dropped, report.skipped) == (0, 1, 0)
    assert whole_state(moved) == before
