"""The layouts whose deck 1 has a pile in each column from D on."""

from msgspec.structs import replace

from turntale import Refused
from turntale_cards.plan import Card, Pile, Plan, Turn, Way, Who
from turntale_cards.reading.cells import line, text_and_help
from turntale_cards.reading.decks import OPENING, card_in, lone_card, unused_columns
from turntale_cards.reading.sheet import Sheet

_FIRST = 3


def phases(sheet: Sheet) -> Plan:
    plan, piles = _opened(sheet)
    for pile, help in zip(piles, sheet.options.phase_help, strict=False):
        for card in map(plan.cards.__getitem__, pile.cards):
            plan.cards[card.id] = replace(card, help=" ".join(filter(None, (help, card.help))))
    most = min(len(pile.cards) for pile in piles)
    if (rounds := sheet.options.rounds or most) > most:
        plan.notes.append(f"numberOfRounds is {rounds}, but there are cards for only {most}.")
    for round_ in range(1, min(rounds, most) + 1):
        chapter = f"Round {round_}"
        plan.turns += [Turn(chapter=chapter, deck=1, way=Way.DRAW, piles=[each]) for each in piles]
    return _closed(plan, sheet)


def slot_machine(sheet: Sheet) -> Plan:
    plan, piles = _opened(sheet, titled=False)
    plan.turns += [_combining(sheet, piles)] * len(piles[0].cards)
    return _closed(plan, sheet)


def generator(sheet: Sheet) -> Plan:
    plan, piles = _opened(sheet)
    plan.around = sheet.options.around
    plan.turns.append(replace(_combining(sheet, piles), repeats=True))
    return _closed(plan, sheet)


def _combining(sheet: Sheet, piles: list[Pile]) -> Turn:
    chapter = sheet.options.chapters.get(1) or "The story"
    return Turn(chapter=chapter, deck=1, way=Way.COMBINE, piles=piles)


def _opened(sheet: Sheet, *, titled: bool = True) -> tuple[Plan, list[Pile]]:
    """Return a plan that has the instructions, and the piles of the columns."""
    plan, decks, piles = Plan(), sheet.by_number(), list[Pile]()
    for row in decks.get(0, ()):
        if (card := card_in(row, Who.NOBODY)).title or card.text:
            plan.read(card, sheet.options.chapters.get(0) or OPENING, 0)
    for place in range(_FIRST, sheet.width()):
        name = line(sheet.header[place])
        cells = ((row.number, *text_and_help(row[place])) for row in decks.get(1, ()))
        cards = [
            Card(id=f"{number}.{place + 1}", title=name * titled, text=text, help=help)
            for number, text, help in cells
            if text
        ]
        piles += [plan.pile(cards, name or f"Part {len(piles) + 1}")] if cards else []
    if not piles:
        message = "This layout needs rows with 1 in column A, and entries from column D on."
        raise Refused(message, "bad_file", field="layout")
    others = [row for deck, rows in decks.items() if deck != 1 for row in rows]
    plan.notes += unused_columns(sheet, range(_FIRST, sheet.width()), others)
    plan.notes += unused_columns(sheet, range(1, _FIRST), decks[1])
    return plan, piles


def _closed(plan: Plan, sheet: Sheet) -> Plan:
    plan.ending, plan.ending_label = len(plan.turns), "Ending"
    for deck, rows in sheet.by_number().items():
        for card in map(lone_card, rows if deck > 1 else ()):
            if card.title or card.text:
                plan.read(card, sheet.options.chapters.get(deck) or "The ending", deck)
    return plan
