"""The search page and its JSON API. See docs/server.md."""
