"""Times xmlsift beside its peers in one run, through every interface. A ratio above 1 means that xmlsift is faster.

Usage: python benchmarks/speed.py [FOLDER...] [--topics FILE] [--parts PART...] [--peers NAME...]
"""

import argparse
import http.client
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import numpy as np
import peers
import scaling
from timing import heading, in_turns, latencies, ratio, row, run_quietly, seconds

import xmlsift
from xmlsift import sample
from xmlsift.indexer.kernels.frequent import frequent_sequences
from xmlsift.languages import ENGLISH
from xmlsift.retriever.query.tree import words_of
from xmlsift.retriever.results.headings import title_of
from xmlsift.text import marks
from xmlsift.text.terms import analyzer
from xmlsift.topics.topic_files import read_topics

SEARCH = (sys.executable, "-m", "xmlsift")
PEERS = (sys.executable, peers.__file__)
ELEMENTS, ARTICLES = "tantivy, elements", "tantivy, articles"
QUERIES = 115
WHOOSH_FILES = 400  # it would take minutes over more


def megabytes(folder):
    return round(sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6, 1)


class Bench:
    def __init__(self, folder, topics, scratch, peer_names, rounds):
        self.folder, self.scratch, self.peer_names, self.rounds = folder, scratch, peer_names, rounds
        topics = topics or next(folder.parent.glob("topics.*"), None)
        self.topics = read_topics(topics).topics[:QUERIES] if topics else []

    def build(self, name, *options, folder=None):
        target = self.scratch / name
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir()
        if name in peers.BUILDERS:
            run_quietly(*PEERS, name, folder or self.folder, target)
        else:
            run_quietly(*SEARCH, "index", folder or self.folder, "--index", target, *options)

    def built(self, name):
        if not (self.scratch / name).exists():
            self.build(name)
        return self.scratch / name

    @cached_property
    def index(self):
        return xmlsift.Index.open(self.built("xmlsift"))

    @cached_property
    def queries(self):
        """The topics' titles, or else some documents' titles, as words without stop words."""
        docs = islice(self.index, 0, None, max(1, len(self.index) // QUERIES))
        texts = [topic.title for topic in self.topics] or [title_of(self.index.text(doc)) for doc in docs]
        stop_words = analyzer(ENGLISH).stop_words
        queries = (" ".join(word.form for word in words_of(text) if word.form not in stop_words) for text in texts)
        return [query for query in queries if query][:QUERIES]

    def indexing(self):
        heading("Indexing: whole processes", "engine", "seconds", "MB", "xmlsift", "with --no-phrases")
        names = [name for name in self.peer_names if name != "Whoosh"]
        jobs = [partial(self.build, "xmlsift"), partial(self.build, "--no-phrases", "--no-phrases")]
        ours, bare, *theirs = in_turns(jobs + [partial(self.build, name) for name in names], self.rounds)
        row("xmlsift", ours, megabytes(self.scratch / "xmlsift"), "", "")
        row("xmlsift --no-phrases", bare, megabytes(self.scratch / "--no-phrases"), "", "")
        for name, took in zip(names, theirs, strict=True):
            row(name, took, megabytes(self.scratch / name), ratio(took, ours), ratio(took, bare))
        if "Whoosh" in self.peer_names:
            some = self.scratch / "some"
            some.mkdir()
            for number, path in enumerate(peers.files_under(self.folder)[:WHOOSH_FILES]):
                shutil.copy(path, some / f"{number}{path.suffix}")
            few, whoosh = in_turns([partial(self.build, name, folder=some) for name in ("few", "Whoosh")], 1)
            row(f"Whoosh, at most {WHOOSH_FILES} files", whoosh, "", ratio(whoosh, few), "")
        peak = scaling.build(self.folder, self.scratch / "watched").peak_bytes
        print(f"\nxmlsift's peak memory over all processes: {peak / 1e6:.0f} MB")

    def compare(self, label, ours, queries, peer_name="", theirs=None, peer_queries=None):
        own, *other = latencies([(ours, queries), *[(theirs, peer_queries or queries)] * bool(theirs)])
        cells = (peer_name, other[0].mean(), ratio(other[0].mean(), own.mean())) if other else ("", "", "")
        row(label, own.mean(), np.median(own), np.percentile(own, 99), *cells)

    def api(self):
        heading("Python API: warm, ms a query", "query", "mean", "median", "99th", "peer", "its mean", "ratio")
        search, queries = self.index.search, self.queries
        paired = peers.tantivy_queries(self.built(ELEMENTS), pairs=True)
        raw = partial(peers.tantivy_queries(self.built(ELEMENTS), raw=True), k=10)
        whole = peers.tantivy_queries(self.built(ARTICLES))
        with_pairs = f"{ELEMENTS}, pairs"

        def located(query):
            return [(hit.doc, hit.path, hit.offset, hit.length) for hit in search(query)]

        self.compare("top 10, located", located, queries, with_pairs, partial(paired, k=10))
        self.compare("top 1,500", partial(search, k=1500), queries, with_pairs, partial(paired, k=1500))
        for k in (10, 1500):
            self.compare(f"bm25, top {k:,}", partial(search, k=k, model="bm25"), queries, ARTICLES, partial(whole, k=k))
        split = [words for words in map(str.split, queries) if len(words) > 1]
        long = [" ".join(queries[at : at + 6]) for at in range(0, len(queries), 3)]
        self.compare("one word", search, [words[0] for words in split], ELEMENTS, raw)
        self.compare("long", search, long, with_pairs, partial(paired, k=10))
        self.compare("common words", search, ["the of", "to be or not to be", "one two first new also"], ELEMENTS, raw)
        for label, form in (("phrase", '"{} {}"'), ("near", '"{} {}"~5'), ("Boolean", "+{} +{} -list")):
            self.compare(label, search, [form.format(*words) for words in split], ELEMENTS, raw)
        for label, form in (("prefix", "{:.4}* {}"), ("fuzzy", "{}~ {}"), ("tag:word", "title:{} {}")):
            self.compare(label, search, [form.format(*words) for words in split])
        castitles = [topic.castitle for topic in self.topics if topic.castitle]
        self.compare("NEXI", search, castitles or [f"//*[about(., {query})]//p" for query in queries])
        for options in ({"tag": "p"}, {"unit": "passage"}, {"model": "cosine"}, {"expand": True}):
            self.compare(
                " ".join(f"{key}={value}" for key, value in options.items()), partial(search, **options), queries
            )
        self.compare("every field", lambda query: [hit.to_dict() for hit in search(query)], queries)
        if (self.scratch / "Whoosh").exists():
            few, whoosh = xmlsift.Index.open(self.scratch / "few"), peers.whoosh_queries(self.scratch / "Whoosh")
            self.compare(
                "bm25, Whoosh's files", partial(few.search, model="bm25"), queries, "Whoosh", partial(whoosh, k=10)
            )

    def batch(self):
        heading("Batches: warm, ms a query", "job", "xmlsift", "peer", "its time", "ratio")
        queries, search = self.queries, self.index.search
        fetch = peers.tantivy_queries(self.built(ELEMENTS), pairs=True, fetch=True)

        def compare(label, ours, name, theirs):
            ours(), theirs()
            own, other = (1000 * took / len(queries) for took in in_turns([ours, theirs], 3))
            row(label, own, name, other, ratio(other, own))

        run = partial(xmlsift.run_topics, self.index, dict(enumerate(queries)))
        compare("top 1,500 with ids", run, f"{ELEMENTS}, pairs", lambda: [len(fetch(query, 1500)) for query in queries])
        for name, batches in (("PISA", peers.pisa_batches), ("bm25s", peers.bm25s_batches)):
            for k in (10, 1500) if name in self.peer_names else ():
                theirs = batches(self.built(name))(queries, k)
                compare(
                    f"bm25, top {k:,}", lambda k=k: [search(query, k, model="bm25") for query in queries], name, theirs
                )

    def terminal(self):
        heading("Terminal: whole processes, ms", "command", "time", "against importing numpy and typer")
        queries, folder = iter(self.queries * 30), self.built("xmlsift")
        jobs = {
            'python -c "import numpy, typer"': partial(run_quietly, sys.executable, "-c", "import numpy, typer"),
            "search query": lambda: run_quietly(*SEARCH, "query", next(queries), "--index", folder),
            "search info": partial(run_quietly, *SEARCH, "info", "--index", folder),
        }
        times = in_turns(list(jobs.values()), 21)
        for label, took in zip(jobs, times, strict=True):
            row(f"`{label}`", round(1000 * took), f"{took / times[0]:.2f} times as long")

    def http(self):
        heading("HTTP: one client, ms a request", "fields", "mean", "median", "99th", "peer", "its mean", "ratio")
        ours = serving(*SEARCH, "serve", "--index", self.built("xmlsift"), "--port")
        with ours as own, serving(*PEERS, "serve", self.built(ELEMENTS)) as other:
            for fields in ("doc,path", "doc,path,text"):
                peer = (f"FastAPI on {ELEMENTS}, pairs", partial(other, fields=fields))
                self.compare(fields, partial(own, fields=fields), self.queries, *peer)

    def mining(self, sentences=20_000, length=10, support=10):
        """prefixspan knows no gap limit, so sentences are cut to a length at which xmlsift's never applies."""
        from prefixspan import PrefixSpan

        numbers, cut = {}, []
        for text, words in map(self.index.analysed, self.index):
            keys, starts = words.keys[text.tokens["word"]], np.flatnonzero(text.tokens["marks"] & marks.SENTENCE)
            for part in np.split(keys, starts[1:]):
                cut.append([numbers.setdefault(key, len(numbers)) for key in part[part & 1 == 0][:length].tolist()])
            if len(cut) >= sentences:
                break
        stream = np.array([word for sentence in cut for word in (*sentence, -1)], np.intc)
        counts, found, peer = np.bincount(stream[stream >= 0]), {}, PrefixSpan(cut)
        peer.minlen, peer.maxlen = 2, 5
        limits = (support, length, peer.maxlen, 10**9)
        ours = seconds(
            lambda: found.update(ours=frequent_sequences([stream], len(counts), range(len(counts)), counts, *limits))
        )
        theirs = seconds(lambda: found.update(theirs=peer.frequent(support)))
        assert len(found["ours"]) == len(found["theirs"])
        heading("Mining: seconds", "sentences", "frequent sequences", "xmlsift", "prefixspan", "ratio")
        row(len(cut), len(found["ours"]), ours, theirs, ratio(theirs, ours))


@contextmanager
def serving(*command):
    """Starts a server on a free loopback port, which is the command's last argument, and gives a client of it."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    connection = http.client.HTTPConnection("127.0.0.1", port)

    def ask(query, fields):
        connection.request("GET", f"/api/search?{urlencode({'q': query, 'fields': fields})}")
        response = connection.getresponse()
        assert response.read() and response.status == 200

    with subprocess.Popen([*map(str, command), str(port)], stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(100):
                with socket.socket() as attempt:
                    if attempt.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield ask
        finally:
            server.terminate()


def graph_methods(data):
    import graphs

    heading("Graph methods", "job", "peer", "ratio")
    for name, figures in graphs.keyphrases(data).items():
        row(f"keyphrases, {name}", "YAKE", f"{figures['speed ratio']}x")
    for name, figures in graphs.classification_speed(data).items():
        row(f"WebKB, {name}", "lxml and scikit-learn", f"{figures['speed ratio']}x")


def main():
    parts = ["indexing", "api", "batch", "terminal", "http", "mining"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, help="default: the sample, and the sets in $XMLSIFT_DATA")
    parser.add_argument("--topics", type=Path, help="default: topics.* beside the folder, or else documents' titles")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--peers", nargs="+", choices=peers.BUILDERS, default=list(peers.BUILDERS))
    parser.add_argument("--rounds", type=int, default=3, help="of indexing")
    arguments = parser.parse_args()
    data = None if arguments.folders or "XMLSIFT_DATA" not in os.environ else Path(os.environ["XMLSIFT_DATA"])
    sets = [data / name / "docs" for name in ("inex", "evidence")] if data else []
    for folder in arguments.folders or [sample.DOCUMENTS, *sets]:
        print(f"\n## {folder} ({megabytes(folder)} MB)")
        with TemporaryDirectory() as scratch:
            bench = Bench(folder, arguments.topics, Path(scratch), arguments.peers, arguments.rounds)
            for part in arguments.parts:
                getattr(bench, part)()
    if data:
        graph_methods(data)


if __name__ == "__main__":
    main()
