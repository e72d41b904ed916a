"""The routes behind a link to a table."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar

import msgspec
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from turntale._client.basics import limits, normalised
from turntale._client.writing import mentions
from turntale._web import story
from turntale._web.feed import WINDOW
from turntale._web.forms import Posted, read_form
from turntale._web.host import host_of, status_of, wants_page
from turntale._web.links import home_of, table_link
from turntale._web.live import Stream
from turntale._web.moves import make_move, plain_verbs, receipt, requests_in
from turntale._web.panels import panel
from turntale._web.parts import page
from turntale._web.room import Room
from turntale._web.scene import Scenes
from turntale.sessions import Link, Refused, Status, TurntaleError, requests

T = TypeVar("T")


_LOG_PAGE = 100
STORY_COST = 10
_MOST_LABELS = 300


class TableRequest:
    """One request through a table's link. Its methods are run in the table's lane."""

    def __init__(self, request: Request, link: Link, scenes: Scenes) -> None:
        self.host, self.link, self.seat = host_of(request), link, link.seat
        self.scenes, self.session = scenes, scenes.session
        self.home = home_of(self.host.root, request.path_params)
        self.here = table_link(self.home or self.host.root, link.token)
        self.query = Posted(request.query_params.multi_items())
        self._secrets = self.link.role == "owner" and "secrets" in self.query
        self._wants_page = wants_page(request)

    def table(self) -> Response:
        with self.scenes.reading(self.link):
            scene = self.scenes.scene(self.link)
            status = self.session.status(self.seat, detail="outline")
            recent = self.session.log(since=scene.move - WINDOW) if self.seat else ()
            own = max((e.move for e in recent if e.seat == self.seat and not e.via), default=0)
        verbs = plain_verbs(self.link).values()
        return self._page("table.html", status, scene=scene, own_move=own, verbs=verbs)

    def panel(self) -> Response:
        with self.scenes.reading(self.link):
            shown = panel(self.session, self.link, self.query)
        return self._page("panel.html", given=None, error=None, **shown)

    def log(self) -> Response:
        with self.scenes.reading(self.link):
            status = self.session.status(self.seat, detail="outline")
            last = min(self.query.number("upto") or status.move, status.move)
            since = max(last - _LOG_PAGE, 0)
            log = self.session.log(self.seat, owner=self._secrets, since=since)
            entries = list(islice(log, last - since))[::-1]
        newer = last + _LOG_PAGE if last < status.move else None
        return self._page(
            "log.html", status, entries=entries, secrets=self._secrets, older=since, newer=newer
        )

    def story(self) -> Response:
        # A session of its own, so that a long story does not hold up the table.
        session, _ = self.host.store.admit(self.link.token)
        query = self.query
        book = story.book_for(session, self.seat, query, self._secrets)
        if "keep" in query:
            return story.kept(book, session.name, query.text("keep"))
        copy = [each for each in ("own", "secrets", "prose", "mechanics") if each in query]
        is_editing = bool(self.seat) and "edit" in query
        margin = story.editing("&".join(["?open=story", *copy]), query.text("edit"))
        shown = self._values(self.session.status(self.seat, detail="outline"))
        frame = page("story.html", **shown, book=book, copy=copy, editing=is_editing)
        return story.shown(book, frame, margin if is_editing else None)

    def scene(self) -> Response:
        now = self.scenes.scene(self.link)
        update = now.update(now if now.edition == self.query.text("have") else None)
        return Response(msgspec.json.encode(update), media_type="application/json")

    def receipt(self, form: Posted) -> Response:
        with self.scenes.reading(self.link):
            return JSONResponse({"ok": True, **receipt(self.session, self.link, form)})

    def move(self, form: Posted) -> Response:
        move, wanted = None, []
        try:
            for request in (wanted := requests_in(form, self.session, self.seat)):
                move = make_move(self.session, self.link, request)
        except TurntaleError as error:
            if not self._wants_page or error.code in ("link_revoked", "unknown_session"):
                raise
            return self._try_again(form, self.host.fit_to_show(error))
        finally:
            if any(isinstance(each, requests.Strike) for each in wanted):
                self.scenes.scrub_owed = self.host.store.scrub_owed()
        if self._wants_page:
            is_edit = self.query.text("open") == "story"
            place = "#sheets" if form.text("do") == "set" else "#now"
            back = "?open=story&edit" + "&own" * ("own" in self.query) if is_edit else place
            return RedirectResponse(self.here + back, 303)
        return JSONResponse({"ok": True, "move": move or self.session.move})

    def _try_again(self, form: Posted, error: TurntaleError) -> Response:
        """Give a refused form back as it was filled in, or if it is gone, what was typed."""
        query = self.query
        if form.text("do") == "answer":
            query = Posted([("open", "answer"), ("prompt", form.text("prompt"))])
        elif form.text("do") in ("whisper", "set"):
            query = Posted([("open", form.text("do")), ("entry", form.text("name"))])
        elif form.text("do") == "amend":
            query = Posted([("open", "words"), ("move", form.text("move"))])
        shown: dict[str, Any] = {"panel": "", "status": self.session.status(self.seat)}
        with suppress(Refused):
            shown = panel(self.session, self.link, query)
        return self._page("panel.html", code=status_of(error), given=form, error=error, **shown)

    def _page(self, template: str, status: Status, code: int = 200, **values: Any) -> Response:
        return HTMLResponse(page(template, **self._values(status), **values), code)

    def _values(self, status: Status) -> dict[str, Any]:
        """Return what every page of a table is drawn with."""
        place = next((n for n, seat in enumerate(status.seats) if seat.id == self.seat), None)
        memory = f"turntale.{self.session.id}.{self.link.role if place is None else place}"
        if place is not None and status.seats[place].earlier:  # Drafts do not go with the seat.
            memory += f".{status.seats[place].player}"
        where = {"root": self.host.root, "here": self.here, "home": self.home}
        who = {"viewer": self.link, "place": place, "memory": memory}
        return {"status": status, "title": status.story_title, **where, **who}


async def _enter(request: Request, cost: int = 1) -> tuple[Room, Link]:
    host = host_of(request)
    with host.attending(request, cost):
        return await host.rooms.enter(request.path_params["token"])


async def _read(request: Request, read: Callable[[TableRequest], T], cost: int = 1) -> T:
    room, link = await _enter(request, cost)
    return await room.read(link, lambda scenes: read(TableRequest(request, link, scenes)))


async def table(request: Request) -> Response:
    """Every page of a table is this address with a query, so parts can link without the token."""
    name = request.query_params.get("open", "")
    pages = {"": TableRequest.table, "log": TableRequest.log, "story": TableRequest.story}
    read = pages.get(name, TableRequest.panel)
    return await _read(request, read, STORY_COST if name == "story" else 1)


async def move(request: Request) -> Response:
    form = await read_form(request, host_of(request).limits)
    room, link = await _enter(request)
    return await room.change(lambda scenes: TableRequest(request, link, scenes).move(form))


async def arrived(request: Request) -> Response:
    form = await read_form(request, host_of(request).limits)
    return await _read(request, lambda table: table.receipt(form))


async def mentioned(request: Request) -> Response:
    """Say which of some labels a draft mentions. Neither is kept."""
    form = await read_form(request, host_of(request).limits)
    await _enter(request)
    labels = [_start_of(each, limits.NAME * 3) for each in form.all("label")[:_MOST_LABELS]]
    return JSONResponse(mentions(_start_of(form.text("text"), limits.TEXT), labels)._asdict())


def _start_of(text: str, length: int) -> str:
    """It is cut twice, since one character can be normalised to eighteen."""
    return normalised(text[:length])[:length]


async def live(request: Request) -> Response:
    room, link = await _enter(request)
    first = await room.read(link, lambda scenes: scenes.scene(link))
    return Stream(room, link, first, request.query_params.get("have", ""), host_of(request).streams)


async def scene(request: Request) -> Response:
    """The same update, once: for a hidden tab, which gives up its stream, and after a failure."""
    return await _read(request, TableRequest.scene)


def routes(prefix: str = "") -> list[Route]:
    here = prefix + "/table/{token}"
    stream = Route(f"{here}/live", live)
    stream.methods = {"GET"}  # Its head would never end.
    return [
        Route(here, move, methods=["POST"]),
        Route(here, table),
        stream,
        Route(f"{here}/scene", scene),
        Route(f"{here}/receipt", arrived, methods=["POST"]),
        Route(f"{here}/mentions", mentioned, methods=["POST"]),
    ]
