"""A blank table: scenes, turns, dice, cards, sheets and sealed questions."""

import pytest

from tests.cli.runner import Cli
from tests.record.playing import PASSED, everything_shown, refused, results
from turntale.testing import Playtest, check


@pytest.fixture
def play():
    return Playtest("freeform", 3)


def story(play, seat=None):
    return "".join(play.session.story(seat))


def awaited(play):
    return [(each.seat[-1], each.key) for each in play.prompts]


def last_line(play, seat=None):
    return [each for each in play.session.passages(seat) if each.kind != "heading"][-1].text


def test_scenes_are_chapters_and_characters_have_voices(play):
    play.act("Ana", "character", "Kira")
    play.act("Bo", "scene", "The ford")
    play.session.say("Kira", "I will not turn back.")
    with refused("wrong_seat"):
        play.session.say("Bo", "Yes, I will.", voice="Kira")
    play.act("Cy", "end")
    assert "## The ford\n\n**Kira (Ana):** I will not turn back.\n\n*The end.*" in story(play)


def test_a_turn_order_goes_round_and_survives_what_comes_between(play):
    play.act("Ana", "order", "Cy, Ana")
    play.answer("Cy", "turn", "I knock.")
    play.act("Bo", "scene", "Inside")
    play.act("Bo", "ask", "Well?")
    play.act("Bo", "reveal")
    play.session.restart()
    assert awaited(play) == [("1", "turn")]
    play.join("Dee")
    play.session.restart(skip=True)
    play.leave("Bo")
    assert awaited(play) == [("4", "turn")]
    play.answer("Dee", "turn", None)
    assert awaited(play) == [("3", "turn")]
    play.act("Ana", "order", "none")
    assert awaited(play) == [(n, "take_turns") for n in "134"]
    play.answer("Cy", "take_turns")
    assert awaited(play) == [("3", "turn")]
    assert results(play.session) == PASSED


def test_dice_are_open_or_secret_and_can_be_real():
    play = Playtest("freeform", 2, dice="manual")
    play.act("Ana", "roll", "2d6+1")
    play.roll(3, 4)
    assert last_line(play).endswith("2d6+1 = 8.")
    play.act("Ana", "secret_roll", {"dice": "d1000", "why": "the ambush"})
    play.roll(777)
    assert last_line(play, "Ana").endswith("d1000 = 777.")
    seen = everything_shown(play.session, "Bo")
    assert not any(secret in seen for secret in ("d1000", "ambush", "[777]"))
    with refused("invalid_value", "cannot be rolled"):
        play.act("Ana", "roll", "banana")


def test_a_roll_that_a_new_scene_drops_is_said_to_be_dropped():
    play = Playtest("freeform", 2, dice="manual")
    play.act("Bo", "roll", "d6+2, 2d10")
    play.roll(4)
    assert play.prompt("roll").title == "Roll 2d10"
    play.act("Ana", "scene", "Later")
    assert last_line(play) == "An action of Bo's was half played, and is dropped."


def test_the_story_lists_a_players_characters_and_keeps_the_tables_clocks_off_their_sheets(play):
    for name in "Kira", "Odo":
        play.act("Ana", "character", {"name": name, "text": "A scout"})
    play.act("Ana", "clock", "Doom")
    assert "Ana, Player 1 (Kira, Odo)" in story(play)
    assert "## The sheets\n\n- **Doom:** 0 of 6" in story(play)


def test_a_hand_is_private_until_a_card_is_played(play):
    play.act("Ana", "draw", 3)
    kept, given, played = play.state.deck.hand("player1")
    play.act("Ana", "give", {"card": given, "to": "Bo"})
    play.act("Ana", "play", played)
    seen = {who: everything_shown(play.session, who) for who in ("Ana", "Bo", "Cy")}
    knowing = [[who for who in seen if card in seen[who]] for card in (kept, given, played)]
    assert knowing == [["Ana"], ["Ana", "Bo"], ["Ana", "Bo", "Cy"]]
    play.act("Cy", "shuffle")
    play.act("Cy", "deal", 13)
    assert ("In the deck", "11") in play.view()[0].values


def test_jokers_are_an_option():
    play = Playtest("freeform", 1, options={"jokers": 2})
    for count in 13, 13, 13, 13, 2:
        play.act("Ana", "draw", count)
    assert len(set(play.state.deck.hand("player1"))) == 54
    with refused("not_available"):
        play.act("Ana", "turn_up")


def test_sheets_are_made_copied_changed_and_removed(play):
    play.act("Ana", "character", {"name": "Kira", "text": "A scout"})
    play.act("Ana", "counter", {"name": "Health", "number": 5, "sheet": "Kira"})
    play.act("Ana", "list", {"name": "Vows", "sheet": "Kira"})
    play.act("Bo", "character", {"name": "Odo", "sheet": "Kira"})
    play.act("Cy", "clock", {"name": "The thaw", "number": 2})
    play.act("Cy", "note", {"name": "Weather", "text": "Sleet"})
    play.set("Bo", "Health", remove=2)
    play.set("Cy", "Kira Health", remove=1)
    play.set("Ana", "Vows", add="Find my sister")
    play.set("Ana", "thaw", add=2)
    with refused("invalid_value", "from 0 to 2"):
        play.set("Ana", "thaw", add=1)
    assert [each.counters[0].value for each in play.state.characters] == [4, -2]
    play.act("Ana", "remove", "Weather")
    play.act("Ana", "remove", "Odo")
    assert [block.title for block in play.view()] == ["Kira", "The thaw"]
    play.session.undo()
    assert [block.title for block in play.view()] == ["Kira", "Odo", "The thaw"]
    assert "Find my sister" in story(play)


def test_sealed_answers_are_shown_together_and_block_no_dice(play):
    play.act("Ana", "ask", "What do you fear?")
    play.answer("Ana", "sealed", "Moths.")
    play.act("Ana", "roll", "d6")
    with refused("against_rules", "A sealed question is open"):
        play.act("Bo", "scene", "Later")
    play.answer("Bo", "sealed", "Ana.")
    assert "Moths" not in everything_shown(play.session, "Cy")
    play.leave("Cy")
    assert "in secret: What do you fear?\n\n**Ana:** Moths.\n\n**Bo:** Ana." in story(play)


def test_a_vote_is_tallied_even_if_someone_never_answers(play):
    play.act("Ana", "vote", {"question": "Which way?", "choice1": "North", "choice3": "South"})
    play.answer("Ana", "vote", "south")
    play.answer("Bo", "vote", 2)
    play.act("Bo", "reveal")
    assert last_line(play).endswith("South: 2 (Ana, Bo).")
    assert awaited(play) == [(n, "take_turns") for n in "123"]


def test_a_skip_drops_a_sealed_question(play):
    play.act("Ana", "vote", "Go on?")
    play.session.restart(skip=True)
    play.act("Ana", "scene", "Later")
    assert "reveal" not in [each.id for each in play.session.status("Ana").actions]


@pytest.mark.slow
def test_actions_are_commands_and_a_shared_screen_shows_no_hand(tmp_path):
    cli = Cli(tmp_path / "store.db")
    cli.ok("new", "freeform", "--name=it", "--player=Ana", "--player=Bo", "--seed=1")
    lines = ["Bo: /scene The vault", "Bo: The door is already open.", "/roll d20", "Ana", "/story"]
    out = cli("play", "it", stdin="\n".join(lines)).out
    assert "This game also has: /roll /secret_roll /oracle" in out
    assert "Ana rolls" in out
    assert "Bo: The door is already open." in out.partition("the story so far")[2]
    lines = ["Ana: /character Kira", "Kira: /counter Wits", "Bo: /set Wits = 3", "/story"]
    out = cli("play", "it", stdin="\n".join(lines)).out
    assert "Bo sets Wits to 3" in out
    assert "/counter" not in out.partition("the story so far")[2]
    cli.ok("act", "it", "draw", 2, "--as=Ana")
    for _ in range(8):
        cli.ok("say", "it", "Time passes.", "--as=Bo")
    out = cli("play", "it", stdin="Ana: /play nonsense").out
    assert "Pass the keyboard to Ana" in out
    in_the_open = out.partition("Pass the keyboard to Ana")[0]
    assert not any(suit in in_the_open for suit in ("clubs", "diamonds", "hearts", "spades"))


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_it_passes_the_checks():
    check("freeform", games=3)
