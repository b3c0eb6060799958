"""The compiled hot loops of xmlsift.indexer."""
