"""Working out which layouts a sheet could have. It does not name its own."""

import re

from cards.plan import Layout
from cards.reading.cells import asks, truth
from cards.reading.sheet import Sheet

_HEADER_WORDS = {
    Layout.MONSTER: r"subtitle|question.*detail",
    Layout.SECRETS: r"public|\b(player|role)\b",
    Layout.SHUFFLED: r"\b(back|reverse)\b",
}
_MONSTER_WIDTHS = range(4, 8)


def layouts_of(sheet: Sheet) -> list[Layout]:
    if sheet.options.layout:
        return [sheet.options.layout]
    if not sheet.is_numbered:
        return [Layout.PLAIN]
    possible = _of_columns(sheet) if _has_columns(sheet) else _of_rows(sheet)
    header = " ".join(sheet.header.cells).casefold()
    named = [layout for layout, words in _HEADER_WORDS.items() if re.search(words, header, re.S)]
    for hinted in sheet.options.hinted, named:
        possible = [layout for layout in possible if layout in hinted] or possible
    return possible


def _has_columns(sheet: Sheet) -> bool:
    """Say whether deck 1 keeps its entries from column D on, as no other deck does."""
    decks = sheet.by_number()
    rows = decks.pop(1, [])
    from_d = [row for row in rows if len(row.cells) > 3]
    is_bare = 2 * sum(not (row[1] or row[2]) for row in from_d) > len(rows)
    others = [row for each in decks.values() for row in each]
    is_alone = len(from_d) > 1 and all(len(row.cells) <= 3 for row in others)
    # A shuffled game's only deck may have backs, and a monster's only round has questions.
    return is_bare or (is_alone and sheet.width() > 4 and not any(row[2] for row in from_d))


def _of_columns(sheet: Sheet) -> list[Layout]:
    decks = sheet.by_number()
    lengths = {sum(bool(row[n]) for row in decks[1]) for n in range(3, sheet.width())} - {0}
    possible = [Layout.PHASES, Layout.SLOT_MACHINE, Layout.GENERATOR]
    if max(decks) > 2:
        return [Layout.SLOT_MACHINE]
    return possible if len(lengths) == 1 or Layout.PHASES in sheet.options.hinted else possible[1:]


def _of_rows(sheet: Sheet) -> list[Layout]:
    width, rows = sheet.width(), sheet.rows
    marks = [cell for row in rows for cell in row.cells[2:] if cell]
    if marks and all(truth(cell) is not None for cell in marks):
        return [Layout.TIMED]
    if width <= 3:
        return [Layout.SHUFFLED]
    has_repeats = len(sheet.by_number()) < len(rows)
    has_questions = width in _MONSTER_WIDTHS and any(asks(row[3]) or row[4] for row in rows)
    possible = {
        Layout.SHUFFLED: has_repeats or width == 4,
        Layout.SECRETS: not has_repeats,
        Layout.MONSTER: has_questions,
    }
    if has_repeats and has_questions and any(asks(row[3]) and row[5] for row in rows):
        return [Layout.MONSTER]
    return [layout for layout, fits in possible.items() if fits]
