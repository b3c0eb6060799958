"""Of copies and versions one is indexed, in whatever order the files come and go."""

from itertools import permutations

import pytest
from documents.reading import FILLER, index_files, page, write

from xmlsift import Index, build

TEXT = f"<p>{FILLER}</p>"


def canonical(address):
    return f'<link rel="canonical" href="{address}">'


def pubmed(*articles, deleted=""):
    form = "<PubmedArticle><PMID>{}</PMID><ArticleTitle>{}</ArticleTitle></PubmedArticle>"
    deletion = f"<DeleteCitation><PMID>{deleted}</PMID></DeleteCitation>" if deleted else ""
    return f"<PubmedArticleSet>{''.join(form.format(*each.split()) for each in articles)}{deletion}</PubmedArticleSet>"


COLLECTIONS = {
    "pages": (
        {
            "keys.html": page(TEXT, canonical("https://example.org/docs/keys")),
            "tags/copy.html": page(TEXT, canonical("https://example.org/docs/keys")),
            "print.html": page(TEXT, '<meta name="robots" content="noindex">'),
        },
        ["keys"],
    ),
    "sphinx": ({"keys.html": page(TEXT), "_sources/keys.rst.txt": FILLER}, ["keys"]),
    "chapters": (
        {
            "book.xml": '<!DOCTYPE book [<!ENTITY n "Newts"><!ENTITY a SYSTEM "a.xml">]><book><p>Intro</p>&a;</book>',
            "a.xml": "<chapter><para>&n; swim.</para></chapter>",
        },
        ["book"],
    ),
    "versions": (
        {
            "n9.xml": pubmed("1 old", "2 gone", "3 kept"),
            "n10.xml": pubmed("1 new", deleted=2),
            "n11.xml": pubmed("4 x"),
        },
        ["1", "3", "4"],
    ),
}


def state(folder):
    index = Index.open(folder)
    return {doc: index.show(doc) for doc in index}


@pytest.mark.parametrize("name", COLLECTIONS)
def test_the_original_is_indexed_once(tmp_path, name):
    files, expected = COLLECTIONS[name]
    index, report = index_files(tmp_path, files)
    assert list(index) == expected and not report.failures and not report.unknown_entities
    assert report.superseded or report.skipped
    assert name != "versions" or index.show("1") == "1\nnew"
    assert build(tmp_path / "files", tmp_path / "index").added == 0


@pytest.mark.parametrize("name", COLLECTIONS)
def test_updates_end_as_a_new_build_would(tmp_path, name):
    files = COLLECTIONS[name][0]
    for number, order in enumerate(permutations(files)):
        folder = write(tmp_path / str(number), {"other.xml": TEXT})
        for step, file in enumerate([*order, *order]):
            (folder / file).unlink() if step >= len(order) else write(folder, {file: files[file]})
            indexes = [tmp_path / f"updated-{number}", tmp_path / f"new-{number}-{step}"]
            for index in indexes:
                build(folder, index, phrases=False)
            assert state(indexes[0]) == state(indexes[1]), (order, step)


def test_a_page_is_kept_unless_it_is_the_copy_that_it_says(tmp_path):
    files = {"index.html": page(TEXT), "own.html": page("<p>Quite other words stand here.", canonical("/"))}
    files["abroad.html"] = page("<p>Not to be had nearby.", canonical("https://example.org/elsewhere"))
    assert list(index_files(tmp_path, files)[0]) == ["abroad", "index", "own"]


def test_a_site_that_is_all_noindex_is_indexed(tmp_path):
    files = {f"{name}.html": page(TEXT, '<meta name="robots" content="noindex">') for name in "ab"}
    assert list(index_files(tmp_path, files)[0]) == ["a", "b"]
