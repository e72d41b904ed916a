"""Between a game's typed events and state, and their stored JSON."""

from collections.abc import Callable, Iterator
from typing import Any, get_args

import msgspec
from msgspec import Raw

from turntale._basics.errors import Misuse
from turntale._engine.records import encode
from turntale._game.facts import Fact
from turntale._game.models import Event, State

FACTS: dict[str, type[Event[Any]]] = {
    fact._declared["name"]: fact for fact in Fact.__subclasses__()
}


class Codec:
    """Knows every event of the game whose state is `state`."""

    def __init__(self, state: type[State]) -> None:
        self._state = state
        self.classes: dict[tuple[str, int], type[Event[Any]]] = {}
        self.labels: dict[type[Event[Any]], tuple[str, int, bool]] = {}
        self._decoders: dict[tuple[str, int], Callable[[Raw | bytes], Event[Any]]] = {}
        for event in (*FACTS.values(), *_events_of(state)):
            self._register(event)

    def _register(self, event: type[Event[Any]]) -> None:
        declared = event._declared
        name, version = declared["name"], declared.get("version", 1)
        if (name, version) in self.classes or FACTS.get(name, event) is not event:
            whose = "Turntale's own" if name in FACTS else self.classes[name, version].__name__
            raise Misuse(f"the event {event.__name__} has the name {name!r}, which is {whose}")
        self.classes[name, version] = event
        self.labels[event] = name, version, declared.get("mechanic", False)

    def load(self, name: str, version: int, data: Raw | bytes) -> Event[Any]:
        """Decode a stored event, and upgrade it to its newest version."""
        try:
            decode = self._decoders[name, version]
        except KeyError:
            decode = self._decoders[name, version] = self._decoder(name, version)
        return decode(data)

    def _decoder(self, name: str, version: int) -> Callable[[Raw | bytes], Event[Any]]:
        event = self.classes.get((name, version))
        if event is None:
            raise Misuse(f"the game no longer has version {version} of the event {name!r}")
        decode = msgspec.json.Decoder(event).decode
        if event.upgrade is Event.upgrade:
            return decode
        return lambda data: _newest(decode(data))

    def dump_state(self, state: State) -> bytes:
        try:
            return encode(state)
        except (TypeError, RecursionError) as error:
            raise Misuse(f"the state cannot be stored as JSON ({error})", "snapshot") from error

    def load_state(self, data: bytes) -> State:
        return msgspec.json.decode(data, type=self._state)


def _newest(event: Event[Any]) -> Event[Any]:
    newer = event.upgrade()
    return event if newer is event else _newest(newer)


def _events_of(state: type[State]) -> Iterator[type[Event[Any]]]:
    """Find the named subclasses of `Event[state]`. An unnamed one is a base for others."""
    for event in dict.fromkeys(_descendants(Event)):
        states = [arg for base in getattr(event, "__orig_bases__", ()) for arg in get_args(base)]
        ours = any(
            isinstance(arg, type) and arg is not Any and issubclass(state, arg) for arg in states
        )
        if ours and "name" in event._declared:
            yield event


def _descendants(base: type[Event[Any]]) -> Iterator[type[Event[Any]]]:
    for child in base.__subclasses__():
        yield child
        yield from _descendants(child)
