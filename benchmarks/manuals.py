"""Look-ups in manuals that Sphinx built: python benchmarks/manuals.py FOLDER...

Each id of a defined term is searched for, and so is each plain entry of the manual's own index, with and without links.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

from lxml import html
from timing import heading, row

import xmlsift


def pages_by_id(folder):
    pages = defaultdict(set)
    for page in folder.rglob("*.html"):
        for name in html.parse(page).xpath("//dt/@id"):
            pages[str(name)].add(str(page))
    return pages


def pages_by_entry(folder):
    """The entries that are lower-case words, and not names in code."""
    pages = defaultdict(set)
    for page in folder.glob("genindex-all.html"):
        for item in html.parse(page).xpath("//table//td/ul/li[a]"):
            if re.fullmatch("[a-z ]+", text := (item.text or "").strip() or item.findtext("a")):
                pages[text] |= {urljoin(str(page), link).partition("#")[0] for link in item.xpath("a/@href")}
    return pages


def main():
    heading("The share of look-ups whose first hit is right", "manual", "looked up", "how many", "share")
    for folder in (Path(name).resolve() for name in sys.argv[1:]):
        with TemporaryDirectory() as scratch:
            xmlsift.build([folder], scratch, exclude=["genindex*"])
            search, ids = xmlsift.Index.open(scratch).search, pages_by_id(folder)
            right = sum(hit.anchor == name and hit.file in ids[name] for name in ids for hit in search(name, 1))
            row(folder.parent.name, "ids", len(ids), right / len(ids))
            for weight in (0, 1) if (entries := pages_by_entry(folder)) else ():
                hits = ((entry, hit) for entry in entries for hit in search(entry, 1, link_weight=weight))
                right = sum(hit.file in entries[entry] for entry, hit in hits)
                row(folder.parent.name, f"entries, link_weight={weight}", len(entries), right / len(entries))


if __name__ == "__main__":
    main()
