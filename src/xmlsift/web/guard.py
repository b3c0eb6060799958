"""What is checked in every request, and what is added to every response."""

import re
from collections.abc import Iterable

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_URL_BYTES = 32 << 10
MAX_HEADER_BYTES = 32 << 10

_HOST = re.compile(rb"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")
_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    b"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-cache"),
]


class Guard:
    """Refuses oversized requests, and those for other hosts: any site can point its name at this server."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str]) -> None:
        self._app = app
        self._hosts = {"localhost", "127.0.0.1", "::1", *(host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_guarded)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = dict(scope["headers"])
        if not self._is_own(headers.get(b"host", b""), scope):
            return _refuse(421, "this server does not answer to that host name. See --allow-host")
        if len(scope["path"]) + len(scope["query_string"]) > MAX_URL_BYTES:
            return _refuse(414, f"the URL is longer than the limit of {MAX_URL_BYTES:,} bytes")
        if sum(len(name) + len(value) for name, value in scope["headers"]) > MAX_HEADER_BYTES:
            return _refuse(431, f"the headers are longer than the limit of {MAX_HEADER_BYTES:,} bytes")
        if b"transfer-encoding" in headers or headers.get(b"content-length", b"0") != b"0":
            return _refuse(413, "no request may have a body")
        return None

    def _is_own(self, header: bytes, scope: Scope) -> bool:
        """One of its names, or the address at which the request arrived."""
        found = _HOST.fullmatch(header.lower())
        if not found:
            return False
        host, (address, _) = (found[1] or found[2]).decode(), scope.get("server") or ("", 0)
        return host in self._hosts or host == address


def _refuse(status: int, reason: str) -> JSONResponse:
    return JSONResponse({"detail": reason}, status, {"connection": "close"})
