"""The errors that xmlsift raises on purpose. Each message names the cause in words meant for users."""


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


class MissingExtraError(XmlsiftError):
    """A feature needs an optional dependency."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(feature, extra)

    def __str__(self) -> str:
        feature, extra = self.args
        return f'{feature} needs the {extra} extra. In the xmlsift checkout, run: pip install ".[{extra}]"'
