"""What every layout comes to: cards, and a list of turns that says how each is found."""

from enum import StrEnum, auto

from turntale import Choice, Model, Option, Picture

SEATS = {f"player{n}": f"Player {n}" for n in range(1, 9)}
_GLIMPSE = 60


def glimpse(text: str) -> str:
    line = " ".join(text.replace("\n\n", " / ").split())
    return line[:_GLIMPSE] + "…" * (len(line) > _GLIMPSE)


class Layout(StrEnum):
    AUTO = auto()
    PLAIN = auto()
    COLUMNS = auto()
    SHUFFLED = auto()
    PHASES = auto()
    SLOT_MACHINE = auto()
    GENERATOR = auto()
    SECRETS = auto()
    TIMED = auto()
    MONSTER = auto()
    HEXFLOWER = auto()
    HEXMAP = auto()


LAYOUT = Choice(
    "layout",
    "How is the sheet laid out?",
    [
        Option(Layout.AUTO, "Work it out"),
        Option(Layout.PLAIN, "Plain", "One column of prompts, or our template's headers"),
        Option(Layout.COLUMNS, "Columns", "Each column is a deck, under its name"),
        Option(Layout.SHUFFLED, "Shuffled", "Numbered decks, one after another"),
        Option(Layout.PHASES, "Phases", "Each round draws a card from every column in turn"),
        Option(Layout.SLOT_MACHINE, "Slot machine", "Each card joins an entry of every column"),
        Option(Layout.GENERATOR, "Generator", "As a slot machine, for as long as you like"),
        Option(Layout.SECRETS, "Secrets", "A text for everyone, and a column for each role"),
        Option(Layout.TIMED, "Timed", "Texts reach their roles at set times"),
        Option(Layout.MONSTER, "Monster", "Each round has characters to choose from"),
        Option(Layout.HEXFLOWER, "Hexflower", "Cannot be played yet"),
        Option(Layout.HEXMAP, "Hexmap", "Cannot be played yet"),
    ],
)


class Who(StrEnum):
    """Who answers a card."""

    PLAYER = auto()
    EVERYONE = auto()
    ANYONE = auto()
    NOBODY = auto()
    """It is an instruction, and stays out of the story."""
    NARRATOR = auto()
    """It is only read, and goes into the story."""


class Card(Model):
    id: str
    title: str = ""
    text: str = ""
    help: str = ""
    back: str = ""
    picture: Picture | None = None
    who: Who = Who.PLAYER
    private: bool = False
    roles: list[str] = []
    """What each role alone is told, if anything."""
    questions: list["Card"] = []
    """They are answered in place of the card itself."""

    def face(self, chapter: str) -> str:
        """Return its words, without a title that the chapter has already given."""
        if not self.text or self.title in ("", chapter):
            return self.text or self.title
        is_label = self.who != Who.NOBODY and self.title[-1].isalnum()
        return self.title + (": " if is_label else "\n\n") + self.text


class Pile(Model):
    name: str = ""
    cards: list[str]


class Way(StrEnum):
    """How a turn finds its card."""

    READ = auto()
    DRAW = auto()
    COMBINE = auto()
    """One is drawn from each pile."""
    CHOOSE = auto()
    ANNOUNCE = auto()
    """All of the pile are told, and then time passes."""


class Turn(Model):
    chapter: str
    deck: int
    way: Way
    piles: list[Pile]
    repeats: bool = False
    each: int = 0
    """If set, it is played only while someone has had fewer than so many of its deck."""
    seconds: int = 0
    """How long until the next announcement."""


class Plan(Model):
    cards: dict[str, Card] = {}
    turns: list[Turn] = []
    ending: int = 0
    """The turn that a jump to the end leads to."""
    ending_label: str = "Go to the ending"
    cuts: list[int] = []
    """If there are any, the ending comes in place of one of these turns."""
    roles: list[str] = []
    around: tuple[str, str] = ("", "")
    """The texts above and below a combined card."""
    notes: list[str] = []

    def pile(self, cards: list[Card], name: str = "") -> Pile:
        self.cards |= {card.id: card for card in cards}
        return Pile(name=name, cards=[card.id for card in cards])

    def read(self, card: Card, chapter: str, deck: int) -> None:
        """Add a turn for a card that has its own place."""
        self.turns.append(Turn(chapter=chapter, deck=deck, way=Way.READ, piles=[self.pile([card])]))
