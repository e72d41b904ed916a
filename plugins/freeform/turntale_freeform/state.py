"""What a blank table remembers."""

from turntale import Counter, Deck, Entries, Model, Seat, State, Words


class Field(Model):
    title: str
    text: Words = Words("")


class Page(Model):
    """What players have made: on one character's sheet, or for the whole table."""

    fields: list[Field] = []
    counters: list[Counter] = []
    lists: list[Entries] = []

    def things(self) -> list[Field | Counter | Entries]:
        return [*self.fields, *self.counters, *self.lists]


class Character(Page):
    name: Words
    owner: Seat


class Ballot(Model):
    """A sealed question. It is a vote if it has choices."""

    question: Words
    choices: list[str]
    turn: int
    """It is asked in this turn, so a skip drops it."""
    closed: bool = False


class Campaign(State):
    jokers: int = 0
    scene: str = "The opening"
    order: list[Seat] = []
    """Empty while anyone may go at any time."""
    up: Seat = ""
    asked_in: int = 0
    """The turn in which they were asked, if the order goes on after it."""
    ballot: Ballot | None = None
    shared: Page = Page()
    characters: list[Character] = []
    deck: Deck = Deck()
    over: bool = False

    def pages(self) -> list[Page]:
        return [self.shared, *self.characters]
