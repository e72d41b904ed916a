"""Whoever has which role, the keyboard goes round in the same way."""

import re

import pytest

from tests.play.table import Table
from tests.roles import hamlet
from tests.roles.hamlet import NAMES, seed_for
from turntale.sessions import requests

HAMLET = ("--plugin", "hamlet.py")


@pytest.fixture
def table(tmp_path):
    code = "import turntale\nfrom tests.roles.hamlet import GAME\n"
    code += "@turntale.hookimpl\ndef turntale_game():\n    return GAME\n"
    (tmp_path / "hamlet.py").write_text(code)
    table = Table(tmp_path, hamlet.catalog())
    yield table
    table.close()


def a_night(table, name, wolf, other_wolf, seer):
    """Play until morning, and return what everyone saw."""
    session = table.store.new("hamlet", NAMES, name=name, seed=seed_for(wolf, other_wolf, seer))
    play = table.terminal(name, "--plain", *HAMLET)
    for player in NAMES:
        play.see(f"Pass the keyboard to {player}", "> ")
        play.type()
        if player.lower() in (wolf, other_wolf):
            play.see("Whom do you eat?", "> ")
            play.type("Eli")
        elif player.lower() == seer:
            play.see("What do you dream?", "> ")
            play.type("Wet footprints.")
        play.see("Press Enter to hide this again.", "> ")
        assert session.move == 1
        play.type()
    play.see("Eli is dead.", "Go to bed", "> ")
    return re.sub(r"\b(one|other)\b", "", play.in_the_open)


@pytest.mark.slow
def test_the_open_screen_is_the_same_whoever_has_the_roles(table):
    one = a_night(table, "one", "ana", "bo", "cy")
    assert one == a_night(table, "other", "cy", "dee", "ana")
    assert "eat" not in one.split()


@pytest.mark.slow
def test_a_channel_is_used_on_a_private_screen_while_the_keyboard_goes_round(table):
    session = table.store.new("hamlet", NAMES, name="job", seed=seed_for("ana", "bo", "cy"))
    for seat, value in ("ana", "eli"), ("bo", "eli"), ("cy", "Fog."):
        session.answer(seat, value)
    play = table.terminal("job", "--plain", *HAMLET)

    def go_round():
        for player in NAMES:
            play.see(f"Pass the keyboard to {player}", "> ")
            play.type()
            yield player, play.see("Press Enter to hide this again.", "> ")
            play.type()
        play.see("Go to bed", "> ")

    list(go_round())
    play.type("/pack")
    play.see("Everyone can see this screen.", "> ")
    play.type("/secrets")
    for name, screen in go_round():
        if name == "Ana":
            assert "You can talk unseen in “The pack”: /pack" in screen
            play.type("/pack The miller next.")
            play.see("Press Enter", "> ")
        elif name == "Bo":
            assert "The miller next." in screen
    assert "miller" not in play.in_the_open


def test_it_goes_round_even_if_only_bots_are_asked(table):
    table.store.new("hamlet", NAMES, name="job", seed=seed_for("ana", "bo", "cy"))
    table.store.open("job").say("dee", "Good night.")
    out = table.pipe(args=["job", "--bot", "ana", "--bot", "bo", "--bot", "cy"])
    assert re.findall(r"Pass the keyboard to (\w+)", out)[:2] == ["Dee", "Eli"]
    assert out.index("Pass the keyboard to Eli") < out.index(" is dead.")


def test_a_player_alone_is_asked_at_once_and_another_is_told_to_wait(table):
    table.store.new("hamlet", NAMES, name="job", seed=seed_for("ana", "bo", "cy"))
    assert "Play goes on unseen." in table.pipe(args=["job", "--as", "Dee"])
    out = table.pipe("/pack Eli?", "Eli", args=["job", "--as", "Ana"])
    assert "Ana's words are in “The pack”." in out
    assert [(move.kind, move.value) for move in table.moves()] == [
        ("talk", "Eli?"),
        ("answer", "eli"),
    ]


@pytest.mark.slow
def test_an_unseen_answer_that_comes_too_late_is_not_offered_to_the_story(table):
    session = table.store.new("hamlet", NAMES, name="job", seed=seed_for("ana", "bo", "cy"))
    play = table.terminal("job", "--plain", "--as", "Cy", *HAMLET)
    play.see("What do you dream?", "> ")
    play.press("Of a key")
    play.see("Of a key")
    session.make(requests.Tick(early=True))
    play.see("Go to bed", "> ")
    play.type()
    assert "Add it to the story" not in play.see("was not sent")
    assert [move.kind for move in table.moves()] == ["timeout"]
