"""Games played from end to end."""

from pathlib import Path
from random import Random

import msgspec
import pytest

from tests.cli.runner import Cli
from tests.plugins.freeplayer.table import at_status_quo, challenge, contest, outcomes, sum_up
from turntale.testing import Playtest

EVERYTHING = {"season": True, "host_edits": True}
EXAMPLE = Path(__file__).parents[3] / "docs/examples/freeplayer.txt"


def test_the_example_script_plays_a_whole_story_with_an_undo_in_it(tmp_path):
    cli = Cli(tmp_path / "store.db")
    arguments = "--name skerry --player Ana --player Bo --player Cy --seed 1"
    cli.ok("new", "freeplayer", *arguments.split())

    assert cli("run", "skerry", EXAMPLE, "--json").lines[-1]["over"]

    log = cli("log", "skerry", "--json").lines
    assert [move["key"] for move in log if not move["live"]] == ["tone"]
    ended = [e["data"] for move in log for e in move["events"] if e["name"] == "challenge_ended"]
    assert [each["outcome"] for each in ended] == ["success", "failure", "power"]
    story = cli("story", "skerry").out
    assert "a cask of oil" in story
    assert "Total" not in story


@pytest.mark.slow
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


@pytest.mark.slow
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
