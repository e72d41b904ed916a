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
    """Give characters real names, mostly speak for one's own, and go along with the others."""
    match prompt.key:
        case "name":
            character = BELOVED if state.characters[seat].name else seat
            return {"name": random.choice(_NAMES[character])}
        case "agree":
            return random.random() < _CHANCE_OF_YES
        case "response" if state.three_players:
            return {"for_partner": random.random() < 0.25}
        case "new_word" | "world" if state.world:
            return {"links": [random.choice(list(state.world))]}
    return None
