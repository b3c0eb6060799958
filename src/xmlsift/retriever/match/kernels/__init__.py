"""The compiled hot loops of xmlsift.retriever.match."""
