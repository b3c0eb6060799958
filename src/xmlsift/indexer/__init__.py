"""Builds and updates an index: segments of words, then the phrases mined from all of them."""
