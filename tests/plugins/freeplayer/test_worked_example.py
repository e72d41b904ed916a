"""The figures of the rulebook's example of play, and the odds that follow from its rules."""

import json
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from freeplayer import Bids, Standing
from freeplayer.outcomes import resolve_challenge, resolve_contest
from tests.cli.runner import Cli
from tests.plugins.freeplayer.table import AIM, at_status_quo, challenge, contest, outcomes, sum_up

CONTESTS = [("add", 2, 1), ("add", 1, 4), ("remove", 3, 4)]
HOLDERS = ["player1", "host", "player1"]
RESOLVED = [
    {"challenger_bid": 2, "host_bid": 1, "total": 3, "momentum": "challenger"},
    {"challenger_bid": 1, "host_bid": 4, "total": 8, "momentum": "host"},
    {"challenger_bid": 3, "host_bid": 4, "total": 15, "momentum": "challenger"},
]


def test_the_example_of_play_gives_the_books_figures():
    play = challenge(at_status_quo(players=2, season=True), scope=10)
    holders = [contest(play, bid, host_bid, tone=tone) for tone, bid, host_bid in CONTESTS]
    sum_up(play)

    assert play.events("scope_set") == [{"scope": 10}]
    assert play.events("contest_resolved") == RESOLVED
    assert holders == HOLDERS
    assert outcomes(play) == ["success"]
    assert play.events("season_advanced") == [{"steps": 5}]
    [ring] = [block for block in play.view(None) if block.title == "Season"]
    assert (ring.value, ring.size, ring.note) == (5, 28, "Summer")


def test_the_example_of_play_gives_the_same_figures_through_run(tmp_path):
    answers = [("player1", "challenge", AIM), ("host", "scope", 10)]
    for (tone, bid, host_bid), holder in zip(CONTESTS, HOLDERS, strict=True):
        answers += [
            ("player1", "tone", tone),
            ("player1", "bid", bid),
            ("host", "bid", host_bid),
            (holder, "momentum", "A twist"),
            ("host", "recap", "The dust settles"),
        ]
    requests = [{"do": "answer", "as": s, "prompt": key, "value": v} for s, key, v in answers]
    cli = Cli(tmp_path / "store.db")
    arguments = "--name camp --player Ana --player Bo --setup salt_road --option season=true"
    cli.ok("new", "freeplayer", *arguments.split())
    script = tmp_path / "example.jsonl"
    script.write_text("\n".join(map(json.dumps, requests)))

    result = cli("run", "camp", script, "--json")

    def events(name):
        return [e["data"] for reply in result.lines for e in reply["events"] if e["name"] == name]

    assert events("contest_resolved") == RESOLVED
    assert events("challenge_ended") == [{"outcome": "success"}]
    assert events("season_advanced") == [{"steps": 5}]


@cache
def odds(scope, total=0):
    """Weigh each way that a Challenge can end, with uniform bids and no quitting."""
    standing = resolve_challenge(total, scope)
    if standing is not Standing.UNDECIDED:
        return Counter({standing: Fraction(1)})
    chances = Counter()
    for challenger, host in product(range(1, 6), repeat=2):
        result = resolve_contest(total, Bids(challenger=challenger, host=host))
        for ending, chance in odds(scope, result.total).items():
            chances[ending] += chance / 25
    return chances


@pytest.mark.parametrize(
    ("scope", "failure"),
    [
        (6, Fraction(3376, 15625)),
        (10, Fraction(1532776, 9765625)),
        (12, Fraction(40067001, 244140625)),
    ],
)
def test_uniform_bids_fail_with_these_exact_odds(scope, failure):
    assert odds(scope) == {Standing.FAILURE: failure, Standing.SUCCESS: 1 - failure}
