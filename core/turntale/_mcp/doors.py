"""Reaching a seat of a session here, in the way that `HttpDoor` reaches one by its link."""

from collections.abc import Callable
from typing import Any, TypeAlias

import msgspec

from turntale._client import seat
from turntale._client.queries import Wait
from turntale.sessions import Refused, Session, Store

Door: TypeAlias = Callable[[dict[str, Any]], dict[str, Any]]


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
