"""Run the sample's topics under each model, and score the runs."""

from tempfile import TemporaryDirectory

import xmlsift
from xmlsift import sample

with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    xmlsift.build([sample.DOCUMENTS], folder)
    index = xmlsift.Index.open(folder)
    runs = [
        xmlsift.run_topics(index, sample.TOPICS, name=model, model=model) for model in ("bm25", "cosine", "context")
    ]

for scores in xmlsift.evaluate(runs, sample.JUDGMENTS):
    print(f"{scores.name:8} MAiP {scores.means['MAiP']:.3f}")
