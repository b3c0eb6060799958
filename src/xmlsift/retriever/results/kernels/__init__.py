"""Compiled steps in showing a hit."""
