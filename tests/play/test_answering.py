"""Questions and answers, through a pipe."""

import pytest


def test_a_question_says_whose_it_is_where_the_game_stands_and_what_each_option_earns(table):
    table.new("marked")
    out = table.pipe("By the roof.")
    assert "Ana (Boss) · Plan\nLay the plan\n  A drill takes two to carry.\n" in out
    assert "  1. a diamond drill · 2 dice\n" in out
    assert "/2 Bo may: Walk away" in out


@pytest.mark.parametrize(
    "lines",
    [
        ("2", "The Zoo"),
        ("bo", "The Zoo"),
        ("/2", "The Zoo"),
        ("/as BO", "The Zoo"),
        ("/bo", "The Zoo"),
        ("Bo: The Zoo",),
        ("The Zoo", "Bo"),
    ],
)
def test_when_several_may_answer_the_table_says_who_does(table, lines):
    table.new()
    out = table.pipe(*lines)
    assert "Name the mark\n  Who goes next?\n  1. Ana\n  2. Bo\n" in out
    assert "› Bo: Bo picks the mark: The Zoo" in out


def test_a_suggestion_is_taken_by_its_number(table):
    table.new()
    assert "Ana picks the mark: The Opera" in table.pipe("1", "2")


def test_an_aside_is_taken_by_its_number(table):
    table.new("marked")
    assert "The driver walks away." in table.pipe("/2", "y")


@pytest.mark.parametrize("tool", ["1", "DRILL", " a dia ", "diamond"])
def test_a_form_is_filled_in_field_by_field(table, tool):
    table.new("marked")
    table.pipe(tool, "2", "Over the wall,\\", "then down.", "")
    (move,) = table.moves()
    story = "Over the wall,\nthen down."
    assert move.value == {"tool": "drill", "crew": 2, "story": story, "signal": None}


def test_a_slip_in_a_field_is_caught_at_once_and_an_ambiguous_one_lists_the_candidates(table):
    table.new("marked")
    out = table.pipe("copied", "key", "9")
    assert "could mean any of: 2 (a copied key), 3 (a copied uniform)" in out
    assert "! '9' will not do. Type a number from 1 to 4." in out
    assert "Any signal?" not in out


def test_back_returns_to_a_field_and_keeps_the_others(table):
    table.new("marked")
    table.pipe("key", "2", "/aloud", "/back", "/back", "3", "/done")
    assert table.moves()[0].value == {
        "tool": "key",
        "crew": 3,
        "story": "(said aloud)",
        "signal": None,
    }


def test_a_refused_form_loses_no_field(table):
    table.new("marked")
    out = table.pipe("drill", "1", "A long night.", "two knocks", "", "2", "", "")
    assert "! One cannot carry the drill." in out
    assert "Enter keeps “a diamond drill”." in out
    (move,) = table.moves()
    assert move.value == {
        "tool": "drill",
        "crew": 2,
        "story": "A long night.",
        "signal": "two knocks",
    }


def test_a_form_waits_while_others_talk_and_act(table):
    table.new("marked")
    table.pipe("key", "Bo: I keep watch.", "/actions Ana: boast", "my nerve", "2", "In.", "")
    assert [move.kind for move in table.moves()] == ["say", "act", "answer"]
    assert table.moves()[-1].value["tool"] == "key"


def test_a_form_that_the_input_leaves_unfinished_is_printed(table):
    table.new("marked")
    out = table.pipe("key", "2", "A speech worth keeping.")
    unsent = out.partition("Not sent: Lay the plan")[2]
    assert "How does it go? A speech worth keeping." in unsent
    assert table.moves() == []


def test_a_required_field_cannot_be_skipped(table):
    table.new("marked")
    out = table.pipe("In.", "", "/skip", "/aloud", "/done")
    assert out.count("\n! ") == 3
    assert table.moves() == []


@pytest.mark.parametrize("skip", ["", "/skip", "Skip"])
def test_an_optional_field_is_skipped(table, skip):
    table.new("marked")
    table.pipe("key", "2", "In.", skip)
    assert table.moves()[0].value["signal"] is None


def test_a_command_without_its_slash_is_pointed_out(table):
    table.new()
    assert "! Commands begin with a slash: /help" in table.pipe("help")


def test_real_dice_are_asked_for(table):
    table.new("planned", manual_dice=True)
    out = table.pipe("20000", "30000", "7 1", "65")
    assert "Type 2 faces, each from 1 to 6." in out
    assert "rolls [6] [5] by hand." in out
    assert "Loot  ■■■■■■■■■■■□ 11 of 12" in out


def test_a_square_alone_lists_its_moves(table):
    table.new("shared")
    out = table.pipe("A1", "A1 to B2").partition("Bo > A1\n")[2]
    assert "a1 → b2 · Through the roadblock" in out
    assert "The van reaches b2." in out


def test_a_doubled_slash_begins_an_answer_with_a_slash(table):
    table.new()
    assert "picks the mark: /dev/null" in table.pipe("1", "//dev/null")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_pipe_may_have_a_byte_order_mark_crlf_and_no_last_newline(table, encoding):
    table.new()
    table.cli("play", "job", stdin="1\r\nThe Café".encode(encoding))
    assert table.moves()[0].value == "The Café"


def test_a_line_in_a_legacy_encoding_is_refused_and_not_stored(table):
    table.new()
    result = table.cli("play", "job", stdin="1\nThe Café\n".encode("cp1252"))
    assert "Save it as UTF-8." in result.out
    assert table.moves() == []


def test_a_passage_that_was_spoken_gets_no_line_of_its_own(table):
    session = table.new(game="shooting_moon")
    while not (asked := [each for each in session.status().prompts if each.key == "response"]):
        session.play_on()
    element = asked[0].fields[0].options[0].id
    move = session.answer(asked[0].seat, {"element": element, "aloud": True}, prompt="response")
    spoken, earned, *_ = session.reply(move).events
    out = table.pipe("/story")
    assert (spoken.text, earned.text in out) == ("(said aloud)", True)
    assert "• (said aloud)" not in out
