"""Requests as people write them: `Ana: 4`, `Bo (bid): 2`, `Ana: /say Smoke rises.`, `/undo`.

A value that is left off its line is the block of indented lines below. So a line that has its
value is complete, and can be played without waiting to see the next.
"""

import re
from typing import Any

from turntale._cli import requests
from turntale._cli.reading import Line
from turntale._cli.requests import Move, Show
from turntale._cli.scripts.cursor import BadLine, Cursor, depth, is_comment
from turntale._cli.wording import first_word
from turntale._rules.errors import brief
from turntale.sessions import ALOUD, Refused

_COLON = re.compile("[:\N{FULLWIDTH COLON}]")
_FIELD = re.compile(r"([\w-]+)\s*=(.*)")

_USAGE = {
    "skip": "NAME: /skip",
    "aloud": "NAME: /aloud",
    "auto": "NAME: /auto",
    "say": "NAME: /say TEXT",
    "ooc": "NAME: /ooc TEXT",
    "act": "NAME: /act ACTION [VALUE]",
    "amend": "NAME: /amend WORDS TEXT",
    "strike": "/strike WORDS yes",
    "undo": "/undo [to MOVE] [force] [expect MOVE]",
    "redo": "/redo [to MOVE] [expect MOVE]",
    "restart": "/restart [skip]",
    "show": "/show [at MOVE] [all]",
    "pause": "/pause",
    "resume": "/resume",
    "line": "/line TEXT",
    "veil": "/veil TEXT",
    "handover": "/handover SEAT PLAYER",
}
_ANSWERS = ("skip", "aloud", "auto")
_SWITCHES = ("force", "skip", "all", "yes")
_NUMBERED = ("to", "at", "expect")


def looks_like_step(text: str) -> bool:
    return _is_command(text.lstrip()) or bool(_COLON.search(text))


def parse(line: Line, cursor: Cursor) -> Show | Move:
    """Read the step that begins at `line`, taking from `cursor` any more lines that it has."""
    who, prompt, said = _split(line)
    step = _Step(line, cursor)
    if _is_command(said):
        name, rest = first_word(said[1:])
        return _Command(step, name.lower(), who, prompt).request(rest)
    return requests.Answer(as_=who, prompt=prompt, value=step.value(said))


def _split(line: Line) -> tuple[str, str | None, str]:
    """Return who speaks, the prompt that they name, and what they say."""
    text = line.text.strip()
    if _is_command(text):
        return "", None, text
    who, *said = (part.strip() for part in _COLON.split(text, maxsplit=1))
    if not (who and said):
        message = f"Expected 'NAME: answer' or a command such as '/undo', not {brief(text)}."
        if depth(line):
            message += " To write several lines, leave the first empty after its colon."
        raise Refused(message, "malformed")
    name, bracket, prompt = who.rpartition("(")
    if bracket and name and prompt.endswith(")"):
        return name.strip(), prompt[:-1].strip(), said[0]
    return who, None, said[0]


def _is_command(text: str) -> bool:
    return text.startswith("/") and not text.startswith("//")


class _Step:
    """Reads what a step ends with: the rest of its line, or else the block below."""

    def __init__(self, head: Line, cursor: Cursor) -> None:
        self._head, self._cursor = head, cursor

    def text(self, inline: str) -> str:
        return inline or _prose([line.text for line in self._cursor.block_below(self._head)])

    def value(self, inline: str) -> object:
        if inline:
            return _unescaped(inline)
        block = self._cursor.block_below(self._head)
        first = next((line for line in block if not is_comment(line)), None)
        if first and _FIELD.match(first.text.strip()):
            return _form(block, depth(first))
        return _prose([line.text for line in block])


class _Command:
    def __init__(self, step: _Step, name: str, who: str, prompt: str | None) -> None:
        if name not in _USAGE:
            known = ", ".join(f"/{each}" for each in _USAGE)
            message = f"There is no command {brief('/' + name)}. Choose from: {known}."
            raise Refused(f"{message} Begin an answer with // to mean /.", "malformed")
        self._step, self._name, self._who, self._prompt = step, name, who, prompt
        if (not who and "NAME" in _USAGE[name]) or (prompt and name not in _ANSWERS):
            raise self._misused()

    def request(self, rest: str) -> Show | Move:
        name, who, step = self._name, self._who, self._step
        first, more = first_word(rest)
        match name:
            case "skip" | "aloud" | "auto" if not rest:
                way: dict[str, Any] = {name: True}
                return requests.Answer(as_=who, prompt=self._prompt, **way)
            case "say" | "ooc":
                return requests.Say(as_=who, text=step.text(rest), ooc=name == "ooc")
            case "act" if first:
                return requests.Act(as_=who, action=first.rstrip(":"), value=step.value(more))
            case "amend" if first:
                return requests.Amend(as_=who, words=first, text=step.text(more))
            case "strike" if first:
                return requests.Strike(words=first, **self._flags(more))
            case "undo" | "redo" | "restart" | "show":
                seat: dict[str, Any] = {"as_": who or None}
                return requests.KINDS[name](**seat, **self._flags(rest))
            case "pause" | "resume" if not rest:
                return requests.KINDS[name]()
            case "line":
                return requests.Line(text=step.text(rest))
            case "veil":
                return requests.Veil(text=step.text(rest))
            case "handover" if more:
                return requests.Handover(seat=first, player=more)
        raise self._misused()

    def _flags(self, text: str) -> dict[str, Any]:
        """Read `to 9 force`, or `--to 9 --force`."""
        flags: dict[str, Any] = {}
        keys = requests.keys_of(requests.KINDS[self._name])
        words = (word.removeprefix("--") for word in text.lower().replace("=", " ").split())
        for word in words:
            if word in keys and word in _SWITCHES:
                flags[word] = True
            elif (
                word in keys
                and word in _NUMBERED
                and re.fullmatch(r"\d{1,18}", n := next(words, ""))
            ):
                flags[word] = int(n)
            else:
                raise self._misused()
        return flags

    def _misused(self) -> Refused:
        return Refused(f"Expected '{_USAGE[self._name]}'.", "malformed")


def _unescaped(value: str) -> object:
    if value.lower() == "/aloud":
        return ALOUD
    return value[1:] if value.startswith("//") else value


def _prose(lines: list[str]) -> str:
    """Join wrapped lines. A lone `.` parts paragraphs, and a final `\\` keeps a line's break."""
    pieces: list[str] = []
    for line in map(str.strip, lines):
        if line == ".":
            pieces.append("\n\n")
        elif line.endswith("\\"):
            pieces.append(line[:-1].rstrip() + "\n")
        else:
            pieces.append(line + " ")
    return "".join(pieces).replace(" \n", "\n").strip()


def _form(block: list[Line], margin: int) -> dict[str, object]:
    fields: dict[str, list[str]] = {}
    value: list[str] = []
    for line in block:
        if depth(line) > margin:
            value.append(line.text)
        elif not is_comment(line):
            field = _FIELD.match(line.text.strip())
            if not field:
                message = "Expected 'field = value'. To continue a value, indent it further."
                raise BadLine(line, Refused(message, "malformed"))
            if field[1] in fields:
                message = f"The field {brief(field[1])} is given twice. Give it once."
                raise BadLine(line, Refused(message, "malformed"))
            value = fields[field[1]] = [field[2]]
    return {key: _unescaped(_prose(lines)) for key, lines in fields.items()}
