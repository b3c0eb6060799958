"""What a file's name says about it."""

from collections.abc import Iterable
from enum import Enum, auto
from fnmatch import fnmatch
from os.path import basename
from typing import NamedTuple


class Kind(Enum):
    XML = auto()
    HTML = auto()
    TEXT = auto()
    NOTES = auto()  # Markdown and the like: plain text, but only on request
    TAR = auto()
    ZIP = auto()
    OTHER = auto()  # known not to be a document
    UNKNOWN = auto()  # its content decides


_SUFFIXES = {
    Kind.XML: "xml nxml tei dita ditamap dbk docbook rss atom trec sgml sgm",
    Kind.HTML: "html htm xhtml shtml",
    Kind.TEXT: "txt text",
    Kind.NOTES: "md markdown rst",
    Kind.TAR: "tar",
    Kind.ZIP: "zip epub",
    Kind.OTHER: "dtd ent mod xsd rng rnc sch xsl xslt ditaval svg css js json map php py java pdf png jpg "
    "jpeg gif ico tif tiff webp woff woff2 ttf mp3 mp4 inv",
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_SHORT_FORMS = {"tgz": "tar.gz", "tbz2": "tar.bz2", "txz": "tar.xz"}


class Name(NamedTuple):
    stem: str  # less format and compression suffixes
    kind: Kind
    compression: str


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
