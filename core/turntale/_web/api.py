"""The HTTP API. Unlike the pages' own routes, it stays as it is from release to release."""

import asyncio
import time
from contextlib import suppress

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from turntale._client import openapi, seat
from turntale._client.basics import error_json
from turntale._client.queries import Log, Query, Story, Wait
from turntale._web.forms import read_body
from turntale._web.host import Host, host_of, status_of, with_retry_after
from turntale._web.lanes import Lane
from turntale._web.live import waker
from turntale._web.room import Room
from turntale._web.table import STORY_COST
from turntale.sessions import Link, Refused

_HANG_UP_SECONDS = 1
"""How soon a wait notices that its caller has gone."""
_NO_WAY_IN = ("unknown_link", "link_revoked", "unknown_session")
_OWN_STATUSES = (403, 413, 429, 500, 503)


def description(request: Request) -> Response:
    return _json(openapi.description(host_of(request).root))


async def one_request(request: Request) -> Response:
    host, is_read = host_of(request), False
    try:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        with host.attending(request, token=(token := token.strip())):
            if scheme.lower() != "bearer":
                message = "Send the end of your link in a header: 'Authorization: Bearer TOKEN'."
                raise Refused(message, "unknown_link")
            room, link = await host.rooms.enter(token)
        if link.role == "owner":
            raise Refused("Use a seat's token, or the spectators'.", "not_allowed")
        asked, is_read = seat.read_request(await _text(request, host)), True
        if isinstance(asked, Wait):
            await _wait(asked, room, link, request)
        elif isinstance(asked, Story | Log):
            return await _long_read(asked, link, request)
        if isinstance(asked, Query):
            return _json(await room.read(link, lambda it: seat.reply_to(asked, it.session, link)))
        return _json(await room.change(lambda scenes: seat.reply_to(asked, scenes.session, link)))
    except Exception as error:
        return _failure(host, error, is_read)


async def _text(request: Request, host: Host) -> str:
    body = await read_body(request, host.limits.request_bytes, host.limits.request_seconds)
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refused("The request is not UTF-8 text.", "malformed") from None


async def _long_read(asked: Story | Log, link: Link, request: Request) -> Response:
    """It has a session of its own, so that a long story does not hold up the table."""

    def read() -> Response:
        return _json(seat.reply_to(asked, host.store.admit(link.token)[0], link))

    host = host_of(request)
    with host.attending(request, STORY_COST if isinstance(asked, Story) else 0, link.token):
        return await Lane(host.watchdog, link).run(read)


async def _wait(wait: Wait, room: Room, link: Link, request: Request) -> None:
    """It holds no thread, and counts against the link's streams."""
    deadline, host = time.monotonic() + seat.seconds_of(wait), host_of(request)
    news = asyncio.Event()
    with host.streams.one_more(link, shared=not link.takes_part):
        room.waiters.add(wake := waker(news))
        try:
            while not await room.read(link, lambda it: seat.is_over(wait, it.session, link)):
                while not news.is_set():
                    left = deadline - time.monotonic()
                    if left <= 0 or host.is_stopping or await request.is_disconnected():
                        return
                    with suppress(TimeoutError):
                        await asyncio.wait_for(news.wait(), min(left, _HANG_UP_SECONDS))
                news.clear()
        finally:
            room.waiters.discard(wake)


def _failure(host: Host, error: Exception, is_read: bool) -> Response:
    """Whatever the table refuses is 409, since the request itself was sound."""
    shown = host.fit_to_show(error)
    status = status_of(shown)
    if shown.code in _NO_WAY_IN:
        status = 401
    elif status not in _OWN_STATUSES:
        status = 409 if is_read else 400
    response = _json({"ok": False, "error": error_json(shown)}, status)
    if status == 401:
        response.headers["www-authenticate"] = "Bearer"
    return with_retry_after(response)


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


routes = [
    Route("/api/v1/openapi.json", description),
    Route(openapi.PATH, one_request, methods=["POST"]),
]
