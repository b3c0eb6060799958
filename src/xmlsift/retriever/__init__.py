"""Answers queries: parses them, scores words and phrases, and chooses what to return."""
