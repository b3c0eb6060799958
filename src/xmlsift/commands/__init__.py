"""The commands of the `search` program: argument handling and printing only."""
