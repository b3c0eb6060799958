import random
import re

import pytest
from lxml import etree

import xmlsift

TAGS, WORDS = ["sec", "p", "item"], ["box", "dump", "galt", "kirk"]


def tree(rng, depth):
    tag, year = rng.choice(TAGS), f' year="{rng.randint(1, 4)}"' * (rng.random() < 0.4)
    if depth == 0 or rng.random() < 0.2:
        return f"<{tag}{year}> {rng.choice([*WORDS, '1', '2', '3'])} </{tag}>"
    own = f" {rng.choice(WORDS)} " * (rng.random() < 0.3)
    return f"<{tag}{year}>{own}{''.join(tree(rng, depth - 1) for _ in range(rng.randint(1, 3)))}</{tag}>"


def node(rng, wildcard=False):
    """Each generator gives NEXI and the XPath that means the same."""
    first, second = rng.sample(TAGS, 2)
    return rng.choice(
        [(first, first), (f"({first}|{second})", f"*[self::{first} or self::{second}]"), *[("*", "*")] * wildcard]
    )


def steps(rng, count, depth, last_may_be_any):
    nexi = xpath = ""
    for at in range(count):
        name, slashes = node(rng, last_may_be_any or at < count - 1), rng.choice(["//", "//", "/"])
        test = predicate(rng, depth - 1) if depth and rng.random() < 0.25 * depth else None
        nexi += f"{slashes}{name[0]}" + (f"[{test[0]}]" if test else "")
        xpath += f"{slashes}{name[1]}" + (f"[{test[1]}]" if test else "")
    return nexi, xpath


def predicate(rng, depth):
    if depth and rng.random() < 0.3:
        word, (one, other) = rng.choice(["and", "or"]), (predicate(rng, depth - 1) for _ in range(2))
        return f"({one[0]} {word.upper()} {other[0]})", f"({one[1]} {word} {other[1]})"
    if rng.random() < 0.15:
        return tuple(f"not({side})" for side in predicate(rng, depth))
    nexi, xpath = (f".{side}" for side in steps(rng, rng.randint(0, 2), depth, True))
    nexi = nexi[2:] if re.match(r"\./[^/]", nexi) and rng.random() < 0.5 else nexi
    kind, (word, other) = rng.random(), rng.sample(WORDS, 2)
    if kind < 0.3:
        test = rng.choice(["", "//@year", "/@year"]) + rng.choice([" < ", ">=", " = ", "!="]) + str(rng.randint(1, 3))
        return nexi + test, xpath + test
    if kind < 0.45:
        return f'{nexi} = "{word}"', f"{xpath}/self::*[normalize-space() = '{word}']"
    if kind < 0.55:
        return (nexi, xpath) if nexi.endswith("]") else (f"{nexi}/@year", f"{xpath}/@year")
    terms, holds = rng.choice(
        [("{0}", "{0}"), ("{0} {1}", "{0} or {1}"), ("+{0} +{1}", "{0} and {1}"), ("{0} -{1}", "{0} and not({1})")]
    )
    holds = holds.format(f"contains(., '{word}')", f"contains(., '{other}')")
    return f"about({nexi}, {terms.format(word, other)})", f"{xpath}/self::*[{holds}]"


@pytest.mark.parametrize("seed", range(3))
def test_paths_and_filters_choose_the_elements_that_xpath_does(index_of, seed):
    rng = random.Random(seed)
    sources = {f"d{number}": tree(rng, 4) for number in range(8)}
    index, roots = index_of(sources, memory="8K"), {name: etree.XML(xml) for name, xml in sources.items()}
    for _ in range(250):
        nexi, xpath = steps(rng, rng.randint(1, 3), 2, False)
        if nexi[1] != "/" and "[" not in nexi:  # a file's path, for all that one can tell
            continue
        expected = {element for root in roots.values() for element in root.xpath(xpath)}
        options = rng.choice([{"depth": 3}, {"model": "cosine"}, {"model": "bm25"}])
        hits = index.search(nexi, 10**6, overlap=True, **options)
        assert {roots[hit.doc].xpath(hit.path)[0] for hit in hits} == expected, nexi


BOOKS = {
    "ibm": '<article><title>IBM</title><sec kind="early history">A computer, a computer</sec>'
    "<sec>A computer and more</sec></article>",
    "other": "<article><title>Acme</title><sec>A computer</sec></article>",
}


def test_about_ranks_and_strict_paths_filter(index_of):
    index, query = index_of(BOOKS), "//article[about(., IBM)]//sec[about(., computer zebra)]"
    assert [(hit.doc, hit.path[-6:]) for hit in index.search(query)] == [("ibm", "sec[1]"), ("ibm", "sec[2]")]
    assert {hit.doc for hit in index.search(query, vague=True)} == {"ibm", "other"}
    assert [hit.doc for hit in index.search("//*[about(., acme)]")] == ["other"]


@pytest.mark.parametrize("query", ["//sec[about(.//@kind, histories)]", "//article//@kind[about(., early)]", "//@kind"])
def test_attributes_can_be_searched(index_of, query):
    assert [(hit.doc, hit.path) for hit in index_of(BOOKS).search(query)] == [("ibm", "/article[1]/sec[1]")]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("//sec[about(., x)", r"column 18: expected '\]'"),
        ("//sec[about(. x)]", "column 15: expected ','"),
        ("//sec[abut(., x)]", r"column 7: expected 'about\('"),
        ("//sec[.//year > new]", "column 17: expected a number"),
        ("//(a|)", "column 6: expected a tag"),
        ("sec[about(., x)]", r"column 1: .* Did you mean: //sec\[about\(., x\)\]$"),
        ("//sec(about(., x))", r"column 6: .* Did you mean: //sec\[about\(., x\)\]$"),
        ("//sec[.//fig]", "column 13: expected a comparison"),
        ("//a" + "[b" * 40, "nests brackets deeper"),
    ],
)
def test_malformed_nexi_names_the_column_and_what_was_expected(index_of, query, message):
    with pytest.raises(xmlsift.UsageError, match=message):
        index_of(BOOKS).search(query)


def test_a_missing_tag_gets_a_suggestion(index_of):
    hits = index_of(BOOKS).search("//secc[about(., computer)]")
    assert not hits and "Did you mean sec?" in hits.notes[0]


def test_quotes_hold_when_typed_and_are_hints_in_topics(index_of):
    index, query = index_of(BOOKS), '//sec[about(., "computer and more")]'
    assert [hit.path for hit in index.search(query)] == ["/article[1]/sec[2]"]
    assert len(index.search(query, syntax="nexi")) == 3


@pytest.mark.parametrize("query", ["/usr/computer", "what about (the) computer", '"about(., computer)" computer'])
def test_words_that_look_a_little_like_nexi_are_words(index_of, query):
    assert index_of(BOOKS).search(query)
