"""The compiled hot loops of xmlsift.retriever.rescoring."""
