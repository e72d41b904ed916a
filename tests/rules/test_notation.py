"""Dice notation, against exact odds that are worked out here by other means."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.record.playing import PASSED, refused, results
from tests.rules.tiny import table_for
from turntale import Confirm, Refused, dice_actions, read_dice


async def wait(table):
    await table.ask("a", Confirm("end", "End"))


def at_a_table(dice="seeded", seed=0):
    return table_for(wait, actions=dice_actions(), dice=dice, seed=seed)


def odds(text, deepest=7):
    """Follow every way that the dice can fall, up to so many dice."""
    (term,), modifier = (notation := read_dice(text)).terms, notation.modifier
    found, unfinished = Counter(), [[]]
    while unfinished:
        faces = unfinished.pop()
        if term.needs(faces) == len(faces):
            found[term.total(faces) + modifier] += Fraction(1, term.sides ** len(faces))
        elif len(faces) < deepest:
            unfinished += [[*faces, face] for face in range(1, term.sides + 1)]
    return found


def mean(text):
    return sum(total * chance for total, chance in odds(text).items())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("4d6dl1", Fraction(15869, 1296)),
        ("4d6kh3", Fraction(15869, 1296)),
        ("2d20dh", Fraction(287, 40)),
        ("d6ro1", Fraction(5, 6) * 4 + Fraction(1, 6) * Fraction(7, 2)),
        ("2d6ro<=2", 2 * (Fraction(2, 3) * Fraction(9, 2) + Fraction(1, 3) * Fraction(7, 2))),
        ("4d10>=8", Fraction(4 * 3, 10)),
        ("3d6<=2", 1),
        ("2d6*10", 70),
        ("5×(2d6+1)-1", 39),
        ("(1+2)d4", Fraction(15, 2)),
    ],
)
def test_the_mean_is_exactly_what_it_should_be(text, expected):
    assert mean(text) == expected


def test_a_die_explodes_again_and_again():
    found = odds("d6!")
    for sixes, last in product(range(6), range(1, 6)):
        assert found[6 * sixes + last] == Fraction(1, 6 ** (sixes + 1))
    assert not found[6]
    assert odds("d4rr1")[2] == sum(Fraction(1, 4**n) for n in range(1, 8))
    assert odds("d10>=8!")[2] == Fraction(1, 10) * (
        Fraction(2, 10) + Fraction(1, 10) * Fraction(7, 10)
    )


def test_exploding_stops_and_the_faces_include_what_exploded():
    play = at_a_table()
    play.act("a", "roll", "100d100!>=2, 20d4!")
    endless, usual = play.events("rolled")
    assert len(endless["faces"]) == 200
    assert len(usual["faces"]) == 20 + usual["faces"].count(4)
    assert usual["result"] == f"20d4! = {sum(usual['faces'])}"
    assert results(play.session) == PASSED


def test_real_dice_are_asked_for_until_none_is_due():
    play = at_a_table("manual")
    play.act("a", "roll", "2d6!ro1")
    play.roll(6, 1)
    assert play.prompt("roll").title == "Roll 2d6 more"
    play.roll(3, 1)
    (rolled,) = play.events("rolled")
    assert (rolled["faces"], rolled["result"]) == ([6, 1, 3, 1], "2d6!ro1 = 10")
    assert results(play.session) == PASSED


@pytest.mark.parametrize(
    ("typed", "throws", "label"),
    [
        ("2d6+1 hold the line", ["2d6+1"], "hold the line"),
        ("2 D6 + 1, for *Luck*", ["2d6+1"], "for *Luck*"),
        ("4d6 kh3: dexterity", ["4d6kh3"], "dexterity"),
        ("d6, 2d10 do or die", ["d6", "2d10"], "do or die"),
        ("3x 4dF", ["4dF"] * 3, None),
        ("2#d20 kick", ["d20"] * 2, "kick"),
        ("\uff12d\uff16\u22121 走る", ["2d6-1"], "走る"),
    ],
)
def test_the_label_begins_where_the_notation_ends(typed, throws, label):
    play = at_a_table()
    play.act("a", "roll", typed)
    assert [each["result"].partition(" = ")[0] for each in play.events("rolled")] == throws
    assert [each.text for each in list(play.session.log())[-1].words] == [label] * bool(label)


@pytest.mark.parametrize(
    ("typed", "spellings"),
    [
        ("5d10>7", ">=7 to include 7, or >=8"),
        ("5d10<3 to hit", "<=3 to include 3, or <=2"),
        ("2d6ro<2", "<=2 to include 2, or <=1"),
        ("4d6r1", "ro1 to reroll once, or rr1"),
        ("4d6 r1", "ro1 to reroll once, or rr1"),
        ("d6x10", r"! to explode, or to multiply, \*"),
        ("4d6d1", "dl1 to drop the lowest, or dh1"),
        ("2d20k", "2d20kh or 2d20kl"),
    ],
)
def test_a_spelling_that_rollers_disagree_on_is_refused_with_both(typed, spellings):
    with refused("invalid_value", spellings):
        at_a_table().act("a", "roll", typed)


@pytest.mark.parametrize(
    "typed",
    [
        "2d6 + Luck",
        "2d6 - Harm it",
        "4d6 kh5",
        "2d6 1",
        "2d6 + 200d6 go",
        "21xd6",
        "d1!",
        "d6rr<=6",
    ],
)
def test_a_slip_is_refused_and_never_taken_for_a_label(typed):
    with refused("invalid_value", "cannot be rolled"):
        at_a_table().act("a", "roll", typed)


BITS = [
    *"0126+-*x#(),!<>=% ",
    "d",
    "d6",
    "dF",
    "100",
    "kh",
    "kl",
    "dl",
    "ro",
    "rr",
    ">=",
    "٣",
    "9" * 30,
]


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.sampled_from(BITS), min_size=1, max_size=12).map("".join))
def test_any_line_is_refused_or_rolls_within_bounds_and_replays(typed):
    play = at_a_table()
    for line in typed, f"3d6{typed}":
        try:
            play.act("a", "roll", line)
        except Refused as refusal:
            assert refusal.code in ("invalid_value", "too_long")  # noqa: PT017
    assert all(len(each["faces"]) <= 200 for each in play.events("rolled"))
    assert results(play.session) == PASSED
