"""A file is first cut into pieces, one a document, which is quick. Any process can then read each of them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple, Self

from xmlsift.documents import limits
from xmlsift.documents.settings import DEFAULT_PROFILE
from xmlsift.documents.sources.listing import ReadReport


class Form(Enum):
    XML = auto()
    HTML = auto()
    XHTML = auto()  # XML if it is well formed
    TEXT = auto()
    MARKDOWN = auto()
    DOCX = auto()
    ODT = auto()
    JSON = auto()
    ROW = auto()  # a list of cells


class Frame(NamedTuple):
    """What the pieces of one file, or of one member of an archive, share."""

    path: str
    member: str
    stem: str
    form: Form = Form.XML
    profile: str = DEFAULT_PROFILE
    doctype: bytes = b""
    inherited: tuple[tuple[str, str], ...] = ()  # namespaces and the language, which records take from the root
    columns: tuple[str, ...] = ()
    is_lenient: bool = False  # SGML: in any encoding, with tags left open
    is_doubtful: bool = False  # nothing but its first tag says that it is XML

    @property
    def place(self) -> str:
        return f"{self.path}/{self.member}" if self.member else self.path


class Piece(NamedTuple):
    frame: Frame
    data: Any  # XML in UTF-8, text, or a whole file's bytes, as the form has it
    line: int = 1
    number: int = 0  # of a record, from 1


@dataclass(slots=True)
class Outcome:
    """What the reading of one file met, besides documents. Most meet nothing, and then it takes little memory."""

    failed: bool = False
    broken: tuple[str, ...] = ()  # members that could not be read to their end; "" is the file
    needs: dict[str, int] = field(default_factory=dict)  # the files that its reading depended on, and their states
    includes: tuple[str, ...] = ()  # documents that it pulls in as entities
    deletes: list[str] | None = None  # the ids of the records that it withdraws
    original: str = ""  # the page that it says it is a copy of, or UNKNOWN_ORIGINAL
    unknown_entities: tuple[str, ...] = ()
    documents: int = 0
    digest: int = 0  # of its first bytes

    def withdraw(self, ids: Iterable[str]) -> None:
        self.deletes = self.deletes or []
        self.deletes += ids

    def __iadd__(self, other: "Outcome") -> Self:
        self.failed |= other.failed
        self.broken += other.broken
        self.needs |= other.needs
        self.includes += other.includes
        self.withdraw(other.deletes or ())
        self.original = self.original or other.original
        self.unknown_entities += other.unknown_entities
        self.documents += other.documents
        return self


UNKNOWN_ORIGINAL = "*"


class Log:
    """Where the cutter and the reader say what they met."""

    def __init__(self) -> None:
        self.report, self.outcome = ReadReport(), Outcome()

    def warn(self, frame: Frame, message: str) -> None:
        self.report.warnings.append(f"{frame.place}: {message}")

    def fail(self, frame: Frame, cause: str) -> None:
        """A record is left out."""
        self.outcome.failed = True
        self.report.failures.append(f"{frame.place}: {cause}")

    def give_up(self, frame: Frame, error: Exception) -> None:
        """The rest of a file or member is left out."""
        self.outcome.broken += (frame.member,)
        cause = limits.OUT_OF_MEMORY if isinstance(error, MemoryError) else getattr(error, "strerror", None)
        self.fail(frame, cause or str(error))
