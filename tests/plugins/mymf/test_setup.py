from collections import Counter

import pytest

from tests.plugins.mymf.tables import awaited, battlefield, before_layout, block, reply
from turntale import Refused
from turntale.testing import Playtest

FULL_SET = {"king": 1, "queen": 1, "bishop": 2, "rook": 2, "knight": 2, "pawn": 8}


def test_the_game_takes_exactly_three_players():
    for players in (2, 4):
        with pytest.raises(Refused):
            Playtest("mymf", players=players)


def test_a_genre_needs_the_agreement_of_the_other_two():
    play = Playtest("mymf", players=3)
    assert "Space opera" in play.prompt("genre", "leader2").suggestions
    play.answer("leader2", "genre", "Pirates")
    play.answer("troops", "agree", "no")
    play.answer("troops", "genre", "Westerns")
    play.answer("leader1", "agree", "yes")
    assert not play.events("genre_agreed")
    play.answer("leader2", "agree", "yes")
    assert play.events("genre_agreed") == [{"genre": "Westerns"}]


def test_sixteen_truths_are_given_in_the_order_of_the_book():
    given = [(truth["by"], truth["holder"]) for truth in before_layout().events("truth_given")]
    assert given == [
        *[("leader1", "king1"), ("leader2", "king2")] * 3,
        ("leader1", "king2"),
        ("leader2", "king1"),
        ("troops", "king1"),
        ("troops", "king2"),
        *[(by, queen) for by in ("troops", "leader1", "leader2") for queen in ("queen1", "queen2")],
    ]


def test_pieces_that_nobody_describes_still_have_names_and_can_be_named_later():
    play = Playtest("mymf", players=3)
    play.auto(until="leader")
    play.answer("leader1", "leader", {"name": "Drago", "description": "Scarred."})
    play.answer("leader2", "leader", {"name": "Mattio", "description": "Pressed."})
    play.answer("troops", "forces", {"queen": "Maj"})
    play.answer("troops", "forces", None)
    play.auto(until="move")
    play.act("leader2", "describe", {"character": "knight2b", "name": "Sir Kay"})
    names = {token.name for token in block(play, "The battlefield").tokens}
    assert {"Maj (queen)", "Drago's second rook (rook)", "Sir Kay (knight)"} <= names
    assert "Mattio's knights (knight 1)" in names


def test_only_its_own_player_describes_a_leader():
    play = before_layout()
    with pytest.raises(Refused, match="own player"):
        play.act("troops", "describe", {"character": "king1", "name": "Nobody"})


@pytest.mark.parametrize("layout", ["lines", "siege", "ambush", "melee", "random"])
def test_a_layout_places_two_full_sets_on_32_squares(layout):
    play = before_layout()
    reply(play, "layout", layout)
    placed = play.events("piece_placed")
    assert len({each["square"] for each in placed}) == len(placed) == 32
    for side in ("leader1", "leader2"):
        assert Counter(each["kind"] for each in placed if each["side"] == side) == FULL_SET


def test_placing_by_hand_refuses_a_taken_square_and_can_leave_the_rest_to_chance():
    play = before_layout()
    reply(play, "layout", "by_hand")
    reply(play, "square", "a1")
    with pytest.raises(Refused, match="will not do"):
        reply(play, "square", "e11")
    reply(play, "square", "b1")
    with pytest.raises(Refused, match="will not do"):
        reply(play, "square", "b1")
    reply(play, "square", None)
    assert (play.state.squares["king1"], play.state.squares["queen1"]) == ("a1", "b1")
    assert len(set(play.state.squares.values())) == 32


def test_a_layout_can_be_adjusted_and_adjacent_kings_draw_only_a_warning():
    play = before_layout()
    reply(play, "layout", "lines")
    assert "side by side" not in play.prompt("adjust").help
    reply(play, "adjust", {"piece": "king1", "square": "e10"})
    assert "side by side" in play.prompt("adjust").help
    reply(play, "adjust", None)
    reply(play, "moment", "They glare.")
    assert play.state.squares["king1"] == "e10"
    assert awaited(play) == [("troops", "move")]


@pytest.mark.parametrize("setup", ["salt_crown", "last_light"])
def test_a_ready_made_setup_leads_to_the_first_move(setup):
    play = Playtest("mymf", players=3, setup=setup)
    assert awaited(play) == [("troops", "move")]
    assert len(play.state.truths) == 16
    assert len(play.state.characters) == 16


def test_the_board_names_every_piece_with_its_square_and_side():
    grid = block(battlefield(rook2a="c4"), "The battlefield")
    token = next(token for token in grid.tokens if token.square == "c4")
    assert (grid.columns, grid.rows, len(grid.tokens)) == (10, 10, 32)
    assert (token.name, grid.sides[token.side]) == ("Gull (rook)", "Edric Thole")
