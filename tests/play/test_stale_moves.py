"""What `play` showed is what a move is about. If that changes, the words are kept to send again."""

import pytest

from turntale.sessions import requests

pytestmark = pytest.mark.slow

REFUSED = "Look,"


@pytest.fixture
def session(table):
    """A blank table with two counters."""
    session = table.new(game="freeform")
    for name in "Goblin", "Troll":
        session.act("Bo", "counter", {"name": name})
    return session


def open_with(start, command, question):
    play = start()
    play.ready("Write what happens next.")
    play.type(command)
    play.ready(question)
    return play


def test_an_answer_is_about_the_question_that_it_was_begun_at(table, start):
    session = table.store.new("mymf", ["Ana", "Bo", "Cy"], name="job", seed=1)
    while session.status().prompts[0].key != "truth":
        session.auto(session.status().prompts[0].seat)
    for _ in range(6):
        session.auto(session.status().prompts[0].seat)
    play = start()
    play.ready("(4 of 5)")
    play.press("Fears the sea.")
    play.see("sea.")
    head = session.act("Bo", "describe", {"character": "king2", "name": "Nives"})
    play.ready("Give Nives a Truth")
    play.type()
    play.ready(REFUSED, "Enter keeps “Fears the sea.”")
    assert session.move == head
    play.type()
    play.ready("Waiting for Bo")
    assert table.moves()[-1].value == "Fears the sea."


def test_an_action_does_not_land_on_another_option(table, session, start):
    play = open_with(start, "/remove", "Troll")
    head = session.act("Bo", "remove", "Goblin")
    play.ready("Goblin")
    play.type("1")
    assert "Enter keeps" not in play.ready("“Goblin” has been removed", "Troll")
    assert session.move == head


def test_a_value_on_a_sheet_replaces_only_the_one_that_was_shown(table, session, start):
    play = open_with(start, "/set Troll", "Now: 0")
    session.make(requests.Set(as_="Bo", name="Troll", value=5))
    play.ready("Troll")
    play.type("3")
    play.ready(REFUSED, "Now: 5", "Enter keeps “3”")
    play.type()
    play.ready("Troll")
    assert (table.moves()[-1].player, table.moves()[-1].value) == ("Ana", 3)


def test_a_title_replaces_only_the_one_that_was_there(table, session, start):
    play = open_with(start, "/edit title", "Title the story")
    session.make(requests.Edit(as_="Bo", title="Bridges"))
    play.type("Tolls")
    play.ready("Bridges", REFUSED, "Enter keeps “Tolls”")
    play.type()
    play.ready("Write what happens next.")
    assert "Tolls" in next(iter(session.story()))


def test_a_whole_command_that_is_stale_is_offered_again(table, session, start):
    play = start()
    play.ready("Write what happens next.")
    play.press("/set Troll = 3")
    play.see("3")
    head = session.make(requests.Set(as_="Bo", name="Troll", value=5))
    play.ready("Troll")
    play.type()
    play.ready(REFUSED, "Send yours again?")
    assert session.move == head
    play.type("yes")
    play.ready("Write what happens next.")
    assert (table.moves()[-1].player, table.moves()[-1].value) == ("Ana", 3)


def amending(table, session, text="The bridge is out."):
    said = session.say("Ana", text)
    play = table.terminal("job", "--as", "Ana")
    play.asked("Write what happens next.")
    play.type(f"/amend w{said}.1")
    play.asked("What should it say?")
    return play, said


def test_a_correction_that_is_stale_keeps_its_words(table, session):
    play, said = amending(table, session)
    session.make(requests.Amend(as_="Bo", words=f"w{said}.1", text="The bridge stands."))
    play.type(" Swim.")
    play.asked(REFUSED, "It says: The bridge stands.")
    play.type()
    play.asked("Write what happens next.")
    assert table.moves()[-1].value == "The bridge is out. Swim."


@pytest.mark.parametrize("keys", ["/back", " /canc", "\x7f\x7f/back", " Swim. /cancel"])
def test_a_command_at_a_prefilled_line_is_no_part_of_the_text(table, session, keys):
    play, said = amending(table, session)
    play.type(keys)
    play.asked("Write what happens next.")
    assert session.move == said


@pytest.mark.parametrize("text", ["We stay", "/me waves"])
def test_a_slash_within_prefilled_words_is_only_a_slash(table, session, text):
    play, _ = amending(table, session, text)
    play.type(", or pause/resume.")
    play.asked("Write what happens next.")
    assert table.moves()[-1].value == f"{text}, or pause/resume."
