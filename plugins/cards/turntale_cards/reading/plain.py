"""Our own layout: one column of prompts, or more under plain headers."""

import re
from difflib import get_close_matches
from itertools import pairwise

from turntale import Row
from turntale_cards.plan import Card, Plan, Who
from turntale_cards.reading.cells import (
    asks,
    from_first_wide_row,
    ignored,
    is_sentence,
    line,
    number,
    quoted,
    text_and_help,
    truth,
    word,
)
from turntale_cards.reading.decks import OPENING, Stack, of_stacks
from turntale_cards.reading.sheet import Sheet

_WHO = {
    Who.PLAYER: ("", "oneplayer", "player", "one", "you", "currentplayer", "activeplayer"),
    Who.EVERYONE: ("everyone", "everybody", "all", "each", "eachplayer", "allplayers"),
    Who.ANYONE: ("anyone", "anybody", "group", "thegroup", "together"),
    Who.NOBODY: ("nobody", "noone", "none", "instruction", "instructions"),
    Who.NARRATOR: ("narrator", "thenarrator", "story"),
}
_HEADERS = {name: name for name in ("deck", "title", "text", "private", "picture", "notes")}
_HEADERS |= {"who": "who answers", "many": "how many", "shows": "picture shows"}
_EACH = re.compile(r"(.+?)\s*(each|per player)?", re.IGNORECASE | re.DOTALL)
_LONGEST_TITLE = 6
_HEADER = "Put the header “text” above the prompts, if only one column has them."


def plan(sheet: Sheet) -> Plan:
    notes: list[str] = []
    columns, rows = sheet.columns, sheet.rows
    if not columns:
        columns, rows = _one_column(sheet, notes)
    stacks: dict[str, Stack] = {}
    deck = ""
    for row in rows:
        cells = {name: row[place] for name, place in columns.items()}
        named = cells.get("deck", "")
        deck = line(named if number(named) is None or ":" in named else str(number(named))) or deck
        stack = stacks.setdefault(word(deck), Stack(name=_chapter(deck), cards=[]))
        _read_count(row, cells.get("many", ""), stack, sheet, notes)
        if row.cells == sheet.header.cells:
            continue
        if card := _card(row, cells, Who.NOBODY if deck == "0" else Who.PLAYER, sheet):
            stack.cards.append(card)
        elif any(cell for name, cell in cells.items() if name not in ("deck", "many", "notes")):
            notes.append(f"{row.at(columns['text'])} is empty, so the row is ignored.")
    lost = (each.name for each in stacks.values() if asks(each.name) and not each.cards)
    notes += [f"{quoted(name)} is under the header “deck”, so it is no card." for name in lost]
    if all(map(str.isdecimal, stacks)):
        stacks = dict(sorted(stacks.items(), key=lambda each: int(each[0])))
    made = of_stacks([s for s in stacks.values() if s.cards], sheet, last_deck_is_ending=True)
    filled = sorted({n for row in rows for n, cell in enumerate(row.cells) if cell})
    unknown = [n for n in filled if n not in columns.values()]
    made.notes += notes + [_unknown_column(sheet, n) for n in unknown]
    return made


def by_columns(sheet: Sheet) -> Plan:
    names, *rows = from_first_wide_row(sheet.rows) or sheet.rows or [Row(0, [])]
    stacks: list[Stack] = []
    for place in range(sheet.width()):
        cells = ((row.number, *text_and_help(row[place])) for row in rows)
        cards = [
            Card(id=f"{n}.{place + 1}", text=text, help=help) for n, text, help in cells if text
        ]
        name = line(names[place]) or f"Part {len(stacks) + 1}"
        stacks += [Stack(name=name, cards=cards)] if cards else []
    made = of_stacks(stacks, sheet, last_deck_is_ending=True)
    made.notes += [ignored(row, "is above the decks") for row in sheet.rows[: -1 - len(rows)]]
    if not sheet.options.layout:
        made.notes.append(f"{names.at()} is taken to name a deck in each column. {_HEADER}")
    return made


def _one_column(sheet: Sheet, notes: list[str]) -> tuple[dict[str, int], list[Row]]:
    """A first row that is unlike the others is still a card, unless it is set apart."""
    rows = sheet.rows
    filled = {n for row in rows for n, cell in enumerate(row.cells) if cell}
    if len(filled) > 1:
        commas = "If commas have split the prompts, put each line in quotation marks."
        decks = "If each column is a deck, add a row of three cells: option, layout, columns."
        wide = (from_first_wide_row(rows) or rows)[0]
        raise wide.refuse(f"It has several columns. {_HEADER} {decks} {commas}")
    place = min(filled, default=0)
    are_questions = 2 * sum(asks(row[place]) for row in rows) > len(rows)
    gaps = [row.number for row, below in pairwise(rows) if below.number > row.number + 1]
    while are_questions and len(rows) > 2 and _is_like_a_title(text := rows[0][place]):
        if not (sheet.legacy or (len(gaps) == 1 and rows[0].number <= gaps[0] <= 3)):
            mend = "If it is a title, put a row below it that says “text”."
            notes.append(f"{rows[0].at()}: {quoted(text)} is played as a card. {mend}")
            break
        notes.append(ignored(rows[0], "is taken for a title"))
        rows = rows[1:]
    return {"text": place}, rows


def _is_like_a_title(text: str) -> bool:
    return len(text.split()) <= _LONGEST_TITLE and not is_sentence(text)


def _chapter(deck: str) -> str:
    return OPENING if deck == "0" else f"Part {deck}" if deck.isdecimal() else deck or "The story"


def _card(row: Row, cells: dict[str, str], usual: Who, sheet: Sheet) -> Card | None:
    title, (text, help) = line(cells.get("title", "")), text_and_help(cells["text"])
    picture = sheet.pictures.get(row.number)
    if not (text := text or "What does this picture bring into the story?" * bool(picture)):
        return None
    named = word(cells.get("who", ""))
    who = next((who for who, names in _WHO.items() if named in names), None) if named else usual
    if who is None:
        wanted = "one player, everyone, anyone, narrator or nobody"
        sheet.problems.add(
            row, sheet.columns["who"], f"Write {wanted}, not {quoted(cells['who'])}."
        )
    if (private := truth(cells.get("private", ""))) is None:
        message = f"Write yes or leave it empty, not {quoted(cells['private'])}."
        sheet.problems.add(row, sheet.columns["private"], message)
    if private and who in (Who.ANYONE, Who.NARRATOR):
        message = "A private card is for one player, everyone or nobody to answer."
        sheet.problems.add(row, sheet.columns["private"], message)
    card = Card(id=str(row.number), title=title, text=text, help=help, picture=picture)
    card.who, card.private = who or usual, bool(private)
    return card


def _read_count(row: Row, cell: str, stack: Stack, sheet: Sheet, notes: list[str]) -> None:
    if word(cell) not in ("", "all") and (found := _EACH.fullmatch(cell)):
        count = number(found[1]), bool(found[2])
        if stack.drawn and count != (stack.drawn, stack.each):
            replaces = "is for the whole deck, so it replaces the “how many” above"
            notes.append(f"{row.at(sheet.columns['many'])}: {quoted(cell)} {replaces}.")
        stack.drawn, stack.each = count
        if stack.drawn is None or stack.drawn < 1:
            message = f"Write a number from 1, such as 5 or 2 each, not {quoted(cell)}."
            sheet.problems.add(row, sheet.columns["many"], message)


def _unknown_column(sheet: Sheet, place: int) -> str:
    """One that may be meant to keep cards private is a mistake, and not just ignored."""
    header, cells = sheet.header, [row[place] for row in sheet.rows if row[place]]
    missing = [name for key, name in _HEADERS.items() if key not in sheet.columns]
    near = get_close_matches(header[place].casefold(), missing, 1, 0.75)
    if not near and "private" in missing and all(truth(cell) is not None for cell in cells):
        near = ["private"]
    if near:
        message = (
            f"{quoted(header[place])} is no header. Did you mean {near[0]}? If not, use notes."
        )
        sheet.problems.add(header, place, message)
    known = ", ".join(_HEADERS.values())
    return f"{header.at(place)}: {quoted(header[place])} is ignored. The headers are: {known}."
