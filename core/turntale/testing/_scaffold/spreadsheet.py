"""Writing the spreadsheet that a game offers to start from."""

import csv
import io
from pathlib import Path

from turntale._basics.errors import Refused
from turntale._files.document import Document
from turntale._present.games import taker_of
from turntale.sessions import Catalog

_NARROWEST, _WIDEST = 12, 60


def write_spreadsheet(path: Path, catalog: Catalog) -> str:
    """Write a new XLSX or CSV file, and return the id of the game that plays it."""
    game, file = taker_of(catalog._registry, path.name)
    write = {".xlsx": _as_xlsx, ".csv": _as_csv}.get(path.suffix.lower())
    if not (file.template and write):
        message = f"There is no template for {path.name}. End its name in .xlsx or .csv."
        raise Refused(message, "invalid_value")
    rows = [row.cells for row in Document("", file.template.read_bytes()).rows()]
    try:
        with path.open("xb") as new:
            new.write(write(rows))
    except FileExistsError:
        raise Refused(f"{path} is already there. Choose another name.", "name_taken") from None
    except OSError as error:
        raise Refused(f"Cannot write {path}: {error.strerror}.", "bad_file") from None
    return game


def _as_csv(rows: list[list[str]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel guesses another encoding.


def _as_xlsx(rows: list[list[str]]) -> bytes:
    import xlsxwriter  # type: ignore[import-untyped]

    with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        # Cells are marked as text, so that nothing typed there turns into a date or a formula.
        plain = {"text_wrap": True, "valign": "top", "num_format": "@"}
        body, header = book.add_format(plain), book.add_format(plain | {"bold": True, "bottom": 1})
        for column in range(len(rows[0])):
            longest = max(len(row[column]) for row in rows if column < len(row))
            sheet.set_column(column, column, min(max(longest + 2, _NARROWEST), _WIDEST), body)
        for place, row in enumerate(rows):
            for column, cell in enumerate(row):
                sheet.write_string(place, column, cell, body if place else header)
        sheet.freeze_panes(1, 0)
    return data.getvalue()
