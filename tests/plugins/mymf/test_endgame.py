from itertools import product

import pytest

from mymf import PIECES, War
from mymf.endgame import end_triggers
from tests.plugins.mymf.tables import (
    SEATS,
    awaited,
    battlefield,
    betray,
    block,
    conflict,
    fight,
    in_battle,
    in_flashback,
    put,
    remove,
    reply,
    resolve,
    rook_attacks_bishop,
)
from turntale.testing import Playtest

COMBINATIONS = list(product(range(5), range(5), range(3)))
VISIONS = [("leader1", "vision"), ("leader2", "vision")]


def some(kind, count):
    return [piece.id for piece in PIECES.values() if piece.kind == kind][:count]


def triggers(rooks, bishops, queens):
    removed = some("rook", rooks) + some("bishop", bishops) + some("queen", queens)
    return end_triggers(War(seats=list(SEATS), removed=removed))


def began(play):
    return [event["trigger"] for event in play.events("final_conflict_began")]


def reverse_every_truth(play):
    for number in range(1, 6):
        conflict(play, "king1", "extra")
        betray(play, f"king1_{number}")
        reply(play, "outcome", "At a price.")


@pytest.mark.parametrize(("rooks", "bishops", "queens"), COMBINATIONS)
def test_every_combination_of_removals_meets_the_triggers_of_the_book(rooks, bishops, queens):
    book = {
        "rook_bishop_queen": rooks and bishops and queens,
        "all_rooks": rooks == 4,
        "all_bishops": bishops == 4,
        "queens_and_bishop": queens == 2 and bishops,
    }
    assert triggers(rooks, bishops, queens) == [name for name, met in book.items() if met]


def test_27_of_the_75_combinations_continue():
    assert (sum(not triggers(*each) for each in COMBINATIONS), len(COMBINATIONS)) == (27, 75)


@pytest.mark.parametrize(
    ("rooks", "bishops", "queens", "trigger"),
    [
        (1, 1, 1, ["rook_bishop_queen"]),
        (4, 0, 0, ["all_rooks"]),
        (0, 4, 0, ["all_bishops"]),
        (0, 1, 2, ["queens_and_bishop"]),
        (3, 3, 0, []),
        (3, 0, 2, []),
        (0, 3, 1, []),
    ],
)
def test_removals_on_either_side_end_the_battle(rooks, bishops, queens, trigger):
    play = Playtest("mymf", players=3, setup="salt_crown")
    remove(play, *some("rook", rooks), *some("bishop", bishops), *some("queen", queens))
    assert began(play) == trigger
    assert awaited(play) == (VISIONS if trigger else [("troops", "move")])


def test_of_two_triggers_met_at_once_the_first_is_named_and_the_leaders_do_not_move():
    play = rook_attacks_bishop()
    remove(play, "queen1", "queen2")
    fight(play)
    assert (began(play), awaited(play)) == (["rook_bishop_queen"], VISIONS)


def test_a_trigger_met_in_a_flashback_lets_it_finish_and_skips_the_battle():
    play = in_flashback(rook_attacks_bishop())
    reverse_every_truth(play)
    assert not began(play)
    assert block(play, "The Final Conflict").title.endswith("follows this scene")
    reply(play, "end_scene", None)
    assert began(play) == ["truths_reversed"]
    assert [scene["scene"] for scene in play.events("scene_cast")] == ["flashback"]
    assert not play.events("piece_removed")


def test_a_trigger_met_in_a_battle_stays_met_though_the_leader_gains_a_truth():
    play = battlefield(king1="c3", pawn2a="c4")
    reply(play, "move", "c4 c3")
    reverse_every_truth(in_battle(play))
    reply(play, "end_scene", None)
    resolve(play, holder="king1")
    assert began(play) == ["truths_reversed"]
    assert play.events("piece_removed") == [{"piece": "pawn2a"}]


def test_restoring_a_piece_does_not_unmeet_a_trigger():
    play = in_flashback(rook_attacks_bishop())
    remove(play, "rook2a", "bishop1a", "queen1")
    put(play, "queen1", "a1", "restore_piece")
    reply(play, "end_scene", None)
    assert began(play) == ["rook_bishop_queen"]


def test_all_three_can_call_for_the_end_and_any_can_think_again():
    play = battlefield()
    play.act("leader1", "call_end", True)
    play.act("leader2", "call_end", True)
    play.act("leader1", "fight_on", True)
    play.act("troops", "call_end", True)
    assert not began(play)
    play.act("leader1", "call_end", True)
    assert began(play) == ["agreed"]


def test_the_leader_whose_vision_is_not_chosen_tells_the_last_meeting():
    play = battlefield()
    for seat in SEATS:
        play.act(seat, "call_end", True)
    play.answer("leader2", "vision", "A free coast.")
    play.answer("leader1", "vision", "A coast at peace.")
    play.answer("troops", "future", "leader2")
    play.answer("leader1", "last_meeting", {"narration": "She rows out.", "negated": ["king2_3"]})
    assert play.over
    assert play.events("truth_negated") == [{"truth": "king2_3"}]
    assert [item.crossed_out for item in block(play, "Visions").items] == [True, False]
