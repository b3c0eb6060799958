"""The compiled hot loops of xmlsift.graph."""
