"""The shared character sheet and the World: all that the game remembers."""

from enum import StrEnum
from typing import Final

from turntale import Model, Seat, State, Words

SUITOR1: Final = "suitor1"
SUITOR2: Final = "suitor2"
BELOVED: Final = "beloved"
SUITORS: Final = (SUITOR1, SUITOR2)
CHARACTERS: Final = (*SUITORS, BELOVED)
"""A character has the id of its seat. With two players the Beloved is a character with no seat."""

ROLES: Final = {SUITOR1: "Suitor 1", SUITOR2: "Suitor 2", BELOVED: "the Beloved"}


def rival(suitor: Seat) -> Seat:
    return SUITOR2 if suitor == SUITOR1 else SUITOR1


class Compare(StrEnum):
    COUNT = "count"
    HIGHEST = "highest"
    SORTED = "sorted"


class SecondPool(StrEnum):
    ALONE = "alone"
    ADDED = "added"


class Agreement(StrEnum):
    FRIENDLY = "friendly"
    HARDCORE = "hardcore"
    BOTH = "both"


class Consent(StrEnum):
    ASKED = "asked"
    GIVEN = "given"


class Finale(StrEnum):
    POOLS = "pools"
    SUCCESSES = "successes"


class TraitKind(StrEnum):
    """The part of the sheet that a trait is written in."""

    ATTRIBUTE = "attribute"
    SYNONYM = "synonym"
    ANTONYM = "antonym"
    OPPORTUNITY = "opportunity"
    OBSTACLE = "obstacle"
    DREAM = "dream"
    PERSON = "person"
    PLACE = "place"
    THING = "thing"
    CONFLICT = "conflict"
    GAINED = "gained"


HALVES: Final = (TraitKind.SYNONYM, TraitKind.ANTONYM)
BELONGINGS: Final = (TraitKind.PERSON, TraitKind.PLACE, TraitKind.THING)
SPECIAL: Final = (TraitKind.CONFLICT, TraitKind.OBSTACLE, TraitKind.DREAM)
"""What the rules always name on its own: "a character's traits" does not take these in."""
_NUMBERED: Final = (TraitKind.ATTRIBUTE, *HALVES, TraitKind.GAINED)


class ResponseKind(StrEnum):
    """The first two belong to a Suitor's turn, and the other six to the Beloved's."""

    OWN = "own"
    FOR_PARTNER = "for_partner"
    TRAIT = "trait"
    CONFLICT = "conflict"
    COMPLICATION = "complication"
    FLIRTATION = "flirtation"
    SUGGESTION = "suggestion"
    SACRIFICE = "sacrifice"


class But(Model):
    text: Words
    author: Seat


class Trait(Model):
    id: str
    character: Seat
    kind: TraitKind
    text: Words
    author: Seat
    but: But | None = None
    crossed_out: bool = False

    @property
    def label(self) -> str:
        return f"{self.text} but {self.but.text}" if self.but else self.text


class Pair(Model):
    """A synonym and an antonym of one Attribute, on scrap paper until they are assigned."""

    attribute: str
    synonym: Words
    antonym: Words
    author: Seat
    assigned: bool = False


class Character(Model):
    name: Words | None = None
    description: Words | None = None
    points: int = 0
    described: int = 0
    """How many of the dice for this character's Goal have had their element in the climax."""


class WorldWord(Model):
    text: Words
    author: Seat
    links: list[str] = []


class Response(Model):
    seat: Seat
    kind: ResponseKind


class Scene(Model):
    """The turn in play. Before the first and after the last, it has no seat."""

    seat: Seat | None = None
    location: str | None = None
    hurdle: str | None = None
    """The id of the element that the Hurdle draws on."""
    stake: Words | None = None
    """The trait that the active Suitor gains on a loss."""
    level: int | None = None
    dice: dict[Seat, int] = {}
    responses: list[Response] = []
    scored: bool = False


class Romance(State):
    compare: Compare = Compare.COUNT
    second_pool: SecondPool = SecondPool.ALONE
    agreement: Agreement = Agreement.FRIENDLY
    finale: Finale = Finale.POOLS
    consent: Consent = Consent.ASKED
    telling: bool = False

    setting: Words | None = None
    prize: Words | None = None
    characters: dict[Seat, Character] = {character: Character() for character in CHARACTERS}
    traits: dict[str, Trait] = {}
    pairs: list[Pair] = []
    world: dict[str, WorldWord] = {}

    turn: int = 0
    """The number of the turn in play, from 1."""
    scene: Scene = Scene()
    decided: bool = False
    winner: Seat | None = None

    @property
    def three_players(self) -> bool:
        return BELOVED in self.seats

    def side(self, suitor: Seat) -> list[Seat]:
        """The seats that roll together in this Suitor's turn."""
        return [suitor, BELOVED] if self.three_players else [suitor]

    def name(self, character: Seat) -> str:
        return self.characters[character].name or ROLES[character]

    def written(self, character: Seat, *kinds: TraitKind) -> list[Trait]:
        """What stands in some parts of a character's sheet, crossed out or not."""
        return [t for t in self.traits.values() if t.character == character and t.kind in kinds]

    def standing(self, character: Seat, *kinds: TraitKind) -> list[Trait]:
        """What stands in some parts of a character's sheet, and is not crossed out."""
        return [trait for trait in self.written(character, *kinds) if not trait.crossed_out]

    def traits_of(self, character: Seat) -> list[Trait]:
        """What the rules mean by a character's traits."""
        return self.standing(character, *(kind for kind in TraitKind if kind not in SPECIAL))

    def label(self, element: str) -> str:
        """The words that an element's id stands for: a trait, a name, a word, or itself."""
        if element in self.characters:
            return self.name(element)
        if element in self.traits:
            return self.traits[element].label
        return self.world[element].text if element in self.world else element

    def presumed(self, *seats: Seat) -> tuple[Seat, ...]:
        """Those of some seats whose consent is taken as given."""
        return seats if self.consent is Consent.GIVEN else ()

    def has_scored(self, turn: int) -> bool:
        """Whether this turn's points are given. Playing it afresh would then give them twice."""
        return turn == self.turn and self.scene.scored

    def round_of(self, turn: int) -> int:
        return (turn - 1) // len(self.seats) + 1

    def write(self, character: Seat, kind: TraitKind, text: Words, author: Seat) -> None:
        """Put a trait on the sheet, under an id such as `suitor1.4` or `suitor1.person`."""
        part = len(self.written(character, *_NUMBERED)) + 1 if kind in _NUMBERED else kind
        id_ = f"{character}.{part}"
        self.traits[id_] = Trait(id=id_, character=character, kind=kind, text=text, author=author)
