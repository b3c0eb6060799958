"""Documents as graphs of their terms: keywords, distances, classification and clustering."""
