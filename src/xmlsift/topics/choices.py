"""The named choices of an experiment, shared by the command line and the API."""

from xmlsift.options import Choice


class Field(Choice):
    TITLE = "title"
    PHRASETITLE = "phrasetitle"
    CASTITLE = "castitle"
    DESCRIPTION = "description"


class Task(Choice):
    FOCUSED = "focused"
    THOROUGH = "thorough"
    IN_CONTEXT = "in-context"
    BEST_ENTRY = "best-entry"

    @property
    def ranks_articles(self) -> bool:
        return self in (Task.IN_CONTEXT, Task.BEST_ENTRY)

    @property
    def forbids_overlap(self) -> bool:
        return self in (Task.FOCUSED, Task.IN_CONTEXT)


class RunFormat(Choice):
    FOL = "fol"
    XPATH = "xpath"
    TREC = "trec"
    INEX = "inex"


class FusionMethod(Choice):
    RRF = "rrf"
    COMBSUM = "combsum"
    COMBMNZ = "combmnz"
