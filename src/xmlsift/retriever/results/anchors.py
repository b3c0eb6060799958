"""Addresses of a hit for other programs: an anchor for a browser, and an XPath for an XML library."""

import re

import numpy as np

from xmlsift.documents import roles
from xmlsift.text.analysis import Text

_STEP = re.compile(r"/([^/\[]+)")


def nearest_anchor(text: Text, word: int) -> str | None:
    """The last id, or name of an `a`, that is set at or before a word.

    From the main text, those in headers, navigation and scripts lead nowhere useful.
    """
    if word >= len(text.tokens):
        return None
    document, elements, at = text.document, text.document.elements, text.sources[text.tokens["start"][word]]
    is_minor, holds = elements["zone"] == roles.MINOR_ZONE, (elements["start"] <= at) & (at < elements["end"])
    is_useful = (elements["start"] <= at) & (elements["flow"] != roles.SKIP)
    if not is_minor[holds][-1:].any():
        is_useful &= holds | ~is_minor
    is_identified = elements["traits"] & (roles.IDENTIFIED | roles.SUPPLIED) == roles.IDENTIFIED
    for element in np.flatnonzero(is_useful & is_identified)[::-1].tolist():
        attributes = document.attributes(element)
        anchor = attributes.get("id") or (document.name(element) == "a" and attributes.get("name"))
        if anchor and element:
            return anchor
    return None


def xpath_of(path: str) -> str:
    """A path goes by local names, which XPath can only say at length."""
    return _STEP.sub(r"/*[local-name()='\1']", path)
