"""Decks that are played one after another, as in the shuffled layout and the plain one."""

from collections.abc import Iterator

from msgspec.structs import replace

from turntale import Model, Row, plain_text
from turntale_cards.plan import SEATS, Card, Plan, Turn, Way, Who
from turntale_cards.reading.cells import asks, line, quoted, text_and_help
from turntale_cards.reading.sheet import Sheet

OPENING = "Before you begin"


class Stack(Model):
    """One deck of a sheet."""

    name: str
    cards: list[Card]
    drawn: int | None = None
    each: bool = False
    """That many are drawn for each player."""


def card_in(row: Row, who: Who, back: str = "") -> Card:
    """Read a heading from column B and a text from column C."""
    title, (text, help) = plain_text(row[1]), text_and_help(row[2])
    if not text and (asks(title) or who == Who.PLAYER):
        title, text = "", title
    return Card(id=str(row.number), title=title, text=text, help=help, back=back, who=who)


def lone_card(row: Row, back: str = "") -> Card:
    """A card that comes in every game is an instruction, unless it asks a question."""
    return card_in(row, Who.PLAYER if asks(plain_text(row[2] or row[1])) else Who.NOBODY, back)


def shuffled(sheet: Sheet) -> Plan:
    options, stacks = sheet.options, list(_stacks(sheet))
    if stacks and len(last := stacks[-1].cards) == 1 and last[0].who == Who.PLAYER:
        last[0] = replace(last[0], who=Who.EVERYONE)
    plan = of_stacks(stacks, sheet, last_deck_is_ending=options.last_deck_is_ending)
    plan.ending_label = "Last card"
    plan.notes += unused_columns(sheet, range(3 + options.has_backs, sheet.width()))
    return plan


def _stacks(sheet: Sheet) -> Iterator[Stack]:
    heading, parts = "", 0
    # With two columns, B holds the prompts, and they need no question mark.
    is_list = sheet.width() == 2
    for deck, rows in sheet.by_number().items():
        cards = []
        for row in rows:
            back = plain_text(row[3]) * sheet.options.has_backs
            if deck and len(rows) == 1 and not is_list:
                cards.append(lone_card(row, back))
            else:
                cards.append(card_in(row, Who.PLAYER if deck else Who.NOBODY, back))
        if not (cards := [card for card in cards if card.title or card.text]):
            continue
        titles = {line(card.title) for card in cards}
        name = sheet.options.chapters.get(deck) or (titles.pop() if len(titles) == 1 else "")
        if not deck:
            name = sheet.options.chapters.get(0) or OPENING
        elif cards[0].who == Who.NOBODY:
            heading = name = name or heading or OPENING
        elif not name:
            parts += not heading and (len(cards) > 1 or not parts)
            name, heading = heading or f"Part {parts}", ""
        yield Stack(name=name, cards=cards)


def of_stacks(stacks: list[Stack], sheet: Sheet, *, last_deck_is_ending: bool) -> Plan:
    """The cards for one player are shuffled within their deck. Any other keeps its place."""
    plan, counts = Plan(), iter(sheet.options.drawn)
    for deck, stack in enumerate(stacks):
        plan.ending = len(plan.turns)
        loose = [card for card in stack.cards if _is_drawn(card)]
        pile = plan.pile(loose)
        count = None if not deck and not loose else next(counts, None)
        count = count if stack.drawn is None else stack.drawn
        most = len(loose) if count is None else count * (len(SEATS) if stack.each else 1)
        if count and len(loose) < count * (1 + stack.each):
            enough = f"{count} each for two players" if stack.each else count
            plan.notes.append(f"“{stack.name}” has {len(loose)} cards to draw, not {enough}.")
        drawn, is_shared_out = 0, stack.each and not sheet.legacy
        for card in stack.cards * (count != 0):
            if not _is_drawn(card) or (len(loose) == 1 and not (card.private or is_shared_out)):
                plan.read(card, stack.name, deck)
            elif (drawn := drawn + 1) <= most:
                turn = Turn(chapter=stack.name, deck=deck, way=Way.DRAW, piles=[pile])
                plan.turns.append(replace(turn, each=(count or 0) * stack.each))
    if not last_deck_is_ending:
        plan.ending = max(len(plan.turns) - 1, 0)
    plan.cuts = _cuts(plan, sheet.options.last_card_at)
    return plan


def _is_drawn(card: Card) -> bool:
    return card.who == Who.PLAYER or (card.private and card.who != Who.EVERYONE)


def _cuts(plan: Plan, last_card_at: float) -> list[int]:
    """Count only the cards that are answered."""
    turns = enumerate(plan.turns[: plan.ending])
    prompts = [n for n, turn in turns if plan.cards[turn.piles[0].cards[0]].who != Who.NOBODY]
    if 0 < last_card_at < 1:
        return [*prompts[len(prompts) - int(len(prompts) * last_card_at) :], plan.ending]
    place = max(int(last_card_at) + len(prompts) * (last_card_at < 0), 0)
    return prompts[place : place + 1] if last_card_at else []


def unused_columns(sheet: Sheet, columns: range, rows: list[Row] | None = None) -> list[str]:
    return [
        f"{row.at(place)}: {quoted(cell)} has no part in this layout, so it is ignored."
        for row in (sheet.rows if rows is None else rows)
        for place, cell in enumerate(row.cells)
        if cell and place in columns
    ]
