"""Topic files: INEX XML, TREC SGML, JSON Lines, and `id text` lines.

A file is cut into topics before any is parsed, so that a broken topic costs only itself.
"""

import html
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from xmlsift.errors import XmlsiftError
from xmlsift.paths import StrPath
from xmlsift.topics.choices import Field
from xmlsift.topics.files import filled, is_markup, read_text, split_lines


@dataclass(frozen=True)
class Topic:
    """An information need. A field that the topic lacks is empty."""

    id: str
    title: str = ""
    phrasetitle: str = ""
    castitle: str = ""
    description: str = ""
    inex: bool = False

    def text(self, field: Field | str) -> str:
        return str(getattr(self, Field(field)))


class Topics(NamedTuple):
    topics: list[Topic]
    problems: list[str]  # for each topic or file left out: where it is, and why


class _Entry(NamedTuple):
    """A topic that has been found but not yet parsed."""

    line: int
    id: str
    parse: Callable[[str], Topic]  # takes the id; raises ValueError with the cause


def read_topics(path: StrPath) -> Topics:
    """The topics of a file or a folder, in their order. Raises only if there is no good one."""
    topics: dict[str, Topic] = {}
    problems = []
    for file in _topic_files(Path(path)):
        try:
            entries = _entries(file)
        except XmlsiftError as error:
            problems.append(str(error))
            continue
        for entry in entries:
            try:
                if entry.id in topics:
                    raise ValueError("an earlier topic has the same id")
                topics[entry.id] = _parsed(entry)
            except ValueError as error:
                problems.append(f"{file}, line {entry.line}: topic {entry.id or '?'} is left out: {error}")
    if not topics:
        raise XmlsiftError(problems[0] if problems else f"{path}: no topic files in this folder")
    return Topics(list(topics.values()), problems)


def _topic_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.rglob("[!.]*") if file.is_file())
    # Folders of INEX topics come with a DTD and notes.
    return [file for file in files if file.suffix.lower() == ".xml"] or files


def _entries(file: Path) -> list[_Entry]:
    text = read_text(file)
    if _TREC_START.search(text) or _XML_START.search(text) or is_markup(text):
        text = _COMMENT.sub(lambda found: found["cdata"] or "\n" * found[0].count("\n"), text)
        entries = list(_xml_entries(text)) or list(_trec_entries(text))
    else:
        entries = list(_json_entries(text) if text.lstrip().startswith(("{", "[")) else _line_entries(text))
    if not entries:
        raise XmlsiftError(f"{file}: no topics found; expected INEX XML, TREC topics, JSON Lines or `id text` lines")
    return entries


def _parsed(entry: _Entry) -> Topic:
    if len(entry.id.split()) != 1:
        raise ValueError("its id holds white space" if entry.id else "it has no id")
    topic = entry.parse(entry.id)
    if not any(topic.text(field) for field in Field):
        raise ValueError("it has no text")
    return topic


def _pieces(text: str, start_tag: re.Pattern[str]) -> Iterator[tuple[int, re.Match[str], str]]:
    """Each start tag with its line and the text from it to the next one."""
    starts = list(start_tag.finditer(text))
    line, counted = 1, 0
    for start, following in zip(starts, [*starts[1:], None], strict=False):
        line += text.count("\n", counted, start.start())
        counted = start.start()
        yield line, start, text[counted : following.start() if following else None]


def _tidy(text: str) -> str:
    return " ".join(text.split())


# INEX: <topic id>, <inex_topic topic_id> and <INEX-Topic topic-id>. TREC's web tracks: <topic number>.

_CDATA = r"(?P<cdata><!\[CDATA\[.*?\]\]>)"
_COMMENT = re.compile(rf"{_CDATA}|<!--.*?-->", re.DOTALL)
_REFERENCE = re.compile(rf"{_CDATA}|&(?!(?:lt|gt|amp|quot|apos);)(?P<name>[\w.-]+);", re.DOTALL)
_DECLARATION = re.compile(r"""<!ENTITY\s+([\w.-]+)\s+(["'])(.{0,1000}?)\2""", re.DOTALL)
_XML_START = re.compile(r"<((?:inex[-_])?topic)(?=[\s>/])[^<>]*", re.IGNORECASE)
_XML_ID = re.compile(r"""\s(id|topic[-_]id|number)\s*=\s*(?:"([^"]*)|'([^']*)|(\S+))""", re.IGNORECASE)


def _xml_entries(text: str) -> Iterator[_Entry]:
    entities = {name: value for name, _, value in _DECLARATION.findall(text)}
    for line, start, piece in _pieces(text, _XML_START):
        found = _XML_ID.search(start[0])
        topic_id = html.unescape(found[2] or found[3] or found[4] or "").strip() if found else ""
        end = re.search(rf"</{start[1]}\s*>", piece)
        source = _expanded(piece[: end.end()] if end else piece, entities)
        yield _Entry(line, topic_id, partial(_xml_topic, source, not found or found[1] != "number"))


def _expanded(source: str, entities: dict[str, str]) -> str:
    """Replace the file's own entities, and HTML's. XML's five keep their meaning, whatever a DTD says."""

    def replacement(found: re.Match[str]) -> str:
        if found["cdata"]:
            return found[0]
        value = html.unescape(entities.get(found["name"], found[0]))
        return value if value == found[0] else html.escape(value)

    return _REFERENCE.sub(replacement, source)


def _xml_topic(source: str, inex: bool, topic_id: str) -> Topic:
    try:
        element = etree.fromstring(source)  # a lone element has no DTD, so it can point to nothing
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+(, column \d+)?", "", error.msg)
        raise ValueError(f"malformed XML ({cause})") from error
    fields = {etree.QName(child).localname.lower(): _words(child) for child in element.iterchildren("*")}
    title = fields.get("title") or fields.get("query", "")
    # Until 2004, a structured query stood in the title.
    castitle = fields.get("castitle") or (title if title.startswith("//") else "")
    return Topic(topic_id, title, fields.get("phrasetitle", ""), castitle, fields.get("description", ""), inex)


def _words(field: etree._Element) -> str:
    # The titles of 2002 mix content words (cw) with the names of elements.
    return _tidy(" ".join(str(part.xpath("string()")) for part in field.findall("cw") or [field]))


# TREC: <top> with <num>, <title> and <desc>, closed or not; or <DOC> with <DOCNO> and bare text.

_TREC_START = re.compile(r"<(top|doc)(?:\s[^<>]*)?>", re.IGNORECASE)
_TREC_TAG = re.compile(r"<(/?[a-z][\w-]*)(?:\s+[\w:-]+=[^<>]*|\s*)>", re.IGNORECASE)
_TREC_LABEL = re.compile(r"^(?:Topic|Description) ?: ?", re.IGNORECASE)
# TREC's judgments call "Number: 051" topic 51.
_TREC_NUMBER = re.compile(r"^Number ?: ?(?:0+(?=\d+$))?", re.IGNORECASE)


def _trec_entries(text: str) -> Iterator[_Entry]:
    for line, _, piece in _pieces(text, _TREC_START):
        _, *parts = _TREC_TAG.split(piece)
        fields = _trec_fields(parts[::2], parts[1::2])
        if "docno" in fields:
            topic_id, _, fields["title"] = fields["docno"].partition(" ")
        else:
            topic_id = _TREC_NUMBER.sub("", fields.get("num", ""))
        title, description = (_TREC_LABEL.sub("", fields.get(tag, "")) for tag in ("title", "desc"))
        yield _Entry(line, topic_id, partial(Topic, title=title, description=description))


def _trec_fields(tags: list[str], texts: list[str]) -> dict[str, str]:
    """A field runs to the next field; other tags are only markup within it."""
    fields: dict[str, str] = {}
    current = ""
    for tag, text in zip(map(str.lower, tags), texts, strict=True):
        if tag in _TREC_BOUNDS and (current != "docno" or tag == "/doc"):
            current = tag
        fields[current] = f"{fields.get(current, '')} {text}"
    return {tag: _tidy(html.unescape(text)) for tag, text in fields.items()}


_TREC_FIELDS = ("num", "title", "desc", "narr", "head", "dom", "smry", "con", "fac", "def", "top", "doc")
_TREC_BOUNDS = {"docno", *_TREC_FIELDS, *(f"/{tag}" for tag in _TREC_FIELDS)}


# JSON Lines, as BEIR and ir_datasets write them.

_ID_KEYS, _TEXT_KEYS = ("_id", "query_id", "qid", "id"), ("text", "query", "title", "question")


def _json_entries(text: str) -> Iterator[_Entry]:
    """A record a line, or a list of records."""
    if isinstance(whole := _json_of(text), list):
        entries = [_json_entry(1, record) for record in whole]
    else:
        entries = [_json_entry(number, _json_of(line)) for number, line in filled(split_lines(text))]
    return iter(entries if any(entry.id for entry in entries) else ())


def _json_of(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _json_entry(number: int, record: object) -> _Entry:
    fields = record if isinstance(record, dict) else {}
    topic_id, title, description = (
        next((_tidy(str(fields[key])) for key in keys if isinstance(fields.get(key), str | int)), "")
        for keys in (_ID_KEYS, _TEXT_KEYS, ("description",))
    )
    return _Entry(number, topic_id, partial(Topic, title=title, description=description))


# Lines: an id, then white space or (after a number) punctuation, then the title.

_LINE = re.compile(r"\s*(?:(\d+)(?:[:,;]|\.\s)|(\S+))(.*)")


def _line_entries(text: str) -> Iterator[_Entry]:
    lines = [(number, found) for number, line in filled(split_lines(text)) if (found := _LINE.match(line))]
    ids = [found[1] or found[2] for _, found in lines]
    numbered = [any(map(str.isdigit, topic_id)) for topic_id in ids]
    # Among numbered lines, one that starts with a plain word is a heading or has lost its id.
    needs_number = 2 * sum(numbered) >= len(ids)
    for (number, found), topic_id, has_number in zip(lines, ids, numbered, strict=True):
        known_id = topic_id if has_number or not needs_number else ""
        yield _Entry(number, known_id, partial(Topic, title=_tidy(found[3])))
