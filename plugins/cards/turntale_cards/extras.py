"""Playing with what a sheet puts beside its cards: counters, lists, dice, a coin and more cards."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from turntale import (
    Action,
    Choice,
    Confirm,
    Counter,
    Entries,
    Narration,
    Option,
    PlayingCards,
    Seat,
    Table,
    Words,
    dice_actions,
    player,
)
from turntale_cards.state import Spread

if TYPE_CHECKING:
    from turntale_cards.reading.extensions import Extra


def lay_out(table: Table[Spread]) -> None:
    extras = table.state.sheet().extras
    if counters := [Counter(title=each.title, value=each.value) for each in extras.counters]:
        table.set(table.state, "counters", counters)
    if lists := [Entries(title=e.title, texts=[*map(Words, e.texts)]) for e in extras.lists]:
        table.set(table.state, "lists", lists)


def is_out(extra: "Extra | None", spread: Spread) -> bool:
    return extra is not None and spread.place >= extra.first


def cast(spread: Spread) -> list[tuple[str, str]]:
    """Return the list of characters, to be shown beside a card."""
    listed = spread.lists[:1] if spread.sheet().extras.has_cast else []
    return [(each.title, ", ".join(each.texts)) for each in listed if each.texts]


def _playing_cards(spread: Spread) -> Sequence[str]:
    deck = spread.sheet().extras.playing_cards
    return deck.texts if deck and is_out(deck, spread) else ()


def _to_flip_coin(spread: Spread, seat: Seat) -> Confirm | None:
    return Confirm("coin", "Flip it") if is_out(spread.sheet().extras.coin, spread) else None


def _flip_coin(table: Table[Spread], seat: Seat, _: bool) -> None:
    if coin := table.state.sheet().extras.coin:
        table.tell(f"{player(seat)} flips the coin: {table.draw(coin.texts)}.", mechanic=True)


def _coin_label(spread: Spread) -> str:
    return coin.title if (coin := spread.sheet().extras.coin) else ""


def _to_call_up(spread: Spread, seat: Seat) -> Choice[str]:
    cards = enumerate(spread.sheet().extras.interrupts, 1)
    out = {str(n): Option(f"card{n}", each.title) for n, each in cards if is_out(each, spread)}
    return Choice("card", "Which card?", out.values(), old_ids=[*out])


async def _call_up(table: Table[Spread], seat: Seat, which: str) -> None:
    card = table.state.sheet().extras.interrupts[int(which.removeprefix("card")) - 1]
    table.tell(f"{player(seat)} calls up “{card.title}”. {card.texts[0]}", mechanic=True)
    prompt = Narration("response", card.texts[0], help="Skip, to leave it out of the story.")
    if response := await table.ask(seat, prompt.optional()):
        table.tell(card.texts[0])
        table.tell(response)


PLAYING_CARDS = PlayingCards[Spread](lambda spread: spread.playing_cards, _playing_cards)
ACTIONS: list[Action[Spread, Any]] = [
    Action("call_up", "Call up a card", _to_call_up, _call_up, asks=True),
    Action("coin", "Flip a coin", _to_flip_coin, _flip_coin, label=_coin_label),
    *dice_actions(lambda spread: is_out(spread.sheet().extras.dice, spread)),
    *PLAYING_CARDS.actions,
]
