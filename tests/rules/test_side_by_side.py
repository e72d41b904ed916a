"""Time limits, actions that ask, and players who come and go."""

import pytest

import turntale as tt
from tests.record.playing import PASSED, everything_shown, faulted, refused, results
from tests.rules.tiny import note, open_prompts, table_for, tiny
from turntale.sessions import Fault
from turntale.testing import Playtest

YES, GO = tt.YesNo("yes", "Yes?"), tt.Confirm("go", "Go")


async def last(table):
    await table.ask("a", tt.Text("last", "Last"))


def limited(asking):
    async def script(table):
        note(table, await table.within(60, asking(table)))

    return table_for(script, last, dice="manual")


@pytest.mark.parametrize(
    ("asking", "result"),
    [
        (lambda t: t.ask("a", YES), "None"),
        (lambda t: t.first(("a", YES), ("c", GO)), "None"),
        (lambda t: t.roll("a"), "None"),
        (lambda t: t.interruptible(t.ask("a", YES), ("c", GO)), "None"),
        (lambda t: t.agree(["a", "b"], YES), "None"),
        (lambda t: t.together(["a", "b"], YES), "{'b': True}"),
        (lambda t: t.sealed(["a", "b"], YES), "{'b': True}"),
    ],
)
def test_any_way_of_asking_can_run_out_of_time(asking, result):
    play = limited(asking)
    play.wait(59)
    if ("b", "yes") in open_prompts(play):
        play.answer("b", "yes", True)
    assert play.state.notes == []
    play.wait(1)
    assert play.state.notes == [result]
    assert results(play.session) == PASSED


def test_a_pause_stops_the_time_and_an_undo_grants_it_afresh():
    play = limited(lambda t: t.ask("a", YES))
    play.wait(50)
    play.session.pause()
    play.wait(1000)
    assert (play.prompt("yes").time_limit, play.prompt("yes").due) == (60, 0)
    play.session.resume()
    play.wait(9)
    assert play.state.notes == []
    play.wait(1)
    assert play.state.notes == ["None"]
    play.session.undo()
    play.wait(59)
    play.answer("a", "yes", True)
    assert play.state.notes == ["True"]


def test_undoing_something_else_buys_no_time():
    play = limited(lambda t: t.ask("a", YES))
    play.wait(50)
    play.session.say("a", "A typo.")
    play.session.undo()
    play.wait(10)
    assert play.state.notes == ["None"]


def test_one_limit_inside_another_is_a_fault():
    with faulted("rules_failed", "inside another"):
        limited(lambda t: t.within(5, t.ask("a", YES)))


async def dare(table, seat, _):
    (face,) = await table.roll(seat)
    note(table, f"{seat} {face}")
    note(table, await table.ask(seat, YES))


async def turn(table):
    await table.ask("a", YES)


def daring(**settings):
    action = tt.Action("dare", "Dare", GO, dare, asks=True, **settings)
    return table_for(turn, last, dice="manual", actions=[action])


def test_actions_ask_beside_the_turn_and_each_other_and_roll_by_hand():
    play = daring()
    play.act("a", "dare")
    play.act("b", "dare")
    play.answer("b", "roll", "6")
    play.answer("a", "roll", "1")
    assert play.state.notes == ["b 6", "a 1"]
    assert open_prompts(play) == [("a", "yes"), ("a", "yes"), ("b", "yes")]
    with refused("ambiguous") as refusal:
        play.answer("a", "yes", False)
    play.answer("a", refusal.value.candidates[1], False)
    assert open_prompts(play) == [("a", "yes"), ("b", "yes")]
    with refused("not_available", "half played"):
        play.act("b", "dare")
    assert results(play.session) == PASSED


def test_the_next_turn_waits_for_a_half_played_action():
    play = daring()
    play.act("b", "dare")
    play.answer("a", "yes", True)
    assert open_prompts(play) == [("b", "roll")]
    play.roll(2)
    play.answer("b", "yes", True)
    assert open_prompts(play) == [("a", "last")]


def test_a_restart_drops_a_half_played_action_and_an_undo_brings_it_back():
    play = daring()
    play.act("b", "dare")
    play.roll(2)
    play.session.restart()
    assert (open_prompts(play), play.state.notes) == ([("a", "yes")], ["b 2"])
    play.session.undo()
    assert open_prompts(play) == [("a", "yes"), ("b", "yes")]


def test_a_private_actions_questions_are_private():
    play = daring(private=True)
    play.act("b", "dare")
    assert "Roll 1d6" in everything_shown(play.session, "b")
    assert "Roll 1d6" not in everything_shown(play.session, "a")


def drop_in(*phases, **functions):
    return Playtest(tiny(*phases, last, min_players=1, drop_in=tt.DropIn(**functions)), players=2)


async def vote(table):
    note(table, await table.sealed(lambda state: state.seats, YES))


def test_an_arrival_is_asked_and_a_departure_is_not_waited_for():
    play = drop_in(vote)
    play.answer("a", "yes", True)
    waiting = play.prompt("yes", "b").id
    assert play.join("Cy") == "c"
    assert [(each.seat, each.id == waiting) for each in play.prompts] == [("b", True), ("c", False)]
    play.answer("Cy", "yes", False)
    play.leave("Bo")
    assert play.state.notes == ["{'a': True, 'c': False}"]
    assert [seat.away for seat in play.session.status().seats] == [False, True, False]
    assert results(play.session) == PASSED


def test_a_seat_is_kept_for_whoever_left_it():
    play = drop_in(vote)
    play.leave("Ana")
    with refused("wrong_seat", "not at the table"):
        play.session.say("Ana", "I am still here.")
    with refused("player_count", "needs 1"):
        play.leave("Bo")
    assert play.join("Cy") == "c"
    with refused("player_count", r"has left \(Ana\)"):
        play.join("Dee")
    assert play.join("ana") == "a"
    assert play.state.seats == ["a", "b", "c"]
    with refused("name_taken"):
        play.join("Bo")


def test_undoing_a_join_ends_its_link_and_frees_its_seat():
    play = drop_in(vote)
    play.join("Cy")
    token = play.session.links()[2].token
    play.session.undo()
    assert [seat.player for seat in play.session.status().seats] == ["Ana", "Bo"]
    with refused("link_revoked"):
        play.session.check_link(token)
    play.join("Dee")
    with refused("link_revoked"):
        play.session.check_link(token)


def test_a_turn_that_needs_someone_who_has_left_is_skipped():
    async def own(table, seat):
        await table.ask(seat, YES)
        note(table, seat)

    play = drop_in(tt.Phase(own, each=lambda state: ["a", "b"], rounds=2))
    play.leave("a")
    play.answer("b", "yes", True)
    assert (open_prompts(play), play.state.notes) == ([("b", "yes")], ["b"])
    assert "needs someone who has left" in "".join(play.session.story(mechanics=True))


def test_a_game_has_to_opt_in_and_can_refuse():
    def no(table, seat):
        raise tt.Refused(f"Not {tt.player(seat)}.")

    with refused("not_available"):
        table_for(vote).leave("a")
    with refused("against_rules", "Not Cy"):
        drop_in(vote, welcome=no).join("Cy")


def test_an_action_ends_the_turn_and_another_is_still_finished():
    async def turn(table):
        await table.ask("a", YES)

    async def wonder(table, seat, _):
        note(table, await table.ask(seat, GO))

    actions = [
        tt.Action("wonder", "Wonder", GO, wonder, asks=True),
        tt.Action("end", "End", GO, lambda table, seat, _: table.end_turn()),
    ]
    play = table_for(turn, last, actions=actions)
    play.act("b", "wonder")
    play.act("c", "end")
    assert open_prompts(play) == [("b", "go")]
    play.answer("b", "go")
    assert (play.state.notes, open_prompts(play)) == (["True"], [("a", "last")])
    assert results(play.session) == PASSED


def test_a_script_cannot_end_its_own_turn_from_outside():
    async def turn(table):
        table.end_turn()

    with pytest.raises(Fault, match="only an action can end the turn"):
        table_for(turn)


@pytest.mark.parametrize(("between", "place"), [(499, 1), (500, -1)])
def test_a_sentence_goes_under_earlier_words_that_are_within_reach(between, place):
    async def turn(table):
        words = await table.ask("a", tt.Narration("first", "First"))
        for _ in range(between):
            table.tell("Time passes.")
        table.tell("An afterthought.", under=words)

    play = table_for(turn)
    play.answer("a", "first", "A bell rings.")
    story = [each.text for each in play.session.book().passages() if each.kind != "heading"]
    assert story[place] == "An afterthought."
