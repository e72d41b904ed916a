"""A typed line means the same in a script, in `play` and in the browser's message box."""

import pytest

from tests.cli.runner import Cli
from tests.verbs import reference
from tests.web.serving import Guest, links_of, new_client, running
from turntale import Confirm, Form, Game, Narration, Number, Phase, State, dice_actions
from turntale.sessions import Catalog, Refused, Store, requests


class Duel(State):
    pass


async def duel(table):
    await table.ask("left", Narration("blow", "What do you do?"))
    fields = [Number("risk", "Risk", 1, 3), Narration("how", "How?")]
    await table.ask("left", Form("feint", "Feint", dict, fields))
    offer = await table.ask("left", Narration("offer", "What do you offer?", proposal=True))
    await table.ask("right", Confirm("agree", "Agree?"))
    table.tell(offer)
    await table.ask("left", Narration("plan", "What do you plan?"), private=True)
    await table.ask("right", Confirm("end", "End?"))


GAME = Game(
    id="duel",
    title="Duel",
    state=Duel,
    seats={"left": "Left", "right": "Right"},
    phases=[Phase(duel)],
    actions=dice_actions(),
    characters=lambda state, seat: ["Brann the Red"] if seat == "left" else ["Isolde"],
)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with Store(tmp_path_factory.mktemp("lines") / "duels.db", catalog=Catalog([GAME])) as store:
        yield store


@pytest.fixture
def session(store):
    return store.new("duel", ["Ana", "Bo"], seed=1)


@pytest.fixture(scope="module")
def guest_at(store):
    with running(store) as server, new_client() as client:
        yield lambda session: Guest(client, links_of(session, server.base)["Ana"])


def told(session):
    passages = (each for each in session.book().passages() if each.kind == "prose")
    return [(each.author, each.voice, each.text) for each in passages]


@pytest.mark.parametrize("front_end", ["run", "play", "browser"])
@pytest.mark.parametrize(
    ("line", "logged"),
    [
        ("Ana: /roll d20", "Ana takes the action “Roll dice”: Which dice? d20"),
        ("Brann: I swing.", "Ana, as Brann the Red: I swing."),
        ("Ana as Guard: Halt!", "Ana, as Guard: Halt!"),
        ("Ana: /voice Guard: Halt!", "Ana, as Guard: Halt!"),
        ("Ana: /whisper Bo: Yield.", "Ana whispers to Bo: Yield."),
        ("Ana\uff1a /WHISPERS off", "Ana turns whispers off."),
        ("/veil Blood", "A veil is drawn, to stay off screen: Blood"),
    ],
)
def test_a_line_makes_the_same_move_everywhere(store, session, guest_at, front_end, line, logged):
    if front_end == "browser":
        guest_at(session).do("say", text=line, narrate="")
    else:
        assert Cli(store.path, store.catalog)(front_end, session.name, stdin=line).status == 0
    assert [each.text for each in session.log(owner=True, since=1)] == [logged]


@pytest.mark.parametrize(
    ("typed", "kept"),
    [("Isolde: Yield!",) * 2, ("Bo: /undo",) * 2, ("Ana: hello",) * 2, ("//shrugs", "/shrugs")],
)
def test_in_the_message_box_anyone_elses_line_is_only_words(session, guest_at, typed, kept):
    guest_at(session).do("say", text=typed, narrate="")
    assert told(session) == [("Ana", None, kept)]


def test_a_misspelt_command_is_not_said_in_public(session, guest_at):
    error = guest_at(session).post("say", text="/whsiper Bo: Yield.").json()["error"]
    assert "Did you mean /whisper?" in error["message"]
    assert session.move == 1


def test_a_turns_box_takes_a_voice_unless_the_answer_is_secret(session, guest_at):
    def answer(**inputs):
        form = {"prompt": session.status().prompts[0].id, **inputs}
        guest_at(session).do("answer", **form)
        return guest_at(session).client.post(
            guest_at(session).link + "/receipt", data={"do": "answer", **form}
        )

    assert "Brann: I swing." in answer(value="Brann: I swing.").json()["texts"]
    answer(**{"field.risk": "2", "field.how": "Ana as Squire: Low, sir!"})
    answer(value="Brann: Peace.")
    session.answer("Bo", True)
    assert told(session) == [
        ("Ana", "Brann the Red", "I swing."),
        ("Ana", "Squire", "Low, sir!"),
        ("Ana", "Brann the Red", "Peace."),
    ]
    with pytest.raises(Refused, match="A secret answer has no voice"):
        session.make(requests.Answer(as_="Ana", value="I will run.", voice="Brann"))
    answer(value="Brann: I will run.")
    assert list(session.log(owner=True))[-1].words[0].text == "Brann: I will run."


def test_the_manuals_table_of_requests_is_that_of_the_verbs():
    assert reference.HEAD in reference.page()
    assert reference.PAGE.read_text("utf-8") == reference.page()
