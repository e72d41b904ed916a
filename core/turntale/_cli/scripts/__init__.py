"""Reading the input of `run`, which is JSON Lines or a plain script, one request at a time."""

import re
from collections.abc import Iterable, Iterator

from turntale._cli.scripts import json_lines, plain
from turntale._cli.scripts.cursor import BadLine, Cursor
from turntale._cli.scripts.step import ScriptStep
from turntale._terminal.reading import InputLine
from turntale.sessions import Refused

_LOOKS_LIKE_JSON = re.compile(r'\s*(?:\{|\[\s*[\[{"]|")')


def steps_of(
    lines: Iterable[InputLine], *, expect_json: bool, typing: bool
) -> Iterator[ScriptStep]:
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
            request, all_ = json_lines.parse(line.text) if json else plain.parse(line, cursor)
        except Refused as refusal:
            number = refusal.line if isinstance(refusal, BadLine) else line.number
            yield ScriptStep(number, json, refusal)
        else:
            yield ScriptStep(line.number, json, request, all_)
