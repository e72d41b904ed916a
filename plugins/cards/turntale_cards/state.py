"""Where a game of cards stands. It holds ids, and the sheet holds the words."""

from pathlib import Path
from typing import TYPE_CHECKING

from turntale import Counter, Deck, Document, Entries, Event, File, Model, Seat, State, Words
from turntale_cards.plan import Card, Layout, Plan, Turn, Way, Who

if TYPE_CHECKING:
    from turntale_cards.reading.sheet import Sheet


def _read(file: Document) -> "Sheet":
    from turntale_cards.reading import read

    return read(file)


GAME_FILE = File(
    "game",
    "Your own game",
    _read,
    default=Path(__file__).with_name("high-water.csv"),
    help="A spreadsheet of prompts: XLSX, ODS or CSV.",
    suffixes=[".xlsx", ".ods", ".csv", ".tsv"],
    template=Path(__file__).with_name("template.csv"),
    about=lambda sheet: sheet.about,
    pictures=True,
)


class Secret(Model):
    """A private card, which its player may reveal later."""

    seat: Seat
    card: str
    answer: Words | None


class Said(Model):
    """A player's answer that everyone has seen."""

    seat: Seat
    question: str = ""
    answer: str = ""
    """Both are empty if 1.1.0 stored it."""


class Spread(State):
    layout: Layout = Layout.AUTO
    place: int = 0
    """Which of the plan's turns this is."""
    cut: int | None = None
    """The ending comes in place of this turn."""
    holder: Seat = ""
    dealt: Deck = Deck()
    drawn_in: int = 0
    """The table's turn in which the card in play was drawn, or 0 between cards."""
    showing: list[str] = []
    flipped: bool = False
    legacy: bool = True
    """The last card was drawn under 1.1.0. Its turn keeps those rules, so that it replays."""
    speakers: list[Seat] = []
    """Those who answered last."""
    said: list[Said] = []
    """Each player's last answer, the newest last."""
    answered: int = 0
    secrets: list[Secret] = []
    had: list[Seat] = []
    """Those who have had a turn in this deck, once for each."""
    roles: list[list[Seat]] = []
    """For each role, those who have taken it. The first who is at the table plays it."""
    counters: list[Counter] = []
    lists: list[Entries] = []
    playing_cards: Deck = Deck()

    def sheet(self) -> "Sheet":
        return GAME_FILE.of(self)

    def plan(self) -> Plan:
        from turntale_cards.reading import plan_of

        return plan_of(self.sheet(), self.layout)

    def is_over(self) -> bool:
        return self.place >= len(self.plan().turns)

    def turn(self) -> Turn:
        return self.plan().turns[self.place]

    def way(self) -> Way | None:
        """After the last card there is none, though the game may still wait for a reply."""
        return None if self.is_over() else self.turn().way

    def card(self) -> Card | None:
        """Return the card in play. One that is combined is made afresh."""
        if not self.showing:
            return None
        plan = self.plan()
        cards = [plan.cards[id_] for id_ in self.showing]
        if self.turn().way != Way.COMBINE:
            return cards[0]
        lines = (c.face("") + "." * (bool(c.title) and c.text[-1].isalnum()) for c in cards)
        text = "\n".join(filter(None, (plan.around[0], *lines, plan.around[1])))
        return Card(id="", text=text, help=" ".join(c.help for c in cards).strip(), who=Who.PLAYER)

    def in_play(self) -> list[tuple[str, str]]:
        """Name the card in play, as the facts of an action. It may be private: see `is_open_to`."""
        if card := self.card():
            return [("The card", card.face(self.turn().chapter))]
        if self.way() != Way.CHOOSE:
            return []
        parts = (self.plan().cards[id_] for id_ in self.turn().piles[0].cards)
        return [("The choice of", ", ".join(each.title or each.id for each in parts))]

    def is_open_to(self, seat: Seat) -> bool:
        """Say whether a seat may see what is in play. Only another's private card is closed."""
        card = self.card()
        is_secret = card and card.private and card.who != Who.EVERYONE
        return not is_secret or self.showing[0] in self.dealt.hand(seat)

    def whose_turn(self) -> Seat:
        return self.holder if self.holder in self.seats else self.after(self.holder)

    def after(self, seat: Seat) -> Seat:
        return next((each for each in self.seats if each > seat), self.seats[0])


class Drawn(Event[Spread], name="drawn", mechanic=True):
    turn: int
    cards: list[str]
    legacy: bool = True
    """Only 1.1.0 left this out. A replay takes the stored event in place of one that adds to it."""

    def apply(self, spread: Spread) -> None:
        spread.drawn_in, spread.showing, spread.flipped = self.turn, self.cards, False
        spread.legacy = self.legacy


class Answered(Event[Spread], name="answered", mechanic=True):
    by: list[Seat]
    question: str = ""
    answers: dict[Seat, str] = {}

    def apply(self, spread: Spread) -> None:
        spread.said = [each for each in spread.said if each.seat not in self.by] + [
            Said(seat=seat, question=self.question, answer=self.answers.get(seat, ""))
            for seat in self.by
        ]
        spread.speakers = self.by
        spread.answered += 1


class MovedOn(Event[Spread], name="moved_on", mechanic=True):
    place: int
    holder: Seat
    had: list[Seat]

    def apply(self, spread: Spread) -> None:
        spread.place, spread.holder, spread.had = self.place, self.holder, self.had
        spread.drawn_in, spread.showing = 0, []


class SecretKept(Event[Spread], name="secret_kept", mechanic=True):
    secret: Secret

    def apply(self, spread: Spread) -> None:
        spread.secrets.append(self.secret)


class SecretRevealed(Event[Spread], name="secret_revealed", mechanic=True):
    card: str

    def apply(self, spread: Spread) -> None:
        spread.secrets = [each for each in spread.secrets if each.card != self.card]
