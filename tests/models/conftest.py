"""These tests need the extras convert, mcp and neural, and the Hugging Face hub. `make test-models` runs them."""

import os

collect_ignore_glob = [] if os.environ.get("XMLSIFT_MODELS") else ["test_*.py"]
