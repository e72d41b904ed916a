"""Collecting the cells of a file's sheets, within the limits."""

from turntale._basics import limits
from turntale._basics.matching import is_blank
from turntale._files.rows import Note, Row, too_many
from turntale._files.text import clean


class CellGrid:
    """Every cell counts in full, however it was packed. Rows count from 1, and columns from 0."""

    def __init__(self, note: Note, legacy: bool) -> None:
        self._note, self._legacy = note, legacy
        self._sheets: dict[str, list[Row]] = {}
        self._rows: dict[int, Row] = {}
        self._merged: list[tuple[int, int, int]] = []
        self._characters = self._other_cells = self._height = self._width = 0

    def put(self, number: int, column: int, text: str, value: str = "") -> None:
        """`value` is the plain number or time that `text` shows."""
        text = value if value and self._legacy else text
        self._characters += len(text)
        if self._characters > limits.CHARACTERS:
            raise too_many("characters in its cells", limits.CHARACTERS)
        if not text or is_blank(text := clean(text).strip()):
            return
        self._height, self._width = max(self._height, number), max(self._width, column + 1)
        self._check_size()
        row = self._rows.get(number) or self._rows.setdefault(number, Row(number, []))
        row.cells += [""] * (column + 1 - len(row.cells))
        row.cells[column] = text
        if value and value != text:
            row._values[column] = value

    def merge(self, top: int, bottom: int, column: int) -> None:
        """A cell that is merged down a column holds for each of those rows that has anything."""
        self._merged.append((top, bottom, column))

    def end_sheet(self, name: str, is_hidden: bool = False) -> None:
        for top, bottom, column in self._merged:
            if top in self._rows and (text := self._rows[top][column]):
                below = range(top + 1, min(bottom, self._height) + 1)
                self._other_cells += len(below)
                self._check_size()
                for number in filter(self._rows.__contains__, below):
                    self.put(number, column, text)
        if is_hidden:
            self._note(f"The sheet “{clean(name)}” is hidden, so it is left out.")
        else:
            self._sheets[clean(name)] = [row for _, row in sorted(self._rows.items())]
        self._other_cells += self._height * self._width
        self._rows, self._merged, self._height, self._width = {}, [], 0, 0

    def sheets(self) -> dict[str, list[Row]]:
        """Return those that are not empty."""
        for name, rows in self._sheets.items() if len(self._sheets) > 1 else ():
            where = f"Sheet “{name}”, row"
            for row in rows:
                row.where = where
        return {name: rows for name, rows in self._sheets.items() if rows}

    def _check_size(self) -> None:
        if self._height > limits.ROWS:
            raise too_many("rows", limits.ROWS)
        if self._other_cells + self._height * self._width > limits.CELLS:
            raise too_many("cells, counting empty ones before the last", limits.CELLS)
