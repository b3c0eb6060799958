"""Words that are searched as more than they are written: `e-mail` as `email`, and `fetchInvoice` as its parts."""

import re

HYPHENS = "-‐‑"

_PART = re.compile(r".+?(?:(?<![A-Z])(?=[A-Z])|(?=[A-Z][a-z]{2})|$)")
_SHORTEST_PART = 2
_MOST_PARTS = 7  # more are encoded data
_LONGEST_NAME = 60


def camel_parts(written: str) -> list[str]:
    """Each run of parts but the whole."""
    parts = _PART.findall(written) if len(written) <= _LONGEST_NAME else []
    if len(parts) > _MOST_PARTS:
        return []
    count = len(parts)
    runs = ("".join(parts[start:stop]) for start in range(count) for stop in range(start + 1, count + (start > 0)))
    return [run for run in runs if len(run) >= _SHORTEST_PART]
