"""The snapshot that answers a request."""

from starlette.exceptions import HTTPException
from starlette.requests import Request

from xmlsift.index import Index


def index_for(request: Request, *docs: str) -> Index:
    """It must hold these documents."""
    index: Index = request.app.state.index.current()
    for doc in docs:
        if doc not in index:
            raise HTTPException(404, f"the index has no document {doc!r}")
    return index
