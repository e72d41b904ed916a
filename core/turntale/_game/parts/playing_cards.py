"""A deck that players draw from, hold and play as they like."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, Generic

from turntale._game.actions import Action
from turntale._game.decks import Deck
from turntale._game.models import Event, Model, S, Seat, State
from turntale._game.prompts.base import Option, Prompt
from turntale._game.prompts.choices import Choice, Confirm, Several
from turntale._game.prompts.form import Form
from turntale._game.prompts.numbers import Number
from turntale._game.table import Table
from turntale._game.views import Block, Fields, Item, Items
from turntale._game.words import player

_RANKS = "ace two three four five six seven eight nine ten jack queen king"
_SUITS = "clubs", "diamonds", "hearts", "spades"
_AT_ONCE = 13


class CardPassed(Event[State], name="turntale.card_passed", mechanic=True):
    by: Seat
    to: Seat

    def tell(self, state: State) -> str:
        return f"{player(self.by)} gives {player(self.to)} a card, face down."


class _Gift(Model):
    card: str
    to: Seat


class PlayingCards(Generic[S]):
    """Put its `actions` in the game, and its `blocks` in the view.

    `deck` finds the `Deck` in the state. While `cards` gives none, nothing is offered or shown.
    """

    STANDARD: ClassVar[Sequence[str]] = [f"{r} of {s}" for s in _SUITS for r in _RANKS.split()]

    def __init__(self, deck: Callable[[S], Deck], cards: Callable[[S], Sequence[str]]) -> None:
        self._deck, self._cards = deck, cards
        self.actions: list[Action[S, Any]] = [
            Action("draw", "Draw", self._to_draw, self._draw),
            Action("deal", "Deal to everyone", self._to_deal, self._deal),
            Action("turn_up", "Turn one up", self._to_turn_up, self._turn_up),
            Action("play", "Play from your hand", self._to_play, self._play, public_labels=True),
            Action("give", "Give one away", self._to_give, self._give, private=True),
            Action("shuffle", "Shuffle", self._to_shuffle, self._shuffle),
        ]
        for action in self.actions:
            action.group = "Playing cards"

    def blocks(self, state: S, viewer: Seat | None) -> list[Block]:
        """Show the deck, once it is in use, and the viewer's hand."""
        deck = self._deck(state)
        if not any(deck._places.values()):
            return []
        hands = ((player(seat), len(deck.hand(seat))) for seat in deck._holders())
        values = self._in_the_deck(state) + self._face_up(state)
        values += [(f"{name} holds", str(count)) for name, count in hands if count]
        blocks: list[Block] = [Fields("Playing cards", values)]
        if viewer and (hand := deck.hand(viewer)):
            blocks.append(Items("Your hand", [*map(Item, hand)]))
        return blocks

    def _left(self, state: S) -> int:
        return len(self._cards(state)) - sum(map(len, self._deck(state)._places.values()))

    def _in_the_deck(self, state: S) -> list[tuple[str, str]]:
        """As a prompt's facts, this keeps two players who act at once from doing it twice."""
        return [("In the deck", str(self._left(state)))]

    def _face_up(self, state: S) -> list[tuple[str, str]]:
        return [("Face up", ", ".join(self._deck(state).hand()))]

    def _to_draw(self, state: S, seat: Seat) -> Number:
        return Number("count", "How many do you draw?", 1, min(self._left(state), _AT_ONCE))

    def _draw(self, table: Table[S], seat: Seat, count: int) -> None:
        table.tell(f"{player(seat)} draws {_cards(count)}.", mechanic=True)
        self._hand_out(table, seat, count)

    def _to_deal(self, state: S, seat: Seat) -> Number | None:
        most = min(self._left(state) // len(state.seats), _AT_ONCE)
        prompt = Number("count", "How many each?", 1, most, facts=self._in_the_deck(state))
        return prompt if len(state.seats) > 1 else None

    def _deal(self, table: Table[S], seat: Seat, count: int) -> None:
        table.tell(f"{player(seat)} deals everyone {_cards(count)}.", mechanic=True)
        for each in table.state.seats:
            self._hand_out(table, each, count)

    def _hand_out(self, table: Table[S], seat: Seat, count: int) -> None:
        deck, cards = self._deck(table.state), self._cards(table.state)
        dealt = [table.deal(deck, cards, to=seat) for _ in range(count)]
        table.tell(f"You get: {', '.join(dealt)}.", to=seat, mechanic=True)

    def _to_turn_up(self, state: S, seat: Seat) -> Confirm | None:
        prompt = Confirm("turn_up", "Turn up the top card", facts=self._in_the_deck(state))
        return prompt if self._left(state) > 0 else None

    def _turn_up(self, table: Table[S], seat: Seat, _: bool) -> None:
        card = table.deal(self._deck(table.state), self._cards(table.state))
        table.tell(f"{player(seat)} turns up: {card}.", mechanic=True)

    def _to_play(self, state: S, seat: Seat) -> Several[str]:
        return Several("cards", "Which do you play, face up?", self._held(state, seat))

    def _play(self, table: Table[S], seat: Seat, cards: list[str]) -> None:
        for card in cards:
            table.give(self._deck(table.state), card, None, by=seat)
        table.tell(f"{player(seat)} plays: {', '.join(cards)}.", mechanic=True)

    def _to_give(self, state: S, seat: Seat) -> Form[_Gift]:
        others = [Option(each, player(each)) for each in state.seats if each != seat]
        card = Choice("card", "Which card?", self._held(state, seat))
        fields: list[Prompt[Any]] = [card, Choice("to", "To whom?", others)]
        return Form("give", "Give a card away, face down", _Gift, fields)

    def _give(self, table: Table[S], seat: Seat, gift: _Gift) -> None:
        passed: Event[Any] = CardPassed(by=seat, to=gift.to)
        table.record(passed)
        table.give(self._deck(table.state), gift.card, gift.to, by=seat)
        table.tell(f"It is: {gift.card}.", to=[seat, gift.to], mechanic=True)

    def _to_shuffle(self, state: S, seat: Seat) -> Confirm | None:
        title, facts = "Shuffle the face-up cards back in", self._face_up(state)
        prompt = Confirm("shuffle", title, help="Hands are kept.", facts=facts)
        return prompt if self._deck(state).hand() else None

    def _shuffle(self, table: Table[S], seat: Seat, _: bool) -> None:
        deck = self._deck(table.state)
        for card in deck.hand():
            table.discard(deck, card)
        table.reshuffle(deck)
        table.tell(f"{player(seat)} shuffles the face-up cards back in.", mechanic=True)

    def _held(self, state: S, seat: Seat) -> Iterable[Option[str]]:
        return [Option(card, card) for card in dict.fromkeys(self._deck(state).hand(seat))]


def _cards(count: int) -> str:
    return "a card" if count == 1 else f"{count} cards"
