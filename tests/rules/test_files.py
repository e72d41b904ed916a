"""The readers, on files as people save them."""

import io
import zipfile
from datetime import date

import pytest
import xlsxwriter
from odf import opendocument, table, text

from tests.record.playing import refused
from tests.rules.tiny import tiny
from turntale import Document, File, RandomTable, Text
from turntale.testing import Playtest

ROWS = [["Card", "Cost"], ["Café, at night", 2], ["Who’s there; and why?", 10]]
READ = [("Café, at night", 2), ("Who’s there; and why?", 10)]
CSV = 'Card,Cost\n"Café, at night",2\nWho’s there; and why?,10\n'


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


def cards(file):
    return [(row["card"], row.whole("cost")) for row in file.rows("card", "cost")]


SAVED = {
    "csv": CSV.encode(),
    "excel": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "windows": CSV.encode("cp1252"),
    "unicode text": "Card\tCost\r\nCafé, at night\t2\r\nWho’s there; and why?\t10\r\n".encode(
        "utf-16"
    ),
    "semicolons": 'Card;Cost\nCafé, at night;2,0\n"Who’s there; and why?";10\n'.encode(),
    "a title and gaps": ("My deck,\n\n" + CSV.replace("2\n", "2\n,\n\n")).encode(),
    "xlsx": xlsx([["My deck"], [], *ROWS]),
    "ods": ods(ROWS),
}


@pytest.mark.parametrize("saved", SAVED)
def test_rows_read_the_same_however_they_were_saved(saved):
    assert cards(Document("deck", SAVED[saved])) == READ


def test_the_commas_of_one_column_of_prose_separate_nothing():
    lines = ["Who, if anyone, waits?", "What is lost?", "Why now, and why here?"]
    rows = Document("", "\n".join(lines).encode()).rows()
    assert [row.cells for row in rows] == [[line] for line in lines]


def test_a_formula_gives_the_value_that_was_saved():
    data = xlsx([["Card", "Cost"], ["Key"]], [(1, 1, "=1+1", None, 7)])
    assert cards(Document("", data)) == [("Key", 7)]


def start(tmp_path, data, parse=cards):
    async def ask(table):
        await table.ask("a", Text("go", "Go"))

    (path := tmp_path / "mine.csv").write_bytes(data)
    return Playtest(tiny(ask, files=[File("deck", "Deck", parse)]), files={"deck": path})


@pytest.mark.parametrize(
    ("data", "saying"),
    [
        (
            b"Card,Cost\n\nKey,two\n",
            "mine.csv cannot be used. Row 3, column B: 'two' is not a whole",
        ),
        (xlsx([[], ["Card", "Cost"], ["Key", 1.5]]), "Row 3, column B: '1.5'"),
        (b"Name,Cost\nKey,1\n", "No row is a header with the columns: card, cost"),
        (b'Card,Cost\nKey,1\n"Lamp,2\nRope,3\n', "Row 3: A quotation mark is never closed"),
        (xlsx(ROWS)[:-40], "It is damaged"),
    ],
    ids=["cell", "xlsx", "header", "quote", "cut short"],
)
def test_a_bad_file_is_refused_by_its_row(tmp_path, data, saying):
    with refused("bad_file", saying):
        start(tmp_path, data)


def test_whatever_a_parser_raises_is_put_down_to_the_row_in_hand(tmp_path):
    with refused("bad_file", "Row 2: ValueError"):
        start(tmp_path, b"1\nx\n", lambda file: [int(row[0]) for row in file.rows()])


def bomb():
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("content.xml", b" " * (65 << 20))
    return data.getvalue()


@pytest.mark.parametrize(
    ("make", "saying"),
    [
        (lambda: b"x" * ((8 << 20) + 1), "8 MiB"),
        (lambda: b"Card,Cost\n" + b"x,1\n" * 60_000, "60,000 rows"),
        (bomb, "when unpacked"),
        (lambda: xlsx(ROWS, [(40_000, 16_000, "far")]), "2,000,000 cells"),
        (lambda: ods(ROWS, repeated=900_000), "60,000 rows"),
    ],
    ids=["bytes", "rows", "unpacked", "far cell", "repeated rows"],
)
def test_a_file_past_a_limit_is_refused(tmp_path, make, saying):
    with refused("too_long", saying):
        start(tmp_path, make())


def test_a_file_at_the_limit_of_rows_is_read():
    assert len(cards(Document("", b"Card,Cost\n" + b"x,1\n" * 59_999))) == 59_999


def test_a_file_cannot_quote_a_players_text():
    assert Document("", "Say \ufdd02.1\ufdd1".encode()).text() == "Say 2.1"


def test_markdown_lists_and_tables_are_read_under_their_headings():
    source = (
        "# Mine\r\nAn introduction.\r\n\r\n## Names\r\n* **Ilse**\r\n* Old\r\n  Bram\r\n\r\n"
        "Places\r\n---\r\n•\tThe [weir](http://example.org)\r\n\r\n"
        "## Luck\r\n| d6 | Result |\r\n|--|--|\r\n| 1–4 | Bad |\r\n| 5-6 | Good |\r\n"
    )
    lists = Document("", source.encode()).lists()
    assert {name: [row.cells for row in rows] for name, rows in lists.items()} == {
        "Names": [["Ilse"], ["Old Bram"]],
        "Places": [["The weir"]],
        "Luck": [["d6", "Result"], ["1–4", "Bad"], ["5-6", "Good"]],
    }
    assert [row.number for row in lists["Names"]] == [5, 6]
    assert RandomTable.from_rows(lists["Luck"]).entry(5) == "Good"


@pytest.mark.parametrize(
    "first", ["1-5", "01–05", "5-Jan", "Jan-05", "1/5/2026", "01.05.2026", "2026-01-05 00:00:00"]
)
def test_a_range_is_read_even_as_a_date(first):
    source = f"Roll,Result\n{first},low\nJun-40,middle\n41 - 95,high\n96-00,top\n"
    found = RandomTable.from_rows(Document("", source.encode()).rows())
    assert found.dice == "d100"
    assert [found.entry(n) for n in (5, 6, 40, 41, 100)] == [
        "low",
        "middle",
        "middle",
        "high",
        "top",
    ]


def test_a_real_date_cell_is_a_range_too():
    found = RandomTable.from_rows(Document("", xlsx([[date(2026, 5, 1), "a"], [6, "b"]])).rows())
    assert (found.dice, found.entry(5), found.entry(6)) == ("d6", "a", "b")


def test_a_gap_in_a_table_names_its_row():
    with refused("bad_file", "Row 2: On a d6, the range 4-6 should begin at 3"):
        RandomTable.from_rows(Document("", b"1-2,a\n4-6,b\n").rows())


def test_an_entry_may_begin_with_a_number():
    (rows,) = Document("", b"- 3 wolves\n- 2 crows\n").lists().values()
    assert RandomTable.from_rows(rows).entries == ["3 wolves", "2 crows"]


def test_a_workbook_serves_where_lists_are_wanted():
    assert Document("", ods([["Ilse"]])).lists()["Deck"][0].cells == ["Ilse"]


@pytest.mark.parametrize(
    "source",
    [
        "Result,Roll\nlow,1-4\nhigh,5-6",
        "```csv\n1-4,low\n5-6,high\n```",
        "-\xa01-4: low\n- 5-6: high",
    ],
)
def test_a_table_is_read_as_it_was_pasted(source):
    file = Document("", source.encode())
    found = RandomTable.from_rows(file.lists()[""] if source.startswith("-") else file.rows())
    assert (found.dice, found.entries) == ("d6", ["low", "high"])
