"""Runs as INEX submission XML."""

from collections.abc import Iterator
from html import escape

from lxml import etree

from xmlsift.errors import XmlsiftError
from xmlsift.topics.choices import Task

_TASK_NAMES = {
    Task.FOCUSED: "Focused",
    Task.THOROUGH: "Thorough",
    Task.IN_CONTEXT: "RelevantInContext",
    Task.BEST_ENTRY: "BestInContext",
}

FOOTER = "</inex-submission>\n"


def header(name: str, task: Task | None) -> str:
    task_attribute = f' task="{_TASK_NAMES[task]}"' if task else ""
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<inex-submission run-id="{escape(name)}"{task_attribute}>\n'


def topic_element(topic: str, docs: list[str], scores: list[float], places: list[str]) -> str:
    results = [
        f"<result><file>{doc}</file>{place}<rank>{rank}</rank><rsv>{score:.9g}</rsv></result>\n"
        for rank, (doc, score, place) in enumerate(zip(escaped(docs), scores, places, strict=True), 1)
    ]
    return f'<topic topic-id="{escape(topic)}">\n{"".join(results)}</topic>\n'


def escaped(words: list[str]) -> list[str]:
    """Escape many strings without white space in one call."""
    return escape(" ".join(words)).split()


class Submission:
    """A parsed submission, which gives its results as the lines of a column run."""

    def __init__(self, text: str, file: str) -> None:
        self._file = file
        source = text.lstrip()
        self._skipped_lines = text.count("\n", 0, len(text) - len(source))
        parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, remove_comments=True)
        try:
            self._root = etree.fromstring(source.encode(), parser)
        except etree.XMLSyntaxError as error:
            line = (error.lineno or 1) + self._skipped_lines
            raise XmlsiftError(f"{file}, line {line}: malformed XML ({error.msg})") from error
        if etree.QName(self._root).localname != "inex-submission":
            raise self._error(self._root, f"a run in XML starts with <inex-submission>, not <{self._root.tag}>")
        self.name = self._root.get("run-id", "")
        # Task names of 2005 have a prefix, as in CO.Focussed.
        declared = self._root.get("task", "").lower().replace("focussed", "focused")
        self.task = next((task for task, name in _TASK_NAMES.items() if name.lower() in declared), None)

    def rows(self) -> Iterator[tuple[int, str]]:
        for topic in self._root.iter("{*}topic"):
            for position, result in enumerate(topic.iter("{*}result"), 1):
                yield self._line(result), self._row(topic.get("topic-id", ""), position, result)

    def _row(self, topic: str, position: int, result: etree._Element) -> str:
        parts = {str(part.tag).rpartition("}")[2]: part for part in result}
        texts = {tag: (part.text or "").strip() for tag, part in parts.items()}
        if len(parts) < len(result) or not parts.keys() <= {"in", "file", "path", "fol", "rank", "rsv"}:
            raise self._error(result, "a result holds <file>, <path> or <fol>, <rank> and <rsv>, once each")
        rank = texts.get("rank", "0" if "rsv" in texts else str(position))
        score = texts.get("rsv", rank if rank == "0" else f"-{rank}")
        fields = {
            "topic-id": topic,
            "Q0": "Q0",
            "<file>": texts.get("file", ""),
            "<rank>": rank,
            "<rsv>": score,
        }
        fields["run-id"] = "run"
        if "fol" in parts:
            fields |= {name: parts["fol"].get(name, "") for name in ("offset", "length")}
        elif "path" in parts:
            fields["<path>"] = texts["path"]
        for name, value in fields.items():
            if len(value.split()) != 1:
                raise self._error(result, f"this result's {name} is missing or holds white space")
        return " ".join(fields.values())

    def _line(self, element: etree._Element) -> int:
        return int(element.sourceline or 1) + self._skipped_lines  # type: ignore[call-overload,no-any-return]

    def _error(self, element: etree._Element, cause: str) -> XmlsiftError:
        return XmlsiftError(f"{self._file}, line {self._line(element)}: {cause}")
