"""A large file of records is read in shares, side by side, and resumes where it was stopped."""

import json

import pytest
from index_material import orphans, write

from xmlsift import Index, build
from xmlsift.indexer import batches
from xmlsift.indexer.journal import Journal

COUNT = 900
FORMS = {
    "all.jsonl": ("", lambda number: json.dumps({"text": f"pond{number} newt"}) + "\n", "{bad\n", ""),
    "all.xml": ("<all>\n", "<record><text>pond{} newt</text></record>\n".format, "<record><a></record>\n", "</all>"),
}


@pytest.fixture(params=FORMS)
def file(request, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "_SMALL_JOB", 1000)
    start, record, bad, end = FORMS[request.param]
    records = [bad if number == 500 else record(number) for number in range(1, COUNT + 1)]
    write(tmp_path / request.param, start + "".join(records) + end)
    return tmp_path / request.param


def assert_whole(folder, report):
    index = Index.open(folder)
    expected = {f"all-{number}": f"pond{number} newt" for number in range(1, COUNT + 1) if number != 500}
    assert {doc: index.show(doc) for doc in index} == expected
    assert [": line 50" in failure for failure in report.failures] == [True] and not orphans(folder)


def test_every_worker_has_a_share(file, tmp_path):
    assert_whole(tmp_path / "index", build(file, tmp_path / "index", workers=2))
    assert Index.open(tmp_path / "index").info()["segments"] > 1


def test_an_interrupted_file_resumes_even_with_other_resources(file, tmp_path, monkeypatch):
    write_journal, pieces, stop = Journal.write, [], 2

    def counting(journal, batch):
        if len(pieces) == stop:
            raise KeyboardInterrupt
        write_journal(journal, batch)
        pieces.append(batch.pieces[1])

    monkeypatch.setattr(Journal, "write", counting)
    with pytest.raises(KeyboardInterrupt):
        build(file, tmp_path / "index", workers=2, memory="32K")
    stop = None
    assert_whole(tmp_path / "index", build(file, tmp_path / "index", workers=1))
    assert sum(pieces) == COUNT and len(pieces) > 2
