"""What a script's `Table` asks of the engine: to record events, and to supply chance."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from typing import Any

import msgspec
from msgspec import Raw

from turntale._basics import limits
from turntale._basics.errors import Misuse
from turntale._basics.pictures import Picture
from turntale._engine import chance
from turntale._engine.records import Heading, Opening, StoredEvent, encode, use_of_chance
from turntale._engine.rulebook import Rules
from turntale._engine.scripts import RunningScript
from turntale._game.asking import SeatIsEmpty
from turntale._game.blame import Runaway
from turntale._game.facts import Rolled, TurnStarted
from turntale._game.models import Audience, Event, Seat, State

_USE = re.compile(r"\d+/(.+)/(\d{1,9})")


class Recorder:
    """Collects the events of the move that is being made."""

    def __init__(
        self, rules: Rules, state: State, seed_at: Callable[[int], bytes], opening: Opening
    ) -> None:
        self.rules = rules
        self.state = state
        self.seed_at = seed_at
        self.turn: TurnStarted | None = None
        """None before the first turn and after the last."""
        self.headings: list[Heading] = []
        """The chapters and scenes that the last move opened."""
        self.changes = 0
        """How many events the last move applied to the state."""
        self.expected: Sequence[StoredEvent] = ()
        """In a replay, the events that were stored for the move."""
        self.is_replay = False
        self.were_other_rules = False
        """In a replay, whether other rules stored them."""
        self._codec, game = rules.book.codec, rules.book.game
        self._may_leave = game.seats if game.drop_in else ()
        self.has_hidden_roles = game.hidden_roles
        self._opening = opening
        self._running = RunningScript()
        self._chances: dict[str, int] = {}
        """How often this turn has used each stream of chance."""
        self._move = 0
        self._events: list[StoredEvent] = []

    @property
    def in_action(self) -> bool:
        return bool(self._running.action)

    @property
    def round(self) -> int:
        return self.rules.book.scheduler.round_of(self.turn) if self.turn else 0

    def record(self, event: Event[Any], to: Audience) -> None:
        name, version, mechanic = self._checked_label(event, to)
        data = encode(event)
        if self.expected:
            data = self._as_stored(name, version, data)
        # Applying a decoded copy checks the types, and makes live play identical to a later fold.
        try:
            event = self._load(name, version, data)
        except msgspec.ValidationError as error:
            where = str(error).rpartition(" - at ")[2] if " - at " in str(error) else "a field"
            raise Misuse(f"{where} of the event {name!r} has the wrong type") from error
        event.apply(self.state)
        self.changes += type(event).apply is not Event.apply
        text = event.tell(self.state)
        if not isinstance(text, str):
            raise Misuse(f"`tell` of the event {name!r} must return a string", "sentence")
        self._events.append(StoredEvent(name, Raw(data), text, version, to, mechanic))
        if isinstance(event, Rolled):
            self._events[-1].seen_as = self._count(self._stream(to), "seen ")

    def _load(self, name: str, version: int, data: bytes) -> Event[Any]:
        return self._codec.load(name, version, data)

    def _as_stored(self, name: str, version: int, data: bytes) -> bytes:
        """Take the stored event in place of one that differs only by fields added since."""
        place = len(self._events)
        if place < len(self.expected) and (self.were_other_rules or name == "drew"):
            then = self.expected[place]
            if (then.name, then.version) == (name, version) and (old := bytes(then.data)) != data:
                event = self._codec.load(name, version, data)
                return old if _only_adds(event, msgspec.json.decode(old)) else data
        return data

    def record_as(
        self,
        event: Event[Any],
        to: Audience,
        text: str,
        mechanic: bool,
        picture: Picture | None = None,
    ) -> None:
        name, version, _ = self._checked_label(event, to)
        if not isinstance(text, str):
            raise Misuse("a sentence or a title must be a string")
        if not isinstance(picture, Picture | None):
            raise Misuse("`picture` takes a Picture, such as Picture('mill.jpg', 'An old mill')")
        self._events.append(StoredEvent(name, Raw(encode(event)), text, version, to, mechanic))
        self._events[-1].picture = picture

    def add_heading(self, title: str, scene: str | None) -> None:
        if not (isinstance(title, str) and isinstance(scene, str | None)):
            raise Misuse("a title, and the kind of a scene, must be strings")
        if len(self.headings) >= limits.EVENTS_IN_A_MOVE:
            raise Runaway(f"{limits.EVENTS_IN_A_MOVE:,} chapters and scenes")
        self.headings.append(Heading(len(self._events), title, scene))

    def _checked_label(self, event: Event[Any], to: Audience) -> tuple[str, int, bool]:
        """Check that an event can be recorded, and return its name, version and `mechanic`."""
        if len(self._events) >= limits.EVENTS_IN_A_MOVE:
            raise Runaway(f"{limits.EVENTS_IN_A_MOVE:,} events")
        label = self._codec.labels.get(type(event))
        if label is None:
            name, state = type(event).__name__, type(self.state).__name__
            raise Misuse(f'declare the event as `class {name}(Event[{state}], name="...")`')
        for seat in to or ():
            if seat not in (seats := self.rules.book.game.seats):
                raise _unknown_seat("`to` names something that is no seat", seat, seats)
        return label

    def has_left(self, seat: Seat) -> bool:
        return seat not in self.state.seats and seat in self._may_leave

    def check_seated(self, seat: Seat, what: str) -> None:
        if seat not in self.state.seats:
            if seat in [*self._may_leave]:
                raise SeatIsEmpty
            is_seat = seat in [*self.rules.book.game.seats]
            named = f"the seat {seat}, which" if is_seat else "a seat that"
            raise _unknown_seat(f"{what} {named} is not at the table", seat, self.state.seats)

    def wants_real_dice(self) -> bool:
        return self._opening.manual_dice and self._running.may_ask

    def next_chance(self, to: Audience = None) -> str:
        """Return the id of the next roll or draw, from which its result is derived.

        Private rolls are counted apart, so that no undo can make one fall as a public one did.
        """
        return self._count(self._stream(to if self._opening.private_dice else None))

    def spend(self, events: Iterable[StoredEvent]) -> None:
        """Use up the chance that a removed move used in this turn, so later moves keep theirs."""
        for event in takewhile(lambda each: each.name != "turn_started", events):
            for tally, use in ("", use_of_chance(event)), ("seen ", event.seen_as):
                if found := _USE.fullmatch(use):
                    stream, count = tally + found[1], int(found[2])
                    self._chances[stream] = max(self._chances.get(stream, 0), count)

    def _stream(self, to: Audience) -> str:
        stream = "action" if self.in_action else "turn"
        return stream if to is None else f"{stream}@{'+'.join(sorted(to))}"

    def _count(self, stream: str, tally: str = "") -> str:
        """Return the id of a stream's next use. Each `tally` keeps a separate count."""
        assert self.turn is not None
        count = self._chances[tally + stream] = self._chances.get(tally + stream, 0) + 1
        return f"{self.turn.serial}/{stream}/{count}"

    def roll(self, use: str, /, count: int, sides: int) -> list[int]:
        return chance.faces(self.seed_at(self._move), use, count, sides)

    def pick(self, use: str, /, count: int, size: int) -> list[int]:
        return chance.picks(self.seed_at(self._move), use, count, size)

    def digest(self, use: str, things: object, /) -> str:
        return chance.digest(self.seed_at(self._move), use, things)

    def resolve(self, hook: Callable[..., object], args: Any, kwargs: Any) -> Any:
        return self.rules.resolve(hook, args, kwargs)

    def restart_after_action(self, skip: bool) -> None:
        if not self.in_action:
            raise Misuse("only an action can restart the turn; a script can simply return")
        self._running.then_skip = skip


def _only_adds(now: object, then: object) -> bool:
    """Say whether `now` is the JSON `then`, but for fields of models that `then` lacks."""
    if isinstance(now, msgspec.Struct) and isinstance(then, dict):
        parts = zip(now.__struct_encode_fields__, msgspec.structs.astuple(now), strict=True)
        return all(_only_adds(part, then[name]) for name, part in parts if name in then)
    if isinstance(now, dict) and isinstance(then, dict):
        return [*map(str, now)] == [*then] and _only_adds([*now.values()], [*then.values()])
    if isinstance(now, list | tuple) and isinstance(then, list):
        return len(now) == len(then) and all(map(_only_adds, now, then))
    return bool(msgspec.json.decode(encode(now)) == then)


def _unknown_seat(what: str, given: object, seats: Iterable[Seat]) -> Misuse:
    """What was given in place of a seat may be a secret, so only a note names it."""
    misuse = Misuse(what)
    misuse.add_note(f"It is {given!r}, and the seats are {', '.join(seats)}.")
    return misuse
