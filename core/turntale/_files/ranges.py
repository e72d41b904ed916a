"""Finding the rolls of a random table, as rulebooks write them and spreadsheets spoil them."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from math import lcm

from turntale._basics.errors import Refused, brief
from turntale._basics.matching import loose, normalised
from turntale._basics.notation import dice_in
from turntale._files.rows import Note, Row, left_out, width, with_cells

UNBOUNDED = 10**8
"""Stands for the open end of `10+`, or below zero, of `6-`."""

_END = r"([-+]?\d{1,7})"
_RANGE = re.compile(rf"{_END}(?:[.,]0+)?(?:\s*(?:-+?|\.\.+|to|~)\s*{_END})?")
_AT_MOST = re.compile(rf"(?:<=|≤) ?{_END}|{_END} ?(?:-|or (?:less|lower|under|below))")
_AT_LEAST = re.compile(rf"(?:>=|≥) ?{_END}|{_END} ?(?:\+|or (?:more|higher|over|above))")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DATE_PART = re.compile(rf"\d+|{'|'.join(_MONTHS)}")
_DATE = re.compile(rf"(?=.*\d)(?:(?:{_DATE_PART.pattern})(?:(?<!\d)[a-z]*)?(?:[-/., ]+|$)){{2,3}}")
_MIDNIGHT = re.compile(r"[ t]0?0:00(?::00)?z?$")
_LEADING = re.compile(
    r"(?P<span>[-+\u2212]?\d+(?: ?(?:[-–—]+|to) ?[-+\u2212]?\d+|\+)?)"
    r"(?: *[:.)|]\s*|\s+(?:[-–—]\s+)?)(?P<entry>\S.*)",
    re.DOTALL,
)
_COUNTED = re.compile(r"\d+ [a-z]|\+\d+ ")
"""Entries such as "2 wolves" and "+1 Sword"."""
_ROLL = re.compile(r"rolls?|ranges?|dice|die")
_WEIGHT = re.compile(r"(?:weights?|odds|chances?|probability|frequency)(?: \(?%\)?)?|%")
_NUMBER = re.compile(r"([-+]?\d{1,9}(?:[.,]\d{1,20})?(?:[eE][-+]?0?\d)?) ?%?")
_THOUSANDS_OR_NOT = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def bounds_of(span: str, before: int = 0) -> tuple[int, int]:
    """Read a range. `before` is where the one above it ends, which shows what a 0 means."""
    text = _plain(span)
    if found := _RANGE.fullmatch(text):
        low, high = (100 if end == "00" else int(end) for end in (found[1], found[2] or found[1]))
        if not high and (low > 0 or before in (9, 99)):  # A d10 shows 0 for ten.
            high = 10 if before < 10 else 100
            low = low or high
        return low, high if low < 0 else abs(high)  # In "1--5", both hyphens are the dash.
    if found := _AT_MOST.fullmatch(text):
        return -UNBOUNDED, int(found[1] or found[2])
    if found := _AT_LEAST.fullmatch(text):
        return int(found[1] or found[2]), UNBOUNDED
    if _DATE.fullmatch(text):
        words = _DATE_PART.findall(text)
        parts = [int(each) if each.isdecimal() else _MONTHS.index(each) + 1 for each in words]
        if len(parts) == 3:
            year = parts.pop(0 if parts[0] > 31 else 2)
            if 1 in parts and year % 100 >= 32 and year < 2000:  # "6-40" became June 1940.
                parts = [max(parts), year % 100]
        return min(parts), max(parts)
    raise Refused(f"{brief(span)} is not a number, or a range such as 16-40.", "bad_file")


def _plain(span: str) -> str:
    return _MIDNIGHT.sub("", normalised(str(span)[:60]).strip().lstrip("'").lower())


def is_range(cell: str) -> bool:
    text = _plain(cell)
    return any(form.fullmatch(text) for form in (_RANGE, _AT_MOST, _AT_LEAST, _DATE))


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def heads_rolls(cell: str) -> bool:
    """Say whether a cell is the header of a column of ranges, such as "Roll" or "2d6+1"."""
    words = re.sub(r"[\s():]", "", normalised(cell[:60]).lower())
    rest = words.replace(dice_in(cell[:60]).lower(), "")
    return bool(_ROLL.fullmatch(rest) or (words and not rest))


def ranges_first(rows: Sequence[Row], note: Note = lambda _: None) -> list[Row]:
    """Return the rows with each one's range in its first cell, or none for entries alone."""
    if width(rows) == 1:
        return _split(rows)
    return _weighted(rows, note) or _from_and_to(rows) or _moved(rows)


def _moved(rows: Sequence[Row]) -> list[Row]:
    """Numbers in a later column may well be something else, so it takes two signs to move them."""
    for n in range(width(rows)):
        spans = [row[n] for row in rows if is_range(row[n])]
        is_headed = any(heads_rolls(row[n]) for row in rows[:5])
        follow_on = 2 * _follow_on([*map(bounds_of, spans)]) >= len(spans) - 1
        signs = is_headed + follow_on + (not all(map(is_number, spans)))
        if spans and (not n or signs > 1) and 2 * len(spans) > len(rows) - is_headed:
            return [with_cells(row, [row[n], *row.cells[:n], *row.cells[n + 1 :]]) for row in rows]
    ranged = sum(is_range(row[0]) for row in rows if row[1])
    return list(rows) if ranged > 1 or 2 * ranged >= len(rows) else []


def _from_and_to(rows: Sequence[Row]) -> list[Row]:
    """Join the ends of ranges that have a column each."""
    ends = [(int(r[0]), int(r[1])) for r in rows if r[2] and _is_end(r[0]) and _is_end(r[1])]
    follow_on = 2 * len(ends) > len(rows) and _follow_on(ends) == len(ends) - 1
    if not follow_on or all(low == high for low, high in ends):
        return []
    spans = (f"{row[0]}-{row[1]}" if _is_end(row[1]) else row[0] for row in rows)
    return [with_cells(row, [span, *row.cells[2:]]) for row, span in zip(rows, spans, strict=True)]


def _is_end(cell: str) -> bool:
    return bool(re.fullmatch(_END, cell))


def _follow_on(bounds: list[tuple[int, int]]) -> int:
    return sum(later[0] == earlier[1] + 1 for earlier, later in pairwise(bounds))


def _split(rows: Sequence[Row]) -> list[Row]:
    """Split lines such as "1-2: A ford", if most have a range that follows on from the last."""
    lines = ((row.number, _LEADING.fullmatch(row[0])) for row in rows)
    found = {n: line for n, line in lines if line and is_range(line["span"])}
    bounds = [bounds_of(line["span"]) for line in found.values()]
    if 2 * len(found) < len(rows) or 2 * _follow_on(bounds) < max(len(bounds) - 1, 1):
        return []
    if bounds[0][0] == 1 and all(_COUNTED.match(line[0]) for line in found.values()):
        return []
    cells = {number: [line["span"], line["entry"]] for number, line in found.items()}
    return [with_cells(row, cells.get(row.number, row.cells)) for row in rows]


def _weighted(rows: Sequence[Row], note: Note) -> list[Row]:
    """Turn a column of weights into ranges, unless the table has rolls too."""
    cells = ((top, n, cell) for top, row in enumerate(rows[:5]) for n, cell in enumerate(row.cells))
    headers = [(top, n) for top, n, cell in cells if _WEIGHT.fullmatch(loose(cell))]
    top, place = headers[-1] if headers else (0, 0)
    header, body = rows[top], rows[top + 1 :]
    if not headers or 2 * sum(is_number(row[place]) for row in body) <= len(body):
        return []
    others = [n for n in range(width(rows)) if n != place and loose(header[n]) not in ("#", "no.")]
    if any(heads_rolls(header[n]) or all(is_range(row[n]) for row in body) for n in others[:1]):
        return []
    weights: list[tuple[Row, Fraction]] = []
    for row in body:
        found = _NUMBER.fullmatch(cell := row[place])
        if not found or cell.startswith("-") or _THOUSANDS_OR_NOT.fullmatch(cell):
            raise row.refuse(f"{brief(cell)} is no plain weight, such as 1200, 1.5 or 25%.", place)
        weight = Fraction(found[1].replace(",", ".")).limit_denominator(1000)
        if row is body[-1] and any(loose(row[n]).rstrip(":") in ("total", "sum") for n in others):
            note(left_out(row, "adds up the others"))
        elif weight:
            weights.append((row, weight))
        else:
            note(left_out(row, "has no chance"))
    scale = lcm(*(weight.denominator for _, weight in weights))
    spans = pairwise(accumulate((int(weight * scale) for _, weight in weights), initial=0))
    ranged = [(row, f"{a + 1}-{b}") for (row, _), (a, b) in zip(weights, spans, strict=True)]
    rest = [with_cells(r, [span, *(r[n] for n in others)]) for r, span in [(header, ""), *ranged]]
    return [*rows[:top], *rest]


def read_range(text: str) -> range:
    """Read `7-9`, `10+` or `6 or less`, even if a spreadsheet has made a date of it."""
    low, high = bounds_of(text)
    return range(low, high + 1)
