"""Index a folder and print the best elements: python search_a_folder.py [FOLDER [QUERY]]"""

import sys
from tempfile import TemporaryDirectory

import xmlsift
from xmlsift import sample

folder = sys.argv[1] if len(sys.argv) > 1 else sample.DOCUMENTS
query = sys.argv[2] if len(sys.argv) > 2 else "kernel trick"

with TemporaryDirectory(ignore_cleanup_errors=True) as index_folder:
    xmlsift.build([folder], index_folder)
    for hit in xmlsift.Index.open(index_folder).search(query, k=3):
        print(f"{hit.score:.2f} {hit.doc} {hit.path}\n     {hit.snippet()[0]}")
