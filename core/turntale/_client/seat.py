"""Carrying out a program's request for whoever has a link, under the browser's rules."""

from typing import Any

from msgspec import UNSET
from msgspec.structs import asdict, replace

from turntale._basics.printable import bracketed
from turntale._client import json_lines
from turntale._client.http import LONGEST_WAIT
from turntale._client.linked import sees_only_its_own
from turntale._client.queries import Query, Show, Wait
from turntale._client.verbs import info_of
from turntale.sessions import Link, Refused, Session, requests


def read_request(text: str) -> Query | requests.Request:
    request, all_ = json_lines.parse(text, for_seat=True)
    if all_:
        raise sees_only_its_own()
    return request


def seconds_of(wait: Wait) -> float:
    return LONGEST_WAIT if wait.timeout is None else min(wait.timeout, LONGEST_WAIT)


def is_over(wait: Wait, session: Session, link: Link) -> bool:
    """Say whether a wait can end. A request for the seat's consent ends it too."""
    _check(wait, session, link)
    asked = session.consent_request(link.seat) if link.seat else None
    is_asked = asked is not None and asked.is_put_to(link.seat)
    return is_asked or replace(wait, as_=link.seat).is_over(session)


def wait_out(wait: Wait, session: Session, link: Link) -> None:
    """Block until a wait can end. A server does the same without holding a thread."""
    any(is_over(wait, session, link) for _ in session._changes(seconds_of(wait)))


def reply_to(
    request: Query | requests.Request, session: Session, link: Link, program: bool = True
) -> dict[str, Any]:
    """Return the reply, without waiting. One that is a status also has `you` and `consent`."""
    if isinstance(request, Wait):
        timed_out = not is_over(request, session, link)
        return reply_to(Show(brief=request.brief), session, link) | {"timed_out": timed_out}
    if not isinstance(request, Query):
        return reply_to_move(session.submit(request, link, program=program), session, link)
    reply = ask(request, session, link)
    if isinstance(request, Show):
        reply |= _for_seat(session, link, request.brackets)
    return _succeeded(reply)


def ask(query: Query, session: Session, link: Link) -> dict[str, Any]:
    """Return what whoever has a link is told by a query."""
    _check(query, session, link)
    return replace(query, as_=link.seat).reply(session, False)


def reply_to_move(move: int | None, session: Session, link: Link) -> dict[str, Any]:
    """Return the reply to a request that made `move`, or that made none."""
    status = session.reply(move, link.seat) if move else session.status(link.seat)
    return _succeeded(asdict(status) | _for_seat(session, link) | {"made": move})


def _for_seat(session: Session, link: Link, brackets: bool = False) -> dict[str, Any]:
    if (consent := session.consent_request(link.seat)) and brackets:
        consent.details = list(map(bracketed, consent.details))
    return {"you": link.seat, "consent": consent}


def _succeeded(reply: dict[str, Any]) -> dict[str, Any]:
    return {"ok": True} | {key: value for key, value in reply.items() if value is not UNSET}


def _check(query: Query, session: Session, link: Link) -> None:
    session.check_link(link.token)
    for field in info_of(query).fields:
        if field.owner_only and getattr(query, field.name) is not None:
            raise Refused(f'"{field.key}" is for the owner, and never for a link.', "not_allowed")
    if query.as_ is not None and session.seat(query.as_) != link.seat:
        raise Refused("A request can be made only for one's own seat.", "not_allowed")
