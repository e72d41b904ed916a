"""The keyboard and the screen of a real terminal."""

import re
import subprocess

import pytest

from tests.play.table import CTRL_C, CTRL_D, TAB, UP

pytestmark = pytest.mark.slow


def test_newcomers_get_from_no_argument_to_a_saved_story(table):
    play = table.terminal("--name", "job")
    dialogue = {
        "Which game?": "heist",
        "Who plays Boss?": "Ana",
        "Who plays Driver?": "Bo",
        "How would you like to begin?": "own",
        "Enter begins.": "",
        "Who goes next?": "Bo",
        "Name the mark": "The Op" + TAB,
        "How does it go?": "By the roof,\x1b\rat dusk,\\\rin silence.",
        "With what?": "key",
        "How many go in?": "2",
        "Any signal?": "",
        "It is sealed": "20000",
        "Ana's answer is sealed.": "30000",
        "Type two squares": "a1-b2",
        "keep the story?": "markdown",
    }
    for question, answer in dialogue.items():
        play.asked(question)
        if answer.endswith(TAB):
            play.press(answer)
            play.see("era")
            answer = ""
        play.type(answer)
    assert play.finish() == 0
    assert table.moves()[1].value["story"] == "By the roof,\nat dusk,\nin silence."
    assert "Bo picks the mark: The Opera" in (table.folder / "job.md").read_text()


def test_commands_are_completed(table):
    table.new()
    play = table.terminal()
    play.asked("Who goes next?")
    play.press("/pau" + TAB)
    play.see("se")
    play.type()
    play.asked("Play is paused")
    assert table.store.open("job").status().paused


@pytest.mark.parametrize("key", [CTRL_C, CTRL_D])
def test_ctrl_c_and_ctrl_d_leave_with_every_move_saved(table, key):
    table.new()
    play = table.terminal()
    play.asked("Who goes next?")
    play.type("Ana: The Zoo")
    play.asked("How does it go?")
    play.press(key)
    assert play.finish() == 0
    assert "play job" in play.in_the_open.partition("Every move is saved. To go on:")[2]
    assert table.moves()[0].value == "The Zoo"


def test_ctrl_c_first_clears_the_line_then_warns_of_a_form_and_then_prints_it(table):
    table.new("marked")
    play = table.terminal()
    play.asked("How does it go?")
    play.press("uniform" + CTRL_C)
    play.asked()
    play.type(UP)
    play.asked("How many go in?")
    play.press(CTRL_C)
    play.asked("This form is not sent yet.")
    play.press(CTRL_C)
    assert play.finish() == 0
    assert "a copied uniform" in play.in_the_open.partition("Not sent")[2]


def test_another_seats_moves_arrive_without_spoiling_a_half_typed_line(table):
    session = table.new()
    play = table.terminal("job", "--as", "Ana")
    play.asked("Name the mark")
    play.press("The Royal")
    play.see("Royal")
    session.say("Bo", "Somewhere grand, please.")
    play.asked("Somewhere grand, please.")
    play.type(" Mint")
    play.asked("How does it go?")
    assert table.moves()[-1].value == "The Royal Mint"


def test_a_command_half_typed_at_a_sealed_question_is_dropped_when_that_goes(table):
    session = table.new("planned")
    play = table.terminal("job", "--as", "Ana")
    play.asked("It is sealed")
    play.press("/ooc hm")
    play.see("hm")
    session.undo()
    play.asked("How does it go?")
    play.type("key")
    play.asked("How many go in?")
    assert [move.kind for move in table.moves()] == ["undo"]


def test_a_form_that_another_seat_closes_is_printed(table):
    session = table.new("marked")
    play = table.terminal("job", "--as", "Ana")
    play.asked("How does it go?")
    play.type("drill")
    play.asked("How many go in?")
    session.answer("Bo", "yes")
    assert "a diamond drill" in play.asked("No longer asked", "Claim your share")


def test_a_waiting_seat_is_asked_when_its_turn_comes_through_a_pipe_too(table):
    session = table.store.new("shooting_moon", ["Ana", "Bo"], name="job", setup="lighthouse")
    (prompt,) = session.status().prompts
    other = next(seat.id for seat in session.status().seats if seat.id != prompt.seat)
    with table.cli.start("play", "job", "--as", other, stderr=subprocess.STDOUT) as play:
        lines = iter(play.stdout.readline, b"")
        assert any(b"Waiting for" in line for line in lines)
        session.say(prompt.seat, "A gull lands.")
        assert any(b"A gull lands." in line for line in lines)
        play.stdin.write(b"/quit\n")  # The pipe stays open, with a read waiting on it.
        play.stdin.flush()
        assert play.wait(120) == 0


@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_no_color_is_honoured_and_nothing_redraws_the_screen(table, env, coloured):
    table.new("shared")
    play = table.terminal(**env)
    play.asked("Type two squares")
    play.type("/quit")
    play.finish()
    styles = set(re.findall(r"\x1b\[([0-9;]*)m", play.raw)) - {"", "0"}
    assert bool(styles) == coloured
    assert not re.search(r"\x1b\[(2J|[0-9;]*H|\?1049h)", play.raw)


def test_an_open_game_follows_a_restore(table):
    table.new()
    backup = list(table.store.backup())
    table.store.open("job").answer("Bo", "The Zoo")
    terminal = table.terminal()
    terminal.asked("The Zoo")
    table.store.restore(backup, replace=True)
    assert "Name the mark" in terminal.asked("put back from a backup")
