"""A small model-written collection with topics and judgments, for demonstration only.

The articles lie in one folder per class. Judgments count characters of their text, white space
included, so editing or re-indenting an article means updating its judgments.
"""

from pathlib import Path

DOCUMENTS = Path(__file__).parent / "docs"
TOPICS = Path(__file__).parent / "topics.xml"
JUDGMENTS = Path(__file__).parent / "qrels.txt"
