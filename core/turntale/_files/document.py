"""A file as a game's parser gets it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path, PurePath
from typing import TypeVar

from msgspec.structs import replace

from turntale._basics.errors import Refused, brief, some
from turntale._basics.matching import loose, normalised
from turntale._basics.pictures import Picture
from turntale._files.grid import CellGrid
from turntale._files.random_table import RandomTable
from turntale._files.rows import FilePart, Row, left_out
from turntale._files.text import clean, doubts_about, encoding_of

T = TypeVar("T")

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_TITLE_ROWS = 3
_FENCED = re.compile(r"\s*```\w*\n(.*)\n```\s*", re.DOTALL)
_MARKDOWN = re.compile(r"^[ \t]*(?:#+ |[-*+•]\s|\|)", re.MULTILINE)
_WEB_ADDRESS = re.compile(r"https?://|^\s*(?:www\.|data:)", re.IGNORECASE)
_UNNAMED = re.compile(r"(?:sheet|tabelle|feuille|hoja|foglio|blad)?\s*\d*", re.IGNORECASE)


class Document:
    """The `name` and the bytes of a file. Each reader raises `Refused` if it is not of its kind.

    The readers are imported late, since every command loads this module.
    """

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.data = data
        self.notes: list[str] = []
        """What has been left out or guessed. Whoever starts a game with the file is told."""
        self.summary: list[str] = []
        """What a parser has found, for `plugin check` to show."""
        self.legacy = False
        """Format 2 stored it, so its session's log depends on how 1.1.0 read it."""
        self.path: Path | None = None
        """Where it was read from, if that was this machine's disk."""
        self._pictures: dict[str, None] = {}
        self._parts_read: list[FilePart] | None = None
        self._taken: set[tuple[str, int]] = set()

    def text(self) -> str:
        """Return it as text, whatever its encoding and its line endings."""
        if self.data.startswith((_ZIP, _OLD_OFFICE)):
            message = "It is not text. Save it as plain text, or an old XLS as XLSX."
            raise Refused(message, "bad_file")
        try:
            text = clean(self.data.decode(encoding := encoding_of(self.data)))
        except UnicodeDecodeError:
            raise Refused("It cannot be read as text. Save it as UTF-8.", "bad_file") from None
        self.notes += doubts_about(encoding)
        return fenced[1] if (fenced := _FENCED.fullmatch(text)) else text  # As chats give a table.

    def picture(self, name: str, description: str) -> Picture | None:
        """Name a picture that lies beside this file, to have it copied into the session."""
        if _WEB_ADDRESS.search(name):
            advice = "Save the picture beside the sheet, and give its file's name."
            self.notes.append(f"{brief(name)} is a web address, which is never fetched. {advice}")
        elif key := picture_key(name):
            self._pictures[key] = None
            return Picture(key, description)
        return None

    def sheets(self) -> dict[str, list[Row]]:
        """Return the rows of each sheet, by its name. A CSV or TSV file has one, called `""`."""
        grid = CellGrid(self.notes.append, self.legacy)
        if self.data.startswith(_ZIP):
            from turntale._files.workbooks import read_workbook

            read_workbook(self.data, grid)
        else:
            from turntale._files.separated import read_separated

            read_separated(self.text(), grid, self.notes.append, self.legacy)
        return grid.sheets()

    def rows(self, *columns: str, optional: Sequence[str] = ()) -> list[Row]:
        """Return the rows of a CSV, TSV, XLSX or ODS file, but for the empty ones.

        With `columns`, they are the rows below the first header that has all of those, in any
        order and letter case. Without, they are all of the first sheet that has any.
        """
        sheets, wanted = self.sheets(), set(map(loose, columns))
        for name, rows in sheets.items():
            headers = (n for n, row in enumerate(rows) if wanted <= set(map(loose, row.cells)))
            if (top := next(headers, None)) is None:
                continue
            self.notes += [f"The sheet “{other}” is left out." for other in sheets if other != name]
            self.notes += [left_out(row, "is above the header") for row in rows[:top]]
            if columns:
                names = {loose(cell): n for n, cell in reversed(list(enumerate(rows[top].cells)))}
                places = {each: names.get(loose(each)) for each in (*columns, *optional)}
                rows = [replace(row, _columns=places) for row in rows[top + 1 :]]
            return rows if self.legacy else list(map(_checked, rows))
        if columns and self.data:
            raise Refused(f"No row is a header with the columns: {some(columns)}.", "bad_file")
        return []

    def take(self, **kinds: Sequence[str]) -> dict[str, list[Row]]:
        """Return the rows under some kinds of header, wherever they are. `tables` leaves them out.

        Each kind lists its columns. A header has the first two, and any of the rest. Its rows go on
        to the next header, to a title that ends in a colon, or to the end of their sheet.
        """
        found: dict[str, list[Row]] = {kind: [] for kind in kinds}
        for part in self._table_parts():
            kind, places = "", dict[str, int | None]()
            for place, row in enumerate(part.rows):
                names = {loose(cell): n for n, cell in reversed(list(enumerate(row.cells)))}
                headed = [k for k, its in kinds.items() if {*map(loose, its[:2])} <= names.keys()]
                if headed:
                    kind, places = headed[0], {c: names.get(loose(c)) for c in kinds[headed[0]]}
                    self._pass_over(part.rows[:place], row, places.values())
                elif _is_title(row):
                    kind = ""
                elif kind:
                    found[kind].append(_checked(replace(row, _columns=places)))
                if kind:
                    self._taken.add((row.where, row.number))
        return found

    def _pass_over(self, above: list[Row], header: Row, read: Collection[int | None]) -> None:
        """Leave out a header's other columns, and a few rows above it that begin no table."""
        others = (cell for n, cell in enumerate(header.cells) if cell and n not in read)
        self.notes += [f"{header.at()}: The column “{each}” is left out." for each in others]
        for row in above if len(above) <= _TITLE_ROWS and not any(map(_is_title, above)) else ():
            if (row.where, row.number) not in self._taken:
                self._taken.add((row.where, row.number))
                self.notes.append(left_out(row, "is above the header"))

    def lists(self) -> dict[str, list[Row]]:
        """Return the items of a Markdown file's lists and tables, by the heading above them."""
        if self.data.startswith(_ZIP):
            return self.sheets()
        return _numbered((part.name, part.rows) for part in self._parts(join_lists=True))

    def tables(self) -> dict[str, RandomTable[str]]:
        """Return the random tables of a spreadsheet or a Markdown file, by their names."""
        from turntale._files.tables import TableReader

        parts = []
        for part in self._table_parts():
            rows = [row for row in part.rows if (row.where, row.number) not in self._taken]
            name = "" if _UNNAMED.fullmatch(part.name) else part.name
            parts += [replace(part, rows=rows, name=name)] * (bool(rows) or not self._taken)
        found = TableReader(self.notes.append, self.legacy).read(parts)
        stem = clean(PurePath(self.name).stem)
        return _numbered((name or stem or "Table", table) for name, table in found)

    def _table_parts(self) -> list[FilePart]:
        if self._parts_read is None:
            suffix = PurePath(self.name).suffix.lower()
            is_sheet = self.data.startswith(_ZIP) or suffix in (".csv", ".tsv")
            if not is_sheet and (suffix == ".md" or _MARKDOWN.search(self.text())):
                self._parts_read = self._parts(join_lists=self.legacy)
            else:
                self._parts_read = [FilePart("sheet", r, name) for name, r in self.sheets().items()]
        return self._parts_read

    def _parts(self, *, join_lists: bool) -> list[FilePart]:
        from turntale._files.markdown import parts_of

        parts: dict[object, FilePart] = {}
        for place, part in enumerate(parts_of(self.text(), self.notes.append)):
            key = part.name if join_lists and part.kind == "list" else place
            parts.setdefault(key, replace(part, rows=[])).rows += part.rows
        return list(parts.values())


def picture_key(name: str) -> str:
    """Spell a picture's name in the one way by which it is looked up."""
    return normalised(name).strip().casefold().replace("\\", "/").removeprefix("./")


def _is_title(row: Row) -> bool:
    return sum(map(bool, row.cells)) == 1 and row.cells[-1].endswith(":")


def _checked(row: Row) -> Row:
    for column in row._columns or range(len(row.cells)):
        if problem := row.problem(column):
            raise row.refuse(problem, column)
    return row


def _numbered(named: Iterable[tuple[str, T]]) -> dict[str, T]:
    """Tell things of one name apart: "Loot", "Loot 2"."""
    found: dict[str, T] = {}
    tried = Counter[str]()
    for name, thing in named:
        while (key := f"{name} {tried[name] + 1}".strip() if tried[name] else name) in found:
            tried[name] += 1
        found[key] = thing
    return found
