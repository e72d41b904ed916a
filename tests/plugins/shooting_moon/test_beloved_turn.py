import pytest

from tests.plugins.shooting_moon.playing import (
    S1,
    S2,
    B,
    approach,
    begin,
    dice_asked,
    gained,
    last,
    offered,
    points,
    reach_beloveds_turn,
    reach_three_way_roll,
    roll,
    skip_turns,
    waiting,
)

TWIST = {"narration": "He goes overboard.", "trait": "half drowned"}
SACRIFICE = {"element": "suitor1.thing", "narration": "It sinks.", "replacement": "a wet wheeze"}

# For each Response, who answers which prompt with what. The last answer is the one that settles it.
PLAYS = {
    "trait": [(S1, "use_trait", {"element": "suitor1.1", "narration": "He holds on."})],
    "conflict": [(S1, "use_conflict", TWIST)],
    "complication": [(S1, "complicate", "He takes her oars."), (B, "agree", "yes")],
    "flirtation": [(S1, "flirt", "He winks.")],
    "suggestion": [(S2, "suggest", TWIST), (S1, "agree", "yes")],
    "sacrifice": [(S1, "sacrifice", SACRIFICE), (S2, "agree", "yes"), (B, "agree", "yes")],
}


def test_the_situation_shows_each_level_and_draws_on_anything_but_the_dream():
    play = begin()
    skip_turns(play, 2)
    levels = offered(play, "situation", "level")
    assert [terms.split(":")[0] for terms in levels.values()] == [
        "5 dice for you, 1 point for the winner",
        "7 dice for you, 2 points for the winner",
        "9 dice for you, 3 points for the winner",
    ]
    elements = offered(play, "situation", "element")
    assert play.state.traits.keys() - elements.keys() == {"beloved.dream"}


def test_each_kind_of_response_shows_what_it_earns():
    play = reach_beloveds_turn()
    play.answer(B, "impact", "A wave.")
    prices = {kind: int(terms[0]) for kind, terms in offered(play, "approach").items()}
    assert prices == dict(zip(PLAYS, [2, 3, 3, 3, 4, 5], strict=True))


@pytest.mark.parametrize(
    ("kind", "dice", "traits"),
    [
        ("trait", 2, []),
        ("conflict", 3, [(S1, "half drowned", S1)]),
        ("complication", 3, []),
        ("flirtation", 3, []),
        ("suggestion", 4, [(S1, "half drowned", S2)]),
        ("sacrifice", 5, [(S1, "a wet wheeze", S1)]),
    ],
)
def test_a_response_earns_its_dice_at_its_cost(kind, dice, traits):
    play = reach_beloveds_turn()
    approach(play, S1, kind)
    for move in PLAYS[kind]:
        play.answer(*move)
    assert (play.state.scene.dice[S1], gained(play)) == (dice, traits)
    assert play.state.traits["suitor1.thing"].crossed_out == (kind == "sacrifice")
    assert "Hurdle 1 of 3 for Isaude" in play.prompt("impact").title


@pytest.mark.parametrize(
    ("kind", "asked"), [("complication", [B]), ("suggestion", [S1]), ("sacrifice", [S2, B])]
)
def test_a_refused_response_changes_nothing_and_is_chosen_again(kind, asked):
    play = reach_beloveds_turn()
    approach(play, S1, kind)
    play.answer(*PLAYS[kind][0])
    assert waiting(play) == [(seat, "agree") for seat in asked]
    play.answer(asked[0], "agree", "no")
    assert waiting(play) == [(S1, "approach")]
    assert gained(play) == play.events("response_given") == play.events("trait_crossed_out") == []


def test_a_rival_with_nothing_to_suggest_hands_the_choice_back():
    play = reach_beloveds_turn()
    approach(play, S1, "suggestion")
    play.answer(S2, "suggest", None)
    assert waiting(play) == [(S1, "approach")]


def test_a_trait_response_draws_on_the_suitors_own_traits_or_the_world():
    play = reach_beloveds_turn()
    approach(play, S1, "trait")
    elements = offered(play, "use_trait", "element")
    assert {element.split(".")[0] for element in elements} == {S1, "world"}
    assert "suitor1.conflict" not in elements


@pytest.mark.parametrize(("level", "dice", "winner"), [(1, 5, S1), (2, 7, S2), (3, 9, B)])
def test_an_outright_winner_gains_the_levels_points_and_may_give_traits(level, dice, winner):
    play = reach_three_way_roll(level)
    roll(play, *([6 if seat == winner else 5] for seat in (S1, S2, B)))
    compared = last(play, "pools_compared")
    assert (compared["stage"], compared["winner"]) == ("beloved", winner)
    assert [len(pool) for pool in compared["pools"].values()] == [9, 9, dice]
    assert play.events("points_gained") == [{"seat": winner, "points": level}]
    play.answer(winner, "telling", None)
    play.answer(winner, "traits", {S1: "wet", B: "grateful"})
    assert gained(play) == [(S1, "wet", winner), (B, "grateful", winner)]
    assert waiting(play) == [(S1, "location")]


def test_a_tie_below_the_top_is_no_tie():
    play = reach_three_way_roll()
    roll(play, [5], [5], [6])
    assert points(play) == [0, 0, 1]


def test_a_tie_at_the_top_brings_traits_once_and_rerolls_only_the_top_dice():
    play = reach_three_way_roll(level=2)
    roll(play, [6, 6, 5], [6, 6], [6, 5, 5])
    play.answer(B, "traits", {S1: "wet", S2: "cold", B: "weary"})
    assert dice_asked(play) == (S1, 2)
    roll(play, [4, 2], [4, 3])
    assert dice_asked(play) == (S1, 1)
    roll(play, [2], [3])
    assert last(play, "pools_compared") == {
        "stage": "reroll",
        "pools": {S1: [2], S2: [3]},
        "winner": S2,
    }
    assert (points(play), len(gained(play))) == ([0, 2, 0], 3)
    play.answer(S2, "telling", None)
    assert waiting(play) == [(S1, "location")]


def test_whoever_falls_behind_in_a_three_way_reroll_drops_out():
    play = reach_three_way_roll()
    roll(play, [6], [6], [6])
    play.answer(B, "traits", None)
    roll(play, [2], [5], [5])
    roll(play, [1], [6])
    assert last(play, "pools_compared")["pools"] == {S2: [1], B: [6]}
    assert points(play) == [0, 0, 1]
