"""What lies on the table. When the game is over, only what belongs with its story is left."""

from collections.abc import Iterator

from turntale import Block, Fields, Item, Items, Seat, Sheet, player
from turntale_cards import roles
from turntale_cards.extras import PLAYING_CARDS, is_out
from turntale_cards.state import Spread


def view(spread: Spread, viewer: Seat | None) -> list[Block]:
    extras, is_over = spread.sheet().extras, spread.is_over()
    blocks = list(_secrets(spread, viewer)) if viewer else []
    if cast := roles.players_of(spread):
        blocks.append(Fields("Roles", [(name, player(by) if by else "spare") for name, by in cast]))
    pairs = zip(spread.counters, extras.counters, strict=False)
    if counters := [counter.block() for counter, extra in pairs if is_out(extra, spread)]:
        blocks.append(Sheet(extras.counters_title or "Counters", counters))
    lists = zip(spread.lists, extras.lists, strict=False)
    blocks += [entries.block() for entries, extra in lists if is_out(extra, spread)]
    if not is_over:
        blocks += PLAYING_CARDS.blocks(spread, viewer)
        references = (each for each in extras.references if is_out(each, spread))
        blocks += [Items(each.title, [*map(Item, each.texts)]) for each in references]
    elif (about := spread.sheet().about).credit:
        blocks.append(Fields("The game", [(about.title, about.credit)]))
    return blocks


def _secrets(spread: Spread, viewer: Seat) -> Iterator[Block]:
    cards = spread.plan().cards
    own = [(cards[each.card], each.answer) for each in spread.secrets if each.seat == viewer]
    if items := [Item(c.face(""), answer or "", picture=c.picture) for c, answer in own]:
        yield Items("Your secrets", items)
    if (card := spread.card()) and (told := roles.told_to(spread, viewer, card)):
        yield Items("For you alone", [*map(Item, told)])
