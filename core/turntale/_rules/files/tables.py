"""Finding the random tables in a sheet, whether they stand side by side or one below another."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from turntale._rules.errors import Refused, brief
from turntale._rules.files.rows import Row
from turntale._rules.matching import loose
from turntale._rules.random_tables import RandomTable, bounds_of, range_and_entry, ranges_first

_ROLL = re.compile(r"(?:roll )?\(?\d*d(?:\d+|%)\)?(?: roll)?|rolls?|ranges?|dice|die|from|min|#")
_RESULT = re.compile(r"(?:result|entry|entrie|outcome|text|item|value|option|name)s?")

Note = Callable[[str], None]
Named = tuple[str, RandomTable[str]]


def tables_in(name: str, rows: Sequence[Row], note: Note) -> Iterator[Named]:
    """Yield each table with its name, which may be empty. `name` is that of its sheet."""
    groups = _side_by_side(rows)
    for group in map(ranges_first, groups):
        if 2 * sum(bool(range_and_entry(row)[0]) for row in group) < len(group):
            yield from _of_entries(name, group)
            continue
        blocks = list(_one_below_another(group, note))
        for above, body in blocks:
            yield from _of_ranges(name * (len(groups) == len(blocks) == 1), above, body, note)


def _side_by_side(rows: Sequence[Row]) -> list[list[Row]]:
    """A table begins after an empty column, and at any column of rolls but the first."""
    width = max(len(row.cells) for row in rows)
    filled = {place for row in rows for place, cell in enumerate(row.cells) if cell}
    rolls = [n for n in range(width) if any(_ROLL.fullmatch(loose(row[n])) for row in rows[:3])]
    starts = sorted({n for n in filled if n - 1 not in filled} | set(rolls[1:]))
    cut = ([_cut(row, *edges) for row in rows] for edges in pairwise([*starts, width]))
    return [[row for row in group if row.cells] for group in cut]


def _cut(row: Row, start: int, stop: int) -> Row:
    return _with(row, row.cells[start:stop])


def _with(row: Row, cells: list[str]) -> Row:
    last = max((place for place, cell in enumerate(cells, 1) if cell), default=0)
    return Row(row.number, cells[:last], row.where)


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
        if re.search(r"\d", row[0]):  # It is likely a range with a slip in it.
            body.append(row)
        else:
            note(f"{row.at()}: {brief(row[0] or row.cells[-1])} has no range, so it is ignored.")
    yield above, body


def _of_ranges(name: str, above: list[Row], body: list[Row], note: Note) -> Iterator[Named]:
    """Several columns of entries make a table each, and one of them all."""
    header = above[-1] if above and len(above[-1].cells) > 1 else Row(0, [])
    title = next((row[0] for row in reversed(above) if len(row.cells) == 1), "")
    first = 2 if loose(header[1]) in ("to", "max") else 1
    columns = {n: header[n] for n in range(first, len(header.cells)) if header[n]}

    def table(column: int) -> RandomTable[str]:
        cut = (_with(row, [*row.cells[:first], row[column]]) for row in [header, *body])
        return RandomTable.from_rows(list(cut))

    if results := [n for n, label in columns.items() if _RESULT.fullmatch(loose(label))][:1]:
        for n in sorted(columns.keys() - results):
            note(f"{header.at()}: The column {brief(columns[n])} is ignored.")
        yield name or title, table(results[0])
        return
    whole = RandomTable.from_rows([*above[-1:], *body])
    yield name or title or " and ".join(columns.values()), whole
    if len(columns) > 1:
        yield from ((label, table(n)) for n, label in columns.items() if all(r[n] for r in body))


def _of_entries(name: str, rows: Sequence[Row]) -> Iterator[Named]:
    """Each column is a table. A lone one has a header only if that is plain to see."""
    wide = next((place for place, row in enumerate(rows) if len(row.cells) > 1), None)
    if wide is not None and 2 * sum(len(row.cells) > 1 for row in rows) >= min(len(rows), 4):
        header, body = rows[wide], rows[wide + 1 :]
        if not body:
            raise Refused(f"{header.at()} is a header, with no entries below it.", "bad_file")
        for n, label in enumerate(header.cells):
            if entries := [row[n] for row in body if row[n]]:
                yield label, RandomTable(entries)
        return
    for place, row in reversed(list(enumerate(rows[:-1][:3]))):
        is_label = _RESULT.fullmatch(loose(row[0])) or loose(row[0]) == loose(name)
        if row.where != "Line" and (is_label or row[0].endswith(":") or _stands_apart(row, rows)):
            label = "" if is_label else row[0].rstrip(":")
            name, rows = name or label, rows[place + 1 :]
            break
    yield name, RandomTable.from_rows(rows)


def _stands_apart(row: Row, rows: Sequence[Row]) -> bool:
    """Say whether the first row has an empty one below it, as no other has."""
    gaps = [one for one, other in pairwise(rows) if other.number > one.number + 1]
    return gaps == [row] == list(rows[:1]) and len(rows) > 3
