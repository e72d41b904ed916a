"""An option's id, and a stored event, name a thing and never its place in a list."""

from pathlib import Path

import pytest

from tests.record.playing import PASSED, refused, results
from turntale.sessions import Store
from turntale.testing import Playtest


@pytest.fixture
def play():
    play = Playtest("freeform", 3)
    for name in "Goblin", "Troll", "Wolf":
        play.act("Ana", "character", name)
    return play


def offered(session, action):
    return next(each.prompt for each in session.status("Bo").actions if each.id == action)


def ids(session, action):
    prompt = offered(session, action)
    return {option.label: option.id for each in (prompt, *prompt.fields) for option in each.options}


def test_two_players_who_remove_the_goblin_leave_the_troll(play):
    goblin = ids(play.session, "remove")["Goblin"]
    play.act("Ana", "remove", goblin)
    with refused("invalid_value", "takes one of: Troll, About"):
        play.act("Bo", "remove", goblin)
    assert [block.title for block in play.view()] == ["Troll", "Wolf"]


def test_a_thing_is_removed_from_its_own_sheet_and_not_from_a_copy(play):
    for name in "Health", "Wits":
        play.act("Ana", "counter", {"name": name, "sheet": "Troll"})
    play.act("Ana", "character", {"name": "Ogre", "sheet": "Troll"})
    seen = ids(play.session, "remove")
    for label in "Goblin", "Health (Ogre)", "About (Troll)", "Wits (Troll)":
        play.act("Bo", "remove", seen[label])
    with refused("invalid_value"):
        play.act("Cy", "remove", seen["Wits (Troll)"])
    left = [label for label in ids(play.session, "remove") if "(" in label]
    assert left == ["Health (Troll)", "About (Wolf)", "About (Ogre)", "Wits (Ogre)"]


def test_a_new_counter_follows_its_character_through_removals_and_a_new_name(play):
    seen = ids(play.session, "counter")
    play.act("Ana", "remove", "Goblin")
    play.set("Ana", "Troll Name", "Grendel")
    play.act("Bo", "counter", {"name": "Health", "sheet": seen["Troll"]})
    with refused("invalid_value"):
        play.act("Bo", "counter", {"name": "Health", "sheet": seen["Goblin"]})
    counters = {play.read(each.name): len(each.counters) for each in play.state.characters}
    assert counters == {"Grendel": 1, "Wolf": 0}


def test_events_name_what_they_change(play):
    play.act("Bo", "counter", {"name": "Health", "sheet": "Troll"})
    play.act("Bo", "remove", "Health")
    assert play.events("added")[0]["page"] == "w3.1"
    assert play.events("removed") == [{"page": "w3.1", "thing": "w5.1"}]


def test_a_number_from_the_list_still_chooses_but_an_id_of_an_old_release_does_not(play):
    play.act("Bo", "counter", {"name": "Health", "sheet": 2})
    play.act("Bo", "remove", "1")
    with refused("invalid_value"):
        play.act("Bo", "remove", "p1")
    assert [len(each.counters) for each in play.state.characters] == [1, 0]


def test_a_vote_for_one_question_is_not_taken_for_the_next(play):
    play.act("Ana", "vote", {"question": "Which way?", "choice1": "North", "choice2": "South"})
    north = play.prompt("vote").options[0].id
    play.act("Ana", "reveal")
    play.act("Ana", "vote", {"question": "Who pays?", "choice1": "Bo", "choice2": "Cy"})
    with refused("invalid_value"):
        play.answer("Bo", "vote", north)
    assert offered(play.session, "reveal").facts == [("The question", "Who pays?")]


def test_an_action_on_the_deck_says_what_it_is_about(play):
    def facts():
        return [offered(play.session, each).facts for each in ("turn_up", "deal", "shuffle")]

    play.act("Ana", "turn_up")
    before = facts()
    play.act("Ana", "roll", "d6")
    assert facts() == before
    play.act("Ana", "turn_up")
    assert all(now != then for now, then in zip(facts(), before, strict=True))


def test_a_scene_that_was_stored_by_place_verifies_and_plays_on_by_id():
    """1.1.0 exported it in the middle of a vote."""
    lines = Path(__file__).with_name("scene_of_1.1.0.jsonl").read_text("utf-8").splitlines()
    session = Store(":memory:").import_archive(lines)
    assert session.status().problem is None
    seen = ids(session, "remove")
    assert [label for label in seen if "About" not in label] == [
        *("Doom", "Troll", "Loot (Troll)"),
        *("Ogre", "Mood (Ogre)", "Health (Ogre)"),
    ]
    session.act("Bo", "remove", seen["Troll"])
    session.act("Bo", "remove", seen["Health (Ogre)"])
    session.answer("Cy", "South", prompt="vote")
    assert "South: 2 (Ana, Cy). North: 1 (Bo)." in "".join(session.story(mechanics=True))
    assert list(ids(session, "remove")) == ["Doom", "Ogre", "About (Ogre)", "Mood (Ogre)"]
    assert results(session) == PASSED
