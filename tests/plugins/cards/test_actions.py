"""What each action is about, and what becomes of the rest of the table when it is taken."""

from pathlib import Path

import pytest

from tests.cli.runner import Cli
from tests.plugins.cards.sheets import (
    COLUMNS,
    MONSTER,
    PLAIN,
    SHUFFLED,
    asked,
    go_on,
    offered,
    option,
    past_instructions,
    saved,
    story,
    table,
    to_the_end,
)
from tests.record.playing import PASSED, everything_shown, refused, results
from turntale.sessions import Refused, Store, requests
from turntale.testing import Playtest

LEAVING = ["aside", "next_deck", "ending"]


@pytest.fixture
def play(tmp_path):
    return past_instructions(table(tmp_path, SHUFFLED, 3))


def form(play, seat, action):
    return next(each.prompt for each in play.session.status(seat).actions if each.id == action)


def told(play):
    return "\n".join(each.text for each in play.session.passages())


def test_a_follow_up_names_the_person_the_card_and_the_answer(play):
    for name, answer in ("Ana", "A heron."), ("Bo", "A gate."):
        card = go_on(play, answer)
        prompt = form(play, "Cy", "follow_up")
        assert prompt.title == f"Ask {name} about their last answer"
        assert prompt.facts == [("The card", card), (name, answer)]


def test_a_follow_up_does_not_land_on_whoever_has_answered_since(play):
    go_on(play, "A heron.")
    seen = play.session.status().move
    go_on(play, "A gate.")
    with pytest.raises(Refused, match="Ask Bo about"):
        play.session.make(requests.Act(as_="Cy", action="follow_up", value="Alive?", expect=seen))


@pytest.mark.parametrize("is_reply_open", [False, True])
@pytest.mark.parametrize("action", LEAVING)
def test_two_who_confirm_the_same_thing_leave_it_once(play, action, is_reply_open):
    go_on(play, "A heron.")
    if is_reply_open:
        play.act("Cy", "follow_up", "Alive?")
    seen = play.session.status().move
    play.session.make(requests.Act(as_="Bo", action=action, expect=seen))
    with pytest.raises(Refused):
        play.session.make(requests.Act(as_="Cy", action=action, expect=seen))
    assert play.session.status().move == seen + 1


def test_a_follow_up_is_not_disturbed_by_its_askers_own_answer(play):
    go_on(play, "A heron.")
    before = form(play, "Bo", "follow_up")
    go_on(play, "A gate.")
    assert form(play, "Bo", "follow_up") == before


def test_a_reply_stays_with_its_question_though_a_card_is_answered_between(play):
    go_on(play, "A heron.")
    play.act("Cy", "follow_up", "Alive?")
    go_on(play, "A gate.")
    play.act("Bo", "follow_up", "How tall?")
    second, first = reversed(play.prompts)
    assert first.facts[1] == ("Ana", "A heron.")
    play.session.answer("Ana", "As a man.", prompt=second.id)
    play.session.answer("Ana", "Stuffed.", prompt=first.id)
    thread = "**Cy:** Alive?\n\n**Ana:** Stuffed.\n\n**Bo:** How tall?\n\n**Ana:** As a man."
    assert f"A heron.\n\n{thread}\n\n*What is" in story(play)
    assert told(play).index("A gate.") < told(play).index("Stuffed.")


def test_an_earlier_answer_can_still_be_asked_about(play):
    go_on(play, "A heron.")
    go_on(play, "A gate.")
    play.act("Cy", "follow_up", {"question": "Alive?", "to": "Ana"})
    play.answer("Ana", "reply", "Stuffed.")
    assert "A heron.\n\n**Cy:** Alive?\n\n**Ana:** Stuffed.\n\n*What is" in story(play)
    play.act("Cy", "follow_up", {"question": "Locked?", "to": "Bo"})
    assert "A gate.\n\n**Cy:** Locked?" in story(play)


@pytest.mark.parametrize("sealed", ["", "yes"])
def test_a_follow_up_goes_under_one_of_everyones_answers_in_its_own_chapter(tmp_path, sealed):
    rows = [["text", "who answers", "private", "deck"], ["Who?", "everyone", sealed, "Dusk"]]
    play = table(tmp_path, [*rows, ["It rains.", "narrator", "", "Dawn"], ["Why?"]], 3)
    for name in "Ana", "Bo", "Cy":
        play.answer(name, "answer", f"{name}'s aunt.")
    play.act("Cy", "follow_up", {"question": "Which?", "to": "Ana"})
    play.answer("Ana", "reply", "Maud.")
    assert "Ana's aunt.\n\n**Cy:** Which?\n\n**Ana:** Maud.\n\n**Bo:** Bo's" in story(play)


def test_edits_and_strikes_leave_a_thread_in_its_place(play):
    go_on(play, "A heron.")
    play.act("Cy", "follow_up", "Alive?")
    question = play.session.status().move
    go_on(play, "A gate.")
    play.answer("Ana", "reply", "Stuffed.")
    for after, text in ("A gate.", "It creaks."), ("Stuffed.", "It stares."):
        play.session.make(requests.Edit(as_="Bo", after=after, text=text))
    play.session.strike(f"w{question}.1")
    assert "A heron.\n\n**Ana:** Stuffed.\n\n**Bo:** It stares.\n\n*What is" in story(play)
    assert "A gate.\n\n**Bo:** It creaks." in story(play)


def test_each_action_on_a_card_names_it(tmp_path):
    backs = [[1, "", "Who?", "A ghost"], [1, "", "Why?", "Spite"], *option("reversableCards", 1)]
    play = table(tmp_path, backs)
    for action in "pass", "aside", "flip", "ending":
        assert form(play, "Ana", action).facts == [("The card", asked(play).title)]
    play = past_instructions(table(tmp_path, COLUMNS, layout="generator"))
    play.act("Ana", "again", "Trouble")
    assert form(play, "Ana", "again").facts == [("The card", asked(play).title)]
    play = past_instructions(table(tmp_path, MONSTER))
    assert form(play, "Ana", "pass").facts == [("The choice of", "The Diver, The Mayor")]


@pytest.mark.parametrize("action", LEAVING)
def test_leaving_a_card_keeps_a_follow_up_open(play, action):
    go_on(play, "A heron.")
    play.act("Cy", "follow_up", "Alive?")
    card = asked(play).title
    play.act("Bo", action)
    assert [(each.seat, each.key) for each in play.prompts] == [("player1", "reply")]
    assert "aside" not in offered(play, "Cy")
    play.answer("Ana", "reply", "Stuffed.")
    assert card not in to_the_end(play)
    assert "A heron.\n\n**Cy:** Alive?\n\n**Ana:** Stuffed." in story(play)
    assert results(play.session) == PASSED


def test_a_reply_can_be_the_last_word_of_the_game(tmp_path):
    play = table(tmp_path, [["Who knocks?"], ["Who hides?"]])
    go_on(play)
    play.act("Bo", "follow_up", "Why?")
    go_on(play)
    assert list(offered(play, "Ana")) == ["follow_up"]
    play.answer("Ana", "reply", "For fun.")
    assert play.over
    play.session.undo()
    play.session.restart()
    assert play.over


@pytest.mark.parametrize("action", LEAVING)
def test_leaving_sealed_answers_is_warned_of_and_told(tmp_path, action):
    rows = [["text", "who answers", "private", "deck"], ["Do you run?", "everyone", "yes", "A"]]
    play = table(tmp_path, [*rows, ["Who?", "", "", "B"], ["Why?", "", "", "C"]])
    play.answer("Ana", "answer", "Like a hare.")
    assert "already sealed will never be shown" in form(play, "Bo", action).warning
    play.act("Bo", action)
    assert "Any sealed answers stay unread." in told(play)
    assert "hare" not in everything_shown(play.session, "Bo")


@pytest.mark.parametrize("action", LEAVING)
def test_only_its_player_leaves_a_private_card(tmp_path, action):
    play = past_instructions(table(tmp_path, [*PLAIN, ["", "Why?", "", "Noon"]]))
    card = asked(play).title
    with refused("not_available"):
        play.act("Bo", action)
    assert form(play, "Ana", action).facts == [("The card", card)]
    play.act("Ana", action)
    assert card.partition(": ")[2] not in everything_shown(play.session, "Bo")


def test_a_private_card_is_not_shown_to_the_next_player_when_its_own_leaves(tmp_path):
    play = table(tmp_path, [PLAIN[0], ["", "Who?", "anyone", "Dusk"], *PLAIN[3:]], 3)
    play.answer("Bo", "answer", "A heron.")
    card = asked(play).title
    play.act("Cy", "follow_up", "Alive?")
    play.leave("Ana")
    assert card.partition(": ")[2] not in everything_shown(play.session, "Bo")


def test_a_jump_says_what_it_skips():
    play = Playtest("cards", 3)
    play.answer("Ana", "next")
    assert form(play, "Bo", "next_deck").title == "Skip the rest of “The last evening”"
    skipped = "the rest of “The last evening”, and then “The rounds”, “After dark” and “Seven"
    assert form(play, "Bo", "ending").warning.startswith(f"This skips {skipped}")
    play.act("Bo", "ending")
    assert f"Bo skips to the end, past {skipped}" in told(play)
    assert form(play, "Bo", "ending").warning.startswith("This ends the game, and skips the rest")


def test_a_long_list_of_skipped_chapters_is_cut_short(tmp_path):
    play = table(tmp_path, [["deck", "text"], *([n, "Who?"] for n in range(1, 11))])
    skipped = "“Part 1”, and then “Part 2”, “Part 3”, 5 more chapters and “Part 9”."
    assert form(play, "Bo", "ending").warning.endswith(skipped)


def one_each(tmp_path, cards, players):
    rows = [["text", "how many", "deck"], *([f"Who is {n}?", "1 each", "Dusk"] for n in cards)]
    return table(tmp_path, [*rows, ["Why?", "", "Dawn"]], players)


def test_one_each_reaches_everyone_though_cards_are_passed(tmp_path):
    play, answered = one_each(tmp_path, range(12), 8), []
    go_on(play)
    play.act("player2", "pass", "player1")
    while asked(play).title != "Why?":
        answered.append(asked(play).seat)
        go_on(play)
    assert answered == [f"player{n}" for n in range(1, 9)]
    assert "run out" not in told(play)


@pytest.mark.parametrize(
    ("cards", "set_aside", "without"), [(1, 0, "Bo and Cy"), (2, 0, "Cy"), (3, 1, "Cy")]
)
def test_one_each_says_who_is_left_without(tmp_path, cards, set_aside, without):
    play = one_each(tmp_path, range(cards), 3)
    for _ in range(set_aside):
        play.act("Ana", "aside")
    to_the_end(play)
    why = f"“Dusk” has run out of cards before everyone has had 1. None is left for {without}."
    assert told(play).count(why) == 1


def test_a_second_count_in_one_deck_is_pointed_out(tmp_path):
    sheet = saved(tmp_path, [["text", "how many"], ["Who?", "1 each"], ["Why?", 1]])
    notes = Cli(tmp_path / "store.db").ok("plugin", "check", sheet, "--games", 1)["notes"]
    assert notes[0].startswith("Row 3, column B: “1” is for the whole deck")


@pytest.mark.parametrize(
    ("text", "has_box"),
    [
        ("What is your ship called?", True),
        ("You are sailors. Name your ship.", True),
        ("As a group, choose a port.", True),
        ("You should all agree on a tone.", True),
        ("Each card has a name. Take turns.", False),
    ],
)
def test_an_instruction_that_asks_for_something_has_a_box(tmp_path, text, has_box):
    play = table(tmp_path, [[0, "Before", text], *SHUFFLED[7:]])
    assert asked(play).kind == ("narration" if has_box else "confirm")
    play.answer("Bo", "next")
    assert text not in story(play)


def test_what_is_written_for_an_instruction_enters_the_story_and_costs_no_turn(tmp_path):
    play = table(tmp_path, [[0, "", "Name your ship."], *SHUFFLED[7:]])
    play.answer("Ana", "answer", "The Heron.")
    assert "*Name your ship.*\n\n**Ana:** The Heron." in story(play)
    assert asked(play).seat == "player1"


def test_a_turn_that_was_begun_under_the_last_release_finishes():
    """Cy has set aside Bo's private card, which dropped a follow-up, and another is open."""
    with Store(":memory:") as store:
        archive = Path(__file__).with_name("begun_in_1.1.0.jsonl").read_text("utf-8")
        store.import_archive(archive.splitlines())
        session = store.open("old")
        session.answer("Ana", "As ash.", prompt="reply")
        while not session.status().over:
            session.play_on()
        assert results(session) == PASSED
