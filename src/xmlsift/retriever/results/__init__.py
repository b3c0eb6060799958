"""What a reader gets: hits, their places in the text, their headings and their snippets."""
