"""Each layout is recognised, and played as its designer meant."""

import pytest

from tests.plugins.cards import sheets
from tests.plugins.cards.sheets import (
    COLUMNS,
    MONSTER,
    PLAIN,
    SECRETS,
    SHUFFLED,
    TIMED,
    asked,
    go_on,
    offered,
    option,
    past_instructions,
    story,
    table,
    to_the_end,
)
from tests.record.playing import everything_shown, refused
from turntale import Refused
from turntale.testing import check

PHASES = COLUMNS + option("numberOfRounds", 2) + option("phaseHelpText", "Describe it.|Suffer it.")
GENERATOR = [*COLUMNS, [1, "", "", "A tower"], *option("upperText", "Tonight")]
SLOT_MACHINE = [*COLUMNS, [3, "Again", "Play once more."]]


def test_a_shuffled_game_plays_deck_0_in_order_and_then_each_deck_by_number(tmp_path):
    play = table(tmp_path, SHUFFLED)
    titles = to_the_end(play)
    assert titles[:2] == ["Welcome\n\nRead these in turn.", "Ready?\n\nThen go on."]
    assert sorted(titles[2:6]) == [f"What is at milestone {n}?" for n in range(1, 5)]
    assert sorted(titles[6:8]) == ["Where do you sleep?", "Who keeps watch?"]
    assert titles[8:] == ["Do you pay?"] * 2
    told = story(play)
    assert told.startswith("# The Toll Road")
    assert "## Morning\n\n*What is at milestone" in told
    assert "By Nobody" in told
    assert "Read these" not in told
    assert len({to_the_end(table(tmp_path, SHUFFLED, seed=n))[2] for n in range(8)}) > 1


def test_a_sheet_needs_no_header(tmp_path):
    bare, headed = table(tmp_path, SHUFFLED[4:]), table(tmp_path, SHUFFLED)
    assert sorted(to_the_end(bare)) == sorted(to_the_end(headed))


@pytest.mark.parametrize(
    ("options", "prompts"),
    [
        (option("cardsDrawnPerDeck", "3,1"), 4),
        (option("cardsDrawnPerDeck", 3.1), 4),
        ([["option", "cardsDrawnPerDeck", 0, 1, 1]], 1),
        (option("setLastCardLocation", 2), 2),
        (option("setLastCardLocation", "-2"), 4),
    ],
)
def test_options_shorten_the_game_and_the_last_card_still_comes(tmp_path, options, prompts):
    *titles, last = to_the_end(past_instructions(table(tmp_path, SHUFFLED + options, 1)))
    assert (len(titles), last) == (prompts, "Do you pay?")


def test_the_last_card_can_be_hidden_in_a_share_of_the_deck(tmp_path):
    rows = SHUFFLED + option("setLastCardLocation", "0,5")
    plays = [past_instructions(table(tmp_path, rows, 1, seed=n)) for n in range(20)]
    assert '"cut"' not in everything_shown(plays[0].session, "Ana")
    assert {len(to_the_end(play)) - 1 for play in plays} == {3, 4, 5, 6}


def test_players_jump_by_the_sheets_own_buttons(tmp_path):
    named = option("showNextDeckButton", "Next Act") + option("lastCardLabel", "Curtain")
    play = past_instructions(table(tmp_path, SHUFFLED + named))
    play.act("Bo", "Next Act")
    assert play.session.status().title == "Evening"
    play.act("Bo", "Curtain")
    assert asked(play).title == "Do you pay?"
    assert offered(play, "Bo")["ending"] == "End the game"


def test_the_ending_can_be_a_whole_deck(tmp_path):
    rows = [*SHUFFLED, [10, "The gate", "Do you run?"], *option("treatLastCardAsLastDeck", "TRUE")]
    play = table(tmp_path, rows + option("chapter-10-label", "Finale"))
    play.act("Ana", "ending")
    assert len(to_the_end(play)) == 2
    assert "## Finale" in story(play)


def test_a_back_shows_once_the_card_is_turned(tmp_path):
    rows = [[1, "", "Who?", "A ghost"], [1, "", "Who?", "A ghost"], *option("reversableCards", 1)]
    play = table(tmp_path, rows)
    assert "ghost" not in everything_shown(play.session, "Ana")
    play.act("Bo", "flip")
    assert [go_on(play), go_on(play)] == ["Who?\n\nA ghost", "Who?"]


def test_phases_draw_from_each_column_in_turn_without_repeats(tmp_path):
    play = past_instructions(table(tmp_path, PHASES))
    assert asked(play).help.startswith("Describe it.")
    *rounds, closing, credits = to_the_end(play)
    assert [title.partition(":")[0] for title in rounds] == ["Place", "Trouble"] * 2
    assert len(set(rounds)) == 4
    assert (closing, credits) == ("Home: What has changed?", "Credits\n\nThanks for playing.")
    assert "## Round 2" in story(play)
    assert "Thanks" not in story(play)


def test_a_slot_machine_has_a_card_for_each_entry_of_its_first_column(tmp_path):
    play = past_instructions(table(tmp_path, [*SLOT_MACHINE, [1, "", "", "A tower"]]))
    cards = [title.split("\n") for title in to_the_end(play)[:-3]]
    assert sorted(place for place, _ in cards) == ["A ford", "A mill", "A tower", "An inn"]
    assert {trouble for _, trouble in cards} == {"a flood", "a thief", "a fever"}


def test_a_generator_draws_one_part_again_and_goes_on_until_it_is_ended(tmp_path):
    play = past_instructions(table(tmp_path, GENERATOR))
    for _ in range(10):
        above, place, trouble = asked(play).title.split("\n")
        play.act(asked(play).seat, "again", "Trouble")
        now = go_on(play).split("\n")
        assert (now[:2], above) == ([above, place], "Tonight")
        assert now[2] != trouble
    play.act("Ana", "ending")
    assert asked(play).title == "Home: What has changed?"


def test_each_role_is_told_its_own_secret(tmp_path):
    play = table(tmp_path, SECRETS, 3)
    assert to_the_end(play) == ["Dinner is served.", "The lamp goes out."]
    seen = {who: everything_shown(play.session, who) for who in ("Ana", "Bo", "Cy", None)}
    assert [who for who in seen if "the spoon" in seen[who]] == ["Ana"]
    assert [who for who in seen if "saw a hand" in seen[who]] == ["Bo"]


def test_a_spare_role_goes_to_a_newcomer_or_to_whoever_takes_it(tmp_path):
    play = table(tmp_path, [*SECRETS, [3, "Dawn.", "Run.", "Hoot."]], 1)
    play.join("Bo")
    assert "saw a hand" in str(play.view("Bo"))
    play.leave("Bo")
    go_on(play)
    play.act("Ana", "role", "role2")
    go_on(play)
    assert "Owl: Hoot." in str(play.view("Ana"))
    assert "saw a hand" not in everything_shown(play.session, "Ana")
    play.join("Bo")
    assert play.view()[0].values == [("Fox", "Ana"), ("Owl", "Bo")]


def test_timed_texts_reach_their_roles_when_their_time_comes(tmp_path):
    play = table(tmp_path, TIMED)
    play.wait(1000)
    assert "engines" not in story(play)
    go_on(play)
    play.session.say("Bo", "Talking stops no clock.")
    play.wait(89)
    assert "engines" in story(play)
    assert "blinks" not in story(play, "Ana")
    play.wait(1)
    assert "blinks" in story(play, "Ana")
    play.wait(59)
    assert "coughs" not in story(play, "Bo")
    play.wait(1)
    assert "coughs" in story(play, "Bo")
    assert "blinks" not in everything_shown(play.session, "Bo")
    assert to_the_end(play) == ["End the game"]


def test_a_timed_sheet_needs_no_roles(tmp_path):
    play = table(tmp_path, [row[:2] for row in TIMED])
    go_on(play)
    play.wait(90)
    assert ("blinks" in story(play), "coughs" in story(play)) == (True, False)


def test_a_monsters_round_is_a_choice_and_then_two_questions(tmp_path):
    play = past_instructions(table(tmp_path, MONSTER))
    play.answer("Ana", "character", "diver")
    assert (asked(play).seat, asked(play).help) == ("player1", "A name will do.")
    assert [go_on(play), go_on(play)] == ["Who are you?", "What is down there?"]
    assert (asked(play).seat, asked(play).title) == ("player2", "What do you call it?")
    assert "The Diver: who saw it first" in story(play)
    assert "Mayor" not in story(play)


@pytest.mark.parametrize(
    ("rows", "candidates"),
    [
        (COLUMNS, ["phases", "slot_machine", "generator"]),
        ([["Order", "Text", "Cook"], [1, "Dinner.", "Salt it."]], ["shuffled", "secrets"]),
        (
            [
                ["Order", "Text", "Front of house", "Back of house"],
                *[[1, "Dusk.", "Run.", "Hide."]] * 2,
            ],
            ["shuffled", "secrets"],
        ),
        ([*COLUMNS, [1, "", "", "A tower"]], ["slot_machine", "generator"]),
        (
            [[1, "Dinner.", "Hide.", "Seek."], [2, "Dusk.", "Run.", "Wait."]],
            ["shuffled", "secrets"],
        ),
    ],
)
def test_an_uncertain_layout_is_asked_for_with_its_candidates(tmp_path, rows, candidates):
    with pytest.raises(Refused) as raised:
        table(tmp_path, rows)
    refusal = raised.value
    assert (refusal.code, refusal.field, refusal.candidates) == ("ambiguous", "layout", candidates)
    for layout in candidates:
        by_row = table(tmp_path, rows + option("layout", layout))
        assert asked(by_row).title == asked(table(tmp_path, rows, layout=layout)).title


def test_a_hex_map_is_refused_by_name(tmp_path):
    with refused("bad_file", "The hexmap layout is a hex map"):
        table(tmp_path, COLUMNS, layout="hexmap")
    with refused("bad_file", "The hexflower layout is a hex map"):
        table(tmp_path, COLUMNS + option("startingHex", 3))


def test_a_layout_that_the_sheet_cannot_have_says_what_it_lacks(tmp_path):
    with refused("bad_file", "entries from column D on"):
        table(tmp_path, SHUFFLED, layout="phases")


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "rows",
    [SHUFFLED, PHASES, SLOT_MACHINE, GENERATOR, SECRETS, TIMED, MONSTER, PLAIN],
    ids=["shuffled", "phases", "slots", "generator", "secrets", "timed", "monster", "plain"],
)
def test_each_layout_passes_the_checks(tmp_path, rows):
    check("cards", games=3, files={"game": sheets.saved(tmp_path, rows)})
