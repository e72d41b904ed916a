"""Two ready-made setups, each of which plays everything up to the Troops' first move."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from mymf.pieces import KINGS, LEADERS, QUEENS, TROOPS
from mymf.setup import FORCES
from mymf.state import War
from mymf.truths import FIRST_TRUTHS
from turntale import Seat, Setup

Answers: TypeAlias = Iterator[tuple[Seat, str, object]]


class Side(NamedTuple):
    """Names with their descriptions, the forces in the order of their form; then the Truths."""

    leader: tuple[str, str]
    forces: list[tuple[str, str]]
    leader_truths: list[str]
    queen_truths: list[str]


class Opening(NamedTuple):
    genre: str
    sides: tuple[Side, Side]
    stakes: str
    battlefield: str
    layout: str
    moment: str

    def answers(self, war: War) -> Answers:
        sides = dict(zip(LEADERS, self.sides, strict=True))
        yield from _agreed("genre", self.genre)
        for seat, side in sides.items():
            yield seat, "leader", {"name": side.leader[0], "description": side.leader[1]}
        for side in self.sides:
            form: dict[str, str] = {}
            for field, (name, description) in zip(FORCES, side.forces, strict=True):
                form |= {field: name, f"{field}_description": description}
            yield TROOPS, "forces", form
        truths = {KINGS[seat]: iter(side.leader_truths) for seat, side in sides.items()}
        truths |= {QUEENS[seat]: iter(side.queen_truths) for seat, side in sides.items()}
        for giver, holder in FIRST_TRUTHS:
            yield giver, "truth", next(truths[holder])
        yield from _agreed("stakes", self.stakes)
        yield TROOPS, "battlefield", self.battlefield
        yield TROOPS, "layout", self.layout
        yield TROOPS, "adjust", None
        yield TROOPS, "moment", self.moment


def _agreed(key: str, proposal: str) -> Answers:
    yield TROOPS, key, proposal
    for leader in LEADERS:
        yield leader, "agree", True


_SALT_CROWN = Opening(
    genre="Low fantasy",
    sides=(
        Side(
            ("Maren Voss", "Small and grey, she wears the Regent's chain over a ferryman's coat."),
            [
                ("Ilse", "Maren's younger sister, who commands the vanguard."),
                ("Father Odo", "The tutor who taught both Leaders their letters."),
                ("Corvin", "Maren's treasurer, and her oldest friend."),
                ("Big Hanne", "The smith who held Eel Bridge alone."),
                ("Tam Heron", "An archer who hunts the marsh on stilts."),
                ("the Dyke Wardens", "Veterans of three floods and two wars."),
                ("the Ferry Levy", "Boatmen with poles and borrowed helmets."),
            ],
            [
                "Maren has never broken her word.",
                "Maren can read any tide.",
                "Maren asks nobody for help.",
                "Maren still carries Edric's letters.",
                "Maren counts lives as she counts coins.",
            ],
            [
                "Ilse obeys her sister in all things.",
                "Ilse has never been unhorsed.",
                "Ilse once loved Edric.",
            ],
        ),
        Side(
            ("Edric Thole", "Tall and stooped, he has salt burns on both hands and a ready laugh."),
            [
                ("Sabeth", "Edric's wife, who began the rising."),
                ("Old Wick", "The foreman who raised Edric."),
                ("Lady Anselm", "A judge who gave up her seat to follow him."),
                ("Gull", "A smuggler who knows every channel."),
                ("Brother Ash", "A monk with a cartload of black powder."),
                ("the White Riders", "Deserters from the crown's own horse."),
                ("the Panners", "Salt workers, armed with their rakes."),
            ],
            [
                "Edric leaves nobody behind.",
                "Edric can win over any crowd.",
                "Edric has vowed never to kneel again.",
                "Edric cannot lie to Maren.",
                "Edric is afraid of deep water.",
            ],
            [
                "Sabeth forgives nothing.",
                "Sabeth always has a way out.",
                "Sabeth would give her life for the rising.",
            ],
        ),
    ),
    stakes="The rule of the Salt Coast, and the lot of all who work it.",
    battlefield="The tidal flats below Carrow, three miles of shining mud crossed by one causeway.",
    layout="lines",
    moment="Dawn, and the tide is out. In six hours the sea will cover all that the armies stand "
    "on. Both know it, and neither has sounded a retreat.",
)

_LAST_LIGHT = Opening(
    genre="Space opera",
    sides=(
        Side(
            ("Warden Okoro", "Broad and slow of speech, she has a star map inked on her scalp."),
            [
                ("Juno", "Okoro's daughter, captain of the carrier Patience."),
                ("Archivist Bell", "The station's mind, and Okoro's confessor."),
                ("Doctor Imre", "The surgeon who rebuilt her heart."),
                ("the Anvil", "A mining rig that has been taught to throw mountains."),
                ("Kestrel Nine", "The last ace of the old war."),
                ("the Lamplighters", "Pilots who fly closest to the star."),
                ("the Dock Militia", "Tugs and shuttles with guns welded on."),
            ],
            [
                "Okoro has never left her post.",
                "Okoro knows every soul aboard by name.",
                "Okoro never fires first.",
                "Okoro taught Sayle all that he knows.",
                "Okoro hides how fast the star is failing.",
            ],
            [
                "Juno can outfly anyone alive.",
                "Juno tells her mother everything.",
                "Juno longs to see another sun.",
            ],
        ),
        Side(
            ("Admiral Sayle", "Thin and sleepless, he wears a cadet's jacket with no insignia."),
            [
                ("Vesper", "Sayle's twin, wired into the helm of the ark."),
                ("Navigator Quill", "The friend who plotted the way out."),
                ("Mother Tace", "The preacher who made his plan a faith."),
                ("the Long Goodbye", "A dreadnought crewed by the bereaved."),
                ("Captain Rusk", "A pirate, paid in berths for her children."),
                ("the Outriders", "Scouts who have been beyond the dark."),
                ("the Pilgrim Ships", "Patched freighters, full of families."),
            ],
            [
                "Sayle's calculations are never wrong.",
                "Sayle never looks back.",
                "Sayle has sworn to save every child.",
                "Sayle still wants Okoro's blessing.",
                "Sayle trusts nobody but Vesper.",
            ],
            [
                "Vesper feels whatever the ark feels.",
                "Vesper has never shown mercy.",
                "Vesper doubts that the new world exists.",
            ],
        ),
    ),
    stakes="The last fuel of a dying star, and the future of the people who live by its light.",
    battlefield="Lantern Station, a ring of mirrors and gardens around a sun the colour of rust.",
    layout="siege",
    moment="The pilgrim fleet has closed its circle. On an open channel Sayle asks once more for "
    "the fuel, and all over the station people stop to hear the answer.",
)

SETUPS = [
    Setup("salt_crown", "The Salt Crown: a regent and a rebel at low tide", _SALT_CROWN.answers),
    Setup("last_light", "Last Light: a teacher, her pupil and a dying star", _LAST_LIGHT.answers),
]
