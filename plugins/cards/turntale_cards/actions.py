"""What players can do with the card in play, besides answering it."""

from typing import Any

from turntale import Action, Choice, Confirm, Option, Seat, Table, player
from turntale_cards.follow_ups import FOLLOW_UP
from turntale_cards.leaving import ENDING, NEXT_DECK, SET_ASIDE
from turntale_cards.plan import Way, Who, glimpse
from turntale_cards.state import SecretRevealed, Spread
from turntale_cards.turns import draw_entry, show

_ALL = "all"


def _is_held_by(spread: Spread, seat: Seat) -> bool:
    card = spread.card()
    is_for_one = card.who == Who.PLAYER and not card.private if card else False
    return seat == spread.whose_turn() and (is_for_one or spread.way() == Way.CHOOSE)


def _to_pass(spread: Spread, seat: Seat) -> Choice[Seat] | None:
    if not _is_held_by(spread, seat):
        return None
    others = [Option(each, player(each)) for each in spread.seats if each != seat]
    return Choice("to", "Who answers it instead?", others, facts=spread.in_play())


def _pass(table: Table[Spread], seat: Seat, to: Seat) -> None:
    table.set(table.state, "holder", to)
    table.tell(f"{player(seat)} passes the card to {player(to)}.", mechanic=True)


def _to_flip(spread: Spread, seat: Seat) -> Confirm | None:
    has_back = (card := spread.card()) and card.back and not spread.flipped
    return Confirm("flip", "Turn the card over", facts=spread.in_play()) if has_back else None


def _flip(table: Table[Spread], seat: Seat, _: bool) -> None:
    table.set(table.state, "flipped", True)
    table.tell(f"{player(seat)} turns the card over.", mechanic=True)


def _to_redraw(spread: Spread, seat: Seat) -> Choice[str] | None:
    if spread.way() != Way.COMBINE or not _is_held_by(spread, seat):
        return None
    parts = enumerate(zip(spread.turn().piles, spread.showing, strict=True), 1)
    options = [Option(str(n), pile.name, spread.plan().cards[id_].text) for n, (pile, id_) in parts]
    options.append(Option(_ALL, "All of them"))
    return Choice("part", "Draw which part again?", options, facts=spread.in_play())


def _redraw(table: Table[Spread], seat: Seat, part: str) -> None:
    parts = enumerate(zip(table.state.turn().piles, table.state.showing, strict=True), 1)
    ids = [draw_entry(table, p, id_) if part in (str(n), _ALL) else id_ for n, (p, id_) in parts]
    show(table, ids)


def _to_reveal(spread: Spread, seat: Seat) -> Choice[str]:
    cards = (spread.plan().cards[each.card] for each in spread.secrets if each.seat == seat)
    options = [Option(card.id, card.title or glimpse(card.text)) for card in cards]
    return Choice("card", "Which do you show everyone?", options)


def _reveal(table: Table[Spread], seat: Seat, card: str) -> None:
    secret = next(each for each in table.state.secrets if each.card == card)
    table.record(SecretRevealed(card=card))
    shown = table.state.plan().cards[card]
    table.tell(f"{player(seat)} reveals a secret. {shown.face('')}", picture=shown.picture)
    if secret.answer:
        table.reveal(secret.answer)
        table.tell(secret.answer)


ACTIONS: list[Action[Spread, Any]] = [
    Action("pass", "Pass the card on", _to_pass, _pass, public_labels=True),
    SET_ASIDE,
    FOLLOW_UP,
    Action("flip", "Turn it over", _to_flip, _flip),
    Action("again", "Draw again", _to_redraw, _redraw, public_labels=True),
    Action("reveal", "Reveal a secret", _to_reveal, _reveal, public_labels=True),
    NEXT_DECK,
    ENDING,
]
