"""Reading XLSX and ODS files. A formula is never run: its cell has the value that was saved."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from turntale._basics import limits
from turntale._basics.errors import Refused
from turntale._files.rows import too_many

_DAMAGED = (
    BadZipFile,
    ZlibError,
    CalamineError,
    expat.ExpatError,
    ValueError,
    RuntimeError,
    EOFError,
)
_Cell = tuple[int, int]
_ADDRESS = re.compile(r"([A-Za-z]*)(\d*)")


def sheets_of(data: bytes) -> Iterator[tuple[str, list[list[str]]]]:
    """Yield the name and the rows of each sheet that is not hidden."""
    try:
        _check_size(data)
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        for each in book.sheets_metadata:
            if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(each.name)
                rows = [[*map(_text, row)] for row in sheet.to_python(skip_empty_area=False)]
                _fill_down(rows, sheet.merged_cell_ranges or ())
                yield each.name, rows
    except _DAMAGED as error:
        message = "It is damaged, or is no spreadsheet. Save it again, as XLSX, ODS or CSV."
        raise Refused(message, "bad_file") from error


def _fill_down(rows: list[list[str]], merged: Iterable[tuple[_Cell, _Cell]]) -> None:
    """A cell that is merged down a column holds for each of those rows that has anything else."""
    filled = [any(row) for row in rows]
    for (top, column), (bottom, _) in merged:
        for place in range(top + 1, min(bottom + 1, len(rows))):
            if filled[place] and column < len(rows[place]):
                rows[place][column] = rows[top][column]


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def _check_size(data: bytes) -> None:
    """The library sets memory aside for every cell up to the last, and dies if there is none."""
    with ZipFile(BytesIO(data)) as package:
        if sum(part.file_size for part in package.infolist()) > limits.UNPACKED_BYTES:
            raise too_many("bytes when unpacked", limits.UNPACKED_BYTES)
        extent = _Extent()
        for part in package.infolist():
            if part.filename.lower().endswith(".bin") and "worksheets" in part.filename.lower():
                raise ValueError  # A binary workbook cannot be measured.
            content = package.read(part)
            if content[:64].lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"<"):
                extent.measure(content)
            elif part.filename.lower().endswith(".xml") and content.strip():
                raise ValueError


class _Extent:
    """Follows where the filled cells are, in the XML of either format, and refuses past a limit."""

    def __init__(self) -> None:
        self._earlier = self._rows = self._columns = 0
        self._row = self._column = 0

    def measure(self, xml: bytes) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._element
        parser.EntityDeclHandler = self._entity
        parser.Parse(xml, True)

    def _entity(self, *declared: object) -> None:
        raise ValueError  # It could expand without bound.

    def _element(self, name: str, given: dict[str, str]) -> None:
        match name.rpartition(":")[2]:
            case "c":
                letters, digits = _ADDRESS.findall(given.get("r", ""))[0]
                self._column = _column_number(letters) or self._column + 1
                self._row = int(digits or self._row)
            case "row":
                self._row, self._column = int(given.get("r") or self._row + 1), 0
            case "v" | "is":
                self._filled()
            case "table-row":
                self._row += abs(int(given.get("table:number-rows-repeated", 1)))
                self._column = 0
            case "table-cell" | "covered-table-cell":
                self._column += abs(int(given.get("table:number-columns-repeated", 1)))
                if any(key.startswith("office:") or key == "table:formula" for key in given):
                    self._filled()
            case "sheetData" | "table":
                self._earlier += self._rows * self._columns
                self._rows = self._columns = self._row = self._column = 0

    def _filled(self) -> None:
        self._rows, self._columns = max(self._rows, self._row), max(self._columns, self._column)
        if self._rows > limits.ROWS:
            raise too_many("rows", limits.ROWS)
        if self._earlier + self._rows * self._columns > limits.CELLS:
            raise too_many("cells, counting empty ones before the last", limits.CELLS)


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters[:8].upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number
