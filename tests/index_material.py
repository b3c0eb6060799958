"""Generated documents, and ways to compare and disturb indexes."""

import os
import random
import signal
import subprocess
import sys
import traceback

import xmlsift
from xmlsift.paths import MANIFEST
from xmlsift.store.manifest import read_manifest

# Each is its own stem.
WORDS = [first + vowel + last for last in "kpb" for vowel in "aou" for first in "zvjg"]
QUERIES = ["zak", "vak jak gok", '"zak vak"', "zok -gak", "za*", "jub guk zap vak"]
MODELS = ("bm25", "cosine", "context")
TINY_MEMORY = "16K"  # a segment every document or two


def random_words(rng, count, vocabulary=WORDS):
    return rng.choices(vocabulary, [1 / rank for rank in range(1, len(vocabulary) + 1)], k=count)


def random_article(rng):
    def words(low, high):
        return " ".join(random_words(rng, rng.randint(low, high)))

    def section():
        text = " ".join(f"The {words(2, 9)} <a>{words(1, 2)}</a> of {words(1, 9)}." for _ in range(3))
        return f"<sec><title>{words(1, 2)}</title><p>{text}</p></sec>"

    sections = "".join(section() for _ in range(rng.randint(1, 3)))
    return f"<article><title>{words(1, 3)}</title>{sections}</article>"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def write_articles(folder, count, seed=0, prefix="d"):
    rng = random.Random(seed)
    for number in range(count):
        write(folder / f"{prefix}{number}.xml", random_article(rng))
    return folder


def ids(folder):
    return list(xmlsift.Index.open(folder))


def rankings(index, models=("bm25",)):
    settings = [{"model": model, **extra} for model in models for extra in ({}, {"tag": "p"})]
    return [
        [
            (hit.doc, hit.file, hit.path, hit.offset, hit.length, round(hit.score, 4))
            for hit in index.search(query, 50, **options)
        ]
        for query in QUERIES
        for options in settings
    ]


def bm25_state(folder):
    index = xmlsift.Index.open(folder)
    return list(index), rankings(index)


def whole_state(folder):
    index = xmlsift.Index.open(folder)
    return list(index), rankings(index, MODELS), index.phrases(n=0)


def segments(folder):
    return [ref.name for ref in read_manifest(folder).segments]


def orphans(folder):
    in_use = {MANIFEST, "xmlsift.lock", *(ref.name for ref in read_manifest(folder).files())}
    return set(os.listdir(folder)) - in_use


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def fork(function):
    """Runs a function in a child process, which exits with 0 if the function returns."""
    pid = os.fork()
    if pid:
        return pid
    try:
        function()
        os._exit(0)
    except BaseException:
        os.write(2, traceback.format_exc().encode())
    finally:
        os._exit(1)


def exit_status(pid):
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def kill(pid):
    os.kill(pid, signal.SIGKILL)
    return exit_status(pid)


def search(*arguments, **options):
    command = [sys.executable, "-m", "xmlsift", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
