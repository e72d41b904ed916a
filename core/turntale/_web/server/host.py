"""What the routes of one server share, and how a failure is answered."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from typing import Any, cast
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from turntale._client.basics import error_json
from turntale._web.failures import fit_to_show, status_of
from turntale._web.jobs import WorkerSettings
from turntale._web.limits import Limits, Rates, Streams
from turntale._web.links import is_loopback
from turntale._web.parts import page
from turntale._web.server.pool import Pool
from turntale._web.server.reloading import follow_saves
from turntale._web.server.rooms import Rooms
from turntale.sessions import Refused, Store, TurntaleError

_PLACE = re.compile(r"/(?:owner|table|join)/[\w-]+")
_DEAD_LINK = ("unknown_link", "link_revoked")
_PLACES = {
    "owner": ("your sessions", _DEAD_LINK),
    "table": ("the table", (*_DEAD_LINK, "unknown_session")),
    "join": ("the invitation", _DEAD_LINK),
}
"""What each kind of page is called, and the errors which mean that it is gone."""
_AFTER_FAILURE_SECONDS = 2


class Host:
    """`url` is where players reach the server, if that is not where it listens."""

    def __init__(
        self, store: Store, workers: WorkerSettings, limits: Limits, url: str | None, logger: Any
    ) -> None:
        self.store, self.limits, self.url, self.logger = store, limits, url, logger
        self.root = urlsplit(url or "").path
        self.pool = Pool(workers, limits, logger)
        self.rooms = Rooms(store, self.pool)
        self.streams = Streams(limits)
        self.lan_base: str | None = None
        """Where other machines reach it, if it listens for them."""
        self.public_base: str | None = None
        """The address of a tunnel, once the owner has given one."""
        self.opening_key: str | None = None
        """It leads to the owner's page, once."""
        self.is_stopping = False
        self._rates, self._watched = Rates(limits), workers.watched

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        """Keep the workers, the timers and the scrubs going."""
        rooms = self.rooms
        timers: list[Callable[[], Awaitable[None]]]
        timers = [rooms.follow_news, rooms.sweep, rooms.keep_time, rooms.nudge]
        if self._watched:
            timers.append(partial(follow_saves, self._watched, self.pool, rooms))
        workers = asyncio.create_task(self.pool.keep_running())
        tasks = [asyncio.create_task(self._repeat(each)) for each in timers]
        try:
            with self.store.in_background():
                yield
        finally:
            for task in tasks:
                task.cancel()
            self.pool.stop()
            await workers

    async def _repeat(self, timer: Callable[[], Awaitable[None]]) -> None:
        while True:
            try:
                await timer()
            except Exception as error:
                fit_to_show(error, self.logger)
                await asyncio.sleep(_AFTER_FAILURE_SECONDS)

    def base_for(self, request: Request) -> str:
        """Return the address to hand out. The owner may have come by one that no phone can use."""
        is_local = is_loopback(request.url.hostname or "")
        return (
            self.public_base
            or self.url
            or (is_local and self.lan_base)
            or str(request.base_url).rstrip("/")
        )

    @contextmanager
    def attending(self, request: Request, cost: float = 1, token: str = "") -> Iterator[None]:
        """Refuse a request whose link is being used too fast."""
        address = request.client.host if request.client else ""
        self._rates.spend((address, hash(request.path_params.get("token", token))), cost)
        try:
            yield
        except Refused as refusal:
            # Counted apart, so that behind a proxy a stranger's guesses never lock a player out.
            if refusal.code == "unknown_link":
                self._rates.spend(address)
            raise

    def explain(self, request: Request, error: Exception) -> Response:
        """Answer a request that failed: in JSON to a script, and with a page to a person."""
        shown = fit_to_show(error, self.logger)
        response: Response
        if wants_page(request):
            back = self._way_back(request, shown)
            html = page("failure.html", root=self.root, error=shown, back=back)
            response = HTMLResponse(html, status_of(shown))
        else:
            response = JSONResponse({"ok": False, "error": error_json(shown)}, status_of(shown))
        return with_retry_after(response)

    def _way_back(self, request: Request, error: TurntaleError) -> tuple[str, str]:
        """Return the address and the name of the nearest page that may still work."""
        places = _PLACE.findall(request.url.path.removeprefix(self.root))
        if places and error.code in _PLACES[places[-1].split("/")[1]][1]:
            places.pop()
        name = _PLACES[places[-1].split("/")[1]][0] if places else "the front page"
        return self.root + ("".join(places) or "/"), name


def host_of(request: Request) -> Host:
    return cast(Host, request.app.state.host)


def wants_page(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")


def with_retry_after(response: Response) -> Response:
    if response.status_code in (429, 503):
        response.headers["retry-after"] = "1"
    return response
