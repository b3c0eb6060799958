"""A model ready to run is a folder in the user's cache: an 8-bit ONNX file, a tokenizer, and what to do with them."""

import json
import os
import re
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from xmlsift.errors import ModelError
from xmlsift.paths import cache_folder

GRAPH, TOKENIZER, CARD = "model.onnx", "tokenizer.json", "card.json"

_HUB_NAME = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)?")
_VERSION = 1  # of what preparing makes


class Card(NamedTuple):
    is_reranker: bool
    most_tokens: int
    pooling: str = "mean"  # or cls
    query_prompt: str = ""
    passage_prompt: str = ""


def full_name(name: str | os.PathLike[str]) -> str:
    """A folder by its absolute path, so that an index finds it again from anywhere."""
    return os.path.abspath(name) if os.path.isdir(name) else os.fspath(name)


def prepared(name: str) -> tuple[Path, Card]:
    """Only the first use of a model needs the network, or any library that reads other formats."""
    is_folder = os.path.isdir(name)
    if not is_folder and not _HUB_NAME.fullmatch(name):
        raise ModelError(f"the model {name} is neither a folder nor a name on the Hugging Face hub")
    files = sorted(path for pattern in ("*.*", "*/*.*") for path in Path(name).glob(pattern)) if is_folder else []
    state = [name, _VERSION, *((str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files)]
    folder = cache_folder() / "models" / f"{Path(name).name}-{sha256(ascii(state).encode()).hexdigest()[:12]}"
    if not (folder / CARD).exists():
        from xmlsift.neural.preparing import prepare

        prepare(name, folder)
    try:
        return folder, Card(**json.loads((folder / CARD).read_text("utf-8")))
    except (ValueError, TypeError):
        raise ModelError(f"the copy of {name} is damaged. Delete {folder}") from None
