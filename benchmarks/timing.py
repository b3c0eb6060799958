"""Timing xmlsift and a peer in turns, and printing the pair as a row of a Markdown table."""

import subprocess
import time

import numpy as np


def heading(title, *columns):
    print(f"\n{title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def row(*cells):
    print(f"| {' | '.join(f'{cell:.3g}' if isinstance(cell, float) else str(cell) for cell in cells)} |", flush=True)


def ratio(peer, ours):
    return f"{peer / ours:.2f}x"


def seconds(job):
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def run_quietly(*command):
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def in_turns(jobs, rounds):
    """Each job's median seconds. Taking turns spreads any drift of the machine over all of them."""
    return np.median([[seconds(job) for job in jobs] for _ in range(rounds)], axis=0).tolist()


def latencies(searchers, rounds=5, budget=2.0):
    """For each (function, queries): every query's median milliseconds, warm. A slow one gets fewer rounds."""
    taken = [[] for _ in searchers]
    for turn in range(rounds + 1):
        for own, (search, queries) in zip(taken, searchers, strict=True):
            if turn < 2 or np.sum(own) < budget:
                own.append([seconds(lambda: search(query)) for query in queries])  # noqa: B023
    return [1000 * np.median(own[1:], axis=0) for own in taken]
