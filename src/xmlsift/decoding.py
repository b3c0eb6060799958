"""Bytes to text, where the format does not fix an encoding."""

from w3lib.encoding import html_body_declared_encoding, html_to_unicode


def is_utf8(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def decode(data: bytes, is_markup: bool = False) -> str:
    """By its byte-order mark or the markup's declaration; else UTF-8; else Windows-1252. Nothing is guessed."""
    declared = html_body_declared_encoding(data) if is_markup else None
    return html_to_unicode(f"text/html; charset={declared or ('utf-8' if is_utf8(data) else 'cp1252')}", data)[1]
