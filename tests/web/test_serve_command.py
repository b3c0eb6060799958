"""`search serve` as a process."""

import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import httpx
import pytest
from web.serving import SERVE, serving
from web.sites import build

import xmlsift


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return build(tmp_path_factory.mktemp("serve") / "index")


def test_it_listens_on_loopback_and_ends_quietly_on_ctrl_c(folder):
    with serving(folder, "--allow-host", "search.example") as (url, process):
        assert url.startswith("http://127.0.0.1:")
        assert httpx.get(url, headers={"host": "search.example"}, trust_env=False).status_code == 200
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().strip() == ""


def test_a_port_in_use_is_named(folder):
    with serving(folder) as (url, _):
        port = str(httpx.URL(url).port)
        second = subprocess.run([*SERVE, "--index", folder, "--port", port], capture_output=True, text=True)
    assert second.returncode == 1
    assert second.stderr.startswith(f"error: cannot listen on 127.0.0.1 port {port}")


def test_eight_clients_get_no_error_during_updates(folder):
    def ask(path):
        with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
            while "quince3" not in client.get("/api/search?q=quince").raise_for_status().text:
                client.get(path).raise_for_status()
                assert not given_up.is_set()

    paths = ["/?q=olive+oil", "/read?id=tea&q=tea", "/api/complete?q=oli", "/api/search?q=star&expand=true"]
    given_up = Event()
    with serving(folder) as (url, _), ThreadPoolExecutor(8) as clients:
        asking = [clients.submit(ask, path) for path in paths * 2]
        try:
            for number in range(4):
                xmlsift.build([], folder, documents={"new.xml": f"<p>quince quince{number}</p>"}, workers=1)
            assert [client.result(60) for client in asking] == [None] * 8
        finally:
            given_up.set()
