"""The compiled hot loops of xmlsift.documents."""
