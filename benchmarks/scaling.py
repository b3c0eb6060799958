"""Time and memory as a collection grows: python benchmarks/scaling.py SOURCE SCRATCH

Every figure is of a whole `search` process with its workers. Memory is read from /proc, so this needs Linux.
"""

import argparse
import os
import re
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
from growth import grow

from xmlsift.documents.sources.listing import Listing

MB = 1 << 20
_SAMPLE_SECONDS = 0.05


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int = 0  # over all processes, pages mapped from files aside; 0 if not watched

    def __str__(self) -> str:
        memory = f"{self.peak_bytes / MB:7.0f} MB" if self.peak_bytes else ""
        return f"{self.seconds:7.2f} s {self.cpu_seconds:7.2f} s CPU {memory}"


def _memory_of(pid: int) -> int:
    """Pages that forked workers share are counted once."""
    total = 0
    with suppress(psutil.Error, OSError):
        process = psutil.Process(pid)
        for member in (process, *process.children(recursive=True)):
            found = re.search(r"Pss_Anon:\s*(\d+)", Path(f"/proc/{member.pid}/smaps_rollup").read_text())
            total += 1024 * int(found[1]) if found else 0
    return total


def run(*arguments: object, watch_memory: bool = False) -> Cost:
    """Runs `search`. Watching memory slows it a little."""
    command = [sys.executable, "-m", "xmlsift", *map(str, arguments)]
    cpu, started, peak = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter(), 0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    while watch_memory and process.poll() is None:
        peak = max(peak, _memory_of(process.pid))
        time.sleep(_SAMPLE_SECONDS)
    if status := process.wait():
        raise subprocess.CalledProcessError(status, command)
    seconds = time.perf_counter() - started
    return Cost(seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu, peak)


def median(measure: Callable[[], Cost], times: int = 5) -> Cost:
    return sorted(measure() for _ in range(times))[times // 2]


def build(source: Path, index: Path, *options: str, watch_memory: bool = True) -> Cost:
    """From nothing: `index` is deleted first."""
    shutil.rmtree(index, ignore_errors=True)
    return run("index", source, "--index", index, *options, watch_memory=watch_memory)


def listing(source: Path) -> Cost:
    """The part of an update that must grow with the number of files."""
    started, cpu = time.perf_counter(), time.process_time()
    Listing([source])
    return Cost(time.perf_counter() - started, time.process_time() - cpu)


def update(source: Path, index: Path, touch: Path | None = None) -> Cost:
    """With one file marked as changed, or none."""
    if touch:
        os.utime(touch)
    return run("index", source, "--index", index)


def write_records(path: Path, size: int, record_size: int) -> None:
    """One file of `size` bytes. Words follow Zipf's law, and each record has one that no other has."""
    random, letters = np.random.default_rng(0), bytes.maketrans(b"0123456789", b"bakudimofz")
    ranks = random.zipf(1.25, (100_000, 12)).tolist()
    fields = [b"<p>%b.</p>" % b" ".join(b"%dk" % rank for rank in row).translate(letters) for row in ranks]
    step = round((record_size - 70) * len(fields) / sum(map(len, fields)))
    record = b'<record id="journals/example/%d"><by>w%dk</by>%b</record>\n'
    with open(path, "wb") as file:
        file.write(b"<records>\n")
        for number, at in enumerate(random.integers(len(fields) - step, size=2 * size // record_size)):
            size -= file.write(record % (number, number, b"".join(fields[at : at + step])))
            if size <= 0:
                break
        file.write(b"</records>\n")


def write_boilerplate(folder: Path, documents: int = 4000, words: int = 5000) -> None:
    """Documents that all hold the same sentence of thousands of words."""
    sentence = b" ".join(b"w%dk" % word for word in np.random.default_rng(0).integers(words, size=words))
    folder.mkdir(parents=True)
    for number in range(documents):
        (folder / f"{number}.xml").write_bytes(b"<doc><p>Page %d.</p><p>%b</p></doc>" % (number, sentence))


@contextmanager
def _temporary(folder: Path) -> Iterator[Path]:
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder)


def records(scratch: Path, record_size: int, size: int = 2 << 30) -> Cost:
    with _temporary(scratch / "records") as folder:
        write_records(folder / "all.xml", size, record_size)
        return build(folder / "all.xml", folder / "index", "--no-phrases", "--record", "record")


def boilerplate(scratch: Path) -> Cost:
    with _temporary(scratch / "boilerplate") as folder:
        write_boilerplate(folder / "docs")
        return build(folder / "docs", folder / "index")


def life_cycle(source: Path, index: Path, query: str) -> Iterator[tuple[str, Cost]]:
    """Changes the modification time of one file in `source`."""
    yield "build", build(source, index)
    yield "query", median(lambda: run("query", query, "--index", index))
    yield "listing", median(lambda: listing(source))
    yield "update, no change", median(lambda: update(source, index))
    yield "update, one file", median(lambda: update(source, index, min(source.rglob("*.xml"))))


def measure(source: Path, scratch: Path, times: int, query: str) -> Iterator[tuple[str, Cost]]:
    grown = scratch / f"grown-{times}"
    if not grown.exists():
        grow(source, grown, times)
    for label, folder in (("1x", grown / "0"), (f"{times}x", grown)):
        for name, cost in life_cycle(folder, scratch / f"index-{label}", query):
            yield f"{label} {name}", cost
    yield "1x build, --memory 300M", build(source, scratch / "index-1x", "--memory", "300M")
    yield "boilerplate", boilerplate(scratch)
    for size in (400, 20_000):
        yield f"2 GB of {size:,}-byte records", records(scratch, size)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("scratch", type=Path, help="keeps the grown collection for the next run")
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("--query", default="olive oil health benefit")
    for name, cost in measure(**vars(parser.parse_args())):
        print(f"{name:<32}{cost}", flush=True)
