import os
import signal
from pathlib import Path

import pytest

import xmlsift
from xmlsift import sample

# A shell starts background jobs with Ctrl-C ignored, and the programs that the tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def sample_index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample") / "index"
    xmlsift.build([sample.DOCUMENTS], folder)
    return xmlsift.Index.open(folder)


@pytest.fixture
def index_of(tmp_path):
    """Makes an index of documents given by id."""
    folders = (tmp_path / f"index-{number}" for number in range(10**6))

    def make(documents, **options):
        folder = next(folders)
        report = xmlsift.build([], folder, documents=documents, workers=1, **options)
        assert report.failures == []
        return xmlsift.Index.open(folder)

    return make


@pytest.fixture(scope="session")
def real_set(tmp_path_factory):
    """The folder and the index of a data set under $XMLSIFT_DATA, or of a folder in one, built once."""
    indexes = {}

    def get(name):
        folder = Path(os.environ.get("XMLSIFT_DATA", "")) / name
        if "XMLSIFT_DATA" not in os.environ or not folder.is_dir():
            pytest.skip(f"needs {name} under $XMLSIFT_DATA")
        if name not in indexes:
            target = tmp_path_factory.mktemp("real") / "index"
            assert xmlsift.build([folder / "docs" if (folder / "docs").is_dir() else folder], target).failures == []
            indexes[name] = xmlsift.Index.open(target)
        return folder, indexes[name]

    return get
