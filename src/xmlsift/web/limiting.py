"""Keeps any one request from holding up the others."""

from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any

import anyio
from starlette.requests import Request
from starlette.responses import Response

from xmlsift.errors import StoppedError
from xmlsift.kernels.deadlines import TimeLimit

_QUICK_SECONDS = 0.003

Route = Callable[..., Response]


def limited(route: Route) -> Callable[..., Awaitable[Response]]:
    """Runs it in a thread, which stops when the server's time limit is up or the client has gone."""

    @wraps(route)
    async def run(request: Request, **parameters: Any) -> Response:
        limit = TimeLimit(request.app.state.seconds)

        def work() -> Response | Exception:
            try:
                with limit:
                    return route(request, **parameters)
            except Exception as error:  # a task group would wrap it
                return error

        async def watch() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            limit.cancel()

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(watch)
            outcome = await anyio.to_thread.run_sync(work)
            tasks.cancel_scope.cancel()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    return run


def mostly_quick(route: Route) -> Callable[..., Awaitable[Response]]:
    """As `limited`, but it is first given a moment with no thread, as handing over takes longer than most queries."""
    in_thread = limited(route)

    @wraps(route)
    async def run(request: Request) -> Response:
        try:
            with TimeLimit(min(_QUICK_SECONDS, request.app.state.seconds)):
                return route(request)
        except StoppedError:
            return await in_thread(request)

    return run
