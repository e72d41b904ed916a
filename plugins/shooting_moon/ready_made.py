"""Two openings that are already written, for a table that wants to begin with the first turn."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from shooting_moon.setup import CIRCUMSTANCES, belonging_choosers, pairs_each
from shooting_moon.sheet import BELONGINGS, BELOVED, SUITOR1, SUITOR2, SUITORS, Romance, rival
from turntale import Seat, Setup

Answers = Iterator[tuple[Seat, str, object]]


class Suitor(NamedTuple):
    name: str
    description: str
    traits: list[tuple[str, str]]
    """A trait and its "but" for each of the first four Attributes. Three players use three."""
    belongings: tuple[str, str, str]
    conflict: str


class Opening(NamedTuple):
    """Suitor 1 has the synonyms of the first and third Attributes, and Suitor 2 the others."""

    setting: str
    beloved: tuple[str, str]
    attributes: list[str]
    circumstances: tuple[str, str, str]
    place: str
    suitors: dict[Seat, Suitor]
    world: list[str]
    """A word to link to each Suitor's Place, and one for the Beloved's."""
    prize: str

    def answers(self, state: Romance) -> Answers:
        yield from _agreed(state.seats, "setting", self.setting)
        for seat, attribute in zip(cycle(state.seats), self.attributes):
            yield seat, "attribute", attribute
        yield from self._pairs(state)
        yield from self._buts(state)
        yield from self._characters(state)
        if state.three_players:
            yield BELOVED, "place", self.place
        for number, (seat, word) in enumerate(zip(state.seats, self.world, strict=False), 1):
            yield seat, "world", {"word": word, "links": [f"world.{number}"]}
        yield from _agreed(SUITORS, "prize", self.prize)

    def _pairs(self, state: Romance) -> Answers:
        writers = state.seats * pairs_each(state)
        for place, (seat, alike) in enumerate(zip(writers, cycle(SUITORS))):
            synonym, antonym = (self.suitors[s].traits[place][0] for s in (alike, rival(alike)))
            pair = {"attribute": f"{BELOVED}.{place + 1}", "synonym": synonym, "antonym": antonym}
            yield seat, "pair", pair
        yield SUITOR1, "assign", "synonym.1"
        yield SUITOR2, "assign", "synonym.2"
        if state.three_players:
            yield BELOVED, "assign", "synonym.3"
        else:
            yield SUITOR1, "assign", "antonym.3"
            yield SUITOR2, "assign", "antonym.4"

    def _buts(self, state: Romance) -> Answers:
        for place in range(len(state.seats) * pairs_each(state)):
            for seat in SUITORS:
                suitor = rival(seat) if place % 2 else seat
                author = BELOVED if state.three_players and place == 2 else seat
                but = self.suitors[suitor].traits[place][1]
                yield author, "but", {"trait": f"{suitor}.{place + 1}", "but": but}

    def _characters(self, state: Romance) -> Answers:
        for seat, text in zip(state.seats, self.circumstances, strict=False):
            yield seat, CIRCUMSTANCES[seat].key, text
        for id_, suitor in self.suitors.items():
            choosers = belonging_choosers(state, id_)
            for seat, kind, text in zip(choosers, BELONGINGS, suitor.belongings, strict=True):
                yield seat, "belonging", {"kind": kind.value, "text": text}
        for seat, suitor in self.suitors.items():
            yield seat, "conflict", suitor.conflict
        for seat, suitor in self.suitors.items():
            yield seat, "name", {"name": suitor.name, "description": suitor.description}
        name, description = self.beloved
        namers = [BELOVED] if state.three_players else SUITORS
        yield from _agreed(namers, "name", {"name": name, "description": description})


def _agreed(seats: Sequence[Seat], key: str, proposal: object) -> Answers:
    yield seats[0], key, proposal
    for seat in seats[1:]:
        yield seat, "agree", True


LIGHTHOUSE = Opening(
    setting="Gannet Rock, a fishing island, in the last autumn before its lighthouse is closed",
    beloved=("Maren", "She has kept the light alone for six years, and never once let it fail."),
    attributes=[
        "steadfast",
        "plain-spoken",
        "fearless",
        "learned",
        "weather-wise",
        "a fine singer",
    ],
    circumstances=(
        "her fiancé has written to say that he is not coming back",
        "the Harbour Board means to put out the light at midwinter",
        "to light the lamp for another fifty years",
    ),
    place="the lamp room",
    suitors={
        SUITOR1: Suitor(
            name="Tobias",
            description="He runs the ferry, and finds a reason to call at the Rock every day.",
            traits=[
                ("loyal", "to too many people"),
                ("tongue-tied", "eloquent on paper"),
                ("bold", "only at sea"),
                ("unschooled", "forgets nothing"),
            ],
            belongings=("his aunt Gudrun", "the ferry landing", "a dented accordion"),
            conflict="he owes the Harbour Board more than his boat is worth",
        ),
        SUITOR2: Suitor(
            name="Isaude",
            description="She came from the mainland for a week, with good boots, and has not left.",
            traits=[
                ("restless", "tired of leaving"),
                ("blunt", "quick to apologise"),
                ("timid", "curious past all sense"),
                ("bookish", "good with engines"),
            ],
            belongings=("Commissioner Pell", "the Cormorant Inn", "a brass spyglass"),
            conflict="she was sent to write the report that will close the light",
        ),
    },
    world=["the tide race", "the gossips' table", "the cracked lens"],
    prize="to be asked to stay the winter on the Rock",
)

NIGHT_MARKET = Opening(
    setting="The night market of a ship that has been two centuries on its way to another star",
    beloved=("Juno", "They tend the last real orchard, and smell of rain that nobody has seen."),
    attributes=["generous", "patient", "honest", "graceful", "green-fingered", "well connected"],
    circumstances=(
        "they have just been released from a marriage lottery",
        "the Quartermaster wants the orchard's water for the engines",
        "to plant a pear tree under an open sky",
    ),
    place="the orchard deck",
    suitors={
        SUITOR1: Suitor(
            name="Okoro",
            description="He sells noodles to all three shifts, and knows everyone's troubles.",
            traits=[
                ("open-handed", "keeps count"),
                ("hasty", "a slow cook"),
                ("candid", "never about himself"),
                ("clumsy", "lucky"),
            ],
            belongings=("his daughter Bisi", "the noodle stall", "a jar of true pepper"),
            conflict="his broth is made with water stolen from the orchard",
        ),
        SUITOR2: Suitor(
            name="Vesna",
            description="She patches the hull, and is happier outside the ship than in it.",
            traits=[
                ("thrifty", "bets on anything"),
                ("unhurried", "never late"),
                ("sly", "blushes"),
                ("light-footed", "only without gravity"),
            ],
            belongings=("the Quartermaster, her mother", "Airlock Nine", "an heirloom spacesuit"),
            conflict="she has seen the new world through a scope, and it has no soil",
        ),
    },
    world=["the ration inspectors", "a slow leak", "the last bees"],
    prize="a share in the first pear of the season",
)

SETUPS = [
    Setup("lighthouse", "The last autumn of a lighthouse", LIGHTHOUSE.answers),
    Setup("night_market", "A night market between the stars", NIGHT_MARKET.answers),
]
