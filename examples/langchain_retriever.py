"""xmlsift as a LangChain retriever. It needs `pip install langchain-core`."""

from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

import xmlsift
from xmlsift import sample


class XmlsiftRetriever(BaseRetriever):
    """The passages that fit into `chars` characters, each with its place."""

    index: xmlsift.Index
    chars: int = 4000

    def _get_relevant_documents(self, query, *, run_manager):
        sources = self.index.context(query, self.chars, syntax="plain").sources
        fields = ["doc", "file", "title", "headings", "anchor", "score"]
        return [
            Document(hit.markdown, metadata=hit.to_dict(fields)) for hit in sorted(sources, key=lambda hit: hit.rank)
        ]


xmlsift.build([sample.DOCUMENTS], "sample.index")
retriever = XmlsiftRetriever(index=xmlsift.Index.open("sample.index"))
for document in retriever.invoke("How is olive oil graded?")[:2]:
    print(document.metadata["title"], document.metadata["headings"], document.page_content, sep="\n")
