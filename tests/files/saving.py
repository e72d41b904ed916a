"""Files as spreadsheet programs save them."""

import csv
import io
from pathlib import Path

import xlsxwriter
from odf import opendocument, table, text

SAMPLES = Path(__file__).with_name("samples")
"""Small files, model-written, of kinds that are easily misread."""


def separated(rows, delimiter=",", encoding="utf-8"):
    csv.writer(written := io.StringIO(), delimiter=delimiter).writerows(rows)
    return written.getvalue().encode(encoding)


def formatted(value, code):
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        book.add_worksheet().write(0, 0, value, book.add_format({"num_format": code}))
    return data.getvalue()


def xlsx(rows, cells=()):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "d-mmm"}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        for cell in cells:
            sheet.write(*cell)
    return data.getvalue()


def ods(rows, repeated=1):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Deck")
    for row in rows:
        sheet.addElement(line := table.TableRow(numberrowsrepeated=repeated))
        for value in row:
            line.addElement(cell := table.TableCell(valuetype="string"))
            cell.addElement(text.P(text=str(value)))
    sheet.addElement(filler := table.TableRow(numberrowsrepeated=1_000_000))
    filler.addElement(table.TableCell(numbercolumnsrepeated=1024))
    book.spreadsheet.addElement(sheet)
    book.write(data := io.BytesIO())
    return data.getvalue()
