"""Character precision and recall: the measures of INEX's focused and thorough tasks."""

from collections.abc import Mapping

import numpy as np

from xmlsift.eval.curves import interpolate
from xmlsift.eval.judgments import Judgment
from xmlsift.topics.runs import Floats, Ints
from xmlsift.topics.spans import DOCUMENT_ROOM, Spans


def precision_curve(spans: Spans, judged: Mapping[str, Judgment], may_overlap: bool) -> Floats:
    """iP at each recall level. Its mean is AiP."""
    positions, starts, ends = _new_text(spans) if may_overlap else (None, spans.starts, spans.ends)
    found = np.cumsum(relevant_chars(starts, ends, spans.firsts, judged))
    read = np.cumsum(ends - starts)
    if positions is not None:  # precision is taken after a result's last piece
        last = np.diff(positions, append=-1) != 0
        found, read = found[last], read[last]
    total = sum(judgment.relevant_chars for judgment in judged.values())
    return interpolate(found / np.maximum(read, 1), found, total)


def relevant_chars(starts: Ints, ends: Ints, firsts: Mapping[str, int], judged: Mapping[str, Judgment]) -> Ints:
    """How much of each interval of the axis is relevant."""
    passages = sorted(
        (firsts[doc] * DOCUMENT_ROOM + start, end - start)
        for doc in judged.keys() & firsts.keys()
        for start, end in judged[doc].passages
    )
    # An empty passage ahead of every result spares a special case.
    lefts, sizes = np.array([(-DOCUMENT_ROOM, 0), *passages]).T
    earlier = np.cumsum(sizes) - sizes

    def relevant_before(points: Ints) -> Ints:
        passage = np.searchsorted(lefts, points, side="right") - 1
        count: Ints = earlier[passage] + np.minimum(points - lefts[passage], sizes[passage])
        return count

    return relevant_before(ends) - relevant_before(starts)


def _new_text(spans: Spans) -> tuple[Ints, Ints, Ints]:
    """Cut the text returned into disjoint pieces: the first result that holds each, its start and its end."""
    cuts, numbers = np.unique(np.concatenate([spans.starts, spans.ends]), return_inverse=True)
    first, last = numbers.reshape(2, -1)
    counts = last - first
    holders = np.repeat(np.arange(len(counts)), counts)
    pieces = np.arange(len(holders)) + (last - np.cumsum(counts))[holders]
    unseen = np.sort(np.unique(pieces, return_index=True)[1])
    return holders[unseen], cuts[pieces[unseen]], cuts[pieces[unseen] + 1]
