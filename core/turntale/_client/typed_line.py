"""The one reader of a typed line, for `play`, plain scripts and the browser's boxes.

    Ana: 4                    a player's words
    Ana (bid): 4              the same, for one prompt
    Maren: Sit down.          a character's words
    Ana as Guard: Halt!       a minor character's
    /undo    Bo: /roll d20    a command, which may be one of the game's actions

Whether words are an answer or narration depends on what is being asked, so the caller decides.
"""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from msgspec import Struct

from turntale._basics.errors import brief
from turntale._basics.matching import find, is_called, normalised
from turntale._basics.splitting import COLON, at_colon, first_word
from turntale._client.linked import AnySession
from turntale._client.queries import Query
from turntale._client.slash import slash_commands
from turntale._verbs.voices import ambiguous_character
from turntale.sessions import Refused, SeatInfo, Status, requests

_AS = re.compile(r"(.+?) as (.+)", re.IGNORECASE)
_WITH_PROMPT = re.compile(r"(.+)[(\uff08]([^(\uff08]*)[)\uff09]")
_ODD_LINE_BREAK = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")
_LONGEST_SHORT_ANSWER, _LONGEST_NAME = 3, 300


class TypedLine(Struct, kw_only=True):
    words: str
    """What follows the name and the command."""
    name: str = ""
    """What stands before its colon. If that is nobody's name, there is no `seat`."""
    seat: str | None = None
    voice: str | None = None
    """The character who speaks, if the name is no player's."""
    is_minor: bool = False
    """Anyone can voice that character. `seat` is whoever brought them in."""
    prompt: str | None = None
    command: str | None = None
    """In lower case, and without its slash."""

    @property
    def has_bare_number(self) -> bool:
        """Whether a number follows the command, as in `/undo 45`."""
        return normalised(first_word(self.words)[0][:_LONGEST_NAME]).isdecimal()


def read_line(text: str, seats: Sequence[SeatInfo] = (), by: str | None = None) -> TypedLine:
    """Take a line apart. Only the players and the characters of `seats` are known by name.

    A line that is known to be `by` one seat can name only that one, or a minor character.
    """
    line = TypedLine(words=text.strip())
    if not is_command(line.words) and (parts := at_colon(line.words)) and parts[0]:
        line.name, line.words = parts
        if len(line.name) <= _LONGEST_NAME and (minor := _minor_called(line.name, seats)):
            line.seat, line.voice, line.is_minor = by or minor[0], minor[1], True
        elif len(line.name) <= _LONGEST_NAME:
            _find_speaker(line, [each for each in seats if by in (None, each.id)])
    if is_command(line.words):
        command, line.words = first_word(line.words)
        line.command = normalised(command[:_LONGEST_NAME]).lower().removeprefix("/")
        line.command = "roll" if line.command == "r" else line.command  # As dice bots have it.
    return line


def _find_speaker(line: TypedLine, seats: Sequence[SeatInfo]) -> None:
    players = {seat.id: [seat.player] for seat in seats}
    seat = find(line.name, players)
    if not seat and (both := _WITH_PROMPT.fullmatch(line.name)):
        line.name, line.prompt = both[1].strip(), both[2].strip()
        seat = find(line.name, players)
    if seat:
        line.seat = seat
    elif (both := _AS.fullmatch(line.name)) and (seat := find(both[1], players)):
        line.seat, line.voice = seat, both[2]
    elif seat := _seat_of_character(line.name, seats):
        line.seat, line.voice = seat, line.name


def _minor_called(name: str, seats: Sequence[SeatInfo]) -> tuple[str, str] | None:
    """Return a minor character's seat and whole name, unless anyone else fits `name` as well."""
    minor = [(seat.id, each) for seat in seats for each in seat.voices]
    others = [each for seat in seats for each in (seat.id, seat.player, *seat.characters)]
    for wholly in (True, False) if minor else ():
        if any(is_called(each, name, wholly=wholly) for each in others):
            return None
        if found := [each for each in minor if is_called(each[1], name, wholly=wholly)]:
            return found[0] if wholly or len(found) == 1 else None
    return None


def _seat_of_character(name: str, seats: Sequence[SeatInfo]) -> str | None:
    def whose(wholly: bool) -> dict[str, str]:
        having = (s for s in seats if any(is_called(c, name, wholly=wholly) for c in s.characters))
        return {seat.id: seat.player for seat in having}

    if len(found := whose(wholly=True) or whose(wholly=False)) > 1:
        raise ambiguous_character(name, found)
    return next(iter(found), None)


def request_in(line: TypedLine, seat: str | None, session: AnySession) -> Query | requests.Request:
    """Return what a line's command asks for, as made by `seat`."""
    name, commands = line.command or "", slash_commands()
    if name in channels_of(session):
        return requests.Say(as_=seat, text=line.words, channel=name)
    if name in commands:
        request = commands[name].read(line.words, seat, line.prompt)
        if isinstance(request, requests.Say) and line.voice:
            return request._in_character(line.voice)
        return request
    if name in (actions := actions_of(session)):
        action = commands["act"]._replace(name=name, arguments="[VALUE]")
        return action.read(f"{name} {line.words}", seat, line.prompt)
    known = [*actions, *channels_of(session), *commands]
    hint = f"Choose from: {', '.join(f'/{each}' for each in known)}. Begin with // to mean /."
    raise no_such_command(name, known, hint)


def check_not_a_command(line: TypedLine, session: AnySession, hint: str) -> None:
    """Refuse to take a verb's command for prose. It could be a whisper, or an anonymous line."""
    if line.command and line.command in {*slash_commands(), *channels_of(session)}:
        raise Refused(f"That looks like a command, so it was not sent. {hint}", "malformed")


def check_no_commands(lines: Sequence[str], session: AnySession) -> None:
    """Refuse a command among lines of prose, where all would read it. It may hold a secret."""
    commands = [
        name for each in lines if is_command(each.strip()) if (name := read_line(each).command)
    ]
    if found := commands and commands_of(session).intersection(commands):
        message = f"/{min(found)} is a command, so nothing was sent."
        raise Refused(f"{message} Send it by itself, in the message box.", "malformed")


def actions_of(session: AnySession) -> list[str]:
    """List the ids of the game's actions, each of which is a command, as in `/roll 2d6`."""
    game = session.about()
    return [each.id for each in game.actions if not each.ruling] if game else []


def channels_of(session: AnySession) -> dict[str, str]:
    """Map the ids of the game's channels to their titles. Each is a command: `/wolves Hello`."""
    game = session.about()
    return game.channels if game else {}


def commands_of(session: AnySession) -> set[str]:
    return {*slash_commands(), *actions_of(session), *channels_of(session)}


def no_such_command(name: str, known: Sequence[str], hint: str) -> Refused:
    """The `hint` is for a name that is like none of the `known`."""
    near = "".join(f"Did you mean /{each}?" for each in get_close_matches(name, known, 1))
    return Refused(f"There is no command {brief('/' + name)}. {near or hint}", "unknown_command")


def is_command(text: str) -> bool:
    start = normalised(text[:8])
    return start.startswith("/") and not start.startswith("//")


def unescaped(words: str) -> str:
    """Words that begin with a slash are typed with two."""
    return words[1:] if words.startswith("//") else words


def looks_like_step(text: str) -> bool:
    return is_command(text.lstrip()) or bool(COLON.search(text))


def check_one_line(text: str) -> None:
    """Refuse what an editor may show as two steps, since the second could be a sealed answer."""
    found = _ODD_LINE_BREAK.search(text := text.strip())
    if found and any(map(looks_like_step, _ODD_LINE_BREAK.split(text)[1:])):
        message = f"This line holds U+{ord(found[0]):04X}, which some editors show as a new line."
        raise Refused(f"{message} Put a real line break there, or a space.", "malformed")


def minor_character(text: str) -> re.Match[str] | None:
    """Split a line such as `Old Bram: Go home.` into a name that no seat has, and its words."""
    found = re.fullmatch(r"(\w+(?: \w+){0,2}): +(.+)", text, re.DOTALL)
    return found if found and found[1].istitle() else None


def is_answer(status: Status, seat: str, words: str) -> bool:
    """Say whether a character's line answers its player's question, as a bid does, or is speech."""
    awaited = [each for each in status.prompts if each.seat == seat and not each.aside]
    is_short = len(words.split()) <= _LONGEST_SHORT_ANSWER and not re.search(r"[.!?…]\W*$", words)
    return any(each.secret or not each.widget or (is_short and each.is_short) for each in awaited)
