"""Sorting a spreadsheet's rows into its header, its settings and its cards."""

import re
from difflib import get_close_matches
from pathlib import PurePath

from turntale import About, Document, Model, Picture, Row, plain_text
from turntale_cards.plan import Layout, Plan
from turntale_cards.reading.cells import (
    Problems,
    ignored,
    line,
    number,
    quoted,
    without_fillers,
    word,
)
from turntale_cards.reading.extensions import Extras, extras_of
from turntale_cards.reading.options import Options, options_of
from turntale_cards.reading.settings import Settings, is_plain_name

_COLUMNS = {
    "deck": ("deck", "act", "chapter", "part"),
    "title": ("title", "heading"),
    "text": ("text", "prompt", "prompts", "question", "questions", "cardtext", "card", "cards"),
    "who": ("whoanswers", "who"),
    "private": ("private", "secret"),
    "many": ("howmany",),
    "picture": ("picture", "image", "art"),
    "shows": ("pictureshows", "picturedescription", "alttext", "alt"),
    "notes": ("notes", "note", "#", "no", "number", "id"),
}
"""The headers of the plain layout, each with its other names."""
_SETTING = ("option", "extension", "about")
_DROPPED = re.compile(r"<(?:img|style|script|iframe|video|audio)\b|!\[.*\]\(", re.IGNORECASE)
_HEADER_WITHIN = 20


class Sheet(Model, eq=False):
    header: Row
    """It is empty if there is none."""
    rows: list[Row]
    columns: dict[str, int]
    """Where the plain layout's columns are, if its header is there."""
    is_numbered: bool
    """Column A has a number for each card, as in all of Story Synth's layouts."""
    about: About
    options: Options
    extras: Extras
    problems: Problems
    layouts: list[Layout] = []
    """Those that it could have."""
    plans: dict[Layout, Plan] = {}
    """Those that have been made of it."""
    legacy: bool = False
    pictures: dict[int, Picture] = {}
    """By the numbers of their rows."""

    def width(self) -> int:
        return max((len(row.cells) for row in self.rows), default=0)

    def by_number(self) -> dict[int, list[Row]]:
        """Group the rows by the number in column A, lowest first."""
        groups: dict[int, list[Row]] = {}
        for row in self.rows:
            groups.setdefault(number(row[0]) or 0, []).append(row)
        return dict(sorted(groups.items()))


def sheet_in(file: Document) -> Sheet:
    rows, problems = _rows_of(file), Problems()
    header, columns = _plain_header(rows)
    if file.legacy:  # 1.1.0 ignored these.
        columns = {name: n for name, n in columns.items() if name not in ("picture", "shows")}
    where = [columns.get(name, n) for n, name in enumerate(("deck", "title", "text"))]
    named: list[tuple[Row, int, int]] = []
    rest = []
    for before, row in zip([None, *rows], rows, strict=False):
        goes_on = named and named[-1][0] is before and not row[where[0]]
        for place in range(len(row.cells)):
            if place != columns.get("notes") and (problem := row.problem(place)):
                problems.add(row, place, problem)
        if word(row[0]) in _SETTING[:2] and not (where[0] and "deck" in columns):
            named.append((row, 1, 2))
        elif "title" in columns and (
            word(row[where[0]]) in _SETTING or (goes_on and is_plain_name(row[where[1]]))
        ):
            named.append((row, where[1], where[2]))
        elif _is_like_a_setting(row[1]) and (
            near := get_close_matches(word(row[0]), _SETTING[:2], 1, 0.8)
        ):
            problems.add(row, 0, f"{quoted(row[0])} is not a deck. Did you mean {near[0]}?")
        else:
            rest.append(row)
    if is_numbered := _is_numbered(rest, header, columns):
        header, rest = _numbered(rest, problems, file.notes)
    elif header:
        file.notes += [ignored(row, "is above the header") for row in rest[: rest.index(header)]]
        rest = rest[rest.index(header) + 1 :]
    settings = Settings(named, problems)
    sheet = Sheet(
        header=header or Row(0, []),
        rows=rest,
        columns=columns,
        is_numbered=is_numbered,
        about=_about(settings, file.name),
        options=options_of(settings),
        extras=extras_of(settings),
        problems=problems,
        legacy=file.legacy,
        pictures={} if is_numbered else _pictures(file, rest, columns),
    )
    file.notes += [*settings.notes(), *_markup_notes(rest)]
    return sheet


def _pictures(file: Document, rows: list[Row], columns: dict[str, int]) -> dict[int, Picture]:
    found = {}
    for row in rows:
        cells = {name: row[place] for name, place in columns.items()}
        shows = line(cells.get("shows") or cells.get("title") or "") or "The card's picture"
        if (name := cells.get("picture")) and (picture := file.picture(name, shows)):
            found[row.number] = picture
            if not (cells.get("shows") or cells.get("title") or cells.get("text")):
                advice = "Say what it is under “picture shows”, for those who cannot see it."
                file.notes.append(f"{row.at(columns['picture'])}: The card has no words. {advice}")
    return found


def _is_like_a_setting(name: str) -> bool:
    return is_plain_name(name) or bool(re.fullmatch(r"[a-z]+(?:[A-Z]|-\d)\S*", name))


def _rows_of(file: Document) -> list[Row]:
    """Of several sheets, take the first that has a header or numbered cards."""
    sheets = {
        name: [row for row in map(without_fillers, rows) if row.cells]
        for name, rows in file.sheets().items()
    }
    fitting = (
        n for n, rows in sheets.items() if _plain_header(rows)[0] or _is_numbered(rows, None, {})
    )
    name = next(fitting, next(iter(sheets), ""))
    file.notes += [f"The sheet “{other}” is ignored." for other in sheets if other != name]
    return sheets.get(name, [])


def _plain_header(rows: list[Row]) -> tuple[Row | None, dict[str, int]]:
    """Of the rows that name a column of text, take the one that names the most columns."""
    best: tuple[Row | None, dict[str, int]] = None, {}
    for row in rows[:_HEADER_WITHIN]:
        words = [word(cell) for cell in row.cells]
        found = (
            (c, [words.index(n) for n in names if n in words]) for c, names in _COLUMNS.items()
        )
        columns = {column: places[0] for column, places in found if places}
        is_card = number(row[0]) is not None or words[0] in _SETTING
        if "text" in columns and len(columns) > len(best[1]) and not is_card:
            best = row, columns
    return best


def _is_numbered(rows: list[Row], header: Row | None, columns: dict[str, int]) -> bool:
    """A header of our own makes a sheet plain, unless it is also that of a shuffled game."""
    is_shuffled = columns.get("text") == 2 and columns.get("notes") != 0
    is_all_ours = header is not None and len(columns) == sum(map(bool, header.cells))
    if columns.keys() & {"who", "private", "many", "picture"} and columns.get("text") != 1:
        return False
    if is_all_ours and not is_shuffled:
        return False
    cards = [row for row in rows if len(row.cells) > 1 and word(row[0]) not in _SETTING]
    return 2 * sum(number(row[0]) is not None for row in cards) >= max(len(cards), 1)


def _numbered(
    rows: list[Row], problems: Problems, notes: list[str]
) -> tuple[Row | None, list[Row]]:
    """Return the header, which is the widest row above the first card, and the cards."""
    first = next(place for place, row in enumerate(rows) if number(row[0]) is not None)
    while first and _is_like_a_card(rows[first - 1], rows[first]):  # Its number has a slip in it.
        first -= 1
    header = max(reversed(rows[:first]), key=lambda row: len(row.cells), default=None)
    notes += [ignored(row, "is above the header") for row in rows[:first] if row is not header]
    cards = []
    for row in rows[first:]:
        if (deck := number(row[0])) is not None and deck >= 0:
            cards += [row] * (len(row.cells) > 1)
        elif not row[0] or len(row.cells) == 1 or (header and row.cells == header.cells):
            notes.append(ignored(row, "has no number in column A"))
        else:
            problems.add(row, 0, f"{quoted(row[0])} is not a number from 0, option or extension.")
    return header, cards


def _is_like_a_card(row: Row, card: Row) -> bool:
    is_filled_in = any(cell.endswith((".", "?", "!")) or cell.isdecimal() for cell in row.cells[1:])
    return is_filled_in and len(row.cells) >= len(card.cells) and len(" ".join(row.cells)) > 25


def _about(settings: Settings, file_name: str) -> About:
    stem = re.sub(r"[-_]+", " ", PurePath(file_name).stem).strip()
    title = line(settings.text("gameTitle")) or plain_text(stem[:1].upper() + stem[1:])
    credit = (line(settings.text(name)).rstrip(".") for name in ("byline", "license"))
    summary = plain_text(settings.text("gameBlurb")) or (
        "Take turns to draw a card and answer it. You can always pass a card on, or set it aside "
        "with no reason given. Anyone can ask a follow-up question."
    )
    return About(title[:200], summary, " ".join(f"{each}." for each in credit if each))


def _markup_notes(rows: list[Row]) -> list[str]:
    cells = [(row, n, cell) for row in rows for n, cell in enumerate(row.cells)]
    kinds = {
        "Pictures, styles and scripts are dropped": _DROPPED,
        "A formula is never run, so these stay as text": re.compile("^="),
    }
    return [
        f"{what}: {'; '.join(places[:100])}{'; and more' * (len(places) > 100)}."
        for what, pattern in kinds.items()
        if (places := [row.at(n) for row, n, cell in cells if pattern.search(cell)])
    ]
