"""The figures in docs/ranking.md, with tantivy's BM25 in the same run.

Usage: XMLSIFT_DATA=DIR python benchmarks/quality.py [comparison] [held_out] [ingredients] [expansion] [tuning]
"""

import os
import re
import sys
import time
from functools import cache, partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import tantivy
from timing import latencies

import xmlsift
from xmlsift.eval.judgments import read_qrels
from xmlsift.languages import ENGLISH
from xmlsift.retriever.query.words import words_of
from xmlsift.text.terms import analyzer
from xmlsift.topics.runs import Ranking, Run
from xmlsift.topics.tasks import shape
from xmlsift.topics.topic_files import read_topics

_TEMPORARY = TemporaryDirectory()
SCRATCH = Path(os.environ.get("XMLSIFT_SCRATCH", _TEMPORARY.name))  # name one to keep the indexes
CLASSIC = [f"classic/{name}" for name in ("cacm", "vaswani", "cranfield")]
ABSTRACTS = ["beir/scifact", "beir/nfcorpus", *CLASSIC]
QUESTIONS = ["questions/qasper", "questions/jaquad"]
XQUAD = [f"xquad/{code}" for code in ("en", "de", "ar", "hi", "zh", "th")]
STEMMERS = {"xquad/de": "german", "xquad/ar": "arabic"}
UNSPACED = ("xquad/zh", "xquad/th", "questions/jaquad")
# Each set's measures, the number of results, and the options that the task calls for.
TASKS = {
    "inex": (["nDCG@10", "iP[0.01]", "MAiP"], 1500, {}),
    "evidence": (["nDCG@10", "iP[0.01]", "MAiP"], 100, {"unit": "passage"}),
    **dict.fromkeys(ABSTRACTS, (["nDCG@10", "MAP"], 1000, {"unit": "article"})),
    **dict.fromkeys(QUESTIONS + XQUAD, (["nDCG@10"], 10, {"tag": "p"})),
}
WITHOUT = {
    "nothing (the defaults)": {},
    "all pairs": {"phrase_weight": 0},
    "pairs from the phrase index": {"mfs_weight": 0},
    "pairs of neighbours": {"near_weight": 0},
    "the article as context": {"context_weight": 0},
    "title and heading weights": {"title_weight": 1, "heading_weight": 1, "hit_headings": 1},
    "the headings above a hit": {"headings_above": 0},
    "likeness": {"likeness": 0},
    "the inline weight": {"inline_weight": 0},
    "the minor weight": {"minor_weight": 1},
    "burstiness": {"burstiness": 0},
    "local idf": {"local_idf": 0},
    "the floor on length": {"min_words": 1},
}
ARTICLE_GRID = {"likeness": (0, 5, 20), "burstiness": (0, 0.7, 1.4), "b": (0.3, 0.5, 0.75), "phrase_weight": (0, 0.12)}
PARAGRAPH_GRID = {"headings_above": (0, 3), "hit_k1": (0.8, 1.2, 1.8), "hit_b": (0.4, 0.75), "local_idf": (0, 0.3)}


def files_of(name):
    """Its documents, topics and judgments."""
    folder = Path(os.environ["XMLSIFT_DATA"], name)
    if name.startswith("beir"):
        return folder / "corpus.jsonl", folder / "queries.jsonl", next(folder.glob("qrels/*.tsv"))
    return folder / "docs", next(folder.glob("topics.*")), folder / "qrels.txt"


@cache
def load(name):
    documents, topic_file, qrels_file = files_of(name)
    xmlsift.build([documents], SCRATCH / name)
    qrels = read_qrels(qrels_file)
    topics = [topic for topic in read_topics(topic_file).topics if topic.id in qrels.topics]
    return xmlsift.Index.open(SCRATCH / name), topics, qrels


def paragraph_ndcg(ranking, judged):
    """Each judged passage is a paragraph, and is found once."""
    unfound, gain = {(doc, *passage) for doc, own in judged.items() for passage in own.passages}, 0
    ideal = sum(1 / np.log2(rank + 2) for rank in range(min(len(unfound), 10)))
    for rank, (doc, start, length) in enumerate(zip(ranking.docs[:10], ranking.offsets, ranking.lengths, strict=False)):
        if met := [each for each in unfound if each[0] == doc and each[1] < start + length and start < each[2]]:
            unfound.remove(min(met))
            gain += 1 / np.log2(rank + 2)
    return gain / ideal


def means(name, run, by_paragraph=False):
    """Of the set's measures."""
    _, topics, qrels = load(name)
    if by_paragraph or name in QUESTIONS + XQUAD:
        return np.array([np.mean([paragraph_ndcg(run.rankings[each.id], qrels.topics[each.id]) for each in topics])])
    return np.array(list(xmlsift.evaluate(run, qrels, measures=TASKS[name][0])[0].means.values()))


def our_run(name, k, options, index=None):
    """A question of QASPER is about one paper."""
    plain, topics, qrels = load(name)
    index = index or plain
    if name != "questions/qasper":
        return xmlsift.run_topics(index, topics, k, **options)
    runs = (xmlsift.run_topics(index, [each], k, doc=list(qrels.topics[each.id]), **options) for each in topics)
    return Run("xmlsift", {topic: ranking for run in runs for topic, ranking in run.rankings.items()})


def ours(name, **options):
    return means(name, our_run(name, TASKS[name][1], TASKS[name][2] | options))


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
    """tantivy's BM25 with stems (character bigrams where words are not parted), less English stop words in queries."""
    index, topics, qrels = load(name)
    if name in UNSPACED:
        chain = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.ngram(2, 2)).filter(tantivy.Filter.lowercase())
    else:
        chain = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.regex(r"[\w\p{M}]+")).filter(tantivy.Filter.lowercase())
        chain = chain.filter(tantivy.Filter.stemmer(STEMMERS.get(name, "english")))
    chain = chain.build()
    schema = tantivy.SchemaBuilder().add_text_field("text", tokenizer_name="chain", index_option="freq")
    schema = schema.add_text_field("doc", tokenizer_name="raw").add_integer_field("row", stored=True).build()
    engine, places = tantivy.Index(schema), []
    engine.register_tokenizer("chain", chain)
    writer = engine.writer(num_threads=1)
    for doc in index:
        text = index.text(doc)
        for start, end in pieces(text, unit):
            writer.add_document(tantivy.Document(row=len(places), doc=doc, text=text.document.text[start:end]))
            places.append((doc, start, end - start))
    writer.commit()
    engine.reload()
    searcher, run, k = engine.searcher(), Run("tantivy"), TASKS[name][1]
    for topic in topics:
        query = topic.title
        if name not in (*XQUAD, *UNSPACED):
            query = " ".join(w.form for w in words_of(query) if w.form not in analyzer(ENGLISH).stop_words)
        terms = [
            (tantivy.Occur.Should, tantivy.Query.term_query(schema, "text", term, "freq"))
            for term in chain.analyze(query)
        ]
        query = tantivy.Query.boolean_query(terms)
        if name == "questions/qasper":
            paper = tantivy.Query.term_query(schema, "doc", next(iter(qrels.topics[topic.id])))
            both = (query, tantivy.Query.const_score_query(paper, 0))
            query = tantivy.Query.boolean_query([(tantivy.Occur.Must, each) for each in both])
        hits = searcher.search(query, 3 * k).hits
        found = [places[searcher.doc(address)["row"][0]] for _, address in hits]
        docs, offsets, lengths = zip(*found, strict=True) if found else ((), (), ())
        run.rankings[topic.id] = shape(Ranking(docs, [score for score, _ in hits], offsets, lengths), "focused", k)
    return means(name, run)


def row(*cells):
    shown = ([cell] if isinstance(cell, str) else [f"{value:.3f}" for value in np.ravel(cell)] for cell in cells)
    print("|", " | ".join(text for texts in shown for text in texts), "|", flush=True)


def comparison():
    row("set", "measure", "context", "bm25", "tantivy")
    for name, (measures, _, options) in TASKS.items():
        unit = ("p",) if "tag" in options else "sentences" if name == "evidence" else ()
        for cells in zip(measures, ours(name), ours(name, model="bm25"), peer(name, unit), strict=True):
            row(name, *cells)


def held_out():
    """Each set is scored with the settings that do best, on average, on the other collections of its kind."""
    row("set", "nDCG@10 over bm25's", "settings")
    gains = {}
    for grid, options, collections in (
        (ARTICLE_GRID, {"unit": "article"}, [[name] for name in (*ABSTRACTS, "inex")]),
        (PARAGRAPH_GRID, {"tag": "p"}, [*([name] for name in (*QUESTIONS, "evidence")), XQUAD]),
    ):
        settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]

        def ndcg(name, own, options=options):
            return means(name, our_run(name, 10, options | own), by_paragraph="tag" in options)[0]

        names = [name for each in collections for name in each]
        ratios = {
            name: np.array([ndcg(name, own) for own in settings]) / ndcg(name, {"model": "bm25"}) for name in names
        }
        for collection in collections:
            others = [np.mean([ratios[name] for name in each], axis=0) for each in collections if each != collection]
            chosen = np.mean(others, axis=0).argmax()
            for name in collection:
                gains[name] = ratios[name][chosen]
                row(name, gains[name], str(settings[chosen]))
    row("mean of questions, beir and classic", np.mean([gains[name] for name in QUESTIONS + ABSTRACTS]))


def ingredients():
    row("without", "inex iP[0.01]", "inex MAiP", "evidence MAiP", "abstracts", "questions")
    for label, options in WITHOUT.items():
        groups = (np.mean([ours(name, **options)[0] for name in names]) for names in (ABSTRACTS, QUESTIONS))
        row(label, ours("inex", **options)[1:], ours("evidence", **options)[2:], *groups)
    row("with link_weight=1", ours("inex", link_weight=1)[1:])


def expansion():
    row("set", "context", "expanded", "cosine", "expanded")
    for name in ("inex", *CLASSIC):
        row(
            name,
            *(
                ours(name, model=model, expand=expand)[-1]
                for model in ("context", "cosine")
                for expand in (False, True)
            ),
        )


def tuning():
    row("set", "measure", "default", "tuned", "p", "seconds", "ms added to a query")
    for name in ("evidence", "inex", "classic/cranfield", "beir/scifact", "beir/nfcorpus"):
        (index, topics, qrels), options = load(name), TASKS[name][2]
        started = time.perf_counter()
        found = xmlsift.tune(index, topics, qrels, **options)
        took, measure = time.perf_counter() - started, found.evaluation.measures[0].name
        searches = (partial(index.search, syntax="plain", ranker=each, **options) for each in (None, found.ranker))
        plain, ranked = latencies([(search, [topic.title for topic in topics]) for search in searches])
        scores = [run.means[measure] for run in found.evaluation]
        row(name, measure, scores, found.comparison.p, f"{took:.0f}", f"{ranked.mean() - plain.mean():.1f}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["comparison", "held_out", "ingredients", "expansion", "tuning"]:
        print(f"\n{part}")
        globals()[part]()
