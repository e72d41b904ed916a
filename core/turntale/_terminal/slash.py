"""The slash commands that make moves. Plain scripts and `play` both read them here."""

import re
from typing import Any, NamedTuple

from turntale._basics.matching import loose, normalised
from turntale.sessions import Refused, requests


class Usage(NamedTuple):
    arguments: str
    help: str
    needs_seat: bool = False


COMMANDS = {
    "skip": Usage("", "Leave out something optional", True),
    "aloud": Usage("[NOTE]", "Say that a passage was told out loud, or jot it down", True),
    "auto": Usage("", "Let the stand-in answer this once", True),
    "say": Usage("TEXT", "Add to the story", True),
    "voice": Usage("CHARACTER: TEXT", "Speak as a character, such as a minor one", True),
    "ooc": Usage("TEXT", "Talk outside the story", True),
    "whisper": Usage("PLAYERS: TEXT", "Talk to some players alone", True),
    "set": Usage("NAME = VALUE", "Change a sheet; + adds, and - takes away", True),
    "act": Usage("ACTION [VALUE]", "Do something that the game allows at any time", True),
    "amend": Usage("WORDS TEXT", "Correct a text", True),
    "edit": Usage('HOW ["WORDS"] [TEXT]', "Title the story, or change or add a passage", True),
    "strike": Usage("WORDS yes", "Destroy a text for good; nobody is named"),
    "undo": Usage("[to MOVE] [force] [expect MOVE]", "Take back the last move, or all after MOVE"),
    "redo": Usage("[to MOVE] [expect MOVE]", "Bring back what was undone"),
    "restart": Usage("[skip]", "Begin this turn afresh, or skip it"),
    "pause": Usage("", "Stop play, with no name and no reason"),
    "resume": Usage("", "Go on after a pause"),
    "line": Usage("TEXT", "Leave a topic out of the story"),
    "veil": Usage("TEXT", "Keep a topic off screen"),
    "handover": Usage("SEAT PLAYER", "Give a seat to someone else"),
    "bot": Usage("SEAT [off|once]", "Give a seat to the stand-in, or take it back"),
    "join": Usage("PLAYER", "Seat a newcomer, or someone who left"),
    "leave": Usage("", "Give up your place for now", True),
    "whispers": Usage("on|off", "Allow whispers at this table, or not"),
    "tick": Usage("[early]", "End a time limit that is due, or end it early"),
}
COLON = re.compile("[:\N{FULLWIDTH COLON}]")
_QUOTED = re.compile(r'["“]([^"”]+)["”]\s*(.*)', re.DOTALL)
_CHANGE = re.compile(r"(.+?)(?:\s*([=\uff1d])|\s+([-+\u2212–])|\s+(?=\d+$))\s*(.*)", re.DOTALL)
_WAYS = {"=": "value", "+": "add", "-": "remove"}
_NUMBER = re.compile(r"\d{1,18}")
_ODD_LINE_BREAK = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")


def is_command(line: str) -> bool:
    start = normalised(line[:8])
    return start.startswith("/") and not start.startswith("//")


def command_in(line: str) -> tuple[str, str]:
    """Split a line that `is_command` into the command's name, and the rest as it was typed."""
    name, rest = first_word(line)
    return normalised(name).lower().removeprefix("/"), rest


def looks_like_step(line: str) -> bool:
    return is_command(line.lstrip()) or bool(COLON.search(line))


def check_one_line(line: str) -> None:
    """Refuse what an editor may show as two steps, since the second could be a sealed answer."""
    found = _ODD_LINE_BREAK.search(line := line.strip())
    if found and any(map(looks_like_step, _ODD_LINE_BREAK.split(line)[1:])):
        message = f"This line holds U+{ord(found[0]):04X}, which some editors show as a new line."
        raise Refused(f"{message} Put a real line break there, or a space.", "malformed")


def first_word(line: str) -> tuple[str, str]:
    """Split a line into its first word and the rest. Either may be empty."""
    first, rest, *_ = *line.split(maxsplit=1), "", ""
    return first, rest


def request_of(
    name: str, rest: str, seat: str | None = None, prompt: str | None = None
) -> requests.Request:
    """Read `/name rest`. A text or a value that is left off is empty, for the caller to supply."""
    arguments, _, needs_seat = COMMANDS[name]
    usage = f"{'NAME: ' * needs_seat}/{name} {arguments}".strip()
    first, more = first_word(rest)
    match name:
        case _ if (needs_seat and not seat) or (rest and not arguments):
            pass
        case "aloud" if rest:
            return requests.Answer(as_=seat, prompt=prompt, value=rest)
        case "skip" | "aloud" | "auto":
            way: dict[str, Any] = {name: True}
            return requests.Answer(as_=seat, prompt=prompt, **way)
        case _ if prompt:
            pass
        case "say" | "ooc":
            return requests.Say(as_=seat, text=rest, ooc=name == "ooc")
        case "voice" if COLON.search(rest):
            voice, text = (each.strip() for each in COLON.split(rest, maxsplit=1))
            return requests.Say(as_=seat, text=text, voice=voice)
        case "whisper" if COLON.search(rest):
            whom, text = (each.strip() for each in COLON.split(rest, maxsplit=1))
            return requests.Say(as_=seat, text=text, to=whom.split(","))
        case "set" if change := _CHANGE.fullmatch(rest):
            way = {_WAYS[normalised(change[2] or change[3] or "=")]: change[4]}
            return requests.Set(as_=seat, name=change[1], **way)
        case "join" if rest:
            return requests.Join(player=rest)
        case "leave":
            return requests.Leave(as_=seat)
        case "whispers" if loose(rest) in ("on", "off"):
            return requests.Whispers(as_=seat, on=loose(rest) == "on")
        case "tick":
            return requests.Tick(**flags_of(rest, usage, "early"))
        case "amend" if quoted := _QUOTED.fullmatch(rest):
            return requests.Amend(as_=seat, words=quoted[1], text=quoted[2])
        case "edit":
            return _edit(seat, loose(first), more)
        case "act" if first:
            return requests.Act(as_=seat, action=normalised(first).rstrip(":"), value=more)
        case "amend" if first:
            return requests.Amend(as_=seat, words=first, text=more)
        case "strike" if first:
            return requests.Strike(words=first, **flags_of(more, usage, "yes"))
        case "undo" | "redo":
            rest = f"to {rest}" if _NUMBER.fullmatch(first) else rest
            flags = flags_of(rest, usage, "to=", "force", "expect=")
            return (requests.Undo if name == "undo" else requests.Redo)(as_=seat, **flags)
        case "restart":
            return requests.Restart(as_=seat, **flags_of(rest, usage, "skip"))
        case "pause" | "resume":
            return requests.Pause() if name == "pause" else requests.Resume()
        case "line" | "veil":
            return (requests.Line if name == "line" else requests.Veil)(text=rest)
        case "bot" if rest:
            *whose, how = rest.rsplit(maxsplit=1)
            if whose and (how := loose(how)) in ("on", "off", "once"):
                return requests.Bot(seat=whose[0], on=how != "off", once=how == "once")
            return requests.Bot(seat=rest)
        case "handover" if more:
            return requests.Handover(seat=first, player=more)
    raise Refused(f"Expected '{usage}'.", "malformed")


def _edit(seat: str | None, how: str, rest: str) -> requests.Edit:
    """Several words that name a passage go in quotes, if a text follows them."""
    quoted = _QUOTED.fullmatch(rest)
    passage, text = quoted.groups() if quoted else first_word(rest)
    given: dict[str, Any]
    if how in ("title", "epilogue", "hide"):
        given = {how: passage if how != "epilogue" and quoted and not text else rest}
    elif how in ("chapter", "reword", "after"):
        given = {how: passage, "text": text}
    elif how == "revert" and _NUMBER.fullmatch(rest):
        given = {how: int(rest)}
    else:
        ways = 'title TEXT, epilogue TEXT, hide WORDS, revert MOVE, or "WORDS" TEXT after one of'
        raise Refused(f"/edit takes {ways} chapter, reword and after.", "malformed")
    return requests.Edit(as_=seat, **given)


def flags_of(text: str, usage: str, *allowed: str) -> dict[str, Any]:
    """Read `to 9 force`, or `--to 9 --force`. A flag that ends in `=` takes a move's number."""
    flags: dict[str, Any] = {}
    words = (word.removeprefix("--") for word in normalised(text).lower().replace("=", " ").split())
    for word in words:
        if word in allowed:
            flags[word] = True
        elif f"{word}=" in allowed and _NUMBER.fullmatch(number := next(words, "")):
            flags[word] = int(number)
        else:
            raise Refused(f"Expected '{usage}'.", "malformed")
    return flags
