"""Other formats as plain XML, so that nothing after them needs to know of those."""
