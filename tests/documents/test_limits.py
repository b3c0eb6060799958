"""Files past a limit are refused under a memory cap, and large ones within the limits are read."""

import gzip
import sys

import pytest
from documents.reading import found, index_files, search_program, write

import xmlsift
from xmlsift.documents import limits

MANY = 100_000


def swollen(opening, filler, megabytes):
    """A small gzip file that unpacks to this size."""
    return gzip.compress(opening) + gzip.compress(filler * ((1 << 20) // len(filler))) * megabytes


def attributes(count):
    return " ".join(f'a{number}="1"' for number in range(count))


def past_the_limits():
    laughs = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(11))
    long_entity = f'<!ENTITY e "{"x" * MANY}">'
    return {
        "deep.xml": ("<a>" * (limits.MAX_DEPTH + 1) + "</a>" * (limits.MAX_DEPTH + 1), limits.TOO_DEEP),
        "deep.html": ("<div>" * 10 * MANY, limits.TOO_DEEP),
        "deep-lists.html": ("<li><dd>" * MANY, limits.TOO_DEEP),
        "deep-stray-ends.html": ("<div></x>" * MANY, limits.TOO_DEEP),
        "attributes.html": (f"<p {attributes(3 * MANY)}>", limits.TOO_MANY_ATTRIBUTES),
        "elements.xml.gz": (swollen(b"<d>", b"<a/>", 20), limits.TOO_MANY_ELEMENTS),
        "elements.html.gz": (swollen(b"", b"<p>", 20), limits.TOO_MANY_ELEMENTS),
        "elements.txt.gz": (swollen(b"", b"a\n\n", 20), limits.TOO_MANY_ELEMENTS),
        "large.xml.gz": (swollen(b"<d>", b"a ", 4000), limits.TOO_LARGE),
        "large.html.gz": (swollen(b"", b"a ", 4000), limits.TOO_LARGE),
        "large-record.xml.gz": (swollen(b"<dblp><article><!--", b"a ", 4000), limits.TOO_LARGE),
        "inner.zip.gz": (swollen(b"", b"a ", 4000), limits.INNER_ZIP_TOO_LARGE),
        "exponential.xml": (
            f'<!DOCTYPE d [<!ENTITY e0 "ha">{laughs}]><d>&e11;</d>',
            limits.TOO_MUCH_EXPANSION,
        ),
        "quadratic.xml": (f"<!DOCTYPE d [{long_entity}]><d>{'&e;' * MANY}</d>", limits.TOO_MUCH_EXPANSION),
        "loop.xml": ('<!DOCTYPE d [<!ENTITY e "&e;">]><d>&e;</d>', limits.TOO_MUCH_EXPANSION),
        "spread.xml": (
            f"<!DOCTYPE dblp [{long_entity}]><dblp>{('<book>' + '&e;' * 100 + '</book>') * 500}</dblp>",
            limits.TOO_MUCH_EXPANSION,
        ),
    }


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space as Linux does")
def test_files_past_a_limit_are_refused_within_a_gigabyte(tmp_path):
    import resource

    files = past_the_limits()
    folder = write(tmp_path / "files", {name: content for name, (content, _) in files.items()})
    write(folder, {"good.xml": "<p>walrus</p>"})
    done = search_program(
        *("index", folder, "--index", tmp_path / "index", "--workers", 1),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)),
    )
    assert done.returncode == 1
    for name, (_, cause) in files.items():
        assert any(f"/{name}: " in line and cause in line for line in done.stderr.splitlines()), name
    assert found(xmlsift.Index.open(tmp_path / "index"), "walrus") == {"good"}


def test_large_and_odd_files_within_the_limits_are_read(tmp_path):
    depth = limits.MAX_DEPTH - 1
    unknown = "".join(f"&u{number};" for number in range(MANY // 5))
    files = {
        "deep.xml": f"<p>walrus {'a <note>' * depth}{'</note>' * depth}</p>",
        "deep-page.html": "<div>" * (depth - 2) + "walrus",
        "old-table.html": "walrus<table>" + "<tr><td><font size=1>a<td><b>b" * (MANY // 5),
        "attributes.xml": f"<p {attributes(MANY)}>walrus</p>",
        "notes.xml": f"<p>walrus {'a<note>b</note> ' * MANY}</p>",
        "sections.xml": f"<d>{'<s><title>a</title><p>b</p></s>' * (MANY // 5)}<p>walrus</p></d>",
        "numbers.xml": f"<p>walrus{'<i>' * depth}{'1 ' * 5 * MANY}{'</i>' * depth}</p>",
        "unknown.xml": f'<!DOCTYPE p [<!ENTITY e "walrus">]><p>&e;{unknown}</p>',
    }
    index, report = index_files(tmp_path, files, phrases=False)
    assert not report.failures
    hits = [hit.to_dict() for hit in index.search("walrus", per_doc=1)]
    assert {hit["doc"] for hit in hits} == {name.partition(".")[0] for name in files}


@pytest.mark.parametrize("opening", ["<!-- ", "<? ", '"'])
def test_a_prolog_that_never_ends_is_refused(tmp_path, opening):
    assert index_files(tmp_path, {"a.xml": f"<!DOCTYPE d [{opening * (2 * MANY + 1)}]><d/>"})[1].failures
