"""A whole game in a spreadsheet, and files that a campaign takes later."""

import pytest

from tests.cli.runner import Cli
from tests.record.playing import PASSED, refused, results
from turntale import Document
from turntale.sessions import Store, requests

GAME = """\
Playbook,Kind,Name,Value
Pilot,stat,Cool,2
,clock,Harm,4

,list,Gear,a line; a lamp
,move,hold
Move,Dice,Reading,Roll,Outcome
Hold,2d6+Cool,,10+,You hold.
,,,9-Jul,it bends

Weather:
Fog
Sleet
"""


@pytest.fixture
def store():
    return Store(":memory:")


def begun(store, text=GAME, name="game.csv", **more):
    files = {"tables": Document(name, text.encode())}
    return store.new("freeform", ["Ana", "Bo"], files=files, **more)


def offered(session, action, field):
    prompt = next(each.prompt for each in session.status("Ana").actions if each.id == action)
    return [option.label for each in prompt.fields if each.key == field for option in each.options]


def load(session, name, text, **flags):
    return session.make(requests.Load(file=name, content=text.encode(), **flags))


def test_a_playbook_makes_a_sheet_in_one_entry(store):
    session = begun(store, manual_dice=True)
    for player, typed in ("Ana", "Vex as the pilot"), ("Bo", "Odo as Pilot: a cousin"):
        session.act(player, "character", typed)
    session.make(requests.Set(as_="Bo", name="Cool = 0"))
    session.make(requests.Set(as_="Bo", name="Gear", remove="lamp"))
    _, about, cool, harm, gear, moves = session.status().view[0].blocks
    assert about.values == [("About", ""), ("Playbook", "Pilot")]
    assert (cool.value, harm.size) == (2, 4)
    assert [each.text for each in (*gear.items, *moves.items)] == ["a line", "a lamp", "Hold"]
    session.act("Ana", "roll", moves.items[0].tap.fields)
    session.answer("Ana", "3 3", prompt="roll")
    assert list(session.passages())[-1].text == "7–9: it bends."
    assert offered(session, "oracle", "table") == ["Weather"]
    assert results(session) == PASSED


def test_a_title_above_the_first_header_is_no_oracle(store):
    assert offered(begun(store, f"My game, second draft\n{GAME}"), "oracle", "table") == ["Weather"]


def test_markdown_tables_will_do(store):
    text = "# Moves\n\n| Move | Dice |\n|--|--|\n| Hold | 2d6 |\n\n# Weather\n\n- Fog\n- Sleet\n"
    session = begun(store, text, "game.md")
    assert [each.text for each in session.status().view[0].items] == ["Hold"]
    assert offered(session, "oracle", "table") == ["Weather"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("stat,Cool,2", "stats,Cool,2", "Row 2, column B: A kind is one of"),
        ("stat,Cool,2", "stat,Cool,high", "Row 2, column D: 'high' is not a whole number"),
        ("clock,Harm", "clock,cool", "Row 3, column C: The sheet has a “cool” already"),
        ("move,hold", "move,run", "no move called “run”"),
        ("2d6+Cool", "2d6>7", "Row 8, column B: .* Rollers differ"),
        ("9-Jul", "7-10", "Row 9, column D: The outcomes 10\\+ and 7–10 overlap"),
        ("Weather:", "Weather", "Row 11, .* To begin a table"),
    ],
)
def test_a_mistake_is_named_by_its_cell(store, old, new, cause):
    with refused("bad_file", cause):
        begun(store, GAME.replace(old, new))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mine.xlsx", "mine.csv"])
def test_the_template_passes_the_check_and_plays(tmp_path, name):
    cli, path = Cli(tmp_path / "store.db"), tmp_path / name
    cli.ok("plugin", "new", path, "--game", "freeform")
    checked = cli("plugin", "check", path, "--games", 1)
    assert checked.status == 0
    assert "The playbook “Pilot” has" in checked.out
    assert "left out" not in checked.out
    played = cli("play", path, "--player", "Ana", stdin="/character Vex as Pilot\n/roll hold\n")
    assert "Low Water" in played.out
    assert "Vex rolls Hold the line, with Cool." in played.out


def test_a_later_file_adds_or_replaces_and_is_a_move_like_any_other(store):
    session = begun(store)
    load(session, "omens.md", "# Omens\n\n- A crow\n- A bell\n")
    session.act("Ana", "oracle", "Weather")
    assert offered(session, "oracle", "table") == ["Weather", "Omens"]
    load(session, "game.csv", GAME.replace("Weather", "Tides").replace("Pilot", "Diver"))
    assert offered(session, "oracle", "table") == ["Omens", "Tides"]
    assert offered(session, "character", "playbook") == ["Diver"]
    assert list(session.log())[-1].text == "The table takes a newer file."
    session.undo()
    assert offered(session, "oracle", "table") == ["Weather", "Omens"]
    load(session, "last.md", "# Ends\n\n- Rest\n- Ruin\n", replace=True)
    copy = Store(":memory:").import_archive(session.export())
    assert offered(copy, "oracle", "table") == ["Ends"]
    assert results(copy) == PASSED
    assert "omens.md" not in str(list(session.log("Ana")))


def test_a_later_file_is_refused_if_it_is_bad_or_is_not_the_hosts(store, tmp_path):
    session, odd = begun(store), GAME.replace("2d6+Cool", "2d6+Luck")
    with refused("bad_file"):
        load(session, "game.csv", GAME.replace("stat,", "stats,"))
    with refused("not_confirmed", "no stat 'luck'"):
        load(session, "game.csv", odd)
    (path := tmp_path / "game.csv").write_text(odd)
    for link in session.links(owner=True):
        with refused("not_allowed"):
            session.submit(requests.Load(file=str(path), yes=True), link)
    assert session.make(requests.Load(file=str(path), yes=True)) == 2
    with refused("not_available"):
        load(store.new("cards", ["Ana", "Bo"]), "game.csv", GAME)
