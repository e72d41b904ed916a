from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod

import pytest

from shooting_moon.pools import explain, leaders
from shooting_moon.sheet import Compare


def outcome(pool, opponent, rule):
    best = leaders({"pool": pool, "opponent": opponent}, Compare(rule))
    return {("pool",): "win", ("opponent",): "loss", ("pool", "opponent"): "tie"}[tuple(best)]


def every_roll(count):
    """Yield each distinct roll of some dice, with the number of orders that it can fall in."""
    for faces in combinations_with_replacement(range(1, 7), count):
        yield faces, factorial(count) // prod(map(factorial, Counter(faces).values()))


@pytest.mark.parametrize(
    ("pool", "opponent", "expected"),
    [
        ([6, 6, 1, 1], [6, 5, 5, 5, 5], ["win", "tie", "win"]),
        ([6, 5, 1, 1], [6, 4, 4, 4, 4], ["tie", "tie", "win"]),
        ([6, 5, 4], [6, 5, 4, 1, 1], ["tie", "tie", "loss"]),
        ([5, 5, 5], [6], ["loss", "loss", "loss"]),
        ([], [1], ["loss", "loss", "loss"]),
        ([], [], ["tie", "tie", "tie"]),
    ],
)
def test_each_rule_settles_pools_in_its_own_way(pool, opponent, expected):
    assert [outcome(pool, opponent, rule) for rule in ("count", "highest", "sorted")] == expected


@pytest.mark.parametrize(
    ("count", "win", "tie"),
    [
        (4, Fraction(272513, 839808), Fraction(245675, 1119744)),
        (6, Fraction(160689661, 362797056), Fraction(27496555, 120932352)),
    ],
)
def test_the_odds_against_five_dice_are_exact(count, win, tie):
    ways, opponents = Counter(), list(every_roll(5))
    for pool, orders in every_roll(count):
        for opponent, their_orders in opponents:
            ways[outcome(pool, opponent, "count")] += orders * their_orders
    total = 6 ** (count + 5)
    assert ways.total() == total
    assert (Fraction(ways["win"], total), Fraction(ways["tie"], total)) == (win, tie)


@pytest.mark.parametrize(
    ("rule", "pools", "reason"),
    [
        ("count", [[6, 5], [6, 6, 1]], "two sixes beat one"),
        ("count", [[4, 4, 4], [4, 4], [3]], "three fours beat two"),
        ("count", [[6] * 12, [6] * 2], "12 sixes beat two"),
        ("count", [[6], [5, 5]], "a six beats a five"),
        ("count", [[6, 2], [6, 5]], "a single six each"),
        ("count", [[1], []], "any die beats none"),
        ("count", [[], []], "nobody has a die to roll"),
        ("highest", [[6, 6], [6]], "each has a six on top"),
        ("sorted", [[6, 5], [6, 4]], "the top dice match, and then a five beats a four"),
        ("sorted", [[6, 5], [6, 5, 2]], "the dice match until a leftover two beats none"),
        ("sorted", [[6, 5], [5, 6]], "the pools match die for die"),
    ],
)
def test_a_comparison_is_explained_in_words(rule, pools, reason):
    assert explain(dict(zip("abc", pools, strict=False)), Compare(rule)) == reason
