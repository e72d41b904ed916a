import pytest

from tests.rules.tiny import note, open_prompts, table_for
from turntale import Choice, Confirm, Number, Refused, Text, YesNo

PICK = Number("pick", "Pick", 1, 9)
STOP = Confirm("stop", "Stop")


def test_seats_asked_together_answer_in_any_order_and_keep_their_prompt_ids():
    async def script(table):
        note(table, await table.together(["a", "b"], {"a": PICK, "b": YesNo("ok", "Well?")}))

    play = table_for(script)
    waiting = play.prompt("pick").id
    play.answer("b", "ok", "yes")
    assert play.prompt("pick").id == waiting
    play.answer("a", "pick", 3)
    assert play.state.notes == ["{'a': 3, 'b': True}"]


def test_a_sealed_answer_shows_only_to_its_seat_until_the_last_is_in():
    async def script(table):
        await table.sealed(["a", "b"], Text("vote", "Vote"))

    def seen_by(seat):
        return [entry.value for entry in play.session.log(seat, since=1)]

    play = table_for(script)
    play.answer("a", "vote", "heron")
    assert seen_by("a") == ["heron"]
    assert "heron" not in repr([list(play.session.log("b")), play.session.status("b")])
    play.answer("b", "vote", "crane")
    assert seen_by("c") == ["heron", "crane"]


def test_a_sealed_choice_does_not_show_one_seats_hand_to_another():
    async def script(table):
        hands = {"a": Choice("card", "Play", ["heron"]), "b": Choice("card", "Play", ["crane"])}
        await table.sealed(["a", "b"], hands)

    seen = repr(table_for(script).session.status("a"))
    assert "heron" in seen
    assert "crane" not in seen


def test_the_first_answer_closes_the_other_offers():
    async def script(table):
        reply = await table.first((["a", "b"], PICK), ("c", STOP), ("c", Choice("none", "?", [])))
        note(table, (reply.seat, reply.key, reply.value))

    play = table_for(script)
    assert [(p.seat, p.aside) for p in play.prompts] == [("a", False), ("b", False), ("c", True)]
    play.answer("b", "pick", 2)
    assert play.state.notes == ["('b', 'pick', 2)"]
    assert play.over


def test_a_prompt_that_a_loop_asks_again_keeps_its_id_unless_it_was_answered():
    async def script(table):
        while True:
            await table.first(("a", PICK), ("b", STOP))

    play = table_for(script)
    pick, stop = (prompt.id for prompt in play.prompts)
    play.answer("b", "stop")
    assert play.prompt("pick").id == pick
    assert play.prompt("stop").id != stop


@pytest.mark.parametrize(
    ("anyone", "votes", "agreed"),
    [(False, "yy", True), (False, "n", False), (True, "y", True), (True, "nn", False)],
)
def test_an_agreement_ends_as_soon_as_it_is_decided(anyone, votes, agreed):
    async def script(table):
        note(table, await table.agree(["a", "b"], YesNo("deal", "Deal?"), anyone=anyone))

    play = table_for(script)
    for seat, vote in zip("ab", votes, strict=False):
        assert not play.over
        play.answer(seat, "deal", vote)
    assert play.state.notes == [str(agreed)]


async def scene_that_c_can_stop(table):
    async def scene():
        for seat in "ab":
            note(table, await table.ask(seat, PICK))

    stopped = await table.interruptible(scene(), ("c", STOP))
    note(table, stopped and stopped.seat)


def test_an_interrupt_stays_open_through_its_part_and_ends_it():
    play = table_for(scene_that_c_can_stop)
    interrupt = play.prompt("stop").id
    play.answer("a", "pick", 1)
    assert open_prompts(play) == [("b", "pick"), ("c", "stop")]
    play.session.answer("c", True, prompt=interrupt)
    assert play.state.notes == ["1", "c"]


def test_a_part_that_nobody_interrupts_runs_to_its_end():
    play = table_for(scene_that_c_can_stop)
    play.answer("a", "pick", 1)
    play.answer("b", "pick", 2)
    assert play.state.notes == ["1", "2", "None"]


def test_a_script_can_turn_an_answer_down_after_recording():
    async def script(table):
        pick = await table.ask("a", PICK)
        note(table, pick)
        if pick == 7:
            raise Refused("Seven is unlucky.")

    play = table_for(script)
    with pytest.raises(Refused, match="unlucky"):
        play.answer("a", "pick", 7)
    play.answer("a", "pick", 8)
    assert play.state.notes == ["8"]


def test_a_seat_with_several_prompts_has_to_name_one():
    async def script(table):
        await table.first(("a", PICK), ("a", STOP))

    with pytest.raises(Refused, match=r"Ana has several .* “Pick”, “Stop”"):
        table_for(script).session.answer("Ana", 3)
