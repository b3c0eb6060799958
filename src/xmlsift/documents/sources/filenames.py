"""What a file's name says about it."""

from collections.abc import Iterable
from enum import Enum, auto
from fnmatch import fnmatch
from functools import lru_cache
from os.path import basename
from typing import NamedTuple


class Kind(Enum):
    XML = auto()
    HTML = auto()
    XHTML = auto()
    TEXT = auto()
    SGML = auto()
    NOTES = auto()  # reStructuredText: plain text, but only on request
    MARKDOWN = auto()
    JSON_LINES = auto()
    JSON = auto()  # mostly settings or data, so its content decides
    CSV = auto()
    TSV = auto()
    DOCX = auto()
    ODT = auto()
    TAR = auto()
    ZIP = auto()
    OTHER = auto()  # known not to be a document
    UNKNOWN = auto()  # its content decides


_SUFFIXES = {
    Kind.XML: "xml nxml tei dita ditamap dbk docbook rss atom alto",
    Kind.SGML: "trec sgml sgm",
    Kind.HTML: "html htm shtml",
    Kind.XHTML: "xhtml",
    Kind.TEXT: "txt text",
    Kind.NOTES: "rst",
    Kind.MARKDOWN: "md markdown mdown",
    Kind.JSON_LINES: "jsonl ndjson",
    Kind.JSON: "json",
    Kind.CSV: "csv",
    Kind.TSV: "tsv tab",
    Kind.DOCX: "docx docm",
    Kind.ODT: "odt",
    Kind.TAR: "tar",
    Kind.ZIP: "zip epub",
    Kind.OTHER: "dtd ent mod xsd rng rnc sch xsl xslt ditaval svg css js map php py java pdf png jpg "
    "jpeg gif ico tif tiff webp woff woff2 ttf mp3 mp4 inv",
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_SHORT_FORMS = {"tgz": "tar.gz", "tbz2": "tar.bz2", "txz": "tar.xz"}


class Name(NamedTuple):
    stem: str  # less format and compression suffixes
    kind: Kind
    compression: str


@lru_cache(8)  # the steps of reading a file each ask
def parse_name(path: str) -> Name:
    name = basename(path)
    stem, _, suffix = name.rpartition(".")
    if suffix.lower() in _SHORT_FORMS:
        return parse_name(f"{stem}.{_SHORT_FORMS[suffix.lower()]}")
    if stem and suffix.lower() in ("gz", "bz2", "xz"):
        return parse_name(stem)._replace(compression=suffix.lower())
    kind = _KINDS.get(suffix.lower()) if stem else None
    return Name(stem, kind, "") if kind else Name(name, Kind.UNKNOWN, "")


def matches(path: str, patterns: Iterable[str]) -> bool:
    """Whether a glob matches the path or any tail of it, such as its name. `*` crosses folders."""
    return any(fnmatch(path, pattern) or fnmatch(path, f"*/{pattern.removeprefix('**/')}") for pattern in patterns)
