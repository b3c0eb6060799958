"""The compiled hot loops of xmlsift.text."""
