"""From the command line to the first question, and from the last one to the story."""

import pytest


def test_with_no_argument_it_asks_for_a_game_its_players_and_an_opening(table):
    out = table.pipe("the heist", "Ana", "ana", "Bo", "the plan", "", args=())
    assert "The Heist · 2 players. Two thieves plan a job.\n" in out
    assert "'ana' is the name of another player" in out
    (summary,) = table.store.sessions()
    assert ([seat.player for seat in summary.seats], summary.phase) == (["Ana", "Bo"], "shares")
    assert out.endswith(f"turntale --db {table.cli.db} play {summary.session}\n")


def test_the_settings_can_be_changed_first(table):
    table.pipe("Ana", "Bo", "own", "change", "we do", "y", args=["heist", "--name", "job"])
    status = table.store.open("job").status()
    assert (status.manual_dice, status.options) == (True, {"alarms": True})


def test_leaving_the_questions_starts_nothing(table):
    assert "No game was started." in table.pipe("Ana", "/back", "Bo", "/quit", args=["heist"])
    assert table.store.sessions() == []


def test_an_unfinished_session_is_offered_and_opens_with_a_recap(table):
    table.new("marked").say("Bo", "The engine is running.")
    out = table.pipe("job", args=())
    assert "2. job · The Heist with Ana, Bo" in out
    recap = out.partition("Resuming job · Plan")[2]
    assert recap.index("› Bo: The engine is running.") < recap.index("Lay the plan")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["jbo"], "There is no session or game 'jbo'. Did you mean 'job'?"),
        (["job", "--as", "Cy"], "'Cy' is not at this table."),
        (["job", "--as", "Bo", "--bot", "driver"], "driver is given to both --as and --bot."),
        (["heist", "--player", "Ana"], "2 players"),
    ],
)
def test_a_command_line_that_cannot_be_played_says_why(table, args, message):
    table.new()
    result = table.cli("play", *args)
    assert result.status == 1
    assert message in result.err


@pytest.mark.parametrize(("reply", "file"), [("yes", "job.html"), ("markdown", "job-2.md")])
def test_the_story_is_offered_at_the_end_and_replaces_no_file(table, reply, file):
    table.new("shared")
    (table.folder / "job.md").write_text("mine")
    out = table.pipe("a1 a2", reply)
    assert f"The story is in {table.folder / file}" in out
    assert "The van reaches a2." in (table.folder / file).read_text()
    assert (table.folder / "job.md").read_text() == "mine"


@pytest.mark.slow
@pytest.mark.parametrize("game", ["freeplayer", "mymf", "shooting_moon"])
def test_each_game_can_be_played_to_its_end_by_one_person_and_two_bots(table, game):
    players = ["--player", "Ana", "--player", "Bot", "--player", "Bot 2"]
    table.pipe(args=[game, *players, "--name", "job", "--seed", 3])
    if game == "freeplayer":  # It ends when the Host says so.
        lines = ["/auto"] * 40 + ["/1", "/aloud", "/auto"] * 40
    else:
        lines = ["/auto"] * 400
    assert "Would you like to keep the story?" in table.pipe(*lines)
