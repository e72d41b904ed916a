import pytest

from tests.plugins.shooting_moon.playing import (
    S1,
    S2,
    B,
    last,
    offered,
    reach_climax,
    roll,
    sentence,
    waiting,
)


def answer_all(play, key, value):
    """Answer each prompt with this key as it opens, and list who was asked."""
    seats = []
    while not play.over and waiting(play)[0][1] == key:
        [(seat, _)] = waiting(play)
        seats.append(seat)
        play.answer(seat, key, value)
    return seats


def describe_all(play):
    return answer_all(play, "climax", {"element": "flirtation", "narration": "A glance."})


def test_players_take_turns_to_describe_an_element_for_each_die():
    assert describe_all(reach_climax(3, 1, 2)) == [S1, S2, B, S1, B, S1]


def test_the_climax_draws_on_everything_and_on_new_words():
    play = reach_climax(1, 0, 0)
    assert offered(play, "climax", "element").keys() >= {
        *play.state.traits,
        "world.3",
        "flirtation",
    }
    play.answer(S1, "climax", {"element": "new", "narration": "Snow begins to fall."})
    play.answer(S1, "new_word", "snow")
    assert sentence(play, "element_described").endswith("brings in “snow” for die 1 of 1.")


def test_points_beyond_the_twelve_boxes_are_dice_too():
    play = reach_climax(14, 0)
    describe_all(play)
    roll(play, [2])
    assert last(play, "pools_compared")["pools"] == {S1: [2] + [1] * 13, S2: []}


def test_a_ruling_during_the_climax_changes_what_is_left_to_describe():
    play = reach_climax(1, 1)
    play.act(S1, "set_points", {"seat": S2, "points": 3}, reason="We forgot a turn.")
    assert describe_all(play) == [S1, S2, S2, S2]


@pytest.mark.parametrize(
    ("scores", "rolls", "winner", "narrators"),
    [
        pytest.param((2, 2), [[6], [5]], S1, [S1], id="one of two Suitors wins"),
        pytest.param((0, 1), [[1]], S2, [S2], id="any die beats none"),
        pytest.param((2, 2), [[6], [6]], None, [S1, S2], id="two Suitors tie"),
        pytest.param((0, 0), [], None, [S1, S2], id="no dice against none"),
        pytest.param((2, 2, 2), [[6], [6, 6], [6]], S2, [S2], id="a Suitor wins of three"),
        pytest.param((2, 2, 2), [[5], [4], [6]], B, [B], id="the Beloved wins"),
        pytest.param((2, 2, 2), [[5], [5], [6]], B, [B], id="the Suitors tie below the Beloved"),
        pytest.param((0, 0, 1), [[1]], B, [B], id="only the Beloved has a die"),
        pytest.param((2, 2, 2), [[6], [6], [5]], None, [B, S1, S2], id="the Suitors tie on top"),
        pytest.param((2, 2, 2), [[6], [6], [6]], None, [B, S1, S2], id="all three tie"),
        pytest.param((0, 0, 0), [], None, [B, S1, S2], id="nobody of three has a die"),
        pytest.param((2, 2, 2), [[6], [5], [6], [4], [3]], S1, [S1], id="a Suitor's re-roll"),
        pytest.param(
            (2, 2, 2), [[5], [6], [6], [3], [3], [1], [2]], B, [B], id="the Beloved's re-rolls"
        ),
    ],
)
def test_the_last_roll_decides_who_ends_the_story(scores, rolls, winner, narrators):
    play = reach_climax(*scores)
    describe_all(play)
    roll(play, *rolls)
    stages = [each["stage"] for each in play.events("pools_compared")]
    assert stages[0] == "final"
    assert set(stages[1:]) <= {"reroll"}
    assert play.events("goals_decided") == [{"winner": winner}]
    assert answer_all(play, "ending", "And so it ended.") == narrators
    assert play.over


def test_after_a_tie_two_players_narrate_each_others_failure():
    play = reach_climax(0, 0)
    assert "Isaude" in play.prompt("ending", S1).title
    play.answer(S1, "ending", "She sails.")
    assert "Tobias" in play.prompt("ending", S2).title
