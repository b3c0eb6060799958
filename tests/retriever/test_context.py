"""`search context`: whole passages within a budget, in order, with sources."""

import json
import random
import re

import pytest
from documents.reading import search_program
from markdown_it import MarkdownIt

FILLER = "Some other words fill this paragraph so that it has an ordinary length. "
CODE = "}\nwalrus = feed(1). Then(2)\n\nif hungry:\n    rest()\n}"
ROWS = "".join(
    f"<tr><td>{name}</td><td>Eats clams. Sleeps a lot. Swims {n} km.</td></tr>"
    for n, name in enumerate(["seal", "walrus", "otter", "walrus cub"])
)
PAGE = f"""<html><head><title>Seals *and* <b>more</b></title><link rel="canonical" href="https://example.org/seals">
</head><body><h2 id="food">Food</h2>
<p>{FILLER * 9} The walrus digs in the mud at dawn. The walrus then sleeps on the ice. {FILLER * 9}</p>
<h2 id="code">Code</h2><pre>{CODE}</pre>
<h2 id="table">Table</h2><table><tr><th>Animal</th><th>Habit</th></tr>{ROWS}</table></body></html>"""
SENTENCES = [
    f"The walrus eats {clams} in the morning light{end}"
    for clams, end in [("clams", "."), ("Clams", "!"), ("9 clams", ".")]
]
COPY = f"<doc><p>{f' {FILLER * 20}'.join(SENTENCES)}</p></doc>"


@pytest.fixture
def index(index_of):
    return index_of({"page": PAGE, "copy": COPY})


def test_passages_are_whole_in_order_and_cited(index):
    found = index.context("walrus", 3000)
    assert "## Food\n\nThe walrus digs in the mud at dawn. The walrus then sleeps on the ice.\n\nSource: " in found.text
    assert "ice.\n\nSource: `https://example.org/seals#food`" in found.text
    assert f"```\n{CODE}\n```" in found.text
    table = "| Animal | Habit |\n| --- | --- |\n| walrus | Eats clams. Sleeps a lot. Swims 1 km. |\n| walrus cub | Eats"
    assert found.text.index("## Food") < found.text.index("## Code") < found.text.index(table)
    assert found.text.lower().count("eats clams in") == found.text.count("eats 9 clams") == 1
    assert "<h1>Seals *and* &lt;b&gt;more&lt;/b&gt;</h1>" in MarkdownIt().render(found.text)
    assert [hit.offset for hit in found.sources if hit.doc == "page"] == sorted(
        hit.offset for hit in found.sources if hit.doc == "page"
    )


@pytest.mark.parametrize("options", [{}, {"unit": "element"}, {"tag": "p"}])
def test_no_budget_is_exceeded_and_nothing_is_cut(index, options):
    for chars in [1, *random.Random(0).sample(range(50, 2500), 40)]:
        found = index.context("walrus sleeps", chars, **options)
        assert len(found.text) <= chars and bool(found.text) == bool(found.sources)
        assert ("feed(1)" in found.text) == (CODE in found.text)
        assert all(
            line.endswith(" km. |") for line in found.text.splitlines() if re.match(r"\| (walrus|seal|otter)", line)
        )


def test_the_command_prints_the_text_or_one_object(sample_index):
    arguments = ("context", "how is olive oil graded", "--index", sample_index.folder, "--chars")
    plain, record = search_program(*arguments, 900).stdout, json.loads(search_program(*arguments, 900, "--json").stdout)
    assert plain.strip() == record["text"] and 600 < len(plain) <= 900 and "graded by laboratory tests" in plain
    assert all(source["source"] in plain and source["doc"] for source in record["sources"])
    assert "no passage fits" in search_program(*arguments, 20).stderr
