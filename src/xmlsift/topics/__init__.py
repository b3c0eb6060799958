"""Topic files, batch runs and run files."""
