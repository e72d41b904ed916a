"""Reading changes to sheets as they are typed: `Harm +1`, `Vex: Cool = 1, Hard = 2`."""

import re
from typing import NamedTuple

from turntale._basics import limits
from turntale._basics.errors import Refused
from turntale._basics.matching import bounded, normalised

_ONE = re.compile(r"(.*?\S)(?:\s*([=\uff1d])|\s+([-+\u2212–])|\s+(?=\d+$))\s*(.*)", re.DOTALL)
_COMMA = re.compile("[,\uff0c]")
_BEFORE_ANOTHER = re.compile(r"[,\uff0c](?=\s*(?:[\w:'’-]{1,50} +){0,4}[\w'’-]{1,50} *[=\uff1d])")
_NUMBER = re.compile(r"[-+]?\d+")
_WAYS = {"=": "value", "+": "add", "-": "remove"}
_MOST = 20


class TypedChange(NamedTuple):
    name: str
    way: str
    """`value`, `add` or `remove`."""
    given: object


def changes_in(typed: str) -> list[TypedChange]:
    """A comma parts changes if all are to numbers, or if a name and `=` follow it."""
    parts = _COMMA.split(bounded(typed, 2 * limits.TEXT).rstrip(",\uff0c "), _MOST)
    found = [_ONE.fullmatch(each.strip()) for each in parts]
    if not all(each and _NUMBER.fullmatch(normalised(each[4])) for each in found):
        found = [_ONE.fullmatch(each.strip()) for each in _BEFORE_ANOTHER.split(typed, _MOST)]
    if not all(found):
        found = [_ONE.fullmatch(typed)]
    if len(found) > _MOST:
        raise Refused(f"Change at most {_MOST} things at once.", "too_long")
    signs = [(each, normalised(each[2] or each[3] or "")) for each in found if each]
    if {"", "-"} <= {sign for _, sign in signs}:  # As in `Cool 2, Hard -1`.
        message = "Write = before each new value, since -1 alone takes one away."
        raise Refused(message, "ambiguous")
    return [TypedChange(each[1], _WAYS[sign or "="], each[4]) for each, sign in signs]
