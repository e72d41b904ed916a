"""Cutting a sheet into blocks that each hold one table, side by side or one below another."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from msgspec import Struct

from turntale._files.ranges import bounds_of, heads_rolls, is_number, is_range, ranges_first
from turntale._files.rows import Note, Row, left_out, width, with_cells


class Block(Struct):
    rows: Sequence[Row]
    above: Sequence[Row] | None = None
    """The titles and the header, if `rows` begin with ranges. Otherwise `rows` include them."""


def side_by_side(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """A table begins after an empty column, and at any column of rolls but the first."""
    header, *body = rows = _unwrapped(_ungridded(rows))
    odds = [row[n] for row in body for n in range(1, len(header.cells))]
    if len(header.cells) > 2 and all(map(is_range, odds)) and not all(map(is_number, odds)):
        for n, label in enumerate(header.cells[1:], 1):  # The same entries, at several odds.
            yield [with_cells(header, ["", label]), *(with_cells(r, [r[n], r[0]]) for r in body)]
        return
    filled = {place for row in rows for place, cell in enumerate(row.cells) if cell}
    headers = takewhile(lambda row: not is_range(row[0]), rows[:5])
    rolls = {n for row in headers for n, cell in enumerate(row.cells) if heads_rolls(cell)}
    starts = sorted({n for n in filled if n - 1 not in filled} | set(sorted(rolls)[1:]))
    for start, stop in pairwise([*starts, width(rows)]):
        cut = (with_cells(row, row.cells[start:stop]) for row in rows)
        yield [row for row in cut if row.cells]


def _ungridded(rows: Sequence[Row]) -> Sequence[Row]:
    """With numbers across the top and down the side, every cell is as likely as any other."""
    top = next((n for n, row in enumerate(rows) if len(row.cells) > 2), len(rows) - 1)
    across, body = rows[top].cells[1:], rows[top + 1 :]
    if len(across) < 2 or across != [str(n) for n in range(1, len(across) + 1)] or not body:
        return rows
    cells = enumerate(((row, cell) for row in body for cell in row.cells[1:] if cell), 1)
    return [with_cells(row, [str(n), cell]) for n, (row, cell) in cells] or rows


def _unwrapped(rows: Sequence[Row]) -> Sequence[Row]:
    """Put together a table that a page has set in several pairs of columns."""
    body = [row for row in rows if is_range(row[0])]
    if (columns := width(body)) < 4 or columns % 2:
        return rows
    pairs = (with_cells(r, r.cells[n : n + 2]) for n in range(0, columns, 2) for r in body)
    joined = [row for row in pairs if row.cells]
    if not all(is_range(row[0]) for row in joined):
        return rows
    if any(b[0] <= a[1] for a, b in pairwise(bounds_of(row[0]) for row in joined)):
        return rows
    others = [with_cells(row, row.cells[:2]) for row in rows if not is_range(row[0])]
    top = rows.index(body[0])
    return [*others[:top], *joined, *others[top:]]


def with_ranges(rows: Sequence[Row], note: Note) -> Iterator[Block]:
    """Yield nothing for entries alone. Otherwise a table begins where the rolls start again."""
    ranged = ranges_first(rows, note)
    # Queen and King show that the numbers before them are playing cards.
    if sum(bool(row[1]) and row[0].isalpha() for row in ranged[-2:]) == 2:
        return
    above: list[Row] = []
    body: list[Row] = []
    between: list[Row] = []
    top = 0
    for row in ranged:
        if not is_range(row[0]):
            (between if body else above).append(row)
            continue
        low, high = bounds_of(row[0], top)
        if between and low <= top:
            yield Block(body, above)
            above, body, between = between, [], []
        # A row amid the ranges is refused when they are read, unless it repeats the header.
        body += [*(each for each in between if not above or each.cells != above[-1].cells), row]
        between, top = [], high
    for row in between:
        if re.match(r"\d", row[0]):  # It is likely a range with a slip in it.
            body.append(row)
        else:
            note(left_out(row, "has no range"))
    if body:
        yield Block(body, above)


def at_titles(rows: Sequence[Row], legacy: bool) -> list[Block]:
    """Split a sheet's entries at its empty rows, if titles follow them."""
    gaps = [n for n in range(1, len(rows)) if rows[n].number > rows[n - 1].number + 1]
    runs = [rows[start:stop] for start, stop in pairwise([0, *gaps, len(rows)])]
    long = [run for run in runs if len(run) > 2]
    look_like_tables = len(long) > 1 and long == runs[-len(long) :]
    if legacy:
        is_split = look_like_tables and any(was_title(run) for run in long[1:])
        return [Block(run) for run in (long if is_split else [rows])]
    titled = [n for n in gaps if rows[n][0].endswith(":") and n < len(rows) - 1]
    if look_like_tables and not titled:
        raise long[1][0].refuse(
            "It follows an empty row. If a new table begins here, give that a title which ends "
            "in a colon. If not, delete the empty row."
        )
    return [Block(rows[start:stop]) for start, stop in pairwise([0, *titled, len(rows)])]


def was_title(rows: Sequence[Row]) -> bool:
    """Format 2 took a first row for a title if it was the only plural, or the only in capitals."""
    plurals = [row for row in rows if re.fullmatch(r"(?:\w+ )?\w+[^sui]s", row[0].lower())]
    capitals = [row for row in rows if row[0].isupper()]
    return rows[0][0].endswith(":") or (len(rows) > 2 and [rows[0]] in (plurals, capitals))
