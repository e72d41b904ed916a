"""Reading the name before a colon as a character's: `Jack: Sit down.`, `Bo as Guard: Halt!`"""

import re
from typing import NamedTuple

from turntale._basics.matching import find, is_called
from turntale.sessions import Session, Status

_AS = re.compile(r"(.+?) as (.+)", re.IGNORECASE)
_LONGEST_SHORT_ANSWER = 3


class Speaker(NamedTuple):
    seat: str
    voice: str


def speaker(session: Session, status: Status, name: str) -> Speaker | None:
    """Return who speaks in which voice, unless `name` is a player's, or nobody's."""
    players = {seat.id: [seat.player] for seat in status.seats}
    if find(name, players):
        return None
    if (both := _AS.fullmatch(name.strip())) and (seat := find(both[1], players)):
        return Speaker(seat, both[2])
    if any(is_called(each, name) for seat in status.seats for each in seat.characters):
        return Speaker(session.seat(name), name.strip())
    return None


def minor_character(line: str) -> re.Match[str] | None:
    """Split a line such as `Old Bram: Go home.` into a name that no seat has, and its words."""
    found = re.fullmatch(r"(\w+(?: \w+){0,2}): +(.+)", line, re.DOTALL)
    return found if found and found[1].istitle() else None


def is_answer(status: Status, seat: str, words: str) -> bool:
    """Say whether a character's line answers its player's question, as a bid does, or is speech."""
    awaited = [each for each in status.prompts if each.seat == seat and not each.aside]
    is_short = len(words.split()) <= _LONGEST_SHORT_ANSWER and not re.search(r"[.!?…]\W*$", words)
    return any(
        each.secret or not each.kind or (is_short and each.kind not in ("narration", "form"))
        for each in awaited
    )
