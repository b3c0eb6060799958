"""A JSON object, or a row of a CSV file, as an element for each field."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape

from xmlsift.documents.converters.html import html_fragment
from xmlsift.documents.repair import CONTROLS_TO_SPACES
from xmlsift.documents.supplying import is_surely_html
from xmlsift.errors import DocumentError

_BLANK_LINES = re.compile(r"(\n\s*\n)")


class _Fields(list[tuple[str, object]]):
    """An object's entries. A repeated key loses none of its values."""


# Numbers stay as they were written.
_DECODER = json.JSONDecoder(object_pairs_hook=_Fields, parse_float=str, parse_int=str, parse_constant=str, strict=False)


@lru_cache(1024)
def tag_for(name: str) -> str:
    tag = re.sub(r"[^\w.-]+", "_", name.strip())
    return tag if re.match(r"[^\W\d]", tag) else f"_{tag}"


def json_to_xml(text: str) -> bytes:
    try:
        value = _DECODER.decode(text)
        return row_to_xml(value if isinstance(value, _Fields) else [("value", value)])
    except (ValueError, RecursionError) as error:
        raise DocumentError(f"not JSON: {getattr(error, 'msg', 'it is nested too deeply')}") from None


def row_to_xml(fields: Iterable[tuple[str, object]]) -> bytes:
    return f"<row>{_elements(fields)}</row>".encode(errors="replace").translate(CONTROLS_TO_SPACES)


def _elements(fields: Iterable[tuple[str, object]]) -> str:
    return "".join([_element(tag_for(name), value) for name, value in fields])


def _element(tag: str, value: object) -> str:
    if isinstance(value, str):
        return _text_element(tag, value) if value and not value.isspace() else ""
    if isinstance(value, _Fields):
        return f"<{tag}>{_elements(value)}</{tag}>"
    if isinstance(value, list):
        return "".join([_element(tag, item) for item in value])
    return "" if value is None else f"<{tag}>{str(value).lower()}</{tag}>"


def _text_element(tag: str, text: str) -> str:
    if "<" in text and is_surely_html(text):
        return f"<{tag}>{html_fragment(text).decode()}</{tag}>"
    text = escape(text, quote=False)
    if "\n" not in text and "\r" not in text:
        return f"<{tag}>{text}</{tag}>"
    parts = _BLANK_LINES.split(re.sub("\r\n?", "\n", text))
    if len(parts) > 1:
        parts[::2] = [f"<p>{part}</p>" for part in parts[::2]]
    return f'<{tag} xml:space="preserve">{"".join(parts)}</{tag}>'
