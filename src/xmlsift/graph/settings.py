"""The choices and settings of the graph methods, shared by the command line and the API."""

from dataclasses import dataclass

from xmlsift.errors import UsageError
from xmlsift.options import Checked, Choice, require_range


class Representation(Choice):
    STANDARD = "standard"
    SIMPLE = "simple"
    N_DISTANCE = "n-distance"
    N_SIMPLE = "n-simple"
    ABSOLUTE = "absolute"
    RELATIVE = "relative"
    SECTIONS = "sections"


class Distance(Choice):
    MCS = "mcs"
    WGU = "wgu"
    UGU = "ugu"
    MMCS = "mmcs"
    MMCSN = "mmcsn"


class Centrality(Choice):
    DEGREE = "degree"
    AUTHORITY = "authority"
    HUB = "hub"
    MEAN = "mean"
    MAX = "max"


class Learner(Choice):
    TREE = "tree"
    BAYES = "bayes"
    SVM = "svm"


class Method(Choice):
    KNN = "knn"
    TREE = "tree"
    BAYES = "bayes"
    SVM = "svm"


class Selection(Choice):
    NAIVE = "naive"
    SMART = "smart"
    FIXED = "fixed"


def require_at_least(least: int, **values: float) -> None:
    for name, value in values.items():
        require_range(name.replace("_", "-"), value, least)


@dataclass(frozen=True)
class GraphSettings(Checked):
    representation: Representation = Representation.STANDARD
    nodes: int = 100  # the most frequent terms are kept; 0 keeps all
    reach: int = 2  # the n of n-distance and n-simple

    def __post_init__(self) -> None:
        super().__post_init__()
        require_at_least(0, nodes=self.nodes)
        if not 1 <= self.reach <= 20:
            raise UsageError(f"reach must be from 1 to 20, not {self.reach}")


DEFAULT_GRAPHS = GraphSettings()
DRAWN_GRAPHS = GraphSettings(nodes=30)
HYBRID_GRAPHS = GraphSettings(Representation.SECTIONS, nodes=500)
DEFAULT_DISTANCE = Distance.MMCSN
DEFAULT_LEARNER = Learner.SVM
FOLDS = 10
NEAREST = 10  # similar documents
SUMMARY_WORDS = 40  # how many are scored against summaries


@dataclass(frozen=True)
class KeywordSettings(Checked):
    count: int = 10  # 0: all
    method: Centrality = Centrality.DEGREE
    words: bool = False  # single words instead of keyphrases
    tagger: bool = False
    sentences: int = 0  # of the summary

    def __post_init__(self) -> None:
        super().__post_init__()
        require_at_least(0, n=self.count, summary=self.sentences)


@dataclass(frozen=True)
class MiningSettings(Checked):
    selection: Selection = Selection.NAIVE
    min_share: float = 0.005  # t: SCF must exceed it, under naive and fixed selection
    min_rate: float = 0.1  # c: CR must exceed it, under smart and fixed selection
    max_edges: int = 1
    min_graphs: int = 2  # that hold a sub-graph, in all classes; training lowers it to the smallest class

    def __post_init__(self) -> None:
        super().__post_init__()
        require_at_least(0, min_rate=self.min_rate, max_edges=self.max_edges)
        require_at_least(1, min_graphs=self.min_graphs)
        if not 0 <= self.min_share < 1:
            raise UsageError(f"min-share must be at least 0 and below 1, not {self.min_share}")


@dataclass(frozen=True)
class ClassifierSettings(Checked):
    method: Method = Method.SVM
    graph: GraphSettings | None = None  # by default, what suits the method
    mining: MiningSettings = MiningSettings()
    distance: Distance = DEFAULT_DISTANCE
    neighbours: int = 10

    def __post_init__(self) -> None:
        super().__post_init__()
        require_at_least(1, k=self.neighbours)

    @property
    def graphs(self) -> GraphSettings:
        return self.graph or (DEFAULT_GRAPHS if self.method is Method.KNN else HYBRID_GRAPHS)


@dataclass(frozen=True)
class ClusterSettings(Checked):
    graph: GraphSettings = GraphSettings(Representation.RELATIVE)
    distance: Distance = DEFAULT_DISTANCE
    seed: int = 0
    starts: int = 10
    sample: int = 5000  # medians are sought among this many documents at most

    def __post_init__(self) -> None:
        super().__post_init__()
        require_at_least(0, seed=self.seed)
        require_at_least(1, starts=self.starts, sample=self.sample)


DEFAULT_KEYWORDS = KeywordSettings()
DEFAULT_CLASSIFIER = ClassifierSettings()
DEFAULT_CLUSTERING = ClusterSettings()
