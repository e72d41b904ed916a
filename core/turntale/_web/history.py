"""The pages that look into a table's past. Each function gives what `history.html` draws."""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, NamedTuple

from msgspec import to_builtins

from turntale._client.basics import limits
from turntale._client.briefings import Lookup, Recap, briefing_in
from turntale._client.writing import written_by
from turntale._web.forms import Posted
from turntale.sessions import Change, Passage, Refused, Session

_REACH = 200
"""How far a step looks for the move before, or after, that still counts."""
_FOUND_ON_A_PAGE = 100


class Looking(NamedTuple):
    """Who is looking, and for what. The `owner` has asked to see every secret."""

    session: Session
    seat: str | None
    owner: bool
    query: Posted


def past(look: Looking) -> dict[str, Any]:
    """The table as one move left it, with what that move changed marked."""
    session, seat, owner, query = look
    diff = session.diff(seat, owner=owner, until=query.number("move"))
    log = session.log(seat, owner=owner, since=diff.move - _REACH)
    near = [e.move for e in islice(log, 2 * _REACH) if e.undoable or e.move == 1]
    return {
        "diff": diff,
        "then": session.status(seat, owner=owner, at=diff.move),
        "changed": _marks(diff.changes),
        "earlier": max((each for each in near if each < diff.move), default=diff.move - 1),
        "later": min((each for each in near if each > diff.move), default=diff.move + 1),
    }


def _marks(changes: Iterable[Change]) -> dict[str, list[str]]:
    """Give the new values of each name that has any."""
    marks: dict[str, list[str]] = {}
    for each in changes:
        marks.setdefault(": ".join(each.path), []).append(each.after or "")
    return marks


def search(look: Looking) -> dict[str, Any]:
    """Of a great many passages, it shows the newest."""
    words, found, refusal = look.query.text("words").strip(), deque[tuple[int, Passage]](), ""
    try:
        passages = look.session.search(words, look.seat, owner=look.owner) if words else ()
        found = deque(enumerate(passages, 1), _FOUND_ON_A_PAGE)
    except Refused as refused:
        refusal = refused.message
    shown = [each for _, each in reversed(found)]
    return {
        "words": words,
        "found": shown,
        "count": found[-1][0] if found else 0,
        "refusal": refusal,
    }


def rolls(look: Looking) -> dict[str, Any]:
    return {"players": to_builtins(look.session.rolls(look.seat, owner=look.owner).players)}


def blame(look: Looking) -> dict[str, Any]:
    return {"blame": look.session.blame(look.query.text("name"), look.seat)}


def changes(look: Looking) -> dict[str, Any]:
    """What has changed on the sheets while a player was away."""
    since, until = map(look.query.number, ("since", "until"))
    return {"diff": look.session.diff(look.seat, since=since, until=until)}


def undone(look: Looking) -> dict[str, Any]:
    """A player's own undone texts, newest first."""
    status = look.session.status(look.seat, detail="outline")
    texts = look.session.search("", look.seat, undone=True)
    return {"texts": written_by(texts, [look.seat or ""], status)}


def recap(look: Looking) -> dict[str, Any]:
    return {"briefing": briefing_in(Recap(as_=look.seat).reply(look.session, look.owner))}


def lookup(look: Looking) -> dict[str, Any]:
    name = look.query.text("name").strip()[: limits.NAME]
    reply = name and Lookup(as_=look.seat, name=name).reply(look.session, look.owner)
    return {"name": name, "briefing": briefing_in(reply) if reply else None}


PAGES: dict[str, Callable[[Looking], dict[str, Any]]] = {
    each.__name__: each for each in (past, search, rolls, blame, changes, undone, recap, lookup)
}
SCANS = ("search", "rolls", "blame", "undone", "lookup")
"""These read the whole log."""
