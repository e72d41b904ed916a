"""Telling whether rules still rebuild the state that they once did."""

from collections.abc import Sequence
from typing import Any
from zlib import crc32

import msgspec
from msgspec import Struct, inspect

from turntale._engine.records import RulesShape, encode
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
        if isinstance(part, inspect.Type | inspect.Field):
            waiting += msgspec.structs.astuple(part)
        elif isinstance(part, tuple):
            waiting += part
    return models


def checksum(state: object) -> str:
    """Return a checksum of the state, or nothing if it cannot be encoded as JSON."""
    try:
        return f"{crc32(encode(state)):08x}"
    except (TypeError, RecursionError):
        return ""


def matches_checksum(state: State, stored: str, shape: RulesShape | None) -> bool:
    """Compare the state with a stored checksum, as if it had the fields that `shape` lists."""
    if checksum(state) == stored:
        return True
    return shape is not None and checksum(_in_shape(state, shape)) == stored


def fields_now(then: Sequence[str], now: Sequence[str]) -> dict[str, str]:
    """Map a model's old fields to today's. One that is gone is taken for a new one in its place."""
    renamed = {old: new for old, new in zip(then, now, strict=False) if new not in then}
    return renamed | {each: each for each in then if each in now}


def _in_shape(value: object, shape: RulesShape) -> object:
    if isinstance(value, Struct):
        then = shape.models.get(type(value).__name__, value.__struct_fields__)
        now = fields_now(then, value.__struct_fields__)
        keys = dict(zip(value.__struct_fields__, value.__struct_encode_fields__, strict=True))
        return {keys.get(f, f): _in_shape(getattr(value, now.get(f, f), None), shape) for f in then}
    if isinstance(value, dict):
        return {key: _in_shape(each, shape) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_in_shape(each, shape) for each in value]
    return value
