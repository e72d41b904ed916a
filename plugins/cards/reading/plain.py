"""Our own layout: one column of prompts, or more under plain headers."""

import re
from difflib import get_close_matches

from cards.plan import Card, Plan, Who
from cards.reading.cells import asks, line, number, quoted, text_and_help, truth, word
from cards.reading.decks import OPENING, Stack, of_stacks
from cards.reading.sheet import Sheet
from turntale import Refused, Row

_WHO = {
    Who.PLAYER: ("", "oneplayer", "player", "one", "you", "currentplayer", "activeplayer"),
    Who.EVERYONE: ("everyone", "everybody", "all", "each", "eachplayer", "allplayers"),
    Who.ANYONE: ("anyone", "anybody", "group", "thegroup", "together"),
    Who.NOBODY: ("nobody", "noone", "none", "instruction", "instructions"),
    Who.NARRATOR: ("narrator", "thenarrator", "story"),
}
_HEADERS = {name: name for name in ("deck", "title", "text", "private", "notes")}
_HEADERS |= {"who": "who answers", "many": "how many"}
_EACH = re.compile(r"(.+?)\s*(each|per player)?", re.IGNORECASE | re.DOTALL)
_LONGEST_TITLE = 6


def plan(sheet: Sheet) -> Plan:
    notes: list[str] = []
    columns, rows = sheet.columns, sheet.rows
    if not columns:
        columns, rows = _one_column(rows, notes)
    stacks: dict[str, Stack] = {}
    deck = ""
    for row in rows:
        cells = {name: row[place] for name, place in columns.items()}
        named = cells.get("deck", "")
        deck = line(named if number(named) is None else str(number(named))) or deck
        stack = stacks.setdefault(word(deck), Stack(name=_chapter(deck), cards=[]))
        _read_count(row, cells.get("many", ""), stack, sheet)
        if row.cells == sheet.header.cells:
            continue
        if card := _card(row, cells, Who.NOBODY if deck == "0" else Who.PLAYER, sheet):
            stack.cards.append(card)
        elif any(cell for name, cell in cells.items() if name not in ("deck", "many", "notes")):
            notes.append(f"{row.at(columns['text'])} is empty, so the row is ignored.")
    if all(map(str.isdecimal, stacks)):
        stacks = dict(sorted(stacks.items(), key=lambda each: int(each[0])))
    made = of_stacks([s for s in stacks.values() if s.cards], sheet, last_deck_is_ending=True)
    filled = sorted({n for row in rows for n, cell in enumerate(row.cells) if cell})
    unknown = [n for n in filled if n not in columns.values()]
    made.notes += notes + [_unknown_column(sheet, n) for n in unknown]
    return made


def _one_column(rows: list[Row], notes: list[str]) -> tuple[dict[str, int], list[Row]]:
    filled = {n for row in rows for n, cell in enumerate(row.cells) if cell}
    if len(filled) > 1:
        wide = next((row for row in rows if sum(map(bool, row.cells)) > 1), rows[0])
        message = "It has several columns. Put the header “text” above the one with the prompts."
        raise Refused(f"{wide.at()}: {message}", "bad_file")
    place = min(filled, default=0)
    while len(rows) > 2 and _is_title(rows[0][place], rows, place):
        notes.append(f"{rows[0].at()}: {quoted(rows[0][place])} is taken for a title, not a card.")
        rows = rows[1:]
    return {"text": place}, rows


def _is_title(text: str, rows: list[Row], place: int) -> bool:
    is_short = len(text.split()) <= _LONGEST_TITLE and not (asks(text) or text[-1] in ".!…")
    return is_short and 2 * sum(asks(row[place]) for row in rows) > len(rows)


def _chapter(deck: str) -> str:
    return OPENING if deck == "0" else f"Part {deck}" if deck.isdecimal() else deck or "The story"


def _card(row: Row, cells: dict[str, str], usual: Who, sheet: Sheet) -> Card | None:
    title, (text, help) = line(cells.get("title", "")), text_and_help(cells["text"])
    if not text:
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
    id_ = str(row.number)
    return Card(id=id_, title=title, text=text, help=help, who=who or usual, private=bool(private))


def _read_count(row: Row, cell: str, stack: Stack, sheet: Sheet) -> None:
    if word(cell) not in ("", "all") and (found := _EACH.fullmatch(cell)):
        stack.drawn, stack.each = number(found[1]), bool(found[2])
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
