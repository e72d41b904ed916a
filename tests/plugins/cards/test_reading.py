"""Sheets as people save them, and what `plugin check` and `plugin new` tell a designer."""

import pytest
import xlsxwriter

from tests.cli.runner import Cli
from tests.files.saving import SAMPLES, ods, separated, xlsx
from tests.plugins.cards.sheets import (
    COLUMNS,
    PLAIN,
    SHUFFLED,
    asked,
    extension,
    option,
    saved,
    table,
    to_the_end,
)
from tests.record.playing import refused
from turntale.testing import Playtest


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Cli(tmp_path / "store.db")


def reformatted(rows):
    return [[f"{c:.2f}" if type(c) is int else c for c in row] for row in rows]


SAVED_AS = {
    "xlsx": xlsx,
    "ods": ods,
    "semicolons": lambda rows: separated(rows, ";", "utf-8-sig"),
    "tabs": lambda rows: separated(rows, "\t", "utf-16"),
    "title": lambda rows: separated([["My game"], [], *rows], ",", "utf-8"),
    "empty rows": lambda rows: separated([r for row in rows for r in (row, [""])], ",", "utf-8"),
    "decimals": lambda rows: separated(reformatted(rows), ",", "utf-8"),
}
ONE_COLUMN = [["Prompts"], ["Who knocks, so late?"], ["Who hides?"], ["Who, then, is left?"]]


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize("rows", [SHUFFLED, PLAIN, ONE_COLUMN], ids=["numbered", "plain", "column"])
def test_a_sheet_has_the_same_cards_however_it_is_saved(tmp_path, rows, way):
    (path := tmp_path / "game").write_bytes(SAVED_AS[way](rows))
    played = to_the_end(Playtest("cards", 3, files={"game": path}))
    assert sorted(played) == sorted(to_the_end(table(tmp_path, rows, 3)))


@pytest.mark.parametrize(
    "rows",
    [
        [["Who knocks?"], ["Who hides?"]],
        [["", "Who knocks?"], ["", "Who hides?"]],
        [["The Attic"], [], ["Who knocks?"], ["Who hides?"]],
        [["#", "Question"], [1, "Who knocks?"], [2, "Who hides?"]],
        [[1, "Who knocks?"], [2, "Who hides?"]],
    ],
)
def test_one_column_of_prompts_is_a_game(tmp_path, rows):
    assert sorted(to_the_end(table(tmp_path, rows, 1))) == ["Who hides?", "Who knocks?"]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<style>\np {}\n\nb {}</style>Who <b>knocks</b>?<script>x()</script>", "Who knocks?"),
        ('<img src="http://example.org/a.png">[Who](http://example.org)?', "Who?"),
        ("# Dusk\n**Who** comes?<br>\nAnd _why_?", "Dusk\n\nWho comes?\nAnd why?"),
        ("Pick:<ul><li>salt</li>\n<li>iron</li></ul>Now.", "Pick:\n\n– salt\n– iron\n\nNow."),
        ("3) Run\n4) Hide", "3. Run\n4. Hide"),
        ("Tell <your name> that 2 < 3 &amp; 2 * 3 = 6", "Tell <your name> that 2 < 3 & 2 * 3 = 6"),
        ("=1+1", "=1+1"),
        ("2*3*4", "2*3*4"),
        (
            "<b>Who</b> hid <a thing> in <a href=x>the</a> <table>?",
            "Who hid <a thing> in the <table>?",
        ),
        ("In what <style>, `<name>`?", "In what <style>, <name>?"),
        ("I owe (___) to (___).", "I owe (___) to (___)."),
        ("See [this][1].\n\n[1]: https://example.org", "See this."),
        ("Say &#xFDD0;2.1&#xFDD1;.", "Say \ufffd2.1\ufffd."),
    ],
)
def test_a_cell_is_reduced_to_its_text_and_paragraphs(tmp_path, cell, text):
    assert asked(table(tmp_path, [["text", "notes"], [cell]])).title == text


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "merged.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", "Who?", "Why?"])
        sheet.write(0, 1, "private")
        sheet.merge_range(1, 1, 2, 1, "yes")
    play = Playtest("cards", files={"game": path})
    to_the_end(play)
    assert len(play.state.secrets) == 2


def test_rows_about_the_game_go_on_under_an_empty_deck(tmp_path):
    about = [["about", "title", "Attic"], ["", "counters", "Food 3; Hope 1"]]
    play = table(tmp_path, [["deck", "title", "text"], *about, ["Dusk", "", "Who?"]])
    assert [(each.title, each.value) for each in play.state.counters] == [("Food", 3), ("Hope", 1)]
    assert to_the_end(play) == ["Who?"]


def test_small_print_is_help(tmp_path):
    prompt = asked(table(tmp_path, [["text"], ["Who? <small>Be brief.</small>"]]))
    assert (prompt.title, prompt.help.split("\n")[0]) == ("Who?", "Be brief.")


def test_every_mistake_is_named_at_once_by_row_and_column(tmp_path, cli):
    rows = [*PLAIN, ["maybe", "Why?", "everyon"], ["", "How?", "", "", "", "lots"]]
    error = cli.error("plugin", "check", saved(tmp_path, rows))
    places = [line.partition(":")[0] for line in error["message"].split("\n")[1:]]
    assert places == ["Row 9, column C", "Row 9, column A", "Row 10, column F"]


@pytest.mark.parametrize(
    ("rows", "saying"),
    [
        ([*SHUFFLED, ["1b", "Noon", "Why?"]], "Row 14, column A: “1b” is not a number"),
        ([SHUFFLED[0], ["one", "Noon", "Why are you so late?"], *SHUFFLED[4:]], "Row 2, column A"),
        (SHUFFLED + extension("plusMinus", "[{name"), "Row 14, column C: plusMinus takes valid"),
        (SHUFFLED + option("cardsDrawnPerDeck", "some"), "Row 14, column C"),
        ([["The key", "Whose?"], ["The lock", "Why?"]], "Put the header “text” above"),
        ([["text"]], "It has no cards"),
        ([["deck", "title", "text"], ["Who?"]], r"below the header “text” \(Row 1, column C\)"),
        ([["text", "privat"], ["Who?", "maybe"]], "Row 1, column B: “privat” is no header"),
        ([["text", "geheim"], ["Who?", "ja"]], "Did you mean private?"),
        ([["optoin", "gameTitle", "X"], *SHUFFLED], "Row 1, column A: “optoin” is not a deck"),
        ([["text"], ["Who?"], ["#N/A"]], "Row 3, column A"),
        ([["time", "text"], ["00:00:00", "Go."], ["01:30:00", "Stop."]], "Write seconds"),
        ([["time", "text"], ["12:00:00 AM", "Go."], ["01:30:00 AM", "Stop."]], "Write seconds"),
    ],
)
def test_a_sheet_that_cannot_be_played_says_why(tmp_path, rows, saying):
    with refused("bad_file", saying):
        table(tmp_path, rows)


def test_check_lists_what_is_ignored_and_plays_the_game(tmp_path, cli):
    rows = [*SHUFFLED, *option("gameTitel", "X"), ["", "", "Lost?"], [1, "", "<img src=a>=Why?"]]
    report = cli.ok("plugin", "check", saved(tmp_path, rows), "--games", 1)
    assert (report["title"], report["findings"]) == ("The Toll Road", [])
    assert report["moves"] > 10
    assert [note.partition(". ")[0] for note in report["notes"]] == [
        "Row 15: “Lost?” has no number in column A, so it is ignored.",
        "Row 4, column B: “style” is ignored",
        "Row 14, column B: “gameTitel” is ignored",
        "Pictures, styles and scripts are dropped: Row 16, column C.",
        "Layout: shuffled",
    ]
    assert report["notes"][2].endswith("Did you mean gameTitle?")


@pytest.mark.slow
def test_check_plays_each_layout_that_a_sheet_could_have(tmp_path, cli):
    out = cli("plugin", "check", saved(tmp_path, COLUMNS, "inn.csv"), "--games", 1).out
    assert "could be phases, slot_machine or generator" in out
    assert "Inn passes. It was played through 3 times." in out


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mine.xlsx", "mine.csv"])
def test_the_template_passes_with_nothing_ignored_and_replaces_no_file(cli, name):
    assert cli.ok("plugin", "new", name)["files"] == [name]
    report = cli.ok("plugin", "check", name, "--games", 1)
    assert (report["title"], len(report["notes"])) == ("The Night Train", 1)
    assert cli.error("plugin", "new", name)["code"] == "name_taken"


@pytest.mark.parametrize(
    ("command", "saying"),
    [
        (["play", "gone.xlsx"], "Cannot read gone.xlsx"),
        (["plugin", "check", "store.pdf"], "Save it as one of: .xlsx"),
        (["plugin", "new", "mine.ods"], "End its name in .xlsx or .csv"),
    ],
)
def test_a_file_that_is_no_game_is_named(tmp_path, cli, command, saying):
    (tmp_path / "store.pdf").touch()
    assert saying in cli(*command).err


def test_play_takes_the_file_itself_and_asks_for_an_uncertain_layout(tmp_path, cli):
    lines = [
        "Ana",
        "Bo",
        "",
        "",
        "slot",
        "We are two tinkers.",
        "",
        "/pass",
        "It is wet.",
        "/story",
    ]
    out = cli("play", saved(tmp_path, COLUMNS, "the-inn.csv"), stdin="\n".join(lines)).out
    assert "3. Generator" in out
    story = out.partition("The inn · the story so far")[2]
    assert "Ana: We are two tinkers." in story
    assert "Bo: It is wet." in story
    assert out.count("Read these in turn.") == 2  # Once more after the narration, and never after.


def sample(name):
    return Playtest("cards", 1, files={"game": SAMPLES / name})


@pytest.mark.parametrize(
    ("name", "cards"),
    [
        (
            "blanks.csv",
            [
                "Describe <a place> you love.",
                "Find <head of house>. What next?",
                "Who has the <object> now?",
                '[Name]: "Why?"',
            ],
        ),
        (
            "comma-prose.csv",
            ["At dawn, who is gone?", "At dusk, who knocks?", "At noon, what burns?"],
        ),
    ],
)
def test_a_sample_has_its_cards_exactly_as_typed(name, cards):
    assert sorted(to_the_end(sample(name))) == cards


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "summary"),
    [
        ("chapter-labels.csv", "Cards: 5. Chapters: Rules; The Voyage; The Wreck."),
        ("deck-names.csv", "Cards: 2. Chapters: Calm; Tension."),
        ("deck-per-column.csv", "Cards: 6. Chapters: Past; Present; Future."),
        ("timed.csv", "Roles: Spy, Cop. Length: 5 min 0 s."),
        ("timed.xlsx", "Roles: Spy, Cop. Length: 5 min 0 s."),
    ],
)
def test_a_sample_is_the_game_that_its_author_meant(cli, name, summary):
    assert summary in cli.ok("plugin", "check", SAMPLES / name, "--games", 1)["notes"][-1]


def test_error_cells_are_refused_by_row_and_column():
    with refused("bad_file", "Row 2, column C: “#N/A”.*\nRow 4, column B: “#REF!”[^\n]*$"):
        sample("error-cells.xlsx")


def test_a_shuffled_game_of_many_decks_needs_no_header(tmp_path):
    rows = [*option("gameTitle", "Siege"), *([n, "", f"Day {n}: who?"] for n in range(27, 0, -1))]
    assert to_the_end(table(tmp_path, rows, 1)) == [f"Day {n}: who?" for n in range(1, 28)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "note"),
    [
        ([["Name your ship"], ["Who?"], ["Why?"]], "Row 1: “Name your ship” is played as a card"),
        ([["deck", "text"], ["Who?"], ["Dusk", "Why?"]], "“Who?” is under the header “deck”"),
        ([*SHUFFLED, [1, "", "<hr>"]], "Row 14: “1 <hr>” has no text for a card"),
        ([*SHUFFLED, [1, "", "Who?", "Why?"]], "Row 14, column D: “Why?” has no part"),
        (
            [*COLUMNS, [1, "Lost", "", "A bog", "a war"]],
            "as phases: Row 8, column B: “Lost” has no",
        ),
    ],
)
def test_a_row_is_never_dropped_or_doubted_in_silence(tmp_path, cli, rows, note):
    assert note in " ".join(cli.ok("plugin", "check", saved(tmp_path, rows), "--games", 1)["notes"])
