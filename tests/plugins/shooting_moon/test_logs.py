"""The rules, worked out again from the logs of simulated games."""

from collections import Counter

import pytest

from tests.plugins.outside import simulated
from tests.plugins.shooting_moon.playing import RIVAL, S1, S2, B


def best_of(pools):
    ranks = {seat: (max(f), f.count(max(f))) if f else () for seat, f in pools.items()}
    return {seat for seat, rank in ranks.items() if rank == max(ranks.values())}


def sizes(roll):
    return {seat: len(faces) for seat, faces in roll["pools"].items()}


def settle(rolls):
    """Check the re-rolls that follow a roll, and return the winner."""
    last, *rerolls = rolls
    for roll in rerolls:
        tied = {seat: last["pools"][seat] for seat in best_of(last["pools"])}
        assert (roll["stage"], last["winner"]) == ("reroll", None)
        assert sizes(roll) == {seat: faces.count(max(faces)) for seat, faces in tied.items()}
        last = roll
    assert last["winner"]
    return last["winner"]


def suitors_turn(rolls, suitor, players, turn):
    first, *second = rolls
    assert (first["stage"], sizes(first)[RIVAL[suitor]]) == ("first", 5)
    assert sizes(first)[suitor] in ([6] if players == 2 else [4, 5, 6])
    assert len(second) <= (first["winner"] != suitor)
    for roll in second:
        assert (roll["stage"], roll["pools"][RIVAL[suitor]]) == (
            "second",
            first["pools"][RIVAL[suitor]],
        )
        assert sizes(roll)[suitor] in (3, 4)
    if rolls[-1]["winner"] != suitor:
        return {}
    return {suitor: (turn + 1) // 2} if players == 2 else {suitor: 1, B: 1}


def beloveds_turn(rolls):
    dice = sizes(rolls[0])
    assert rolls[0]["stage"] == "beloved"
    assert all(6 <= dice[suitor] <= 15 for suitor in (S1, S2))
    return {settle(rolls): {5: 1, 7: 2, 9: 3}[dice[B]]}


def turns_with_rolls(events):
    turns = []
    for name, data, _ in events:
        if name == "turn_started":
            turns.append((data["seat"], [], Counter()))
        elif name == "pools_compared":
            best = best_of(data["pools"])
            assert data["winner"] == (best.pop() if len(best) == 1 else None)
            turns[-1][1].append(data)
        elif name == "points_gained":
            turns[-1][2][data["seat"]] += data["points"]
    return [turn for turn in turns if turn[1] or turn[2]]


def audit(events):
    *turns, (_, final, _) = turns_with_rolls(events)
    seats = [S1, S2, B][: len(final[0]["pools"])]
    assert [seat for seat, _, _ in turns] == seats * 3
    points = Counter()
    for turn, (seat, rolls, gained) in enumerate(turns, 1):
        due = beloveds_turn(rolls) if seat == B else suitors_turn(rolls, seat, len(seats), turn)
        assert gained == due
        points += gained
    assert (final[0]["stage"], sizes(final[0])) == ("final", {seat: points[seat] for seat in seats})
    assert (
        Counter(data["seat"] for name, data, _ in events if name == "element_described") == points
    )
    winner = None if {S1, S2} <= best_of(final[0]["pools"]) else settle(final)
    assert [data["winner"] for name, data, _ in events if name == "goals_decided"] == [winner]


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3])
def test_pools_winners_points_and_turns_follow_from_the_dice(tmp_path, players):
    for events in simulated(tmp_path, "shooting_moon", 3, "--players", players):
        audit(events)
