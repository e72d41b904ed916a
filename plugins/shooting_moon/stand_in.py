"""Answers for an absent player. What is not chosen here is left to chance."""

from random import Random

from shooting_moon.sheet import BELOVED, SUITOR1, SUITOR2, Romance
from turntale import Prompt, Seat

# Each character draws on a list of their own, so that no two share a name.
_NAMES = {
    SUITOR1: ("Anselm", "Bruna", "Caspar", "Dilys"),
    SUITOR2: ("Emeka", "Freya", "Gaspard", "Hana"),
    BELOVED: ("Ilse", "Jory", "Kesi", "Lucan"),
}
_CHANCE_OF_YES = 0.85


def stand_in(state: Romance, seat: Seat, prompt: Prompt[object], random: Random) -> object:
    """Give characters real names, and go along with most of what the others propose."""
    match prompt.key:
        case "name":
            character = BELOVED if state.characters[seat].name else seat
            return {"name": random.choice(_NAMES[character])}
        case "agree":
            return random.random() < _CHANCE_OF_YES
    return None
