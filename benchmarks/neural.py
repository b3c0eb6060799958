"""The figures in docs/meaning.md. It needs `make test-models` first, and takes about half an hour on two cores.

Usage: XMLSIFT_DATA=DIR python benchmarks/neural.py [comparison] [evidence] [context] [speed]
With XMLSIFT_SCRATCH=DIR, vectors and the cross-encoder's scores are kept there for the next run.
"""

import shelve
import sys
from functools import cache, partial
from hashlib import sha256

import numpy as np
import tantivy
from quality import ABSTRACTS, SCRATCH, TASKS, files_of, load, means, our_run, row
from timing import in_turns, ratio, run_quietly, seconds

import xmlsift
from xmlsift.neural.defaults import EMBEDDERS, RERANKERS
from xmlsift.neural.running import cross_encoder, embedder
from xmlsift.retriever.query.words import words_of
from xmlsift.store.passages import Passages

CHUNK, BUDGET = 500, 2000


@cache
def embedded(name):
    xmlsift.build([files_of(name)[0]], SCRATCH / "embedded" / name, embed=True)
    return xmlsift.Index.open(SCRATCH / "embedded" / name)


@cache
def known_scores():
    return shelve.open(SCRATCH / "scores")


def reranker(query, texts):
    """The default model, which scores each pair once."""
    keys = {text: sha256(f"{query}\0{text}".encode()).hexdigest() for text in texts}
    known = known_scores()
    new = [text for text, key in keys.items() if key not in known]
    known.update(zip(map(keys.get, new), cross_encoder(RERANKERS.english)(query, new), strict=True))
    return [known[keys[text]] for text in texts]


def scored(name, has_vectors=False, **options):
    index = embedded(name) if has_vectors else None
    k = TASKS[name][1] if name in ("inex", "evidence") else 10
    return means(name, our_run(name, k, TASKS[name][2] | options | {"workers": 1}, index))


def comparison():
    systems = {
        "bm25": {"model": "bm25"},
        "bm25, then the cross-encoder": {"model": "bm25", "rerank": reranker, "rerank_weight": 1},
        "vectors alone": {"has_vectors": True, "vector_weight": 1},
        "the default": {},
        "--embed": {"has_vectors": True},
        "--embed --rerank": {"has_vectors": True, "rerank": reranker},
    }
    row("set", *systems)
    table = []
    for name in ("questions/qasper", *ABSTRACTS):
        table.append([scored(name, **options)[0] for options in systems.values()])
        row(name, table[-1])
    row("mean, over bm25's", np.mean(np.array(table) / np.array(table)[:, :1], axis=0))
    for measure, cells in zip(
        TASKS["inex"][0], np.transpose([scored("inex", **each) for each in systems.values()]), strict=True
    ):
        row(f"inex, {measure}", cells)


def evidence():
    index, topics, qrels = load("evidence")
    row("evidence passages", "MAiP")
    row("--rerank", scored("evidence", rerank=reranker)[-1])
    tuned = xmlsift.tune(index, topics, qrels, unit="passage", rerank=reranker).evaluation["tuned"]
    row("search tune --rerank, cross-validated", tuned.means["MAiP"])


def judged_chars(places, judged):
    passages = [(doc, *passage) for doc, own in judged.items() for passage in own.passages]
    return sum(
        max(0, min(end, offset + length) - max(start, offset))
        for doc, offset, length in places
        for other, start, end in passages
        if doc == other
    )


def best_chunks(index, topics):
    """For each topic: tantivy's best fixed chunks, as many as fill the budget."""
    schema = tantivy.SchemaBuilder().add_text_field("text", tokenizer_name="en_stem")
    engine, places = tantivy.Index(schema.add_integer_field("row", stored=True).build()), []
    writer = engine.writer(num_threads=1)
    for doc in index:
        text = index.text(doc).document.text
        for start in range(0, len(text), CHUNK):
            writer.add_document(tantivy.Document(row=len(places), text=text[start : start + CHUNK]))
            places.append((doc, start, CHUNK))
    writer.commit()
    engine.reload()
    searcher = engine.searcher()
    for topic in topics:
        query = engine.parse_query(" ".join(word.form for word in words_of(topic.title)), ["text"])
        yield [places[searcher.doc(address)["row"][0]] for _, address in searcher.search(query, BUDGET // CHUNK).hits]


def context():
    index, topics, qrels = load("evidence")

    def share(found):
        judged = (qrels.topics[topic.id] for topic in topics)
        return np.mean(
            [
                judged_chars(places, own) / sum(each.relevant_chars for each in own.values())
                for places, own in zip(found, judged, strict=True)
            ]
        )

    def quotations(**options):
        for topic in topics:
            yield [
                (hit.doc, hit.offset, hit.length)
                for hit in index.context(topic.title, BUDGET, syntax="plain", **options).sources
            ]

    row(f"{BUDGET:,} characters of", "share of the judged text", "against chunks")
    row("BM25 over chunks", chunks := share(best_chunks(index, topics)), "")
    for label, options in (("search context", {}), ("search context --rerank", {"rerank": reranker})):
        row(label, own := share(quotations(**options)), ratio(own, chunks))


def speed(count=400):
    from sentence_transformers import CrossEncoder, SentenceTransformer

    index, topics, _ = load("evidence")
    stored = [index.snapshot.text_of(doc) for doc in range(0, len(index), 50)]
    texts = [Passages(text).text_of(*words) for text in stored for words in Passages(text).within(0, text.words)[:10]][
        :count
    ]
    query, found = topics[0].title, {}
    theirs = (
        SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2"),
        CrossEncoder(RERANKERS.english, max_length=256),
    )
    jobs = {
        "embedding": (partial(embedder(EMBEDDERS.english).of_passages, texts), partial(theirs[0].encode, texts)),
        "reranking": (
            partial(cross_encoder(RERANKERS.english), query, texts),
            partial(theirs[1].predict, [(query, text) for text in texts]),
        ),
    }
    row("job", "texts a second", "sentence-transformers", "ratio", "agreement")
    for label, pair in jobs.items():
        own, other = in_turns(
            [lambda side=side, job=job: found.update({side: np.array(job())}) for side, job in enumerate(pair)], 3
        )
        row(
            label, f"{len(texts) / own:.0f}", f"{len(texts) / other:.0f}", ratio(other, own), agreement(*found.values())
        )
    for name in ("evidence", "inex"):
        command = (sys.executable, "-m", "xmlsift", "query", "--rerank", "--syntax", "plain", "--index", SCRATCH / name)
        times = [seconds(partial(run_quietly, *command, topic.title)) for topic in load(name)[1][:15]]
        row(f"a whole `search query --rerank` on {name}: median and longest seconds", np.median(times), max(times))


def agreement(ours, theirs):
    if ours.ndim == 2:
        return f"least cosine {(ours * theirs).sum(axis=1).min():.3f}"
    return f"correlation {np.corrcoef(ours, theirs)[0, 1]:.4f}, largest difference {np.abs(ours - theirs).max():.2f}"


if __name__ == "__main__":
    for part in sys.argv[1:] or ["comparison", "evidence", "context", "speed"]:
        print(f"\n{part}")
        globals()[part]()
