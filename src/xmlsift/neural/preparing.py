"""Fetches a model from the Hugging Face hub or a folder, and makes it ready to run. No code of the model's is run."""

import json
import logging
import shutil
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from xmlsift.errors import MissingExtraError, ModelError, XmlsiftError
from xmlsift.neural.cache import CARD, GRAPH, TOKENIZER, Card

_log = logging.getLogger("xmlsift")

_GRAPHS = ("onnx/model.onnx", "model.onnx")
_WEIGHTS = "model.safetensors"
_SETTINGS = (
    "config.json",
    TOKENIZER,
    "modules.json",
    "1_Pooling/config.json",
    "config_sentence_transformers.json",
)
_MOST_TOKENS = 256  # attention takes time with the square of this
_KNOWN_STEPS = ("Transformer", "Pooling", "Normalize")


def prepare(name: str, target: Path) -> None:
    """The target appears whole or not at all."""
    try:
        from onnxruntime.quantization import QuantType, quantize_dynamic
    except ImportError:
        raise MissingExtraError("A neural model", "neural") from None
    source = Path(name) if Path(name).is_dir() else _downloaded(name)
    target.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch, _as_model_errors(f"cannot use the model {name}"):
        card, draft = _card_of(source), Path(scratch, "model")
        draft.mkdir()
        shutil.copyfile(source / TOKENIZER, draft / TOKENIZER)
        graph = next((source / each for each in _GRAPHS if (source / each).exists()), None)
        _log.warning("making an 8-bit copy of %s, once, in %s", name, target)
        with _quietly():
            floats = Path(scratch, GRAPH)
            shutil.copyfile(graph, floats) if graph else _export(name, source, card.is_reranker, floats)
            # Seven bits keep sums from overflowing on processors without VNNI.
            quantize_dynamic(floats, draft / GRAPH, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
        (draft / CARD).write_text(json.dumps(card._asdict()), "utf-8")
        with suppress(OSError):  # another process came first
            draft.rename(target)


@contextmanager
def _as_model_errors(opening: str) -> Iterator[None]:
    """These libraries raise errors of every kind."""
    try:
        yield
    except (XmlsiftError, MemoryError):
        raise
    except Exception as error:
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
        raise ModelError(f"{opening}: {cause}") from error


@contextmanager
def _quietly() -> Iterator[None]:
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    handlers = list(logging.root.handlers)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
        logging.root.handlers[:] = handlers  # the quantiser adds one, which would show every message in its form


def _downloaded(name: str) -> Path:
    try:
        from huggingface_hub import hf_hub_download, list_repo_files
    except ImportError:
        raise MissingExtraError("A neural model", "neural") from None
    with _as_model_errors(f"cannot fetch the model {name} from the Hugging Face hub"):
        files = list_repo_files(name)
        weights = next((each for each in (*_GRAPHS, _WEIGHTS) if each in files), None)
        if weights is None or not {"config.json", TOKENIZER}.issubset(files):
            raise ModelError(f"the model {name} needs config.json, {TOKENIZER}, and {_GRAPHS[0]} or {_WEIGHTS}")
        if weights == _WEIGHTS:
            _torch(name)  # before a long download
        _log.warning("fetching %s from the Hugging Face hub, once: %s, its tokenizer and its settings", name, weights)
        paths = {each: hf_hub_download(name, each) for each in (*_SETTINGS, weights) if each in files}
    return Path(paths["config.json"]).parent


def _card_of(source: Path) -> Card:
    """As sentence-transformers saves it."""

    def read(file: str) -> Any:
        return json.loads((source / file).read_text("utf-8")) if (source / file).exists() else {}

    if missing := [file for file in ("config.json", TOKENIZER) if not (source / file).exists()]:
        raise ValueError(f"it has no {missing[0]}")
    config, pooling = read("config.json"), read("1_Pooling/config.json")
    most = min(_MOST_TOKENS, config.get("max_position_embeddings", _MOST_TOKENS))
    if any(name.endswith("ForSequenceClassification") for name in config.get("architectures") or ()):
        if len(config.get("id2label", "01")) != 1:
            raise ValueError("it classifies texts, and gives no single score")
        return Card(True, most)
    steps = [module["type"].rpartition(".")[2] for module in read("modules.json")]
    modes = [
        key.removeprefix("pooling_mode_") for key, value in pooling.items() if value is True and "pooling_mode_" in key
    ]
    mode = str(pooling.get("pooling_mode") or "+".join(modes) or "mean").removesuffix("_tokens").removesuffix("_token")
    if others := [step for step in steps if step not in _KNOWN_STEPS] + [mode] * (mode not in ("mean", "cls")):
        raise ValueError(f"xmlsift cannot apply its step {others[0]}")
    prompts = read("config_sentence_transformers.json").get("prompts") or {}
    if not any(prompts.values()) and "e5-" in str(source).lower():  # these say so only in their README
        prompts = {"query": "query: ", "passage": "passage: "}
    return Card(False, most, mode, prompts.get("query", ""), prompts.get("passage") or prompts.get("document", ""))


def _torch(name: str) -> tuple[Any, Any]:
    try:
        import torch
        import transformers
    except ImportError:
        raise MissingExtraError(f"The model {name} has no ONNX file. Making one", "convert") from None
    return torch, transformers


def _export(name: str, source: Path, is_reranker: bool, target: Path) -> None:
    torch, transformers = _torch(name)
    transformers.utils.logging.disable_progress_bar()
    loader = transformers.AutoModelForSequenceClassification if is_reranker else transformers.AutoModel
    model = loader.from_pretrained(source, attn_implementation="eager", use_safetensors=True, trust_remote_code=False)
    names = ["input_ids", "attention_mask", *["token_type_ids"] * (getattr(model.config, "type_vocab_size", 1) > 1)]

    class ByPosition(torch.nn.Module):  # type: ignore[misc, name-defined]
        def __init__(self) -> None:
            super().__init__()
            self.model = model.float()

        def forward(self, *inputs: Any) -> Any:
            return self.model(**dict(zip(names, inputs, strict=True)))[0]

    example = tuple(torch.full((1, 8), 5 if name == "input_ids" else 1) for name in names)
    axes = {name: {0: "texts", 1: "tokens"} for name in names}
    # The older exporter's graphs run a fifth faster.
    torch.onnx.export(ByPosition().eval(), example, target, input_names=names, dynamic_axes=axes, dynamo=False)
