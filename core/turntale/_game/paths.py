"""Naming a part of the state, so that the core's own events can change it in any game.

State is a tree, so an object in it has exactly one path: the fields, keys and indexes that lead
to it.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, TypeAlias

import msgspec
from msgspec import Struct

from turntale._basics.errors import Misuse
from turntale._game.models import State

Path: TypeAlias = list[str | int]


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


def at(state: State, path: Path) -> Any:
    part: Any = state
    for step in path:
        part = getattr(part, str(step)) if isinstance(part, Struct) else part[step]
    return part


def type_of(model: Struct, field: str) -> Any:
    if field not in (types := _types_in(type(model))):
        raise Misuse(f"{type(model).__name__} has no field {field!r}")
    return types[field]


@cache
def _types_in(model: Any) -> dict[str, Any]:
    return {each.name: each.type for each in msgspec.structs.fields(model)}
