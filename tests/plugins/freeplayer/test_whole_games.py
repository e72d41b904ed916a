"""Games played from end to end."""

from random import Random

import msgspec
import pytest

from tests.plugins.freeplayer.table import at_status_quo, challenge, contest, outcomes, sum_up
from turntale.testing import Playtest

EVERYTHING = {"season": True, "host_edits": True}


def test_stand_ins_reach_every_outcome_and_close_the_story():
    seen = set()
    for seed in range(20):
        play = Playtest("freeplayer", players=2 + seed % 6, options=EVERYTHING, seed=seed)
        play.auto()
        assert len(play.events("story_closed")) == 1
        seen.update(outcomes(play))
    assert seen == {"success", "failure", "abandoned", "power", "conceded", "rejected", "withdrawn"}


@pytest.mark.parametrize("players", range(2, 8))
def test_the_setup_has_a_character_for_every_player(players):
    assert len(at_status_quo(players).state.characters) == players - 1


@pytest.mark.parametrize("seed", range(10))
def test_a_game_survives_restarts_and_skips_at_any_point(seed):
    random = Random(seed)
    play = Playtest("freeplayer", players=3, options=EVERYTHING, seed=seed)
    while not play.over:
        if random.random() < 0.15:
            play.session.restart(skip=random.random() < 0.5)
        else:
            play.session.play_on()
        assert play.session.status("host").problem is None
    assert play.session.verify().rules.result == "passed"


def test_the_state_does_not_grow_with_the_number_of_challenges():
    play, sizes = at_status_quo(season=True), []
    for _ in range(30):
        contest(challenge(play, 6), 4, 3)
        sum_up(play)
        sizes.append(len(msgspec.json.encode(play.state)))
    assert sizes[-1] - sizes[0] < 10  # Only counters and the ids of texts gain digits.
