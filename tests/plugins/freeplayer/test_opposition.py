"""The Host's bids: sealed, or made by a secret pattern."""

import msgspec
import pytest

from tests.plugins.freeplayer.table import (
    at_status_quo,
    challenge,
    contest,
    open_prompts,
    shown,
    sum_up,
)
from turntale import Refused


def with_pattern(tactic, start, scope=99):
    play = challenge(at_status_quo(), scope)
    play.act("host", "pattern", {"tactic": tactic, "start": start})
    return play


def host_bids(play):
    return [event["host_bid"] for event in play.events("contest_resolved")]


def seen_by(play, seat):
    """Gather all that a seat can read, but for the hashes and times that differ by nature."""
    documents = msgspec.to_builtins([play.session.status(seat), *play.session.log(seat)])
    return [
        {key: value for key, value in document.items() if key not in ("hash", "at", "session")}
        for document in documents
    ]


def test_a_matching_pattern_repeats_the_challengers_previous_bid():
    play = with_pattern("match", 2)
    for bid in (5, 1, 3):
        contest(play, bid)
    assert host_bids(play) == [2, 5, 1]


def test_escalation_holds_at_five():
    play = with_pattern("escalate", 3)
    for _ in range(4):
        contest(play, 1)
    assert host_bids(play) == [3, 4, 5, 5]


def test_a_pattern_can_be_dropped_and_another_begun_between_contests():
    play = with_pattern("escalate", 1)
    contest(play, 1)
    play.act("host", "pattern", "none")
    contest(play, 1, 5)
    play.act("host", "pattern", {"tactic": "match", "start": 3})
    contest(play, 1)
    assert host_bids(play) == [1, 5, 3]


def test_a_pattern_lasts_for_one_challenge():
    play = with_pattern("match", 5, scope=6)
    contest(play, 5)
    sum_up(play)
    challenge(play, 6).answer("player1", "tone", "add")
    assert open_prompts(play) == {("player1", "bid"), ("host", "bid")}


def test_a_pattern_cannot_be_set_while_bids_are_open():
    play = challenge(at_status_quo(), 6)
    play.answer("player1", "tone", "add")
    with pytest.raises(Refused):
        play.act("host", "pattern", {"tactic": "match", "start": 1})


def test_a_pattern_needs_its_starting_bid():
    with pytest.raises(Refused, match="needs its start"):
        with_pattern("match", None)


def test_the_host_sees_the_pattern():
    assert "open at 4, then escalate" in shown(with_pattern("escalate", 4), "host")


@pytest.mark.parametrize("seat", ["player1", "player2", None])
def test_nothing_that_others_see_depends_on_the_pattern(seat):
    plays = [with_pattern("match", 2), with_pattern("escalate", 4)]
    for play in plays:
        play.answer("player1", "tone", "add")
    assert seen_by(plays[0], seat) == seen_by(plays[1], seat)
    assert seen_by(plays[0], "host") != seen_by(plays[1], "host")


@pytest.mark.parametrize(("bidder", "other"), [("host", "player1"), ("player1", "host")])
def test_nothing_that_others_see_depends_on_the_first_bid(bidder, other):
    plays = [challenge(at_status_quo(), 12) for _ in range(2)]
    for play, bid in zip(plays, (1, 5), strict=True):
        play.answer("player1", "tone", "add")
        play.answer(bidder, "bid", bid)
    for seat in (other, "player2", None):
        assert seen_by(plays[0], seat) == seen_by(plays[1], seat)
    assert seen_by(plays[0], bidder) != seen_by(plays[1], bidder)
