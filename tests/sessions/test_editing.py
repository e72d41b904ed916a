"""The table edits its story, and never its play."""

import pytest

from tests.record.playing import refused
from tests.rules.tiny import tiny
from turntale import Narration, Phase
from turntale.sessions import Catalog, Store, requests


async def act(table, seat):
    await table.ask(seat, Narration("tell", "Tell"))
    table.tell(f"The clock strikes {table.turn}.")


async def plot(table):
    plan = await table.ask("a", Narration("plan", "Your plan"), private=True)
    table.tell("The key is under the mat.", to="a")
    table.tell(f"The plan is {plan}")
    table.tell(f"It is still {plan}")
    await table.ask("b", Narration("wait", "Wait"))


GAME = tiny(Phase(act, each=["a", "b"], title=lambda _, seat: f"Act {seat}"), plot)


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "store.db", catalog=Catalog([GAME])) as store:
        yield store


@pytest.fixture
def session(store):
    session = store.new(GAME.id, ["Ana", "Bo", "Cy"])
    session.answer("Ana", "A knock.")
    session.answer("Bo", "No answer.")
    return session


def edit(session, who="Ana", **how):
    return session.make(requests.Edit(as_=who, **how))


def told(session, *seat, **copy):
    return [each.text for each in session.book(*seat, **copy).passages()]


UNEDITED = [
    "Act a", "A knock.", "The clock strikes 1.", "Act b", "No answer.", "The clock strikes 2.",
]  # fmt: skip
EDITS = [
    {"title": "The Door"},
    {"chapter": "act a", "text": "Midnight"},
    {"reword": "strikes 1", "text": "Somewhere, a bell."},
    {"hide": "strikes 2"},
    {"after": "knock", "text": "It comes again."},
    {"after": "comes again", "text": "And again."},
    {"after": "title", "text": "It was winter."},
    {"epilogue": "The house was sold."},
]
EDITED = [
    "It was winter.", "Midnight", "A knock.", "It comes again.", "And again.", "Somewhere, a bell.",
    "Act b", "No answer.", "Epilogue", "The house was sold.",
]  # fmt: skip


def test_every_kind_of_edit_shows_and_can_be_reversed(session):
    moves = [edit(session, **how) for how in EDITS]
    assert (session.book().title, told(session)) == ("The Door", EDITED)
    assert "**Ana:** It comes again." in "".join(session.story())
    for move in moves:
        edit(session, "Bo", revert=move)
    assert (session.book().title, told(session)) == ("Tiny", UNEDITED)


def test_edits_are_logged_with_their_author_and_leave_play_alone(session):
    before = session.status(owner=True)
    for how in EDITS:
        edit(session, "Cy", **how)
    after, verdict = session.status(owner=True), session.verify()
    assert (after.prompts, after.state) == (before.prompts, before.state)
    assert {verdict.chain.result, verdict.rules.result} == {"passed"}
    first, *rest = session.log(since=before.move)
    assert first.text == "Cy titles the story: The Door"
    assert {(entry.kind, entry.player) for entry in rest} == {("edit", "Cy")}


def test_edits_follow_forks_and_archives(session, store):
    for how in EDITS:
        edit(session, **how)
    copies = (
        store.fork(session.name, "fork"),
        store.import_archive(list(session.export()), name="copy"),
    )
    assert [told(copy) for copy in copies] == [EDITED] * 2
    assert {each.title for each in store.sessions()} == {"The Door"}


def test_a_struck_edit_gives_way_to_what_was_there_before(session):
    edit(session, title="The Door")
    for how in {"title": "A slur"}, EDITS[2], EDITS[4]:
        session.strike(f"w{edit(session, **how)}.1")
    assert (session.status().story_title, told(session)) == ("The Door", UNEDITED)


def test_a_paragraph_outlasts_an_undo_of_the_passage_that_it_follows(session):
    edit(session, after="No answer", text="Then a cough.")
    edit(session, after="a cough", text="Then another.")
    session.undo()
    session.answer("Bo", "The door opens.")
    assert told(session)[3:7] == ["Act b", "Then a cough.", "Then another.", "The door opens."]


def test_the_story_can_be_edited_while_paused_and_once_it_is_over(session):
    session.pause()
    edit(session, title="Paused")
    session.resume()
    session.answer("Ana", "to wait")
    session.answer("Bo", "They wait.")
    edit(session, epilogue="They waited.")
    assert (session.status().over, told(session)[-1]) == (True, "They waited.")


@pytest.mark.parametrize(
    "how",
    [
        {"reword": "under the mat", "text": "The key is under the MAT."},
        {"after": "under the mat", "text": "Under the MAT, mind."},
        {"reword": "still", "text": "It is still to burn the MAT."},
    ],
)
def test_an_edit_of_a_secret_is_for_its_seat_alone(session, how):
    session.answer("Ana", "to burn the mat")
    move = edit(session, **how)
    assert how["text"] in told(session, "Ana")
    for viewer in None, "Bo":
        seen = [told(session, viewer), list(session.log(viewer)), list(session.passages(viewer))]
        assert ("MAT" in str(seen), "@a" in str(seen)) == (False, False)
    with refused("unknown_move"):
        edit(session, "Bo", revert=move)


def test_a_secret_cannot_be_found_by_guessing_at_its_words(session):
    session.answer("Ana", "to burn the mat")
    for guess in "under the mat", "burn", "e4.1@a":
        with refused("unknown_passage"):
            edit(session, "Bo", hide=guess)


@pytest.mark.parametrize(
    ("how", "code"),
    [
        ({}, "wrong_usage"),
        ({"title": "A", "hide": "knock"}, "wrong_usage"),
        ({"reword": "strikes 1"}, "wrong_usage"),
        ({"title": " "}, "invalid_value"),
        ({"title": "x" * 201}, "too_long"),
        ({"hide": "clock"}, "ambiguous"),
        ({"hide": ""}, "unknown_passage"),
        ({"chapter": "knock", "text": "A"}, "unknown_passage"),
        ({"reword": "knock", "text": "A tap."}, "invalid_value"),
        ({"hide": "lock"}, "unknown_passage"),
        ({"revert": 2}, "unknown_move"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cause(session, how, code):
    with refused(code):
        edit(session, **how)
    assert session.move == 3


def test_a_players_words_cannot_be_reworded_even_in_a_sentence_of_the_rules(session):
    session.answer("Ana", "to burn the mat")
    with refused("invalid_value", "Amend w4.1"):
        edit(session, reword="The plan is", text="Something else.")


def test_a_rewording_gives_way_when_the_words_that_its_line_quotes_are_struck(session):
    session.answer("Ana", "to burn the mat")
    edit(session, reword="still", text="Yes, burn the mat.")
    session.strike("w4.1")
    assert "burn" not in str(told(session, "Ana"))


def test_a_line_is_hidden_only_once_so_that_one_reversal_shows_it(session):
    edit(session, hide="strikes 1")
    with refused("invalid_value", "already hidden"):
        edit(session, "Bo", hide="strikes 1")
