"""The actions that leave a turn. Each says what it leaves, and lets an open follow-up finish."""

from turntale import Action, Confirm, Seat, Table, player
from turntale_cards.plan import Way, Who, glimpse
from turntale_cards.state import Spread
from turntale_cards.turns import ending_label, listed, move_on

_MOST_NAMED = 5


def _may_leave(spread: Spread, seat: Seat) -> bool:
    """A private card is left only by the player who can see it."""
    return not spread.is_over() and (spread.is_open_to(seat) or spread.legacy)


def _with_card(spread: Spread, seat: Seat, prompt: Confirm) -> Confirm:
    """Add the card that would be left, and what would be lost with it."""
    if _is_sealed(spread):
        lost = "Any answers that are already sealed will never be shown."
        prompt.warning = f"{prompt.warning} {lost}".strip()
    if spread.is_open_to(seat):
        prompt.facts = [(label, glimpse(text)) for label, text in spread.in_play()]
    return prompt


def _is_sealed(spread: Spread) -> bool:
    card = spread.card()
    return card is not None and card.private and card.who == Who.EVERYONE


def _leave(table: Table[Spread], sentence: str, place: int) -> None:
    unread = " Any sealed answers stay unread." * _is_sealed(table.state)
    table.tell(sentence + unread, mechanic=True)
    move_on(table, place)
    if table.state.legacy:
        table.restart(skip=True)
    else:
        table.end_turn()


def _to_set_aside(spread: Spread, seat: Seat) -> Confirm | None:
    card = spread.card()
    is_asked = card.who != Who.NOBODY or card.private if card else spread.way() == Way.CHOOSE
    if not (is_asked and _may_leave(spread, seat)):
        return None
    prompt = Confirm("set_aside", "Set this card aside", help="Nobody owes a reason.")
    return _with_card(spread, seat, prompt)


def _set_aside(table: Table[Spread], seat: Seat, _: bool) -> None:
    place = table.state.place + (table.state.way() in (Way.READ, Way.CHOOSE))
    _leave(table, "The card is set aside.", place)


def _next_deck(spread: Spread) -> int | None:
    turns, deck = spread.plan().turns, spread.turn().deck
    return next((n for n in range(spread.place, len(turns)) if turns[n].deck != deck), None)


def _to_next_deck(spread: Spread, seat: Seat) -> Confirm | None:
    if not (_may_leave(spread, seat) and (place := _next_deck(spread))):
        return None
    if place == _ending(spread) and not spread.sheet().options.next_deck_label:
        return None
    return _with_card(spread, seat, Confirm("next_deck", f"Skip {_skipped(spread, place)}"))


def _go_to_next_deck(table: Table[Spread], seat: Seat, _: bool) -> None:
    place = _next_deck(table.state) or 0
    sentence = f"{player(seat)} moves on to the next deck, past {_skipped(table.state, place)}."
    _leave(table, sentence, place)


def _ending(spread: Spread) -> int:
    plan = spread.plan()
    return plan.ending if spread.place < plan.ending else len(plan.turns)


def _to_ending(spread: Spread, seat: Seat) -> Confirm | None:
    if not _may_leave(spread, seat):
        return None
    place = _ending(spread)
    does = "ends the game, and skips" if place == len(spread.plan().turns) else "skips"
    warning = f"This {does} {_skipped(spread, place)}."
    return _with_card(spread, seat, Confirm("ending", ending_label(spread), warning=warning))


def _go_to_ending(table: Table[Spread], seat: Seat, _: bool) -> None:
    place = _ending(table.state)
    _leave(table, f"{player(seat)} skips to the end, past {_skipped(table.state, place)}.", place)


def _skipped(spread: Spread, place: int) -> str:
    """Name the chapters from here to `place`. A count of cards could give away a secret ending."""
    turns = spread.plan().turns
    names = list(dict.fromkeys(f"“{turn.chapter}”" for turn in turns[spread.place : place]))
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 2 : -1] = [f"{len(names) - _MOST_NAMED + 1} more chapters"]
    return f"the rest of {names[0]}" + (f", and then {listed(names[1:])}" if names[1:] else "")


SET_ASIDE = Action("aside", "Set it aside", _to_set_aside, _set_aside)
NEXT_DECK = Action(
    "next_deck",
    "Next deck",
    _to_next_deck,
    _go_to_next_deck,
    label=lambda spread: spread.sheet().options.next_deck_label,
)
ENDING = Action("ending", "Go to the ending", _to_ending, _go_to_ending, label=ending_label)
