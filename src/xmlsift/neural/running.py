"""Embeds texts, and scores them for a query.

Each text is run by itself, on one of several threads. An 8-bit model scales its numbers by the whole batch, so only
thus does a text's result not depend on its neighbours; and no time goes into padding.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xmlsift.errors import MissingExtraError, ModelError
from xmlsift.kernels.deadlines import require_time
from xmlsift.neural.cache import GRAPH, TOKENIZER, prepared
from xmlsift.neural.defaults import SECONDS_A_TEXT
from xmlsift.workers import available_cores

Vectors = NDArray[np.float32]

_CHARACTERS_A_TOKEN = 20  # at most, so that no more text is cut into tokens than can be read


class _Model:
    def __init__(self, name: str, is_reranker: bool) -> None:
        try:
            import onnxruntime
            from tokenizers import Tokenizer
        except ImportError:
            raise MissingExtraError("Reranking" if is_reranker else "Embedding", "neural") from None
        folder, self.card = prepared(name)
        if self.card.is_reranker != is_reranker:
            right = "--rerank-model" if self.card.is_reranker else "--embed-model"
            raise ModelError(f"{name} is a model for {right}")
        onnxruntime.disable_telemetry_events()
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads, settings.log_severity_level = 1, 3
        try:
            self._session = onnxruntime.InferenceSession(folder / GRAPH, settings, ["CPUExecutionProvider"])
            self._tokenizer: Any = Tokenizer.from_file(str(folder / TOKENIZER))
        except Exception as error:  # neither library has a class of its own
            raise ModelError(f"the copy of {name} cannot be loaded ({error}). Delete {folder}") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self.card.most_tokens)
        self._tokenizer.encode_special_tokens = True  # so that "[SEP]" in a user's text is text
        self._inputs, self._output = (
            [each.name for each in self._session.get_inputs()],
            self._session.get_outputs()[0].name,
        )

    def _run(self, *texts: str) -> Vectors:
        """One text, or a pair."""
        most = _CHARACTERS_A_TOKEN * self.card.most_tokens
        tokens = self._tokenizer.encode(*(text[:most].encode(errors="replace").decode() for text in texts))
        given = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        result: Vectors = self._session.run(
            [self._output], {name: np.array([given[name]], np.int64) for name in self._inputs}
        )[0][0]
        return result


def _on_all_cores(function: Callable[[str], Any], texts: Sequence[str], threads: int | None) -> list[Any]:
    count = min(threads or available_cores(), len(texts))
    results = []
    with ThreadPoolExecutor(max(count, 1)) as pool:
        try:
            for result in pool.map(function, texts) if count > 1 else map(function, texts):
                results.append(result)
                require_time(SECONDS_A_TEXT)
        finally:
            pool.shutdown(cancel_futures=True)
    return results


class Embedder(_Model):
    """Its vectors have length 1."""

    def __init__(self, name: str) -> None:
        super().__init__(name, is_reranker=False)

    def of_query(self, text: str) -> Vectors:
        return self._vector(self.card.query_prompt + text)

    def of_passages(self, texts: Sequence[str], threads: int | None = None) -> Vectors:
        return np.array(_on_all_cores(self._vector, [self.card.passage_prompt + text for text in texts], threads))

    def _vector(self, text: str) -> Vectors:
        tokens = self._run(text)
        vector: Vectors = tokens[0] if self.card.pooling == "cls" else tokens.mean(axis=0)
        return vector / max(float(np.linalg.norm(vector)), 1e-12)


class CrossEncoder(_Model):
    def __init__(self, name: str) -> None:
        super().__init__(name, is_reranker=True)

    def __call__(self, query: str, texts: Sequence[str]) -> list[float]:
        """The log-odds that each text answers the query."""
        return _on_all_cores(lambda text: float(self._run(query, text)[0]), texts, None)


embedder, cross_encoder = lru_cache(2)(Embedder), lru_cache(2)(CrossEncoder)
