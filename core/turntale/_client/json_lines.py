"""Requests as programs send them: one JSON object to a line."""

import re
from functools import cache, reduce
from itertools import accumulate
from operator import or_
from textwrap import shorten
from typing import Any

import msgspec

from turntale._basics import limits
from turntale._basics.matching import bounded, loose
from turntale._client.queries import Query
from turntale._client.verbs import VerbInfo, verbs
from turntale.sessions import Refused, requests

_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?')
_EXAMPLE = '{"do": "answer", "as": "host", "value": 4}'
_LONGEST_CAUSE = 120


def parse(text: str, *, for_seat: bool = False) -> tuple[Query | requests.Request, bool]:
    """Return a line's request, and whether its reply is to show all secrets."""
    check_nesting(text)
    try:
        given = msgspec.json.decode(text)
    except msgspec.DecodeError as error:
        cause = str(error).removeprefix("JSON is malformed: ")
        raise _malformed(f"This is not valid JSON: {cause}.", example=True) from None
    if not isinstance(given, dict) or "do" not in given:
        raise _malformed('This is not an object with the key "do".', example=True)
    if isinstance(given["do"], str):
        given["do"] = loose(bounded(given["do"]))
    known, any_verb = _known(for_seat)
    try:
        all_ = msgspec.convert(given.pop("all", False), bool)
        return msgspec.convert(given, any_verb), all_
    except msgspec.ValidationError as error:
        verb = known.get(str(given["do"]))
        hint = _keys_of(verb) if verb else f'"do" is one of: {", ".join(sorted(known))}'
        raise _malformed(f"{shorten(str(error), _LONGEST_CAUSE)}. {hint}.") from None


@cache
def _known(for_seat: bool) -> tuple[dict[str, VerbInfo], Any]:
    """Return the verbs that can be sent, and their tagged union."""
    known = {name: each for name, each in verbs().items() if for_seat or each.for_owner}
    return known, reduce(or_, (each.type for each in known.values()))


def _keys_of(verb: VerbInfo) -> str:
    keys = [each.key for each in verb.fields] + ["request"] * (not verb.is_query)
    return f"{verb.name} takes: {', '.join(keys)}, all"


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
