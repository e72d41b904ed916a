"""Checks on the names of players, sessions and requests."""

import unicodedata
from collections.abc import Mapping

from turntale._basics import limits
from turntale._basics.errors import Refused, brief
from turntale._basics.marks import CLOSE, OPEN
from turntale._basics.matching import is_blank, loose
from turntale._game.models import Seat

_UNFIT_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}


def checked_name(name: object, what: str) -> str:
    """Return a name without its outer spaces, or refuse one that would not print on a line."""
    if not isinstance(name, str) or not name.strip():
        raise Refused(f"The {what} is empty. Give it a character or more.", "invalid_value")
    name = name.strip()
    if len(name) > limits.NAME:
        message = f"The {what} has {len(name):,} characters, and the limit is {limits.NAME}."
        raise Refused(message, "too_long")
    for character in name:
        if character in (OPEN, CLOSE) or unicodedata.category(character) in _UNFIT_CATEGORIES:
            code = f"U+{ord(character):04X}"
            message = f"The {what} {brief(name)} holds {code}, which is not printable. Remove it."
            raise Refused(message, "invalid_value")
    return name


def checked_player(name: object, seat: Seat, players: Mapping[Seat, str]) -> str:
    """Return a name for the player of `seat` that could not be taken for anyone else."""
    name = checked_name(name, "player's name")
    if is_blank(name):
        raise Refused("The player's name would show as nothing. Type a name.", "invalid_value")
    for other, their_name in players.items():
        if other != seat and loose(name) in (loose(other), loose(their_name)):
            whose = "a seat" if loose(name) == loose(other) else "another player"
            message = f"{brief(name)} is the name of {whose} at this table. Choose another name."
            raise Refused(message, "name_taken")
    return name
