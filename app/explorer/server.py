"""Put the explorer together, and listen."""

from __future__ import annotations

import os
import socket
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, closing
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from wordkin.core.errors import NotFoundError, StoreError, WordkinError
from wordkin.explorer import api, console_page, pages
from wordkin.explorer.console import Console
from wordkin.explorer.current import Current
from wordkin.explorer.guard import Guard
from wordkin.explorer.rendering import page
from wordkin.thesaurus import Thesaurus


def create_app(
    thesaurus: Thesaurus, *, hosts: Iterable[str] = (), timeout: float = 10, max_rows: int = 10_000
) -> FastAPI:
    """The ASGI application. It answers to loopback's names, and to `hosts`."""
    app = FastAPI(openapi_url=None, lifespan=_lifespan)  # its own manual would need the network
    app.state.thesaurus = thesaurus
    app.state.current = Current(thesaurus)
    app.state.console = Console(thesaurus, timeout, max_rows)
    app.add_middleware(Guard, hosts=hosts)
    for routes in pages, console_page, api:
        app.include_router(routes.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for kind in WordkinError, RequestValidationError, HTTPException:
        app.add_exception_handler(kind, _explain_failure)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with closing(app.state.console.workers):
        yield


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError):
        raise WordkinError(f"--host {host!r} is not an address or a known name.") from None
    except OSError as error:
        raise WordkinError(
            f"Cannot listen on {host}, port {port}: {os.strerror(error.errno or 0)}."
            " Choose another --port or --host; --port 0 takes a free one."
        ) from None
    # Otherwise each answer on a kept connection waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    """The URL at which a browser on this machine finds the listener."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def server_for(app: FastAPI) -> uvicorn.Server:
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3))


def _explain_failure(request: Request, error: Exception) -> Response:
    status, message, headers = 400, str(error), None
    if isinstance(error, RequestValidationError):
        message = " ".join(f"{e['loc'][-1]}: {e['msg']}." for e in error.errors())
    elif isinstance(error, HTTPException):
        status, message, headers = error.status_code, f"{error.detail}.", error.headers
    elif isinstance(error, NotFoundError):
        status = 404
    elif isinstance(error, StoreError):
        status = 503
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": message}, status, headers)
    return page("problem", status, message=message)
