import random

import pytest
import toy_collections as toy
from toy_collections import docs
from whoosh import analysis, fields, qparser
from whoosh.filedb.filestore import RamStorage
from whoosh.query import And, AndNot, Not

import xmlsift


def generated_query(rng, depth=2):
    word, kind = rng.choice(toy.WORDS), rng.random()
    if depth and kind < 0.6:
        operator = rng.choice([" AND ", " OR ", " ", " AND NOT "])
        return f"({operator.join(generated_query(rng, depth - 1) for _ in range(rng.randint(2, 3)))})"
    return rng.choice([word, word, f"{word[:2]}*", f'"{" ".join(toy.draw(rng, rng.randint(2, 3)))}"'])


def without_and_not(node):
    """Whoosh's AndNot can let its first document through although that has an excluded word."""
    return And([node.a, Not(node.b)]) if isinstance(node, AndNot) else node


@pytest.mark.parametrize("seed", range(3))
def test_boolean_phrase_and_prefix_queries_match_what_whoosh_matches(index_of, seed):
    rng = random.Random(seed)
    texts = {f"d{number}": " ".join(toy.draw(rng, rng.randint(3, 25))) for number in range(60)}
    index = index_of({name: f"<p>{text}</p>" for name, text in texts.items()}, memory="16K")
    schema = fields.Schema(id=fields.ID(stored=True), text=fields.TEXT(analysis.SimpleAnalyzer()))
    oracle = RamStorage().create_index(schema)
    with oracle.writer() as writer:
        for name, text in texts.items():
            writer.add_document(id=name, text=text)
    boolean, signs = (qparser.QueryParser("text", schema, group=qparser.OrGroup) for _ in range(2))
    signs.add_plugin(qparser.PlusMinusPlugin())
    cases = [(boolean, generated_query(rng)) for _ in range(80)]
    for _ in range(30):
        words = rng.sample(toy.WORDS, 3)
        cases.append(
            (signs, " ".join([rng.choice(["", "+"]) + words[0], *(rng.choice(["", "+", "-"]) + w for w in words[1:])]))
        )
    with oracle.searcher() as searcher:
        for parser, query in cases:
            matching = searcher.docs_for_query(parser.parse(query, normalize=False).accept(without_and_not))
            expected = {searcher.stored_fields(doc)["id"] for doc in matching}
            assert docs(index, query, model="bm25") == docs(index, query) == expected, query


def test_near_allows_that_many_words_between_in_either_order(index_of):
    articles = toy.collection(3)
    index = index_of(toy.sources(articles))
    for first, second, slop in [("box", "kirk", 0), ("dump", "galt", 2), ("kox", "dox", 5), ("dump", "dump", 1)]:
        expected = {
            name
            for name, each in articles.items()
            for words in (block.words for block in each.blocks)
            for i, one in enumerate(words)
            if any(sorted([one, other]) == sorted([first, second]) for other in words[i + 1 : i + 2 + slop])
        }
        assert docs(index, f'"{first} {second}"~{slop}') == expected


FILLER = "with several more words to make a paragraph"
LIBRARY = {
    "hill": f"<doc><title>Games</title><p>He was king of the hill {FILLER}.</p></doc>",
    "hills": f"<doc><title>Hill</title><p>The king left a hill {FILLER}.</p><p>Guilty or not {FILLER}.</p></doc>",
    "verdict": f"<doc><p>She pleaded not guilty {FILLER}.</p><p>To be or not to be, that is the question.</p></doc>",
    "vitamin-a": f"<doc><p>Carrots hold vitamin A {FILLER}.</p></doc>",
    "vitamin-c": f"<doc><p>Lemons hold vitamin C {FILLER}.</p></doc>",
    "vitamin-b": f"<doc><p>A loaf holds vitamin B {FILLER}.</p></doc>",
    "odd": f"<doc><p>What's up with the ratio of 3 in C++ and a/b tests {FILLER}?</p></doc>",
    "space": f"<doc><title>Notting</title><p>The universe expands by e-mail {FILLER}.</p></doc>",
}


@pytest.mark.parametrize(
    ("query", "first"),
    [
        *(
            (query, "odd")
            for query in ("what's up?", "ratio: 3", "C++ tests", "a/b tests", '"ratio', "ratio (", "ratio AND")
        ),
        ("to be or not to be", "verdict"),
        ("vitamin C", "vitamin-c"),
        ("vitamin A", "vitamin-a"),
        ("carrots lemons^5", "vitamin-c"),
        ("carrots^5 lemons", "vitamin-a"),
        ("(carrots loaf)^0.1 lemons", "vitamin-c"),
    ],
)
def test_ordinary_queries_find_their_document_first(index_of, query, first):
    assert index_of(LIBRARY).search(query)[0].doc == first


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"king of the hill"', {"hill"}),
        ("“kings of the hills”", set()),
        ("“kings of the hills”~", {"hill"}),
        ('"not guilty"', {"verdict"}),
        ("notting", {"space"}),
        ("universe*", {"space"}),
        ("univrese~", {"space"}),
        ("lemmonz~1", set()),
        ("lemmonz~2", {"vitamin-c"}),
        ("title:hill", {"hills"}),
        ("TITLE:(games OR notting)", {"hill", "space"}),
        ('p:"king left"', {"hills"}),
        ("hill -title:hill", {"hill", "hills"}),  # the paragraph of "hills" has no title in it
        ("+vitamin NOT carrots NOT lemons", {"vitamin-b"}),
        ("+e-mail", {"space"}),
        ("«king of the hill»", {"hill"}),
        ("lemons hold AND vitamin", {"vitamin-c"}),
        ("vitamin AND hold the lemons", {"vitamin-c"}),
        ("lemons hold AND vitamin OR king left AND hill", {"vitamin-c", "hills"}),
        ("vitamin carrots NOT lemons", {"vitamin-a"}),
        ("carrots OR lemons NOT loaf", {"vitamin-a", "vitamin-c"}),
        ("NOT guilty", {"hills", "verdict"}),
        ("vitamin AND (NOT carrots)", {"vitamin-b", "vitamin-c"}),
        ("hill NEAR/1 left", {"hills"}),
        ("hill NEAR/0 left", set()),
        ('"holds vitamin"~ NEAR/0 (carrot* OR loaf)', {"vitamin-a", "vitamin-b"}),
        ("pleaded:not", set()),
        ("nosuch:hill", set()),
        ("nosuch:(hill OR king)", set()),
        ("(", set()),
        ("", set()),
    ],
)
def test_operators_choose_the_documents(index_of, query, expected):
    assert docs(index_of(LIBRARY), query) == expected


def test_operators_hold_within_the_hit(index_of):
    index = index_of(LIBRARY)
    assert [hit.path for hit in index.search("king AND guilty")] == ["/doc[1]"]
    assert not index.search("king AND guilty", tag="p")
    assert [hit.path for hit in index.search("king -guilty", doc="hills")] == ["/doc[1]/p[1]"]


def test_plain_syntax_has_no_operators_and_inex_only_hints(index_of):
    index = index_of(LIBRARY)
    assert docs(index, '+carrots -lemons "loaf zebra"', syntax="plain") == {"vitamin-a", "vitamin-b", "vitamin-c"}
    assert docs(index, '+carrots -lemons "loaf zebra"', syntax="inex") == {"vitamin-a", "vitamin-b"}


def test_misspelt_words_and_missing_tags_get_a_suggestion(index_of):
    index = index_of(LIBRARY)
    assert index.search('"vitamn C" +Lemmons').suggestion == '"vitamin C" +lemons'
    assert index.search("vitamin zzzzzz").suggestion is None
    hits = index.search("titel:hill")
    assert not hits and "Did you mean title?" in hits.notes[0]
    with pytest.raises(xmlsift.UsageError, match="Did you mean title"):
        index.search("hill", tag="titel")


@pytest.mark.parametrize("syntax", ["query", "plain", "inex"])
def test_a_generated_string_is_answered_or_refused_with_its_column(index_of, syntax):
    index, rng = index_of({**LIBRARY, "zh": "<p xml:lang='fr'>été 中文 ไทย</p>"}), random.Random(syntax)
    pieces = [
        *'"“‘’()+-~*?=#<[^:./\\ \t\n\0\ud800\u0301\u00ad\ufe70\u0640ßİ中文ไ่2',
        *["AND", "OR", "NOT", "hill", "the", "title:", "p:", " NEAR/2 ", "~9", "^2", "^0", "//", "été", "/h.+/"],
        " ",
        " ",
    ]
    for _ in range(1500):
        query = "".join(rng.choices(pieces, k=rng.randint(1, 12)))
        try:
            hits = index.search(query, syntax=syntax, model=rng.choice(["context", "cosine", "bm25"]))
        except xmlsift.UsageError as error:
            assert syntax == "query" and "column" in str(error), query
            continue
        assert all(hit.score >= 0 and hit.text and hit.explain() is not None for hit in hits), query
        assert hits.suggestion != query and all(index.complete(query))


def test_an_empty_collection_has_no_hits(index_of):
    index = index_of({})
    for model in ("context", "cosine", "bm25"):
        for query in ("word", '"two words" -x pre* fuzz~', "//a[about(., x)]//*"):
            assert not index.search(query, model=model, expand=True)
    assert index.phrases() == index.complete("w") == []


@pytest.mark.parametrize(
    "options", [{"k": 0}, {"model": "x"}, {"phrase_weight": 2}, {"k1": float("nan")}, {"max_char": 5}, {"depth": 2.5}]
)
def test_wrong_options_are_usage_errors(sample_index, options):
    with pytest.raises(xmlsift.UsageError):
        sample_index.search("oil", **options)
