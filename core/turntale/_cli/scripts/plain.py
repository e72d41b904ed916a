"""Requests as people write them: `Ana: 4`, `Bo (bid): 2`, `Ana: /say Smoke rises.`, `/undo`.

A value that is left off its line is the block of indented lines below. So a line that has its
value is complete, and can be played without waiting to see the next.
"""

import re

from turntale._basics.errors import brief
from turntale._cli.scripts.cursor import BadLine, Cursor, depth, is_comment
from turntale._client.queries import QUERIES, Query
from turntale._terminal.reading import InputLine
from turntale._terminal.slash import (
    COLON,
    COMMANDS,
    check_one_line,
    command_in,
    flags_of,
    is_command,
    request_of,
)
from turntale.sessions import ALOUD, Refused, requests

_FLAGS = {
    "show": ("at=", "brief", "all"),
    "wait": ("since=", "timeout=", "brief"),
    "log": ("since=", "all"),
    "story": ("mechanics", "all"),
}
_ALL = re.compile(r"(?<!\S)(--)?all(?!\S)", re.IGNORECASE)
_FIELD = re.compile(r"([\w-]+)\s*[=\N{FULLWIDTH EQUALS SIGN}](.*)")
_NOTE = re.compile(r"\s*#+(?:\s+[^\d\s]|\s*$)")  # Within prose, `#1` and `# 1` are numbers.
_SHORT_ANSWER = re.compile(r"\s*\S+ \([a-z_]+\): *\d+\s*")
_STEP = re.compile(r"\s*(?:/[a-z]+\b|\S+(?: \S+)?\s*[:\N{FULLWIDTH COLON}])")


def parse(line: InputLine, cursor: Cursor) -> tuple[Query | requests.Request, bool]:
    """Read the step that begins at `line`, taking from `cursor` any more lines that it has."""
    check_one_line(line.text)
    who, prompt, said = _split(line)
    if not is_command(said):
        return requests.Answer(as_=who, prompt=prompt, value=_value(said, line, cursor)), False
    name, rest = command_in(said)
    if name in QUERIES:
        usage = " ".join([f"/{name}", *(f"[{each.replace('=', ' N')}]" for each in _FLAGS[name])])
        flags = flags_of(rest, usage, *_FLAGS[name])
        all_ = flags.pop("all", False)
        return QUERIES[name](as_=who or None, **flags), all_
    if name not in COMMANDS:
        known = ", ".join(f"/{each}" for each in (*COMMANDS, *QUERIES))
        message = f"There is no command {brief('/' + name)}. Choose from: {known}."
        raise Refused(f"{message} Begin an answer with // to mean /.", "malformed")
    all_ = name in ("undo", "redo", "restart", "strike") and bool(_ALL.search(rest))
    match request := request_of(name, _ALL.sub("", rest) if all_ else rest, who or None, prompt):
        case requests.Act():
            request.value = _value(request.value, line, cursor)
        case requests.Say() | requests.Amend() | requests.Line() | requests.Veil():
            request.text = request.text or _passage(cursor.block_below(line))
        case requests.Edit(text=""):
            request.text = _passage(cursor.block_below(line))
        case requests.Edit(epilogue=""):
            request.epilogue = _passage(cursor.block_below(line))
    return request, all_


def _split(line: InputLine) -> tuple[str, str | None, str]:
    """Return who speaks, the prompt that they name, and what they say."""
    text = line.text.strip()
    if is_command(text):
        return "", None, text
    who, *said = (part.strip() for part in COLON.split(text, maxsplit=1))
    if not (who and said):
        message = f"Expected 'NAME: answer' or a command such as '/undo', not {brief(text)}."
        if depth(line):
            message += " To write several lines, leave the first empty after its colon."
        raise Refused(message, "malformed")
    name, bracket, prompt = who.replace("\uff08", "(").replace("\uff09", ")").rpartition("(")
    if bracket and name and prompt.endswith(")"):
        return name.strip(), prompt[:-1].strip(), said[0]
    return who, None, said[0]


def _value(inline: str, head: InputLine, cursor: Cursor) -> object:
    """Read what a step ends with: the rest of its line, or else the block below."""
    if inline:
        return _unescaped(inline)
    block = cursor.block_below(head)
    first = next((line for line in block if not is_comment(line)), None)
    if first and _FIELD.match(first.text.strip()):
        return _form(block, depth(first))
    return _passage(block)


def _passage(block: list[InputLine]) -> str:
    """Read a block of prose. A step that a stray space has put in it may be a sealed answer."""
    block = [line for line in block if not _NOTE.match(line.text)]
    for line in block:
        is_astray = depth(line) == 1 < depth(block[0]) and _STEP.match(line.text)
        if is_astray or _SHORT_ANSWER.fullmatch(line.text):
            message = "This looks like a step, but it is indented as part of a passage."
            raise BadLine(line, Refused(f"{message} Move it to the margin.", "malformed"))
    return _prose([line.text for line in block])


def _unescaped(value: str) -> object:
    if value.lower() == "/aloud":
        return ALOUD
    return value[1:] if value.startswith("//") else value


def _prose(lines: list[str]) -> str:
    """Join wrapped lines. A lone `.` parts paragraphs, and a final `\\` keeps a line's break."""
    pieces: list[str] = []
    for line in (re.sub(r"^\\(?=#|[\w-]+\s*=)", "", each.strip()) for each in lines):
        if line == ".":
            pieces.append("\n\n")
        elif line.endswith("\\"):
            pieces.append(line[:-1].rstrip() + "\n")
        else:
            pieces.append(line + " ")
    return "".join(pieces).replace(" \n", "\n").strip()


def _form(block: list[InputLine], margin: int) -> dict[str, object]:
    fields: dict[str, list[str]] = {}
    value: list[str] = []
    for line in block:
        field, deeper = _FIELD.match(line.text.strip()), depth(line) - margin
        if _NOTE.match(line.text) or (is_comment(line) and deeper <= 0):
            continue
        if deeper > 1 and field and field[1].islower():
            message = "This looks like a field, but is indented as part of the one above."
            mend = "Line it up with the other fields, or begin it with a backslash."
            raise BadLine(line, Refused(f"{message} {mend}", "malformed"))
        if deeper > 1 or (deeper == 1 and not field):  # One space is a slip.
            value.append(line.text)
        else:
            if not field:
                message = "Expected 'field = value'. To continue a value, indent it further."
                raise BadLine(line, Refused(message, "malformed"))
            if field[1] in fields:
                message = f"The field {brief(field[1])} is given twice. Give it once."
                raise BadLine(line, Refused(message, "malformed"))
            value = fields[field[1]] = [field[2]]
    return {key: _unescaped(_prose(lines)) for key, lines in fields.items()}
