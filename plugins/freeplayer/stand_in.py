"""Plays for an absent player: well enough to reach every outcome, and to finish."""

from random import Random

from freeplayer import powers
from freeplayer.story import HIGHEST_BID, JOURNEY, LOWEST_BID, Story, Tactic
from turntale import SKIP, WAIT, Prompt, Seat

CHALLENGES = 8
"""How long a story the stand-in tells."""

_NAMES = ["Ansel", "Brisa", "Corvin", "Dagny", "Emeric", "Fen"]
_ORIGINS = ["Deserter", "Foundling", "Last of the guild", "Heir to a ruin"]
_PURPOSES = ["Go home", "Clear a name", "Break the siege", "Pay an old debt"]
_POWERS = ["Second sight", "A voice that stills water", "The last word", "Stone skin"]


def stand_in(story: Story, seat: Seat, prompt: Prompt[object], random: Random) -> object:
    match prompt.key:
        case "lists":
            return _ideas(story)
        case "character":
            who = {
                "name": _NAMES[int(seat.removeprefix("player")) - 1],
                "faction": random.random() < 0.15,
            }
            return who | _journey(random) | _power(story, random, 0.7)
        case "challenge":
            is_armed = story.powers and powers.ready(seat, story).options
            declared = {"power": None} if is_armed and random.random() < 0.8 else {}
            return declared if story.challenges < CHALLENGES else SKIP
        case "give_up" | "withdraw" | "condition" if random.random() < 0.7:
            return WAIT
        case "close":
            return WAIT if story.challenges < CHALLENGES else "And there the telling stops."
        case "scope":
            return random.choice([6, 6, 12, 12, 18])
        case "pattern":
            tactic = random.choice(list(Tactic)).value
            return {"tactic": tactic, "start": random.randint(LOWEST_BID, HIGHEST_BID)}
        case "advance":
            return {"character": _furthest(story)} | _power(story, random, 0.2)
        case "new_chapter":
            return _journey(random)
    return None


def _ideas(story: Story) -> object:
    given = len(story.lists.get("origin", ()))
    if given >= 2:
        return SKIP
    ideas = {"origin": _ORIGINS[given], "purpose": _PURPOSES[given]}
    return ideas | {"power": _POWERS[given]} if story.powers else ideas


def _journey(random: Random) -> dict[str, str]:
    return {"origin": random.choice(_ORIGINS), "purpose": random.choice(_PURPOSES)}


def _power(story: Story, random: Random, chance: float) -> dict[str, str | None]:
    if not story.powers:
        return {}
    if random.random() < chance:
        return {"power": random.choice(_POWERS)}
    return {"power": None, "power_descriptors": None}


def _furthest(story: Story) -> Seat:
    """Favour one Journey, so that a short story can still reach a new Chapter."""
    steps = {seat: each.step for seat, each in story.characters.items() if each.step < JOURNEY}
    return max(steps, key=steps.__getitem__)
