"""Relevance judgments, of passages (INEX) or of documents (TREC)."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

from xmlsift.errors import UsageError, XmlsiftError
from xmlsift.paths import StrPath
from xmlsift.topics.files import filled, read_text, split_lines, whole_number
from xmlsift.topics.spans import LONGEST_TEXT

_HEADER = re.compile(r"query[-_]id corpus[-_]id score", re.IGNORECASE)
_TREC, _BEIR = ("topic", "0", "doc", "grade"), ("query-id", "corpus-id", "score")


class Judgment(NamedTuple):
    grade: int  # above 0 is relevant; a document with a relevant passage has 1
    best_entry: int = 0
    passages: tuple[tuple[int, int], ...] = ()  # start and end: sorted and disjoint

    @property
    def relevant_chars(self) -> int:
        return sum(end - start for start, end in self.passages)


@dataclass(frozen=True)
class Qrels:
    topics: dict[str, dict[str, Judgment]] = field(repr=False)  # by topic, then by document
    has_passages: bool
    file: str

    def to_dict(self) -> dict[str, dict[str, int]]:
        """Grades by topic and document, as ir_measures takes them."""
        return {topic: {doc: each.grade for doc, each in docs.items()} for topic, docs in self.topics.items()}


QrelsSource = Qrels | StrPath | Mapping[Any, Mapping[Any, int]]


def as_qrels(source: QrelsSource) -> Qrels:
    """From a file, or from grades by topic and document."""
    if isinstance(source, Qrels):
        return source
    if not isinstance(source, Mapping):
        return read_qrels(source)
    topics = {}
    for topic, docs in source.items():
        if not isinstance(docs, Mapping) or not all(isinstance(each, Real) and each % 1 == 0 for each in docs.values()):
            raise UsageError(f"topic {topic} of the judgments must map documents to whole numbers")
        topics[str(topic)] = {str(doc): Judgment(int(grade)) for doc, grade in docs.items()}
    return _checked(topics, False, "the judgments")


def read_qrels(path: StrPath) -> Qrels:
    """Judgments of either kind."""
    rows = [(number, line.split()) for number, line in filled(split_lines(read_text(path)))]
    has_header = bool(rows) and _HEADER.fullmatch(" ".join(rows[0][1])) is not None
    rows = rows[has_header:]
    # BEIR's have no second column. Without their header, a line that has lost its grade must not pass for one.
    is_beir = has_header or all(len(fields) == 3 and fields[1] not in ("0", "Q0") for _, fields in rows[:25])
    has_passages = not is_beir and 2 * sum(len(fields) > 4 for _, fields in rows) > len(rows)
    parse = _passage_judgment if has_passages else partial(_document_judgment, names=_BEIR if is_beir else _TREC)
    topics: dict[str, dict[str, Judgment]] = {}
    for number, fields in rows:
        try:
            judgment = parse(fields)
            topic, doc = fields[0], fields[1 if is_beir else 2]
            if topics.setdefault(topic, {}).setdefault(doc, judgment) != judgment:
                raise ValueError(f"an earlier line judges {doc} differently for topic {topic}")
        except ValueError as error:
            raise XmlsiftError(f"{path}, line {number}: {error}") from None
    return _checked(topics, has_passages, str(path))


def _checked(topics: dict[str, dict[str, Judgment]], has_passages: bool, origin: str) -> Qrels:
    """Passage measures are undefined without relevant text: such topics go."""
    answerable = {topic: docs for topic, docs in topics.items() if any(j.grade > 0 for j in docs.values())}
    if not answerable:
        raise XmlsiftError(f"{origin}: nothing is judged relevant")
    return Qrels(answerable if has_passages else topics, has_passages, origin)


def _document_judgment(fields: list[str], names: tuple[str, ...]) -> Judgment:
    if len(fields) != len(names):
        raise ValueError(f"expected {len(names)} fields ({' '.join(names)}), found {len(fields)}")
    return Judgment(whole_number(fields[-1], "grade", takes_point=True))


def _passage_judgment(fields: list[str]) -> Judgment:
    if len(fields) < 5:
        raise ValueError("expected topic Q0 doc relevant_chars doc_chars [best_entry offset:length ...]")
    stated = whole_number(fields[3], "count of relevant characters")
    whole_number(fields[4], "document's length")
    best_entry = whole_number(fields[5], "best entry point") if len(fields) > 5 else 0
    passages = sorted(map(_passage, fields[6:]))
    judgment = Judgment(int(stated > 0), best_entry, _merged(passages))
    if stated != sum(end - start for start, end in passages) and stated != judgment.relevant_chars:
        raise ValueError(f"{stated} characters are relevant, but the passages hold {judgment.relevant_chars}")
    return judgment


def _passage(text: str) -> tuple[int, int]:
    offset, colon, length = text.partition(":")
    if not colon:
        raise ValueError(f"a passage is offset:length, not {text[:40]!r}")
    start, size = whole_number(offset, "offset"), whole_number(length, "length")
    if not 0 <= start <= start + size <= LONGEST_TEXT:
        raise ValueError(f"passage {text} is out of range")
    return start, start + size


def _merged(passages: list[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    merged: list[tuple[int, int]] = []
    for start, end in passages:
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return tuple(merged)
