"""The verbs that only read: `show`, `wait`, `log`, `story` and `rules`."""

import math
from contextlib import suppress
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta
from msgspec.structs import asdict

from turntale._verbs.base import As, Verb
from turntale._verbs.fields import flag, option
from turntale.sessions import Fault, Refused, Session, Status

Brief: TypeAlias = Annotated[bool, flag("Leave out the sheets and long lists.")]


class Query(Verb, kw_only=True):
    """A verb that makes no move. It replies with what `as_` may see."""

    as_: As = None

    def reply(self, session: Session, owner: bool) -> dict[str, Any]:
        """Return the keys of its line of JSON. The `owner` sees every secret."""
        raise NotImplementedError

    @staticmethod
    def text(reply: dict[str, Any]) -> str:
        """Word a reply for a person, where a front end has no better way to draw it."""
        raise NotImplementedError


class Show(Query, kw_only=True):
    """Show the table now, or as it stood after any move. For a seat, what is new comes first."""

    at: Annotated[int | None, option("MOVE", "As it stood after this move, undone or not.")] = None
    brief: Brief = False
    since: Annotated[int | None, option("MOVE", "Tell the news since this move.")] = None
    brackets: Annotated[bool, flag("Mark each text that someone else wrote ⟦like this⟧.")] = False

    _group = "Play"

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
    """Wait until it is a seat's move, or play is paused or over, and then show the table."""

    since: Annotated[int | None, option("MOVE", "Wait instead for any move after this one.")] = None
    timeout: Annotated[
        Annotated[float, Meta(ge=0)] | None, option("SECONDS", "Give up after so long.")
    ] = None
    brief: Brief = False
    through_pause: Annotated[bool, flag("Keep waiting while play is paused.")] = False

    _group = "Play"
    _needs_seat = True

    def is_over(self, session: Session) -> bool:
        return session._is_wanted(self.as_, self.since, self.through_pause)

    def status(self, session: Session, owner: bool) -> tuple[Status, bool]:
        """Return the table once the wait is over, and whether it timed out."""
        if self.as_ is None:
            raise self._without_seat()
        timeout = math.inf if self.timeout is None else self.timeout
        timed_out = not any(self.is_over(session) for _ in session._changes(timeout))
        return Show(as_=self.as_, brief=self.brief).status(session, owner), timed_out

    def reply(self, session: Session, owner: bool) -> dict[str, Any]:
        status, timed_out = self.status(session, owner)
        return asdict(status) | {"timed_out": timed_out}


class Log(Query, kw_only=True):
    """List every move, undone ones too."""

    since: Annotated[int, option("MOVE", "Only the moves after this one.")] = 0

    _group = "Audit"

    def reply(self, session: Session, owner: bool) -> dict[str, Any]:
        entries = session.log(self.as_, owner=owner, since=self.since)
        return {"session": session.name, "log": list(entries)}


class Story(Query, kw_only=True):
    """Tell the story so far."""

    format: Annotated[Literal["md", "html"], option("FORMAT", "Markdown, or a web page.")] = "md"
    mechanics: Annotated[bool, flag("Include rolls and scores.")] = False
    prose_only: Annotated[bool, flag("Leave out the referee's lines.")] = False

    _group = "Keep"

    def reply(self, session: Session, owner: bool) -> dict[str, Any]:
        detail = detail_of(self.mechanics, self.prose_only)
        book = session.book(self.as_, owner=owner, detail=detail)
        pieces = book.html() if self.format == "html" else book.markdown()
        return {"session": session.name, "format": self.format, "story": "".join(pieces)}

    @staticmethod
    def text(reply: dict[str, Any]) -> str:
        return str(reply["story"])


class ShowRules(Query, tag="rules"):
    """Say what the session's game is about."""

    _name = "rules"
    _group = "Play"

    def reply(self, session: Session, owner: bool) -> dict[str, Any]:
        if (game := session.about()) is None:
            raise Refused("This session's game is not installed here.", "read_only")
        return asdict(game)

    @staticmethod
    def text(reply: dict[str, Any]) -> str:
        return "\n".join(reply[key] for key in ("title", "summary", "credit"))


def detail_of(mechanics: bool, prose_only: bool) -> Literal["prose", "story", "mechanics"]:
    if mechanics and prose_only:
        raise Refused("Ask for the mechanics or for the prose only, not both.", "wrong_usage")
    return "mechanics" if mechanics else "prose" if prose_only else "story"
