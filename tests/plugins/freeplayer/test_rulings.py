import pytest

from tests.plugins.freeplayer.table import (
    at_status_quo,
    challenge,
    contest,
    open_prompts,
    outcomes,
    shown,
)
from turntale import Refused


def test_the_next_contest_builds_on_a_ruled_total_and_scope():
    play = challenge(at_status_quo(), 18)
    play.act("host", "set_score", {"total": 4}, reason="They came prepared")
    play.act("host", "set_score", {"scope": 6}, reason="It is a smaller matter")
    contest(play, 1, 1)
    assert outcomes(play) == ["failure"]


def test_a_ruling_cannot_bring_the_total_up_to_the_scope():
    play = challenge(at_status_quo(), 6)
    with pytest.raises(Refused, match="below the Scope"):
        play.act("host", "set_score", {"total": 6}, reason="Impatience")


def test_rulings_add_spend_and_remove_powers():
    play = challenge(at_status_quo())

    def ready():
        return [option.label for option in play.prompt("power").options]

    play.act("host", "add_power", {"character": "Maren", "power": "Mirage"}, reason="Left off")
    assert ready() == ["Call the sandstorm", "Mirage"]
    play.act("host", "set_power", {"power": "Call", "charge": "spent"}, reason="Used in talk")
    assert ready() == ["Mirage"]
    play.act("host", "set_power", {"power": "Call", "charge": "lost"}, reason="Traded")
    assert "sandstorm" not in shown(play)


def test_a_power_that_is_lost_while_the_host_judges_it_wins_nothing():
    play = challenge(at_status_quo())
    play.answer("player1", "power", "power1")
    play.act("host", "set_power", {"power": "power1", "charge": "lost"}, reason="Stolen")
    play.answer("host", "power_applies", True)
    assert ("host", "scope") in open_prompts(play)


def test_a_player_rewrites_only_the_parts_of_their_sheet_that_they_name():
    play = at_status_quo()
    play.act("player1", "rewrite_sheet", {"origin_descriptors": "limping"}, reason="A wound")
    assert "A caravan guard turned off without pay (limping)" in shown(play)
    assert "stubborn" in shown(play)
