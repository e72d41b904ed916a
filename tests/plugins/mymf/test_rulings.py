"""Rulings and restarts: neither leaves a turn stuck, loses a Fight or gives a second move."""

from random import Random

import pytest

from mymf import PIECES
from mymf.board import empty_squares
from tests.plugins.mymf.tables import (
    accept,
    awaited,
    battlefield,
    betray,
    conflict,
    fight,
    in_battle,
    in_flashback,
    leaders_turn,
    put,
    reach,
    remove,
    reply,
    resolve,
    rook_attacks_bishop,
)
from turntale import Refused
from turntale.testing import Playtest


def test_a_ruling_moves_a_piece_without_using_its_move():
    play = battlefield(pawn1a="c3")
    put(play, "pawn1a", "h1")
    assert reach(play, "h1") == {"g1", "i1", "h2"}


def test_a_removed_piece_can_be_restored_and_then_no_longer_counts():
    play = battlefield()
    remove(play, "rook1a", "queen2")
    put(play, "queen2", "a1", "restore_piece")
    remove(play, "bishop1a")
    assert "b2" in reach(play, "a1")


def test_no_ruling_removes_a_king_or_stacks_pieces():
    play = battlefield(rook1a="c3")
    with pytest.raises(Refused):
        remove(play, "king1")
    with pytest.raises(Refused, match="empty square"):
        put(play, "queen1", "c3")


@pytest.mark.parametrize("ruling", [remove, lambda play, piece: put(play, piece, "j1")])
@pytest.mark.parametrize("stage", [lambda play: play, in_flashback, in_battle])
def test_a_ruling_on_a_piece_in_a_fight_calls_the_fight_off(stage, ruling):
    play = stage(rook_attacks_bishop())
    ruling(play, "bishop2a")
    assert awaited(play) == [("leader1", "roll")]
    assert play.state.squares["rook1a"] == "c4"


def test_a_ruling_on_any_other_piece_leaves_the_scene_alone():
    play = in_flashback(rook_attacks_bishop())
    before = play.prompt("end_scene").id
    remove(play, "pawn1a")
    assert play.prompt("end_scene").id == before


def test_a_ruling_on_the_board_voids_a_treachery_that_is_not_yet_confirmed():
    play = battlefield(rook1a="c2", queen1="c4")
    reply(play, "move", "c2 c4")
    remove(play, "queen1")
    reply(play, "traitor", "yes")
    assert awaited(play) == [("troops", "move")]
    assert play.state.squares["rook1a"] == "c2"


def test_a_truth_added_during_a_conflict_can_be_invoked_in_it():
    play = in_flashback(rook_attacks_bishop())
    conflict(play, "queen1", "extra")
    play.act("leader1", "add_truth", {"holder": "queen1", "truth": "Swims."}, reason="As we said")
    reply(play, "stand", "Swims.")
    assert play.events("truth_invoked") == [{"contender": 0, "truth": "queen1_4"}]


def test_a_restart_gives_no_piece_a_second_move_but_a_skip_begins_a_new_turn():
    play = battlefield(rook1a="c2")
    reply(play, "move", "c2 c3")
    play.session.restart()
    assert not reach(play, "c3")
    play.session.restart(skip=True)
    assert reach(play, "c3")


def test_a_restart_keeps_the_leaders_order_and_their_moves():
    play = battlefield()
    leaders_turn(play, first="leader2")
    reply(play, "move", None)
    play.session.restart()
    assert awaited(play) == [("leader1", "move")]


@pytest.mark.parametrize("skipping", [False, True])
def test_neither_a_restart_nor_a_skip_loses_a_fight(skipping):
    play = rook_attacks_bishop()
    play.session.restart(skip=skipping)
    fight(play)
    assert len(play.events("piece_removed")) == 2


def test_a_restart_keeps_the_scene_and_a_betrayal_within_it():
    play = in_battle(rook_attacks_bishop())
    conflict(play, "queen1", "king2")
    betray(play, "queen1_1")
    play.session.restart()
    accept(play)
    assert play.events("conflict_decided") == [{"winner": 0, "by": "betrayal"}]
    assert len(play.events("scene_cast")) == 2


def test_a_roll_after_a_restart_is_not_an_earlier_roll_over_again():
    play = Playtest("mymf", players=3, setup="salt_crown")
    play.auto(until="end_scene")
    for _ in range(3):
        conflict(play, "pawns1", "pawns2")
        play.session.restart()
        reply(play, "outcome", "They fall back.")
        play.session.restart()
    uses = [roll["chance"] for roll in play.events("rolled")]
    assert len(set(uses)) == len(uses) >= 6
    assert len(play.events("turn_began")) == 1


def test_a_restart_after_a_roll_and_a_trigger_still_finishes_the_scene():
    play = in_battle(rook_attacks_bishop())
    conflict(play, "pawns1", "pawns2")
    play.roll(6)
    play.roll(1)
    remove(play, "rook1b", "bishop1a", "queen1")
    play.session.restart()
    reply(play, "outcome", "They fall back.")
    reply(play, "end_scene", None)
    resolve(play)
    assert play.events("final_conflict_began") == [{"trigger": "rook_bishop_queen"}]


def test_a_ready_made_board_can_be_adjusted_without_a_ruling():
    play = Playtest("mymf", players=3, setup="salt_crown")
    play.session.undo()
    play.session.undo()
    reply(play, "adjust", {"piece": "king1", "square": "a1"})
    assert play.state.squares["king1"] == "a1"
    play.session.undo()
    play.session.undo()
    assert awaited(play) == [("troops", "layout")]


def test_a_game_whose_whole_setup_is_skipped_can_be_played_to_the_end():
    play = Playtest("mymf", players=3)
    while awaited(play) != [("troops", "move")]:
        play.session.restart(skip=True)
    assert len(play.state.squares) == 32
    play.auto()
    assert play.over


@pytest.mark.parametrize("seed", range(3))
def test_a_game_ends_whatever_rulings_and_restarts_break_into_it(seed):
    random = Random(seed)
    play = Playtest("mymf", players=3, seed=seed)
    while not play.over:
        war, chance = play.state, random.random()
        if chance < 0.1:
            play.session.restart(skip=chance < 0.02)
        elif chance < 0.15 and war.turn and not war.final:
            piece = random.choice([*PIECES, *(war.fight.pieces * 4 if war.fight else ())])
            free = random.choice(empty_squares(war))
            put(play, piece, free, "restore_piece" if piece in war.removed else "move_piece")
        else:
            play.session.play_on()
        war = play.state
        assert len(war.moved) == len(set(war.moved))
        assert not war.turn or sorted([*war.squares, *war.removed]) == sorted(PIECES)
    assert play.state.trigger
