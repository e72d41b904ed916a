from collections import Counter
from pathlib import Path

import pytest

from tests.cli.runner import Cli
from turntale.testing import Playtest

EXAMPLE = Path(__file__).parents[3] / "docs" / "examples" / "mymf.txt"


@pytest.fixture(scope="module")
def games():
    plays = [Playtest("mymf", players=3, seed=seed) for seed in range(12)]
    for play in plays:
        play.auto()
    return plays


def counted(games, event, field):
    return Counter(data[field] for play in games for data in play.events(event))


def test_a_dozen_games_by_stand_ins_all_end_in_the_final_conflict(games):
    assert all(play.over for play in games)
    assert counted(games, "future_chosen", "seat").total() == 12


def test_stand_ins_fight_leap_raise_conflicts_and_betray(games):
    assert all(play.events("fight_began") for play in games)
    assert counted(games, "piece_moved", "how")["leap"]
    assert counted(games, "truth_invoked", "truth")
    assert counted(games, "conflict_decided", "by")["betrayal"]


def test_the_example_script_plays_to_the_end_and_reads_as_a_story(tmp_path):
    cli = Cli(tmp_path / "games.db")
    players = [f"--player={name}" for name in ("Ana", "Bo", "Cy")]
    cli.ok("new", "mymf", *players, "--name=salt", "--setup=salt_crown", "--seed=1")
    assert cli("run", "salt", EXAMPLE).status == 0
    assert cli.ok("show", "salt")["over"]
    story = cli("story", "salt").out.partition("## The sheets")[0]
    for once in ("in Old Wick's hut", "lets the lance fall", "The dykes stand", "into the boat"):
        assert story.count(once) == 1
    assert "Moving to" not in story
    assert "Stipulator" not in story
