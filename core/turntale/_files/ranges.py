"""Reading the ranges of a random table, as rulebooks write them and spreadsheets spoil them."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from turntale._basics.errors import Refused, brief
from turntale._basics.matching import loose, normalised
from turntale._files.rows import Row

_RANGE = re.compile(r"(\d{1,7})(?:[.,]0+)?(?:\s*(?:-+|\.\.+|to)\s*(\d{1,7}))?")
_LEADING_RANGE = re.compile(
    r"(\d+(?:\s*[-–—]+\s*\d+)?)(?:\s*[:.)|]\s*|\s+(?:[-–—]\s+)?)(\S.*)", re.S
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DATE_PART = re.compile(rf"\d+|{'|'.join(_MONTHS)}")
_DATE = re.compile(rf"(?:(?:\d+|(?:{'|'.join(_MONTHS)})[a-z]*)(?:[-/., ]+|$)){{2,3}}")
_MIDNIGHT = re.compile(r"[ t]0?0:00(?::00)?z?$")
_OPEN_RANGE = re.compile(
    r"(?:<=|≤) ?(?P<to>\d{1,7})|(?P<at_most>\d{1,7}) ?(?:-|or (?:less|lower|under))"
    r"|(?:>=|≥) ?(?P<since>\d{1,7})|(?P<at_least>\d{1,7}) ?(?:\+|or (?:more|higher|over))"
)
_DICE = re.compile(r"(?<![a-z0-9])\d*d(?:\d+|%)(?: ?\+ ?\d*d\d+)*(?![a-z0-9])")

UNBOUNDED = 10**8
"""Stands for the open end of `10+`, or below zero, of `6-`."""


def dice_in(text: str) -> str:
    return found[0] if (found := _DICE.search(text.lower())) else ""


def has_ranges(rows: Sequence[Row]) -> bool:
    """Say whether rows are entries beside ranges, and not entries that happen to have numbers."""
    spans = [range_and_entry(row)[0] for row in rows]
    has_header = len(rows[0].cells) > 1 and not spans[0]
    if 2 * sum(map(bool, spans)) <= len(rows) - has_header:
        return False
    if any(len(row.cells) > 1 for row in rows):
        return True
    # "3 wolves" is an entry, unless it follows on from the one before.
    bounds = [bounds_of(span, 0) for span in spans if span]
    return 2 * sum(b[0] == a[1] + 1 for a, b in pairwise(bounds)) >= max(len(bounds) - 1, 1)


def _plain(span: str) -> str:
    return _MIDNIGHT.sub("", normalised(str(span)).strip().lstrip("'").lower())


def bounds_of(span: str, before: int) -> tuple[int, int]:
    """Read a range. A spreadsheet may have made a date of it, which `before` helps to undo."""
    text = _plain(span)
    if found := _RANGE.fullmatch(text):
        low, high = (100 if end == "00" else int(end) for end in (found[1], found[2] or found[1]))
        if not high and (low or before in (9, 99)):  # A d10 shows 0 for ten.
            high = 10 if before < 10 else 100
            low = low or high
        return low, high
    if found := _OPEN_RANGE.fullmatch(text):
        is_top = found.lastgroup in ("since", "at_least")
        end = int(found[found.lastgroup or 0])
        return (end, UNBOUNDED) if is_top else (-UNBOUNDED, end)
    if _DATE.fullmatch(text):
        found_parts = _DATE_PART.findall(text)
        parts = [int(each) if each.isdecimal() else _MONTHS.index(each) + 1 for each in found_parts]
        if len(parts) == 3:
            year = parts.pop(0 if parts[0] > 31 else 2)
            if 1 in parts and year % 100 >= 32 and year < 2000:  # "6-40" became June 1940.
                parts = [max(parts), year % 100]
        return min(parts), max(parts)
    raise Refused(f"{brief(span)} is not a number, or a range such as 16-40.", "bad_file")


def is_range(cell: str) -> bool:
    return any(form.fullmatch(_plain(cell)) for form in (_RANGE, _OPEN_RANGE, _DATE))


def ranges_first(rows: Sequence[Row]) -> Sequence[Row]:
    """Move the column of ranges to the front. One of bare numbers may well be something else."""
    ends = [(int(r[0]), int(r[1])) for r in rows if r[0].isdecimal() and r[1].isdecimal() and r[2]]
    follow_on = all(b[0] == a[1] + 1 for a, b in pairwise(ends)) and any(a != b for a, b in ends)
    if 2 * len(ends) > len(rows) and follow_on:  # A column for each end.
        return [Row(r.number, [_both_ends(r), *r.cells[2:]], r.where) for r in rows]
    for place in range(max((len(row.cells) for row in rows), default=0)):
        spans = [row[place] for row in rows if is_range(row[place])]
        if 2 * len(spans) > len(rows) and not (place and all(map(str.isdecimal, spans))):
            moved = ([r[place], *r.cells[:place], *r.cells[place + 1 :]] for r in rows)
            return [Row(r.number, cells, r.where) for r, cells in zip(rows, moved, strict=True)]
    return rows


def _both_ends(row: Row) -> str:
    return f"{row[0]}-{row[1]}" if row[1].isdecimal() else row[0]


def range_and_entry(row: Row) -> tuple[str, str]:
    first, *rest = [cell for cell in row.cells if cell] or [""]
    if is_range(first):
        return first, joined(rest)
    leading = None if rest else _LEADING_RANGE.fullmatch(first)
    return (leading[1], leading[2]) if leading and loose(leading[2]) else ("", first)


def joined(cells: Iterable[str]) -> str:
    return " / ".join(cell for cell in cells if cell)
