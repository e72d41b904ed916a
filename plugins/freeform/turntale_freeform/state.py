"""What a blank table remembers."""

from collections.abc import Callable

from turntale import Counter, Deck, Entries, Model, Picture, Seat, State, Timeline, Words, text_id

TABLE = "table"
"""The id of the page that is nobody's."""


class Field(Model):
    title: str
    text: Words = Words("")


class Page(Model):
    """What players have made: on one character's sheet, or for the whole table."""

    fields: list[Field] = []
    counters: list[Counter] = []
    lists: list[Entries] = []

    def all(self) -> list[Field | Counter | Entries]:
        return [*self.fields, *self.counters, *self.lists]

    def things(self) -> dict[str, Field | Counter | Entries]:
        """Each goes by the id of its title, which nothing replaces."""
        return {text_id(each.title): each for each in self.all()}

    def stats(self) -> dict[str, int]:
        return {each.title: each.value for each in self.counters if not each.size}

    def add(self, more: "Page") -> None:
        self.fields += more.fields
        self.counters += more.counters
        self.lists += more.lists

    def keeping(self, is_kept: Callable[[object], bool]) -> "Page":
        return Page(
            fields=[*filter(is_kept, self.fields)],
            counters=[*filter(is_kept, self.counters)],
            lists=[*filter(is_kept, self.lists)],
        )


class Character(Page):
    name: Words
    owner: Seat
    minor: bool = False
    """Anyone can voice them, and they are no protagonist."""
    moves: list[str] = []
    """The names of their playbook's moves."""
    id: str = ""
    """That of the name that they were made with, since they can be given another."""

    def __post_init__(self) -> None:
        self.id = self.id or text_id(self.name)


class Screen(Model):
    """What one player keeps from the others."""

    characters: list[Character] = []
    pages: dict[str, Page] = {}
    """By the id of the open page that each thing goes to when it is revealed."""


class Outcome(Model):
    when: str
    """A range, such as `7–9`, or a word that the move's reading knows, such as `critical`."""
    text: str


class Move(Model):
    """A roll that has a name. With no `reading`, its total is all that is told."""

    name: str
    dice: str
    reading: str = ""
    outcomes: list[Outcome] = []


class Pool(Model):
    """A roll for successes that can still be pushed."""

    move: Move
    die: str
    """One die of it, such as `d6>=6`."""
    successes: int
    failures: int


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
    screens: dict[Seat, Screen] = {}
    moves: list[Move] = []
    pools: dict[Seat, Pool] = {}
    secret_pools: dict[Seat, Pool] = {}
    game_master: Seat = ""
    sketches: list[Picture] = []
    backdrop: Picture | None = None
    timeline: Timeline = Timeline()
    files: list[int] = []
    deck: Deck = Deck()
    over: bool = False

    def pages(self) -> dict[str, Page]:
        return {TABLE: self.shared} | {each.id: each for each in self.characters}

    def screen(self, seat: Seat | None) -> Screen:
        return self.screens.get(seat or "") or Screen()

    def secret_pages(self, seat: Seat | None) -> dict[str, Page]:
        screen = self.screen(seat)
        return screen.pages | {each.id: each for each in screen.characters}

    def protagonists(self, seat: Seat) -> list[Character]:
        return [each for each in self.characters if each.owner == seat and not each.minor]
