"""Naming a part of the state, so that the core's own events can change it in any game.

State is a tree, so an object in it has exactly one path: the fields, keys and indexes that lead
to it. In place of an index, a path can have a field of that model, such as `{"name": "Goblin"}`.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, TypeAlias

import msgspec
from msgspec import Struct

from turntale._basics.errors import Misuse
from turntale._game.models import State

Path: TypeAlias = list[str | int | dict[str, str]]

_NAMING_FIELDS = ("id", "name", "title")


def models_in(value: Any, path: Path) -> Iterator[tuple[Path, Struct]]:
    """Yield each model in `value`, after its path."""
    parts: Any = ()
    if isinstance(value, Struct):
        yield path, value
        parts = ((name, getattr(value, name)) for name in value.__struct_fields__)
    elif isinstance(value, dict):
        parts = value.items()
    elif isinstance(value, list | tuple):
        parts = enumerate(value)
    for step, part in parts:
        if isinstance(part, Struct | dict | list | tuple):
            yield from models_in(part, [*path, step])


def path_to(model: object, state: State) -> Path:
    for path, found in models_in(state, []):
        if found is model:
            return path
    raise Misuse(f"this {type(model).__name__} is not the state, or a model in it")


def lasting_path_to(model: object, state: State) -> Path:
    """Return a path that leads to the same model, or to none, however lists change meanwhile.

    Only a model that has nothing to tell it from the others in its list keeps its index.
    """
    path = path_to(model, state)
    return [_by_name(at(state, path[:place]), step) for place, step in enumerate(path)]


def _by_name(among: object, step: Any) -> Any:
    if isinstance(among, list):
        for field in _NAMING_FIELDS:
            names = [getattr(each, field, None) for each in among]
            if isinstance(name := names[step], str) and names.count(name) == 1:
                return {field: name}
    return step


def at(state: State, path: Path) -> Any:
    """Raises `LookupError` unless the path leads to exactly one thing."""
    part: Any = state
    for step in path:
        if isinstance(step, dict):
            ((field, name),) = step.items()
            named = [each for each in part if getattr(each, field, None) == name]
            if len(named) != 1:
                raise LookupError(field)
            (part,) = named
        else:
            part = getattr(part, str(step)) if isinstance(part, Struct) else part[step]
    return part


def follow(path: Path, then: State, now: State) -> Any:
    """Return the model that a path led to `then`, as it is `now`; or None if that is not sure."""
    with suppress(LookupError):
        lists = (path[:place] for place, step in enumerate(path) if isinstance(step, int))
        if all(len(at(then, each)) == len(at(now, each)) for each in lists):
            return at(now, path)
    return None


def type_of(model: Struct, field: str) -> Any:
    if field not in (types := _types_in(type(model))):
        raise Misuse(f"{type(model).__name__} has no field {field!r}")
    return types[field]


@cache
def _types_in(model: Any) -> dict[str, Any]:
    return {each.name: each.type for each in msgspec.structs.fields(model)}
