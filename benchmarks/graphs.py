"""Every figure in docs/graphs.md, each beside its peer in the same run.

Usage: XMLSIFT_DATA=DIR python benchmarks/graphs.py [PART...]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import lxml.html
import numpy as np
from lxml import etree
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import normalized_mutual_info_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

from xmlsift.documents.settings import ReadSettings
from xmlsift.documents.sources.listing import ReadReport
from xmlsift.graph.arrays import stratified_folds
from xmlsift.graph.batch import Nodes
from xmlsift.graph.centrality import centrality
from xmlsift.graph.classification import Confusion, evaluate_classifier, train_classifier
from xmlsift.graph.clustering import cluster
from xmlsift.graph.corpus import read_corpus
from xmlsift.graph.keywords import evaluation, keywords, phrase_candidates
from xmlsift.graph.keywords.phrases import WEIGHTS
from xmlsift.graph.keywords.supervised import terms_of
from xmlsift.graph.settings import (
    FOLDS,
    Centrality,
    ClassifierSettings,
    ClusterSettings,
    GraphSettings,
    KeywordSettings,
    Learner,
    MiningSettings,
)
from xmlsift.languages import ENGLISH

KEYPHRASE_SETS = {"inspec/train": "en", "inspec/dev": "en", "wikinews-fr": "fr"}


def percent(share):
    return round(100 * share, 1)


def timed(function, repeats=3):
    """The result and the best time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return result, min(times)


def text_of(path):
    """lxml's fastest way from a page to its text."""
    root = lxml.html.parse(path).getroot()
    return "" if root is None else root.text_content()


def keyphrases(data, sets=KEYPHRASE_SETS, peer=True):
    """F1@10, and documents a second from files to phrases. YAKE is handed its texts, already read."""
    figures = {}
    for name, language in sets.items():
        folder = data / "keywords" / name
        references = evaluation.read_references(folder / "keyphrases.json", variants=True)
        score = partial(evaluation.score_keyphrases, references=references, language=language, report=ReadReport())
        results, seconds = timed(partial(keywords, folder / "docs", reading=ReadSettings(language)))
        found = {result.doc: [keyword.text for keyword in result.keywords] for result in results}
        row = figures[name] = {"F1@10": percent(score(found).f), "docs/s": round(len(found) / seconds)}
        if peer:
            found, peer_seconds = yake_keyphrases(folder / "docs", language)
            row["YAKE F1@10"], row["YAKE docs/s"] = percent(score(found).f), round(len(found) / peer_seconds)
            row["speed ratio"] = round(peer_seconds / seconds, 1)
    return figures


def yake_keyphrases(folder, language):
    import yake

    extractor = yake.KeywordExtractor(lan=language, n=3, top=10)
    parser = etree.HTMLParser(encoding="utf-8")
    texts = {
        path.stem: ".\n".join(
            filter(None, (part.strip(" \t\n.") for part in etree.parse(path, parser).getroot().itertext()))
        )
        for path in folder.iterdir()
    }
    return timed(
        lambda: {doc: [pair[0] for pair in extractor.extract_keywords(text)] for doc, text in texts.items()},
        1,
    )


def tagged_keyphrases(data, sets=("inspec/train", "inspec/dev")):
    figures = {}
    for name in sets:
        folder = data / "keywords" / name
        references = evaluation.read_references(folder / "keyphrases.json", variants=True)
        scores = evaluation.evaluate_keyphrases(folder / "docs", references, KeywordSettings(tagger=True))
        figures[name] = {"F1@10": percent(scores.f)}
    return figures


def _candidates(batch):
    nodes = Nodes(batch, batch.is_content)
    found = phrase_candidates(nodes, centrality(nodes, Centrality.DEGREE))
    stems = [batch.key[first : last + 1].tobytes() for first, last in zip(found.first, found.last, strict=True)]
    return np.column_stack(list(found.features.values())), found.document, stems, len(batch)


def phrase_weights(data):
    """The weights in xmlsift/graph/phrases.py: a logistic regression on Inspec train."""
    folder = data / "keywords/inspec/train"
    references = evaluation.read_references(folder / "keyphrases.json", variants=True)
    corpus = read_corpus(folder / "docs", _candidates, None)
    wanted = [{terms_of(text, ENGLISH).tobytes() for texts in references[doc] for text in texts} for doc in corpus.docs]
    is_right = []
    for _, documents, stems, count in corpus.batches:
        is_right += [phrase in wanted[document] for document, phrase in zip(documents, stems, strict=True)]
        wanted = wanted[count:]
    model = LogisticRegression(max_iter=1000).fit(np.concatenate([batch[0] for batch in corpus.batches]), is_right)
    return {"weights": dict(zip(WEIGHTS, model.coef_[0].round(2).tolist(), strict=True))}


def summary_words(data):
    """The top 40 words. Learners are cross-validated by article."""
    folder = data / "keywords/news-summaries"
    run = partial(
        evaluation.evaluate_summary_words,
        folder / "docs",
        evaluation.read_references(folder / "summaries.json"),
    )
    scores = {ranking: run(KeywordSettings(40, ranking)) for ranking in Centrality}
    scores |= {learner: run(KeywordSettings(40), model=learner) for learner in Learner}
    return {str(name): dict(zip("PRF", np.round(found[:3], 3).tolist(), strict=True)) for name, found in scores.items()}


def _pages(data):
    paths = sorted((data / "webkb").glob("*/*"), key=str)
    labels, classes = np.unique([path.parent.name for path in paths], return_inverse=True)
    return paths, labels.tolist(), classes


def _tf_idf():
    return TfidfVectorizer(stop_words="english", sublinear_tf=True)


def _quality(confusion):
    return {"accuracy": percent(confusion.accuracy), "macro-F1": percent(confusion.macro_f1)}


def classification(data, seed=0):
    """Stratified 10-fold on webkb, with the same folds for all."""
    ours = {
        "default": ClassifierSettings(),
        "graph k-NN": ClassifierSettings("knn"),
        "tree": ClassifierSettings("tree"),
        "bayes": ClassifierSettings("bayes"),
        "svm, standard graphs": ClassifierSettings(graph=GraphSettings()),
        "svm, two edges": ClassifierSettings(mining=MiningSettings(max_edges=2)),
        "svm, smart": ClassifierSettings(mining=MiningSettings("smart")),
        "svm, fixed": ClassifierSettings(mining=MiningSettings("fixed")),
    }
    figures = {name: _quality(evaluate_classifier(data / "webkb", chosen, seed=seed)) for name, chosen in ours.items()}
    peers = {
        "tf-idf cosine k-NN": KNeighborsClassifier(10, metric="cosine"),
        "tf-idf SVM": LinearSVC(),
        "tf-idf SVM, balanced": LinearSVC(class_weight="balanced"),
    }
    paths, labels, classes = _pages(data)
    texts = np.array(list(map(text_of, paths)), object)
    predicted = {name: np.zeros_like(classes) for name in peers}
    for tested in stratified_folds(classes, FOLDS, seed):
        vectorizer = _tf_idf()
        known, new = vectorizer.fit_transform(texts[~tested]), vectorizer.transform(texts[tested])
        for name, model in peers.items():
            predicted[name][tested] = model.fit(known, classes[~tested]).predict(new)
    return figures | {
        name: _quality(Confusion.of(labels, classes, found, ReadReport())) for name, found in predicted.items()
    }


def classification_speed(data):
    """Seconds from the files of webkb to a model, and to their labels."""
    paths, _, classes = _pages(data)
    vectorizer, svm = _tf_idf(), LinearSVC()
    model, training = timed(lambda: train_classifier(data / "webkb"))
    _, peer_training = timed(lambda: svm.fit(vectorizer.fit_transform(map(text_of, paths)), classes))
    _, labelling = timed(lambda: model.predict(data / "webkb"))
    _, peer_labelling = timed(lambda: svm.predict(vectorizer.transform(map(text_of, paths))))
    pairs = {"train": (training, peer_training), "predict": (labelling, peer_labelling)}
    return {
        job: {"seconds": round(ours, 2), "peer seconds": round(peer, 2), "speed ratio": round(peer / ours, 1)}
        for job, (ours, peer) in pairs.items()
    }


def clustering(data, seeds=range(5)):
    """NMI of seven clusters on webkb, the mean over the seeds."""
    paths, labels, classes = _pages(data)
    vectors = _tf_idf().fit_transform(map(text_of, paths))

    def ours(graph, seed):
        return [
            member.cluster for member in cluster(data / "webkb", len(labels), ClusterSettings(graph, seed=seed)).members
        ]

    methods = {
        "default": partial(ours, ClusterSettings.graph),
        "standard graphs": partial(ours, GraphSettings()),
        "tf-idf k-means": lambda seed: KMeans(len(labels), n_init=10, random_state=seed).fit_predict(vectors),
    }
    return {
        name: {"NMI": round(float(np.mean([normalized_mutual_info_score(classes, run(seed)) for seed in seeds])), 3)}
        for name, run in methods.items()
    }


def scale(data, documents=40_000):
    """Whole commands on copies of the webkb pages. Memory is the peak over a process and its workers."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, model = Path(scratch, "pages"), Path(scratch, "model")
        for number, path in enumerate(islice(cycle(_pages(data)[0]), documents)):
            (folder / path.parent.name).mkdir(parents=True, exist_ok=True)
            (folder / path.parent.name / f"{number}.html").write_bytes(path.read_bytes())
        commands = {
            "cluster": ["cluster", folder, "--clusters", "7"],
            "train": ["classify", "train", folder, "-o", model],
            "predict": ["classify", "predict", model, folder],
            "train knn": ["classify", "train", folder, "-o", model, "--method", "knn"],
            "predict knn": ["classify", "predict", model, folder],
        }
        return {name: _measure(arguments) for name, arguments in commands.items()}


def _measure(arguments):
    import psutil

    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "xmlsift", *arguments], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))
        time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    return {"seconds": round(time.perf_counter() - start, 1), "MB": round(peak / 1e6)}


PARTS = (
    keyphrases,
    tagged_keyphrases,
    phrase_weights,
    summary_words,
    classification,
    classification_speed,
    clustering,
    scale,
)


def main():
    parts = {part.__name__: part for part in PARTS}
    if "XMLSIFT_DATA" not in os.environ or not set(sys.argv[1:]) <= set(parts):
        sys.exit(f"{__doc__}Parts: {' '.join(parts)}")
    for name in sys.argv[1:] or parts:
        print(name)
        for row, figures in parts[name](Path(os.environ["XMLSIFT_DATA"])).items():
            print(f"  {row:24}{json.dumps(figures)}", flush=True)


if __name__ == "__main__":
    main()
