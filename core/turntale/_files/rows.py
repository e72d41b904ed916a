"""A row of a spreadsheet, or an item of a list."""

import re
from collections.abc import Mapping

from msgspec import Struct

from turntale._basics.errors import Misuse, Refused, brief
from turntale._basics.matching import normalised

_WHOLE = re.compile(r"'?([+-]?\d{1,15})(?:[.,]0{1,2})?")
_EXPONENT = re.compile(r"[+-]?\d(\.\d+)?[eE]\+?(0?\d|1[0-4])")


class Row(Struct):
    """`number` is the row or the line where people see it. `cells` are text, without outer spaces.

    `row["title"]` is the cell under that header, and `row[0]` the first. A missing one is `""`.
    """

    number: int
    cells: list[str]
    where: str = "Row"
    _columns: Mapping[str, int | None] = {}

    def __getitem__(self, column: str | int) -> str:
        place = self._place(column)
        return self.cells[place] if place is not None and place < len(self.cells) else ""

    def whole(self, column: str | int, default: int | None = None) -> int:
        """Return a cell's whole number, or `default` for an empty one, or refuse the file."""
        if found := _WHOLE.fullmatch(normalised(self[column]).replace(" ", "")):
            return int(found[1])
        if _EXPONENT.fullmatch(self[column]) and (number := float(self[column])).is_integer():
            return int(number)
        if default is None or self[column]:
            raise self.refuse(f"{brief(self[column])} is not a whole number.", column)
        return default

    def refuse(self, message: str, column: str | int | None = None) -> Refused:
        """Return the error to raise for this row, or for one of its cells."""
        return Refused(f"{self.at(column)}: {message}", "bad_file")

    def at(self, column: str | int | None = None) -> str:
        """Say where it is, or one of its cells: "Row 3, column B"."""
        place = None if column is None else self._place(column)
        cell = "" if place is None else f", column {_letters(place)}"
        return f"{self.where} {self.number}{cell}"

    def _place(self, column: str | int) -> int | None:
        if isinstance(column, int):
            return column
        if column not in self._columns:
            raise Misuse(f"to read the column {column!r}, name it in the call of `rows`")
        return self._columns[column]


def _letters(place: int) -> str:
    return (_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def too_many(what: str, most: int) -> Refused:
    return Refused(f"It has more than the limit of {most:,} {what}.", "too_long")
