"""What the routes of one server share, and how a failure is answered."""

import re
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from turntale._client.basics import error_json
from turntale._web.limits import Limits, Rates, Streams
from turntale._web.links import is_loopback
from turntale._web.parts import page
from turntale._web.rooms import Rooms
from turntale._web.watchdog import Watchdog
from turntale.sessions import Fault, Refused, Store, TurntaleError

_NUDGE_SECONDS, _LONGEST_NUDGE_SECONDS, _NUDGE_SHARE = 0.5, 3, 0.02
_PLACE = re.compile(r"/(?:owner|table)/[\w-]+")
_STATUSES = {
    "malformed": 400,
    "cross_site": 403,
    "not_allowed": 403,
    "unknown_link": 404,
    "unknown_page": 404,
    "unknown_session": 404,
    "link_revoked": 410,
    "too_large": 413,
    "invalid_value": 422,
    "too_long": 422,
    "bad_file": 422,
    "bad_address": 422,
    "too_fast": 429,
    "too_many_streams": 429,
    "store_failed": 503,
}


class Host:
    """`url` is where players reach the server, if that is not where it listens."""

    def __init__(self, store: Store, limits: Limits, url: str | None, logger: Any) -> None:
        self.store = store
        self.limits = limits
        self.url = url
        self.root = urlsplit(url or "").path
        self.watchdog = Watchdog(limits.rules_seconds)
        self.rooms = Rooms(store, self.watchdog, self.report)
        self.streams = Streams(limits)
        self.lan_base: str | None = None
        """Where other machines reach it, if it listens for them."""
        self.is_stopping = False
        self._rates = Rates(limits)
        self._logger = logger

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Keep the server's own threads going."""
        done = threading.Event()
        rooms = self.rooms
        work = [rooms.follow, rooms.sweep, rooms.keep_time, self._keep_nudging]
        work += self.watchdog.watch, self.watchdog.workers.watch
        threads = [threading.Thread(target=each, args=[done], daemon=True) for each in work]
        with self.store.in_background():
            for thread in threads:
                thread.start()
            try:
                yield
            finally:
                done.set()
                for thread in threads:
                    thread.join(1)

    def _keep_nudging(self, done: threading.Event) -> None:
        """A round reads every address, so where there are many, rounds are further apart."""
        pause = _NUDGE_SECONDS
        while not done.wait(pause):
            try:
                before = time.thread_time()
                self.store.nudge(self.rooms.watched_seats(), wait=False)
                rest = (time.thread_time() - before) / _NUDGE_SHARE
                pause = min(max(rest, _NUDGE_SECONDS), _LONGEST_NUDGE_SECONDS)
            except Exception as error:
                self.report(error)
                done.wait(_NUDGE_SECONDS * 10)

    def base_for(self, request: Request) -> str:
        """Return the address to hand out. The owner may have come by one that no phone can use."""
        is_local = is_loopback(request.url.hostname or "")
        return self.url or (is_local and self.lan_base) or str(request.base_url).rstrip("/")

    @contextmanager
    def attending(self, request: Request, cost: int = 1, token: str = "") -> Iterator[None]:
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

    def page(self, template: str, status_code: int = 200, **values: Any) -> Response:
        return HTMLResponse(page(template, root=self.root, **values), status_code)

    def explain(self, request: Request, error: Exception) -> Response:
        """Answer a request that failed: in JSON to a script, and with a page to a person."""
        shown = self.fit_to_show(error)
        response: Response
        if wants_page(request):
            back = self._way_back(request, shown)
            response = self.page("failure.html", status_of(shown), error=shown, back=back)
        else:
            response = JSONResponse({"ok": False, "error": error_json(shown)}, status_of(shown))
        return with_retry_after(response)

    def _way_back(self, request: Request, error: TurntaleError) -> tuple[str, str]:
        """Return the address and the name of the nearest page that may still work."""
        places = _PLACE.findall(request.url.path.removeprefix(self.root))
        if error.code in ("unknown_link", "link_revoked") and places:
            places.pop()
        name = "the table" if places and places[-1].startswith("/table") else "your sessions"
        return self.root + ("".join(places) or "/"), name if places else "the front page"

    def fit_to_show(self, error: Exception) -> TurntaleError:
        if isinstance(error, Refused):
            return error
        self.report(error)
        if not isinstance(error, Fault):
            return Fault("The server failed. Its owner's log says where.", "internal_error")
        if error.code == "store_failed":  # Its message has the store's path or address.
            return Fault("The server cannot use its store just now. Try again.", error.code)
        if error.code == "store_damaged":
            message = "Some of this is damaged in the server's store. Its owner can run doctor."
            return Fault(message, error.code)
        return error

    def report(self, error: Exception) -> None:
        """Log a fault. Neither its link nor its cause's message is named: both may be secret."""
        if isinstance(error, TurntaleError):
            self._logger.error("fault", code=error.code, message=error.message)
        else:
            frames = traceback.extract_tb(error.__traceback__)[-3:]
            where = " ".join(f"{Path(each.filename).name}:{each.lineno}" for each in frames)
            self._logger.error("fault", code="internal_error", error=type(error).__name__, at=where)


def host_of(request: Request) -> Host:
    return cast(Host, request.app.state.host)


def wants_page(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")


def with_retry_after(response: Response) -> Response:
    if response.status_code in (429, 503):
        response.headers["retry-after"] = "1"
    return response


def status_of(error: TurntaleError) -> int:
    return _STATUSES.get(error.code, 409 if isinstance(error, Refused) else 500)
