"""A ready-made opening, for any number of players."""

from collections.abc import Iterator

from freeplayer.story import HOST, Story
from turntale import Seat, Setup

_CAST: list[dict[str, object]] = [
    {
        "name": "Maren",
        "origin": "A caravan guard turned off without pay",
        "origin_descriptors": "scarred, knows every well",
        "purpose": "Open the Salt Road to everyone",
        "purpose_descriptors": "stubborn, even-handed",
        "power": "Call the sandstorm",
        "power_descriptors": "under open sky, blinds friend and foe",
    },
    {
        "name": "Tobit",
        "origin": "The Tollmaster's runaway clerk",
        "origin_descriptors": "neat, forgets no figure",
        "purpose": "Repay all that he helped to take",
        "purpose_descriptors": "ashamed, exact",
        "power": "The perfect forgery",
        "power_descriptors": "needs ink and a quiet hour",
    },
    {
        "name": "Old Sefa",
        "origin": "The last of the water-finders",
        "origin_descriptors": "half blind, owed many favours",
        "purpose": "Find an heir to the craft",
        "purpose_descriptors": "choosy, short of time",
        "power": "Wake a dead spring",
        "power_descriptors": "barefoot, where water once ran",
    },
    {
        "name": "Kit",
        "origin": "Born in the queue at the toll gate",
        "origin_descriptors": "small, quick, overlooked",
        "purpose": "See the sea",
        "purpose_descriptors": "restless, trusting",
        "power": "Pass unseen",
        "power_descriptors": "in a crowd, empty-handed",
    },
    {
        "name": "Captain Orrow",
        "origin": "Commander of a garrison that was forgotten",
        "origin_descriptors": "formal, threadbare",
        "purpose": "Find something worth obeying",
        "purpose_descriptors": "doubting, loyal",
        "power": "The old voice of command",
        "power_descriptors": "over anyone who ever wore a uniform",
    },
    {
        "name": "The Drovers' Union",
        "faction": True,
        "origin": "Forty families and their mules",
        "origin_descriptors": "loud, slow to agree",
        "purpose": "Own the road that they walk",
        "purpose_descriptors": "patient, proud",
        "power": "Down tools",
        "power_descriptors": "wherever goods have to move",
    },
]

_STATUS_QUO = (
    "The Tollmaster has chained the only well between the salt flats and the coast, and sells its "
    "water by the cup. Three caravans are camped at his gate, too poor to drink and too dry to "
    "turn back. Tomorrow he starts taking children as surety."
)


def _answers(story: Story) -> Iterator[tuple[Seat, str, object]]:
    yield HOST, "lists", None
    for seat, sheet in zip(story.players, _CAST, strict=False):
        kept = {key: value for key, value in sheet.items() if story.powers or "power" not in key}
        yield seat, "character", kept
    yield HOST, "status_quo", _STATUS_QUO


SALT_ROAD = Setup("salt_road", "The Salt Road: a chained well, and thirsty caravans", _answers)
