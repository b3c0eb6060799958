"""Search XML and HTML for the relevant element or passage. See docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from xmlsift.errors import DamagedIndexError, UsageError, XmlsiftError
    from xmlsift.eval.scoring import evaluate
    from xmlsift.index import Index
    from xmlsift.indexer.update import BuildReport, build, remove
    from xmlsift.retriever.hits import Hit, Hits
    from xmlsift.topics.batch import run_topics
    from xmlsift.topics.run_writer import write_run

__version__ = "0.1.0"
__all__ = [
    "BuildReport",
    "DamagedIndexError",
    "Hit",
    "Hits",
    "Index",
    "UsageError",
    "XmlsiftError",
    "build",
    "evaluate",
    "remove",
    "run_topics",
    "write_run",
]

# Imported on first use, so that a program pays only for what it calls.
_MODULES = {
    "errors": "DamagedIndexError UsageError XmlsiftError",
    "eval.scoring": "evaluate",
    "index": "Index",
    "indexer.update": "BuildReport build remove",
    "retriever.hits": "Hit Hits",
    "topics.batch": "run_topics",
    "topics.run_writer": "write_run",
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names.split():
            return globals().setdefault(name, getattr(import_module(f"xmlsift.{module}"), name))
    raise AttributeError(f"module 'xmlsift' has no attribute {name!r}")
