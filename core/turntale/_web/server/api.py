"""The HTTP API. Unlike the pages' own routes, it stays as it is from release to release."""

import asyncio
import time
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from turntale._client import http, openapi, seat
from turntale._client.basics import error_json
from turntale._client.queries import Query, Scan, Wait
from turntale._web import programs
from turntale._web.failures import fit_to_show, status_of
from turntale._web.programs import json_response
from turntale._web.server.bodies import read_body
from turntale._web.server.host import Host, host_of, with_retry_after
from turntale._web.server.outcome import StoredUnanswered
from turntale._web.server.room import Room
from turntale._web.server.routes import SCAN_COST
from turntale.sessions import Link, Refused

_HANG_UP_SECONDS = 1
"""How soon a wait notices that its caller has gone."""
_NO_WAY_IN = ("unknown_link", "link_revoked", "unknown_session")
_OWN_STATUSES = (403, 413, 429, 500, 503)


def description(request: Request) -> Response:
    return json_response(openapi.description(host_of(request).root))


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
        asked, is_read = seat.read_request(await _text(request)), True
        if isinstance(asked, Wait):
            await _wait(asked, room, link, request)
        if isinstance(asked, Query):
            lane = "long reads" if isinstance(asked, Scan) else "reads"
            is_whole = isinstance(asked, Scan) and not getattr(asked, "since", 0)
            with host.attending(request, SCAN_COST * is_whole, link.token):
                return await room.read(programs.answer, asked, link, True, lane=lane)
        is_program = request.query_params.get("by") != "person"
        return await room.move(link, programs.answer, asked, link, is_program)
    except StoredUnanswered as stored:
        reply = programs.reply_without_the_game
        return await asyncio.to_thread(reply, stored.session, stored.move, link, stored.why)
    except Exception as error:
        return _failure(host, error, is_read)


async def _text(request: Request) -> str:
    body = await read_body(request)
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refused("The request is not UTF-8 text.", "malformed") from None


async def _wait(wait: Wait, room: Room, link: Link, request: Request) -> None:
    """It holds no worker, and counts against the link's streams."""
    deadline, host = time.monotonic() + seat.seconds_of(wait), host_of(request)
    news = asyncio.Event()
    with host.streams.one_more(link):
        room.waiters.add(news)
        try:
            while not await room.read(programs.is_wait_over, wait, link):
                while not news.is_set():
                    left = deadline - time.monotonic()
                    if left <= 0 or host.is_stopping or await request.is_disconnected():
                        return
                    with suppress(TimeoutError):
                        await asyncio.wait_for(news.wait(), min(left, _HANG_UP_SECONDS))
                news.clear()
        finally:
            room.waiters.discard(news)


def _failure(host: Host, error: Exception, is_read: bool) -> Response:
    """Whatever the table refuses is 409, since the request itself was sound."""
    shown = fit_to_show(error, host.logger)
    status = status_of(shown)
    if shown.code in _NO_WAY_IN:
        status = 401
    elif status not in _OWN_STATUSES:
        status = 409 if is_read else 400
    response = json_response({"ok": False, "error": error_json(shown)}, status)
    if status == 401:
        response.headers["www-authenticate"] = "Bearer"
    return with_retry_after(response)


routes = [
    Route("/api/v1/openapi.json", description),
    Route(http.PATH, one_request, methods=["POST"]),
]
