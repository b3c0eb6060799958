"""The defaults of tuning, apart from the libraries that it loads."""

DEFAULT_FOLDS = 5
DEFAULT_K = 100  # results that are measured
