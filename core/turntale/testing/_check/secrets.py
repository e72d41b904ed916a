"""Finding what a viewer can tell of a secret.

A finished game is played again in two worlds that differ in one secret: a private answer, a draw
or a private roll. Someone *has been told* once an event that they can see has other data in the
two. Until then, all that they are shown must be the same in both.

Asking whether the display depends on the secret, rather than searching it for the secret's value,
catches a number or a card's label as well as its id, and lets the size of a hand pass.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import Any, NamedTuple, TypeAlias

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from turntale._basics.errors import Refused, TurntaleError
from turntale._basics.pictures import Picture
from turntale._engine.codec import FACTS
from turntale._engine.records import NOBODY, Move, StoredEvent
from turntale._engine.rulebook import Rules
from turntale._game.blame import guarded
from turntale._game.changes import stored_change
from turntale._game.chapters import Chapter
from turntale._game.decks import CardsMoved
from turntale._game.editables import with_ids
from turntale._game.facts import Rolled
from turntale._game.models import Audience, Seat
from turntale._game.prompts.base import Prompt
from turntale._game.words import Words, handle
from turntale._present.audit.outlines import changes_between, nodes_of
from turntale._present.status import for_onlookers
from turntale._present.voices import characters_of, minor_characters_of
from turntale.testing._causes import quoted
from turntale.testing._check.replies import AskBoth
from turntale.testing._check.roles import MENDS, roles_shown_to
from turntale.testing._check.state import difference
from turntale.testing._check.world import World

Viewer: TypeAlias = Seat | None

_VIEW = "The view"
_CARDS_MOVED = CardsMoved._declared["name"]


class Secret(NamedTuple):
    """The answer of move `move`, or with `chance`, that use of it. Like secrets share a `name`."""

    name: str
    move: int
    chance: str = ""


class Leak(Struct):
    move: int
    viewer: Viewer
    cause: str
    origin: str


def secrets_in(moves: Sequence[Move]) -> Iterator[Secret]:
    phase = ""
    for move in moves:
        if move.secret and move.kind == "set":
            if type(move.value) is int:  # The gate already hides private words.
                yield Secret("a number that is set on a private sheet", move.move)
        elif move.secret == "private":
            yield Secret(f"the private answer to {move.key!r}", move.move)
        for event in move.events:
            data = msgspec.json.decode(event.data) if event.name in FACTS else {}
            if event.name == "turn_started":
                phase = data["phase"]
            elif "chance" in data and event.to is not None and not data.get("manual"):
                what = "a draw" if event.name == "drew" else "a private roll"
                yield Secret(f"{what} in the phase {phase!r}", move.move, data["chance"])


def leak_of(
    secret: Secret, rules: Rules, moves: Sequence[Move], random: Random, ask_both: AskBoth | None
) -> Leak | None:
    real, twin = _World(rules, moves[0], None, random), _World(rules, moves[0], secret, random)
    comparison = _Comparison(real, twin, secret)
    leak: Leak | None = None
    ignorant, last = comparison.ignorant, 0
    for move in moves:
        # A private choice may be shown just before it is recorded, if nobody else moves between.
        shown = moves[leak.move - 1] if leak else None
        if shown and (shown.secret, shown.seat) != ("private", move.seat):
            break
        try:
            recast = guarded(rules.book.game.id, twin.recast, move, real)
            real.make(move)
            try:
                twin.make(recast)
            except Refused as refusal:
                return leak or comparison.refused(move, refusal)
            if move.move >= secret.move:
                found = guarded(rules.book.game.id, comparison.after, move)
                leak = leak or found
        except TurntaleError:
            break  # The players could not have made the same moves in the other world.
        if leak and leak.viewer in comparison.told:
            return None
        if comparison.ended:
            break
        ignorant, last = comparison.ignorant, move.move
    if leak or not (ask_both and last >= secret.move and ignorant):
        return leak
    if not (differing := ask_both((real.moves[:last], twin.moves[:last]), secret.move, ignorant)):
        return None
    viewer, what, part = differing
    cause = f"{what} tells {viewer or 'everyone'} {quoted(part)}, which depends on {secret.name}."
    return Leak(last, viewer, f"{cause} No event that they can see has carried that.", what)


class _World(World):
    """Has `secret` changed, if there is one."""

    def __init__(self, rules: Rules, first: Move, secret: Secret | None, random: Random) -> None:
        super().__init__(rules, first)
        self.value: object = None
        self.moves: list[Move] = []
        """The log, as it would have been stored in this world."""
        self._secret, self._random = secret, random
        self._public_faces: list[list[int]] = []
        self._is_public_roll = False

    def make(self, move: Move) -> None:
        self.value = move.value
        public = (each.data for each in move.events if each.name == "rolled" and each.to is None)
        rolls = (msgspec.json.decode(data, type=Rolled) for data in public)
        self._public_faces = [each.faces for each in rolls if not each.manual]
        if move.kind == "set" and self._secret and self._secret.move == move.move:
            stored, nudge = move.events[0], -1 if move.value > 0 else 1
            change = stored_change(stored.name, stored.data)
            self.value, change.value = move.value + nudge, change.value + nudge
            self.events = self.set(move.move, [change], stored.to)
        else:
            super().make(move)
        made = replace(move, value=self.value, events=self.events, headings=self.headings)
        before = self.moves[-1].secrets_of if self.moves else None
        made.secrets_of = made.secrets_after(before or NOBODY)
        self.moves.append(made)

    def recast(self, move: Move, real: "_World") -> Move:
        """If another seat has the role here, give it the unseen move that is about to be made."""
        is_unseen = move.seen_by is not None and move.kind in ("answer", "act")
        if not is_unseen or self._can_make(move, move.seat or ""):
            return move
        able = [seat for seat in self.state.seats if self._can_make(move, seat)]
        seat = min(able, key=partial(real._can_make, move), default=move.seat or "")
        return replace(move, seat=seat, seen_by=(seat,))

    def _can_make(self, move: Move, seat: Seat) -> bool:
        if move.kind == "act":
            return self.offer(self.rules.book.actions[move.key], seat) is not None
        return any((each.seat, each.prompt.key) == (seat, move.key) for each in self.questions)

    def _answer_to(self, prompt: Prompt[Any], move: Move) -> object:
        """Give the stored answer, unless it is the secret, or is secret and no longer fits."""
        changing = self._secret and not self._secret.chance and self._secret.move == move.move
        if changing or (move.secret and not _fits(prompt, move.value)):
            others = (
                prompt._read(prompt._sample(self._random), _SameHandles(move)) for _ in range(8)
            )
            self.value = next((other for other in others if other != move.value), move.value)
        return self.value

    def next_chance(self, to: Audience = None) -> str:
        self._is_public_roll = to is None
        return super().next_chance(to)

    def roll(self, use: str, /, count: int, sides: int) -> list[int]:
        """Public dice fall as they really did, however much chance has been used unseen."""
        faces = super().roll(use, count, sides)
        if self._is_public_roll and self._public_faces:
            real = self._public_faces.pop(0)
            return [*real, *faces[len(real) :]][:count] if max(real, default=0) <= sides else faces
        if self._secret and use == self._secret.chance:
            return [self._random.randint(1, sides) for _ in faces]
        return faces

    def pick(self, use: str, /, count: int, size: int) -> list[int]:
        """Swap just two things, so that most seats are dealt the same in both worlds."""
        if not (self._secret and use == self._secret.chance and size > 1):
            return super().pick(use, count, size)
        order = super().pick(use, size, size)
        one = self._random.choice([0, count - 1, self._random.randrange(count)])
        other = (one + self._random.randrange(1, size)) % size
        order[one], order[other] = order[other], order[one]
        return order[:count]

    def log(self, viewer: Viewer) -> list[StoredEvent]:
        return [event for event in self.events if event.to is None or viewer in event.to]

    def addressed_to(self, viewer: Viewer) -> list[object]:
        """List what the rules chose to say to this seat and not to all."""
        asked = [q for q in self.questions if q.secrecy and q.seat == viewer]
        said = [event.text for event in self.log(viewer) if event.to is not None]
        return [*said, *(question.prompt._info() for question in asked)]

    def shown_to(self, viewer: Viewer) -> dict[str, Any]:
        game = self.rules.book.game
        shown: dict[str, Any] = {_VIEW: with_ids(self.view(viewer))}
        for event in self.log(None):
            shown.setdefault(f"The sentence of the event {event.name!r}", []).append(event.text)
        shown["The title of a chapter or a scene"] = [each.text for each in self.headings]
        shown["A picture of the story"] = [each.picture for each in self.log(None)]
        shown["The story"] = game.story and _as_told(game.story(self.state))
        shown["The list of characters"] = [
            names(self, seat)
            for seat in self.state.seats
            for names in (characters_of, minor_characters_of)
        ]
        for question in self.questions:
            if question.secrecy != "private":
                label = f"The prompt {question.prompt.key!r}, which is not private,"
                info = question.prompt._info()
                info.secret = question.secrecy
                shown.setdefault(label, []).append(for_onlookers(info) if info.secret else info)
        for action in game.actions if viewer else ():
            prompt = self.offer(action, viewer or "")
            shown[f"The prompt of the action {action.id!r}"] = prompt and prompt._info()
            shown[f"The title of the action {action.id!r}"] = prompt and action._title(self.state)
        return shown | (roles_shown_to(self, viewer) if game.hidden_roles else {})


class _Comparison:
    def __init__(self, real: _World, twin: _World, secret: Secret) -> None:
        self.told: set[Viewer] = set()
        self.ended = False
        self._real, self._twin, self._secret = real, twin, secret
        self.ignorant: list[Viewer] = [None, *real.state.seats]
        # A draw is often made only to be shown. It is a secret once a private event carries it.
        self._kept = not secret.name.startswith("a draw")

    def after(self, move: Move) -> Leak | None:
        real, twin = self._real, self._twin
        self._kept = self._kept or _private(real) != _private(twin)
        newly_told = [viewer for viewer in self.ignorant if self._is_told(viewer, move)]
        # Where play itself goes another way, or is over, the rules mean everyone to know.
        parted = _course(real) != _course(twin) or real.turn is None
        self.ended = parted or None in newly_told
        public = None in newly_told and not parted
        if public and (
            leak := self._whose_turn(move) or self._in_data_alone(move) or self._dealt_openly(move)
        ):
            return leak
        self.told.update(newly_told)
        if self.ended:
            return None
        self.ignorant = [viewer for viewer in self.ignorant if viewer not in newly_told]
        seeing = [v for v in self.ignorant if real.shown_to(v) != twin.shown_to(v)]
        # With nobody told, a seat that sees it may be the one that has just drawn it. A swap
        # reaches two seats at most.
        if seeing and self._kept and (self.told or None in seeing or len(seeing) > 2):
            return self._shown(move, seeing[0])
        self.ignorant = [viewer for viewer in self.ignorant if viewer not in seeing]
        self.ended = None in seeing
        return None

    def refused(self, move: Move, refusal: Refused) -> Leak | None:
        """A refusal stores nothing, so one that turns on a secret can be used to probe for it."""
        is_chosen = move.kind in ("answer", "act", "join", "leave")
        if not (is_chosen and self._kept and move.move > self._secret.move):
            return None
        if move.seat not in self.ignorant or self._twin.value != move.value:
            return None
        what = f"the move {move.key or move.kind!r}"
        cause = (
            f"The rules refuse {what} of {move.seat}'s, or accept it, depending on "
            f"{self._secret.name}: {quoted(refusal.message)}. A refused move leaves no trace, so "
            "they can try it to find out. Accept it either way, and record what comes of it."
        )
        return Leak(move.move, move.seat, cause, what)

    def _is_told(self, viewer: Viewer, move: Move) -> bool:
        real, twin = self._real, self._twin
        return (
            (viewer == move.seat and real.value != twin.value)
            or (viewer == move.seat) != (viewer == twin.moves[-1].seat)
            or _data(real.log(viewer)) != _data(twin.log(viewer))
            or real.addressed_to(viewer) != twin.addressed_to(viewer)
        )

    def _shown(self, move: Move, viewer: Viewer) -> Leak:
        real, twin = self._real.shown_to(viewer), self._twin.shown_to(viewer)
        where = next(label for label in real if real[label] != twin[label])
        ours, theirs = _values_that_differ(real[where], twin[where], where == _VIEW)
        cause = (
            f"{where} shows {viewer or 'everyone'} {ours}, which depends on {self._secret.name}: "
            f"with that changed, it shows {theirs}. No event that they can see has carried that. "
            f"{MENDS.get(where, 'Hide it')}, or if they are meant to know, put it in the fields of "
            "an event that they can see."
        )
        return Leak(move.move, viewer, cause, where)

    def _whose_turn(self, move: Move) -> Leak | None:
        """Spot a phase whose `each` gives the seats that have a hidden role."""
        ours, theirs = self._real.turn, self._twin.turn
        if not (self._real.has_hidden_roles and self._kept and ours and theirs):
            return None
        is_same_phase = ours.phase == theirs.phase and self._telling().name == "turn_started"
        if not is_same_phase or ours.seat == theirs.seat:
            return None
        cause = (
            f"Everyone sees that it is the turn of {ours.seat} in the phase {ours.phase!r}, which "
            f"depends on {self._secret.name}. Give the phase no `each`, and use `table.unseen`."
        )
        return Leak(move.move, None, cause, ours.phase)

    def _in_data_alone(self, move: Move) -> Leak | None:
        """Spot a public event whose fields hold a secret that the table takes care not to show."""
        real, twin = self._real, self._twin
        if real.shown_to(None) != twin.shown_to(None):
            return None
        event = self._telling()
        seats_differ = any(real.shown_to(seat) != twin.shown_to(seat) for seat in real.state.seats)
        # A card that is laid face up is meant to be known, even if another reads the same.
        if event.name in (*FACTS, _CARDS_MOVED) or not (self._kept or seats_differ):
            return None
        cause = (
            f"The event {event.name!r} is public, so anyone can read its fields in the log: "
            f"{quoted(msgspec.json.decode(event.data))}. They depend on {self._secret.name}, which "
            "nothing else shows. Record it with `to=`, or have its sentence say what it holds."
        )
        return Leak(move.move, None, cause, event.name)

    def _dealt_openly(self, move: Move) -> Leak | None:
        """Spot a deal without its `to=`: public bookkeeping of a draw that the view conceals."""
        real, twin, event = self._real, self._twin, self._telling()
        if (
            self._kept
            or not event.mechanic
            or with_ids(real.view(None)) != with_ids(twin.view(None))
        ):
            return None
        if all(with_ids(real.view(seat)) == with_ids(twin.view(seat)) for seat in real.state.seats):
            return None
        cause = (
            f"The event {event.name!r} is public, and tells everyone of {self._secret.name}: "
            f"{quoted(msgspec.json.decode(event.data))}. The view treats that as a secret. Record "
            "it with `to=`, or show it in everyone's view."
        )
        return Leak(move.move, None, cause, event.name)

    def _telling(self) -> StoredEvent:
        """Return the first public event of this move that differs between the worlds."""
        pairs = zip(self._real.log(None), self._twin.log(None), strict=True)
        return next(ours for ours, theirs in pairs if ours.data != theirs.data)


class _SameHandles:
    """Gives a changed answer the handles of the real one: the gate already hides private words."""

    def __init__(self, move: Move) -> None:
        self._move, self._kept = move.move, 0
        self._has_picture = any(each.picture for each in move.words)

    def keep(self, text: str, *how: object) -> Words:
        self._kept += 1
        return handle(f"w{self._move}.{self._kept}")

    def attach(self, *picture: object) -> bool:
        return self._has_picture

    def fill(self, labels: Sequence[str]) -> list[str]:
        return list(labels)


def _values_that_differ(ours: Any, theirs: Any, is_view: bool) -> tuple[str, str]:
    """Word the first difference. In a view, that names the block and the entry that it is in."""
    if is_view:
        one, other = (nodes_of(block._outline() for block in view) for view in (ours, theirs))
        if changes := list(changes_between(one, other)):
            first = next((each for each in changes if each.before), changes[0])
            values = (quoted(each) if each else "nothing" for each in (first.before, first.after))
            return f"{next(values)} in the block {quoted(': '.join(first.path))}", next(values)
    _, *parts = difference(ours, theirs, "")
    words = ("nothing" if each in (None, "", []) else quoted(each) for each in parts)
    return next(words), next(words)


def _as_told(parts: Sequence[object]) -> list[object]:
    """A sketch's pins reach only those who may read its caption, so the gate hides them too."""
    told = (replace(each, pins=()) if isinstance(each, Picture) else each for each in parts)
    return [(p.title, _as_told(p.parts)) if isinstance(p, Chapter) else p for p in told]


def _fits(prompt: Prompt[Any], stored: object) -> bool:
    try:
        prompt._load(stored)
    except Refused:
        return False
    return True


def _data(events: Sequence[StoredEvent]) -> list[tuple[str, object]]:
    """A roll's own use of chance is left out. It counts hidden draws, but no player is shown it."""

    def shown(event: StoredEvent) -> object:
        is_roll = event.name == "rolled"
        return msgspec.json.decode(event.data) | {"chance": ""} if is_roll else bytes(event.data)

    return [(event.name, shown(event)) for event in events]


def _private(world: _World) -> object:
    return _data([e for e in world.events if e.to is not None and e.name != "drew"])


def _course(world: _World) -> object:
    """With hidden roles, who is asked is no part of it, since that could give one away."""
    asked = [(q.seat, q.prompt.key) for q in world.questions if not world.has_hidden_roles]
    return asked, [event.name for event in world.log(None)]
