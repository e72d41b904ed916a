"""A file as a game's parser gets it."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePath

from turntale._basics.errors import Refused, some
from turntale._basics.marks import CLOSE, OPEN
from turntale._basics.matching import is_blank, loose
from turntale._files.random_table import RandomTable
from turntale._files.rows import Row

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENCODINGS = [
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1252", "cp1250", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "big5", "cp949",
]  # fmt: skip
"""Those that spreadsheet programs save in."""
# With the marks of a handle, a file could quote any text of the session.
_UNFIT = re.compile(f"[\0\x1a\ufeff\ud800-\udfff{OPEN}{CLOSE}]|\x1b\\[[0-9;]*m")
_FENCED = re.compile(r"\s*```\w*\n(.*)\n```\s*", re.DOTALL)
_MARKUP = re.compile(r"[<&*_`\[\\~|]|^\s*(?:[-+#>=]|\d+[.)])|\s\n|\n\s", re.MULTILINE)
_MARKDOWN = re.compile(r"^\s*(?:#+ |[-*+•]\s|\|)", re.MULTILINE)
_UNNAMED = re.compile(r"(?:sheet|tabelle|feuille|hoja|foglio|blad)?\s*\d*", re.IGNORECASE)


class Document:
    """The `name` and the bytes of a file. Each reader raises `Refused` if it is not of its kind."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.data = data
        self.notes: list[str] = []
        """A parser adds what it ignores or had to guess, for `plugin check` to show."""

    def text(self) -> str:
        """Return it as text, whatever its encoding and its line endings."""
        if self.data.startswith((_ZIP, _OLD_OFFICE)):
            message = "It is not text. Save it as plain text, or an old XLS as XLSX."
            raise Refused(message, "bad_file")
        text = _clean(_decoded(self.data, self.notes))
        return fenced[1] if (fenced := _FENCED.fullmatch(text)) else text  # As chats give a table.

    def rows(self, *columns: str, optional: Sequence[str] = ()) -> list[Row]:
        """Return the rows of a CSV, TSV, XLSX or ODS file, but for the empty ones.

        With `columns`, they are the rows below the first header that has all of those, in any
        order and letter case. Without, they are all of the first sheet that has any.
        """
        is_header = partial(_has, columns)
        for _, rows in self._sheets(columns):
            if not columns:
                return rows
            for place, header in enumerate(rows):
                if is_header(header.cells):
                    names = [loose(cell) for cell in header.cells]
                    places = {each: _index(names, loose(each)) for each in (*columns, *optional)}
                    return [Row(r.number, r.cells, r.where, places) for r in rows[place + 1 :]]
        if columns and self.data:
            raise Refused(f"No row is a header with the columns: {some(columns)}.", "bad_file")
        return []

    def sheets(self) -> dict[str, list[Row]]:
        """Return the rows of each sheet, by its name. A CSV or TSV file has one, called `""`."""
        return dict(self._sheets(()))

    def lists(self) -> dict[str, list[Row]]:
        """Return the items of a Markdown file's lists and tables, by the heading above them."""
        from turntale._files.lists import lists_of

        return self.sheets() if self.data.startswith(_ZIP) else lists_of(self.text())

    def tables(self) -> dict[str, RandomTable[str]]:
        """Return the random tables of a spreadsheet or a Markdown file, by their names."""
        from turntale._files.tables import tables_in

        suffix, stem = PurePath(self.name).suffix.lower(), PurePath(self.name).stem
        is_sheet = self.data.startswith(_ZIP) or suffix in (".csv", ".tsv")
        is_list = not is_sheet and (suffix == ".md" or _MARKDOWN.search(self.text()))
        tables: dict[str, RandomTable[str]] = {}
        for sheet, rows in (self.lists() if is_list else self.sheets()).items():
            given = "" if _UNNAMED.fullmatch(sheet) else sheet
            for found, table in tables_in(given, rows, self.notes.append):
                name = found or given or _clean(stem) or "Table"
                names = (f"{name} {n}" if n > 1 else name for n in range(1, len(tables) + 2))
                tables[next(each for each in names if each not in tables)] = table
        return tables

    def _sheets(self, columns: Sequence[str]) -> Iterator[tuple[str, list[Row]]]:
        # The readers are imported late, since every command loads this module.
        if self.data.startswith(_ZIP):
            from turntale._files.workbooks import sheets_of

            sheets = list(sheets_of(self.data))
        else:
            from turntale._files.separated import cells_of

            sheets = [("", cells_of(self.text(), partial(_has, columns)))]
        for name, cells in sheets:
            where = f"Sheet “{_clean(name)}”, row" if len(sheets) > 1 else "Row"
            rows = (Row(n, _trimmed(row), where) for n, row in enumerate(cells, 1))
            if filled := [row for row in rows if row.cells]:
                yield _clean(name), filled


def plain_text(markup: str) -> str:
    """Reduce HTML and Markdown to text and paragraphs. Styles, scripts and pictures are dropped."""
    markup = _clean(markup)
    if not _MARKUP.search(markup):
        return markup.strip()
    from turntale._files.markup import text_of

    return _clean(text_of(markup))


def _decoded(data: bytes, notes: list[str]) -> str:
    try:
        if b"\0" not in data.rstrip(b"\0") and not data.endswith(b"\n\0"):
            return data.decode()
    except UnicodeDecodeError:
        pass
    import chardet

    try:
        found = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)
        text = data.decode(encoding := found["encoding"] or "")
    except (LookupError, UnicodeDecodeError):
        raise Refused("It cannot be read as text. Save it as UTF-8.", "bad_file") from None
    guess = f"Its encoding is guessed to be {encoding}. If accents look wrong, save it as UTF-8."
    notes += [guess] * (guess not in notes and not encoding.lower().startswith("utf"))
    return text


def _clean(text: str) -> str:
    return _UNFIT.sub("", text).replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n")


def _trimmed(row: list[str]) -> list[str]:
    cells = ["" if not cell or is_blank(cell) else _clean(cell).strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _has(columns: Sequence[str], cells: list[str]) -> bool:
    return bool(columns) and set(map(loose, columns)) <= set(map(loose, cells))


def _index(names: list[str], name: str) -> int | None:
    return names.index(name) if name in names else None
