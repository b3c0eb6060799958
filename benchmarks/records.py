"""Does anything cost more as short records grow in number? python benchmarks/records.py SCRATCH"""

import argparse
import json
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import scaling
from timing import heading, latencies, row

import xmlsift

A_FILE = 50_000
WORDS, VOCABULARY = 12, 500_000


def write_records(folder, count):
    """Made-up words with a Zipf distribution, and one record in a file of its own."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    rng, letters = np.random.default_rng(0), np.array(list("abcdefghiklmnoprstuvw"))
    words = np.array(["".join(each) for each in rng.choice(letters, (VOCABULARY, 7))], object)
    for start in range(0, count, A_FILE):
        texts = words[(VOCABULARY ** rng.random((A_FILE, WORDS))).astype(int) - 1].tolist()
        ids = rng.integers(2**60, size=A_FILE).tolist()
        lines = (json.dumps({"id": f"{id:x}", "text": " ".join(text)}) for id, text in zip(ids, texts, strict=True))
        (folder / f"{start}.jsonl").write_text("\n".join(lines))
    change_one(folder)


def change_one(folder):
    (folder / "one.jsonl").write_text(json.dumps({"id": "one", "text": f"a lone walrus {np.random.random()}"}))


def update(folder, index, memory):
    change_one(folder)
    return scaling.run("index", folder, "--index", index, "--memory", memory)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--counts", nargs="+", type=int, default=[300_000, 3_000_000])
    parser.add_argument("--memory", default="1G")
    arguments = parser.parse_args()
    heading("Short records", "records", "build", "update of one", "`search query`", "a warm query, ms")
    for count in arguments.counts:
        folder, index = arguments.scratch / f"records-{count}", arguments.scratch / f"records-{count}.index"
        write_records(folder, count)
        built = scaling.build(folder, index, "--memory", arguments.memory)
        updated = scaling.median(partial(update, folder, index, arguments.memory))
        whole = scaling.median(partial(scaling.run, "query", "walrus", "--index", index))
        search = xmlsift.Index.open(index).search
        (warm,) = latencies([(lambda query, search=search: search(query).docs(), ["walrus"] * 50)])
        row(
            f"{count:,}",
            f"{built.seconds:.0f} s, {built.peak_bytes >> 20} MB",
            updated.seconds,
            whole.seconds,
            warm.mean(),
        )


if __name__ == "__main__":
    main()
