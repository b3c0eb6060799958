"""Times the evaluation of a large run against merely reading and splitting its lines.

Usage: python benchmarks/evaluation.py
"""

import random
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from xmlsift.eval.scoring import evaluate
from xmlsift.topics.run_reader import read_run
from xmlsift.topics.run_writer import write_run

TOPICS, RESULTS, RELEVANT, ROUNDS = 115, 1500, 45, 7


def write_inputs(run: Path, qrels: Path) -> None:
    """A focused run with full-length scores and about two results an article, and its judgments."""
    chance = random.Random(0)
    with run.open("w") as results, qrels.open("w") as judgments:
        for topic in range(2009001, 2009001 + TOPICS):
            docs = chance.sample(range(20_000_000), RESULTS // 2)
            scores = sorted((chance.uniform(0, 20) for _ in range(RESULTS)), reverse=True)
            for rank, score in enumerate(scores, 1):
                span = f"{rank * 50} {chance.randint(1, 50)}"
                print(topic, "Q0", chance.choice(docs), rank, score, "benchmark", span, file=results)
            for doc in docs[:RELEVANT]:
                print(topic, "Q0", doc, 30000, 80000, 100, "100:20000 40000:10000", file=judgments)


def split_and_keep(run: Path) -> object:
    with run.open() as lines:
        return [line.split() for line in lines]


def split_and_drop(run: Path) -> None:
    with run.open() as lines:
        for line in lines:
            line.split()


def best_seconds(jobs: dict[str, Callable[[], object]]) -> dict[str, float]:
    """Each job's least CPU time. The jobs take turns, so that a busy spell slows them alike."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            start = time.process_time()
            job()
            best[name] = min(best[name], time.process_time() - start)
    return best


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        run, qrels, copy = (Path(folder, name) for name in ("run", "qrels", "copy"))
        write_inputs(run, qrels)
        seconds = best_seconds(
            {
                "split lines, keep them": partial(split_and_keep, run),
                "split lines, drop them": partial(split_and_drop, run),
                "read the run": partial(read_run, run),
                "evaluate, focused": partial(evaluate, run, qrels),
                "evaluate, thorough": partial(evaluate, run, qrels, task="thorough"),
                "evaluate, in-context": partial(evaluate, run, qrels, task="in-context"),
                "evaluate, documents": partial(evaluate, run, qrels, measures=["MAP", "P@10", "nDCG@10"]),
                "write the run": partial(write_run, read_run(run), copy),
            }
        )
    kept, dropped, *_ = seconds.values()
    print(f"{TOPICS} topics x {RESULTS} results  CPU seconds  x keep  x drop")
    for name, spent in seconds.items():
        print(f"{name:<26} {spent:11.3f} {spent / kept:7.2f} {spent / dropped:7.2f}")


if __name__ == "__main__":
    main()
