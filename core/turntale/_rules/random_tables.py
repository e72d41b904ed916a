"""Tables to roll on."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Generic, TypeVar

from turntale._rules.dice import MOST_SIDES, read_notation, totals_of
from turntale._rules.errors import Misuse, Refused, brief
from turntale._rules.files.rows import Row
from turntale._rules.matching import loose, normalised

T = TypeVar("T")

_RANGE = re.compile(r"(\d{1,7})(?:[.,]0+)?(?:\s*(?:-+|\.\.+|to)\s*(\d{1,7}))?")
_LEADING_RANGE = re.compile(
    r"(\d+(?:\s*[-–—]+\s*\d+)?)(?:\s*[:.)|]\s*|\s+(?:[-–—]\s+)?)(\S.*)", re.S
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DATE_PART = re.compile(rf"\d+|{'|'.join(_MONTHS)}")
_DATE = re.compile(rf"(?:(?:\d+|(?:{'|'.join(_MONTHS)})[a-z]*)(?:[-/., ]+|$)){{2,3}}")
_MIDNIGHT = re.compile(r"[ t]0?0:00(?::00)?z?$")


class RandomTable(Generic[T]):
    """Entries that are equally likely; or given `weights`; or given `ranges` of a roll.

    A range is written as in a rulebook: `"4"`, `"1-15"`, `"96-00"`. Together they must cover what
    the `dice` can roll. Without `dice`, those are inferred: `d100`, `2d6`, `d66`. A gap or
    an overlap raises a `ValueError`.
    """

    def __init__(
        self,
        entries: Iterable[T] = (),
        *,
        weights: Mapping[T, int] | None = None,
        ranges: Mapping[str, T] | None = None,
        dice: str = "",
    ) -> None:
        listed = list(entries)
        if sum(map(bool, (listed, weights, ranges))) != 1:
            raise _Unsound("a RandomTable takes one of: entries, weights and ranges")
        try:
            if ranges:
                self._fill(list(ranges.values()), [bounds_of(each, 0) for each in ranges], dice)
            elif weights:
                self._fill(list(weights), _shares(list(weights.values())), dice)
            else:
                self._fill(listed, _shares([1] * len(listed)), dice)
        except Refused as refusal:
            raise _Unsound(f"a RandomTable is wrong. {refusal.message.rstrip('.')}") from None

    @staticmethod
    def from_rows(rows: Sequence[Row]) -> "RandomTable[str]":
        """Read a table of a file: entries alone, or each after its range. It may have a header."""
        split = [range_and_entry(row) for row in ranges_first(rows)]
        table: RandomTable[str] = RandomTable([""])
        if not rows:
            raise Refused("A table has no entries.", "bad_file")
        # "3 wolves" is an entry, unless it is the third, or stands among real ranges.
        counts = [row.cells[0].partition(" ")[0] for row in rows if len(row.cells) == 1]
        numbered = [str(number) for number in range(1, len(rows) + 1)]
        are_counts = sum(map(str.isdecimal, counts)) == len(rows) and counts != numbered
        are_counts = are_counts and all(span.isdecimal() for span, _ in split)
        if are_counts or 2 * sum(bool(span) for span, _ in split) <= len(rows):
            table._fill([_joined(row.cells) for row in rows], _shares([1] * len(rows)), "")
            return table
        first = next(place for place, (span, _) in enumerate(split) if span)
        bounds: list[tuple[int, int]] = []
        for row, (span, entry) in zip(rows[first:], split[first:], strict=True):
            try:
                bounds.append(bounds_of(span or row.cells[0], bounds[-1][1] if bounds else 0))
            except Refused as refusal:
                raise row.refuse(refusal.message) from None
            if not entry:
                raise row.refuse(f"The range {span} has no entry beside it.")
        named = re.search(r"\b\d*d(?:\d+|%)", " ".join(rows[first - 1].cells).lower() * bool(first))
        try:
            table._fill([entry for _, entry in split[first:]], bounds, named[0] if named else "")
        except _Misfit as misfit:
            raise rows[first + misfit.place].refuse(misfit.message) from None
        return table

    def entry(self, total: int) -> T:
        """Return the entry for a roll. One beyond either end gets the entry at that end."""
        return self.entries[self._order[min(bisect_left(self._tops, total), len(self._tops) - 1)]]

    def _fill(self, entries: list[T], bounds: list[tuple[int, int]], dice: str) -> None:
        self.entries = entries
        self._order = sorted(range(len(bounds)), key=bounds.__getitem__)
        self._tops = [bounds[place][1] for place in self._order]
        self.dice = dice or _dice_for(min(bounds)[0], self._tops[-1])
        totals, next_ = totals_of(read_notation(self.dice)), 0
        for place in self._order:
            low, high = bounds[place]
            if bisect_left(totals, low) != next_ or not totals[0] <= low <= high <= totals[-1]:
                due = f"begin at {totals[next_]}" if next_ < len(totals) else "not be there"
                raise _Misfit(place, f"On a {self.dice}, the range {low}-{high} should {due}.")
            next_ = bisect_left(totals, high + 1)
        if next_ < len(totals):
            raise _Misfit(self._order[-1], f"On a {self.dice}, no range has {totals[next_]}.")


class _Unsound(Misuse, ValueError):
    pass


class _Misfit(Refused):
    def __init__(self, place: int, message: str) -> None:
        super().__init__(message, "bad_file")
        self.place = place


def _shares(weights: list[int]) -> list[tuple[int, int]]:
    if not all(type(each) is int and each > 0 for each in weights) or sum(weights) > MOST_SIDES:
        raise Refused(f"Weights are whole numbers from 1, with a sum of at most {MOST_SIDES:,}.")
    return [(top - w + 1, top) for w, top in zip(weights, accumulate(weights), strict=True)]


def _dice_for(lowest: int, highest: int) -> str:
    if (lowest, highest) == (11, 66):
        return "d66"
    if lowest > 1 and highest % lowest == 0:
        return f"{lowest}d{highest // lowest}"
    return f"d{min(highest, MOST_SIDES)}" if lowest else f"d{min(highest + 1, MOST_SIDES)}-1"


def _plain(span: str) -> str:
    return _MIDNIGHT.sub("", normalised(str(span)).strip().lstrip("'").lower())


def bounds_of(span: str, before: int) -> tuple[int, int]:
    """Read a range. A spreadsheet may have made a date of it, which `before` helps to undo."""
    text = _plain(span)
    if found := _RANGE.fullmatch(text):
        low, high = (100 if end == "00" else int(end) for end in (found[1], found[2] or found[1]))
        return (100, 100) if (low, high, before) == (0, 0, 99) else (low, high)
    if _DATE.fullmatch(text):
        found_parts = _DATE_PART.findall(text)
        parts = [int(each) if each.isdecimal() else _MONTHS.index(each) + 1 for each in found_parts]
        if len(parts) == 3:
            year = parts.pop(0 if parts[0] > 31 else 2)
            if 1 in parts and year % 100 >= 32 and year < 2000:  # "6-40" became June 1940.
                parts = [max(parts), year % 100]
        return min(parts), max(parts)
    raise Refused(f"{brief(span)} is not a number, or a range such as 16-40.", "bad_file")


def _is_range(cell: str) -> bool:
    return bool(_RANGE.fullmatch(_plain(cell)) or _DATE.fullmatch(_plain(cell)))


def ranges_first(rows: Sequence[Row]) -> Sequence[Row]:
    """Move the column of ranges to the front. One of bare numbers may well be something else."""
    for place in range(max((len(row.cells) for row in rows), default=0)):
        spans = [row[place] for row in rows if _is_range(row[place])]
        if 2 * len(spans) > len(rows) and not (place and all(map(str.isdecimal, spans))):
            moved = ([r[place], *r.cells[:place], *r.cells[place + 1 :]] for r in rows)
            return [Row(r.number, cells, r.where) for r, cells in zip(rows, moved, strict=True)]
    return rows


def range_and_entry(row: Row) -> tuple[str, str]:
    first, *rest = [cell for cell in row.cells if cell]
    if _is_range(first):
        if len(rest) > 1 and first.isdecimal() and rest[0].isdecimal():  # From and to.
            return f"{first}-{rest[0]}", _joined(rest[1:])
        return first, _joined(rest)
    leading = None if rest else _LEADING_RANGE.fullmatch(first)
    return (leading[1], leading[2]) if leading and loose(leading[2]) else ("", first)


def _joined(cells: Iterable[str]) -> str:
    return " / ".join(cell for cell in cells if cell)
