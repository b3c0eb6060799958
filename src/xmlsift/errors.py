"""The errors that xmlsift raises on purpose. Each message names the cause in words meant for users."""

import shlex


class XmlsiftError(Exception):
    """The job could not be done. The `search` program prints the message and exits with status 1."""


class UsageError(XmlsiftError, ValueError):
    """An option or a query makes no sense. The `search` program exits with status 2."""


class DocumentError(XmlsiftError):
    """One document cannot be read. Other documents are not affected."""


class DamagedIndexError(XmlsiftError):
    """A file of the index is not as it was written."""

    def __init__(self, detail: str = "a stored number is out of range") -> None:
        super().__init__(detail)

    def __str__(self) -> str:
        return f"the index is damaged: {self.args[0]}. Run `search check`, or delete the index and build it again"


class StoppedError(XmlsiftError):
    """A query ran past its TimeLimit, or that was cancelled."""


class ModelError(XmlsiftError):
    """A neural model cannot be fetched or used."""


class MissingExtraError(XmlsiftError):
    """A feature needs an optional dependency."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(feature, extra)

    def __str__(self) -> str:
        feature, extra = self.args
        return f'{feature} needs the {extra} extra. In the xmlsift checkout, run: pip install ".[{extra}]"'


class EmptiedError(XmlsiftError):
    """An update would drop all that came from a path, which is far more often a slip than a wish."""

    def __init__(self, path: str, documents: int, cause: str) -> None:
        super().__init__(path, documents, cause)

    def __str__(self) -> str:
        path, documents, cause = self.args
        return (
            f"{path} gives no document now, but the index has {documents:,} from it. {cause} "
            f"Nothing was changed. To drop them, run: search remove --path {shlex.quote(path)}"
        )
