"""Runs the application under uvicorn."""

import asyncio
import socket
from collections.abc import Iterable

import uvicorn
from anyio.to_thread import current_default_thread_limiter

from xmlsift.errors import XmlsiftError
from xmlsift.index import Index
from xmlsift.live import DEFAULT_SECONDS
from xmlsift.paths import StrPath
from xmlsift.web.app import create_app
from xmlsift.web.guard import MAX_HEADER_BYTES, MAX_URL_BYTES

# Enough that a slow request holds up no other. More would only share one interpreter, and each keep a heap.
THREADS = 3


class Server:
    """Listens from the moment that it is made, so that its address can be told before it runs."""

    def __init__(
        self,
        index: Index,
        host: str,
        port: int,
        other_names: Iterable[str] = (),
        seconds: float = DEFAULT_SECONDS,
        **files: StrPath | None,
    ) -> None:
        app = create_app(index, [host, *other_names], seconds, **files)
        is_ipv6 = ":" in host
        try:
            self._socket = socket.create_server((host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET)
        except OSError as error:
            reason = (error.strerror or str(error)).partition(" (while")[0]
            raise XmlsiftError(f"cannot listen on {host} port {port}: {reason}. See --host and --port") from None
        # Headers and body are written apart, and the body must not wait for the client's acknowledgement.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.address, port = self._socket.getsockname()[:2]
        self.url = f"http://[{host}]:{port}/" if is_ipv6 else f"http://{host}:{port}/"
        self._config = uvicorn.Config(
            app,
            http="h11",  # which stops reading a request that has outgrown its limit
            h11_max_incomplete_event_size=MAX_URL_BYTES + MAX_HEADER_BYTES,
            ws="none",
            lifespan="off",
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=5,
        )

    def run(self) -> None:
        """Until it is interrupted."""
        asyncio.run(self._serve())

    async def _serve(self) -> None:
        current_default_thread_limiter().total_tokens = THREADS
        await uvicorn.Server(self._config).serve([self._socket])
