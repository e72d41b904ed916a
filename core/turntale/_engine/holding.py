"""Finding out whether a suspended script has kept hold of a part of the state."""

import gc
from collections.abc import Iterable, Iterator
from types import FunctionType, ModuleType

from msgspec import Struct


def holds_any(
    scripts: Iterable[object], values: Iterable[object], besides: Iterable[object]
) -> bool:
    """Say whether the scripts can reach a part of `values`, other than through `besides`."""
    parts = {id(part) for value in values for part in _parts(value)}
    seen, waiting = set(map(id, besides)), list(scripts)
    while parts and waiting:
        each = waiting.pop()
        if id(each) in parts:
            return True
        if id(each) not in seen and not isinstance(each, type | ModuleType):
            seen.add(id(each))
            if isinstance(each, FunctionType):  # Its globals are no part of any session.
                waiting += each.__closure__, each.__defaults__
            else:
                waiting += gc.get_referents(each)
    return False


def _parts(value: object) -> Iterator[object]:
    """Yield whatever in a value can be changed in place."""
    if isinstance(value, Struct | list | dict):
        yield value
    if isinstance(value, Struct | list | dict | tuple):
        for inner in gc.get_referents(value):
            yield from _parts(inner)
