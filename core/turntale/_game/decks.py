"""A deck of cards that keeps track of where each one is."""

from collections import Counter
from collections.abc import Iterable

from msgspec import field

from turntale._basics.errors import Misuse
from turntale._game.models import Event, Model, Seat, State
from turntale._game.paths import Path, at

# The places that are not a seat's hand. No seat's id looks like these.
PILE, TOP, TABLE, DISCARDS = "", "/top", "/table", "/discards"


class Deck(Model):
    """Where the cards of one deck are. Make it a field of the state, and change it with the table.

    A card is a string. The deck lists only those that have left the pile, so the cards themselves
    can come from a constant or from a file.
    """

    _places: dict[str, list[str]] = field(default_factory=dict, name="places")
    _turn: int = field(default=0, name="turn")
    _moved: list[tuple[str, str, str]] = field(default_factory=list, name="moved")
    """Each card that the script of that turn has moved, from where and to where, for a restart."""

    def left(self, cards: Iterable[str]) -> list[str]:
        """List those of `cards` that are still to be dealt, sorted."""
        gone = Counter(c for place, pile in self._places.items() if place != TOP for c in pile)
        return sorted((Counter(list(cards)) - gone).elements())

    def hand(self, seat: Seat | None = None) -> list[str]:
        """List the cards that a seat holds, or with none, those that lie face up. Oldest first."""
        return list(self._places.get(seat or TABLE, ()))

    @property
    def discards(self) -> list[str]:
        return list(self._places.get(DISCARDS, ()))

    def _holders(self) -> list[Seat]:
        return sorted(self._places.keys() - {TOP, TABLE, DISCARDS})

    def _place_of(self, card: str, seat: Seat | None) -> str:
        """Find a card that is in play. Of two that are alike, it is the one that `seat` holds."""
        for place in (seat or TABLE, *self._places):
            if place not in (TOP, DISCARDS) and card in self._places.get(place, ()):
                return place
        raise Misuse("that card is neither in a hand nor on the table")

    def _move(self, card: str, start: str, end: str) -> None:
        if start != PILE:
            self._places[start].remove(card)
        if end != PILE:
            self._places.setdefault(end, []).append(card)


class CardsMoved(Event[State], name="turntale.cards_moved", mechanic=True):
    deck: Path
    cards: list[str]
    start: str
    end: str
    turn: int
    """The serial number of the turn whose script moved them, or 0 if an action did."""

    def apply(self, state: State) -> None:
        deck: Deck = at(state, self.deck)
        for card in self.cards:
            deck._move(card, self.start, self.end)
        if self.turn:
            earlier = deck._moved if deck._turn == self.turn else []
            moves = [(card, self.start, self.end) for card in self.cards]
            deck._turn, deck._moved = self.turn, earlier + moves


class CardsPutBack(Event[State], name="turntale.cards_put_back", mechanic=True):
    """A restart reverses what the turn's script did. What it dealt goes on top, to come again."""

    deck: Path

    def apply(self, state: State) -> None:
        deck: Deck = at(state, self.deck)
        for card, start, end in reversed(deck._moved):
            if end == PILE and card in deck._places.get(TOP, ()):
                deck._move(card, TOP, start)
            elif end == PILE and deck.left([card]):
                deck._move(card, PILE, start)
            elif card in deck._places.get(end, ()):  # Else an action has moved it on.
                deck._move(card, end, start or TOP)
        deck._moved = []
