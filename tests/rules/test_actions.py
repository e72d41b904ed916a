import pytest

from tests.rules.tiny import Noted, note, table_for
from turntale import Action, Choice, Confirm, Form, Number, Refused, Ruling, Text
from turntale.sessions import Fault

WORD = Text("word", "A word", literal=True)


def write(table, seat, word):
    table.record(Noted(note=word))


def unused(state):
    return Choice("pick", "Pick", [word for word in ("ash", "elm") if word not in state.notes])


async def pick_unused(table):
    await table.together(["a", "b"], {"a": unused, "b": Confirm("go", "Go")})


def test_an_action_renews_the_prompts_that_it_changes_and_only_those():
    play = table_for(pick_unused, actions=[Action("write", "Write", WORD, write)])
    pick, go = (prompt.id for prompt in play.prompts)
    play.act("c", "write", "oak")
    assert [prompt.id for prompt in play.prompts] == [pick, go]
    play.act("c", "write", "ash")
    assert [option.id for option in play.prompt("pick").options] == ["elm"]
    assert play.prompt("go").id == go
    with pytest.raises(Refused) as refusal:
        play.session.answer("a", "elm", prompt=pick)
    assert refusal.value.code == "stale_prompt"


def test_an_action_that_would_leave_no_legal_answer_is_refused():
    play = table_for(pick_unused, actions=[Action("write", "Write", WORD, write)])
    play.act("c", "write", "ash")
    with pytest.raises(Refused, match="no legal answer"):
        play.act("c", "write", "elm")
    assert play.state.notes == ["ash"]


def test_an_action_can_restart_the_turn():
    async def script(table):
        note(table, "begun")
        await table.ask("a", WORD)

    again = Action("again", "Again", Confirm("q", "?"), lambda table, seat, _: table.restart())
    play = table_for(script, actions=[again])
    play.act("b", "again")
    assert play.state.notes == ["begun", "begun"]
    assert play.session.verify().rules.result == "passed"


def test_an_action_is_only_for_its_seats_and_while_it_is_on_offer():
    once = Action("once", "Once", lambda s, seat: None if s.notes else WORD, write, seats=["b"])
    play = table_for(pick_unused, actions=[once])
    assert play.session.status("a").actions == []
    with pytest.raises(Refused, match="It is for: Bo"):
        play.act("a", "once", "oak")
    play.act("b", "once", "oak")
    with pytest.raises(Refused, match="not open to Bo"):
        play.act("b", "once", "oak")


def test_a_ruling_needs_a_reason_and_is_marked_in_the_log():
    ruling = Ruling("set", "Set", Number("n", "N", 0, 9), lambda table, seat, n: note(table, n))
    play = table_for(pick_unused, actions=[ruling])
    with pytest.raises(Refused, match="still needs: reason"):
        play.act("a", "set", {"n": 4})
    play.act("a", "set", "4", reason="We miscounted.")
    *_, entry = play.session.log()
    assert (entry.ruling, entry.value) == (True, {"n": 4, "reason": "We miscounted."})
    assert play.state.notes == ["4"]


def test_others_learn_only_that_a_private_action_was_taken():
    def plot(table, seat, words):
        note(table, words, to=seat)

    poison = Action("poison", "Plot", Text("whom", "Whom?"), plot, private=True)
    play = table_for(pick_unused, actions=[poison])
    play.act("a", "poison", "the heron")
    (theirs,), (mine,) = play.session.log("b", since=1), play.session.log("a", since=1)
    assert theirs.text == "Ana takes a private action."
    assert "poison" not in repr(theirs)
    assert "heron" not in repr(theirs)
    assert (mine.key, mine.value) == ("poison", "the heron")


def test_an_action_cannot_ask():
    async def nosy(table, seat, word):
        await table.ask(seat, WORD)

    play = table_for(pick_unused, actions=[Action("nosy", "Nosy", WORD, nosy)])
    with pytest.raises(Fault, match="asks=True"):
        play.act("a", "nosy", "oak")


def test_an_action_with_no_perform_records_the_event_that_its_form_makes():
    form = Form("write", "Write", Noted, [Text("note", "A word", literal=True)])
    actions = [Action("write", "Write", form), Ruling("rule", "Rule", form)]
    play = table_for(pick_unused, actions=actions)
    play.act("c", "write", "oak")
    play.act("c", "rule", "yew", reason="We forgot it.")
    assert play.state.notes == ["oak", "yew"]


def test_an_action_with_no_perform_and_no_event_is_the_games_fault():
    play = table_for(pick_unused, actions=[Action("write", "Write", WORD)])
    with pytest.raises(Fault, match="needs a `perform`"):
        play.act("c", "write", "oak")
