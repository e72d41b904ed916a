"""Requests as programs send them: one JSON object to a line."""

import re
from functools import cache
from itertools import accumulate
from typing import TypeAlias

import msgspec

from turntale._basics import limits
from turntale._basics.errors import brief
from turntale._basics.matching import bounded, loose
from turntale._client.queries import QUERIES, Query, ShowRules, Wait
from turntale.sessions import Refused, requests

_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?')
_EXAMPLE = '{"do": "answer", "as": "host", "value": 4}'
_Kinds: TypeAlias = dict[str, type[Query | requests.Request]]
_MOVES: _Kinds = {
    name.lower(): getattr(requests, name)
    for name in requests.__all__
    if name not in ("Request", "Consent")
}
_KINDS: _Kinds = {**QUERIES, "rules": ShowRules, **_MOVES}
SEAT_KINDS: _Kinds = {**_KINDS, "consent": requests.Consent}
"""The owner, who sends to `run`, is never asked for consent."""


class _Reply(msgspec.Struct):
    all: bool = False


def parse(text: str, *, seat_implied: bool = False) -> tuple[Query | requests.Request, bool]:
    """Return a line's request, and whether its reply is to show all secrets."""
    check_nesting(text)
    kinds = SEAT_KINDS if seat_implied else _KINDS
    try:
        given = msgspec.json.decode(text)
    except msgspec.DecodeError as error:
        cause = str(error).removeprefix("JSON is malformed: ")
        raise _malformed(f"This is not valid JSON: {cause}.", example=True) from None
    if not isinstance(given, dict) or "do" not in given:
        raise _malformed('This is not an object with the key "do".', example=True)
    spelt = given.pop("do")
    do = loose(bounded(spelt)) if isinstance(spelt, str) else ""
    if do not in kinds:
        known = ", ".join(sorted(kinds))
        raise _malformed(f'"do" cannot be {brief(spelt)}. It is one of: {known}.')
    keys = _keys_of(kinds[do], seat_implied)
    for key in given:
        if key not in keys:
            raise _malformed(f"{do} has no key {brief(key)}. It takes: {', '.join(keys)}.")
    if missing := [f'"{key}"' for key, needed in keys.items() if needed and key not in given]:
        raise _malformed(f"{do} also needs {' and '.join(missing)}.")
    try:
        return msgspec.convert(given, kinds[do]), msgspec.convert(given, _Reply).all
    except msgspec.ValidationError as error:
        raise _malformed(f"A key of {do} has the wrong type. {error}.") from None


@cache
def _keys_of(kind: type[Query | requests.Request], seat_implied: bool) -> dict[str, bool]:
    """Return the keys that a kind of request takes, and whether it needs each."""
    keys = {field.encode_name: field.required for field in msgspec.structs.fields(kind)}
    needs_seat = kind in (Wait, *requests.NEED_A_SEAT) and not seat_implied
    return {"all": False} | keys | ({"as": True} if needs_seat else {})


def check_nesting(json: str) -> None:
    """Refuse JSON that is nested past the limit, without parsing it."""
    if json.count("[") + json.count("{") <= limits.NESTING:
        return
    brackets = re.findall(r"[][{}]", _STRING.sub("", json))
    levels = accumulate(1 if bracket in "[{" else -1 for bracket in brackets)
    if any(level > limits.NESTING for level in levels):
        message = f"The JSON is nested deeper than the limit of {limits.NESTING} levels."
        raise Refused(message, "too_deep")


def _malformed(why: str, *, example: bool = False) -> Refused:
    like = f" A request is one JSON object on one line, such as {_EXAMPLE}." if example else ""
    return Refused(why + like, "malformed")
