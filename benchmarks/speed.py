"""Times xmlsift beside its peers in one run. A ratio above 1 means that xmlsift is faster.

Usage: python benchmarks/speed.py [FOLDER...] [--topics FILE] [--parts PART...] [--peers NAME...]
Without --parts, it prints the table of users' jobs beside tantivy.
"""

import argparse
import http.client
import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import islice, product
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import basex
import numpy as np
import peers
import scaling
from timing import heading, in_turns, latencies, ratio, row, run_quietly, seconds

import xmlsift
from xmlsift import sample
from xmlsift.indexer.kernels.frequent import frequent_sequences
from xmlsift.languages import ENGLISH
from xmlsift.retriever.query.words import words_of
from xmlsift.text import marks
from xmlsift.text.outline import title_of
from xmlsift.text.terms import analyzer
from xmlsift.topics.topic_files import read_topics

SEARCH = (sys.executable, "-m", "xmlsift")
PEERS = (sys.executable, peers.__file__)
ELEMENTS, ARTICLES = "tantivy, elements", "tantivy, articles"
QUERIES = 115
DEEP = 1500
LINES = 100_000
COMMON_WORDS = ("the", "of", "and", "in", "to", "is", "was", "for", "with", "by", "as", "on")
ATTRIBUTE_FILTERS = (
    "//*[@id = 1000]",
    '//link[@type = "simple"]',
    '//xref[@ref-type = "table"]',
    "//*[about(@href, paris)]",
)
WHOOSH_FILES = 400  # it would take minutes over more


def megabytes(folder):
    return round(sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6, 1)


class Bench:
    def __init__(self, folder, topics, scratch, peer_names, rounds):
        self.folder, self.scratch, self.peer_names, self.rounds = folder, scratch, peer_names, rounds
        topics = topics or next(folder.parent.glob("topics.*"), None)
        self.topics = read_topics(topics).topics[-QUERIES:] if topics else []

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

    def jobs(self):
        """The fair table. In each row both engines get the same query, return the same things and use one thread."""
        heading("Jobs: warm, ms a query", "job", "xmlsift", "99th", "tantivy", "ratio")
        search, queries, peer = self.index.search, self.queries, peers.Tantivy(self.built(ELEMENTS))
        pairs = [words for words in map(str.split, queries) if len(words) > 1]
        ratios = []

        def ids(query, k=10, **options):
            return [(hit.doc, hit.path) for hit in search(query, k, **options)]

        def texts(query):
            return [(hit.doc, hit.path, hit.text) for hit in search(query)]

        def snippets(query):
            return [(hit.doc, hit.path, hit.title, *hit.snippet()) for hit in search(query)]

        def count(query):
            return self.index.count(query).documents

        def compare(label, ours, theirs, asked=queries, share=1):
            own, other = (times / share for times in latencies([(ours, asked), (theirs, asked)]))
            ratios.append(other.mean() / own.mean())
            row(label, own.mean(), np.percentile(own, 99), other.mean(), ratio(other.mean(), own.mean()))

        compare("top 10 with ids", ids, peer.ids)
        compare("top 10 with text", texts, peer.texts)
        compare("top 10 with title and snippet", snippets, peer.snippets)
        for label, form in (
            ("one word", "{}"),
            ("phrase", '"{} {}"'),
            ("near", '"{} {}"~5'),
            ("Boolean", "+{} +{} -list"),
        ):
            compare(label, ids, peer.ids, [form.format(*words) for words in pairs])
        compare("count of documents", count, peers.Tantivy(self.built(ARTICLES)).count)
        compare("top 1,500 with ids", partial(ids, k=DEEP), partial(peer.ids, k=DEEP))
        compare("the same, `depth=1500`", partial(ids, k=DEEP, depth=DEEP), partial(peer.ids, k=DEEP))
        compare(
            "a batch of top 1,500",
            lambda batch: xmlsift.run_topics(self.index, dict(enumerate(batch)), DEEP, workers=1),
            lambda batch: [peer.ids(query, DEEP) for query in batch],
            [queries],
            share=len(queries),
        )
        ours = serving(*SEARCH, "serve", "--index", self.built("xmlsift"), "--port")
        with ours as own, serving(*PEERS, "serve", self.built(ELEMENTS)) as other:
            for label, fields in (("HTTP with ids", "doc,path"), ("HTTP with text", "doc,path,text")):
                compare(label, partial(own, fields=fields), partial(other, fields=fields))
        row("geometric mean", "", "", "", ratio(geometric_mean(ratios), 1))

    def articles(self):
        heading("BM25 of whole articles, with ids: warm, ms a query", "k", "xmlsift", "peer", "its time", "ratio")
        queries, tantivy = self.queries, peers.Tantivy(self.built(ARTICLES))
        batches = {ARTICLES: lambda texts, k: lambda: [tantivy.ids(text, k) for text in texts]}
        for name, open_peer in (("PISA", peers.pisa_batches), ("bm25s", peers.bm25s_batches)):
            if name in self.peer_names:
                batches[name] = open_peer(self.built(name))
        for (name, prepare), k in product(batches.items(), (10, DEEP)):
            jobs = [lambda k=k: [self.index.search(query, k, model="bm25").docs() for query in queries]]
            jobs.append(prepare(queries, k))
            in_turns(jobs, 1)
            own, other = (1000 * took / len(queries) for took in in_turns(jobs, 5))
            row(k, own, name, other, ratio(other, own))
        if (self.scratch / "Whoosh").exists():
            few, whoosh = xmlsift.Index.open(self.scratch / "few"), peers.whoosh_queries(self.scratch / "Whoosh")
            own, other = latencies([(partial(few.search, model="bm25"), queries), (partial(whoosh, k=10), queries)])
            row(10, own.mean(), "Whoosh, on its files", other.mean(), ratio(other.mean(), own.mean()))

    def counting(self):
        heading("Counts, concordances and filters: warm, ms", "job", "xmlsift", "peer", "its time", "ratio")
        index, queries = self.index, self.queries
        tantivy, database = peers.Tantivy(self.built(ARTICLES)), basex.Database(self.folder, self.scratch / "BaseX")
        own, other = (times.mean() for times in latencies([(index.count, queries), (tantivy.count, queries)]))
        row("count of documents", own, ARTICLES, other, ratio(other, own))
        row("count of documents", own, "BaseX", other := database.count_ms(queries), ratio(other, own))
        word = min(COMMON_WORDS, key=lambda word: abs(index.count(word).matches - LINES))
        (own,) = in_turns([lambda: list(index.kwic(word).rows(("doc", "left", "match", "right")))], 5)
        lines, other = database.concordance_ms(word)
        label = f"concordance of `{word}`, {index.kwic(word).total:,} lines"
        row(label, 1000 * own, f"BaseX, {lines:,} lines", other, ratio(other, 1000 * own))
        years = sorted(count.value for count in index.count("", "year") if count.value)
        filtered = partial(index.search, where=f"year:>={years[len(years) * 3 // 4]}" if years else "language:*")
        own, other = (times.mean() for times in latencies([(filtered, queries), (index.search, queries)]))
        row(f"top 10 where `{filtered.keywords['where']}`", own, "xmlsift with no filter", other, ratio(other, own))
        for query in ATTRIBUTE_FILTERS:
            (own,) = in_turns([lambda query=query: xmlsift.Index.open(index.folder).search(query)], 3)
            row(f"`{query}`, on a newly opened index", 1000 * own, "", "", "")

    def latency(self):
        heading("Other kinds of query: warm, ms", "query", "median", "99th")
        search, queries = self.index.search, self.queries
        pairs = [words for words in map(str.split, queries) if len(words) > 1]
        castitles = [topic.castitle for topic in self.topics if topic.castitle]
        kinds = {
            "common words": (search, ["the of", "to be or not to be", "one two first new also"]),
            "`prefix*`": (search, ["{:.4}* {}".format(*words) for words in pairs]),
            "`fuzzy~`": (search, ["{}~ {}".format(*words) for words in pairs]),
            "`title:word`": (search, ["title:{} {}".format(*words) for words in pairs]),
            "NEXI": (search, castitles or [f"//*[about(., {query})]//p" for query in queries]),
            "`--tag p`": (partial(search, tag="p"), queries),
            "`--unit passage`": (partial(search, unit="passage"), queries),
            "`--model cosine`": (partial(search, model="cosine"), queries),
            "`--expand`": (partial(search, expand=True), queries),
            "top 10 with every field": (lambda query: [hit.to_dict() for hit in search(query)], queries),
        }
        for label, kind in kinds.items():
            (times,) = latencies([kind])
            row(label, np.median(times), np.percentile(times, 99))

    def threads(self):
        heading("Threads that share an index", "k", "queries a second on one", "on two", "ratio")

        def answer(threads, k):
            with ThreadPoolExecutor(threads) as pool:
                for _ in range(threads):
                    pool.submit(lambda: [self.index.search(query, k).docs() for query in self.queries * 5])

        for k in (10, DEEP):
            one, two = in_turns([partial(answer, threads, k) for threads in (1, 2)], 7)
            row(k, round(5 * len(self.queries) / one), round(10 * len(self.queries) / two), ratio(2 * one, two))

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
    parts = ["jobs", "indexing", "articles", "counting", "latency", "threads", "terminal", "mining", "graphs"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, help="default: the sample, and the sets in $XMLSIFT_DATA")
    parser.add_argument("--topics", type=Path, help="default: topics.* beside the folder, or else documents' titles")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts[:1])
    parser.add_argument("--peers", nargs="+", choices=peers.BUILDERS, default=list(peers.BUILDERS))
    parser.add_argument("--rounds", type=int, default=3, help="of indexing")
    arguments = parser.parse_args()
    data = None if arguments.folders or "XMLSIFT_DATA" not in os.environ else Path(os.environ["XMLSIFT_DATA"])
    sets = [data / name / "docs" for name in ("inex", "evidence")] if data else []
    for folder in arguments.folders or [sample.DOCUMENTS, *sets]:
        print(f"\n## {folder} ({megabytes(folder)} MB)")
        with TemporaryDirectory() as scratch:
            bench = Bench(folder, arguments.topics, Path(scratch), arguments.peers, arguments.rounds)
            for part in filter(lambda part: part != "graphs", arguments.parts):
                getattr(bench, part)()
    if data and "graphs" in arguments.parts:
        graph_methods(data)


if __name__ == "__main__":
    main()
