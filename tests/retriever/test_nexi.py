import random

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


def predicate(rng, depth=1):
    if depth and rng.random() < 0.3:
        word, (one, other) = rng.choice(["and", "or"]), (predicate(rng, depth - 1) for _ in range(2))
        return f"({one[0]} {word.upper()} {other[0]})", f"({one[1]} {word} {other[1]})"
    steps = [node(rng, True) for _ in range(rng.randint(0, 2))]
    nexi, xpath = ("." + "".join(f"//{step[side]}" for step in steps) for side in (0, 1))
    if rng.random() < 0.3:
        test = rng.choice(["", "//@year"]) + rng.choice([" < ", ">=", " = "]) + str(rng.randint(1, 3))
        return nexi + test, xpath + test
    words = rng.sample(WORDS, rng.randint(1, 2))
    holds = " or ".join(f"contains(., '{word}')" for word in words)
    return f"about({nexi}, {' '.join(words)})", f"{xpath}/self::*[{holds}]"


def path(rng):
    nexi = xpath = ""
    count = rng.randint(1, 3)
    for at in range(count):
        name, test = node(rng, at < count - 1), predicate(rng) if rng.random() < 0.6 else None
        nexi += f"//{name[0]}" + (f"[{test[0]}]" if test else "")
        xpath += f"//{name[1]}" + (f"[{test[1]}]" if test else "")
    return nexi, xpath


@pytest.mark.parametrize("seed", range(3))
def test_paths_and_filters_choose_the_elements_that_xpath_does(index_of, seed):
    rng = random.Random(seed)
    sources = {f"d{number}": tree(rng, 4) for number in range(8)}
    index, roots = index_of(sources, memory="8K"), {name: etree.XML(xml) for name, xml in sources.items()}
    for _ in range(100):
        nexi, xpath = path(rng)
        expected = {element for root in roots.values() for element in root.xpath(xpath)}
        hits = index.search(nexi, 10**6, overlap=True, depth=3, model=rng.choice(["context", "cosine", "bm25"]))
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
    ],
)
def test_malformed_nexi_names_the_column_and_what_was_expected(index_of, query, message):
    with pytest.raises(xmlsift.UsageError, match=message):
        index_of(BOOKS).search(query)


def test_a_missing_tag_gets_a_suggestion(index_of):
    hits = index_of(BOOKS).search("//secc[about(., computer)]")
    assert not hits and "Did you mean sec?" in hits.notes[0]
