"""Quotes, literals and patterns match what a slow scan of the source text matches."""

import random
import re
from fnmatch import fnmatchcase
from html import escape

import pytest
from toy_collections import docs

import xmlsift

FILLER = "with several more words to make a paragraph"


@pytest.mark.parametrize(
    ("query", "found", "others"),
    [
        (
            '"general relativity"',
            ["General Relativity", "general, relativity"],
            ["generally related", "relativity general"],
        ),
        *(
            (query, ["loving it"], ["love it"])
            for query in ("„loving“", "« loving »", "「loving」", "‘loving it’", "‹loving›")
        ),
        ('"cafe"', ["cafe", "CAFÉ"], ["cafes"]),
        ('"café"', ["café", "CAFÉ", "cafe\u0301"], ["cafe", "cafè"]),
        ('"Straße"', ["straße", "STRASSE"], ["Straßen"]),
        ('"email"', ["Email"], ["e-mail", "sendEmail", "emails"]),
        ('"e-mail"', ["e-mail", "e‑mail"], ["email", "e, mail"]),
        (
            '"p<0.05"',
            ["p<0.05", "(P < 0.05)", "p <0.05."],
            ["p>0.05", "p 0.05", "p<0,05", "p<=0.05", "p<-0.05", "p<0.051"],
        ),
        ('"p > 0.05"', ["p>0.05"], ["p<0.05"]),
        ('"95% CI"', ["95% CI", "95 % CI", "95%CI"], ["95 CI"]),
        ('"$5"', ["$5", "$ 5"], ["5", "£5"]),
        ('"-5"', ["at -5", "at −5"], ["at 5", "1-5"]),
        ('"olive oils"~', ["olives oil", "olive-oil"], ["oil olive", "getOlive oil"]),
        ("=AIDS", ["AIDS", "HIV/AIDS,"], ["aids", "Aids", "AIDSx"]),
        ("=AIDS?", ["AIDS"], ["aids"]),
        ('="New York"', ["New York", "New\n  York"], ["new york", "New, York", "New Yorker"]),
        ('="->>"', ["a->>b", "a ->> b", "->>"], ["a->b", "a->>>b", "a >> b"]),
        ("->>", ["a->>b"], ["a->b"]),
        ('="a->b"', ["a->b"], ["a -> b", "a->>b", "A->b"]),
        ("=C++", ["C++", "C++/CLI"], ["C+", "c++", "C ++", "C+++"]),
        ('="wom*n"', ["wom*n"], ["woman"]),
        ("wom?n", ["woman", "WOMEN"], ["womn", "womans", "wom n"]),
        ("woman?", ["woman", "womans"], ["wom"]),
        ("*kirche", ["Marienkirche", "Kirche"], ["Kirchen"]),
        ("hypoglyc*mia", ["hypoglycemia", "hypoglycaemia"], ["hypoglycemic"]),
        ("universe*", ["universe", "universes"], ["university"]),
        ("caf?s", ["cafés", "cafes"], ["cafs"]),
        ("pé*", ["péché"], ["pêche"]),
        ('"randomi* controlled"', ["randomised controlled", "randomized, controlled"], ["randomized control"]),
        ("anti-inflamm*", ["anti-inflammatory"], ["inflammatory anti"]),
        ("/colou?r/", ["color", "Colour"], ["colors", "discolor"]),
        ("/(gr[ae]y|\\w+grün)/", ["grey", "gray", "ölgrün"], ["grün", "greyish"]),
        ("/a[0-9]{2,3}/", ["A12", "a123"], ["a1"]),
        ("p:/colou?r/ -=Color", ["color"], ["Color", "red"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_asked_for_exactly_is_all_that_is_found(index_of, query, found, others):
    index = index_of({str(at): f"<p>{FILLER} {escape(text)}</p>" for at, text in enumerate(found + others)})
    for options in ({}, {"model": "bm25"}, {"unit": "passage"}):
        assert docs(index, query, **options) == set(map(str, range(len(found))))
    assert all(hit.highlights for hit in index.search(query))


def test_symbols_are_found_and_shown_in_their_own_block(index_of):
    index = index_of({"doc": f"<doc><p>{FILLER} one -&gt;&gt;</p><p>{FILLER} two</p><p>=&gt; {FILLER}</p></doc>"})
    for query, path in (("->>", "/doc[1]/p[1]"), ("=>", "/doc[1]/p[3]")):
        [hit] = index.search(f'="{query}"', tag="p")
        assert (hit.path, [hit.text[start:end] for start, end in hit.highlights]) == (path, [query])


def test_quotes_that_find_nothing_point_to_other_forms(index_of):
    hits = index_of({"doc": "<p>olive oil</p>"}).search('"olives oil"')
    assert hits.notes == ['nothing has "olives oil" as written; "olives oil"~ finds other forms']


def test_the_papers_model_and_inex_topics_take_quotes_as_before(index_of):
    index = index_of({"stems": "<p>generally related</p>", "one": "<p>general</p>", "none": "<p>other</p>"})
    for options in ({"model": "cosine"}, {"syntax": "inex"}):
        assert docs(index, '"general relativity"', **options) == {"stems", "one"}
    assert docs(index, '+"general relativity"', model="cosine") == {"stems"}


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("oil /colou(r/", "column 6: the regular expression cannot be used: missing \\)"),
        ("/a**/", "column 3: .*repetition"),
        ("/(a)\\1/", "column 5: .*escape"),
        ("/e-?mail/", "column 3: a regular expression matches within one word"),
        ("(oil OR tea AND milk", "column 1: this \\( has no partner"),
        ('oil AND "green tea', 'column 9: this " has no partner'),
        ('="olive oil"~2', "column 13: = asks for exactly"),
        ("e-mail~", "column 7: ~ takes one plain word"),
        (" ".join(f"/a{number}/" for number in range(21)), "a query may have 20 regular expressions"),
    ],
)
def test_a_query_that_cannot_be_honoured_gets_its_column_and_cause(sample_index, query, message):
    with pytest.raises(xmlsift.UsageError, match=message):
        sample_index.search(query)


@pytest.mark.parametrize("query", ["tea *x*", "tea /.*/"])
def test_a_pattern_that_matches_too_many_words_is_refused_unless_it_is_a_prefix(index_of, query):
    index = index_of({"doc": f"<p>{' '.join(f'x{number}' for number in range(60_000))}</p>"}, phrases=False)
    with pytest.raises(xmlsift.UsageError, match=r"column 5: .* matches more than 50,000 words"):
        index.search(query)
    assert len(index.search("x*")) == 1


@pytest.mark.parametrize("query", ["/(a+)+b/", "/(a|aa)*b/", "*a" * 30 + "b"])
def test_no_pattern_hangs(index_of, query):
    assert not index_of({"doc": f"<p>{'a' * 100_000}</p>"}).search(query)


WORDS = "love loves loving Love LOVE lover dove doves il IL 6 8 the The".split()
GAPS = [" "] * 8 + [", ", "-", "-", ".", " < ", "<", ">", "; ", "_"]
STEMS = {"loves": "love", "loving": "love", "doves": "dove"}


class Scan:
    """Generates a query with a test of a paragraph's source text for it."""

    def __init__(self, rng):
        self.rng = rng

    def leaf(self):
        return self.rng.choice([self.quoted, self.literal, self.wildcard, self.regex, self.compound, self.stems])()

    def run(self, query, pattern, flags=re.IGNORECASE):
        return query, re.compile(rf"(?<![^\W_]){pattern}(?![^\W_])", flags).search

    def quoted(self):
        (first, second), sign = self.rng.choices(WORDS, k=2), self.rng.choice(["", "", "<", ">"])
        return self.run(f'"{first} {sign} {second}"', first + (f" ?{sign} ?" if sign else r"[\W_]+") + second)

    def literal(self):
        text = self.rng.choice(WORDS) + self.rng.choice(
            ["", self.rng.choice(["-", ", ", "<", " "]) + self.rng.choice(WORDS)]
        )
        return self.run(f'="{text}"', re.escape(text), 0)

    def wildcard(self):
        pattern = self.rng.choice(["lov*", "?ove", "*ove?s", "*ves", "l*e*", "i*l"])
        return pattern, lambda text: any(fnmatchcase(word, pattern) for word in re.findall(r"[^\W_]+", text.lower()))

    def regex(self):
        pattern = self.rng.choice(["[ld]oves?", "lov(er|ing)", "\\d"])
        return self.run(f"/{pattern}/", f"(?:{pattern})")

    def compound(self):
        number = self.rng.choice("68")
        return self.rng.choice([self.run(f"il-{number}", f"il[- ]{number}"), self.run("love_dove", "love_dove")])

    def stems(self):
        wanted = [STEMS.get(word, word) for word in self.rng.choices(["loves", "dove", "loving", "lover"], k=2)]

        def holds(text):
            stems = [STEMS.get(word, word) for word in re.findall(r"[^\W_]+", text.lower())]
            return f" {' '.join(wanted)} " in f" {' '.join(stems)} "

        return f'"{" ".join(wanted)}"~', holds

    def condition(self, depth):
        if not depth or self.rng.random() < 0.3:
            return self.leaf()
        (left, one), (right, other) = self.condition(depth - 1), self.condition(depth - 1)
        return self.rng.choice(
            [
                (f"({left} AND {right})", lambda text: one(text) and other(text)),
                (f"({left} OR {right})", lambda text: one(text) or other(text)),
                (f"({left} AND NOT {right})", lambda text: one(text) and not other(text)),
            ]
        )


@pytest.mark.parametrize("seed", range(4))
def test_generated_queries_match_what_a_scan_matches_through_updates_and_deletions(tmp_path, seed):
    rng, texts = random.Random(seed), {}

    def paragraph():
        return "".join(rng.choice(WORDS) + rng.choice(GAPS) for _ in range(rng.randint(1, 14))) + "end"

    for count in (90, 3, 3, 40):
        new = {f"d{rng.randrange(120)}": [paragraph() for _ in range(rng.randint(1, 3))] for _ in range(count)}
        new["compounds"] = ["il-6 il-8 love_dove"]  # or else their pieces would be searched
        sources = {doc: f"<doc><p>{'</p><p>'.join(map(escape, own))}</p></doc>" for doc, own in new.items()}
        xmlsift.build([], tmp_path / "index", documents=sources, workers=1, memory="200K")
        texts |= new
        gone = rng.sample(sorted(texts.keys() - {"compounds"}), 2)
        xmlsift.remove(gone, tmp_path / "index")
        texts = {doc: own for doc, own in texts.items() if doc not in gone}
        index = xmlsift.Index.open(tmp_path / "index")
        for _ in range(60):
            query, holds = Scan(rng).condition(2)
            expected = {
                (doc, f"/doc[1]/p[{at}]") for doc, own in texts.items() for at, text in enumerate(own, 1) if holds(text)
            }
            hits = index.search(query, 10**6, tag="p", model=rng.choice(["context", "bm25"]))
            assert {(hit.doc, hit.path) for hit in hits} == expected, query
