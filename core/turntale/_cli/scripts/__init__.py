"""Reading the input of `run`, which is JSON Lines or a plain script, one request at a time."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from turntale._cli.reading import Line
from turntale._cli.requests import Move, Show
from turntale._cli.scripts import json_lines, plain
from turntale._cli.scripts.cursor import BadLine, Cursor
from turntale.sessions import Refused

_LOOKS_LIKE_JSON = re.compile(r'\s*(?:\{|\[\s*[\[{"]|")')


class Step(NamedTuple):
    """A request, or why there is none, with the line that it is found at."""

    line: int
    request: Show | Move | Refused
    json: bool
    """It is part of JSON Lines, so its reply is too."""


def steps_of(lines: Iterable[Line], *, expect_json: bool, typing: bool) -> Iterator[Step]:
    """Yield each step as soon as it is complete.

    From the first line of JSON on, the input is JSON Lines. `expect_json` settles what to make of
    opening lines that are neither JSON nor script. Someone `typing` ends a block with a blank line.
    """
    cursor = Cursor(lines, blank_ends_block=typing)
    is_json = is_plain = False
    while line := cursor.next_step():
        is_json = is_json or bool(_LOOKS_LIKE_JSON.match(line.text))
        is_plain = is_plain or plain.looks_like_step(line.text)
        json = is_json or (expect_json and not is_plain)
        try:
            if line.problem:
                raise line.problem
            request = json_lines.parse(line.text) if json else plain.parse(line, cursor)
        except Refused as refusal:
            yield Step(refusal.line if isinstance(refusal, BadLine) else line.number, refusal, json)
        else:
            yield Step(line.number, request, json)
