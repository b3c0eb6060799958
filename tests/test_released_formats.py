"""What a release wrote must open, whole, in every later one. Never regenerate the files under released/."""

import errno
import pickle
import shutil
import time
from pathlib import Path

import pytest
from index_material import exit_status, fork, kill

import xmlsift
from xmlsift.graph.settings import KeywordSettings
from xmlsift.store.snapshot import find_damage

FORMAT_1 = Path(__file__).with_name("released") / "1"


def check_contents(index):
    assert [(hit.doc, hit.path) for hit in index.search("softens", tag="p")] == [("orchard", "/doc[1]/sec[2]/p[1]")]
    for model in ("context", "cosine", "bm25"):
        assert {hit.doc for hit in index.search('"quince tree"', model=model)} == {"orchard", "page"}
    assert [index.search(query)[0].doc for query in ("creees", "苹果", "h1:jam")] == ["verger", "orchard-zh", "page"]
    assert index.search("sugar", unit="passage")[0].text == "Boil the fruit of the quince tree with sugar."
    assert "quince tree" in [phrase.text for phrase in index.phrases()]


def test_an_index_in_format_1_answers_and_can_be_updated(tmp_path):
    folder = shutil.copytree(FORMAT_1 / "index", tmp_path / "index")
    index = xmlsift.Index.open(folder)
    assert list(index) == ["orchard", "orchard-zh", "page", "verger"]
    check_contents(index)
    assert xmlsift.build([], folder, documents={"new": "<p>Damsons</p>"}, remine=True).documents == 5
    check_contents(index.refreshed())


@pytest.mark.parametrize(("text", "label"), [("an apple and a plum", "fruit"), ("a comet and a star", "sky")])
def test_a_classifier_of_version_1_predicts(text, label):
    assert xmlsift.Classifier.load(FORMAT_1 / "classifier.model").predict({"new": text})[0].label == label


def test_a_keyword_model_of_version_1_extracts():
    model = xmlsift.KeywordModel.load(FORMAT_1 / "keywords.model")
    (found,) = xmlsift.keywords({"new": "The damson grows here. The damson harvest fills the barn."}, model=model)
    assert "damson" in found.keywords[0].text


def test_a_model_of_version_1_keeps_its_stop_words_even_when_saved_again(tmp_path):
    xmlsift.KeywordModel.load(FORMAT_1 / "keywords.model").save(tmp_path / "model")
    text, settings = {"new": '<p lang="de">Die Würde der Birne.</p>'}, KeywordSettings(words=True)
    for model, expected in ((None, {"würde", "birne"}), (xmlsift.KeywordModel.load(tmp_path / "model"), {"birne"})):
        assert {word.text for word in xmlsift.keywords(text, settings, model=model)[0].keywords} == expected


def test_it_is_migrated_once_and_says_so(tmp_path, caplog):
    folder = shutil.copytree(FORMAT_1 / "index", tmp_path / "index")
    for _ in range(2):
        assert xmlsift.Index.open(folder).tags()
    assert caplog.messages == [f"migrating {folder}, once: it is in format 1, and the present one is 2"]
    assert not find_damage(folder) and not contents(folder).items() & contents(FORMAT_1 / "index").items()


def test_a_write_migrates_it_first(tmp_path):
    folder = shutil.copytree(FORMAT_1 / "index", tmp_path / "index")
    assert xmlsift.remove("verger", folder).documents == 3
    assert xmlsift.Index.open(folder).search("softens")[0].doc == "orchard"


def test_a_migration_that_fails_leaves_it_as_it_was(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    folder = shutil.copytree(FORMAT_1 / "index", tmp_path / "index")
    monkeypatch.setattr("xmlsift.indexer.migration.write_manifest", fail)
    with pytest.raises(xmlsift.XmlsiftError, match="Nothing is lost"):
        xmlsift.Index.open(folder)
    assert contents(folder) == contents(FORMAT_1 / "index")


def test_a_kill_during_migration_loses_nothing(tmp_path):
    def migrating(name):
        folder = shutil.copytree(FORMAT_1 / "index", tmp_path / name)
        return folder, fork(lambda: xmlsift.Index.open(folder))

    started = time.monotonic()
    assert exit_status(migrating("whole")[1]) == 0
    seconds = time.monotonic() - started
    for step in range(12):
        folder, pid = migrating(str(step))
        time.sleep(seconds * step / 12)
        kill(pid)
        assert not find_damage(folder)
        check_contents(xmlsift.Index.open(folder))


def test_a_read_only_one_is_migrated_in_the_cache(tmp_path, monkeypatch, caplog):
    folder = shutil.copytree(FORMAT_1 / "index", tmp_path / "index")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("os.access", lambda path, _: path != folder)  # permissions would not stop a superuser
    for _ in range(2):
        check_contents(index := xmlsift.Index.open(folder))
    assert len(caplog.messages) == 2 and index.refreshed() is index
    assert len(pickle.loads(pickle.dumps(index))) == 4
    assert contents(folder) == contents(FORMAT_1 / "index")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.stat().st_size}
