"""Between a game's typed events and state, and their stored JSON."""

from collections.abc import Callable, Iterator
from typing import Any, get_args

import msgspec
from msgspec import Raw

from turntale._basics.errors import Misuse
from turntale._engine.records import encode
from turntale._game.blame import defined_at
from turntale._game.facts import Fact
from turntale._game.models import Event, State

FACTS: dict[str, type[Event[Any]]] = {
    fact._declared["name"]: fact for fact in Fact.__subclasses__()
}


_UPGRADE = "with an upgrade() that returns the newer event"


class UnknownEvent(Misuse):
    pass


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
            raise UnknownEvent(f"the game no longer has version {version} of the event {name!r}")
        decode = _decoder_of(event)
        if event.upgrade is Event.upgrade:
            return decode
        return lambda data: _newest(decode(data))

    def misfit(self, name: str, version: int, data: Raw, move: int) -> Misuse:
        """Say why a stored event cannot be loaded, and how to mend that. No value is quoted."""
        if (event := self.classes.get((name, version))) is None:
            lack = f"the game no longer has version {version} of the event {name!r}"
            return Misuse(f"{lack}, which move {move} stored. Bring its class back, {_UPGRADE}")
        changes = " and ".join(_changed_fields(event, msgspec.json.decode(data)))
        return Misuse(
            f"the event {name!r} of move {move} no longer fits the class {event.__name__}: "
            f"{changes or 'a part of it has changed'}. Give that class version={version + 1}, and "
            f"keep the old fields in a class of version {version}, {_UPGRADE}. If this session is "
            "only a trial, start a new one"
        )

    def dump_state(self, state: State) -> bytes:
        try:
            return encode(state)
        except (TypeError, RecursionError) as error:
            raise Misuse(f"the state cannot be stored as JSON ({error})", "snapshot") from error

    def load_state(self, data: bytes) -> State:
        return msgspec.json.decode(data, type=self._state)


def _decoder_of(event: type[Event[Any]]) -> Callable[[Raw | bytes], Event[Any]]:
    """A renamed field that has a default would otherwise be read as that, with no complaint."""
    decode, fields = msgspec.json.Decoder(event).decode, msgspec.structs.fields(event)
    if issubclass(event, Fact) or all(each.required for each in fields):
        return decode
    names = {each.encode_name for each in fields}
    keys_in = msgspec.json.Decoder(dict[str, Raw]).decode

    def checked(data: Raw | bytes) -> Event[Any]:
        if (stored := keys_in(data).keys()) != names and stored - names and names - stored:
            raise msgspec.ValidationError("A field has gone, and another has come")
        loaded: Event[Any] = decode(data)
        return loaded

    return checked


def _changed_fields(event: type[Event[Any]], stored: dict[str, object]) -> Iterator[str]:
    fields = {each.encode_name: each for each in msgspec.structs.fields(event)}
    gone = [key for key in stored if key not in fields]
    yield from (f"the stored field `{key}` is gone" for key in gone)
    for key, field in fields.items():
        if key not in stored and (field.required or gone):
            yield f"`{key}` was not stored"
        elif key in stored:
            try:
                msgspec.json.decode(encode(stored[key]), type=field.type)
            except msgspec.ValidationError:
                yield f"`{key}` was stored as another type"


def _newest(event: Event[Any]) -> Event[Any]:
    newer: object = event.upgrade()
    if not isinstance(newer, Event):
        raise Misuse(f"`upgrade` must return the newer event{defined_at(type(event).upgrade)}")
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
