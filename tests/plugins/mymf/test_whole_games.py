from collections import Counter

import pytest

from turntale.testing import Playtest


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
    assert set(counted(games, "conflict_decided", "by")) == {"betrayal", "truth", "leader", "dice"}
