"""Finding out whether a suspended script has a reference to a part of the state.

If it has, the state after a stretch is not enough to go on from, even if it is copied in place.
Changing a list's element, and replacing it with another, can leave equal states, but only the first
changes what the script sees. Nor are the script's variables enough to look at: `for x in a_list`
keeps its reference in no variable. Only the garbage collector's view of a coroutine has them all.
"""

import gc
from collections.abc import Iterable, Iterator
from types import FunctionType, ModuleType

from msgspec import Struct
from msgspec.structs import astuple


def refers_to_any(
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
    if isinstance(value, Struct):
        value = astuple(value)
    if isinstance(value, list | dict | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _parts(inner)
