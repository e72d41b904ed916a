"""Files, joining, whispers, sheets, time limits and actions that ask, in `play`."""

import time

import pytest

from tests.kit.examples import EXAMPLES
from turntale.sessions import Store


def test_the_lobby_asks_for_a_file_and_again_after_a_bad_one(table):
    (table.folder / "bad.csv").write_text("name\nA ghost\n")
    mine = table.folder / "my deck.csv"
    mine.write_text((EXAMPLES / "night_ferry/passengers.csv").read_text())
    out = table.pipe("Ana", "", "bad.csv", f"'{mine}'", "", args=["night_ferry"])
    assert "bad.csv cannot be used. No row is a header" in out
    (session,) = table.store.sessions()
    opening = next(table.store.open(session.session).log(owner=True)).value
    assert opening["files"]["passengers"]["name"] == "my deck.csv"


def test_a_newcomer_is_asked_at_this_keyboard_and_a_sheet_is_changed(table):
    table.new(game="night_ferry")
    lines = (
        "I steer.",
        "I bail.",
        "/join Cy",
        "I sing.",
        "/set Ana: fares +2",
        "/set Bo: lost",
        "A hat",
    )
    table.pipe(*lines, "/leave Cy")
    assert [(move.kind, move.player) for move in table.moves()][2:] == [
        ("join", "Cy"),
        ("answer", "Cy"),
        ("set", "Ana"),
        ("set", "Bo"),
        ("leave", "Cy"),
    ]


def test_an_action_that_asks_comes_before_the_turn_and_takes_real_dice(table):
    session = table.new(game="pilgrim", manual_dice=True)
    session.answer("Ana", "To forget.")
    session.answer("Bo", "To remember.")
    out = table.pipe("/act Bo: risk I wade in.", "6 6", "The river lets me by.", "3")
    assert "2d6+1 = 13" in out
    assert [(move.player, move.key) for move in table.moves()][2:] == [
        ("Bo", "risk"),
        ("Bo", "roll"),
        ("Bo", "outcome"),
        ("Ana", "roll"),
    ]


@pytest.mark.slow
def test_a_whisper_at_one_keyboard_is_typed_and_read_on_the_private_screen(table):
    table.new(game="pilgrim")
    play = table.terminal()
    play.asked("Who goes next?")
    play.type("/whisper Bo")
    play.asked("Who is whispering?")
    play.type("Ana")
    play.asked("Pass the keyboard to Ana")
    play.type()
    play.asked("What do you whisper to Bo?")
    play.type("quicksilver")
    play.asked("hide this again")
    play.type()
    play.asked("Pass the keyboard to Bo")
    play.type()
    play.asked("whispers to Bo", "quicksilver")
    play.type("/quit")
    assert play.finish() == 0
    assert "quicksilver" not in play.in_the_open


@pytest.mark.slow
def test_play_counts_down_and_makes_a_timeout_that_is_due(table):
    yesterday = time.time() - 24 * 3600
    with Store(table.cli.db, catalog=table.store.catalog, clock=lambda: yesterday - 1) as store:
        store.new("night_ferry", ["Ana"], name="job")
    play = table.terminal()
    play.see("Time is up for Ana.", "Time left: ", " h ", " min] ")
    play.type("/quit")
    assert play.finish() == 0
