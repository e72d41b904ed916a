"""The replies of the HTTP API."""

import msgspec
from starlette.responses import Response

from turntale._client import seat
from turntale._client.queries import Query, Wait
from turntale._web.worker import OpenTable
from turntale.sessions import Link, Problem, Session, requests


def answer(
    table: OpenTable, asked: Query | requests.Request, link: Link, program: bool
) -> Response:
    if not isinstance(asked, Query):
        table.worker.announce(table.session, [asked])
    return json_response(seat.reply_to(asked, table.session, link, program))


def is_wait_over(table: OpenTable, wait: Wait, link: Link) -> bool:
    return seat.is_over(wait, table.session, link)


def reply_without_the_game(session: Session, move: int | None, link: Link, why: str) -> Response:
    """Reply to a request that went through before its worker died. `session` has no game."""
    problem = Problem("view_failed", f"{why} Your request went through all the same.")
    return json_response(seat.reply_to_move(move, session, link) | {"problem": problem})


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")
