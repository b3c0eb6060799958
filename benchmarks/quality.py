"""Every figure in docs/ranking.md, with tantivy's BM25 in the same run.

Usage: XMLSIFT_DATA=DIR python benchmarks/quality.py [comparison] [ingredients] [held_out] [expansion]
"""

import os
import re
import sys
from functools import cache
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import tantivy

import xmlsift
from xmlsift.eval.judgments import read_qrels
from xmlsift.languages import ENGLISH
from xmlsift.retriever.query.words import words_of
from xmlsift.text.terms import analyzer
from xmlsift.topics.runs import Ranking, Run
from xmlsift.topics.tasks import shape
from xmlsift.topics.topic_files import read_topics

SCRATCH = TemporaryDirectory()
CLASSIC = [f"classic/{name}" for name in ("cacm", "vaswani", "cranfield")]
XQUAD = [f"xquad/{code}" for code in ("en", "de", "ar", "hi", "zh", "th")]
STEMMERS = {"xquad/de": "german", "xquad/ar": "arabic"}
# Each set's measures, the number of results, and the options that the task calls for.
TASKS = {
    "inex": (["iP[0.01]", "MAiP"], 1500, {}),
    "evidence": (["iP[0.01]", "MAiP"], 100, {"unit": "passage"}),
    **dict.fromkeys(CLASSIC, (["MAP"], 1500, {"unit": "article"})),
    **dict.fromkeys(XQUAD, (["RR@10"], 10, {"tag": "p"})),
}
WITHOUT = {
    "nothing (the defaults)": {},
    "the phrase RSV": {"phrase_weight": 0},
    "its pairs from the phrase index": {"mfs_weight": 0},
    "its pairs of neighbours": {"near_weight": 0},
    "the article as context": {"context_weight": 0},
    "title and heading weights": {"title_weight": 1, "heading_weight": 1, "hit_headings": 1},
    "the inline weight": {"inline_weight": 0},
    "the minor weight": {"minor_weight": 1},
    "burstiness": {"burstiness": 0},
    "local idf": {"local_idf": 0},
    "the floor on length": {"min_words": 1},
}


@cache
def load(name):
    folder = Path(os.environ["XMLSIFT_DATA"], name)
    xmlsift.build([folder / "docs"], Path(SCRATCH.name, name))
    qrels = read_qrels(folder / "qrels.txt")
    topics = [topic for topic in read_topics(next(folder.glob("topics.*"))).topics if topic.id in qrels.topics]
    return xmlsift.Index.open(Path(SCRATCH.name, name)), topics, qrels


def per_topic(name, run):
    """A row a topic and a column a measure."""
    _, topics, qrels = load(name)
    if name not in XQUAD:
        scores = xmlsift.evaluate(run, qrels, measures=TASKS[name][0])[0].topics
        return np.array([list(scores[topic.id].values()) for topic in topics])
    lines = (line.split() for line in Path(qrels.file).read_text().splitlines())
    judged = {fields[0]: (fields[2], int(fields[5])) for fields in lines}
    rows = []
    for topic in topics:  # the reciprocal rank of the judged paragraph, not of its article
        found = list(zip(run.rankings[topic.id].docs, run.rankings[topic.id].offsets, strict=True))
        rows.append([1 / (1 + found.index(judged[topic.id])) if judged[topic.id] in found else 0])
    return np.array(rows)


def ours(name, **options):
    index, topics, _ = load(name)
    return per_topic(name, xmlsift.run_topics(index, topics, TASKS[name][1], **TASKS[name][2] | options))


def pieces(text, unit):
    """The offsets of what tantivy gets as documents: elements with some tags, the root, or sentences."""
    document, rows = text.document, text.document.elements
    tags = ("p",) if unit == "sentences" else unit
    for element in range(len(rows)) if tags else [0]:
        if not tags or document.name(element) in tags:
            start, end = int(rows["start"][element]), int(rows["end"][element])
            sentences = re.compile(r"\S.*?(?:[.!?](?=\s+[A-Z])|\Z)", re.DOTALL).finditer(document.text, start, end)
            yield from (sentence.span() for sentence in sentences) if unit == "sentences" else [(start, end)]


def peer(name, unit):
    """tantivy's BM25 with stems (character bigrams for Chinese and Thai), less English stop words in queries."""
    index, topics, _ = load(name)
    if name in ("xquad/zh", "xquad/th"):
        chain = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.ngram(2, 2)).filter(tantivy.Filter.lowercase())
    else:
        chain = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.regex(r"[\w\p{M}]+")).filter(tantivy.Filter.lowercase())
        chain = chain.filter(tantivy.Filter.stemmer(STEMMERS.get(name, "english")))
    chain = chain.build()
    schema = tantivy.SchemaBuilder().add_text_field("text", tokenizer_name="chain", index_option="freq")
    schema = schema.add_integer_field("row", stored=True).build()
    engine, places = tantivy.Index(schema), []
    engine.register_tokenizer("chain", chain)
    writer = engine.writer(num_threads=1)
    for doc in index:
        text = index.text(doc)
        for start, end in pieces(text, unit):
            writer.add_document(tantivy.Document(row=len(places), text=text.document.text[start:end]))
            places.append((doc, start, end - start))
    writer.commit()
    engine.reload()
    searcher, run, k = engine.searcher(), Run("tantivy"), TASKS[name][1]
    for topic in topics:
        query = topic.title
        if name not in XQUAD:
            query = " ".join(w.form for w in words_of(query) if w.form not in analyzer(ENGLISH).stop_words)
        terms = [
            (tantivy.Occur.Should, tantivy.Query.term_query(schema, "text", term, "freq"))
            for term in chain.analyze(query)
        ]
        hits = searcher.search(tantivy.Query.boolean_query(terms), 3 * k).hits
        found = [places[searcher.doc(address)["row"][0]] for _, address in hits]
        docs, offsets, lengths = zip(*found, strict=True) if found else ((), (), ())
        run.rankings[topic.id] = shape(Ranking(docs, [score for score, _ in hits], offsets, lengths), "focused", k)
    return per_topic(name, run)


def row(*cells):
    def shown(cell):
        return (
            cell if isinstance(cell, str) else " / ".join(f"{value:.3f}" for value in np.atleast_2d(cell).mean(axis=0))
        )

    print("|", " | ".join(map(shown, cells)), "|", flush=True)


def comparison():
    row("set", "measures", "context", "bm25", "tantivy")
    units = {"inex": [(), ("article", "sec", "p")], "evidence": [("p",), "sentences"]}
    for name, (measures, _, _) in TASKS.items():
        theirs = (peer(name, unit) for unit in units.get(name, [("p",) if name in XQUAD else ()]))
        row(name, " / ".join(measures), ours(name), "" if name == "evidence" else ours(name, model="bm25"), *theirs)


def ingredients():
    row("without", "inex", "evidence", "classic", "xquad")
    for label, options in WITHOUT.items():
        means = (np.mean([ours(name, **options).mean() for name in names]) for names in (CLASSIC, XQUAD))
        row(label, ours("inex", **options), ours("evidence", **options)[:, 1:], *means)


def held_out(folds=4, shuffles=50):
    grid = {
        "hit_b": (0.2, 0.3, 0.4, 0.5),
        "hit_k1": (1.2, 3),
        "hit_headings": (3, 6),
        "context_weight": (0.6, 0.8),
        "phrase_weight": (0.06, 0.12, 0.24),
    }
    scores = np.array([ours("inex", **dict(zip(grid, values, strict=True))) for values in product(*grid.values())])
    random, unseen = np.random.default_rng(0), []
    for _ in range(shuffles):
        for fold in np.array_split(random.permutation(scores.shape[1]), folds):
            unseen.append(scores[np.delete(scores, fold, axis=1).sum(axis=(1, 2)).argmax(), fold])
    row(f"inex, best of {len(scores)} settings chosen on the other folds", np.concatenate(unseen))
    row("evidence, every second question, from the second", ours("evidence")[1::2])


def expansion():
    row("set", "context", "expanded", "cosine", "expanded")
    for name in ("inex", *CLASSIC):
        row(
            name,
            *(ours(name, model=model, expand=expand) for model in ("context", "cosine") for expand in (False, True)),
        )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["comparison", "ingredients", "held_out", "expansion"]:
        print(f"\n{part}")
        globals()[part]()
