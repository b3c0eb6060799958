"""Other engines, each set up as its own documentation advises. speed.py runs this file to build their indexes."""

import sys
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

from lxml import etree

ELEMENTS = ("article", "sec", "p", "html", "section")
Query = Callable[[str, int], object]


def files_under(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in (".xml", ".nxml", ".html", ".xhtml"))


def roots(folder: Path) -> Iterator[tuple[str, etree._Element]]:
    xml = etree.XMLParser(recover=True, resolve_entities=False, huge_tree=True)
    html = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    for path in files_under(folder):
        root = etree.fromstring(path.read_bytes(), html if path.suffix == ".html" else xml)
        if root is not None:
            yield path.stem, root


def text_of(element: etree._Element) -> str:
    return etree.tostring(element, method="text", encoding=str, with_tail=False)


def articles(folder: Path) -> Iterator[tuple[str, str]]:
    return ((name, text_of(root)) for name, root in roots(folder))


def build_tantivy(folder: Path, target: Path, elements: bool) -> None:
    import tantivy

    schema = tantivy.SchemaBuilder()
    schema.add_text_field("doc", stored=True, tokenizer_name="raw")
    schema.add_text_field("path", stored=True, tokenizer_name="raw", index_option="basic")
    schema.add_text_field("text", stored=True, tokenizer_name="en_stem")
    writer = tantivy.Index(schema.build(), str(target)).writer(512_000_000, 2)
    for name, root in roots(folder):
        tree = root.getroottree()
        inner = root.iterdescendants(*(f"{{*}}{tag}" for tag in ELEMENTS)) if elements else ()
        for element in (root, *inner):
            writer.add_document(tantivy.Document(doc=name, path=tree.getpath(element), text=text_of(element)))
    writer.commit()
    writer.wait_merging_threads()


def tantivy_queries(target: Path, pairs: bool = False, raw: bool = False, fetch: bool = False) -> Query:
    """Takes words without stop words; `pairs` adds a sloppy phrase for neighbours; `raw` takes its own syntax."""
    import tantivy

    index = tantivy.Index.open(str(target))
    searcher = index.searcher()

    def search(text: str, k: int) -> object:
        if pairs:
            text += "".join(f' "{first} {second}"~5^0.2' for first, second in pairwise(text.split()))
        query = index.parse_query_lenient(text, ["text"])[0] if raw else index.parse_query(text, ["text"])
        hits = searcher.search(query, k, count=False).hits
        return [searcher.doc(address) for _, address in hits] if fetch else hits

    return search


def build_whoosh(folder: Path, target: Path) -> None:
    from whoosh import analysis, fields, index

    text = fields.TEXT(analysis.StemmingAnalyzer(cachesize=-1), stored=True)
    with index.create_in(target, fields.Schema(doc=fields.ID(stored=True), text=text)).writer(
        procs=2, limitmb=256, multisegment=True
    ) as writer:
        for name, content in articles(folder):
            writer.add_document(doc=name, text=content)


def whoosh_queries(target: Path) -> Query:
    from whoosh import index, qparser

    opened = index.open_dir(target)
    searcher, parser = opened.searcher(), qparser.QueryParser("text", opened.schema, group=qparser.OrGroup)
    return lambda text, k: searcher.search(parser.parse(text), limit=k).top_n


def build_pisa(folder: Path, target: Path) -> None:
    from pyterrier_pisa import PisaIndex

    index = PisaIndex(str(target), text_field="text", threads=2, overwrite=True)
    index.index({"docno": name, "text": text} for name, text in articles(folder))
    index.bm25(k1=1.2, b=0.75)  # makes its compressed index


def pisa_batches(target: Path) -> Callable[[list[str], int], Callable[[], object]]:
    """PISA takes a table of queries, so it is timed on a whole batch, which spreads its overhead."""
    import pandas
    from pyterrier_pisa import PisaIndex

    def prepare(texts: list[str], k: int) -> Callable[[], object]:
        retriever = PisaIndex(str(target), threads=1).bm25(k1=1.2, b=0.75, num_results=k, threads=1)
        table = pandas.DataFrame({"qid": list(map(str, range(len(texts)))), "query": texts})
        return lambda: retriever(table)

    return prepare


def build_bm25s(folder: Path, target: Path) -> None:
    import bm25s
    import Stemmer

    texts = [text for _, text in articles(folder)]
    retriever = bm25s.BM25(k1=1.2, b=0.75)
    retriever.index(
        bm25s.tokenize(texts, stopwords="en", stemmer=Stemmer.Stemmer("en"), show_progress=False),
        show_progress=False,
    )
    retriever.save(target)


def bm25s_batches(target: Path) -> Callable[[list[str], int], Callable[[], object]]:
    import bm25s
    import Stemmer

    retriever, stemmer = bm25s.BM25.load(target, backend="numba"), Stemmer.Stemmer("en")

    def prepare(texts: list[str], k: int) -> Callable[[], object]:
        def search() -> object:
            tokens = bm25s.tokenize(texts, stopwords="en", stemmer=stemmer, return_ids=False, show_progress=False)
            return retriever.retrieve(tokens, k=min(k, retriever.scores["num_docs"]), n_threads=1, show_progress=False)

        return search

    return prepare


def serve_tantivy(target: Path, port: int) -> None:
    """The least that a server on tantivy must do: search, and return the stored ids and text."""
    import uvicorn
    from fastapi import FastAPI
    from fastapi.responses import JSONResponse

    app, search = FastAPI(), tantivy_queries(target, pairs=True, fetch=True)

    @app.get("/api/search")
    def answer(q: str, k: int = 10, fields: str = "doc,path,text") -> JSONResponse:
        return JSONResponse({"hits": [{name: hit[name][0] for name in fields.split(",")} for hit in search(q, k)]})

    uvicorn.run(app, port=port, log_level="error")


BUILDERS: dict[str, Callable[[Path, Path], None]] = {
    "tantivy, elements": lambda folder, target: build_tantivy(folder, target, elements=True),
    "tantivy, articles": lambda folder, target: build_tantivy(folder, target, elements=False),
    "PISA": build_pisa,
    "bm25s": build_bm25s,
    "Whoosh": build_whoosh,
}

if __name__ == "__main__":
    if sys.argv[1] == "serve":
        serve_tantivy(Path(sys.argv[2]), int(sys.argv[3]))
    else:
        BUILDERS[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]))
