"""Learning a ranker from topics and judgments."""
