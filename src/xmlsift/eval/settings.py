"""What an evaluation can be asked to do differently. The defaults stand here, once."""

from dataclasses import dataclass

from xmlsift.errors import UsageError
from xmlsift.options import Checked, Choice


class PairedTest(Choice):
    T = "t"
    WILCOXON = "wilcoxon"
    RANDOMISATION = "randomisation"


class TableFormat(Choice):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"
    LATEX = "latex"


@dataclass(frozen=True)
class Settings(Checked):
    skip_missing: bool = False  # inex_eval's rule: average over the judged topics that the run has
    beta: float = 0.25  # of the in-context F-score
    entry_reach: int = 500  # the distance at which a best-entry result stops scoring
    test: PairedTest = PairedTest.T
    alpha: float = 0.05

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.beta <= 1000:
            raise UsageError(f"beta must be from 0 to 1000, not {self.beta}")
        if self.entry_reach < 1:
            raise UsageError(f"the entry reach must be at least 1 character, not {self.entry_reach}")
        if not 0 < self.alpha < 1:
            raise UsageError(f"alpha must be between 0 and 1, not {self.alpha}")

    @property
    def fate_of_missing(self) -> str:
        return "left out" if self.skip_missing else "counted as zero"
