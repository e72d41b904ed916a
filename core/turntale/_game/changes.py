"""The core's events that change state: who is seated, and the value of one field.

Their names have a prefix, since a game may have an event of its own called `joined`.
"""

from typing import Any

import msgspec

from turntale._basics.errors import Misuse
from turntale._game.models import Event, Seat, State
from turntale._game.paths import Path, at, type_of

PREFIX = "turntale."


class Joined(Event[State], name="turntale.joined"):
    seat: Seat
    place: int
    """Its index among the filled seats, which keep the game's order."""

    def apply(self, state: State) -> None:
        state.seats.insert(self.place, self.seat)


class Left(Event[State], name="turntale.left"):
    seat: Seat

    def apply(self, state: State) -> None:
        state.seats.remove(self.seat)


class FieldSet(Event[State], name="turntale.set", mechanic=True):
    path: Path
    """That of the model which has the field."""
    field: str
    value: Any

    def new_value(self, model: object) -> Any:
        return self.value

    def apply(self, state: State) -> None:
        model = at(state, self.path)
        if model is state and self.field == "seats":
            raise Misuse("only joining and leaving can change `seats`")
        try:
            value = msgspec.convert(
                self.new_value(model), type_of(model, self.field), str_keys=True
            )
        except msgspec.ValidationError as error:
            raise Misuse(f"the value set for {self.field!r} has the wrong type") from error
        setattr(model, self.field, value)


class Stepped(FieldSet, name="turntale.stepped", mechanic=True):
    """Adds `value` to a number. With a `ring` of so many steps, it goes round."""

    ring: int = 0

    def new_value(self, model: object) -> int:
        total: int = (getattr(model, self.field) or 0) + self.value
        return total % self.ring if self.ring else total


class EntryAdded(FieldSet, name="turntale.entry_added", mechanic=True):
    """Adds `value` to the end of a list."""

    def new_value(self, model: object) -> list[str]:
        return [*getattr(model, self.field), self.value]


class EntryRemoved(FieldSet, name="turntale.entry_removed", mechanic=True):
    """Takes `value` off a list."""

    def new_value(self, model: object) -> list[str]:
        entries = list(getattr(model, self.field))
        entries.remove(self.value)
        return entries


_KINDS = {kind._declared["name"]: kind for kind in (Stepped, EntryAdded, EntryRemoved)}


def stored_change(name: str, data: msgspec.Raw) -> FieldSet:
    """Decode the event of a `set`."""
    return msgspec.json.decode(data, type=_KINDS.get(name, FieldSet))
