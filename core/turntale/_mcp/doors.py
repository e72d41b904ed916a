"""The two ways to reach a seat. Each takes a request and gives its reply, or raises `Refused`."""

import re
import time
from collections.abc import Callable
from typing import Any, TypeAlias

import httpx2
import msgspec

from turntale._client import openapi, seat
from turntale._client.queries import Wait
from turntale.sessions import Fault, Refused, Session, Store

Door: TypeAlias = Callable[[dict[str, Any]], dict[str, Any]]

_LINK = re.compile(
    r"(https?://[^\s?#]+?)(?:/owner/[\w-]+)?/(table|join)/([\w-]+)/?(?:[?#]\S*)?", re.I | re.A
)
_TRIES = 5


def in_store(store: Store, session: Session, who: str) -> Door:
    """It goes by the seat's link, so a hand-over ends it, as it would a page."""
    wanted = session.seat(who)
    token = next((link.token for link in session.links() if link.seat == wanted), None)
    if token is None:
        raise Refused(f"The joining of {wanted} has been undone.", "unknown_seat")

    def door(given: dict[str, Any]) -> dict[str, Any]:
        request = seat.read_request(msgspec.json.encode(given).decode())
        session, link = store.admit(token)  # Tools run on any thread, so each has its own.
        if isinstance(request, Wait):
            seat.wait_out(request, session, link)
        reply = msgspec.json.encode(seat.reply_to(request, session, link))
        return msgspec.json.decode(reply, type=dict)

    return door


def by_link(link: str) -> Door:
    if (parts := _LINK.fullmatch(link.strip())) is None:
        raise Refused("That is not a seat's link. One ends in /table/ and a token.", "unknown_link")
    base, kind, token = parts.groups()
    if kind == "join":
        message = "That is an invitation's link. Once the game starts, it leads to the seat's own."
        raise Refused(message, "unknown_link")
    headers = {"authorization": f"Bearer {token}"}
    client = httpx2.Client(headers=headers, timeout=seat.LONGEST_WAIT + 20)

    def door(given: dict[str, Any]) -> dict[str, Any]:
        reply = _posted(client, base, given)
        if not reply.get("ok"):
            error = reply["error"]
            raise Refused(error["message"], error["code"], field=error.get("field"))
        return reply

    return door


def _posted(client: httpx2.Client, base: str, given: dict[str, Any]) -> dict[str, Any]:
    """Each move has a request id, so one whose reply was lost is safe to send again."""
    for tries_left in reversed(range(_TRIES)):
        try:
            response = client.post(base + openapi.PATH, json=given)
            reply = msgspec.json.decode(response.content, type=dict[str, Any])
            is_ours = reply.get("ok") is True or isinstance(reply.get("error"), dict)
            if is_ours and not (tries_left and response.status_code in (429, 503)):
                return reply
        except (httpx2.HTTPError, httpx2.InvalidURL, msgspec.DecodeError):
            pass
        time.sleep(1 if tries_left else 0)
    raise Fault(f"No Turntale server answers at {base}.", "no_server")
