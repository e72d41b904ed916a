"""A row of a spreadsheet, or an item of a list."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Literal

from msgspec import Struct

from turntale._basics.errors import Misuse, Refused, brief
from turntale._basics.matching import normalised

Note = Callable[[str], None]
"""Takes a sentence about what was left out or guessed."""

UNSAVED = "#UNSAVED!"
"""The cell of a formula that has no saved value."""
_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!)|Err:\d{3}")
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
    _values: dict[int, str] = {}
    """The plain value behind each cell that shows it otherwise, as `$5.00` does."""

    def __getitem__(self, column: str | int) -> str:
        place = self._place(column)
        return self.cells[place] if place is not None and place < len(self.cells) else ""

    def whole(self, column: str | int, default: int | None = None) -> int:
        """Return a cell's whole number, or `default` for an empty one, or refuse the file."""
        place = self._place(column)
        cell = "" if place is None else self._values.get(place, self[place])
        if found := _WHOLE.fullmatch(normalised(cell).replace(" ", "")):
            return int(found[1])
        if _EXPONENT.fullmatch(cell) and (number := float(cell)).is_integer():
            return int(number)
        if default is None or cell:
            raise self.refuse(f"{brief(cell)} is not a whole number.", column)
        return default

    def problem(self, column: str | int) -> str:
        """Say what is wrong with a cell whose formula gave no value. For any other, give `""`."""
        if (cell := self[column]) == UNSAVED:
            return "Its formula has no saved value. Save the file again in a spreadsheet program."
        return f"“{cell}” is what a broken formula leaves." if _ERROR.fullmatch(cell) else ""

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


class FilePart(Struct):
    """A sheet, or a list or a table of Markdown. A table's first row is its header."""

    kind: Literal["sheet", "list", "table"]
    rows: list[Row]
    name: str = ""
    id: str = ""
    """What else it can be called, if its name is not its own."""


def _letters(place: int) -> str:
    return (_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def with_cells(row: Row, cells: list[str]) -> Row:
    last = max((place for place, cell in enumerate(cells, 1) if cell), default=0)
    return Row(row.number, cells[:last], row.where)


def width(rows: Iterable[Row]) -> int:
    return max((len(row.cells) for row in rows), default=0)


def left_out(row: Row, why: str) -> str:
    return f"{row.at()}: {brief(' / '.join(filter(None, row.cells)))} {why}, so it is left out."


def too_many(what: str, most: int) -> Refused:
    return Refused(f"It has more than the limit of {most:,} {what}.", "too_long")
