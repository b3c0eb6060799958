"""The compiled hot loops of xmlsift.store."""
