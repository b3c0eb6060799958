"""No query goes on past the time limit, or after its client has gone."""

from types import SimpleNamespace

import anyio
import pytest
from starlette.testclient import TestClient

import xmlsift
from xmlsift.web.app import create_app
from xmlsift.web.limiting import limited, mostly_quick


@pytest.mark.parametrize("url", ["/api/search?q=oil", "/api/count?q=oil+tea", "/api/kwic?q=oil", "/?q=oil"])
def test_a_query_past_the_limit_is_told_so(sample_index, url):
    reply = TestClient(create_app(sample_index, seconds=1e-9), base_url="http://localhost").get(url)
    assert reply.status_code == 503 and "longer than the limit" in reply.text


@pytest.mark.parametrize("wrap", [limited, mostly_quick])
def test_a_query_is_cancelled_when_its_client_has_gone(sample_index, wrap):
    def endless(request):
        while True:
            sample_index.search("oil")

    async def receive():
        await anyio.sleep(0.02)
        return {"type": "http.disconnect"}

    request = SimpleNamespace(app=SimpleNamespace(state=SimpleNamespace(seconds=20)), receive=receive)
    with pytest.raises(xmlsift.StoppedError, match="cancelled"):
        anyio.run(wrap(endless), request)
