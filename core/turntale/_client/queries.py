"""The requests that only read: `show`, `wait`, `log`, `story` and `rules`."""

import math
from contextlib import suppress
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict

from turntale.sessions import Fault, Refused, Session, Status


class Query(Struct, kw_only=True, tag_field="do", tag=str.lower, rename={"as_": "as"}):
    as_: str | None = None

    def reply(self, session: Session, owner: bool) -> dict[str, Any]:
        """Return the keys of its line of JSON."""
        raise NotImplementedError


class Show(Query, kw_only=True):
    """The table now, or `at` a move. Its news is what came after move `since`, if that is given.

    With `brackets`, each text that someone else wrote is marked ⟦like this⟧.
    """

    at: int | None = None
    brief: bool = False
    since: int | None = None
    brackets: bool = False

    def status(self, session: Session, owner: bool) -> Status:
        with suppress(Fault):  # A store that is read-only can still be looked at.
            session.tick()
        detail: Literal["brief", "full"] = "brief" if self.brief else "full"
        return session.status(
            self.as_,
            owner=owner,
            at=self.at,
            detail=detail,
            news=True,
            since=self.since,
            brackets=self.brackets,
        )

    def reply(self, session: Session, owner: bool) -> dict[str, Any]:
        return asdict(self.status(session, owner))


class Wait(Query, kw_only=True):
    """Reply as `show` does once the seat is awaited, or with `since`, once any move is newer."""

    since: int | None = None
    timeout: Annotated[float, Meta(ge=0)] | None = None
    brief: bool = False

    def status(self, session: Session, owner: bool) -> tuple[Status, bool]:
        """Return the table once the wait is over, and whether it timed out."""
        timeout = math.inf if self.timeout is None else self.timeout
        timed_out = not session.wait(self.as_ or "", since=self.since, timeout=timeout)
        return Show(as_=self.as_, brief=self.brief).status(session, owner), timed_out

    def reply(self, session: Session, owner: bool) -> dict[str, Any]:
        status, timed_out = self.status(session, owner)
        return asdict(status) | {"timed_out": timed_out}


class Log(Query, kw_only=True):
    since: int = 0

    def reply(self, session: Session, owner: bool) -> dict[str, Any]:
        entries = session.log(self.as_, owner=owner, since=self.since)
        return {"session": session.name, "log": list(entries)}


class Story(Query, kw_only=True):
    format: Literal["md", "html"] = "md"
    mechanics: bool = False
    prose_only: bool = False

    def reply(self, session: Session, owner: bool) -> dict[str, Any]:
        detail = detail_of(self.mechanics, self.prose_only)
        book = session.book(self.as_, owner=owner, detail=detail)
        pieces = book.html() if self.format == "html" else book.markdown()
        return {"session": session.name, "format": self.format, "story": "".join(pieces)}


class ShowRules(Query, tag="rules"):
    """Describe the session's game."""

    def reply(self, session: Session, owner: bool) -> dict[str, Any]:
        if (game := session.about()) is None:
            raise Refused("This session's game is not installed here.", "read_only")
        return asdict(game)


def detail_of(mechanics: bool, prose_only: bool) -> Literal["prose", "story", "mechanics"]:
    if mechanics and prose_only:
        raise Refused("Ask for the mechanics or for the prose only, not both.", "wrong_usage")
    return "mechanics" if mechanics else "prose" if prose_only else "story"


QUERIES: dict[str, type[Query]] = {"show": Show, "wait": Wait, "log": Log, "story": Story}
