import pytest

from tests.plugins.mymf.tables import (
    SEATS,
    accept,
    awaited,
    betray,
    conflict,
    in_flashback,
    option_ids,
    reply,
    rook_attacks_bishop,
)
from turntale import Refused


@pytest.fixture
def play():
    return in_flashback(rook_attacks_bishop())


def decided(play):
    verdict = play.events("conflict_decided")[-1]
    return awaited(play)[0][0], verdict["by"]


def propose(play, outcome):
    conflict(play, "king1", "king2")
    play.answer("leader1", "stand", "propose")
    play.answer("leader1", "proposal", outcome)


def test_anyone_may_raise_a_conflict_any_number_of_times(play):
    for seat in SEATS:
        conflict(play, "king1", "extra", seat)
        accept(play)
        reply(play, "outcome", "She has her way.")
    assert len(play.events("conflict_ended")) == 3
    assert awaited(play) == [("leader1", "end_scene")]


def test_a_character_cannot_be_in_conflict_with_itself(play):
    with pytest.raises(Refused, match="two characters"):
        conflict(play, "king1", "king1")


def test_agreement_settles_a_conflict_and_one_objection_leaves_it_to_the_rules(play):
    propose(play, "They share it.")
    play.answer("leader2", "agree", "yes")
    play.answer("troops", "agree", "yes")
    assert play.events("conflict_ended") == [{"outcome": "They share it.", "agreed": True}]
    propose(play, "He yields.")
    play.answer("leader2", "agree", "no")
    assert awaited(play) == [("leader1", "stand")]


def test_a_leader_decides_against_anyone_else_with_no_roll(play):
    conflict(play, "queen1", "king2")
    accept(play)
    assert decided(play) == ("leader2", "leader")


def test_a_truth_beats_a_leader(play):
    conflict(play, "queen1", "king2")
    reply(play, "stand", "queen1_2")
    accept(play)
    assert decided(play) == ("troops", "truth")


def test_two_truths_cancel(play):
    conflict(play, "queen1", "king2")
    reply(play, "stand", "queen1_2")
    reply(play, "stand", "king2_2")
    accept(play)
    assert decided(play) == ("leader2", "leader")


def test_equals_roll_until_they_differ(play):
    conflict(play, "king1", "king2")
    accept(play)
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
    reply(play, "stand", "queen1_2")
    reply(play, "stand", "king2_1")
    betray(play, "queen1_1")
    accept(play)
    assert decided(play) == ("troops", "betrayal")
    assert not play.events("rolled")
    truth = play.state.truths["queen1_1"]
    assert play.read(truth.was) == "Ilse obeys her sister in all things."
    assert play.read(truth.text) == "No longer so."

    reply(play, "outcome", "She wins, barely.")
    conflict(play, "queen1", "king2")
    with pytest.raises(Refused, match="never reversed"):
        betray(play, "queen1_1")


def test_a_betrayal_can_be_answered_in_kind_and_then_both_cancel_but_stay_reversed(play):
    conflict(play, "king2", "queen1")
    betray(play, "queen1_1")
    betray(play, "king2_1")
    accept(play)
    assert decided(play) == ("leader2", "leader")
    assert play.state.truths["queen1_1"].reversed
    assert play.state.truths["king2_1"].reversed


def test_a_shared_truth_is_reversed_once_for_the_whole_group(play):
    play.act("troops", "add_truth", {"holder": "pawns1", "truth": "Loyal."}, reason="Forgotten")
    conflict(play, "pawns1", "pawns1")
    betray(play, "pawns1_1")
    assert decided(play) == ("troops", "betrayal")


def test_a_player_who_is_ready_for_the_scene_to_end_is_asked_again_after_a_conflict():
    play = in_flashback(rook_attacks_bishop())

    def may_raise_one():
        return [prompt.seat for prompt in play.prompts if prompt.key == "conflict"]

    play.answer("leader1", "conflict", None)
    assert may_raise_one() == ["leader2", "troops"]
    conflict(play, "king1", "pawns2")
    reply(play, "outcome", "They stand aside.")
    assert may_raise_one() == ["leader1", "leader2", "troops"]


def test_only_a_side_that_stands_to_lose_is_asked_and_only_about_what_could_help(play):
    conflict(play, "king2", "queen1")
    assert awaited(play) == [("troops", "stand")]
    truths = ["queen1_1", "queen1_2", "queen1_3"]
    assert option_ids(play.prompt("stand")) == ["accept", *truths, "betray", "propose"]
    betray(play, "queen1_1")
    assert option_ids(play.prompt("stand", "leader2")) == ["accept", "betray", "propose"]


def test_a_side_that_left_it_to_the_dice_is_asked_again_when_the_other_invokes_a_truth(play):
    conflict(play, "king1", "king2")
    play.answer("leader1", "stand", "accept")
    play.answer("leader2", "stand", "king2_1")
    assert play.prompt("stand", "leader1").options[0].label == "Let Edric Thole decide"


def test_a_betrayal_or_a_proposal_that_is_skipped_leaves_the_choice_open(play):
    conflict(play, "queen1", "king2")
    for way, key in ("betray", "betray"), ("propose", "proposal"):
        reply(play, "stand", way)
        reply(play, key, None)
        assert awaited(play) == [("troops", "stand")]


def test_a_side_that_wins_unasked_may_still_betray_one_truth(play):
    conflict(play, "king1", "extra")
    betray(play, "king1_1")
    assert play.state.truths["king1_1"].reversed
    assert [(each.seat, each.key) for each in play.prompts] == [("leader1", "outcome")]


def test_without_quick_conflicts_both_sides_are_asked_for_a_truth_and_then_a_betrayal():
    play = in_flashback(rook_attacks_bishop(options={"quick_conflicts": False}))
    conflict(play, "king2", "queen1", proposal="She yields.")
    play.answer("leader1", "agree", "no")
    play.answer("leader2", "invoke", "king2_1")
    play.answer("troops", "invoke", None)
    play.answer("leader2", "betray", None)
    betray(play, "queen1_1")
    play.answer("leader2", "betray", None)
    assert decided(play) == ("troops", "betrayal")
