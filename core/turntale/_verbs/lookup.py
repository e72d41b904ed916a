"""Finding what a request names, among a game's seats, actions, options and the like."""

from collections.abc import Mapping, Sequence

from turntale._basics.errors import unknown
from turntale._basics.matching import find


def find_or_refuse(what: str, typed: str, names: Mapping[str, Sequence[str]]) -> str:
    """Return the id that `typed` means. `names` gives each id's other names."""
    if (id_ := find(typed, names)) is None:
        raise unknown(what, typed, names)
    return id_
