"""The verbs that only read the table and its story. `audit` has those about its history."""

import math
from base64 import b64encode
from contextlib import suppress
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta
from msgspec.structs import asdict

from turntale._client.linked import AnySession, LinkedSession
from turntale._client.output_files import StoryFormat, story_bytes
from turntale._files.images import media_type
from turntale._history.log import Progress
from turntale._verbs.base import As, Verb
from turntale._verbs.fields import argument, flag, option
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


class Scan(Query, kw_only=True):
    """A query that may read the whole log, and so can say how far it has got."""

    def reply(
        self, session: Session, owner: bool, progress: Progress | None = None
    ) -> dict[str, Any]:
        raise NotImplementedError


def reply_of(
    query: Query, session: AnySession, owner: bool, progress: Progress | None = None
) -> dict[str, Any]:
    """Ask a query of a session, here or by its link."""
    if isinstance(session, LinkedSession) and isinstance(query, Wait):
        status, timed_out = query.status(session, owner)
        return asdict(status) | session.extras() | {"timed_out": timed_out}
    if isinstance(session, LinkedSession):
        return session.ask(query, owner)
    if isinstance(query, Scan):
        return query.reply(session, owner, progress)
    return query.reply(session, owner)


class Show(Query, kw_only=True):
    """Show the table now, or as it stood after any move. For a seat, what is new comes first."""

    at: Annotated[int | None, option("MOVE", "As it stood after this move, undone or not.")] = None
    brief: Brief = False
    since: Annotated[int | None, option("MOVE", "Tell the news since this move.")] = None
    brackets: Annotated[bool, flag("Mark each text that someone else wrote ⟦like this⟧.")] = False

    _group = "Play"

    def status(self, session: AnySession, owner: bool) -> Status:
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

    def status(self, session: AnySession, owner: bool) -> tuple[Status, bool]:
        """Return the table once the wait is over, and whether it timed out."""
        timeout = math.inf if self.timeout is None else self.timeout
        if isinstance(session, LinkedSession):
            timed_out = session.wait_out(self, timeout)
        elif self.as_ is None:
            raise self._without_seat()
        else:
            timed_out = not any(self.is_over(session) for _ in session._changes(timeout))
        return Show(as_=self.as_, brief=self.brief).status(session, owner), timed_out

    def reply(self, session: Session, owner: bool) -> dict[str, Any]:
        status, timed_out = self.status(session, owner)
        return asdict(status) | {"timed_out": timed_out}


class Passages(Scan, kw_only=True):
    """List the narrative, with talk and rolls, as `play` and the table's page tell it."""

    since: Annotated[int, option("MOVE", "Only that of the moves after this one.")] = 0

    _group = "Play"
    _for_owner = False

    def reply(
        self, session: Session, owner: bool, progress: Progress | None = None
    ) -> dict[str, Any]:
        passages = session.passages(self.as_, owner=owner, since=self.since)
        return {"session": session.name, "passages": list(passages)}


class Story(Scan, kw_only=True):
    """Tell the story so far."""

    format: Annotated[StoryFormat, option("FORMAT", "An e-book comes in Base64.")] = "md"
    mechanics: Annotated[bool, flag("Include rolls and scores.")] = False
    prose_only: Annotated[bool, flag("Leave out the referee's lines.")] = False
    at: Annotated[int | None, option("MOVE", "As it stood after this move.")] = None
    ids: Annotated[bool, flag("List its passages instead.")] = False
    public: Annotated[bool, flag("Leave out the seat's own secrets.")] = False
    folder: Annotated[str, option("NAME", "Have Markdown link to `pictures` there.")] = ""

    _group = "Keep"

    def reply(
        self, session: Session, owner: bool, progress: Progress | None = None
    ) -> dict[str, Any]:
        seat, detail = None if self.public else self.as_, detail_of(self.mechanics, self.prose_only)
        book = session.book(seat, owner=owner, detail=detail, at=self.at, progress=progress)
        if self.ids:
            passages = list(book.passages(hidden=True))
            return {"session": session.name, "title": book.title, "passages": passages}
        data = b"".join(story_bytes(book, self.format, self.folder))
        story = (b64encode(data) if self.format == "epub" else data).decode()
        pictures = {"pictures": dict(book.pictures())} if self.folder else {}
        return {"session": session.name, "format": self.format, "story": story} | pictures

    @staticmethod
    def text(reply: dict[str, Any]) -> str:
        listed = (f"{each['id']}  {each['text']}" for each in reply.get("passages", ()))
        return str(reply.get("story") or "\n".join(listed))


class FetchPicture(Query, kw_only=True, tag="picture"):
    """Fetch a picture, in Base64."""

    id: Annotated[str, argument("ID", "As a passage or the table gives it.")]
    at: Annotated[int, option("MOVE", "A move that showed it, if the table no longer does.")] = 0

    _name = "picture"
    _group = "Play"
    _for_owner = False

    def reply(self, session: Session, owner: bool) -> dict[str, Any]:
        data = session.picture(self.id, self.as_, owner=owner, at=self.at)
        return {"type": media_type(data), "picture": data}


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
