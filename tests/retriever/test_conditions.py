"""Conditions hold as a careful reader would take them, and the query says how it was read."""

import random

import pytest
from documents.reading import FILLER, search_program
from toy_collections import docs

import xmlsift


def test_near_matches_a_slow_scan(index_of):
    rng, words = random.Random(5), ["box", "dump", "galt", "kirk", "fox"]
    texts = {str(number): rng.choices(words, k=rng.randint(2, 14)) for number in range(80)}
    index = index_of({name: f"<p>{' '.join(text)}</p>" for name, text in texts.items()}, memory="16K")

    def runs(text, side):
        return [(at, at + len(each)) for each in side for at in range(len(text)) if text[at : at + len(each)] == each]

    for _ in range(150):
        sides = [[rng.choices(words, k=rng.randint(1, 2)) for _ in range(rng.randint(1, 2))] for _ in range(2)]
        slop = rng.randint(0, 3)
        written = [" OR ".join(f'"{" ".join(each)}"' for each in side) for side in sides]
        expected = {
            name
            for name, text in texts.items()
            for one in runs(text, sides[0])
            for other in runs(text, sides[1])
            if 0 <= max(one[0] - other[1], other[0] - one[1]) <= slop
        }
        assert docs(index, f"({written[0]}) NEAR/{slop} ({written[1]})") == expected, (written, slop)


def test_near_refuses_a_condition_with_the_column(sample_index):
    with pytest.raises(xmlsift.UsageError, match="column 11: each side of NEAR"):
        sample_index.search("(a AND b) NEAR/3 c")


def section(title, text):
    return f"<sec><title>{title}</title><p>{text} {FILLER}</p></sec>"


def article(title, body):
    front = f"<article-meta><title-group><article-title>{title}</article-title></title-group></article-meta>"
    return f"<article><front>{front}</front><body>{body}</body></article>"


TRIALS = {
    "same": article("Metformin", section("Methods", "metformin") + section("Results", "insulin")),
    "apart": article("Sugar", section("Methods", "diet") + section("Results", "metformin insulin")),
    "page": f"<html><title>Diet</title><h2>Methods</h2><p>{FILLER}<h2>Old results</h2><p>metformin",
}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("sec:(title:methods AND metformin)", {"same"}),
        ("sec:(metformin NOT insulin)", {"same"}),
        ("sec:(diet OR insulin)", {"same", "apart"}),
        ("title:metformin", {"same"}),
        ("heading:methods", set(TRIALS)),
        ("heading:(old AND results)", {"page"}),
        ("heading:(old AND methods)", set()),
        ("heading:metformin", set()),
    ],
)
def test_a_scope_is_one_element_by_tag_or_by_role(index_of, query, expected):
    assert docs(index_of(TRIALS), query, unit="article") == expected


def test_nested_scopes_are_resolved_once_each(index_of):
    assert docs(index_of(TRIALS), "sec:(insulin AND " * 45 + "metformin" + ")" * 45) == {"apart"}


@pytest.mark.parametrize("model", ["context", "cosine", "bm25"])
@pytest.mark.parametrize(("query", "syntax"), [("metformin?", "plain"), ("//article[about(., metformin)]", None)])
def test_where_filters_and_adds_to_no_score(index_of, query, syntax, model):
    index, options = index_of(TRIALS), {"syntax": syntax, "model": model, "unit": "article" if syntax else None}
    [hit] = index.search(query, where="insulin AND NOT title:metformin", **options)
    assert hit.doc == "apart" and "insulin" not in {part.text for part in hit.explain()}
    assert model == "cosine" or hit.score == index.search(query, doc="apart", **options)[0].score


def test_a_filter_given_twice_means_either(sample_index):
    assert docs(sample_index, "oil tea", doc=["tea", "olive-oil"]) == {"tea", "olive-oil"}
    assert docs(sample_index, "oil tea", file=["tea.*", "olive-oil.*"]) == {"tea", "olive-oil"}
    assert docs(sample_index, "oil tea", doc=[]) == set()
    assert {hit.path.rpartition("/")[2][0] for hit in sample_index.search("oil", 99, tag=["p", "title"])} == {"p", "t"}
    done = search_program("query", "oil OR tea", "--doc", "tea", "--doc", "olive-oil", "--index", sample_index.folder)
    assert "tea  /" in done.stdout and "olive-oil  /" in done.stdout
    assert done.stderr == "read as: oil OR tea\n2 documents match\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "bm25", "depth": 5}, "depth has no effect under --model bm25"),
        ({"model": "bm25", "phrase_weight": 0.5}, "phrase_weight has no effect"),
        ({"model": "cosine", "k1": 1}, "k1 has no effect under --model cosine"),
        ({"feedback_docs": 3}, "feedback_docs has no effect without --expand"),
    ],
)
def test_a_parameter_that_would_be_ignored_is_refused(sample_index, options, message):
    with pytest.raises(xmlsift.UsageError, match=message):
        sample_index.search("oil", **options)


@pytest.mark.parametrize(
    ("query", "options"), [("newt", {"tag": "cap"}), ("//cap[about(., newt)]", {}), ("cap:newt AND pond", {})]
)
def test_articles_with_no_candidate_use_up_no_depth(index_of, query, options):
    others = {f"d{n}": "<d><title>Newt newt pond</title><p>newt pond</p><cap>toad</cap></d>" for n in range(9)}
    held = {"held": f"<d><p>{FILLER}</p><cap>{FILLER} newt pond</cap></d>"}
    index = index_of(others | held)
    shallow, deep = (index.search(query, depth=depth, **options) for depth in (2, 99))
    assert [(hit.doc, hit.score) for hit in shallow] == [("held", deep[0].score)]


@pytest.mark.parametrize(
    ("query", "reading"),
    [
        ("olive oil", None),
        ("ratio: 3 (or so)", None),
        ("NOT NULL constraint", None),
        ("type 2 diabetes AND metformin", "type AND 2 AND diabetes AND metformin"),
        ("olive oil AND tea OR bread", "(olive AND oil AND tea) OR bread"),
        ("olive tea -soap", "(olive OR tea) AND NOT soap"),
        ('+"olive oil" health^2 ferment*', '"olive oil", ranked also by health^2 OR ferment*'),
        ("tea NEAR/3 milk", '"tea milk"~3'),
        ("sec:(title:tea AND mlik~)", "sec:(title:tea AND mlik~1)"),
    ],
)
def test_a_query_with_an_operator_says_how_it_was_read(sample_index, query, reading):
    assert sample_index.search(query).reading == reading
