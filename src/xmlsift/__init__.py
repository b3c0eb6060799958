"""Search XML and HTML for the relevant element or passage."""
