"""What a blank table remembers."""

from turntale import Counter, Deck, Entries, Model, Seat, State, Words, text_id


class Field(Model):
    title: str
    text: Words = Words("")


class Page(Model):
    """What players have made: on one character's sheet, or for the whole table."""

    fields: list[Field] = []
    counters: list[Counter] = []
    lists: list[Entries] = []

    def things(self) -> dict[str, Field | Counter | Entries]:
        """Each goes by the id of its title, which nothing replaces."""
        things: list[Field | Counter | Entries] = [*self.fields, *self.counters, *self.lists]
        return {text_id(each.title): each for each in things}


class Character(Page):
    name: Words
    owner: Seat
    id: str = ""
    """That of the name that they were made with, since they can be given another."""

    def __post_init__(self) -> None:
        self.id = self.id or text_id(self.name)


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

    def pages(self) -> dict[str, Page]:
        return {"table": self.shared} | {each.id: each for each in self.characters}
