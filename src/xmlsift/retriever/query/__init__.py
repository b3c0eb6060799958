"""What a query says: its tree, the two syntaxes, and its words looked up in the dictionary."""
