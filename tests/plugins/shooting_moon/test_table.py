"""What holds all through a game: the sheet, actions, house rules, and games played to the end."""

from random import Random

import pytest

from shooting_moon import ResponseKind
from tests.plugins.shooting_moon.playing import (
    S1,
    S2,
    B,
    approach,
    begin,
    first_pool,
    gained,
    offered,
    points,
    reach_beloveds_turn,
    reach_climax,
    reach_first_pool,
    reach_responses,
    reach_three_way_roll,
    respond,
    roll,
    sentence,
    skip_turns,
    waiting,
)
from turntale import HouseRule, Refused, hookimpl
from turntale.testing import Playtest


def block(blocks, *titles):
    found = next(each for each in blocks if each.title == titles[0])
    return block(found.blocks, *titles[1:]) if titles[1:] else found


def house_rule(hooks):
    return [HouseRule(id="ours", game="shooting_moon", title="Ours", hooks=hooks)]


# The sheet and the World


def test_the_sheet_shows_each_trait_with_its_authors():
    play = Playtest("shooting_moon", 3)
    for entry in begin().session.log(since=1):  # The players themselves write what the setup has.
        play.answer(entry.seat, entry.key, entry.value)
    play.session.handover("Bo", "Dee")
    sheet = block(play.view(), "Tobias, Suitor 1").blocks
    assert [(item.text, item.note) for item in block(sheet, "Nature").items] == [
        ("loyal but to too many people", "by Ana"),
        ("tongue-tied but eloquent on paper", "by Bo"),
        ("bold but only at sea", "by Cy"),
    ]
    assert [item.text for item in block(sheet, "Person, Place and Thing").items] == [
        "Person: his aunt Gudrun",
        "Place: the ferry landing",
        "Thing: a dented accordion",
    ]


def test_the_sheet_shows_the_turn_in_play():
    play = begin()
    reach_first_pool(play)
    shown = dict(block(play.view(), "This turn").values)
    assert shown["Trait at stake"] == "disgraced"
    assert shown["Pools"] == "Isaude 5 dice, Tobias 4 dice"


def test_a_word_added_in_mid_turn_joins_the_web_and_the_open_prompt():
    play = begin()
    reach_responses(play)
    play.act(S2, "add_to_world", {"word": "fog", "links": ["the tide race"]})
    play.act(B, "link_words", ["fog", "the lamp room"])
    web = block(play.view(), "The World")
    links = {frozenset(web.words[end] for end in link) for link in web.links}
    assert links >= {frozenset({"fog", "the tide race"}), frozenset({"fog", "the lamp room"})}
    respond(play, S1, "fog")
    assert "with “fog”" in sentence(play, "response_given")


def test_the_world_can_be_begun_before_anything_else():
    play = Playtest("shooting_moon")
    play.act(S2, "add_to_world", "fog")
    assert block(play.view(), "The World").words == ["fog"]


def test_words_are_linked_only_once():
    with pytest.raises(Refused, match="already"):
        begin().act(S1, "link_words", ["the ferry landing", "the tide race"])


# Rulings


def test_rulings_set_points_and_add_traits():
    play = begin()
    play.act(S1, "set_points", {"seat": "Maren", "points": 4}, reason="Miscounted.")
    play.act(B, "add_trait", {"character": S2, "text": "sunburnt"}, reason="We forgot.")
    assert block(play.view(), "Maren, the Beloved", "Points").value == 4
    assert gained(play) == [(S2, "sunburnt", B)]


def test_a_crossed_out_trait_stays_on_the_sheet_but_is_no_longer_offered():
    play = begin()
    reach_responses(play)
    play.act(S2, "cross_out", "a dented accordion", reason="It sank.")
    items = block(play.view(), "Tobias, Suitor 1", "Person, Place and Thing").items
    assert [item.crossed_out for item in items] == [False, False, True]
    assert "suitor1.thing" not in offered(play, "response", "element", S1)


def test_a_suitor_with_nothing_left_can_still_respond():
    play = reach_beloveds_turn()
    for trait in [id_ for id_ in play.state.traits if id_.startswith(S1)]:
        play.act(S2, "cross_out", trait, reason="All is lost.")
    approach(play, S1, "suggestion")
    play.answer(S2, "suggest", None)
    assert list(offered(play, "approach")) == ["trait", "complication", "flirtation", "suggestion"]


# House rules


def test_a_house_rule_can_compare_pools_and_the_log_says_so():
    class Totals:
        @hookimpl
        def compare_pools(self, pools):
            return [max(pools, key=lambda seat: sum(pools[seat]))]

    play = begin(house_rules=house_rule(Totals()))
    reach_first_pool(play)
    roll(play, [6], [5, 5])
    assert sentence(play, "pools_compared").endswith("Tobias wins, by a house rule.")
    assert points(play) == [1, 0, 1]


def test_a_house_rules_prices_are_shown_and_paid():
    class BoldLovers:
        @hookimpl
        def price_response(self, kind):
            return 6 if kind is ResponseKind.FLIRTATION else None

    play = reach_beloveds_turn(house_rules=house_rule(BoldLovers()))
    play.answer(B, "impact", "A wave.")
    prices = offered(play, "approach")
    assert (prices["flirtation"], prices["trait"]) == ("6 dice", "2 dice")
    play.answer(S1, "approach", "flirtation")
    play.answer(S1, "flirt", "A wink.")
    assert play.state.scene.dice[S1] == 6


def test_a_house_rule_can_wrap_the_award_of_points():
    class Doubled:
        @hookimpl(wrapper=True)
        def award_points(self):
            return 2 * (yield)

    play = begin(house_rules=house_rule(Doubled()))
    first_pool(play, "win")
    assert points(play) == [2, 0, 2]


# Whole games


@pytest.mark.parametrize("players", [2, 3])
def test_the_turns_are_counted_as_one_run(players):
    play = begin(players)
    skip_turns(play, 3)
    assert play.events("turn_started")[-1].items() >= {"turn": 4, "of": 3 * players}.items()


def test_a_restarted_turn_has_empty_pools_and_keeps_its_worth():
    play = begin(2)
    skip_turns(play, 1)
    reach_first_pool(play, S2)
    play.session.restart()
    first_pool(play, "win", S2)
    assert len(play.events("pools_compared")[0]["pools"][S2]) == 6
    assert points(play) == [0, 1]


def test_a_turn_that_has_given_its_points_cannot_be_restarted_for_more():
    play = begin(2)
    first_pool(play, "win")
    play.session.restart()
    assert (waiting(play), points(play)) == ([(S2, "location")], [1, 0])


def test_nor_can_the_beloveds_turn():
    play = reach_three_way_roll(level=3)
    roll(play, [6], [5], [4])
    play.session.restart()
    assert (waiting(play), points(play)) == ([(S1, "location")], [3, 0, 0])


def test_restarting_the_ending_does_not_roll_again():
    play = reach_climax(0, 1)
    play.auto(until="ending")
    play.session.restart()
    assert waiting(play) == [(S2, "ending")]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("players", [2, 3])
def test_stand_ins_finish_the_game_with_a_die_for_every_point(players, seed):
    options = {
        "compare": ["count", "highest", "sorted"][seed % 3],
        "second_pool": ["alone", "added"][seed % 2],
        "agreement": ["friendly", "hardcore"][seed // 6],
    }
    play = Playtest("shooting_moon", players, seed=seed, options=options)
    play.auto()
    rolls = play.events("pools_compared")
    [final] = [each["pools"] for each in rolls if each["stage"] == "final"]
    assert sum(each["stage"] in ("first", "beloved") for each in rolls) == 3 * players
    assert [len(final[seat]) for seat in play.state.seats] == points(play)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("players", [2, 3])
def test_the_game_ends_however_often_turns_are_restarted_or_skipped(players, seed):
    play, random = Playtest("shooting_moon", players, seed=seed), Random(seed)
    while not play.over:
        if random.random() < 0.03 * (seed + 1):
            play.session.restart(skip=random.random() < 0.6)
        else:
            play.session.play_on()
    assert play.session.status().problem is None
