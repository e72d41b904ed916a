"""A line means what it meant when it was begun, and a paste is one passage."""

import pytest

from tests.play.table import CTRL_C, CTRL_U
from turntale.sessions import requests

pytestmark = pytest.mark.slow

PARAGRAPHS = "We go in by the roof.\n\nNobody hears us."


def begin(play, question, keys):
    if question == "With what?":
        play.ready("How does it go?")
        play.type("By the roof.")
    play.ready(question)
    play.press(keys)
    play.echoed(keys[-1])


def finish_plan(play):
    for question, answer in ("How many go in?", "2"), ("signal", ""):
        play.ready(question)
        play.type(answer)
    play.ready("Claim your share")


def test_a_number_picks_what_it_stood_beside_when_it_was_typed(table, start):
    session, play = table.new("marked"), start()
    begin(play, "With what?", "2")
    session.act("Bo", "pawn", "drill")
    play.ready("Bo pawns the drill")
    play.type()
    finish_plan(play)
    assert table.moves()[-1].value["tool"] == "key"


def test_a_number_whose_option_has_gone_is_not_sent(table, start):
    session, play = table.new("marked"), start()
    begin(play, "With what?", "1")
    session.act("Bo", "pawn", "drill")
    play.ready("Bo pawns the drill")
    play.type()
    assert "How many" not in play.ready("no longer has a diamond drill")


def test_a_number_that_is_typed_afresh_is_of_the_new_list(table, start):
    session, play = table.new("marked"), start()
    begin(play, "With what?", "2")
    session.act("Bo", "pawn", "drill")
    play.ready("Bo pawns the drill")
    play.type(CTRL_U + "2")
    finish_plan(play)
    assert table.moves()[-1].value["tool"] == "coat"


def test_words_whose_question_has_gone_answer_no_other(table, start):
    session, play = table.new(), start()
    begin(play, "Name the mark", "The old bank")
    session.answer("Bo", "The Zoo")
    play.ready("How does it go?")
    play.type(" burns")
    play.ready("What shall become of")
    play.type("story")
    play.ready("How does it go?")
    assert (table.moves()[-1].kind, table.moves()[-1].value) == ("say", "The old bank burns")


def test_an_undo_takes_back_no_move_that_came_as_it_was_typed(table, start):
    session, play = table.new("marked"), start()
    begin(play, "With what?", "/undo")
    session.say("Bo", "Thunder.")
    play.ready("Thunder.")
    play.type()
    play.ready("Look again")
    assert table.moves()[-1].kind == "say"


@pytest.mark.parametrize("text", [PARAGRAPHS, "Ours " * 960 + "end"], ids=["paragraphs", "long"])
def test_a_paste_is_one_whole_passage(table, start, text):
    table.new("marked")
    play = start()
    play.ready("How does it go?")
    play.type(text)
    play.ready("With what?")
    play.type("key")
    finish_plan(play)
    assert (table.moves()[-1].value["story"], table.moves()[-1].value["signal"]) == (text, None)


def test_a_pasted_command_takes_all_its_lines(table, start):
    table.new("marked")
    play = start()
    play.ready("How does it go?")
    play.type("/say Dogs.\nThen rain.")
    play.ready("in the story")
    assert table.moves()[-1].value == "Dogs.\nThen rain."


def test_a_line_that_a_pause_cuts_into_is_kept_for_its_question(table, start):
    session, play = table.new(), start()
    begin(play, "Name the mark", "The old bank")
    session.pause()
    play.ready("Play is paused")
    play.type()
    play.ready("are kept")
    session.resume()
    play.ready("Enter keeps")
    play.type()
    play.ready("How does it go?")
    assert table.moves()[-1].value == "The old bank"


def test_a_slip_can_be_rubbed_out(table, start):
    table.new()
    play = start()
    play.ready("Name the mark")
    play.press("Teh" + CTRL_C)
    play.ready()
    play.type("The Zoo keeper\x17\x7f\x7fp")
    play.ready("How does it go?")
    assert table.moves()[-1].value == "The Zop"


def test_a_plain_line_does_not_end_the_game_unasked(table):
    session = table.store.new("freeplayer", ["Ana", "Bo"], name="job", setup="salt_road")
    session.answer("Bo", None)
    lines = "A rider comes out of the dust.", "1", "He rides on.", "no"
    out = table.pipe(*lines, args=["job", "--as", "Ana"])
    assert "This ends the game. Go ahead?" in out
    assert "He rides on." in out.partition("Not sent")[2]
    assert (table.moves()[-1].kind, session.status().over) == ("say", False)
    table.pipe("1", "Night falls.", "yes", args=["job", "--as", "Ana"])
    assert session.status().over


def test_an_undone_form_is_given_back(table):
    table.new("marked")
    table.pipe("key", "2", "By the roof.", "", "/undo", "", "", "3", "")
    assert table.moves()[-1].value == {
        "tool": "key",
        "crew": 3,
        "story": "By the roof.",
        "signal": None,
    }


def test_a_request_from_a_browser_is_shown_and_can_be_allowed(table):
    session = table.new()
    session.answer("Ana", "The Zoo")
    session.submit(requests.Undo(), "Bo")
    assert "Bo asks to take back a move." in table.pipe("/allow", args=["job", "--as", "Ana"])
    assert [(move.kind, move.player) for move in table.moves()] == [("undo", "Bo")]


def test_words_outlast_a_sealed_question_that_comes_or_goes_while_they_are_typed(table, start):
    session = table.new(game="freeform")
    play = start()
    begin(play, "Write what happens next.", "The well is dry")
    session.act("Bo", "ask", "Who did it?")
    play.ready("Who did it?")
    play.type(" today.")
    play.ready("What shall become of the hidden line?")
    play.type("story")
    play.ready("Who did it?")
    play.press("I poisoned")
    session.answer("Bo", "Not I.")
    play.ready("Bo's answer is sealed")
    session.act("Bo", "reveal")
    play.ready("Write what happens next.")
    play.type(" it.")
    play.ready("What shall become of the hidden line?")
    assert "poisoned" not in play.raw
    play.type("story")
    play.ready("Write what happens next.")
    said = [each.words[0].text for each in table.moves() if each.kind == "say"]
    assert said == ["The well is dry today.", "I poisoned it."]


def test_a_watcher_sees_each_move_marked_on_the_board(table, start):
    session = table.store.new("mymf", ["Ana", "Bo", "Cy"], name="job", setup="salt_crown")
    play = start()
    play.ready("Waiting for Cy")
    for move in "c2 to g2", "i3 to i6":
        session.answer("Cy", move)
        assert "Waiting for Cy" in play.ready(f"Last move: {move}")
