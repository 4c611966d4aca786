"""Keep other web sites away from the explorer."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterable

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = {"localhost", "127.0.0.1", "::1"}
EVERY_ADDRESS = {"0.0.0.0", "::"}
HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        " connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none';"
        " frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # a model may be rebuilt at any moment
}


class Guard:
    """Refuses requests that another site makes, or that come by way of another site's name."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str]) -> None:
        self.app = app
        self.hosts = LOOPBACK | {host.lower() for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = scope["type"] == "http" and self._refusal(Headers(scope=scope), scope["path"])
        await (refusal or self.app)(scope, receive, send_with_headers)

    def _refusal(self, headers: Headers, path: str) -> PlainTextResponse | None:
        host = headers.get("host", "").lower()
        # A site can point its own name at this machine, and would then count as our origin.
        if not (match := HOST.fullmatch(host)) or not self._answers_to(match[1] or match[2]):
            return PlainTextResponse(
                "The explorer does not answer to this host name. If the name is yours, start it"
                " with `wordkin serve --allow-host NAME`.",
                400,
            )
        origin = headers.get("origin", f"http://{host}").lower()
        is_link = headers.get("sec-fetch-dest") == "document" and not path.startswith("/api/")
        if origin not in (f"http://{host}", f"https://{host}") or (
            is_from_elsewhere(headers) and not is_link
        ):
            return PlainTextResponse("Other sites may link to the explorer, but not query it.", 403)
        return None

    def _answers_to(self, name: str) -> bool:
        if name in self.hosts:
            return True
        try:
            ipaddress.ip_address(name)  # unlike a name, an address cannot be pointed here
        except ValueError:
            return False
        return bool(self.hosts & EVERY_ADDRESS)


def is_from_elsewhere(headers: Headers) -> bool:
    """Whether a browser says that another site, or another port of this one, made the request."""
    return headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
