"""xmlsift as a PyTerrier retriever."""

from typing import Any

from xmlsift.errors import MissingExtraError, UsageError
from xmlsift.index import Index
from xmlsift.paths import StrPath
from xmlsift.retriever.options import OPTIONS, search_options
from xmlsift.topics.runs import strictly_descending

try:
    import pandas
    import pyterrier
except ImportError:
    raise MissingExtraError("xmlsift.terrier", "pyterrier") from None

_PLACE = ["offset", "length"]


class Retriever(pyterrier.Transformer):
    """Turns a frame of `qid` and `query` into results: a row for each document, placed by its best hit.

    Given a frame that has `docno` too, it scores those documents anew. With `text`, rows have the hit's `title` and
    `text`. `options` are those of Index.search. The unit defaults to whole articles and the syntax to plain.
    """

    def __init__(self, index: Index | StrPath, num_results: int = 1000, text: bool = False, **options: Any) -> None:
        self.index = index if isinstance(index, Index) else Index.open(index)
        self.num_results, self.text, self.options = num_results, text, options
        search_options(**options)

    def __repr__(self) -> str:
        return f"xmlsift({self.options.get('model', 'context')})"

    def get_parameter(self, name: str) -> Any:
        """For pt.GridScan and pt.GridSearch, as `set_parameter` is. An option that was not given is None."""
        return self.options.get(name) if name in OPTIONS else super().get_parameter(name)

    def set_parameter(self, name: str, value: Any) -> None:
        if name in OPTIONS:
            self.options = {**self.options, name: value}
        else:
            super().set_parameter(name, value)

    def text_loader(self, fields: Any = "*", *, verbose: bool = False) -> pyterrier.Transformer:
        """For pt.text.get_text. It adds each document's `title` and `text`."""
        snapshot = self.index.snapshot
        readers = {"title": lambda doc: snapshot.title_of(snapshot.number_of(doc)), "text": self.index.show}
        names = list(readers) if fields == "*" else [fields] if isinstance(fields, str) else list(fields)
        if unknown := [name for name in names if name not in readers]:
            raise UsageError(f"xmlsift gives a document's title and text, not {unknown[0]!r}")
        return pyterrier.apply.generic(
            lambda frame: frame.assign(**{name: list(map(readers[name], frame["docno"])) for name in names})
        )

    def transform(self, frame: pandas.DataFrame) -> pandas.DataFrame:
        if "docno" in frame:
            pyterrier.validate.result_frame(frame, extra_columns=["query"])
            return self._rescored(frame)
        pyterrier.validate.query_frame(frame, extra_columns=["query"])
        found = [
            self._results(qid, query, self.num_results) for qid, query in zip(frame["qid"], frame["query"], strict=True)
        ]
        return frame.merge(self._joined(found, frame), on="qid")

    def _rescored(self, frame: pandas.DataFrame) -> pandas.DataFrame:
        """A document that does not match comes last, with a score of 0 or less."""
        found = []
        for qid, rows in frame.groupby("qid", sort=False):
            docs = list(dict.fromkeys(rows["docno"]))
            own = self._results(qid, rows["query"].iloc[0], len(docs), docs)
            rest = pandas.DataFrame({"qid": qid, "docno": pandas.Index(docs).difference(own["docno"], sort=False)})
            own = pandas.concat([own, rest.assign(score=0.0)]) if len(rest) else own
            found.append(own.assign(score=strictly_descending(own["score"].to_numpy(float)), rank=range(len(own))))
        results = self._joined(found, frame)
        kept = frame.drop(columns=results.columns.difference(["qid", "docno"]), errors="ignore")
        return results.merge(kept, on=["qid", "docno"])

    def _results(self, qid: Any, query: str, k: int, docs: list[str] | None = None) -> pandas.DataFrame:
        options = {name: value for name, value in self.options.items() if value is not None}
        if not options.keys() & {"tag", "unit", "ranker"}:
            options["unit"] = "article"
        options = {"syntax": "plain", **options, "per_doc": 1, "doc": docs or options.get("doc")}
        hits = self.index.search(query, k, **options)
        # PyTerrier's measures sort by score, so ties are broken here.
        columns = {"docno": hits.docs(), "score": strictly_descending(hits.scores), "rank": range(len(hits))}
        columns |= zip(_PLACE, hits.extents(), strict=True)
        if self.text:
            columns |= zip(("title", "text"), hits.columns("title", "text"), strict=True)
        return pandas.DataFrame({"qid": [qid] * len(hits), **columns})

    def _joined(self, found: list[pandas.DataFrame], frame: pandas.DataFrame) -> pandas.DataFrame:
        found = [each for each in found if len(each)] or [self._results("", "", 1)]
        return pandas.concat(found).astype({"qid": frame["qid"].dtype, "docno": object})
