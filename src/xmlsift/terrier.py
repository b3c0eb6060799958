"""xmlsift as a PyTerrier retriever."""

from typing import Any

from xmlsift.errors import MissingExtraError, XmlsiftError
from xmlsift.index import Index
from xmlsift.paths import StrPath
from xmlsift.topics.batch import run_topics
from xmlsift.topics.runs import strictly_descending

try:
    import pandas
    import pyterrier
except ImportError:
    raise MissingExtraError("xmlsift.terrier", "pyterrier") from None

_RESULT_COLUMNS = ["qid", "docno", "score", "rank", "offset", "length"]


class Retriever(pyterrier.Transformer):
    """Turns a frame of `qid` and `query` into results: a row for each document, placed by its best hit.

    `options` are those of Index.search. The unit defaults to whole articles and the syntax to plain.
    """

    def __init__(self, index: Index | StrPath, num_results: int = 1000, **options: Any) -> None:
        self.index = index if isinstance(index, Index) else Index.open(index)
        self.num_results = num_results
        self.options = {"unit": None if options.get("tag") else "article", **options, "per_doc": 1}

    def __repr__(self) -> str:
        return f"xmlsift({self.options.get('model', 'context')})"

    def transform(self, topics: pandas.DataFrame) -> pandas.DataFrame:
        pyterrier.validate.query_frame(topics, extra_columns=["query"])
        rows = {str(row): query for row, query in enumerate(topics["query"]) if query.strip()}
        run = run_topics(self.index, rows, self.num_results, **self.options)
        if run.problems:
            raise XmlsiftError(run.problems[0])
        results = [
            # PyTerrier's measures sort by score, so ties are broken here.
            (
                topics["qid"].iloc[int(row)],
                found.docs,
                strictly_descending(found.scores),
                range(len(found)),
                found.offsets,
                found.lengths,
            )
            for row, found in run.rankings.items()
        ]
        frames = [pandas.DataFrame(dict(zip(_RESULT_COLUMNS, columns, strict=True))) for columns in results]
        found = pandas.concat(frames) if frames else pandas.DataFrame(columns=_RESULT_COLUMNS)
        return topics.merge(found.astype({"qid": topics["qid"].dtype}), on="qid")
