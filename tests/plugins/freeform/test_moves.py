"""Stats, saved moves, and the ways to read dice."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb

import pytest

from tests.record.playing import PASSED, everything_shown, refused, results
from turntale.testing import Playtest

HOLD = "Hold the line: 2d6+Cool; 10+: you do it; 7-9: you do it, at a cost"


def with_vex(dice="manual"):
    play = Playtest("freeform", 3, dice=dice)
    play.act("Ana", "character", "Vex")
    play.act("Ana", "counter", "Cool 2, Hard -1, Street smarts 1, Prowl 0")
    return play


@pytest.fixture
def play():
    return with_vex()


def rolled(play, typed, *faces, by="Ana", action="roll"):
    """Return the lines that a roll adds to the log."""
    since = play.session.move
    play.act(by, action, typed)
    for each in faces:
        play.roll(*each)
    return [e.text for entry in play.session.log(by, since=since) for e in entry.events if e.text]


def test_one_entry_says_who_rolls_what_for_and_with_which_stat(play):
    assert rolled(play, "2d6+cool hold the line", (3, 4)) == [
        "Vex rolls Cool: hold the line.",
        "Ana rolls 3 4 by hand: 2d6+Cool (2) = 9.",
    ]
    assert "= 8" in rolled(play, "2d6 + street smarts - Hard*0", (3, 4))[1]
    assert results(play.session) == PASSED


def test_a_roll_is_for_ones_own_character_unless_it_names_another(play):
    play.act("Bo", "character", "Okoro like Vex")
    assert "Cool (0) = 7" in rolled(play, "2d6+Cool", (3, 4), by="Bo")[1]
    assert "Cool (2) = 9" in rolled(play, "Vex: 2d6+Cool", (3, 4), by="Bo")[1]
    with refused("invalid_value", "no stat 'col'. There are: Cool, Hard"):
        play.act("Bo", "roll", "2d6+Col hold on")
    play.act("Bo", "character", "Odo like Vex")
    with refused("invalid_value", "NAME: 2d6"):
        play.act("Bo", "roll", "2d6+Cool")


@pytest.mark.parametrize(
    "typed", ["hold the line", "HOLD", "2d6+Cool hold the line", "hold the line +1 -1 at the gate"]
)
def test_a_saved_move_says_its_outcome(play, typed):
    play.act("Cy", "move", HOLD)
    assert rolled(play, typed, (3, 4))[-1] == "7–9: you do it, at a cost."


def test_a_move_is_replaced_by_its_name_and_can_be_removed(play):
    play.act("Cy", "move", HOLD)
    assert rolled(play, "hold", (1, 1))[-1] == "4: the table says what comes of it."
    play.act("Bo", "move", "hold the line: d4+Hard; 0 or less: no; 1+: yes")
    assert rolled(play, "hold", (1,))[-1] == "0 or less: no."
    play.act("Bo", "remove", "Hold the line")
    with refused("invalid_value"):
        play.act("Ana", "roll", "hold")
    assert results(play.session) == PASSED


def test_a_stat_alone_is_rolled_by_the_first_move_that_takes_any(play):
    assert rolled(play, "Cool", (4, 4))[1:] == [
        "Ana rolls 4 4 by hand: 2d6+Cool (2) = 10.",
        "10+: you do it.",
    ]
    play.act("Cy", "move", "Action: stat, highest; 4-5: so so; 6: well")
    assert rolled(play, "Cool +1 to sneak", (1, 5, 2))[::2] == [
        "Vex rolls Action, with Cool: to sneak.",
        "5: so so.",
    ]
    with refused("invalid_value", "Say what to add after 'Action': Cool, Hard"):
        play.act("Ana", "roll", "action")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Hold: 2d6; 7-9: a; 9+: b", "7–9 and 9\\+ overlap"),
        ("Hold: 2d6; match: a", "“match” is no outcome"),
        ("Hold: Cool", "no dice"),
        ("Hold: 2d6>7", "Rollers differ"),
        ("Hold: 2d6; you do it", "Write each outcome as"),
        ("Hold", "still needs: dice"),
    ],
)
def test_a_move_that_makes_no_sense_is_refused(play, typed, cause):
    with refused("invalid_value", cause):
        play.act("Cy", "move", typed)


def test_every_word_of_a_roll_and_a_move_can_be_struck(play):
    play.act("Cy", "move", "Gloat: 2d6+Prowl; 2+: they wince")
    rolled(play, "gloat at Dave", (1, 1))
    for id_ in [words.id for entry in play.session.log() for words in entry.words]:
        play.session.strike(id_)
    kept = "".join(play.session.export())
    assert [word for word in ("Gloat", "gloat", "Prowl", "wince", "Dave") if word in kept] == []
    assert results(play.session) == PASSED


def chances(typed, *pools):
    """Play every way that the dice can fall, and share the outcomes out by their names."""
    play, found = with_vex(), Counter()
    falls = list(product(*(product(range(1, sides + 1), repeat=count) for count, sides in pools)))
    for faces in falls:
        lines = rolled(play, typed, *faces)
        found.update(line.partition(":")[0] for line in lines if " rolls " not in line)
    return {name: Fraction(count, len(falls)) for name, count in found.items()}


def test_bands_have_their_exact_odds():
    # Two dice make 8 or more in 15 ways of 36, and 4 or less in 6.
    expected = {"10+": Fraction(15, 36), "7–9": Fraction(15, 36), "6 or less": Fraction(6, 36)}
    assert chances("bands Cool", (2, 6)) == expected


def test_the_highest_die_has_its_exact_odds():
    highest = {str(n): Fraction(n**3 - (n - 1) ** 3, 216) for n in range(1, 7)}
    critical = 1 - Fraction(5, 6) ** 3 - 3 * Fraction(1, 6) * Fraction(5, 6) ** 2
    assert chances("highest Cool+1", (3, 6)) == highest | {"Critical": critical}


@pytest.mark.parametrize("stat", ["Prowl", "Hard"])
def test_a_pool_of_none_is_the_lower_of_two_and_never_a_critical(stat):
    lowest = {str(n): Fraction((7 - n) ** 2 - (6 - n) ** 2, 36) for n in range(1, 7)}
    assert chances(f"highest {stat}", (2, 6)) == lowest


@pytest.mark.slow
@pytest.mark.parametrize("bonus", [2, 6])
def test_a_challenge_has_its_exact_odds(bonus):
    beats = [Fraction(min(die + bonus, 10) - 1, 10) for die in range(1, 7)]
    assert chances(f"challenge {bonus}", (1, 6), (2, 10)) == {
        "Strong hit": sum(p * p for p in beats) / 6,
        "Weak hit": sum(2 * p * (1 - p) for p in beats) / 6,
        "Miss": sum((1 - p) ** 2 for p in beats) / 6,
        "Match": Fraction(1, 10),
    }


def binomial(count, chance):
    return [comb(count, n) * chance**n * (1 - chance) ** (count - n) for n in range(count + 1)]


def test_successes_have_their_exact_odds():
    names = "0 successes", "1 success", "2 successes"
    for typed, sides, chance in ("Cool", 6, Fraction(1, 6)), ("(Cool)d10>=8", 10, Fraction(3, 10)):
        expected = dict(zip(names, binomial(2, chance), strict=True))
        assert chances(f"successes {typed}", (2, sides)) == expected


def test_a_push_gives_each_failed_die_one_more_chance(play):
    found = [Fraction(0)] * 3
    for first in product(range(1, 4), repeat=2):
        failed = 2 - first.count(3)
        for second in product(range(1, 4), repeat=failed):
            lines = rolled(play, "successes 2d3", first)
            lines = rolled(play, None, second, action="push") if failed else lines
            found[int(lines[-1][0])] += Fraction(1, 3 ** (2 + failed))
            with refused("not_available"):
                play.act("Ana", "push")
    assert found == binomial(2, 1 - Fraction(2, 3) ** 2)


def test_the_push_of_a_secret_roll_is_secret(play):
    rolled(play, "successes 1d977", (5,), action="secret_roll")
    assert rolled(play, None, (977,), action="push")[-1] == "1 success: you do it."
    assert "d977" not in everything_shown(play.session, "Bo")
    assert list(play.session.log("Bo"))[-2].text == "Ana takes a private action."


@pytest.mark.parametrize(
    ("typed", "faces", "result"),
    [
        ("successes 2d10>=8!", [(10, 3), (9,)], "2d10>=8! = 2"),
        ("successes 3d10=5", [(5, 4, 6)], "3d10=5 = 1"),
        ("highest 2d6ro1", [(1, 3), (5,)], "2d6ro1kh1 = 5"),
        ("hold the line –1", [(3, 4)], "2d6+Cool (2)-1 = 8"),
        ("hold the line \uff0b1", [(3, 4)], "2d6+Cool (2)+1 = 10"),
        ("2d6+Cool hold the line +1", [(3, 4)], "2d6+Cool (2)+1 = 10"),
        ("challenge d6+Cool", [(3,), (1, 2)], "d6+Cool (2) = 5"),
        ("bands with Hard", [(3, 4)], "2d6+Hard (-1) = 6"),
        ("bands -1", [(3, 4)], "2d6-1 = 6"),
        ("double Cool+1", [(3,)], "d6+2*(Cool (2)+1) = 9"),
        ("best", [(3, 5)], "(Cool (2))d6kh1 = 5"),
    ],
)
def test_the_dice_that_fall_are_those_that_were_typed(play, typed, faces, result):
    for move in HOLD, "Double: d6+2*stat", "Best: (Cool)d6kh1":
        play.act("Ana", "move", move)
    assert any(line.endswith(f": {result}.") for line in rolled(play, typed, *faces))


@pytest.mark.parametrize(
    "typed",
    [
        "highest d8+d6",
        "successes 4d6-1d6",
        "highest 3d6kl1",
        "highest 3d6>=5",
        "5d10 > 7",
        "2d6 x 10",
    ],
)
def test_dice_that_would_be_rolled_as_others_are_refused(play, typed):
    with refused("invalid_value"):
        play.act("Ana", "roll", typed)


@pytest.mark.parametrize(
    "typed", ["2d6 Cool", "hold the line with Hard", "hold the line (+1 from Ash)", "d20 adv"]
)
def test_a_label_that_was_meant_to_change_the_dice_is_refused(play, typed):
    play.act("Ana", "move", HOLD)
    with refused("ambiguous"):
        play.act("Ana", "roll", typed)


def test_outcomes_can_be_parted_by_commas(play):
    play.act("Ana", "move", "Dare: 2d6; 10+: you win, 7-9: you win, at a cost, 6-: you lose")
    assert rolled(play, "dare", (4, 4))[-1] == "7–9: you win, at a cost."
    assert rolled(play, "dare", (1, 4))[-1].endswith("you lose.")


def test_a_later_roll_does_not_tell_whether_a_secret_was_a_roll():
    def seen_after(action, typed, *faces):
        play = with_vex()
        rolled(play, "successes 3", (1, 2, 6))
        rolled(play, typed, *faces, action=action)
        rolled(play, "d6", (4,))
        *_, last = play.session.log()
        return [each.name for each in last.events]

    assert seen_after("secret_roll", "d6", (2,)) == seen_after("secret_note", "Traitor: Bo")


@pytest.mark.parametrize("action", ["counter", "secret_counter"])
def test_a_stat_of_the_tables_that_is_stated_again_is_not_doubled(play, action):
    play.act("Bo", action, "Heat 1")
    play.act("Bo", action, "Heat 3")
    assert "Heat (3) = 10" in rolled(play, "2d6+Heat", (3, 4), by="Bo", action="secret_roll")[1]
