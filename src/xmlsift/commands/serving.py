"""`search serve`."""

from ipaddress import ip_address
from pathlib import Path
from typing import Annotated

import typer

from xmlsift.commands.console import warn
from xmlsift.commands.options import DEFAULT_INDEX, IndexFolder
from xmlsift.index import Index
from xmlsift.live import DEFAULT_SECONDS


def serve(
    index: IndexFolder = DEFAULT_INDEX,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Answer to this host name too. Repeat it for more.")
    ] = None,
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", min=0.001, help="That a query may take.")
    ] = DEFAULT_SECONDS,
    ranker: Annotated[Path | None, typer.Option(metavar="FILE", help="Reorder every query's hits with it.")] = None,
    synonyms: Annotated[Path | None, typer.Option(metavar="FILE", help="Use these for every query.")] = None,
    rerank_model: Annotated[str | None, typer.Option(metavar="NAME", help="For queries with rerank=true.")] = None,
) -> None:
    """Serve a search page and a JSON API, until Ctrl-C.

    Example: search serve --port 8000
    """
    from xmlsift.web.server import Server

    server = Server(
        Index.open(index),
        host,
        port,
        allow_host or [],
        time_limit,
        ranker=ranker,
        synonyms=synonyms,
        rerank_model=rerank_model,
    )
    if not ip_address(server.address).is_loopback:
        warn("warning: there is no login, so anyone who can reach this address can read every document")
    warn(f"Serving {index} at {server.url}")
    server.run()
