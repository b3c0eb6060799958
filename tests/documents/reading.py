"""Small collections on disk and in memory, and ways to read and search them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import xmlsift
from xmlsift.documents.reader import Reader
from xmlsift.documents.settings import ReadSettings, builtin_profiles
from xmlsift.documents.sources.listing import memory_file

FILLER = "Further remarks on unrelated matters follow here, at about the length that a real paragraph has."
# Those that the converters write for stay.
NO_PROFILES = {name: builtin_profiles()[name] for name in ("default", "html", "text", "rows", "office")}


def page(body, head=""):
    return f"<!DOCTYPE html><html><head><title>Ponds</title>{head}</head><body>{body}</body></html>"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def index_files(tmp_path, files, **options):
    """The index of these files, in `tmp_path / "files"`, and the report of building it."""
    report = xmlsift.build([write(tmp_path / "files", files)], tmp_path / "index", workers=1, **options)
    return xmlsift.Index.open(tmp_path / "index"), report


def index_of(tmp_path, documents, **options):
    """The index of one document named `doc`, or of several by id."""
    documents = documents if isinstance(documents, dict) else {"doc": documents}
    report = xmlsift.build([], tmp_path / "index", documents=documents, workers=1, **options)
    assert not report.failures
    return xmlsift.Index.open(tmp_path / "index")


def found(index, query):
    return {hit.doc for hit in index.search(query, 1000, unit="article")}


def marked(hit):
    return [hit.text[start:end] for start, end in hit.highlights]


def read(content, **settings):
    """The documents in some bytes or text, and the report of reading them."""
    reader = Reader(ReadSettings(**settings))
    return [document for _, document in reader.read(memory_file("doc", content))], reader.report


def search_program(*arguments, **options):
    command = [sys.executable, "-m", "xmlsift", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert "Traceback" not in done.stderr
    return done


def data_set(name):
    folder = Path(os.environ.get("XMLSIFT_DATA", "")) / name
    if "XMLSIFT_DATA" not in os.environ or not folder.is_dir():
        pytest.skip(f"$XMLSIFT_DATA has no {name}")
    return folder


def resolve(root, path):
    """The lxml element at a path of local names."""
    steps = (step.rstrip("]").split("[") for step in path.split("/")[1:])
    [element] = root.xpath("".join(f"/*[local-name()='{name}'][{number}]" for name, number in steps))
    return element


def extent(element):
    """An lxml element's offset and length in the concatenation of all text nodes."""
    before = element.xpath("ancestor-or-self::*/preceding-sibling::node()/descendant-or-self::text()")
    return sum(map(len, before)), len(element.xpath("string()"))
