import pytest

from tests.plugins.freeplayer.table import at_status_quo, challenge, contest, shown, sum_up
from turntale import Refused


def succeed(play, by):
    contest(challenge(play, 10 - by), 5, 5)
    sum_up(play)


def ring(play):
    [track] = [block for block in play.view(None) if block.title == "Season"]
    return track.value, track.note


def test_there_is_no_season_unless_it_is_switched_on():
    play = at_status_quo()
    succeed(play, by=4)
    assert play.events("season_advanced") == []
    assert "Season" not in shown(play)


def test_the_mood_is_that_of_the_last_marker_passed():
    play = at_status_quo(season=True)
    succeed(play, by=6)
    assert ring(play) == (6, "Summer")
    succeed(play, by=1)
    assert ring(play) == (7, "Autumn")


def test_any_cycle_starts_where_the_host_likes_and_goes_round():
    play = at_status_quo(
        season=True, seasons="Ebb, Slack, Flood", season_start="flood", season_steps=2
    )
    assert ring(play) == (4, "Flood")
    succeed(play, by=5)
    assert ring(play) == (3, "Slack")


def test_the_host_is_reminded_of_the_new_mood_when_summing_up():
    play = challenge(at_status_quo(season=True), 2)
    contest(play, 5, 5)
    assert "Autumn" in play.prompt("summary").help


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"season_start": "Monsoon"}, "Summer, Autumn, Winter, Spring"),
        ({"seasons": "Rain, rain"}, "different labels"),
        ({"seasons": ","}, "two or more"),
    ],
)
def test_options_that_make_no_ring_are_refused(options, cause):
    with pytest.raises(Refused, match=cause):
        at_status_quo(season=True, **options)


def test_a_ruling_moves_the_season_anywhere():
    play = at_status_quo(season=True, season_start="Spring")
    play.act("host", "set_season", {"marker": "Winter", "dots": 2}, reason="Months pass")
    assert ring(play) == (16, "Winter")
