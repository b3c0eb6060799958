"""Files in, documents out: text, an element table, and the role of each tag."""
