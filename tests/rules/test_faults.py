import asyncio
import sys

import pytest

from tests.rules.tiny import Noted, note, table_for
from turntale import Choice, Fields, Model, Number, Phase
from turntale.sessions import Fault

PICK = Number("pick", "Pick", 0, 99)


async def raises(table):
    raise ValueError("the secret is 42")


async def exits(table):
    sys.exit(1)


async def records_for_ever(table):
    while True:
        try:
            note(table, "again")
        except Exception:
            continue


async def records_a_wrong_type(table):
    table.record(Noted(note=42))


async def asks_the_impossible(table):
    await table.ask("a", Choice("which", "Which?", []))


async def asks_a_stranger(table):
    await table.ask("z", PICK)


async def tells_a_stranger(table):
    table.tell("Psst.", to="42")


async def asks_with_a_string(table):
    await table.ask("a", "What now?")


async def awaits_something_else(table):
    await asyncio.sleep(0)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (raises, "ValueError, in raises (test_faults.py:"),
        (exits, "SystemExit"),
        (records_for_ever, "10,000 events"),
        (records_a_wrong_type, "`$.note` of the event 'noted' has the wrong type"),
        (asks_the_impossible, "'which' has no legal answer"),
        (asks_a_stranger, "not at the table"),
        (tells_a_stranger, "`to` names something that is no seat, in tells_a_stranger"),
        (asks_with_a_string, "ask with a prompt"),
        (awaits_something_else, "await only the table"),
    ],
)
def test_a_script_that_goes_wrong_stores_nothing_and_leaves_the_session_playable(mistake, cause):
    async def script(table):
        pick = await table.ask("a", PICK)
        note(table, pick)
        if pick == 42:
            await mistake(table)

    play = table_for(script)
    before = play.session.status(owner=True)
    with pytest.raises(Fault) as fault:
        play.answer("a", "pick", 42)
    assert cause in fault.value.message
    assert "42" not in fault.value.message.partition(".py:")[0]
    assert play.session.status(owner=True) == before
    play.answer("a", "pick", 1)
    assert play.state.notes == ["1"]


def test_turns_that_never_ask_are_stopped():
    async def ask(table):
        await table.ask("a", PICK)

    async def idle(table):
        pass

    play = table_for(ask, Phase(idle, until=lambda state: False))
    with pytest.raises(Fault, match=r"1,000 turns \(in the phase idle"):
        play.answer("a", "pick", 1)
    assert play.session.status().move == 1


@pytest.mark.parametrize("view", [lambda s, seat: 1 / 0, lambda s, seat: [Fields("F", [("n", 1)])]])
def test_a_view_that_fails_is_reported_and_play_goes_on(view):
    async def script(table):
        await table.ask("a", PICK)

    play = table_for(script, view=view)
    status = play.session.status()
    assert (status.problem.code, status.prompts[0].key) == ("view_failed", "pick")
    play.answer("a", "pick", 1)
    assert play.over


def test_models_never_share_a_default():
    class Hand(Model):
        cards: list[str] = ["ace"]

    class Deal(Model):
        hand: Hand = Hand()

    Deal().hand.cards.append("king")
    assert Deal().hand.cards == ["ace"]
