"""Indexing speed by format and script, on one core: python benchmarks/scripts.py FOLDER...

Small collections are mined at a low support, which costs more a word, so compare folders of like size.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import heading, row

import xmlsift


def measure(folder):
    with TemporaryDirectory() as target:
        started = time.process_time()
        xmlsift.build([folder], target, workers=1)
        took = time.process_time() - started
        index = xmlsift.Index.open(target)
        size = sum(Path(file).stat().st_size for file in set(map(index.file, index)))
        return size / 1e6, index.info()["words"], size / 1e6 / took, round(index.info()["words"] / took)


if __name__ == "__main__":
    heading("Indexing, by CPU time", "folder", "MB", "words", "MB a second", "words a second")
    for folder in sys.argv[1:]:
        measure(folder)  # warms the caches
        row(folder, *measure(folder))
