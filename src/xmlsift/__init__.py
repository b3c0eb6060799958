"""Search XML and HTML for the relevant element or passage. See docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Each name is imported on first use, so that a program pays only for what it calls.
_MODULES = {
    "errors": "DamagedIndexError StoppedError UsageError XmlsiftError",
    "eval.scoring": "evaluate",
    "fusion": "fuse",
    "graph.classification": "Classifier evaluate_classifier train_classifier",
    "graph.clustering": "cluster",
    "graph.graph": "graphs",
    "graph.keywords": "keywords",
    "graph.keywords.supervised": "KeywordModel train_keywords",
    "index": "Index",
    "indexer.update": "BuildReport build remove",
    "kernels.deadlines": "TimeLimit",
    "retriever.counting": "Count",
    "retriever.models.ranker": "Ranker",
    "retriever.results.concordance": "Concordance Line",
    "retriever.results.hit": "Hit",
    "retriever.results.hits": "Hits",
    "retriever.results.quoting": "Quotation",
    "topics.batch": "run_topics",
    "topics.run_writer": "write_run",
    "tuning.tune": "Tuning tune",
}

if TYPE_CHECKING:
    from xmlsift.errors import DamagedIndexError as DamagedIndexError
    from xmlsift.errors import StoppedError as StoppedError
    from xmlsift.errors import UsageError as UsageError
    from xmlsift.errors import XmlsiftError as XmlsiftError
    from xmlsift.eval.scoring import evaluate as evaluate
    from xmlsift.fusion import fuse as fuse
    from xmlsift.graph.classification import Classifier as Classifier
    from xmlsift.graph.classification import evaluate_classifier as evaluate_classifier
    from xmlsift.graph.classification import train_classifier as train_classifier
    from xmlsift.graph.clustering import cluster as cluster
    from xmlsift.graph.graph import graphs as graphs
    from xmlsift.graph.keywords import keywords as keywords
    from xmlsift.graph.keywords.supervised import KeywordModel as KeywordModel
    from xmlsift.graph.keywords.supervised import train_keywords as train_keywords
    from xmlsift.index import Index as Index
    from xmlsift.indexer.update import BuildReport as BuildReport
    from xmlsift.indexer.update import build as build
    from xmlsift.indexer.update import remove as remove
    from xmlsift.kernels.deadlines import TimeLimit as TimeLimit
    from xmlsift.retriever.counting import Count as Count
    from xmlsift.retriever.models.ranker import Ranker as Ranker
    from xmlsift.retriever.results.concordance import Concordance as Concordance
    from xmlsift.retriever.results.concordance import Line as Line
    from xmlsift.retriever.results.hit import Hit as Hit
    from xmlsift.retriever.results.hits import Hits as Hits
    from xmlsift.retriever.results.quoting import Quotation as Quotation
    from xmlsift.topics.batch import run_topics as run_topics
    from xmlsift.topics.run_writer import write_run as write_run
    from xmlsift.tuning.tune import Tuning as Tuning
    from xmlsift.tuning.tune import tune as tune
else:
    __all__ = [name for names in _MODULES.values() for name in names.split()]

    def __getattr__(name: str) -> Any:
        for module, names in _MODULES.items():
            if name in names.split():
                return globals().setdefault(name, getattr(import_module(f"xmlsift.{module}"), name))
        raise AttributeError(f"module 'xmlsift' has no attribute {name!r}")
