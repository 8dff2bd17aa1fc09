"""Who may ask, and how much: the token, the Host and Origin checks, and the size of a request."""

import secrets
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from interloom.model.limits import MAX_FILE_BYTES, MAX_REQUEST_BYTES

_OPEN = ("/", "/docs", "/openapi.json")
"""These hold nothing from the database."""

_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Guard:
    """The token travels in a header or the query, never a cookie: browsers send those to every port of localhost."""

    def __init__(self, app: ASGIApp, token: str, hosts: Iterable[str]) -> None:
        self._app = app
        self._token = token.encode()
        self._hosts = {"localhost", "127.0.0.1", "::1", *(host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send) if scope["type"] == "lifespan" else None

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(Request(scope))
        app = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self._app
        return await app(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> tuple[int, str] | None:
        headers, path = request.headers, request.scope["path"]
        host = headers.get("host", "")
        try:
            known = urlsplit(f"//{host}").hostname in self._hosts and "@" not in host
        except ValueError:
            known = False
        if not known:
            return 403, "This service is not known by that name. Use the printed link, or serve with --allow-host."
        if headers.get("origin", f"http://{host}") not in (f"http://{host}", f"https://{host}"):
            return 403, "Requests from other sites are refused."
        given = headers.get("authorization", "").removeprefix("Bearer ") or request.query_params.get("token", "")
        if path not in _OPEN and not secrets.compare_digest(given.encode(), self._token):
            return 401, 'The token is missing or wrong. Open the link that "interloom serve" printed.'
        if "transfer-encoding" in headers:
            return 411, "Send a Content-Length."
        limit = MAX_FILE_BYTES if path == "/api/uploads" else MAX_REQUEST_BYTES
        if int(headers.get("content-length", 0)) > limit:
            return 413, f"The request is larger than the limit of {limit:,} bytes."
        return None
