"""Writing the spreadsheet that a game offers to start from."""

import csv
import io
from pathlib import Path

from turntale._basics.errors import Refused
from turntale._files.document import Document
from turntale._present.games import taker_of
from turntale.sessions import Catalog
from turntale.testing._scaffold import creating

_NARROWEST, _WIDEST = 12, 60


def write_spreadsheet(path: Path, catalog: Catalog, game: str | None) -> str:
    """Write a new XLSX or CSV file, and return the id of the game that plays it."""
    registry = catalog._registry
    game = registry.game_id(game) if game else taker_of(registry, path.name)[0]
    template = next((f.template for f in registry.games[game][0].game.files if f.template), None)
    write = {".xlsx": _as_xlsx, ".csv": _as_csv}.get(path.suffix.lower())
    if template is None:
        raise Refused(f"The game {game} has no spreadsheet to start from.", "invalid_value")
    if write is None:
        message = f"There is no template for {path.name}. End its name in .xlsx or .csv."
        raise Refused(message, "invalid_value")
    filled = {row.number: row.cells for row in Document("", template.read_bytes()).rows()}
    rows = [filled.get(number, []) for number in range(1, max(filled) + 1)]
    with creating(path), path.open("xb") as new:
        new.write(write(rows))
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
        for column in range(max(map(len, rows))):
            longest = max(len(row[column]) for row in rows if column < len(row))
            sheet.set_column(column, column, min(max(longest + 2, _NARROWEST), _WIDEST), body)
        for place, row in enumerate(rows):
            for column, cell in enumerate(row):
                sheet.write_string(
                    place, column, cell, body if place and rows[place - 1] else header
                )
        if all(rows):  # An empty row begins another part, with a header of its own.
            sheet.freeze_panes(1, 0)
    return data.getvalue()
