"""What a web page says about being a copy of another."""

import os
import re
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import unquote, urlsplit

from xmlsift.documents.document import Document, start_tag_attributes
from xmlsift.documents.sources.pieces import UNKNOWN_ORIGINAL

_NOTICE = re.compile(rb"<(?:meta|link)\s[^<>]*?(?:noindex|canonical)", re.IGNORECASE)


def original_of(page: Document) -> str:
    """The path of its canonical address; UNKNOWN_ORIGINAL if it asks not to be indexed; or nothing."""
    original = ""
    for notice in _NOTICE.finditer(page.xml, 0, max(page.xml.find(b"<body"), 0)):
        attributes = {name: value.strip() for name, value in start_tag_attributes(page.xml, notice.start())[0].items()}
        if attributes.get("name", "").lower() == "robots" and "noindex" in attributes.get("content", "").lower():
            return UNKNOWN_ORIGINAL
        if attributes.get("rel", "").lower() == "canonical" and "//[" not in attributes.get("href", "//["):
            address = urlsplit(attributes["href"])
            original = unquote(address.path) or ("/" if address.netloc else "")
    return original


def possible_files(address: str, page: str) -> Iterator[str]:
    """The files that a page may mean by an address, the likeliest first. Where the site's root lies is not known."""
    folders = [os.path.dirname(page)]
    while address.startswith("/") and os.path.dirname(folders[-1]) != folders[-1]:
        folders.append(os.path.dirname(folders[-1]))
    steps = address.strip("/").split("/")
    for first in range(len(steps) + 1 if address.startswith("/") else 1):
        for folder in folders:
            path = os.path.normpath(os.path.join(folder, *steps[first:]))
            yield from (path, f"{path}.html", os.path.join(path, "index.html"))


def shared_text(copy: str, original: str) -> float:
    """The share of a text's pairs of words that another has."""
    own, other = (set(pairwise(text.split())) for text in (copy, original))
    return len(own & other) / len(own) if own else 1.0
