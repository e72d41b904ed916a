"""Working out which layouts a sheet could have. It does not name its own."""

import re

from turntale import Row
from turntale_cards.plan import Layout
from turntale_cards.reading.cells import asks, from_first_wide_row, is_sentence, truth
from turntale_cards.reading.sheet import Sheet

_HEADERS = {
    Layout.MONSTER: r".*(subtitle|question.*detail).*",
    Layout.SECRETS: r".*\b(public|player|role)\b.*",
    Layout.TIMED: r"[^|]*\b(seconds?|time)\b.*",
    Layout.SHUFFLED: r"[^|]*\|[^|]*(heading|header|title).*|.*\|(card )?back( of( the)? card)?",
}
"""What each layout's header is like, with a bar between its cells."""
_TEXT = re.compile(r"text|prompt|body|question|card|content|word|description", re.IGNORECASE)
_MONSTER_WIDTHS = range(4, 8)


def layouts_of(sheet: Sheet) -> list[Layout]:
    if sheet.options.layout:
        return [sheet.options.layout]
    if not sheet.is_numbered:
        return [Layout.COLUMNS if _has_a_deck_in_each_column(sheet) else Layout.PLAIN]
    header = "|".join(sheet.header.cells).casefold()
    named = [layout for layout, words in _HEADERS.items() if re.fullmatch(words, header, re.S)]
    if re.search(r"\bhex", header):
        return [Layout.HEXFLOWER]
    if sheet.width() == 2 and Layout.TIMED in named:
        return [Layout.TIMED]
    possible = _of_columns(sheet) if _has_columns(sheet) else _of_rows(sheet)
    for hinted in sheet.options.hinted, named:
        possible = [layout for layout in possible if layout in hinted] or possible
    return possible


def _has_a_deck_in_each_column(sheet: Sheet) -> bool:
    """Say whether each column has a name that is no header of ours, and then mostly sentences."""
    names, *rows = from_first_wide_row(sheet.rows) or [Row(0, [])]
    columns = ([row[n] for row in rows if row[n]] for n, name in enumerate(names.cells) if name)
    are_prompts = all(2 * sum(map(is_sentence, cells)) > len(cells) for cells in columns)
    return bool(rows) and are_prompts and not (sheet.columns or any(map(is_sentence, names.cells)))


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
    largest = max(map(len, sheet.by_number().values()), default=0)
    # Taking roles' columns for a card's would show their secrets, so that is never a guess.
    names_a_role = bool(sheet.header[2]) and not _TEXT.search(sheet.header[2])
    has_roles = (names_a_role and width > 2 and largest <= 2) or (width > 3 and largest == 1)
    has_questions = width in _MONSTER_WIDTHS and any(asks(row[3]) or row[4] for row in rows)
    if largest > 1 and not has_roles and has_questions and any(asks(r[3]) and r[5] for r in rows):
        return [Layout.MONSTER]
    possible = {
        Layout.SHUFFLED: largest > 1 or width <= 4,
        Layout.SECRETS: has_roles or (names_a_role and width > 3),
        Layout.MONSTER: has_questions,
    }
    return [layout for layout, fits in possible.items() if fits]
