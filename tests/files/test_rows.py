"""The readers, on files as people save them."""

import io
import subprocess
import sys
import zipfile
from datetime import date

import pytest
import xlsxwriter
from odf import opendocument, style, table, text

from tests.files.saving import formatted, ods, xlsx
from tests.record.playing import refused
from tests.rules.tiny import tiny
from turntale import Document, File, RandomTable, Text
from turntale.testing import Playtest

ROWS = [["Card", "Cost"], ["Café, at night", 2], ["Who’s there; and why?", 10]]
READ = [("Café, at night", 2), ("Who’s there; and why?", 10)]
CSV = 'Card,Cost\n"Café, at night",2\nWho’s there; and why?,10\n'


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


def cells(data):
    return [row.cells for row in Document("", data).rows()]


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.125, "0.0%", "12.5%"),
        (0.1, 9, "10%"),
        (2.25, "0.0", "2.3"),
        (0.1 + 0.2, "General", "0.3"),
        (7, "00", "07"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (-3, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "$(3.00)"),
        (-3, "£0.00", "-£3.00"),
        (2, "+0;-0;0", "+2"),
        (4, '0" gp"', "4 gp"),
        (0.5, "0.##", "0.5"),
        (1.5, "# ?/?", "1 1/2"),
        (18.5 / 24, "[$-409]h:mm\\ AM/PM", "6:30 PM"),
        (90 / 86_400, "mm:ss", "01:30"),
        (1.5, "[h]:mm:ss", "36:00:00"),
        (46027, "d-mmm", "2026-01-05"),
        (46027.5, 22, "2026-01-05 12:00"),
        (True, "General", "TRUE"),
        ("a_x000D_b", "@", "a_x000D_b"),
    ],
)
def test_a_cell_is_what_its_format_shows(value, code, shown):
    assert cells(formatted(value, code)) == [[shown]]


def test_a_whole_number_is_found_behind_its_format():
    assert Document("", formatted(1200, '#,##0" gp"')).rows()[0].whole(0) == 1200


def ods_of(*attributes, hidden=False):
    book = opendocument.OpenDocumentSpreadsheet()
    book.automaticstyles.addElement(unseen := style.Style(name="unseen", family="table"))
    unseen.addElement(style.TableProperties(display=str(not hidden).lower()))
    book.spreadsheet.addElement(sheet := table.Table(name="Deck", stylename="unseen"))
    sheet.addElement(row := table.TableRow())
    for given in map(dict, attributes):
        paragraphs = given.pop("shown", [])
        row.addElement(cell := table.TableCell(**given))
        for each in paragraphs:
            cell.addElement(text.P(text=each))
    book.write(data := io.BytesIO())
    return data.getvalue()


def test_an_ods_cell_is_what_it_shows():
    data = ods_of(
        {"valuetype": "percentage", "value": 0.1, "shown": ["10%"]},
        {"valuetype": "date", "datevalue": "2026-01-05", "shown": ["5 Jan"]},
        {"valuetype": "string", "shown": ["A key", "Rusted shut"], "numbercolumnsrepeated": 2},
    )
    assert cells(data) == [["10%", "2026-01-05", *["A key\nRusted shut"] * 2]]


def without_saved_value():
    with zipfile.ZipFile(io.BytesIO(xlsx([["Key"]], [(0, 1, "=A1", None, 7)]))) as saved:
        parts = {name: saved.read(name).replace(b"<v>7</v>", b"") for name in saved.namelist()}
    with zipfile.ZipFile(data := io.BytesIO(), "w") as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "saying"),
    [
        (b"Key,#N/A\n", "“#N/A” is what a broken formula"),
        (xlsx([["Key"]], [(0, 1, "=1/0", None, "#DIV/0!")]), "“#DIV/0!” is what"),
        (ods_of({"shown": ["Key"]}, {"formula": "of:=X", "shown": ["Err:502"]}), "“Err:502” is"),
        (without_saved_value(), "Its formula has no saved value"),
        (ods_of({"shown": ["Key"]}, {"formula": "of:=1"}), "Its formula has no saved value"),
    ],
    ids=["csv", "xlsx", "ods", "unsaved xlsx", "unsaved ods"],
)
def test_a_formula_that_gave_no_value_is_refused_by_its_place(data, saying):
    with refused("bad_file", f"Row 1, column B: {saying}"):
        cells(data)


def test_a_broken_formula_in_a_column_that_nobody_reads_does_no_harm():
    assert cards(Document("", b"Card,Cost,Sum\nKey,1,#REF!\n")) == [("Key", 1)]


def test_what_is_passed_over_is_noted():
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        book.add_worksheet("About").write(0, 0, "By Ana")
        (sheet := book.add_worksheet("Deck")).write(0, 0, "My deck")
        sheet.write_row(1, 0, ROWS[0])
        book.add_worksheet("Drafts").hide()
    cards(file := Document("", data.getvalue()))
    assert file.notes == [
        "The sheet “Drafts” is hidden, so it is left out.",
        "The sheet “About” is left out.",
        "Sheet “Deck”, row 1: 'My deck' is above the header, so it is left out.",
    ]
    assert cells(ods_of({"shown": ["Key"]}, hidden=True)) == []


@pytest.mark.parametrize(
    ("source", "rows"),
    [
        ("Wolves, hungry\nA storm, rising", [["Wolves, hungry"], ["A storm, rising"]]),
        ('"Run," she said.\nWho?', [['"Run," she said.'], ["Who?"]]),
        ("Gold\n1,000 coins\nRags\nBones", [["Gold"], ["1,000 coins"], ["Rags"], ["Bones"]]),
        ('deck, text\nA, "Who, now?" ', [["deck", "text"], ["A", "Who, now?"]]),
        ("d2;Find\n1;a, b, c\n2;d, e, f", [["d2", "Find"], ["1", "a, b, c"], ["2", "d, e, f"]]),
        ("BM,x\n1,a", [["BM", "x"], ["1", "a"]]),  # It begins as a bitmap does.
    ],
)
def test_a_file_that_was_typed_by_hand_is_read_as_meant(source, rows):
    assert cells(source.encode()) == rows


def test_words_after_a_closing_quotation_mark_are_not_run_together():
    with refused("bad_file", "Row 2: .* its cell goes on after it"):
        cells(b'deck,text\n1,"Run" she said\n')


UNDER_A_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))
from turntale._cli import main
sys.exit(main())
"""


def filled_xlsx():
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        sheet, long = book.add_worksheet(), "Who? " * 6400
        for number in range(8000):
            sheet.write_row(number, 0, [long] * 10)
    return data.getvalue()


def merged_xlsx():
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        (sheet := book.add_worksheet()).write_column(0, 1, range(50_000))
        sheet.merge_range(0, 0, 49_999, 0, "Who? " * 6400)
    return data.getvalue()


def nested_ods():
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("content.xml", b"<a>" * (20 << 20))
    return data.getvalue()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap.")
@pytest.mark.parametrize(
    ("make", "saying"),
    [
        (filled_xlsx, "limit of 16,000,000 characters"),
        (merged_xlsx, "limit of 16,000,000 characters"),
        (lambda: ods([["Who? " * 6400] * 2], repeated=40_000), "limit of 16,000,000 characters"),
        (nested_ods, "It is damaged"),
    ],
    ids=["shared text", "merged cell", "repeated rows", "nesting"],
)
def test_a_small_file_that_unpacks_to_gigabytes_is_refused_in_little_memory(tmp_path, make, saying):
    (path := tmp_path / "small.xlsx").write_bytes(make())
    command = [sys.executable, "-c", UNDER_A_CAP, "plugin", "check", path]
    result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert (result.returncode, saying in result.stderr) == (1, True), result.stderr
