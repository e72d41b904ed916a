import pytest

from mymf import PIECES
from tests.plugins.mymf.tables import (
    awaited,
    battlefield,
    fight,
    leaders_turn,
    reach,
    reply,
    rook_attacks_bishop,
)
from turntale import Refused

# From c3, with the other pieces packed into ranks 8 to 10 and on a7.
STRAIGHT = "a3 b3 d3 e3 f3 g3 h3 i3 j3 c1 c2 c4 c5 c6 c7 c8"
DIAGONAL = "a1 b2 d4 e5 f6 g7 h8 a5 b4 d2 e1"


@pytest.mark.parametrize(
    ("piece", "squares"),
    [
        ("rook1a", STRAIGHT),
        ("bishop2a", DIAGONAL),
        ("queen1", f"{STRAIGHT} {DIAGONAL}"),
        ("knight2b", "a2 a4 b1 b5 d1 d5 e2 e4"),
        ("pawn1a", "b3 d3 c2 c4"),
        ("pawn2a", "b3 d3 c2 c4"),
    ],
)
def test_each_kind_moves_as_in_chess_but_pawns_have_no_facing(piece, squares):
    assert reach(battlefield(**{piece: "c3"}), "c3") == set(squares.split())


def test_a_knight_jumps_over_pieces_and_may_land_on_one():
    play = battlefield(knight1a="a1", pawn1a="a2", pawn1b="b2", pawn1c="b1", pawn2a="b3")
    assert {"b3", "c2"} <= reach(play, "a1")


@pytest.mark.parametrize(
    ("piece", "square"),
    [("pawn1a", "d4"), ("rook1a", "b2"), ("bishop1a", "c4"), ("knight1a", "d3")],
)
def test_any_piece_may_step_one_square_in_any_direction_to_fight(piece, square):
    play = battlefield(**{piece: "c3", "queen2": square})
    reply(play, "move", f"c3 {square}")
    assert play.events("fight_began") == [{"mover": piece, "occupant": "queen2", "square": square}]
    assert not play.events("piece_removed")


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("c4 c6", "the rook on c4 is blocked at c5"),
        ("c4 e6", "the rook on c4 moves along a rank or a file"),
        ("c4 d5", "only to start a Fight, and d5 is empty"),
        ("c4 c4", "is there already"),
        ("c5 c7", "the pawn on c5 moves one square"),
        ("h2 h3", "there is no piece on h2"),
        ("c4 k4", "k4 is off the board"),
        ("c4 c0", "c0 is off the board"),
        ("a1 a2", "only its Leader moves the king on a1"),
    ],
)
def test_an_illegal_move_is_refused_with_the_reason(move, reason):
    play = battlefield(rook1a="c4", pawn1a="c5", king1="a1")
    with pytest.raises(Refused, match=reason):
        reply(play, "move", move)


def test_a_piece_moves_once_a_turn():
    play = battlefield(rook1a="c4")
    reply(play, "move", "c4 c2")
    with pytest.raises(Refused, match="has moved this turn"):
        reply(play, "move", "c2 c1")
    leaders_turn(play)
    reply(play, "move", None)
    reply(play, "move", None)
    reply(play, "move", "c2 c1")
    assert play.state.squares["rook1a"] == "c1"


def test_the_leaders_move_once_the_troops_have_moved_all_thirty_pieces():
    play = battlefield(
        **{piece: f"{'abcdefghij'[n % 10]}{1 + n // 10 * 3}" for n, piece in enumerate(PIECES)}
    )
    for _ in range(30):
        step = next(step for step in play.prompt("move").moves if not step.note)
        reply(play, "move", f"{step.start} {step.end}")
    assert awaited(play) == [("leader1", "roll")]


def test_the_first_fight_ends_the_troops_movement():
    play = rook_attacks_bishop()
    fight(play)
    assert awaited(play) == [("leader1", "roll")]


def test_the_higher_roll_moves_first_and_ties_are_rolled_again():
    play = battlefield()
    reply(play, "move", None)
    for face in (3, 3, 2, 5):
        play.roll(face)
    assert awaited(play) == [("leader2", "move")]
    reply(play, "move", None)
    assert awaited(play) == [("leader1", "move")]


def test_a_leader_moves_only_their_own_king():
    play = battlefield(king1="a1", rook1a="c4")
    leaders_turn(play)
    with pytest.raises(Refused, match="the rook on c4 is not your king"):
        reply(play, "move", "c4 c5")
    reply(play, "move", "a1 b2")
    assert play.events("piece_moved") == [{"piece": "king1", "square": "b2", "how": "move"}]


def test_a_king_leaps_to_an_empty_square_beside_any_of_the_closest_enemies():
    play = battlefield(king1="a1", pawn1a="e2", pawn2a="e1", rook2a="a5", queen2="f6")
    leaders_turn(play)
    beside_pawn, beside_rook = {"d1", "d2", "f1", "f2"}, {"a4", "b4", "b5", "a6", "b6"}
    assert reach(play, "a1") == {"a2", "b1", "b2"} | beside_pawn | beside_rook
    reply(play, "move", "a1 f2")
    assert play.events("piece_moved") == [{"piece": "king1", "square": "f2", "how": "leap"}]


def test_notes_say_in_words_which_moves_fight_betray_or_leap():
    play = battlefield(rook1a="c2", bishop2a="c4", pawn1a="e2", king1="j1")
    notes = {step.end: step.note for step in play.prompt("move").moves if step.start == "c2"}
    assert notes["c4"] == "Fight: Big Hanne (rook) against Old Wick (bishop)"
    assert "traitor" in notes["e2"]
    leaders_turn(play)
    notes = {step.end: step.note for step in play.prompt("move").moves}
    assert notes["d4"] == "Leap beside Old Wick (bishop)"
