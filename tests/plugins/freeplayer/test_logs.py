"""The rules, worked out again from the logs of simulated games."""

from tests.plugins.outside import simulated


def audit(events):
    scope, total, steps_due, leader, holder = None, 0, None, None, None
    for name, data, _ in events:
        if name == "scope_set":
            scope = data["scope"]
        elif name == "tone_announced":
            leader = data["seat"]
        elif name == "contest_resolved":
            bids = data["challenger_bid"], data["host_bid"]
            assert total < scope
            assert set(bids) <= {1, 2, 3, 4, 5}
            total += sum(bids)
            momentum, holder = ("challenger", leader) if total % 2 else ("host", "host")
            assert (data["total"], data["momentum"]) == (total, momentum)
        elif name == "momentum_applied":
            assert data["seat"] == holder
            holder = None
        elif name == "challenge_ended":
            assert holder is None
            assert data["outcome"] in outcomes(total, scope)
            steps_due = total - scope if data["outcome"] == "success" else None
            scope, total = None, 0
        elif name == "season_advanced":
            assert data["steps"] == steps_due
            steps_due = None
        elif name == "turn_started":
            assert (scope, steps_due) == (None, None)
    assert events[-1][0] == "game_ended"


def outcomes(total, scope):
    if scope is None:
        return {"power", "conceded", "rejected", "withdrawn"}
    if total < scope:
        return {"abandoned"} if total else set()
    return {"success" if total > scope else "failure"}


def test_totals_momentum_outcomes_and_the_season_follow_from_the_bids(tmp_path):
    for events in simulated(tmp_path, "freeplayer", 6, "--option", "season=true"):
        audit(events)
