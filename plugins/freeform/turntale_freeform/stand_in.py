"""How an absent player plays: they answer what is asked, and never end or reorder the game."""

from random import Random

from turntale import WAIT, Prompt, Seat
from turntale_freeform.state import Campaign

_LEFT_TO_OTHERS = ("end", "order", "thing", "reveal", "gm")


def play_for_absentee(
    state: Campaign, seat: Seat, prompt: Prompt[object], random: Random
) -> object:
    if prompt.key == "move":
        return {"outcomes": None}
    return WAIT if prompt.key in _LEFT_TO_OTHERS else None
