"""Mining, against a brute-force miner that works from the generated words and never sees the XML."""

import random
from collections import defaultdict
from itertools import combinations

import numpy as np
import pytest
from index_material import TINY_MEMORY, WORDS, random_words, segments

import xmlsift
from xmlsift.indexer import mfs
from xmlsift.languages import ENGLISH
from xmlsift.store.snapshot import Snapshot
from xmlsift.text.terms import analyzer

STOP_WORDS = ["the", "of", "and"]


def random_sentence(rng, vocabulary):
    """Pieces of (words, is a link). The opening gives every link a text node beside it."""
    pieces = [(["The", "of"], False)]
    for _ in range(rng.randint(0, 5)):
        words = random_words(rng, rng.randint(1, 3), vocabulary)
        if rng.random() < 0.3:
            words.insert(rng.randint(0, len(words)), rng.choice([*STOP_WORDS, f"q{rng.randrange(999)}k"]))
        pieces.append((words, rng.random() < 0.3))
    return pieces


def as_xml(sentences):
    def piece(words, is_link):
        return f"<a>{' '.join(words)}</a>" if is_link else " ".join(words)

    texts = [" ".join(piece(*each) for each in sentence) for sentence in sentences]
    return f"<doc><p>{'. '.join(texts[:2])}</p><p>{'. '.join(texts[2:])}.</p></doc>"


def sequences_in(words, gap, length):
    def from_position(at, prefix):
        prefix = (*prefix, words[at])
        if len(prefix) > 1:
            yield prefix
        if len(prefix) < length:
            for following in range(at + 1, min(at + gap + 2, len(words))):
                yield from from_position(following, prefix)

    return {sequence for at in range(len(words)) for sequence in from_position(at, ())}


def holders_of_sequences(collection, duplicate, max_gap, max_length, **_):
    """Each sequence, with the document and first position of each sentence that holds it."""
    holders = defaultdict(list)
    for doc, sentences in collection.items():
        position = 0
        for sentence in sentences:
            copies = [words * (2 if is_link and duplicate != "none" else 1) for words, is_link in sentence]
            mined = [word for words in copies for word in words if word.lower() not in STOP_WORDS]
            for sequence in sequences_in(mined, max_gap, max_length):
                holders[sequence].append((doc, position))
            position += sum(len(words) for words, _ in sentence)
    return holders


def brute_force(collection, **settings):
    holders = holders_of_sequences(collection, **settings)
    frequent = {key: value for key, value in holders.items() if len(value) >= settings["min_support"]}
    contained = {part for whole in frequent for n in range(2, len(whole)) for part in combinations(whole, n)}
    return {key: sorted(value) for key, value in frequent.items() if key not in contained}


def mined(folder):
    return {tuple(phrase.terms): phrase.support for phrase in xmlsift.Index.open(folder).phrases(n=0)}


def phrase_postings(folder):
    snapshot = Snapshot.open(folder)
    candidates = [*WORDS, *(f"q{number}k" for number in range(999))]
    spelling = dict(zip(analyzer(ENGLISH).keys(candidates).tolist(), candidates, strict=True))
    return {
        tuple(spelling[int(snapshot.phrases.keys[word])] for word in row if word >= 0): sorted(
            (snapshot.doc_id(place >> 32), place & 0xFFFFFFFF)
            for place in snapshot.sentences_with([np.array([number])])[0].tolist()
        )
        for number, row in enumerate(snapshot.phrases.sequences.rows)
    }


def random_case(seed, documents=12):
    rng = random.Random(seed)
    vocabulary = WORDS[: rng.choice([2, 4, 8, 20])]
    collection = {
        f"d{number}": [random_sentence(rng, vocabulary) for _ in range(rng.randint(3, 6))]
        for number in range(documents)
    }
    settings = {
        "duplicate": ("none", "both", "hybrid")[seed % 3],
        "max_gap": seed % 4,
        "max_length": rng.randint(2, 6),
        "min_support": rng.choice([1, 2, 3, 5, 9]),
    }
    return collection, settings


def build(folder, collection, **options):
    documents = {doc: as_xml(sentences) for doc, sentences in collection.items()}
    return xmlsift.build([], folder, documents=documents, **options)


@pytest.mark.parametrize("seed", range(36))
def test_phrases_and_their_postings_equal_brute_force(tmp_path, seed):
    collection, settings = random_case(seed)
    resources = [{}, {"memory": TINY_MEMORY}, {"memory": TINY_MEMORY, "workers": 3}][seed // 12]
    build(tmp_path, collection, **settings, **resources)

    expected = brute_force(collection, **settings)
    assert mined(tmp_path) == {phrase: len(holders) for phrase, holders in expected.items()}
    assert phrase_postings(tmp_path) == expected
    assert (len(segments(tmp_path)) > 2) == bool(resources)


@pytest.mark.parametrize("seed", range(6))
def test_new_text_is_matched_against_the_current_phrases(tmp_path, seed):
    collection, settings = random_case(seed, documents=40)
    old = dict(list(collection.items())[1:])
    build(tmp_path, old, **settings)
    assert not build(tmp_path, collection).remined

    holders = holders_of_sequences(collection, **settings)
    assert phrase_postings(tmp_path) == {key: sorted(holders[key]) for key in brute_force(old, **settings)}


@pytest.mark.parametrize(
    ("support", "gap", "expected"),
    [(2, 1, {"abc": 2, "abd": 2, "acd": 2}), (2, 0, {"ab": 2}), (3, 1, {"ab": 3})],
)
def test_worked_example(tmp_path, support, gap, expected):
    word = dict(zip("abcdx", WORDS, strict=False))
    documents = {text: " ".join(map(word.get, text)) for text in ("abcd", "abxc", "acbd")}
    xmlsift.build([], tmp_path, documents=documents, min_support=support, max_gap=gap)
    assert mined(tmp_path) == {tuple(map(word.get, text)): count for text, count in expected.items()}


@pytest.mark.parametrize(
    ("paragraph", "expected"),
    [
        ("study <a>deep cats</a> today", "studi deep cat deep cat today"),
        ("study <a>deep cats</a>, today", "studi deep cat deep cat today"),
        ("study <b><a>deep cats</a></b> today", "studi deep cat deep cat today"),
        ("<a>machine learning</a>", "machin learn"),
        ("applied in <i>AI</i> today", "appli ai today"),
        ("clever <a>algorithm</a>s exist", "clever algorithm exist"),
    ],
)
def test_which_inline_elements_are_duplicated(tmp_path, paragraph, expected):
    options = {"min_support": 1, "max_gap": 0, "max_length": 12}
    xmlsift.build([], tmp_path, documents={"d": f"<doc><p>{paragraph}</p></doc>"}, **options)
    assert mined(tmp_path) == {tuple(expected.split()): 1}


def test_sentences_of_thousands_of_words_are_mined_exactly(tmp_path):
    rng = random.Random(0)
    collection = {doc: [[(rng.choices(WORDS[:6], k=3000), False)]] for doc in "xyz"}
    settings = {"duplicate": "none", "max_gap": 1, "max_length": 5, "min_support": 3}
    build(tmp_path, collection, memory="256K", **settings)
    assert phrase_postings(tmp_path) == brute_force(collection, **settings)


def boilerplate():
    rng = random.Random(0)
    notice = " ".join(f"w{rng.randrange(10**6)}k" for _ in range(300))
    return {f"d{n}": f"<doc><p>zak vak</p><p>{notice * (n < 3)}</p></doc>" for n in range(8)}


def test_an_automatic_support_rises_above_boilerplate_with_countless_sequences(tmp_path, monkeypatch):
    monkeypatch.setattr(mfs, "MOST_SEQUENCES", 10_000)
    xmlsift.build([], tmp_path, documents=boilerplate(), max_gap=10, max_length=12)
    assert mined(tmp_path) == {("zak", "vak"): 8}
    assert xmlsift.Index.open(tmp_path).info()["min_support"] == 4


def test_a_chosen_support_with_countless_sequences_is_refused_and_the_index_kept(tmp_path):
    xmlsift.build([], tmp_path, documents=boilerplate(), min_support=4)
    with pytest.raises(xmlsift.XmlsiftError, match="Raise --min-support"):
        xmlsift.build([], tmp_path, min_support=2, max_gap=10, max_length=12, memory="64M")
    assert mined(tmp_path) == {("zak", "vak"): 8}


def test_ideographs_are_mined_and_mere_letters_are_not(index_of):
    index = index_of(dict.fromkeys("abc", "<p>ภาษาไทย。東京です。</p>"))
    assert [phrase.text for phrase in index.phrases(n=0)] == ["東京"]
