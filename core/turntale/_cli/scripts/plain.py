"""Requests as people write them: `Ana: 4`, `Bo (bid): 2`, `Ana: /say Smoke rises.`, `/undo`.

A value that is left off its line is the block of indented lines below. So a line that has its
value is complete, and can be played without waiting to see the next.
"""

import re

from msgspec.structs import replace

from turntale._cli.scripts.cursor import BadLine, Cursor, depth, is_comment
from turntale._client.basics import brief
from turntale._client.input import InputLine
from turntale._client.linked import AnySession
from turntale._client.queries import Query
from turntale._client.slash import slash_commands
from turntale._client.typed_line import (
    TypedLine,
    check_one_line,
    is_answer,
    read_line,
    request_in,
    unescaped,
)
from turntale._client.verbs import info_of
from turntale.sessions import ALOUD, Refused, SeatInfo, Status, requests

_ALL = re.compile(r"(?<!\S)(--)?all(?!\S)", re.IGNORECASE)
_FIELD = re.compile(r"([\w-]+)\s*[=\N{FULLWIDTH EQUALS SIGN}](.*)")
_NOTE = re.compile(r"\s*#+(?:\s+[^\d\s]|\s*$)")  # Within prose, `#1` and `# 1` are numbers.
_SHORT_ANSWER = re.compile(r"\s*\S+ \([a-z_]+\): *\d+\s*")
_STEP = re.compile(r"\s*(?:/[a-z]+\b|\S+(?: \S+)?\s*[:\N{FULLWIDTH COLON}])")


class PlainReader:
    """Reads the steps of a script, each against the session as the steps before it have left it."""

    def __init__(self, session: AnySession, cursor: Cursor) -> None:
        self._session, self._cursor = session, cursor
        self._players: list[SeatInfo] = []
        """They are remembered without their characters, which any move may change."""

    def read(self, head: InputLine) -> tuple[Query | requests.Request, bool]:
        """Read the step that begins at `head`, and say whether its reply is to show all secrets."""
        check_one_line(head.text)
        line, status = self._typed(head)
        # A player is named as they were typed, so that the session refuses one who has left it.
        who = line.seat if line.voice else line.name or None
        if line.command is None:
            value = _value(line.words, head, self._cursor)
            if status and line.voice and not line.prompt and isinstance(value, str):
                # Only its own seat knows of an unseen question, whose answer must not be narrated.
                own = status if line.is_minor else self._session.status(line.seat, detail="outline")
                return _speech_or_answer(line, value, own), False
            return requests.Answer(as_=who, prompt=line.prompt, value=value), False
        command = slash_commands().get(line.command)
        takes_words = not command or command.holds_words(line.words)
        line.words, all_ = (line.words, 0) if takes_words else _ALL.subn("", line.words)
        request = request_in(line, who, self._session)
        for field in info_of(request).fields:
            given = getattr(request, field.name)
            if field.takes is object and isinstance(request, requests.Act):
                request.value = _value(given, head, self._cursor)
            elif field.prose and given == "":
                setattr(request, field.name, _passage(self._cursor.block_below(head)))
        return request, bool(all_)

    def _typed(self, head: InputLine) -> tuple[TypedLine, Status | None]:
        """Also return the table, if it had to be read, as it does for any character's line."""
        line, status = read_line(head.text, self._players), None
        if line.name and (line.voice or not line.seat):
            status = self._session.status(detail="outline")
            self._players = [replace(seat, characters=[], voices=[]) for seat in status.seats]
            line = read_line(head.text, status.seats)
        if line.command is None and not line.name:
            message = (
                f"Expected 'NAME: answer' or a command such as '/undo', not {brief(line.words)}."
            )
            if depth(head):
                message += " To write several lines, leave the first empty after its colon."
            raise Refused(message, "malformed")
        return line, status


def _speech_or_answer(line: TypedLine, words: str, status: Status) -> requests.Request:
    """A line after a character's name is speech, unless it is plainly an answer."""
    if not line.is_minor and is_answer(status, str(line.seat), words):
        return requests.Answer(as_=line.seat, value=words)
    return requests.Say(as_=line.seat, text=words, voice=line.voice)


def _value(inline: str, head: InputLine, cursor: Cursor) -> object:
    """Read what a step ends with: the rest of its line, or else the block below."""
    if inline:
        return _as_value(inline)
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


def _as_value(value: str) -> object:
    return ALOUD if value.lower() == "/aloud" else unescaped(value)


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
    return {key: _as_value(_prose(lines)) for key, lines in fields.items()}
