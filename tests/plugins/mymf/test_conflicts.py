import pytest

from tests.plugins.mymf.tables import (
    SEATS,
    awaited,
    betray,
    conflict,
    in_flashback,
    reply,
    rook_attacks_bishop,
    skip,
)
from turntale import Refused


@pytest.fixture
def play():
    return in_flashback(rook_attacks_bishop())


def decided(play):
    verdict = play.events("conflict_decided")[-1]
    return awaited(play)[0][0], verdict["by"]


def test_anyone_may_raise_a_conflict_any_number_of_times(play):
    for seat in SEATS:
        conflict(play, "king1", "extra", seat)
        skip(play, "invoke", "betray")
        reply(play, "outcome", "She has her way.")
    assert len(play.events("conflict_ended")) == 3
    assert awaited(play) == [("leader1", "end_scene")]


def test_a_character_cannot_be_in_conflict_with_itself(play):
    with pytest.raises(Refused, match="two characters"):
        conflict(play, "king1", "king1")


def test_agreement_settles_a_conflict_and_one_objection_leaves_it_to_the_rules(play):
    conflict(play, "king1", "king2", proposal="They share it.")
    play.answer("leader1", "agree", "yes")
    play.answer("leader2", "agree", "yes")
    assert play.events("conflict_ended") == [{"outcome": "They share it.", "agreed": True}]
    conflict(play, "king1", "king2", proposal="She yields.")
    play.answer("leader1", "agree", "no")
    assert awaited(play) == [("leader1", "invoke")]


def test_a_leader_decides_against_anyone_else_with_no_roll(play):
    conflict(play, "queen1", "king2")
    skip(play, "invoke", "betray")
    assert decided(play) == ("leader2", "leader")


def test_a_truth_beats_a_leader(play):
    conflict(play, "queen1", "king2")
    reply(play, "invoke", "queen1_2")
    skip(play, "invoke", "betray")
    assert decided(play) == ("troops", "truth")


def test_two_truths_cancel(play):
    conflict(play, "queen1", "king2")
    reply(play, "invoke", "queen1_2")
    reply(play, "invoke", "king2_2")
    skip(play, "betray")
    assert decided(play) == ("leader2", "leader")


def test_equals_roll_until_they_differ(play):
    conflict(play, "king1", "king2")
    skip(play, "invoke", "betray")
    for face in (4, 4, 1, 2):
        play.roll(face)
    assert decided(play) == ("leader2", "dice")


def test_the_troops_roll_for_both_of_their_characters(play):
    conflict(play, "rook1a", "bishop2a")
    play.roll(5)
    play.roll(2)
    assert [roll["seat"] for roll in play.events("rolled")] == ["troops", "troops"]
    assert play.events("conflict_decided") == [{"winner": 0, "by": "dice"}]


def test_a_queen_who_betrays_a_truth_beats_a_leader_and_cannot_betray_it_again(play):
    conflict(play, "queen1", "king2")
    reply(play, "invoke", None)
    reply(play, "invoke", "king2_1")
    betray(play, "queen1_1")
    skip(play, "betray")
    assert decided(play) == ("troops", "betrayal")
    assert not play.events("rolled")
    truth = play.state.truths["queen1_1"]
    assert play.read(truth.was) == "Ilse obeys her sister in all things."
    assert play.read(truth.text) == "No longer so."

    reply(play, "outcome", "She wins, barely.")
    conflict(play, "queen1", "king2")
    skip(play, "invoke")
    with pytest.raises(Refused, match="never reversed"):
        betray(play, "queen1_1")


def test_a_betrayal_can_be_answered_in_kind_and_then_both_cancel_but_stay_reversed(play):
    conflict(play, "king2", "queen1")
    skip(play, "invoke")
    play.answer("leader2", "betray", None)
    betray(play, "queen1_1")
    betray(play, "king2_1")
    assert decided(play) == ("leader2", "leader")
    assert play.state.truths["queen1_1"].reversed
    assert play.state.truths["king2_1"].reversed


def test_a_shared_truth_is_reversed_once_for_the_whole_group(play):
    play.act("troops", "add_truth", {"holder": "pawns1", "truth": "Loyal."}, reason="Forgotten")
    conflict(play, "pawns1", "pawns1")
    skip(play, "invoke")
    betray(play, "pawns1_1")
    assert decided(play) == ("troops", "betrayal")


def test_a_player_who_is_ready_for_the_scene_to_end_is_asked_again_after_a_conflict():
    play = in_flashback(rook_attacks_bishop())

    def may_raise_one():
        return [prompt.seat for prompt in play.prompts if prompt.key == "conflict"]

    play.answer("leader1", "conflict", None)
    assert may_raise_one() == ["leader2", "troops"]
    conflict(play, "pawns1", "pawns2", proposal="They share it.")
    for leader in ("leader1", "leader2"):
        play.answer(leader, "agree", True)
    assert may_raise_one() == ["leader1", "leader2", "troops"]
