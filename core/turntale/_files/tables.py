"""Finding the random tables in a sheet, whether they stand side by side or one below another."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from turntale._basics.errors import Refused, brief
from turntale._basics.matching import loose
from turntale._files.random_table import RandomTable
from turntale._files.ranges import (
    bounds_of,
    dice_in,
    has_ranges,
    is_range,
    joined,
    range_and_entry,
    ranges_first,
)
from turntale._files.rows import Row

_ROLL = re.compile(r"(?:roll )?\(?\d*d(?:\d+|%)\)?(?: roll)?|rolls?|ranges?|dice|die")
_RESULT = re.compile(r"results?|entry|entries|outcomes?")
_REMARKS = re.compile(r"(?:note|remark|comment)s?")
_PLURAL = re.compile(r"(?:\w+ )?\w+[^sui]s")

Note = Callable[[str], None]
Named = tuple[str, RandomTable[str]]


def tables_in(name: str, rows: Sequence[Row], note: Note) -> Iterator[Named]:
    """Yield each table with its name, which may be empty. `name` is that of its sheet."""
    if grid := _of_grid(rows):
        yield name, grid
        return
    groups = _side_by_side(_unwrapped(rows))
    for group in groups:
        own_name = name * (len(groups) == 1)
        if odds := list(_of_odds(group)):
            yield from odds
        elif _is_ranged(ranged := ranges_first(group)):
            blocks = list(_one_below_another(ranged, note))
            for above, body in blocks:
                yield from _of_ranges(own_name * (len(blocks) == 1), above, body, note)
        else:
            for block in (stacked := _at_gaps(group)):
                is_titled = len(groups) > 1 or len(stacked) > 1
                yield from _of_entries(own_name * (not is_titled), block, is_titled, note)


def _with(row: Row, cells: list[str]) -> Row:
    last = max((place for place, cell in enumerate(cells, 1) if cell), default=0)
    return Row(row.number, cells[:last], row.where)


def _width(rows: Sequence[Row]) -> int:
    return max(len(row.cells) for row in rows)


def _of_grid(rows: Sequence[Row]) -> RandomTable[str] | None:
    """With numbers across the top and down the side, every cell is as likely as any other."""
    top = next((n for n, row in enumerate(rows) if len(row.cells) > 2), len(rows) - 1)
    across, body = rows[top].cells[1:], rows[top + 1 :]
    if len(across) < 2 or across != [str(n) for n in range(1, len(across) + 1)] or not body:
        return None
    return RandomTable(cell for row in body for cell in row.cells[1:] if cell)


def _unwrapped(rows: Sequence[Row]) -> Sequence[Row]:
    """Put together a table that a page has set in several pairs of columns."""
    body = [row for row in rows if is_range(row[0])]
    if not body or (width := _width(body)) < 4 or width % 2:
        return rows
    pairs = [_with(row, row.cells[n : n + 2]) for n in range(0, width, 2) for row in body if row[n]]
    if not all(is_range(row[0]) for row in pairs):
        return rows
    bounds = [bounds_of(row[0], 0) for row in pairs]
    if not all(later[0] > earlier[1] for earlier, later in pairwise(bounds)):
        return rows
    return [*(_with(row, row.cells[:2]) for row in rows[: rows.index(body[0])]), *pairs]


def _side_by_side(rows: Sequence[Row]) -> list[list[Row]]:
    """A table begins after an empty column, and at any column of rolls but the first."""
    filled = {place for row in rows for place, cell in enumerate(row.cells) if cell}
    rolls = {
        n for row in rows[:5] for n, cell in enumerate(row.cells) if _ROLL.fullmatch(loose(cell))
    }
    starts = sorted({n for n in filled if n - 1 not in filled} | set(sorted(rolls)[1:]))
    edges = pairwise([*starts, _width(rows)])
    cut = ([_with(row, row.cells[start:stop]) for row in rows] for start, stop in edges)
    return [[row for row in group if row.cells] for group in cut]


def _of_odds(rows: Sequence[Row]) -> Iterator[Named]:
    """One column of entries beside several of ranges makes a table for each of those."""
    header, *body = rows
    columns = range(1, len(header.cells))
    cells = [row[n] for row in body for n in columns]
    if len(columns) > 1 and all(map(is_range, cells)) and not all(map(str.isdecimal, cells)):
        for n in columns:
            yield header[n], RandomTable.from_rows([_with(row, [row[n], row[0]]) for row in body])


def _is_ranged(rows: Sequence[Row]) -> bool:
    """Jack, Queen and King show that the numbers before them are cards, and no ranges."""
    labels = [row for row in rows if not range_and_entry(row)[0]]
    ending = [row for row in rows[-2:] if row in labels and row[1] and not re.search(r"\d", row[0])]
    body = [row for row in rows if range_and_entry(row)[0]]
    is_most = 2 * len(body) >= len(rows) or sum(len(row.cells) > 1 for row in body) > 1
    return bool(body) and is_most and len(ending) < 2 and has_ranges(body)


def _one_below_another(rows: Sequence[Row], note: Note) -> Iterator[tuple[list[Row], list[Row]]]:
    """Yield the rows above each table, and its own. A table begins where the rolls start again."""
    above: list[Row] = []
    body: list[Row] = []
    between: list[Row] = []
    top = 0
    for row in rows:
        if not (span := range_and_entry(row)[0]):
            (between if body else above).append(row)
            continue
        low, high = bounds_of(span, top)
        if between and low <= top:
            yield above, body
            above, body, between = between, [], []
        body += [*between, row]  # A row amid the ranges is refused when they are read.
        between, top = [], high
    for row in between:
        if re.match(r"\d", row[0]):  # It is likely a range with a slip in it.
            body.append(row)
        else:
            note(f"{row.at()}: {brief(joined(row.cells))} has no range, so it is ignored.")
    yield above, body


def _of_ranges(name: str, above: list[Row], body: list[Row], note: Note) -> Iterator[Named]:
    """Several columns of entries make a table each, and one of them all."""
    header = above[-1] if above and len(above[-1].cells) > 1 else Row(0, [])
    titles = [row[0] for row in above if len(row.cells) == 1 and not row[0].startswith("#")]
    title = name or "".join(titles[-1:])
    dice = dice_in(f"{header[0]} {title} {''.join(titles[-1:])}")
    columns = {n: label for n, label in enumerate(header.cells) if n and label}
    results = [n for n, label in columns.items() if _RESULT.fullmatch(loose(label))]
    meant = results[:1] or [
        n for n, label in columns.items() if not _REMARKS.fullmatch(loose(label))
    ]
    for n in sorted(columns.keys() - meant):
        note(f"{header.at()}: The column {brief(columns[n])} is ignored.")

    def table(places: Sequence[int]) -> RandomTable[str]:
        for row in body:
            if len(row.cells) > 1 and not is_range(row[0]):
                raise row.refuse(f"{brief(row[0])} is not a number, or a range such as 16-40.")
        cut = (_with(row, [row[0], joined(row[n] for n in places)]) for row in body)
        return RandomTable.from_rows(list(cut) if places else body, dice)

    yield title or " and ".join(columns[n] for n in meant if n not in results), table(meant)
    for n in meant if len(meant) > 1 else ():
        if all(row[n] for row in body):
            yield columns[n], table([n])


def _at_gaps(rows: Sequence[Row]) -> list[Sequence[Row]]:
    """Split at empty rows, if a title plainly follows one. They may else be a slip."""
    starts = [n for n in range(1, len(rows)) if rows[n].number > rows[n - 1].number + 1]
    blocks = [rows[start:stop] for start, stop in pairwise([0, *starts, len(rows)])]
    tables = [block for block in blocks if len(block) > 2]
    is_whole = rows[0].where != "Line" and tables == blocks[len(blocks) - len(tables) :]
    return tables if is_whole and any(_is_title(b[0], b) for b in tables[1:]) else [rows]


def _of_entries(name: str, rows: Sequence[Row], is_titled: bool, note: Note) -> Iterator[Named]:
    """Each column is a table. A lone one has a header only if that is plain to see."""
    wide = [place for place, row in enumerate(rows) if len(row.cells) > 1]
    if wide and 2 * len(wide) >= min(len(rows), 4):
        header, body = rows[wide[0]], rows[wide[0] + 1 :]
        if not body:
            raise Refused(f"{header.at()} is a header, with no entries below it.", "bad_file")
        if 2 * sum(is_range(row[0]) for row in body) > len(body):  # They are playing cards.
            yield name or header[1], RandomTable(": ".join(row.cells) for row in body)
            return
        for n, label in enumerate(header.cells):
            if (entries := [row[n] for row in body if row[n]]) and not _REMARKS.fullmatch(
                loose(label)
            ):
                yield (
                    name or label if _RESULT.fullmatch(loose(label)) else label,
                    RandomTable(entries),
                )
        return
    for place, row in reversed(list(enumerate(rows[:-1][:3]))):
        is_label = bool(_RESULT.fullmatch(loose(row[0]))) or loose(row[0]) == loose(name)
        is_first = not place and row.where != "Line" and (is_titled or _is_title(row, rows))
        if is_first or (row.where != "Line" and (is_label or row[0].endswith(":"))):
            note(f"{row.at()}: {brief(row[0])} is taken for a header, and not an entry.")
            name, rows = name or row[0].rstrip(":") * (not is_label), rows[place + 1 :]
            break
    yield name, RandomTable(joined(row.cells) for row in rows)


def _is_title(first: Row, rows: Sequence[Row]) -> bool:
    """Say whether the first row ends in a colon, or is unlike all the others."""
    gaps = [one for one, other in pairwise(rows) if other.number > one.number + 1]
    plurals = [row for row in rows if _PLURAL.fullmatch(row[0].lower())]
    capitals = [row for row in rows if row[0].isupper()]
    return first[0].endswith(":") or (len(rows) > 2 and [first] in (gaps, plurals, capitals))
