"""One writer, any number of readers, and no harm to what is not ours."""

import json
import os
import resource
import threading
import time

import pytest
from index_material import (
    MODELS,
    TINY_MEMORY,
    contents,
    exit_status,
    fork,
    ids,
    kill,
    rankings,
    segments,
    whole_state,
    write,
    write_articles,
)

import xmlsift
from xmlsift import Index, XmlsiftError, build
from xmlsift.store import snapshot
from xmlsift.store.folder import writing
from xmlsift.store.manifest import FORMAT, MANIFEST, read_manifest
from xmlsift.text.terms import Analyzer
from xmlsift.workers import Workers


@pytest.fixture
def index(tmp_path):
    build(write_articles(tmp_path / "docs", 10), tmp_path / "index")
    return tmp_path / "index"


def spin(pipe):
    os.write(pipe, b".")
    return sum(range(10**9))  # like a kernel, this lets no other thread run


def test_a_second_writer_is_refused_and_the_lock_dies_with_its_process(index):
    def hold():
        with writing(index), Workers(2) as workers:
            workers.map(spin, [announce] * 2)

    started, announce = os.pipe()
    pid = fork(hold)
    try:
        os.read(started, 1)
        with pytest.raises(XmlsiftError, match="another process is writing"):
            xmlsift.remove("d1", index)
        assert len(ids(index)) == 10
    finally:
        kill(pid)
    assert xmlsift.remove("d1", index).documents == 9


def test_writers_that_wait_take_turns(tmp_path):
    def add(number):
        build([], tmp_path / "index", documents={f"d{number}": "zak vak"}, wait=True)

    threads = [threading.Thread(target=add, args=[number]) for number in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(ids(tmp_path / "index")) == 4


def test_a_writer_that_waited_does_not_drop_the_files_that_came_meanwhile(tmp_path, index, monkeypatch):
    def after_another_writer(folder, wait):
        monkeypatch.undo()
        build(write_articles(tmp_path / "docs", 1, prefix="late"), index)
        return writing(folder, wait)

    monkeypatch.setattr("xmlsift.indexer.update.writing", after_another_writer)
    assert build(tmp_path / "docs", index, wait=True).documents == 11


def test_a_reader_keeps_its_snapshot_after_its_files_are_deleted(tmp_path, index):
    expected, reader, old = whole_state(index), Index.open(index), segments(index)
    build(write_articles(tmp_path / "docs", 12, seed=1), index)
    assert not any((index / name).exists() for name in old)
    assert (list(reader), rankings(reader, MODELS), reader.phrases(n=0)) == expected
    assert len(reader.refreshed()) == 12


def test_opening_follows_a_manifest_that_is_replaced_meanwhile(index, monkeypatch):
    stale = [read_manifest(index)]
    xmlsift.remove("d1", index)
    monkeypatch.setattr(snapshot, "read_manifest", lambda folder: stale.pop() if stale else read_manifest(folder))
    assert len(Index.open(index)) == 9


def test_queries_during_writes_never_fail_and_see_whole_updates(tmp_path):
    def write_version(version):
        build([], tmp_path, documents=dict.fromkeys("abc", f"zak vak v{version}k"))

    write_version(0)
    pid, seen = fork(lambda: [write_version(version) for version in range(1, 26)]), set()
    deadline = time.monotonic() + 60
    while "zak vak v25k" not in seen and time.monotonic() < deadline:
        texts = [hit.text for model in MODELS for hit in Index.open(tmp_path).search("zak", model=model)[:3]]
        assert len(set(texts[:3])) == 1
        assert not snapshot.find_damage(tmp_path)
        seen.update(texts)
    assert exit_status(pid) == 0
    assert len(seen) > 2


@pytest.mark.parametrize("name", ["thesis.txt", ".hidden", "my.segment", MANIFEST, "sub/file"])
def test_a_folder_that_is_not_an_index_is_never_touched(tmp_path, name):
    path = write(tmp_path / "mine" / name, "{}")
    for target in (tmp_path / "mine", path):
        with pytest.raises(XmlsiftError):
            build([], target, documents={"d": "zak"})
        with pytest.raises(XmlsiftError):
            xmlsift.remove("d", target)
    assert ([entry for entry in tmp_path.rglob("*") if entry.is_file()], path.read_text()) == ([path], "{}")


def test_other_files_in_an_index_folder_are_left_alone(index):
    notes = [write(index / name, "{}") for name in ("notes.txt", "my.segment", "my.journal")]
    build([], index, remine=True)
    assert all(path.exists() for path in notes)


@pytest.mark.parametrize(("version", "advice"), [(FORMAT + 1, "Upgrade xmlsift"), (0, "build it again")])
def test_another_format_is_neither_read_nor_written(index, version, advice):
    write(index / MANIFEST, json.dumps({"format": version}))
    before = contents(index)
    for action in (Index.open, snapshot.find_damage, lambda folder: build([], folder, remine=True)):
        with pytest.raises(XmlsiftError, match=f"format {version}.*{advice}"):
            action(index)
    assert contents(index) == before


def test_a_changed_stemmer_is_mended_on_opening(index, monkeypatch, caplog):
    monkeypatch.setattr(Analyzer, "fingerprint", lambda _: "another")
    assert Index.open(index).search("zak")  # it still gives every word the same stem
    monkeypatch.setattr(Analyzer, "stems", lambda _, words: [word[:2] for word in words])
    assert not caplog.messages
    for _ in range(2):
        assert Index.open(index).search("zaz", model="bm25")
    assert caplog.messages == [f"migrating {index}, once: the stemmer or stop list for en has changed"]


def test_an_index_may_have_more_files_than_a_process_may_open_by_default(tmp_path):
    def limited():
        resource.setrlimit(resource.RLIMIT_NOFILE, (128, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
        build(write_articles(tmp_path / "docs", 100), tmp_path / "index", memory=TINY_MEMORY)
        assert len(segments(tmp_path / "index")) > 50
        assert len(Index.open(tmp_path / "index").search("zak")) == 10
        assert resource.getrlimit(resource.RLIMIT_NOFILE)[0] == 128

    assert exit_status(fork(limited)) == 0
