"""A session on some server, as one link reaches it.

It has those methods of `Session` that a seat may use, so a front end can take either. Whatever is
read is what the link may see, even where no seat is named.
"""

import math
import threading
import time
from base64 import b64decode
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias, TypeVar

import msgspec

from turntale._basics.errors import brief, some
from turntale._basics.matching import find, is_called
from turntale._client.http import HttpDoor, new_request_id
from turntale._verbs.base import Verb
from turntale.sessions import (
    ConsentInfo,
    Fault,
    GameInfo,
    LogEntry,
    Passage,
    Refused,
    Session,
    Status,
    requests,
)
from turntale.sessions._shorthands import Shorthands

T = TypeVar("T")

_LOOK_SECONDS = 3
"""A move ends a wait at once. A request that was declined is noticed after this long at most."""
_NO_NEWS = 2**31 - 1


class LinkedSession(Shorthands):
    def __init__(self, link: str) -> None:
        self.link, self._door = link, HttpDoor(link, by_person=True)
        self._table: dict[str, Any] = {}
        """The last reply that described the whole table as it was then."""
        self._game: GameInfo | None = None
        self._is_held = False
        self.stamp = ""
        """It changes with the table, once `follow` has been called."""
        self.restores = 0

    @property
    def name(self) -> str:
        return str(self._known()["session"])

    @property
    def you(self) -> str | None:
        """The link's seat. The spectators' link has none."""
        return str(self._known()["you"] or "") or None

    @property
    def move(self) -> int:
        return int(self._now()["move"])

    def seat(self, who: str) -> str:
        seats = _read(self._known(), Status).seats
        if seat := find(who, {each.id: [each.player] for each in seats}):
            return seat
        having = [s.id for s in seats if any(is_called(name, who) for name in s.characters)]
        if len(having) == 1:
            return having[0]
        present = some(each.player for each in seats)
        raise Refused(f"{brief(who)} is not at this table. It seats: {present}.", "unknown_seat")

    def ask(self, verb: Verb, owner: bool = False) -> dict[str, Any]:
        """Send a request or a query, and return the reply's JSON."""
        return self._send(msgspec.to_builtins(verb) | {"all": owner})

    def _send(self, given: dict[str, Any]) -> dict[str, Any]:
        reply = self._door(given)
        if "you" in reply and not (given.get("at") or given.get("brief")):
            # The reply to a repeated request is the first one's, so it may be behind.
            self.restores += "made" not in reply and reply["move"] < self._table.get("move", 0)
            self._table, self.stamp = reply, _stamp_of(reply)
        return reply

    def _known(self) -> dict[str, Any]:
        return self._table or self._now()

    def _now(self) -> dict[str, Any]:
        return self._table if self._is_held else self._send({"do": "show", "since": _NO_NEWS})

    # Moves

    def make(self, request: requests.Request) -> int:
        """Return the move's number, or 0 if it made none, as when it has to wait for consent."""
        self._is_held = False
        id_ = request.request or new_request_id()
        return int(self.ask(msgspec.structs.replace(request, request=id_)).get("made") or 0)

    def submit(self, request: requests.Request, by: str) -> int:
        return self.make(request)

    def play_on(self, seats: Sequence[str] | None) -> int:
        return self.make(requests.Bot(seat=next(iter(seats or ()), ""), once=True))

    def tick(self) -> list[int]:
        """The server keeps the time."""
        return []

    def undo_warning(self, seat: str | None, *, to: int | None, only: int | None) -> str:
        """A seat's undo asks for consent instead, and that request has the warning."""
        return ""

    def reply(self, move: int, seat: str | None = None, *, owner: bool = False) -> Status:
        """Describe the table after the last request."""
        return _read(self._known(), Status)

    def extras(self) -> dict[str, Any]:
        """Return what the HTTP API adds to a status."""
        return {key: self._known()[key] for key in ("you", "consent")}

    # Reading

    @contextmanager
    def hold(self) -> Iterator[None]:
        self._now()
        self._is_held = True
        try:
            yield
        finally:
            self._is_held = False

    def follow(self, while_down: Callable[[], object]) -> None:
        """From now on, keep `stamp` up to date in a thread, and outwait a server that is down."""
        threading.Thread(target=self._follow, args=[self._known()["move"]], daemon=True).start()
        self._door.while_down = while_down

    def _follow(self, since: int) -> None:
        door = HttpDoor(self.link)
        while True:
            wait = {"do": "wait", "since": since, "brief": True, "through_pause": True}
            reply: dict[str, Any] = {"move": since}
            try:
                reply = door(wait | {"timeout": _LOOK_SECONDS})
                self.stamp = _stamp_of(reply)
            except Refused:  # Catching up will meet the same refusal, and report it.
                self.stamp = ""
            except Fault:  # The server may be back soon.
                pass
            if reply["move"] == since and not reply.get("timed_out"):
                time.sleep(1)  # No wait lasts while the game is over, or consent is asked for.
            since = reply["move"]

    def status(
        self,
        seat: str | None = None,
        *,
        owner: bool = False,
        at: int | None = None,
        detail: str = "full",
        news: bool = False,
        since: int | None = None,
        brackets: bool = False,
    ) -> Status:
        is_plain = not (owner or news or detail == "brief")
        if is_plain and seat in (None, self.you) and at in (None, self._table["move"]):
            table = self._now() if at is None else self._table
            actions = [each for each in table["actions"] if detail == "full" or not each["ruling"]]
            return _read(table | {"news": [], "events": [], "actions": actions}, Status)
        show = {"do": "show", "as": seat, "all": owner, "at": at, "brackets": brackets}
        show |= {"brief": detail == "brief", "since": since if news else _NO_NEWS}
        return _read(self._send(show), Status)

    def wait_out(self, wait: Verb, seconds: float) -> bool:
        """Send a `wait` as often as it takes, and say whether it timed out."""
        given, end = msgspec.to_builtins(wait) | {"brief": True}, time.monotonic() + seconds
        while True:
            left = max(end - time.monotonic(), 0)
            reply = self._send(given | {"timeout": None if left == math.inf else left})
            if not reply["timed_out"] or time.monotonic() >= end:
                return bool(reply["timed_out"])
            if seconds == math.inf:  # The link is sound, so a restart need not end the wait.
                self._door.while_down = lambda: None

    def consent_request(self, seat: str | None = None) -> ConsentInfo | None:
        asked = self._known()["consent"]
        return _read(asked, ConsentInfo) if asked else None

    def about(self) -> GameInfo | None:
        with suppress(Refused):
            self._game = self._game or _read(self._send({"do": "rules"}), GameInfo)
        return self._game

    def log(
        self,
        seat: str | None = None,
        *,
        owner: bool = False,
        since: int = 0,
        until: int | None = None,
    ) -> Iterator[LogEntry]:
        log = {"do": "log", "as": seat, "all": owner, "since": since, "until": until}
        return iter(_read(self._after(since, log, "log"), list[LogEntry]))

    def passages(self, seat: str | None = None, *, since: int = 0) -> Iterator[Passage]:
        passages = {"do": "passages", "as": seat, "since": since}
        return iter(_read(self._after(since, passages, "passages"), list[Passage]))

    def _after(self, since: int, query: dict[str, Any], key: str) -> list[dict[str, Any]]:
        last = self.move if self._is_held else math.inf
        found = self._send(query)[key] if since < last else []
        return [each for each in found if each["move"] <= last]

    def book(
        self,
        seat: str | None = None,
        *,
        owner: bool = False,
        detail: str = "story",
        at: int | None = None,
        progress: object = None,
    ) -> "LinkedBook":
        """With no seat it is the public copy, as a `Session`'s is."""
        story = {"do": "story", "as": seat, "all": owner, "public": seat is None, "at": at}
        story |= {"mechanics": detail == "mechanics", "prose_only": detail == "prose"}
        return LinkedBook(self, story)


class LinkedBook:
    def __init__(self, session: LinkedSession, story: dict[str, Any]) -> None:
        self._session, self._story = session, story
        self._pictures: dict[str, bytes] = {}

    @property
    def title(self) -> str:
        return _read(self._session._known(), Status).story_title

    def passages(self, *, hidden: bool = False) -> Iterator[Passage]:
        listed = _read(self._session._send(self._story | {"ids": True})["passages"], list[Passage])
        return (each for each in listed if hidden or not each.hidden)

    def markdown(self, folder: str = "") -> Iterator[str]:
        reply = self._session._send(self._story | {"folder": folder})
        self._pictures = _read(reply.get("pictures", {}), dict[str, bytes])
        yield str(reply["story"])

    def pictures(self) -> Iterator[tuple[str, bytes]]:
        return iter(self._pictures.items())

    def html(self) -> Iterator[str]:
        yield self._written("html")

    def epub(self) -> bytes:
        return b64decode(self._written("epub"))

    def _written(self, format: str) -> str:
        return str(self._session._send(self._story | {"format": format})["story"])


AnySession: TypeAlias = Session | LinkedSession


def sees_only_its_own() -> Refused:
    return Refused('A link sees only what its seat may, so "all" is refused.', "not_allowed")


def _read(json: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(json, shape)
    except msgspec.ValidationError:
        message = "The server's reply cannot be read. It may run another release of Turntale."
        raise Fault(message, "no_server") from None


def _stamp_of(reply: dict[str, Any]) -> str:
    return f"{reply['hash']} {reply['consent']}"
