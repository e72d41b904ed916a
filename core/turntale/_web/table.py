"""The routes behind a link to a table."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, Literal
from urllib.parse import quote

import msgspec
from fastapi import APIRouter, Request
from starlette.responses import JSONResponse, RedirectResponse, Response, StreamingResponse

from turntale._web.forms import Posted, read_form
from turntale._web.host import Host, host_of, status_of, wants_page
from turntale._web.links import table_link
from turntale._web.live import Stream
from turntale._web.moves import make_move
from turntale._web.panels import panel
from turntale._web.rooms import Room
from turntale._web.scene import Viewer
from turntale.sessions import Refused, TurntaleError
from turntale.sessions._access import Ticket
from turntale.sessions._story.passages import title_of

routes = APIRouter(prefix="/table/{token}")

_LOG_PAGE = 100
_STORY_COST = 10
_STORY_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox"


class Visit:
    """One request through a table's link. Making one reads the store, so do it in a thread."""

    def __init__(self, request: Request) -> None:
        token = request.path_params["token"]
        self.host: Host = host_of(request)
        self.room: Room
        self.ticket: Ticket
        self.room, self.ticket = self.host.rooms.enter(token)
        self.here = table_link(self.host.root, token)
        self.query = Posted(request.query_params.multi_items())

    def page(self, template: str, viewer: Viewer, code: int = 200, **values: Any) -> Response:
        status = values["status"]
        memory = f"turntale.{self.room.follower.family[:12]}.{self.ticket.session}.{viewer.place}"
        shared = {"here": self.here, "viewer": viewer, "title": title_of(status), "memory": memory}
        return self.host.page(template, code, **shared, **values)

    def table(self) -> Response:
        scene = self.room.scene(self.ticket)
        return self.page("table.html", scene.viewer, status=scene.status, scene=scene)

    def panel(self) -> Response:
        with self.room.reading(self.ticket) as viewer:
            shown = panel(self.room, viewer, self.query)
        return self.page("panel.html", viewer, given=Posted(), error=None, **shown)

    def log(self) -> Response:
        with self.room.reading(self.ticket) as viewer:
            status, secrets = self.room.follower.outline(viewer.seat), self._shows_secrets(viewer)
            last = min(self.query.number("upto") or status.move, status.move)
            since = max(last - _LOG_PAGE, 0)
            log = self.room.session.log(viewer.seat, owner=secrets, since=since)
            entries = list(islice(log, last - since))[::-1]
        paging: dict[str, Any] = {
            "older": since,
            "newer": last + _LOG_PAGE if last < status.move else None,
        }
        return self.page(
            "log.html", viewer, status=status, entries=entries, secrets=secrets, **paging
        )

    def story(self) -> Response:
        with self.room.reading(self.ticket) as viewer:
            # A session of its own, so that a long story does not hold up the table.
            session = self.room.follower.twin()
        format_: Literal["md", "html"] = "md" if self.query.text("keep") == "md" else "html"
        pieces = session.story(viewer.seat, owner=self._shows_secrets(viewer), format=format_)
        headers = {"content-security-policy": _STORY_POLICY}
        if "keep" in self.query:
            file = quote(f"{session.name}.{format_}", safe="")
            headers["content-disposition"] = f"attachment; filename*=UTF-8''{file}"
        media_type = "text/markdown" if format_ == "md" else "text/html"
        return StreamingResponse(_in_chunks(pieces), headers=headers, media_type=media_type)

    def _shows_secrets(self, viewer: Viewer) -> bool:
        return viewer.is_owner and "secrets" in self.query


@routes.get("")
async def table(request: Request) -> Response:
    """Every page of a table is this address with a query, so parts can link without the token."""
    name = request.query_params.get("open", "")
    page = {"": Visit.table, "log": Visit.log, "story": Visit.story}.get(name, Visit.panel)
    cost = _STORY_COST if name == "story" else 1
    return await host_of(request).attend(request, lambda: page(Visit(request)), cost)


@routes.post("")
async def move(request: Request) -> Response:
    form = await read_form(request, host_of(request).limits)

    def work() -> Response:
        visit = Visit(request)
        with visit.room.changing(visit.ticket) as viewer:
            try:
                make_move(visit.room, viewer, form)
            except TurntaleError as error:
                if not wants_page(request):
                    raise
                return _try_again(visit, viewer, form, visit.host.fit_to_show(error))
        if wants_page(request):
            return RedirectResponse(f"{visit.here}#now", 303)
        return JSONResponse({"ok": True, "move": visit.room.head})

    return await host_of(request).attend(request, work)


def _try_again(visit: Visit, viewer: Viewer, form: Posted, error: TurntaleError) -> Response:
    """Give a refused form back as it was filled in, or if it is gone, at least what was typed."""
    query = visit.query
    if form.text("do") == "answer":
        query = Posted([("open", "answer"), ("prompt", form.text("prompt"))])
    shown: dict[str, Any] = {"panel": "", "status": visit.room.session.status(viewer.seat)}
    with suppress(Refused):
        shown = panel(visit.room, viewer, query)
    return visit.page("panel.html", viewer, status_of(error), given=form, error=error, **shown)


@routes.get("/live")
async def live(request: Request) -> Response:
    visit = await host_of(request).attend(request, lambda: Visit(request))
    return Stream(visit.room, visit.ticket, visit.query.text("have"), visit.host.streams)


@routes.get("/scene")
async def scene(request: Request) -> Response:
    """The same update, once: for a hidden tab, which gives up its stream, and after a failure."""

    def work() -> Response:
        visit = Visit(request)
        now = visit.room.scene(visit.ticket)
        update = now.update(now if now.edition == visit.query.text("have") else None)
        return Response(msgspec.json.encode(update), media_type="application/json")

    return await host_of(request).attend(request, work)


def _in_chunks(pieces: Iterable[str]) -> Iterator[str]:
    """Each chunk costs a trip to a thread, so send few."""
    stream = iter(pieces)
    for first in stream:
        yield "".join(chain([first], islice(stream, 200)))
