"""The server answers only to its own name, refuses oversized requests, and reads only the index."""

import shutil

import pytest
from web.sites import client_of

import xmlsift


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("guard")
    (root / "docs").mkdir()
    (root / "docs" / "note.xml").write_text("<p>quince jelly</p>")
    (root / "private.xml").write_text("<p>private</p>")
    xmlsift.build(root / "docs", root / "index", workers=1)
    shutil.rmtree(root / "docs")
    return root


@pytest.fixture(scope="module")
def client(root):
    return client_of(root / "index", ["Search.example"])


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1", "[::1]:80", "search.EXAMPLE:443"])
def test_its_own_names_are_answered(client, host):
    assert client.get("/api/info", headers={"host": host}).json()["documents"] == 1


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "localhost:1@other.example", ""])
@pytest.mark.parametrize("url", ["/", "/api/info", "/static/page.js"])
def test_other_names_are_refused(client, url, host):
    assert client.get(url, headers={"host": host}).status_code == 421


def test_oversized_requests_are_refused(client):
    assert client.get("/api/search", params={"q": "a" * 40_000}).status_code == 414
    assert client.get("/", headers={"cookie": "a" * 40_000}).status_code == 431
    assert client.post("/api/search", content=b"q=a").status_code == 413
    assert client.post("/api/search", content=iter([b"q=a"])).status_code == 413
    assert client.get("/?q=a&k=201").status_code == 400


@pytest.mark.parametrize("url", ["/", "/nothing", "/api/search", "/api/graph?doc=note", "/static/page.css"])
def test_every_response_has_the_policy(client, url):
    headers = client.get(url).headers
    assert headers["content-security-policy"].startswith("default-src 'none'")
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize("url", ["/read?id=", "/about?id=", "/api/document?doc=", "/api/keywords?doc="])
def test_documents_come_from_the_index_and_never_from_files(client, root, url):
    assert "quince" in client.get(f"{url}note").text
    assert client.get(f"{url}{root / 'private.xml'}").status_code == 404


@pytest.mark.parametrize("url", ["/static/%2e%2e/app.py", "/docs", "/redoc"])
def test_nothing_else_is_served(client, url):
    assert client.get(url).status_code == 404
