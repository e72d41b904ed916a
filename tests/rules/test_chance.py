from collections import Counter

import pytest

from tests.rules.tiny import note, table_for, tiny
from turntale import Action, Confirm, Number, Refused
from turntale.sessions import Fault
from turntale.testing import Playtest


async def roll_some(table):
    count = await table.ask("a", Number("count", "How many dice?", 0, 9000))
    await table.roll("a", count)
    await table.ask("a", Confirm("go", "Go"))


def faces(play):
    return play.events("rolled")[-1]["faces"]


def test_an_undo_is_no_reroll_even_with_another_die_and_the_log_marks_the_foresight():
    play = table_for(roll_some)
    play.answer("a", "count", 12)
    first = faces(play)
    with pytest.raises(Refused, match="a roll in move 2"):
        play.session.undo()
    play.session.undo(force=True)
    play.answer("a", "count", 13)
    assert faces(play)[:12] == first
    assert [entry.move for entry in play.session.log() if entry.foreseen is True] == [4]


def test_a_restart_is_no_reroll_either():
    play = table_for(roll_some)
    play.answer("a", "count", 12)
    first = faces(play)
    play.session.restart()
    play.answer("a", "count", 12)
    assert faces(play) == first
    assert [entry.move for entry in play.session.log() if entry.foreseen is True] == [4]


def test_an_action_that_rolls_does_not_change_the_scripts_dice():
    async def fidget(table, seat, _):
        await table.roll(seat, 12)

    actions = [Action("fidget", "Fidget", Confirm("q", "?"), fidget)]
    calm, restless = (table_for(roll_some, actions=actions) for _ in range(2))
    restless.act("b", "fidget")
    fidgeted = faces(restless)
    for play in calm, restless:
        play.answer("a", "count", 12)
    assert faces(calm) == faces(restless) != fidgeted


def test_dice_are_fair():
    play = table_for(roll_some)
    play.answer("a", "count", 6000)
    counts = Counter(faces(play))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 20.5  # p = 0.001


def test_every_order_of_a_shuffle_is_as_likely_and_no_seat_sees_it():
    async def script(table):
        for _ in range(1200):
            note(table, "".join(table.shuffle("xyz")), to=())

    play = table_for(script)
    counts = Counter(play.state.notes)
    assert {"".join(sorted(order)) for order in counts} == {"xyz"}
    assert len(counts) == 6
    assert sum((count - 200) ** 2 / 200 for count in counts.values()) < 20.5
    (entry,) = play.session.log("a")
    assert [event.name for event in entry.events] == ["turn_started", "game_ended"]


@pytest.mark.parametrize("typed", ["6,5,1", "6 5 1", " 6, 5, 1 ", [6, 5, 1], "[6,5,1]"])
def test_manual_dice_are_asked_for(typed):
    play = table_for(roll_some, dice="manual")
    play.answer("a", "count", 3)
    for wrong in "6 5", "6 5 7", "six":
        with pytest.raises(Refused, match="3 faces"):
            play.answer("a", "roll", wrong)
    play.answer("a", "roll", typed)
    assert [(each["faces"], each["manual"]) for each in play.events("rolled")] == [
        ([6, 5, 1], True)
    ]


def test_nobody_is_asked_to_roll_no_dice():
    play = table_for(roll_some, dice="manual")
    play.answer("a", "count", 0)
    assert faces(play) == []


@pytest.mark.parametrize("dice", ["seeded", "manual"])
def test_a_roll_for_an_unfilled_seat_is_a_fault_that_names_it_and_stores_nothing(dice):
    async def script(table):
        await table.ask("a", Confirm("go", "Go"))
        await table.roll("c")

    play = Playtest(tiny(script, min_players=2), dice=dice)
    with pytest.raises(Fault, match="the seat c, which is not at the table"):
        play.answer("a", "go")
    assert play.session.move == 1
