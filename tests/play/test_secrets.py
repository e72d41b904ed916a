"""What one player must not see of another's, at a real terminal."""

import pytest

from tests.cli.runner import Cli
from tests.play.table import CTRL_U, CTRL_Y, ENTER_OTHER_SCREEN, LEAVE_OTHER_SCREEN, UP
from tests.record import manor
from tests.rules.tiny import tiny
from turntale import Narration
from turntale.sessions import Catalog


def hand(session, player):
    return [item.text for item in session.status(player).view[-1].items]


@pytest.mark.slow
def test_a_sealed_answer_is_not_shown_quoted_recalled_or_pasted_back(table):
    table.new("planned")
    play = table.terminal()
    play.asked("It is sealed")
    play.type("987654")
    play.asked("That will not do.")
    play.press("87654" + CTRL_U)
    play.type("76543")
    play.asked("Ana's answer is sealed.", "Claim your share")
    play.press("/ooc " + CTRL_Y + UP)
    play.type("who is next?")
    play.asked("outside the story")
    play.type("/log")
    play.asked("(sealed)")
    play.type("/quit")
    assert play.finish() == 0
    assert "654" not in play.raw
    assert [move.value for move in table.moves()] == [76543, "who is next?"]


@pytest.mark.slow
@pytest.mark.parametrize(("args", "term"), [(["--plain"], "xterm"), ([], "dumb")])
def test_a_sealed_answer_is_unseen_without_the_line_editor_too(table, args, term):
    table.new("planned")
    play = table.terminal("job", *args, TERM=term)
    play.see("It is sealed", "Ana > ")
    play.type("76543")
    play.see("Ana's answer is sealed.", "Bo > ")
    assert "76543" not in play.raw
    assert "\x1b" not in play.raw
    assert table.moves()[0].value == 76543


def test_a_sealed_answer_from_a_pipe_is_not_echoed(table):
    table.new("planned")
    assert "76543" not in table.pipe("Bo: 76543", "/log", "/story")
    assert (table.moves()[0].player, table.moves()[0].value) == ("Bo", 76543)


@pytest.mark.slow
def test_the_rules_refuse_a_sealed_answer_behind_the_curtain(table):
    table.new("planned").answer("Ana", 76543)
    play = table.terminal()
    play.asked("It is sealed")
    play.type("76543")
    play.asked("The rules turn that answer down.", "Pass the keyboard to Bo.")
    play.type()
    play.asked("76543 is taken.")
    assert "76543" not in play.in_the_open


@pytest.mark.slow
def test_hands_and_private_questions_come_behind_the_passing_of_the_keyboard(table):
    session = table.new(game="campfire")
    anas, bos = hand(session, "Ana"), hand(session, "Bo")
    play = table.terminal()
    play.asked("Pass the keyboard to Bo.")
    play.type()
    shown_to_bo = play.asked(ENTER_OTHER_SCREEN, "hide this again")
    play.type()
    play.asked(LEAVE_OTHER_SCREEN, "Pass the keyboard to Ana.")
    play.type()
    shown_to_ana = play.asked("Play a card")
    play.type("1")
    play.asked("hide this again")
    play.type()
    play.asked("Answer as your traveller.")
    play.type("/sheet")
    play.asked("Cards held")
    assert [card in shown_to_bo for card in bos + anas] == [True, True, False, False]
    assert [card in shown_to_ana for card in anas + bos] == [True, True, False, False]
    assert [card in play.in_the_open for card in anas + bos] == [True, False, False, False]


@pytest.mark.slow
def test_a_private_action_leaves_nothing_in_the_open_even_when_play_is_cut_short(table):
    table.new("marked")
    play = table.terminal()
    play.asked("How does it go?")
    play.type("/actions Bo")
    play.asked("Pass the keyboard to Bo.")
    play.type()
    play.asked("Hide something")
    play.type("hide")
    play.asked("What do you hide?")
    play.type("the emerald")
    play.asked("You have hidden the emerald.", "hide this again")
    play.type("/quit")
    assert play.finish() == 0
    assert LEAVE_OTHER_SCREEN in play.raw
    assert "emerald" not in play.in_the_open
    assert "Hide something" not in play.in_the_open


def test_one_seat_alone_sees_its_own_secrets_and_no_others_with_no_passing(table):
    session = table.new(game="campfire")
    out = table.pipe("/sheet", "/log", "/secrets Ana", args=["job", "--as", "Bo"])
    cards = hand(session, "Bo") + hand(session, "Ana")
    assert [card in out for card in cards] == [True, True, False, False]
    assert "Pass the keyboard" not in out
    assert "Ana is not playing at this keyboard." in out


def test_a_story_saved_at_a_shared_keyboard_holds_no_secret(table):
    table.new("marked").act("Bo", "stash", "the emerald")
    assert "You have hidden the emerald." in table.pipe("/save")
    assert "emerald" not in (table.folder / "job.md").read_text()


def test_the_last_sealed_passage_is_shown_once_it_is_revealed(tmp_path):
    async def vows(table):
        for vow in (await table.sealed(["a", "b"], Narration("vow", "Your vow"))).values():
            table.tell(vow)

    cli = Cli(tmp_path / "vows.db", Catalog([tiny(vows)]))
    out = cli(
        "play", "tiny", "--player=A", "--player=B", "--player=C", stdin="Never.\nAlways.\n"
    ).out
    assert "› A: Never.\n› B: Always.\n" in out


@pytest.mark.parametrize("hunts", [True, False])
def test_undo_asks_the_same_whatever_was_rolled_in_secret(tmp_path, hunts):
    cli = Cli(tmp_path / "store.db", Catalog([manor.GAME]))
    cli.ok("new", "manor", "--name=manor", "--player=Ana", "--player=Bo", "--player=Cy")
    cli.ok("answer", "manor", str(hunts), "--as=Ana")
    said = " ".join(cli("play", "manor", "--as=Bo", stdin="/undo\ny\n").out.split())
    assert "This table has secrets" in said
    assert "a draw in move" not in said
    assert cli("log", "manor", "--json").lines[-1]["undoes"] == [2]


@pytest.mark.slow
@pytest.mark.parametrize("slip", ["/set Col = 1", "/set Col", "/secret_roll 2d6+Col"])
def test_a_refusal_that_names_a_secret_waits_for_the_private_screen(table, slip):
    table.new(game="freeform").act("Ana", "secret_counter", "Quicksilver 2")
    play = table.terminal()
    play.asked("Pass the keyboard to Ana")
    play.type()
    play.asked("hide this again")
    play.type()
    play.asked()
    seen = len(play.raw)
    play.type(f"Ana: {slip}")
    play.asked("Only Ana is told why", "Pass the keyboard to Ana")
    assert "Quicksilver" not in play.raw[seen:]
    play.type()
    play.asked("Quicksilver")
