"""Where an evening ends, the recap, and looking a name up."""

import io
import re
from datetime import datetime
from zipfile import ZipFile

import pytest

from tests.cli.runner import Cli
from tests.cli.test_books import check_epub
from tests.record.playing import PASSED, refused, results
from turntale.sessions import Store, requests

FIRST_EVENING = """\
Ana: /character Vex
Ana: /counter Cool 2
Mo: /npc Porter Dunn: He has the keys.
Mo: /clock Alarm 4, Dawn 2
Mo: /secret_clock The flood 8
Mo: /secret_note Plan: Dunn is the informer.
Mo: /scene The quay
Porter Dunn: Tickets.
Vex: A porter is no obstacle.
Vex: Dunn owes me *twice* over.
Mo: /set Alarm +1, Dawn +2
Mo: /scene The vault
Mo: /adjourn 2027-01-08
"""


@pytest.fixture
def cli(tmp_path):
    cli = Cli(tmp_path / "store.db")
    cli.ok("new", "freeform", "--name=it", "--player=Mo", "--player=Ana")
    assert cli("run", "it", "-", stdin=FIRST_EVENING).status == 0
    return cli


def second_evening(cli):
    lines = "Vex: The door is open.\nAna: /set Cool +1\nAna: /adjourn 2027-01-15\n"
    assert cli("run", "it", "-", stdin=lines).status == 0


def headings(cli):
    return re.findall(r"(?m)^#+ .*", cli("story", "it").out.partition("## The sheets")[0])[2:]


def test_an_evening_is_a_dated_part_above_its_scenes(cli):
    second_evening(cli)
    assert headings(cli) == [
        *("## Evening 1: 8 January 2027", "### The quay"),
        *("## Evening 2: 15 January 2027", "### The vault"),
    ]
    cli.ok("edit", "it", "--as=Mo", "--chapter", "Evening 2", "--text", "The break-in")
    assert headings(cli)[2] == "## The break-in"


def test_it_can_be_undone_and_cannot_be_made_twice(cli):
    with Store(cli.db) as store:
        session = store.open("it")
        with refused("not_available"):
            session.make(requests.Adjourn(as_="Ana"))
        session.undo()
        assert headings(cli) == ["## The quay"]
        with refused("invalid_value", "not a date"):
            session.make(requests.Adjourn(as_="Ana", date="Friday"))
        assert results(session) == PASSED


def test_play_that_runs_past_midnight_is_of_the_day_before():
    store = Store(":memory:", clock=datetime(2027, 1, 9, 1, 30).timestamp)
    session = store.new("freeform", ["Ana"])
    session.say("Ana", "Late.")
    session.make(requests.Adjourn(as_="Ana"))
    assert list(session.log())[-1].text == "Ana ends the evening of 8 January 2027."


@pytest.mark.slow
def test_the_e_book_lists_scenes_within_evenings(cli, tmp_path):
    cli.ok("say", "it", "3. **one**\n4. <b>two</b>\n\n> ~~three~~", "--as=Ana")
    cli.ok("story", "it", "-o", path := tmp_path / "it.epub")
    check_epub(path)
    contents = ZipFile(io.BytesIO(path.read_bytes())).read("contents.xhtml").decode()
    assert re.search(r"Evening 1[^<]*</a><ol>\s*<li><a[^>]*>The quay</a></li>\s*</ol>", contents)


def test_a_recap_has_the_last_lines_the_open_clocks_and_what_changed(cli):
    recap = cli.ok("recap", "it", "--as=Ana")
    assert recap["title"] == "Evening 1: 8 January 2027"
    assert [each["text"] for each in recap["passages"]][::3] == [
        "The quay",
        "Dunn owes me *twice* over.",
    ]
    assert recap["sheets"][0]["values"] == [{"title": "Alarm", "text": "1 of 4"}]
    assert "flood" not in str(recap)
    assert "The flood" in cli("recap", "it", "--as=Mo").out
    second_evening(cli)
    recap = cli.ok("recap", "it", "--as=Ana")
    assert recap["changes"] == [{"path": ["Vex", "Cool"], "before": "2", "after": "3"}]
    assert "Tickets" not in str(recap)


def test_coming_back_begins_with_it_until_one_has_played(cli):
    cli.ok("say", "it", "A week passes.", "--as=Mo")
    for command in "play", "show":
        assert "Open clocks" in cli(command, "it", "--as=Ana", stdin="").out
        assert "Open clocks" not in cli(command, "it", "--as=Mo", stdin="").out


def test_a_name_gives_its_sheet_and_where_it_has_appeared(cli):
    found = cli.ok("lookup", "it", "porter dunn", "--as=Ana")
    assert [each["title"] for each in found["sheets"]] == ["Porter Dunn"]
    lines = [each["text"] for each in found["passages"]]
    assert lines[:2] == ["The quay", "Tickets."]
    assert lines[2:] == ["Dunn owes me *twice* over."]
    assert "informer" not in cli("lookup", "it", "Dunn", "--as=Ana").out
    assert "informer" in cli("lookup", "it", "Dunn", "--as=Mo").out
    assert "The record has nothing" in cli("lookup", "it", "flood", "--as=Ana").out
