"""The lines that begin with a slash."""

import re

import msgspec
import pytest

import turntale as tt
from tests.cli.runner import Cli
from tests.play.heist import HEIST
from tests.play.table import ROOT
from turntale.sessions import Catalog


def listed_commands(table):
    return re.findall(
        r"^  (/[a-z]+)", table.pipe("/help").partition("How to play")[2], re.MULTILINE
    )


def test_the_manual_has_every_command_that_help_lists(table):
    table.new()
    manual = (ROOT / "docs" / "terminal.md").read_text()
    assert set(listed_commands(table)) - {"/stash", "/pawn", "/boast"} == set(
        re.findall(r"^\| `(/[a-z]+)", manual, re.MULTILINE)
    )


@pytest.mark.parametrize("setup", [None, "planned"])
def test_no_command_fails_on_nothing_or_on_nonsense(table, setup):
    table.new(setup)
    commands = [each for each in listed_commands(table) if each not in ("/quit", "/auto")]
    tails = ["", " ?? 99999999999999999999", " 0", " ²", " Bo:", " " + "x" * 300]
    lines = [line for each in commands for tail in tails for line in (each + tail, "/cancel")]
    assert "Every move is saved. To go on:" in table.pipe(*lines)


def test_a_misspelt_command_is_named_and_a_prefix_will_do(table):
    table.new()
    out = table.pipe("/shete", "/s", "/SHE job")
    assert "There is no command '/shete'. Did you mean /sheet?" in out
    assert "'s' could mean any of:" in out
    assert "Loot" in out.partition("/SHE job")[2]


def test_anyone_can_add_to_the_story_or_talk_outside_it(table):
    table.new("marked")
    out = table.pipe("Bo: Rain.", "/say Thunder.", "/ooc Bo: Tea?", "/say Bo:", "Hail.", "/story")
    said = [(move.kind, move.player, move.value) for move in table.moves()]
    assert said == [
        ("say", "Bo", "Rain."),
        ("say", "Ana", "Thunder."),
        ("talk", "Bo", "Tea?"),
        ("say", "Bo", "Hail."),
    ]
    story = out.partition("the story so far")[2]
    assert "› Bo: Rain.\n› Ana: Thunder.\n› Bo: Hail." in story


def test_a_ruling_asks_for_its_reason(table):
    table.new("marked")
    out = table.pipe("/rulings", "Bo", "set", "7", "We miscounted.")
    (move,) = table.moves()
    assert (move.player, move.ruling, move.value["reason"]) == ("Bo", True, "We miscounted.")
    assert "7 of 12" in out


def test_undo_says_what_it_took_back_and_redo_brings_it_back(table):
    table.new()
    out = table.pipe("Bo: The Zoo", "/undo", "/redo")
    assert (
        "takes back move 2.\n  2: Bo answers “Name the mark”: The Zoo\n\nMark\nName the mark" in out
    )
    assert [move.kind for move in table.moves()] == ["answer", "undo", "redo"]


@pytest.mark.parametrize(("reply", "phase"), [("no", "getaway"), ("yes", "shares")])
def test_an_undo_past_a_roll_has_to_be_asked_for(table, reply, phase):
    session = table.new("shared")
    out = table.pipe("/undo", "", reply)
    assert "Take it back all the same?" in out
    assert "a roll in move 5" in out
    assert session.status().phase == phase


@pytest.mark.parametrize(
    "lines",
    [("/amend", "2", "The Mine"), ("/amend mint", "1", "The Mine"), ("/amend w2.1 The Mine",)],
)
def test_a_text_is_amended_from_a_list_by_its_words_or_by_its_id(table, lines):
    session = table.new("planned")
    table.pipe(*lines)
    assert "picks the mark: The Mine" in "".join(session.story())


@pytest.mark.parametrize(("reply", "stays"), [("n", True), ("y", False)])
def test_a_strike_is_confirmed_first(table, reply, stays):
    session = table.new("planned")
    table.pipe("/strike roof", "1", reply)
    assert ("In by the roof" in "".join(session.export())) == stays


def test_a_paused_table_takes_no_answer_until_it_resumes(table):
    session = table.new()
    out = table.pipe("/pause", "1", "/line spiders", "/veil", "surgery", "/resume", "/sheet")
    assert "! Play is paused" in out
    assert "Line, left out: spiders\nVeil, off screen: surgery" in out
    assert not session.status().paused
    assert {move.seat for move in table.moves()} == {None}


@pytest.mark.parametrize(
    "lines", [("/handover Ana Di",), ("/handover", "1", "Di"), ("/handover ana", "Di")]
)
def test_a_seat_is_handed_over(table, lines):
    table.new("marked")
    assert table.pipe(*lines).rpartition("takes over")[2].count("Di (Boss) · Plan") == 1


def test_a_turn_that_no_longer_replays_offers_a_restart(table):
    async def shares(table):
        await table.ask("boss", tt.YesNo("split", "Split it evenly?"))

    table.new("planned").answer("Ana", 20_000)
    changed = msgspec.structs.replace(HEIST, phases=[*HEIST.phases[:2], tt.Phase(shares)])
    out = Cli(table.cli.db, Catalog([changed]))("play", "job", stdin="restart\n").out
    assert "no longer replays" in out
    assert "Split it evenly?" in out.partition("restarts the turn")[2]


def test_a_session_whose_game_is_gone_can_still_be_read_and_kept(table):
    table.new("planned")
    out = Cli(table.cli.db, Catalog(installed=False))("play", "job", stdin="4\n/save\n").out
    assert "The session is read-only." in out
    assert "In by the roof." in (table.folder / "job.md").read_text()


def test_saving_asks_before_it_replaces_a_file_and_never_replaces_the_store(table):
    table.new("planned")
    (table.folder / "ours.md").write_text("mine")
    out = table.pipe("/save ours.md", "no", "/save store.db", "yes", "/back", "/save no/where.md")
    assert (table.folder / "ours.md").read_text() == "mine"
    assert "it holds a store of sessions" in out
    assert "Cannot write no/where.md" in out


def test_the_story_names_writers_and_marks_an_amendment_by_someone_else(table):
    session = table.new()
    session.amend("Ana", f"w{session.say('Bo', 'I yield.')}.1", "I never yield.")
    session.handover("Bo", "Dee")
    assert "› Bo: I never yield. (amended by Ana)" in table.pipe("/story").split("so far")[1]


def test_undo_takes_the_flags_that_it_takes_in_a_script(table):
    session = table.new()
    table.pipe("Bo: The Zoo", "/say Ana: Hush.", "/undo to 1")
    assert list(session.log())[-1].undoes == [2, 3]


def test_the_story_is_edited_by_a_line_or_by_menus(table):
    table.new().say("Bo", "The dog barks.")
    lines = "/edit title The Job", "/edit", "insert", "dog", "Then it stops.", "/story"
    out = table.pipe(*lines, "/edit revert", "2", "/story", args=["job", "--as", "Ana"])
    _, edited, reverted = out.split("the story so far")
    assert edited.index("The dog barks.") < edited.index("Ana: Then it stops.")
    assert "── The Job · the story so far" in out
    assert ("Then it stops." in reverted, table.store.open("job").book().title) == (True, "Job")


def test_a_saved_story_holds_no_secret_even_of_the_one_seat_here(table):
    session = table.store.new("freeplayer", ["Ana", "Bo"], name="job", setup="salt_road")
    session.answer("Bo", {"goal": "Free the mules", "plan": "At night."})
    session.act("Ana", "pattern", {"tactic": "escalate", "start": 4})
    table.pipe(f"/save {table.folder}/story.md", args=["job", "--as", "Ana"])
    assert "secret pattern" in "".join(session.story("Ana"))
    assert "secret pattern" not in (table.folder / "story.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("choice", "left"), [("1", ["One."]), ("2", ["One.", "Three."]), ("3", ["One.", "Two."])]
)
def test_undo_with_a_number_says_what_is_at_stake_and_asks_how_much_should_go(table, choice, left):
    session = table.new(game="freeform")
    for text in "One.", "Two.", "Three.":
        session.say("Ana", text)
    out = table.pipe("/undo 3", choice)
    assert re.search(r"3: .*Two\.\n +4: .*Three\.", out)
    assert [each.text for each in session.book().passages() if each.author] == left


def test_secrets_has_the_rolls_and_whispers_from_long_before(table):
    session = table.new(game="freeform")
    session.act("Ana", "secret_roll", "d100")
    session.say("Bo", "Trust nobody.", to=["Ana"])
    for _ in range(10):
        session.say("Bo", "Waves.")
    for out in table.pipe("/secrets", args=["job", "--as", "Ana"]), table.pipe("/secrets Ana", ""):
        assert ("d100 = " in out, "Trust nobody." in out) == (True, True)
    assert "d100 = " not in table.pipe("/secrets Bo", "")


@pytest.mark.slow
def test_an_undone_text_is_put_back_on_the_line(table):
    session = table.new(game="freeform")
    session.say("Ana", "The lamp gutters")
    session.undo()
    session.say("Bo", "Play goes on.")
    ana = table.terminal("job", "--as", "Ana")
    ana.asked("Write what happens next.")
    ana.type("/undone")
    ana.asked("Which text")
    ana.type("1")
    ana.asked("The lamp gutters")
    ana.type(", and dies.")
    ana.asked("in the story")
    assert table.moves()[-1].value == "The lamp gutters, and dies."
