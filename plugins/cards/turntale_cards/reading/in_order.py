"""The layouts that are played in the order of column A: secrets, timed and monster."""

import re
from itertools import pairwise

from msgspec.structs import replace

from turntale import Refused, Row, plain_text
from turntale_cards.plan import Card, Plan, Turn, Way, Who
from turntale_cards.reading.cells import asks, line, number, quoted, text_and_help, truth
from turntale_cards.reading.decks import OPENING, unused_columns
from turntale_cards.reading.sheet import Sheet

_FIRST_ROLE = 2
_HOURS = re.compile(r"\d+:\d\d:00|.*[AP]M")
_LONGEST_WAIT = 365 * 24 * 3600
_START = Card(id="start", text="The clock starts when you go on.", who=Who.NOBODY)


def secrets(sheet: Sheet) -> Plan:
    plan, places = _with_roles(sheet)
    if not places:
        message = "This layout needs a column for each role, from column C on."
        raise Refused(message, "bad_file", field="layout")
    for deck, rows in sheet.by_number().items():
        for row in rows:
            (text, help), roles = text_and_help(row[1]), [plain_text(row[n]) for n in places]
            who = Who.PLAYER if any(roles) or asks(text) else Who.NOBODY
            text = text or "Act on what you have been told." * any(roles)
            card = Card(id=str(row.number), text=text, help=help, who=who, roles=roles)
            if text:
                plan.read(card, _chapter(sheet, deck), 0)
    plan.ending = len(plan.turns)
    return plan


def timed(sheet: Sheet) -> Plan:
    """A text for every role is for the whole table, and so for its story."""
    later = [row for row in sheet.rows if number(row[0])]
    if later and not sheet.legacy and all(_HOURS.fullmatch(row[0]) for row in later):
        message = (
            "A spreadsheet makes hours and minutes of a typed 1:30. Write seconds, such as 90."
        )
        raise later[0].refuse(
            f"{quoted(later[0][0])} may not be the time that was meant. {message}", 0
        )
    plan, places = _with_roles(sheet)
    plan.read(_START, OPENING, 0)
    times = {0: list[Row]()} | sheet.by_number()
    for now, then in pairwise([*times, max(times)]):
        cards = []
        for row in times[now]:
            text = plain_text(row[1])
            roles = [text * (truth(row[n]) is not False) for n in places]
            public = text * all(roles)
            cards.append(Card(id=str(row.number), text=public, roles=[] if public else roles))
            plan.notes += [f"{row.at()} is for no role, so nobody gets it."] * (
                not public and not any(roles)
            )
        seconds = min(then - now, _LONGEST_WAIT)
        turn = Turn(chapter="The story", deck=0, way=Way.ANNOUNCE, piles=[plan.pile(cards)])
        plan.turns.append(replace(turn, seconds=seconds))
    plan.ending = len(plan.turns)
    return plan


def monster(sheet: Sheet) -> Plan:
    plan, rounds = Plan(notes=unused_columns(sheet, range(7, sheet.width()))), 0
    for deck, rows in sheet.by_number().items():
        cards = [card for card in map(_character, rows) if card.title or card.text]
        choices = [card for card in cards if card.who == Who.PLAYER]
        rounds += bool(choices)
        chapter = sheet.options.chapters.get(deck) or (f"Round {rounds}" if rounds else OPENING)
        for card in cards:
            if card.who == Who.NOBODY or len(choices) == 1:
                plan.read(card, chapter, deck)
        if len(choices) > 1:
            piles = [plan.pile(choices)]
            plan.turns.append(Turn(chapter=chapter, deck=deck, way=Way.CHOOSE, piles=piles))
    plan.ending = len(plan.turns)
    return plan


def _character(row: Row) -> Card:
    """A row with neither a subtitle nor a question is an instruction."""
    id_, (name, subtitle, *rest) = str(row.number), (plain_text(row[n]) for n in range(1, 7))
    if not (subtitle or rest[0] or rest[2]):
        return Card(id=id_, title=name, text="\n\n".join(filter(None, rest)), who=Who.NOBODY)
    questions = [
        Card(id=id_, text=question or details, help=details * bool(question))
        for question, details in (rest[:2], rest[2:])
        if question or details
    ]
    return Card(id=id_, title=line(name), text=subtitle, questions=questions)


def _with_roles(sheet: Sheet) -> tuple[Plan, list[int]]:
    """Return an empty plan with its roles, and the column of each."""
    every = range(_FIRST_ROLE, max(sheet.width(), len(sheet.header.cells)))
    places = [n for n in every if sheet.header[n] or any(row[n] for row in sheet.rows)]
    roles = [line(sheet.header[n]) or f"Role {nth}" for nth, n in enumerate(places, 1)]
    return Plan(roles=roles), places


def _chapter(sheet: Sheet, deck: int) -> str:
    begun = [first for first in sheet.options.chapters if first <= deck]
    return sheet.options.chapters[max(begun)] if begun else "The story"
