"""Telling whether rules still rebuild the state that they once did."""

from collections.abc import Iterator
from typing import Any
from zlib import crc32

import msgspec
from msgspec import Struct, inspect

from turntale._engine.records import Outline, encode
from turntale._game.models import State


def fields_of_models(state: type[State]) -> dict[str, list[str]]:
    models: dict[str, list[str]] = {}
    try:
        waiting: list[Any] = [inspect.type_info(state)]
    except (TypeError, NameError):  # Such a state cannot be loaded either, as `plugin check` says.
        return models
    while waiting:
        part = waiting.pop()
        if isinstance(part, inspect.StructType):
            if part.cls.__name__ in models:
                continue
            models[part.cls.__name__] = list(part.cls.__struct_fields__)
        waiting += _inner(part)
    return models


def _inner(part: object) -> Iterator[object]:
    if isinstance(part, inspect.Type | inspect.Field):
        yield from msgspec.structs.astuple(part)
    elif isinstance(part, tuple):
        yield from part


def checksum(state: object) -> str:
    """A state that is no JSON has none."""
    try:
        return f"{crc32(encode(state)):08x}"
    except (TypeError, RecursionError):
        return ""


def is_as_it_was(state: State, stored: str, outline: Outline | None) -> bool:
    """Compare with a stored checksum. Fields that its rules did not have yet do not count."""
    return checksum(state) == stored or bool(outline and checksum(_then(state, outline)) == stored)


def _then(value: object, outline: Outline) -> object:
    if isinstance(value, Struct):
        fields = outline.models.get(type(value).__name__, value.__struct_fields__)
        return {name: _then(getattr(value, name, None), outline) for name in fields}
    if isinstance(value, dict):
        return {key: _then(each, outline) for key, each in value.items()}
    return [_then(each, outline) for each in value] if isinstance(value, list | tuple) else value
