"""How an absent player plays: they answer their cards, and leave the rest to the others."""

from random import Random

from turntale import WAIT, Prompt, Seat
from turntale_cards.state import Spread

_OWN_QUESTIONS = ("answer", "next", "character", "reply", "response", "roll")
_ENOUGH = 12
"""After so many answers, it ends a game that would go on for ever."""


def play_for_absentee(spread: Spread, seat: Seat, prompt: Prompt[object], random: Random) -> object:
    if prompt.key == "ending" and spread.turn().repeats and spread.answered >= _ENOUGH:
        return True
    return None if prompt.key in _OWN_QUESTIONS else WAIT
