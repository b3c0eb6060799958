"""Eight clients query `search serve` while its index is updated: are there errors, and does its memory grow?

Usage: python benchmarks/server_load.py [PATH] [--seconds 60]

PATH (by default the sample) is indexed into a temporary folder. The exit status is 1 if a check fails.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np
import psutil

import xmlsift
from xmlsift.sample import DOCUMENTS

CLIENTS = 8
MOST_GROWTH = 1.1  # of the last third's mean memory over the middle third's; the first is for warming up
SEARCH = [sys.executable, "-m", "xmlsift"]


def requests(index, count=2000):
    """A seeded mix of routes, with the collection's own phrases as queries."""
    chance, docs = random.Random(0), list(index)
    queries = [phrase.text for phrase in index.phrases(n=count, distinct=True)]
    for _ in range(count):
        query, doc = {"q": chance.choice(queries), "syntax": "plain"}, chance.choice(docs)
        weights = {
            f"/api/search?{urlencode(query)}": 50,
            f"/api/search?{urlencode(query)}&unit=passage": 10,
            f"/api/search?{urlencode(query)}&model=cosine": 5,
            f"/api/search?{urlencode(query)}&expand=true": 5,
            f"/api/complete?{urlencode({'q': query['q'][:5]})}": 10,
            f"/?{urlencode(query)}": 10,
            f"/read?{urlencode(query | {'id': doc})}": 9,
            f"/about?{urlencode({'id': doc})}": 1,
        }
        yield chance.choices(list(weights), list(weights.values()))[0]


def fetch(connection, url):
    connection.request("GET", url)
    response = connection.getresponse()
    body = response.read()
    if response.status != 200:
        raise HTTPException(f"{response.status} {body[:200]}")
    return body


def ask(address, urls, deadline):
    """One client. Gives the time that each request took, and the errors."""
    times, errors = [], []
    with closing(HTTPConnection(address, timeout=30)) as connection:
        while (start := time.monotonic()) < deadline:
            url = urls[len(times) % len(urls)]
            try:
                fetch(connection, url)
            except (OSError, HTTPException) as error:
                errors.append(f"{url}: {error!r}")
                connection.close()
            times.append(time.monotonic() - start)
    return times, errors


def update(address, changing, index, deadline):
    """Rewrites some files and indexes them, over and over. Gives whether the server showed each update."""
    shown = []
    while time.monotonic() < deadline:
        word = f"update{len(shown)}"
        for number in range(20):
            (changing / f"changing-{number}.xml").write_text(f"<note><p>This is {word}.</p></note>")
        subprocess.run([*SEARCH, "index", changing, "--index", index], check=True, capture_output=True)
        time.sleep(0.5)
        with closing(HTTPConnection(address, timeout=30)) as connection:
            shown.append(bool(json.loads(fetch(connection, f"/api/search?q={word}"))["hits"]))
    return shown


def watch(process, deadline):
    """Megabytes resident, mapped index files included, and of those the ones that no file backs."""
    samples = []
    while time.monotonic() < deadline:
        memory = process.memory_info()
        samples.append((memory.rss / 1e6, (memory.rss - getattr(memory, "shared", 0)) / 1e6))
        time.sleep(0.2)
    return np.array([third.mean(axis=0) for third in np.array_split(samples, 3)]).T


def measure(server, changing, index, urls, seconds):
    address = urlsplit(server.stderr.readline().split()[-1]).netloc
    deadline = time.monotonic() + seconds
    with ThreadPoolExecutor(CLIENTS + 2) as pool:
        pool.submit(sys.stderr.writelines, server.stderr)
        try:
            updates = pool.submit(update, address, changing, index, deadline)
            clients = [pool.submit(ask, address, urls[at::CLIENTS], deadline) for at in range(CLIENTS)]
            resident, own = watch(psutil.Process(server.pid), deadline)
            shown, answers = updates.result(), [client.result() for client in clients]
        finally:
            server.terminate()
    times = np.concatenate([times for times, _ in answers]) * 1000
    errors = [error for _, errors in answers for error in errors]
    print(f"{len(times):,} requests from {CLIENTS} clients in {seconds} s", *errors[:5], sep="\n")
    print(f"errors: {len(errors)}")
    print(f"updates shown: {sum(shown)} of {len(shown)}")
    print(f"latency: median {np.median(times):.0f} ms, 99th percentile {np.percentile(times, 99):.0f} ms")
    for name, thirds in (("resident", resident), ("less mapped files", own)):
        print(f"MB {name}, by thirds of the run:", *(f"{mean:.0f}" for mean in thirds))
    return not errors and all(shown) and own[2] <= MOST_GROWTH * own[1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", nargs="?", type=Path, default=DOCUMENTS)
    parser.add_argument("--seconds", type=int, default=60)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        changing, index = Path(scratch, "changing"), Path(scratch, "index")
        changing.mkdir()
        xmlsift.build(arguments.path, index)
        urls = list(requests(xmlsift.Index.open(index)))
        command = [*SEARCH, "serve", "--index", index, "--port", "0"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            passed = measure(server, changing, index, urls, arguments.seconds)
    sys.exit(not passed)


if __name__ == "__main__":
    main()
