"""Tables to roll on."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Generic, TypeVar

from turntale._basics.dice import MOST_SIDES, totals_of
from turntale._basics.errors import Misuse, Refused
from turntale._basics.notation import cannot_roll, dice_in, read_dice
from turntale._files.ranges import UNBOUNDED, bounds_of, is_range, ranges_first
from turntale._files.rows import Row

T = TypeVar("T")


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
            raise _Unsound(
                f"a random table cannot be rolled. {refusal.message.rstrip('.')}"
            ) from None

    @staticmethod
    def from_rows(rows: Sequence[Row], dice: str = "") -> "RandomTable[str]":
        """Read a table of a file: entries alone, or each after its range. It may have a header."""
        if not rows:
            raise Refused("A table has no entries.", "bad_file")
        ranged = ranges_first(rows)
        if 2 * sum(is_range(row[0]) for row in ranged) < len(ranged) or not ranged:
            return RandomTable(entry_in(row, range(len(row.cells))) for row in rows)
        first = next(place for place, row in enumerate(ranged) if is_range(row[0]))
        named = dice_in(" ".join(ranged[first - 1].cells)) if first else ""
        return RandomTable._of_ranges(ranged[first:], named or dice)

    @staticmethod
    def _of_ranges(rows: Sequence[Row], dice: str) -> "RandomTable[str]":
        table: RandomTable[str] = RandomTable.__new__(RandomTable)
        entries = [entry_in(row, range(1, len(row.cells))) for row in rows]
        bounds: list[tuple[int, int]] = []
        try:
            for row, entry in zip(rows, entries, strict=True):
                bounds.append(bounds_of(row[0], bounds[-1][1] if bounds else 0))
                if not entry:
                    raise _Misfit(len(bounds) - 1, f"The range {row[0]} has no entry beside it.")
            table._fill(entries, bounds, dice)
        except Refused as refusal:
            place = refusal.place if isinstance(refusal, _Misfit) else len(bounds) % len(rows)
            raise rows[place].refuse(refusal.message) from None
        return table

    def entry(self, total: int) -> T:
        """Return the entry for a roll. One beyond either end gets the entry at that end."""
        return self.entries[self._order[min(bisect_left(self._tops, total), len(self._tops) - 1)]]

    def _fill(self, entries: list[T], bounds: list[tuple[int, int]], dice: str) -> None:
        if not dice and (min(bounds)[0], max(bounds)[1]) == (1, 66):  # A d66 is two dice.
            bounds = [(2 * low - 1, 2 * high) for low, high in bounds]
        self.entries, bounds = entries, _closed(bounds, dice)
        self._order = sorted(range(len(bounds)), key=bounds.__getitem__)
        self._tops = [bounds[place][1] for place in self._order]
        self.dice = dice or _dice_for(min(bounds)[0], self._tops[-1])
        totals, next_ = _totals(self.dice), 0
        for place in self._order:
            low, high = bounds[place]
            if bisect_left(totals, low) != next_ or not totals[0] <= low <= high <= totals[-1]:
                span = f"{low}{' to ' if low < 0 else '-'}{high}"
                due = f"begin at {totals[next_]}" if next_ < len(totals) else "not be there"
                if next_ < len(totals) and low == totals[next_] <= high:
                    due = f"end by {totals[-1]}"
                raise _Misfit(place, f"On a {self.dice}, the range {span} should {due}.")
            next_ = bisect_left(totals, high + 1)
        if next_ < len(totals):
            raise _Misfit(self._order[-1], f"On a {self.dice}, no range has {totals[next_]}.")


def entry_in(row: Row, places: Iterable[int]) -> str:
    """Join some cells of a row, or refuse one whose formula gave no value."""
    filled = [n for n in places if row[n]]
    for place in filled:
        if problem := row.problem(place):
            raise row.refuse(problem)
    return " / ".join(row[n] for n in filled)


class _Unsound(Misuse, ValueError):
    pass


class _Misfit(Refused):
    def __init__(self, place: int, message: str) -> None:
        super().__init__(message, "bad_file")
        self.place = place


def _closed(bounds: list[tuple[int, int]], dice: str) -> list[tuple[int, int]]:
    """End a range such as `10+` where the dice do."""
    is_symmetric = min(bounds)[0] == -max(bounds)[1]
    for place, (low, high) in enumerate(bounds):
        if not dice and (UNBOUNDED in (-low, high) or (low < 0 and not is_symmetric)):
            message = "With such a range, name the dice in the header, such as 2d6 or d6-3."
            raise _Misfit(place, message)
    totals = _totals(dice) if dice else ()
    ends = {-UNBOUNDED: totals[0], UNBOUNDED: totals[-1]} if totals else {}
    return [(ends.get(low, low), ends.get(high, high)) for low, high in bounds]


def _totals(dice: str) -> Sequence[int]:
    if not (notation := read_dice(dice, {})).count:
        raise cannot_roll(dice)
    return totals_of(notation)


def _shares(weights: list[int]) -> list[tuple[int, int]]:
    if not all(type(each) is int and each > 0 for each in weights) or sum(weights) > MOST_SIDES:
        raise Refused(f"Weights are whole numbers from 1, with a sum of at most {MOST_SIDES:,}.")
    return [(top - w + 1, top) for w, top in zip(weights, accumulate(weights), strict=True)]


def _dice_for(lowest: int, highest: int) -> str:
    if (lowest, highest) == (11, 66):
        return "d66"
    if lowest < 0:
        return f"{highest}dF"
    if lowest > 1 and highest % lowest == 0:
        return f"{lowest}d{highest // lowest}"
    return f"d{min(highest, MOST_SIDES)}" if lowest else f"d{min(highest + 1, MOST_SIDES)}-1"
