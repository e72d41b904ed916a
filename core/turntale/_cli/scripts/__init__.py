"""Reading the input of `run`, which is JSON Lines or a plain script, one request at a time."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from turntale._cli.scripts.cursor import BadLine, Cursor
from turntale._cli.scripts.plain import PlainReader
from turntale._client.input import InputLine
from turntale._client.json_lines import parse as parse_json
from turntale._client.linked import AnySession
from turntale._client.queries import Query
from turntale._client.typed_line import looks_like_step
from turntale.sessions import TurntaleError, requests

_REQUEST = re.compile(r'\s*(?:\[\s*)?\{\s*["}]')
_LIKE_JSON = re.compile(r'\s*(?:\{|\[\s*[\[{"]|")')


class ScriptStep(NamedTuple):
    """A request, or why there is none, with the line that it is found at."""

    line: int
    json: bool
    """It is part of JSON Lines, so its reply is too."""
    request: Query | requests.Request | TurntaleError
    all: bool = False


def steps_of(
    lines: Iterable[InputLine], session: AnySession, *, expect_json: bool, typing: bool
) -> Iterator[ScriptStep]:
    """Yield each step as soon as it is complete.

    The first line that is plainly JSON or plainly a script's settles which the input is, and until
    then `expect_json` does. A script may still hold lines of JSON. Someone `typing` ends a block
    with a blank line.
    """
    cursor = Cursor(lines, blank_ends_block=typing)
    script = PlainReader(session, cursor)
    is_json: bool | None = None
    while line := cursor.next_step():
        is_request, like_json = bool(_REQUEST.match(line.text)), _LIKE_JSON.match(line.text)
        if is_json is None and (is_request or (looks_like_step(line.text) and not like_json)):
            is_json = is_request
        json = is_request or (expect_json if is_json is None else is_json)
        try:
            if line.problem:
                raise line.problem
            request, all_ = parse_json(line.text) if json else script.read(line)
        except TurntaleError as refusal:
            number = refusal.line if isinstance(refusal, BadLine) else line.number
            yield ScriptStep(number, json, refusal)
        else:
            yield ScriptStep(line.number, json, request, all_)
