"""Other engines, each set up as its own documentation advises. speed.py runs this file to build their indexes."""

import json
import sys
from collections.abc import Callable, Iterator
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
    schema.add_text_field("text", stored=True, tokenizer_name="en_stem")
    schema.add_bytes_field("title", stored=True)
    schema.add_unsigned_field("number", fast=True)
    writer = tantivy.Index(schema.build(), str(target)).writer(512_000_000, 2)
    ids = []
    for name, root in roots(folder):
        tree, heading = root.getroottree(), next(root.iter("{*}article-title", "{*}title"), None)
        title = b"" if heading is None else text_of(heading).encode()
        inner = root.iterdescendants(*(f"{{*}}{tag}" for tag in ELEMENTS)) if elements else ()
        for element in (root, *inner):
            document = tantivy.Document(text=text_of(element))
            document.add_bytes("title", title)
            document.add_unsigned("number", len(ids))
            writer.add_document(document)
            ids.append((name, tree.getpath(element)))
    writer.commit()
    (target / "ids.json").write_text(json.dumps(ids))
    writer.wait_merging_threads()


class Tantivy:
    """Ids come from a fast field and a list in memory, which is far quicker than from stored documents."""

    def __init__(self, target: Path) -> None:
        import tantivy

        self._index = tantivy.Index.open(str(target))
        self._searcher, self._schema = self._index.searcher(), self._index.schema
        self._generator = tantivy.SnippetGenerator.create
        self._ids = list(map(tuple, json.loads((target / "ids.json").read_text())))

    def _search(self, text: str, k: int) -> tuple[object, list[object], list[tuple[str, str]]]:
        query = self._index.parse_query(text, ["text"])
        addresses = [address for _, address in self._searcher.search(query, k, count=False).hits]
        return query, addresses, [self._ids[row] for row in self._searcher.fast_field_values("number", addresses)]

    def ids(self, text: str, k: int = 10) -> list[tuple[str, str]]:
        return self._search(text, k)[2]

    def texts(self, text: str, k: int = 10) -> list[tuple[str, str, str]]:
        _, addresses, ids = self._search(text, k)
        return [(*own, self._searcher.doc(address)["text"][0]) for own, address in zip(ids, addresses, strict=True)]

    def snippets(self, text: str, k: int = 10) -> list[tuple[object, ...]]:
        query, addresses, ids = self._search(text, k)
        generator = self._generator(self._searcher, query, self._schema, "text")
        generator.set_max_num_chars(240)
        found = []
        for own, document in zip(ids, map(self._searcher.doc, addresses), strict=True):
            snippet = generator.snippet_from_doc(document)
            highlights = [(span.start, span.end) for span in snippet.highlighted()]
            found.append((*own, document["title"][0].decode(), snippet.fragment(), highlights))
        return found

    def count(self, text: str) -> int:
        return self._searcher.search(self._index.parse_query(text, ["text"]), 1, count=True).count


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
    """The least that a server on tantivy must do: search, and return ids and the stored text."""
    import uvicorn
    from fastapi import FastAPI
    from fastapi.responses import JSONResponse

    app, engine = FastAPI(), Tantivy(target)

    @app.get("/api/search")
    def answer(q: str, k: int = 10, fields: str = "doc,path,text") -> JSONResponse:
        names = fields.split(",")
        hits = engine.texts(q, k) if "text" in names else engine.ids(q, k)
        return JSONResponse({"hits": [dict(zip(names, hit, strict=True)) for hit in hits]})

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
