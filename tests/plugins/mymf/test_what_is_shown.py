"""What players are told beside a prompt and on the board, and the names that they may type."""

from itertools import takewhile

import pytest

from mymf import turntale_game
from tests.plugins.mymf.tables import (
    battlefield,
    betray,
    block,
    conflict,
    in_flashback,
    leaders_turn,
    put,
    remove,
    reply,
    rook_attacks_bishop,
    to_aftermath,
)
from turntale import Refused, Step
from turntale.testing import Playtest


def told(play):
    return " ".join(event.text for entry in play.session.log() for event in entry.events)


def test_the_trigger_is_named_when_it_is_met_and_stays_named():
    play, why = in_flashback(rook_attacks_bishop()), "A rook, a bishop and a queen gone"
    remove(play, "rook2a", "bishop1a", "queen1")
    assert f"{why}: that triggers the Final Conflict." in told(play)
    put(play, "queen1", "a1", "restore_piece")
    assert block(play, "The Final Conflict").values == [("Triggered by", why)]
    reply(play, "end_scene", None)
    assert block(play, "The Final Conflict").values == [("Triggered by", why)]
    assert play.prompt("vision", "leader1").facts == [("Triggered by", why)]


def test_the_leader_who_reversed_every_truth_is_named():
    play = in_flashback(rook_attacks_bishop())
    for number in range(1, 6):
        conflict(play, "king2", "extra")
        betray(play, f"king2_{number}")
        reply(play, "outcome", "At a price.")
    assert "Every Truth of Edric Thole reversed: that triggers" in told(play)


def test_a_characters_truths_are_listed_where_the_next_is_asked_for():
    play = Playtest("mymf", players=3)
    answers = turntale_game().setups[0].answers(play.state)
    for seat, key, value in takewhile(lambda answer: answer[1] != "truth", answers):
        play.answer(seat, key, value)
    assert play.prompt("truth").facts == []
    for truth in "Proud.", "Kind.", "Tired.", "Rash.":
        reply(play, "truth", truth)
    assert play.prompt("truth").facts == [("Maren Voss", "“Proud.” “Tired.”")]


def test_so_they_are_after_a_battle_and_in_a_ruling():
    play = battlefield(queen1="c2", bishop2a="c3")
    reply(play, "move", "c2 c3")
    ((holder, truths),) = to_aftermath(play).prompt("aftermath").facts
    assert (holder, truths.count("“")) == ("Ilse", 3)
    (ruling,) = (each for each in play.session.status("troops").actions if each.id == "add_truth")
    assert (holder, truths) in [(o.label, o.help) for o in ruling.prompt.fields[0].options]


def test_a_scene_has_three_short_facts_and_its_truths_are_on_the_sheets():
    play = in_flashback(rook_attacks_bishop())
    facts = dict(play.prompt("end_scene").facts)
    assert list(facts) == ["Framing", "Restriction", "Tone"]
    assert [len(each.children) for each in block(play, "Truths in play").items] == [5, 5]


def test_the_board_marks_the_last_move_until_a_ruling_puts_a_piece_down():
    play = battlefield(rook1a="c2")
    assert block(play, "The battlefield").last_move is None
    reply(play, "move", "c2 c5")
    assert block(play, "The battlefield").last_move == Step("c2", "c5")
    put(play, "rook1a", "a1")
    assert block(play, "The battlefield").last_move is None


@pytest.mark.parametrize(
    ("typed", "piece"),
    [
        ("Ilse f6", "queen1"),
        ("ilse to F6", "queen1"),
        ("Hanne f6", "rook1a"),
        ("pawn f6", "pawn1a"),
    ],
)
def test_a_piece_is_moved_by_its_name(typed, piece):
    play = battlefield(queen1="c3", rook1a="f1", pawn1a="e6")
    reply(play, "move", typed)
    assert play.state.squares[piece] == "f6"


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("Ilse f5", "the queen on c3 moves along"),
        ("Edric f6", "only its Leader moves the king"),
        ("rook f6", "could mean any of"),
        ("Nobody f6", "a piece's name and a square"),
    ],
)
def test_a_move_by_name_that_is_illegal_or_unclear_is_refused(typed, why):
    with pytest.raises(Refused, match=why):
        reply(battlefield(queen1="c3", rook1a="f1", rook2a="a6"), "move", typed)


@pytest.fixture(params=["Matteo", "Matteo Rossi", "Captain Matteo"])
def unnamed_forces(request):
    """The first Leader's pieces are all called after him."""
    play = Playtest("mymf", players=3, dice="manual")
    for seat, key, value in turntale_game().setups[0].answers(play.state):
        if (seat, key) == ("leader1", "leader"):
            value = {"name": request.param, "description": "Tall."}
        play.answer(seat, key, None if key == "forces" else value)
    return play


def test_a_leaders_name_means_the_leader_and_not_the_pieces_called_after_them(unnamed_forces):
    play = unnamed_forces
    put(play, "Matteo", "a5")
    play.act("leader2", "add_truth", {"holder": "matteo", "truth": "Swims."}, reason="As we said")
    assert play.events("truth_given")[-1]["holder"] == "king1"
    leaders_turn(play)
    reply(play, "move", "Matteo a6")
    assert play.state.squares["king1"] == "a6"


def test_a_leader_is_voiced_by_name_though_a_piece_is_described_under_that_name(unnamed_forces):
    play = unnamed_forces
    play.act("troops", "describe", {"character": "queen1", "name": "Matteo Rossi's Shadow"})
    move = play.session.say("leader1", "Hold the line.", voice="Matteo")
    assert "Shadow" not in next(play.session.log(since=move - 1)).voice
