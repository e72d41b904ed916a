"""What holds for every request, whatever its route."""

from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from turntale.sessions import Refused

_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    # A referrer never has the path, where the token is. `no-referrer` would also blank the Origin
    # of our own forms, and over plain HTTP that is all that tells them from another site's.
    "referrer-policy": "strict-origin",
    "cache-control": "no-store",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "x-robots-tag": "noindex",
}
_ENCODED = [(name.encode(), value.encode()) for name, value in _HEADERS.items()]


class Guard:
    """Adds the protective headers, turns other sites away, and answers every failure itself.

    No exception gets as far as uvicorn, whose log would quote it, secrets and all.
    """

    def __init__(self, app: ASGIApp, explain: Callable[[Request, Exception], Response]) -> None:
        self._app = app
        self._explain = explain

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = False

        async def send_guarded(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started, own = True, dict(message["headers"])
                missing = (each for each in _ENCODED if each[0] not in own)
                message["headers"] = [*message["headers"], *missing]
            await send(message)

        try:
            if scope["method"] not in ("GET", "HEAD") and _is_foreign(Headers(scope=scope)):
                raise Refused("Moves can be made only from the table's own page.", "cross_site")
            await self._app(scope, receive, send_guarded)
        except Exception as error:
            response = self._explain(Request(scope), error)
            if not started:
                await response(scope, receive, send_guarded)
        return None


def _is_foreign(headers: Headers) -> bool:
    """A request with neither header comes from no browser, so no other site can have caused it."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    try:
        return origin is not None and urlsplit(origin).netloc != headers.get("host")
    except ValueError:
        return True
