"""No character of a generated table, program or definition is lost, added or moved, in plain text or Markdown."""

import random
from html import escape

import pytest
from documents.reading import index_of, page
from lxml import html
from markdown_it import MarkdownIt

WORDS = [*"newt pond 12 3.5 é 東 a_b *x* `y` | \\ < > & &amp; # - + 1. [a](b) ! ~~ ``` <b> = : http://a.b".split()]
VOCABULARIES = {
    "html": (
        page,
        "<table>{}</table>",
        "<tr>{}</tr>",
        "<td>{}</td>",
        "<pre>{}</pre>",
        "<dl><dt>{}</dt><dd>{}</dd></dl>",
    ),
    "unknown": (
        "<memo><title>Ponds</title>{}</memo>".format,
        "<table><tgroup><tbody>{}</tbody></tgroup></table>",
        "<row>\n {}</row>",
        "<entry>{}</entry>\n",
        "<programlisting>{}</programlisting>",
        "<varlistentry><term>{}</term><listitem><para>{}</para></listitem></varlistentry>",
    ),
}


def phrase(rng, least=1):
    return " ".join(rng.choices(WORDS, k=rng.randint(least, 4)))


def written(rng, text):
    """With some words in inline elements."""
    tags = ["b", "i", "code", "span", "", "", ""]
    words = [(rng.choice(tags), escape(word)) for word in text.split(" ")]
    return " ".join(
        f"<{tag}>{word}</{tag}>" if tag and word and len(words) > 2 and at == 1 else word
        for at, (tag, word) in enumerate(words)
    )


def renderings(tmp_path, kind, bodies):
    """Each body's plain text, and the tree that a Markdown parser makes of its Markdown."""
    index = index_of(tmp_path, {str(number): VOCABULARIES[kind][0](body) for number, body in enumerate(bodies)})
    for doc in map(str, range(len(bodies))):
        tree = html.fromstring(MarkdownIt().enable(["table", "strikethrough"]).render(index.show(doc, markdown=True)))
        yield index.show(doc).removeprefix("Ponds\n"), tree


@pytest.mark.parametrize("kind", VOCABULARIES)
def test_tables(tmp_path, kind):
    rng, (_, table, row, cell, *_) = random.Random(1), VOCABULARIES[kind]
    tables = []
    for _ in range(150):
        width = rng.randint(2, 4)
        rows = [[phrase(rng, 0) for _ in range(width)] for _ in range(rng.randint(1, 4))]
        tables.append([cells if any(cells) else ["x", *cells[1:]] for cells in rows])
    bodies = [
        table.format("".join(row.format("".join(cell.format(written(rng, x)) for x in cells)) for cells in rows))
        for rows in tables
    ]
    for rows, (plain, tree) in zip(tables, renderings(tmp_path, kind, bodies), strict=True):
        assert [line.split("\t") for line in plain.split("\n")] == rows
        assert [[cell.text_content() for cell in each] for each in tree.findall(".//tbody/tr")] == rows


@pytest.mark.parametrize("kind", VOCABULARIES)
def test_code(tmp_path, kind):
    rng, programs = random.Random(2), []
    for _ in range(150):
        lines = [rng.choice(["", "  ", "\t"]) + phrase(rng, 0) + rng.choice(["", "-", " "]) for _ in range(5)]
        programs.append("\n".join([rng.choice(["", "    "]) + phrase(rng), *lines, phrase(rng)]))
    bodies = [VOCABULARIES[kind][4].format("\n".join(written(rng, x) for x in each.split("\n"))) for each in programs]
    for program, (plain, tree) in zip(programs, renderings(tmp_path, kind, bodies), strict=True):
        assert plain == program
        assert [block.text_content() for block in tree[1:]] == [program + "\n"]


@pytest.mark.parametrize("kind", VOCABULARIES)
def test_definitions(tmp_path, kind):
    rng = random.Random(3)
    lists = [[(phrase(rng), phrase(rng)) for _ in range(rng.randint(1, 3))] for _ in range(150)]
    entry = VOCABULARIES[kind][5]
    bodies = ["".join(entry.format(written(rng, term), written(rng, text)) for term, text in each) for each in lists]
    for entries, (plain, tree) in zip(lists, renderings(tmp_path, kind, bodies), strict=True):
        expected = [text for pair in entries for text in pair]
        assert plain.split("\n") == expected
        assert [block.text_content() for block in tree[1:]] == expected
