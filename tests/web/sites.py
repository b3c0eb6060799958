"""Small collections, and clients of the application that serves them."""

from fastapi.testclient import TestClient

import xmlsift
from xmlsift.sample import DOCUMENTS
from xmlsift.web.app import create_app

MARKUP = "\"'><script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">"
_ESCAPED = MARKUP.replace("<", "&lt;")
_FILLER = "<p>The road went on between the fields, and nothing at all happened there for a long while.</p>"


def _chapter(number):
    event = "<p>At last a zeppelin rose over the hill, slow and silver, and everyone stopped to look.</p>"
    return f"<sec><title>Chapter {number}</title>{_FILLER * 30}{event * (number == 40)}{_FILLER * 10}</sec>"


ODD = {
    "novel": f"<article><title>A novel</title>{''.join(map(_chapter, range(1, 61)))}</article>",
    "markup": f"<article><title>Wombat {_ESCAPED}</title><sec><title>Burrow {_ESCAPED}</title>"
    f"<p>A wombat wrote {_ESCAPED} here.</p></sec></article>",
    "scripted.html": "<html><title>Wombat page</title><body onload=\"document.title='ran'\">"
    f"<p>Another wombat {MARKUP}</p></body></html>",
    "<b>&#?.xml": "<doc><p>A third wombat has an odd name.</p></doc>",
    "arabic": '<article xml:lang="ar"><title>الشاي</title><p>الشاي مشروب ساخن.</p></article>',
    "line": f"<doc>{'word ' * 30_000}needle {'word ' * 30_000}</doc>",
}


def build(folder):
    """The sample and the odd documents."""
    xmlsift.build(DOCUMENTS, folder, documents=ODD, workers=1)
    return folder


def client_of(folder, hosts=()):
    return TestClient(create_app(xmlsift.Index.open(folder), hosts), base_url="http://localhost")
