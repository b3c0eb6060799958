"""How well it meets the query: the ranking models, and query expansion."""
