"""Reading XLSX and ODS files. A formula is never run: its cell has the value that was saved.

Their XML is read directly. python-calamine hides error cells and formats, and copies every shared
text before it can be counted. openpyxl reports merged cells only if it holds the whole file.
"""

import re
import zlib
from collections.abc import Iterator
from datetime import datetime
from functools import reduce
from io import BytesIO
from posixpath import join, normpath
from xml.etree.ElementTree import Element, ParseError, iterparse
from zipfile import BadZipFile, ZipFile

from turntale._basics import limits
from turntale._basics.errors import Refused
from turntale._files.grid import CellGrid
from turntale._files.number_formats import BUILT_IN, plain, shown
from turntale._files.rows import UNSAVED, too_many

_BAD_ZIP = BadZipFile, zlib.error, EOFError, RuntimeError, OSError
_BAD_XML = ParseError, LookupError, ValueError, ArithmeticError
_ODS_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
_MOST_HELD = 200_000
"""Elements in memory at once. The widest row of a spreadsheet has far fewer."""


def read_workbook(data: bytes, grid: CellGrid) -> None:
    try:
        with ZipFile(BytesIO(data)) as file:
            package = _Package(file)
            (_read_ods if "content.xml" in package.names else _read_xlsx)(package, grid)
    except (*_BAD_ZIP, *_BAD_XML) as error:
        message = "It is damaged, or is no spreadsheet. Save it again, as XLSX, ODS or CSV."
        raise Refused(message, "bad_file") from error


class _Package:
    """The XML parts of a ZIP file. Each counts against the limit every time that it is read."""

    def __init__(self, file: ZipFile) -> None:
        self.names = {name.lower().replace("\\", "/"): name for name in file.namelist()}
        self._file, self._room = file, limits.UNPACKED_BYTES

    def elements(self, part: str, *tags: str, outer: str = "") -> Iterator[Element]:
        """Yield each element that has one of `tags`, once it is whole, and with no namespaces.

        An `outer` element comes after those within it, and without them.
        """
        with self._file.open(self.names[part.lower()]) as packed:
            xml = packed.read(self._room + 1)
        if (room := self._room - len(xml)) < 0:
            raise too_many("bytes when unpacked", limits.UNPACKED_BYTES)
        if b"<!ENTITY" in xml or b"\0" in xml:
            raise ValueError("an entity could expand without bound")
        self._room, parents, within, held = room, list[Element](), 0, 0
        for event, element in iterparse(BytesIO(xml), ("start", "end")):
            if event == "start":
                element.tag = element.tag.rpartition("}")[2]
                element.attrib = {k.rpartition("}")[2]: v for k, v in element.attrib.items()}
                parents.append(element)
                within, held = within + (element.tag in tags), held + 1
                if held > _MOST_HELD:
                    raise ValueError("an element is far too large")
                continue
            parents.pop()
            within -= element.tag in tags
            if element.tag in tags or element.tag == outer:
                yield element
            if parents and not within:
                del parents[-1][:]
                held = len(parents)


def _read_xlsx(package: _Package, grid: CellGrid) -> None:
    links = list(package.elements("xl/_rels/workbook.xml.rels", "Relationship"))
    paths = {e.get("Id"): normpath(join("/xl", e.attrib["Target"]))[1:] for e in links}
    kinds = {e.attrib["Type"].rpartition("/")[2]: paths[e.get("Id")] for e in links}

    def optional(kind: str, *tags: str) -> Iterator[Element]:
        is_there = kinds.get(kind, "").lower() in package.names
        return package.elements(kinds[kind], *tags) if is_there else iter(())

    texts = [_rich_text(each) for each in optional("sharedStrings", "si")]
    codes, formats, epoch = dict(BUILT_IN), {}, datetime(1899, 12, 30)
    for each in optional("styles", "numFmts", "cellXfs"):
        if each.tag == "numFmts":
            codes |= {int(e.attrib["numFmtId"]): e.get("formatCode", "") for e in each}
        else:
            formats = {str(n): codes.get(int(e.get("numFmtId", 0))) for n, e in enumerate(each)}

    def text_of(cell: Element) -> tuple[str, str]:
        kind, value = cell.get("t", "n"), cell.findtext("v") or ""
        if (inline := cell.find("is")) is not None:
            return _rich_text(inline), ""
        if not value:
            is_empty_text = kind == "str" and cell.find("v") is not None
            return UNSAVED if cell.find("f") is not None and not is_empty_text else "", ""
        if kind == "n":
            return shown(float(value), formats.get(cell.get("s", "0")) or "General", epoch)
        if kind == "b":
            return "TRUE" if value == "1" else "FALSE", ""
        return texts[int(value)] if kind == "s" else _unescaped(value), ""

    for sheet in list(package.elements("xl/workbook.xml", "workbookPr", "sheet")):
        if sheet.tag == "workbookPr":
            epoch = datetime(1904, 1, 1) if sheet.get("date1904") in ("1", "true") else epoch
        elif sheet.get("state", "visible") != "visible":
            grid.end_sheet(sheet.attrib["name"], is_hidden=True)
        else:
            number = 0
            for each in package.elements(paths[sheet.get("id")], "row", "mergeCell"):
                if each.tag == "mergeCell":
                    ends = [_address(end) for end in each.attrib["ref"].split(":")]
                    grid.merge(ends[0][0], ends[-1][0], ends[0][1])
                    continue
                number, column = int(each.get("r") or number + 1), -1
                for cell in each.iterfind("c"):
                    number, column = _address(r) if (r := cell.get("r")) else (number, column + 1)
                    grid.put(number, column, *text_of(cell))
            grid.end_sheet(sheet.attrib["name"])


def _rich_text(element: Element) -> str:
    pieces = *element.iterfind("t"), *element.iterfind("r/t")
    return _unescaped("".join(each.text or "" for each in pieces))


def _unescaped(text: str) -> str:
    return re.sub("_x([0-9A-Fa-f]{4})_", lambda escaped: chr(int(escaped[1], 16)), text)


def _address(name: str) -> tuple[int, int]:
    letters, digits = re.findall(r"^([A-Z]{1,3})(\d+)$", name.upper())[0]
    return int(digits), reduce(lambda n, letter: 26 * n + ord(letter) - 64, letters, 0) - 1


def _read_ods(package: _Package, grid: CellGrid) -> None:
    hidden_styles, number = set[str](), 1
    for each in package.elements("content.xml", "style", "table-row", outer="table"):
        if each.tag == "style" and each.find("table-properties[@display='false']") is not None:
            hidden_styles.add(each.attrib["name"])
        elif each.tag == "table-row":
            rows, column = range(number, number := number + _times(each, "rows-repeated")), 0
            for cell in each:
                columns = range(column, column := column + _times(cell, "columns-repeated"))
                text, value = _ods_text(cell)
                for row in rows if text else ():
                    for place in columns:
                        grid.put(row, place, text, value)
                if (span := _times(cell, "rows-spanned")) > 1:
                    grid.merge(rows[0], rows[0] + span - 1, columns[0])
        elif each.tag == "table":
            name, number = each.get("name", ""), 1
            grid.end_sheet(name, is_hidden=each.get("style-name") in hidden_styles)


def _times(element: Element, what: str) -> int:
    return max(int(element.get(f"number-{what}", 1)), 1)


def _ods_text(cell: Element) -> tuple[str, str]:
    """Return what a cell shows, which ODS saves too, and its plain value if it has one."""
    if date := cell.get("date-value"):
        return date.replace("T", " ").removesuffix(":00").removesuffix(" 00:00"), ""
    if truth := cell.get("boolean-value"):
        return truth.upper(), ""
    paragraphs = cell.findall("p")
    if "formula" in cell.attrib and not (paragraphs or "value-type" in cell.attrib):
        return UNSAVED, ""
    for each in cell.iter():
        each.text = _ODS_SPACES.get(each.tag, each.text)
    text = "\n".join("".join(each.itertext()) for each in paragraphs).strip()
    is_number = cell.get("value-type") in ("float", "percentage", "currency")
    value = plain(float(cell.attrib["value"])) if is_number else ""
    value = value or ":".join(re.findall(r"[\d.]+", cell.get("time-value", "")))
    return text or value or cell.get("string-value", ""), value
