"""A typed line means the same in a script, in `play` and in the browser's message box."""

import pytest

from tests.cli.runner import Cli
from tests.verbs import reference
from tests.web.serving import Guest, links_of, new_client, running
from turntale import Confirm, Form, Game, Narration, Number, Phase, State, dice_actions
from turntale._terminal.keyboard import LinePrompt
from turntale.sessions import Catalog, Refused, Store, requests


class Duel(State):
    pass


async def duel(table):
    await table.ask("left", Narration("blow", "What do you do?"))
    fields = [
        Number("risk", "Risk", 1, 3),
        Narration("how", "How?"),
        Narration("aside", "And?").optional(),
    ]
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
    characters=lambda state, seat: ["Brann the Red"] if seat == "left" else ["Isolde the Red"],
)


def games():
    return Catalog([GAME])


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with Store(tmp_path_factory.mktemp("lines") / "duels.db", catalog=games()) as store:
        yield store


@pytest.fixture
def session(store):
    return store.new("duel", ["Ana", "Bo"], seed=1)


@pytest.fixture(scope="module")
def guest_at(store):
    with running(store, catalog=games) as server, new_client() as client:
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
    [("Isolde: Yield!",) * 2, ("Bo: /shrugs",) * 2, ("Ana: hello",) * 2, ("//shrugs", "/shrugs")],
)
def test_in_the_message_box_anyone_elses_line_is_only_words(session, guest_at, typed, kept):
    guest_at(session).do("say", text=typed, narrate="")
    assert told(session) == [("Ana", None, kept)]


def test_a_misspelt_command_is_not_said_in_public(session, guest_at):
    error = guest_at(session).post("say", text="/whsiper Bo: Yield.").json()["error"]
    assert "Did you mean /whisper?" in error["message"]
    assert session.move == 1


@pytest.mark.parametrize("line", ["Anna: /whisper Bo: Yield.", "Ana (blow): /veil Blood"])
def test_a_command_after_a_mistyped_name_is_not_said_in_public(store, session, guest_at, line):
    assert guest_at(session).refusal("say", text=line, narrate="") == "malformed"
    played = Cli(store.path, store.catalog)("play", session.name, stdin=line)
    assert "looks like a command" in played.out
    assert session.move == 1


def test_a_command_in_a_turns_box_is_no_answer(session, guest_at):
    ana, prompt = guest_at(session), session.status().prompts[0].id
    assert ana.refusal("answer", prompt=prompt, value="/whisper Bo: Yield.") == "malformed"
    ana.do("answer", prompt=prompt, value="//whisper is a word")
    assert told(session) == [("Ana", None, "/whisper is a word")]


def test_a_box_that_a_form_lists_many_times_is_read_once(session, guest_at):
    form = {"prompt": session.status().prompts[0].id, "written": "value " * 50_000}
    guest_at(session).do("answer", value="///three", **form)
    assert told(session) == [("Ana", None, "//three")]


def test_a_command_that_is_too_long_to_mean_anything_is_refused(session, guest_at):
    assert guest_at(session).refusal("say", text=f"/set a{' ' * 500_000}b") == "too_long"
    assert guest_at(session).refusal("say", text=f"/set a{' ' * 19_000}b") == "malformed"


def test_a_pasted_whisper_is_one_passage_after_a_name_too():
    assert LinePrompt().takes_paste("Ana: /whisper Bo: Listen.")


def test_a_name_that_two_characters_share_can_begin_a_text(store, session):
    lines = "Ana: /roll\nRed: d20"
    played = Cli(store.path, store.catalog)("play", session.name, stdin=lines)
    assert "could be a character" not in played.out
    played = Cli(store.path, store.catalog)("play", session.name, stdin="Red: Yield.")
    assert "could be a character of any of: Ana, Bo" in played.out


def test_a_script_forgets_a_player_who_has_handed_over(store, session):
    script = "Ana: /say Hi.\n/handover Bo Cy\nBo as Guard: Halt!"
    assert (
        "is not at this table"
        in Cli(store.path, store.catalog)("run", session.name, stdin=script).err
    )


def test_a_voice_needs_one_passage_to_speak(session):
    session.answer("Ana", "I swing.")
    both = {"risk": 1, "how": "Low.", "aside": "The rain falls."}
    with pytest.raises(Refused, match="one passage"):
        session.make(requests.Answer(as_="Ana", value=both, voice="Guard"))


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
    for page, text in reference.pages():
        assert page.read_text("utf-8") == text
