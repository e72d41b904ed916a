"""The verbs that ask about a session's history: `log`, `diff`, `blame`, `search` and `rolls`."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from msgspec.structs import asdict

from turntale._basics.errors import some
from turntale._basics.matching import loose
from turntale._client import audit_text
from turntale._client.audit_text import Json
from turntale._client.linked import AnySession
from turntale._client.queries import Query, Scan
from turntale._history.log import Progress, reported
from turntale._verbs.fields import argument, flag, option
from turntale.sessions import EventInfo, LogEntry, Refused, Session


class Log(Scan, kw_only=True):
    """List every move, undone ones too."""

    since: Annotated[int, option("MOVE", "Only the moves after this one.")] = 0
    until: Annotated[int | None, option("MOVE", "Stop here, and show what was known then.")] = None
    seat: Annotated[
        str | None, option("SEAT", "Only its moves and its rolls.", completes="seats")
    ] = None
    phase: Annotated[str | None, option("NAME", "Only moves in this phase.")] = None
    event: Annotated[str | None, option("NAME", "Only moves with this event, like `rolled`.")] = (
        None
    )
    undone: Annotated[
        bool, flag("Only undone moves, who undid them, and rolls seen beforehand.")
    ] = False

    _group = "Audit"

    def entries(
        self, session: AnySession, owner: bool, progress: Progress | None = None
    ) -> "FilteredLog":
        entries = session.log(self.as_, owner=owner, since=self.since, until=self.until)
        if progress:
            entries = reported(entries, (self.until or session.move) - self.since, progress)
        return FilteredLog(self, self.seat and session.seat(self.seat), entries)

    def reply(self, session: Session, owner: bool, progress: Progress | None = None) -> Json:
        return {"session": session.name, "log": list(self.entries(session, owner, progress))}


class FilteredLog:
    """Streams the entries that pass all of a query's filters."""

    def __init__(self, wanted: Log, seat: str | None, entries: Iterable[LogEntry]) -> None:
        self._wanted, self._seat, self._entries = wanted, seat, entries
        self._phases: dict[str, None] = {}
        self._events: dict[str, None] = {}

    def __iter__(self) -> Iterator[LogEntry]:
        undone, shown = self._wanted.undone, set[int]()
        for entry in self._entries:
            jumped = entry.undoes or entry.redoes or []
            suspect = not entry.live or jumped or entry.foreseen
            # Whatever the other filters say, an undone move comes with the undo that took it.
            if (self._fits(entry) and (suspect or not undone)) or shown.intersection(jumped):
                if undone:
                    shown.add(entry.move)
                yield entry

    def _fits(self, entry: LogEntry) -> bool:
        wanted, seat = self._wanted, self._seat
        self._phases[entry.phase or ""] = None
        self._events |= dict.fromkeys(event.name for event in entry.events)
        if not _among(wanted.phase, [entry.phase or ""]):
            return False
        if wanted.event is None and seat in (None, entry.seat):
            return True
        named = (each for each in entry.events if _among(wanted.event or "rolled", [each.name]))
        return any(seat in (None, _whose(event, entry)) for event in named)

    def why_empty(self) -> str:
        wanted = self._wanted
        filters = ("phase", wanted.phase, self._phases), ("event", wanted.event, self._events)
        for what, name, seen in filters:
            if seen and not _among(name, seen):
                return f"No move has that {what}. There are: {some(filter(None, seen), 60)}."
        return "No such move was undone." if wanted.undone else "No move fits."


def _whose(event: EventInfo, entry: LogEntry) -> object:
    """An event that names a seat is that seat's, whoever's move set it off."""
    return event.data.get("seat") or entry.seat


def _among(wanted: str | None, names: Iterable[str]) -> bool:
    return wanted is None or loose(wanted) in map(loose, names)


class Diff(Query, kw_only=True):
    """Say what a move changed on the sheets, or what many did.

    For the owner, it adds the raw state, who could see each part, and how the dice follow from the
    seed.
    """

    move: Annotated[int | None, argument("MOVE", "Else the newest.")] = None
    from_: Annotated[int | None, option("MOVE", "All that has changed after this move.")] = None
    to: Annotated[int | None, option("MOVE", "End that span here, and not now.")] = None
    with_: Annotated[
        str | None, option("OTHER", "Compare with a fork, or with its source.", owner_only=True)
    ] = None

    _group = "Audit"
    _for_assistants = True
    text = staticmethod(audit_text.diff)

    def reply(self, session: Session, owner: bool) -> Json:
        ways = self.move, self.to if self.from_ is None else self.from_, self.with_
        if sum(each is not None for each in ways) > 1 or (
            self.from_ is None and self.to is not None
        ):
            message = (
                "Give one move; or a span, from a move and perhaps to one; or another session."
            )
            raise Refused(message, "wrong_usage")
        if self.with_ is not None:
            return asdict(session.compare(self.with_, self.as_, owner=owner))
        until = self.to if self.move is None else self.move
        return asdict(session.diff(self.as_, owner=owner, since=self.from_, until=until))


class Blame(Scan, kw_only=True):
    """List each move that changed one thing on the sheets: who made it, when and why."""

    name: Annotated[str, argument("NAME", "Its label, after its sheet if need be.")]

    _group = "Audit"
    _for_assistants = True
    text = staticmethod(audit_text.blame)

    def reply(self, session: Session, owner: bool, progress: Progress | None = None) -> Json:
        return asdict(session.blame(self.name, self.as_, owner=owner, progress=progress))


class Search(Scan, kw_only=True):
    """Find the passages that hold all of some words, whatever their case and accents."""

    words: Annotated[str, argument("WORDS", "The words to find.")] = ""
    undone: Annotated[bool, flag("Look among undone texts. With no words, list them all.")] = False

    _group = "Audit"
    _for_assistants = True
    text = staticmethod(audit_text.search)

    def reply(self, session: Session, owner: bool, progress: Progress | None = None) -> Json:
        found = session.search(
            self.words, self.as_, owner=owner, undone=self.undone, progress=progress
        )
        return {"session": session.name, "passages": list(found)}


class Rolls(Scan, kw_only=True):
    """List each player's rolls, and set their faces beside what chance would give."""

    seat: Annotated[str | None, option("SEAT", "Only its rolls.", completes="seats")] = None

    _group = "Audit"
    _for_assistants = True
    text = staticmethod(audit_text.rolls)

    def reply(self, session: Session, owner: bool, progress: Progress | None = None) -> Json:
        return asdict(session.rolls(self.as_, owner=owner, by=self.seat, progress=progress))
