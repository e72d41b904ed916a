"""What players can do with the card in play, besides answering it."""

from typing import Any

from turntale import (
    Action,
    Choice,
    Confirm,
    Form,
    Model,
    Narration,
    Option,
    Prompt,
    Seat,
    Table,
    Words,
    author,
    player,
)
from turntale_cards.plan import Way, Who
from turntale_cards.state import Drawn, SecretRevealed, Spread
from turntale_cards.turns import draw_entry, ending_label, move_on

_ALL = "all"
_GLIMPSE = 60


def _players(seats: list[Seat]) -> list[Option[Seat]]:
    return [Option(seat, player(seat)) for seat in seats]


def _is_held_by(spread: Spread, seat: Seat) -> bool:
    card = spread.card()
    is_for_one = card.who == Who.PLAYER and not card.private if card else False
    return seat == spread.whose_turn() and (is_for_one or spread.turn().way == Way.CHOOSE)


def _to_pass(spread: Spread, seat: Seat) -> Choice[Seat] | None:
    others = _players([each for each in spread.seats if each != seat])
    return Choice("to", "Who answers it instead?", others) if _is_held_by(spread, seat) else None


def _pass(table: Table[Spread], seat: Seat, to: Seat) -> None:
    table.set(table.state, "holder", to)
    table.tell(f"{player(seat)} passes the card to {player(to)}.", mechanic=True)


def _to_set_aside(spread: Spread, seat: Seat) -> Confirm | None:
    card = spread.card()
    is_asked = card.who != Who.NOBODY or card.private if card else spread.turn().way == Way.CHOOSE
    help = "Anyone can, and nobody owes a reason."
    return Confirm("set_aside", "Set this card aside", help=help) if is_asked else None


def _set_aside(table: Table[Spread], seat: Seat, _: bool) -> None:
    spread = table.state
    table.tell("The card is set aside.", mechanic=True)
    _go_to(table, spread.place + (spread.turn().way in (Way.READ, Way.CHOOSE)))


def _go_to(table: Table[Spread], place: int) -> None:
    move_on(table, place)
    table.restart(skip=True)


class FollowUp(Model):
    question: Words
    to: Seat | None = None


def _speakers(spread: Spread, asker: Seat) -> list[Seat]:
    return [each for each in spread.speakers if each in spread.seats and each != asker]


def _to_follow_up(spread: Spread, seat: Seat) -> Form[FollowUp] | None:
    if not (speakers := _speakers(spread, seat)):
        return None
    fields: list[Prompt[Any]] = [Narration("question", "What do you want to know?")]
    if len(speakers) > 1:
        fields.append(Choice("to", "Whom do you ask?", _players(speakers)))
    whom = player(speakers[0]) if len(speakers) == 1 else "someone"
    return Form("follow_up", f"Ask {whom} about their last answer", FollowUp, fields)


async def _follow_up(table: Table[Spread], seat: Seat, asked: FollowUp) -> None:
    asker = author(asked.question, seat=seat)
    prompt = Narration("reply", f"{asker} asks: {asked.question}", help="You may skip it.")
    await table.together([asked.to or _speakers(table.state, seat)[0]], prompt.optional())


def _to_flip(spread: Spread, seat: Seat) -> Confirm | None:
    has_back = (card := spread.card()) and card.back and not spread.flipped
    return Confirm("flip", "Turn the card over") if has_back else None


def _flip(table: Table[Spread], seat: Seat, _: bool) -> None:
    table.set(table.state, "flipped", True)
    table.tell(f"{player(seat)} turns the card over.", mechanic=True)


def _to_redraw(spread: Spread, seat: Seat) -> Choice[str] | None:
    if spread.turn().way != Way.COMBINE or not _is_held_by(spread, seat):
        return None
    parts = enumerate(zip(spread.turn().piles, spread.showing, strict=True), 1)
    options = [Option(str(n), pile.name, spread.plan().cards[id_].text) for n, (pile, id_) in parts]
    return Choice("part", "Draw which part again?", [*options, Option(_ALL, "All of them")])


def _redraw(table: Table[Spread], seat: Seat, part: str) -> None:
    parts = enumerate(zip(table.state.turn().piles, table.state.showing, strict=True), 1)
    ids = [draw_entry(table, p, id_) if part in (str(n), _ALL) else id_ for n, (p, id_) in parts]
    table.record(Drawn(turn=table.turn, cards=ids))


def _to_reveal(spread: Spread, seat: Seat) -> Choice[str]:
    cards = (spread.plan().cards[each.card] for each in spread.secrets if each.seat == seat)
    options = [Option(card.id, card.title or _glimpse(card.text)) for card in cards]
    return Choice("card", "Which do you show everyone?", options)


def _glimpse(text: str) -> str:
    return " ".join(text.split())[:_GLIMPSE] + "…" * (len(text) > _GLIMPSE)


def _reveal(table: Table[Spread], seat: Seat, card: str) -> None:
    secret = next(each for each in table.state.secrets if each.card == card)
    table.record(SecretRevealed(card=card))
    table.tell(f"{player(seat)} reveals a secret. {table.state.plan().cards[card].face('')}")
    if secret.answer:
        table.reveal(secret.answer)
        table.tell(secret.answer)


def _next_deck(spread: Spread) -> int | None:
    turns, deck = spread.plan().turns, spread.turn().deck
    return next((n for n in range(spread.place, len(turns)) if turns[n].deck != deck), None)


def _to_next_deck(spread: Spread, seat: Seat) -> Confirm | None:
    is_named = bool(spread.sheet().options.next_deck_label)
    is_offered = (place := _next_deck(spread)) and (is_named or place != _ending(spread))
    return Confirm("next_deck", "Leave this deck behind") if is_offered else None


def _go_to_next_deck(table: Table[Spread], seat: Seat, _: bool) -> None:
    table.tell(f"{player(seat)} moves on to the next deck.", mechanic=True)
    _go_to(table, _next_deck(table.state) or 0)


def _ending(spread: Spread) -> int:
    plan = spread.plan()
    return plan.ending if spread.place < plan.ending else len(plan.turns)


def _to_ending(spread: Spread, seat: Seat) -> Confirm:
    is_the_end = _ending(spread) == len(spread.plan().turns)
    return Confirm("ending", ending_label(spread), warning="This ends the game." * is_the_end)


def _go_to_ending(table: Table[Spread], seat: Seat, _: bool) -> None:
    table.tell(f"{player(seat)} skips to the end.", mechanic=True)
    _go_to(table, _ending(table.state))


ACTIONS: list[Action[Spread, Any]] = [
    Action("pass", "Pass the card on", _to_pass, _pass, public_labels=True),
    Action("aside", "Set it aside", _to_set_aside, _set_aside),
    Action("follow_up", "Ask a follow-up", _to_follow_up, _follow_up, asks=True),
    Action("flip", "Turn it over", _to_flip, _flip),
    Action("again", "Draw again", _to_redraw, _redraw, public_labels=True),
    Action("reveal", "Reveal a secret", _to_reveal, _reveal, public_labels=True),
    Action(
        "next_deck",
        "Next deck",
        _to_next_deck,
        _go_to_next_deck,
        label=lambda spread: spread.sheet().options.next_deck_label,
    ),
    Action("ending", "Go to the ending", _to_ending, _go_to_ending, label=ending_label),
]
