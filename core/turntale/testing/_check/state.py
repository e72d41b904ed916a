"""Checking that the state is the fold of its events, and that a snapshot of it loses nothing."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from msgspec import Struct

from turntale._basics.errors import Misuse
from turntale._engine.codec import FACTS
from turntale._engine.records import Move, Opening
from turntale._engine.rulebook import Rules
from turntale._game.models import State
from turntale.testing._causes import cause_of, quoted
from turntale.testing._check.findings import Flaw


class FoldedState:
    """A second state, which nothing touches but the stored events."""

    def __init__(self, rules: Rules, opening: Opening, past: Iterable[Move]) -> None:
        self._rules, self._book, self._opening = rules, rules.book, opening
        self._moves = list(past)
        self._state = self._fold()
        self._files = repr(rules.files)

    def check_files(self) -> None:
        if repr(self._rules.files) != self._files:
            cause = "The content of a file was changed. Every session shares it, so copy it first."
            raise Flaw("mutation", cause)

    def follow(self, moves: list[Move], live: State, culprit: str) -> None:
        """Apply the events of some moves, and then `compare`."""
        self._moves += moves
        for event in (event for move in moves for event in move.events):
            if event.name in ("turn_started", "game_ended"):
                self._check_snapshot(live)
            elif event.name not in FACTS:
                try:
                    self._book.codec.load(event.name, event.version, event.data).apply(self._state)
                except Exception as error:
                    self._check_snapshot(live)
                    cause = f"State was changed outside an event, by {culprit}, so that the events"
                    cause += f" alone no longer apply: {cause_of(error)}"
                    raise Flaw("mutation", cause, event.name) from error
        self.compare(live, culprit)

    def compare(self, live: State, culprit: str) -> None:
        if live == self._state:
            return
        self._check_snapshot(live)
        path, is_, should_be = difference(live, self._state, "state")
        if self._fold() != self._state:
            cause = f"The same events gave {path} two values: an `apply` reads something that is"
            cause += " in neither its event nor the state."
            raise Flaw("nondeterminism", cause, _bare(path))
        cause = (
            f"{path} was changed outside an event, by {culprit}. It is {quoted(is_)}, where the "
            f"events make it {quoted(should_be)}, so it is lost when the session is next opened."
        )
        raise Flaw("mutation", cause, _bare(path))

    def _check_snapshot(self, live: State) -> None:
        seen: dict[int, str] = {}
        for path, part in _containers(self._state, "state"):
            if isinstance(part, set | frozenset):
                cause = f"{path} is a set, which has no order. Use a list."
                raise Flaw("snapshot", cause, _bare(path))
            if seen.setdefault(id(part), path) != path:
                cause = f"{seen[id(part)]} and {path} are one object, and a snapshot makes them"
                raise Flaw("snapshot", f"{cause} two. Store a copy, or an id.", _bare(path))
        for path, part in _containers(live, "state"):
            if id(part) in seen:
                cause = f"{path} is an object that every session shares, such as a module's"
                raise Flaw("snapshot", f"{cause} constant. Store a copy.", _bare(path))
        self._check_round_trip()

    def _check_round_trip(self) -> None:
        codec = self._book.codec
        try:
            loaded = codec.load_state(codec.dump_state(self._state))
        except (Misuse, msgspec.ValidationError) as error:
            cause = f"The state does not fit its declared types: {error}."
            raise Flaw("snapshot", cause, _bare(cause)) from error
        if loaded != self._state:
            path, before, after = difference(self._state, loaded, "state")
            cause = f"{path} is {quoted(before)}, and comes back from JSON as {quoted(after)}."
            raise Flaw("snapshot", f"{cause} Declare its exact type.", _bare(path))

    def _fold(self) -> State:
        state = self._rules.opening_state(self._opening)
        for event in (event for move in self._moves for event in move.events):
            if event.name not in FACTS:
                self._book.codec.load(event.name, event.version, event.data).apply(state)
        return state


def difference(one: Any, other: Any, path: str) -> tuple[str, Any, Any]:
    """Find the smallest part in which two unequal values differ: its path, and its two values."""
    ours, theirs = dict(_parts(one, path)), dict(_parts(other, path))
    if type(one) is type(other) and ours.keys() == theirs.keys():
        for inner, part in ours.items():
            if part != theirs[inner]:
                return difference(part, theirs[inner], inner)
    return path, one, other


def _parts(value: Any, path: str) -> Iterable[tuple[str, Any]]:
    if isinstance(value, Struct):
        return ((f"{path}.{name}", getattr(value, name)) for name in value.__struct_fields__)
    if isinstance(value, dict):
        return ((f"{path}[{key!r}]", part) for key, part in value.items())
    if isinstance(value, list | tuple):
        return ((f"{path}[{index}]", part) for index, part in enumerate(value))
    return ()


def _containers(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    """Yield every set in `value`, and every part that could be changed in place."""
    frozen = value.__struct_config__.frozen if isinstance(value, Struct) else type(value) is tuple
    if not frozen:
        yield path, value
    for inner, part in _parts(value, path):
        if isinstance(part, Struct | list | dict | tuple | set | frozenset):
            yield from _containers(part, inner)


def _bare(path: str) -> str:
    return re.sub(r"\[.*?\]", "[]", path)
