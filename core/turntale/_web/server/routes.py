"""The routes behind each kind of link. Each reads its request, and has a worker answer it."""

from asyncio import to_thread
from collections.abc import Callable
from secrets import compare_digest
from typing import Any
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from turntale._client.basics import limits, normalised, only_watching
from turntale._client.writing import mentions
from turntale._web import history, invitations, owner, table
from turntale._web.forms import Posted
from turntale._web.jobs import Call
from turntale._web.links import checked_base, owner_link
from turntale._web.server.bodies import is_upload, read_form, read_upload
from turntale._web.server.host import host_of, wants_page
from turntale._web.server.live import LongPoll, Stream
from turntale._web.server.outcome import StoredUnanswered
from turntale._web.server.process import Job
from turntale._web.server.room import Room
from turntale._web.table import TableRequest, Visit
from turntale._web.updates import draw_afresh
from turntale._web.uploads import Upload
from turntale.sessions import Refused

SCAN_COST = 10
_PICTURE_COST = 0.1
_MOST_LABELS = 300


def _query(request: Request) -> Posted:
    return Posted(request.query_params.multi_items())


async def _enter(request: Request, cost: float = 1) -> tuple[Room, Visit]:
    host, path = host_of(request), request.path_params
    with host.attending(request, cost):
        room, link = await host.rooms.enter(path["token"])
        if author := path.get("author", ""):
            await to_thread(host.store.check_owner_token, author)
    owners_token = author or path.get("home")
    home = owner_link(host.root, quote(owners_token, safe="")) if owners_token else None
    asked = _query(request), wants_page(request)
    return room, Visit(link, host.root, home, *asked, room.scrub_owed, author)


async def _table_page(request: Request) -> Response:
    """Every page of a table is this address with a query, so parts can link without the token."""
    name = request.query_params.get("open", "")
    if name == "picture":
        room, visit = await _enter(request, _PICTURE_COST)
        return await room.read(table.read, visit, TableRequest.picture, lane="pictures")
    is_scan = name in ("story", *history.SCANS)
    room, visit = await _enter(request, SCAN_COST if is_scan else 1)
    pages = {"": TableRequest.table, "log": TableRequest.log, "story": TableRequest.story}
    pages["author"] = TableRequest.author
    page = TableRequest.history if name in history.PAGES else pages.get(name, TableRequest.panel)
    return await room.read(table.read, visit, page, lane="long reads" if is_scan else "reads")


async def _move(request: Request) -> Response:
    form: Posted | Upload
    if is_upload(request):  # Only a link that takes part can have the server hold so much.
        _, visit = await _enter(request, SCAN_COST)
        if not visit.link.takes_part:
            raise only_watching()
        form = await read_upload(request, limits.PICTURE_BYTES)
    else:
        form = await read_form(request)
    room, visit = await _enter(request)
    try:
        return await room.move(visit.link, table.move, visit, form)
    except StoredUnanswered as stored:
        posted = form if isinstance(form, Posted) else Posted()
        return visit.accepted(posted, stored.move or stored.head)


async def _receipt(request: Request) -> Response:
    form = await read_form(request)
    room, visit = await _enter(request)
    return await room.read(table.read, visit, TableRequest.receipt, form)


async def _bookmark(request: Request) -> Response:
    form = await read_form(request)
    room, visit = await _enter(request)
    return await room.read(table.keep_bookmark, visit, form, lane="bookmarks")


async def _mentions(request: Request) -> Response:
    """Say which of some labels a draft mentions. Neither is kept."""
    form = await read_form(request)
    await _enter(request)
    labels = [_start_of(each, limits.NAME * 3) for each in form.all("label")[:_MOST_LABELS]]
    return JSONResponse(mentions(_start_of(form.text("text"), limits.TEXT), labels)._asdict())


def _start_of(text: str, length: int) -> str:
    """It is cut twice, since one character can be normalised to eighteen."""
    return normalised(text[:length])[:length]


async def _update(request: Request) -> Response:
    """At `/live` it begins a stream. At `/scene` it is sent once; with `wait`, once it is news."""
    room, visit = await _enter(request)
    first = await room.read(draw_afresh, visit.link, visit.query.text("have"), room.scrub_owed)
    if request.scope["path"].endswith("/live"):
        return Stream(room, visit.link, first, host_of(request).streams)
    if "wait" in visit.query and not first.is_news:
        return LongPoll(room, visit.link, first, host_of(request).streams)
    return Response(first.update, media_type="application/json")


def _table_routes(prefix: str) -> list[Route]:
    here = prefix + "/table/{token}"
    stream = Route(f"{here}/live", _update)
    stream.methods = {"GET"}  # Its head would never end.
    return [
        Route(here, _move, methods=["POST"]),
        Route(here, _table_page),
        stream,
        Route(f"{here}/scene", _update),
        Route(f"{here}/receipt", _receipt, methods=["POST"]),
        Route(f"{here}/bookmark", _bookmark, methods=["POST"]),
        Route(f"{here}/mentions", _mentions, methods=["POST"]),
    ]


def _owner_route(method: str, path: str, page: Callable[..., Response]) -> Route:
    async def respond(request: Request) -> Any:
        host, token = host_of(request), request.path_params["token"]
        with host.attending(request):
            await to_thread(host.store.check_owner_token, token)
        form: Posted | Upload | None = None
        if method == "POST":
            form = await (read_upload if is_upload(request) else read_form)(request)
        if isinstance(form, Posted) and "public_address" in form:
            host.public_base = checked_base(_with_scheme(form.text("public_address")))
            await to_thread(host.store.note_address, host.public_base)
            return RedirectResponse(
                f"{owner_link(host.root, token)}{path}?{request.url.query}", 303
            )
        args = page, token, host.root, host.base_for(request), _query(request), form
        call = Call(owner.answer, args)
        # The query names the game or the session, so one that hangs holds up no other.
        lane = f"{path}?{request.url.query}"
        return await host.pool.add(Job("the owner's pages", lane, call, writes=form is not None))

    return Route("/owner/{token}" + path, respond, methods=[method])


def _with_scheme(address: str) -> str:
    return address if "://" in address else f"https://{address.strip()}"


async def _open(request: Request) -> Response:
    host, given = host_of(request), request.path_params["key"]
    with host.attending(request):
        if not (host.opening_key and compare_digest(given.encode(), host.opening_key.encode())):
            raise Refused(
                "That has been used. Open the link that the server printed.", "unknown_link"
            )
    host.opening_key = None
    return RedirectResponse(owner_link(host.root, await to_thread(host.store.owner_token)), 303)


async def _invitation(request: Request) -> Any:
    host, token = host_of(request), request.path_params["token"]
    with host.attending(request):
        form = await read_form(request) if request.method == "POST" else None
        invitation = await to_thread(host.store.invitation, token)
        own = request.cookies.get(invitations.OWN, "")
        call = Call(invitations.answer, (token, host.root, host.base_for(request), own, form))
        return await host.pool.add(Job(f"invitation {invitation.id}", "", call, writes=bool(form)))


routes = [
    *_table_routes(""),
    *(_owner_route(*each) for each in owner.PAGES),
    Route("/open/{key}", _open),
    Route("/join/{token}", _invitation, methods=["GET", "POST"]),
    # Under the owner's link, a table's pages can lead back to it, though its own link cannot.
    *_table_routes("/owner/{home}"),
    *_table_routes("/author/{author}"),
]
