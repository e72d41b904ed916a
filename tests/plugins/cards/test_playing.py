"""What players can do with a card, and with what lies beside the cards."""

import json

import pytest

from tests.plugins.cards.sheets import (
    PLAIN,
    SHUFFLED,
    asked,
    extension,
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
from turntale.sessions import Store
from turntale.testing import Playtest, check


@pytest.fixture
def play(tmp_path):
    return past_instructions(table(tmp_path, SHUFFLED, 3))


def test_anyone_taps_an_instruction_and_it_costs_nobody_a_turn(tmp_path):
    play = table(tmp_path, SHUFFLED)
    play.answer("Bo", "next")
    play.session.undo()
    play.answer("Bo", "next")
    play.answer("Bo", "next")
    assert asked(play).seat == "player1"


def test_the_log_names_a_long_card_by_its_first_line():
    with Store(":memory:") as store:
        session = store.new("cards", ["Ana", "Bo"])
        (entry,) = session.log(since=session.answer("Ana", True) - 1)
    assert entry.text == "Ana answers “How to play …”: yes"


def test_a_card_is_passed_on_and_play_goes_on_from_there(play):
    card = asked(play).title
    with refused("not_available"):
        play.act("Bo", "pass", "Cy")
    play.act("Ana", "pass", "Bo")
    assert (asked(play).seat, go_on(play, "A heron.")) == ("player2", card)
    assert asked(play).seat == "player3"
    assert f"*{card}*\n\n**Bo:** A heron." in story(play)


def test_a_card_that_is_set_aside_is_replaced_and_leaves_no_trace(play):
    card = asked(play).title
    play.act("Cy", "aside")
    assert asked(play).seat == "player1"
    assert len([title for title in to_the_end(play) if "milestone" in title]) == 3
    assert card not in story(play)


def test_a_follow_up_comes_straight_after_its_answer(play):
    go_on(play, "A heron.")
    assert "follow_up" not in offered(play, "Ana")
    play.act("Cy", "follow_up", "Alive?")
    play.answer("Ana", "reply", "Stuffed.")
    go_on(play)
    assert "A heron.\n\n**Cy:** Alive?\n\n**Ana:** Stuffed.\n\n*What is" in story(play)


def test_a_restart_keeps_the_card_and_a_skip_moves_on(play):
    card = asked(play).title
    play.session.restart()
    assert (asked(play).seat, asked(play).title) == ("player1", card)
    play.session.restart(skip=True)
    assert asked(play).seat == "player2"
    assert card not in to_the_end(play)


def test_the_card_of_someone_who_leaves_goes_to_the_next_and_a_newcomer_gets_a_turn(play):
    card = asked(play).title
    play.join("Dee")
    play.leave("Ana")
    assert (asked(play).seat, go_on(play)) == ("player2", card)
    go_on(play)
    assert asked(play).seat == "player4"
    assert results(play.session) == PASSED


def test_a_private_card_and_its_answer_stay_private_until_revealed(tmp_path):
    play = past_instructions(table(tmp_path, PLAIN))
    card = go_on(play, "A marzipan pig.")
    for viewer in "Bo", None:
        seen = everything_shown(play.session, viewer)
        assert "marzipan" not in seen
        assert card.partition(": ")[2] not in seen
    assert "marzipan" in str(play.view("Ana"))
    play.act("Ana", "reveal", 1)
    assert f"Ana reveals a secret. {card}" in story(play)
    assert story(play).count("A marzipan pig.") == 1


@pytest.mark.parametrize("players", [1, 2, 3])
def test_a_deck_can_have_so_many_cards_for_each_player(tmp_path, players):
    play = table(tmp_path, PLAIN, players)
    assert len(to_the_end(play)) == 1 + players + 1 + players
    assert "The gate shuts." in story(play)
    assert "Take turns" not in story(play)


def test_nobody_loses_their_card_because_another_has_left(tmp_path):
    play = past_instructions(table(tmp_path, PLAIN, 3))
    go_on(play)
    play.leave("Ana")
    go_on(play)
    assert (asked(play).seat, asked(play).secret) == ("player3", "private")


def test_private_answers_from_everyone_are_shown_together(tmp_path):
    play = table(tmp_path, PLAIN)
    play.act("Ana", "ending")
    play.answer("Bo", "answer", "The coast.")
    play.answer("Ana", "answer", "Like a hare.")
    assert "hare" not in everything_shown(play.session, "Bo")
    play.answer("Bo", "answer", "Never.")
    assert "**Ana:** Like a hare.\n\n**Bo:** Never." in story(play)


def test_editing_the_file_changes_no_session_that_has_begun(tmp_path):
    path = saved(tmp_path, [["Who knocks?"], ["Who hides?"]])
    play = Playtest("cards", files={"game": path})
    saved(tmp_path, [["Something else?"]], path.name)
    assert sorted(to_the_end(play)) == ["Who hides?", "Who knocks?"]


EXTENSIONS = [
    *extension("plusMinus", json.dumps([{"name": "Food", "value": 3}])),
    *extension("plusMinusFirstVisible", 2),
    *extension("editableList", "Rope, Lamp"),
    *extension("editableListTitle", "Pack"),
    *extension("multiEditableLists", "[{“name”: “Allies”, “value”: [“Ira”]}]"),
    *extension("journalEntries", "[]"),
    *extension("playerTurnOrder", "{}"),
    *extension("playerTurnOrderHeader", "Heroes"),
    *extension("staticBoxContent", "<b>Be kind.</b>"),
    *extension("diceRoller", "1"),
    *extension("coinflip", "sun,moon"),
    *extension("standardDeck", json.dumps({"fullDeck": ["Tower", "Tower"]})),
    *extension("interrupt-1-label", "Storm"),
    *extension("interrupt-1-text", "What blows away?"),
    *option("modalOneLabel", "Names"),
    *option("modalOneText", "Ilse, Bram"),
]


def test_counters_lists_and_texts_lie_on_the_table(tmp_path):
    play = table(tmp_path, SHUFFLED + EXTENSIONS)
    titles = ["Heroes", "Pack", "Allies", "Journal", "To keep in mind", "Names"]
    assert [block.title for block in play.view()] == titles
    past_instructions(play)
    play.set("Bo", "Food", remove=4)
    play.set("Bo", "Pack", remove="rope")
    play.set("Ana", "Heroes", add="Old Marrow")
    assert asked(play).facts == [("Heroes", "Old Marrow")]
    to_the_end(play)
    assert "- **Food:** -1" in story(play)
    assert "### Pack\n\n- Lamp\n\n### Allies\n\n- Ira" in story(play)


def test_dice_a_coin_a_deck_and_interrupts_are_there_only_if_the_sheet_has_them(tmp_path, play):
    extra = {"roll", "secret_roll", "coin", "draw", "call_up"}
    assert not extra & offered(play, "Ana").keys()
    play = table(tmp_path, SHUFFLED + EXTENSIONS)
    assert extra <= offered(play, "Ana").keys()
    play.act("Ana", "coin")
    assert list(play.session.passages())[-1].text.endswith(("sun.", "moon."))
    play.act("Ana", "draw", 2)
    assert "Tower" not in everything_shown(play.session, "Bo")
    assert "draw" not in offered(play, "Bo")
    play.act("Bo", "call_up", "storm")
    play.answer("Bo", "response", "The map.")
    assert "*What blows away?*\n\n**Bo:** The map." in story(play)


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_the_extensions_pass_the_checks(tmp_path):
    check("cards", games=3, files={"game": saved(tmp_path, SHUFFLED + EXTENSIONS)})


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_the_default_game_passes_the_checks_at_every_size_of_table():
    check("cards", games=8)


@pytest.mark.parametrize("players", [1, 8])
def test_the_default_game_has_cards_enough_for_any_table(players):
    play = Playtest("cards", players)
    assert len(to_the_end(play)) == 2 + 9 * players
    assert story(play).startswith("# High Water")
