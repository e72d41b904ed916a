from tests.record.playing import PASSED, refused, results
from turntale.testing import Playtest


def keys(play, seat):
    return [prompt.key for prompt in play.prompts if prompt.seat == seat]


def test_a_newcomer_makes_a_character_between_challenges_and_then_challenges():
    play = Playtest("freeplayer", players=2, setup="salt_road")
    play.auto(until="bid")
    seat = play.join("Cy")
    assert keys(play, seat) == []
    play.auto(until="character")
    assert (keys(play, seat), play.state.challenge) == (["character"], None)
    play.answer(seat, "character", {"name": "Teo", "origin": "A drover", "purpose": "Go home"})
    assert keys(play, seat) == ["challenge"]
    assert results(play.session) == PASSED


def test_the_host_is_awaited_once_the_last_restless_player_leaves():
    play = Playtest("freeplayer", players=3, setup="salt_road")
    play.answer("Bo", "challenge", None)
    play.leave("Cy")
    assert [each.key for each in play.prompts if not each.aside] == ["close"]


def test_neither_the_host_nor_a_challenger_can_leave():
    play = Playtest("freeplayer", players=3, setup="salt_road")
    play.answer("Bo", "challenge", {"goal": "Unchain the well", "plan": "By night"})
    for who, why in (("Ana", "needs its Host"), ("Bo", "is in a Challenge")):
        with refused("against_rules", why):
            play.leave(who)
