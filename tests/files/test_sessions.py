"""What the starter of a game is told of its files, and how a stored session reads them again."""

from pathlib import Path

import pytest

from tests.cli.runner import Cli
from tests.files.saving import SAMPLES
from tests.rules.tiny import tiny
from turntale import Document, File, Text
from turntale.sessions import Catalog, Store

FORMAT_2 = Path(__file__).with_name("format_2")
"""Archives that 1.1.0 exported."""
FISH = "one-bad-table.md: The table “Fish” is left out. Line 13"
GIVEN = ["freeform", "--file", f"tables={SAMPLES / 'one-bad-table.md'}"]


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path / "store.db")


@pytest.mark.parametrize(
    "command", [["new", *GIVEN, "--player=Ana"], ["invitation", "new", *GIVEN]]
)
def test_a_command_says_what_is_left_out(cli, command):
    assert FISH in cli(*command).err
    assert cli.ok(*command)["notes"][0].startswith(FISH)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "typed"),
    [
        ([*GIVEN, "--player=Ana"], ""),
        ([SAMPLES / "one-bad-table.md"], "Ana\n\n\n"),
        (["freeform"], f"Ana\n\n{SAMPLES / 'one-bad-table.md'}\n\n"),
    ],
    ids=["flag", "target", "lobby"],
)
def test_play_says_what_is_left_out(cli, arguments, typed):
    assert " ".join(cli("play", *arguments, stdin=typed).out.split()).count(FISH) == 1
    assert len(cli.ok("sessions")["sessions"]) == 1


def test_a_perfect_file_starts_without_a_word(cli):
    result = cli("new", "freeform", "--player=Ana", "--file", f"tables={SAMPLES / 'fate.md'}")
    assert (result.status, result.err) == (0, "")


def imported(name):
    with (FORMAT_2 / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return Store(":memory:").import_archive(lines)


@pytest.mark.parametrize(
    ("name", "table", "dice"),
    [
        ("plural_title", "Places", "d3"),
        ("stacked", "Names", "d2"),
        ("title_row", "Moors", "d6"),
        ("markdown", "Call", "d2"),
        ("markdown", "Names", "d3"),
        ("datasworn", "Towns: Near 2", "1d2"),
        ("formats", "Toll", "d4"),
    ],
)
def test_a_scene_of_format_2_plays_on_with_the_tables_that_it_had(name, table, dice):
    session = imported(name)
    assert session.status().problem is None
    events = session.reply(session.act("Ana", "oracle", table)).events
    assert events[0].data["result"].startswith(f"{dice} = ")
    assert session.verify().rules.result == "passed"


@pytest.mark.parametrize("name", ["cards_title", "cards_timed"])
def test_a_game_of_cards_of_format_2_plays_on(name):
    session = imported(name)
    assert (session.status().problem, session.verify().rules.result) == (None, "passed")


def test_a_scene_that_was_misread_says_why_it_does_not_replay_and_can_be_restarted():
    session = imported("misread")
    assert "1.1.0 may have misread its file tables" in session.status().problem.message
    assert "We set out at dawn." in "".join(session.story())
    session.restart()
    assert "4dF" in session.reply(session.act("Ana", "oracle", "Mood")).events[0].data["result"]


def test_a_session_whose_file_is_now_refused_keeps_its_story_and_tells_its_owner_why(cli):
    cli.ok("import", FORMAT_2 / "refused.jsonl")
    assert "We set out at dawn." in cli("story", "refused").out
    assert "We set out at dawn." in cli("log", "refused").out
    problem = cli.ok("show", "refused", "--as", "Bo")["problem"]
    assert (problem["code"], "#N/A" in problem["message"]) == ("read_only", False)
    assert "Row 2, column C: “#N/A”" in cli.ok("show", "refused", "--all")["problem"]["message"]
    assert "Row 2, column C: “#N/A”" in cli("doctor").out


def store_with(tmp_path, parse):
    async def ask(table):
        while True:
            await table.ask("a", Text("go", "Go"))

    game = tiny(ask, files=[File("deck", "Deck", parse)])
    return Store(tmp_path / "store.db", catalog=Catalog([game])), game


@pytest.mark.parametrize(
    ("then", "is_noticed"),
    [(lambda file: {*reversed(file.text().split())}, False), (lambda file: {file.text()}, True)],
    ids=["same", "changed"],
)
def test_a_change_in_how_a_file_is_read_is_noticed(tmp_path, then, is_noticed):
    store, game = store_with(tmp_path, lambda file: {*file.text().split()})
    with store:
        names = ["Ana", "Bo", "Cy"][: len(game.seats)]
        store.new(game.id, names, name="s", files={"deck": Document("d.txt", b"Key Lamp")})
    with store_with(tmp_path, then)[0] as store:
        session = store.open("s")
        problem = session.status().problem
        assert (problem and problem.code) == ("file_changed" if is_noticed else None)
        session.answer("Ana", "On.")
        assert session.status().problem is None
        assert (session.verify().rules.code == "file_changed") is is_noticed
