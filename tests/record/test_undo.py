import pytest

from tests.record.playing import (
    PASSED,
    auction,
    ids,
    open_store,
    refused,
    results,
    rolls,
    start,
    state,
)


def live(session):
    return [entry.move for entry in session.log() if entry.live]


def foreseen(session, since=0):
    return [entry.move for entry in session.log(since=since) if entry.foreseen]


def test_move_undo_redo_undo_all_stay_in_the_log(session):
    session.answer("Ana", 4)
    session.undo("Ana")
    session.redo("Bo")
    session.undo("Bo")
    assert [(e.kind, e.player, e.live) for e in session.log(since=3)] == [
        ("answer", "Ana", False),
        ("undo", "Ana", True),
        ("redo", "Bo", True),
        ("undo", "Bo", True),
    ]


def test_a_refused_undo_says_what_it_would_cross(session):
    auction(session)
    with refused("needs_force", "reveal of sealed answers in move 5.*") as caught:
        session.undo(to=3)
    assert "a roll in move 5" in caught.value.message
    assert session.status().move == 6


def test_undoing_a_reveal_takes_back_every_sealed_answer(session):
    session.answer("Ana", 4)
    session.say("Bo", "I take my time.")
    session.answer("Bo", 2)
    assert session.reply(session.undo(force=True)).undoes == [4, 5, 6]
    assert set(ids(session)) == {"seat1", "seat2"}


def test_a_redo_does_not_bring_back_a_sealed_answer_without_its_reveal(session):
    auction(session)
    session.undo(to=3, force=True)
    assert session.reply(session.redo(to=4)).redoes == [4, 5]
    assert session.reply(session.redo()).redoes == [6]


def test_a_redo_brings_back_a_sealed_answer_that_was_never_revealed(session):
    session.answer("Ana", 4)
    session.say("Bo", "I take my time.")
    session.undo(to=3)
    assert session.reply(session.redo(to=4)).redoes == [4]


def test_a_redo_through_several_undos_brings_each_move_back_once(session):
    for _ in range(4):
        session.say("Ana", "And then.")
    session.undo(to=5)
    session.undo(to=3)
    session.redo(to=4)
    session.undo()
    assert session.reply(session.redo(to=7)).redoes == [4, 5, 6, 7]


def test_playing_on_ends_the_chance_to_redo_but_talking_does_not(session):
    session.answer("Ana", 4)
    session.undo()
    session.say("Bo", "Are you sure?", ooc=True)
    session.redo()
    session.undo()
    session.say("Bo", "The candle gutters.")
    with refused("nothing_to_redo"):
        session.redo()


def test_the_first_move_and_moves_that_do_not_exist_are_out_of_reach(session):
    for to in 0, 4:
        with refused("unknown_move", "from 1 to 3"):
            session.undo(to=to)
    with refused("log_moved"):
        session.undo(expect=2)
    session.undo(to=1, expect=3)
    with refused("nothing_to_undo"):
        session.undo()


def test_a_hand_over_outlasts_an_undo_and_a_reopening(path):
    with open_store(path) as store:
        session = start(store)
        session.answer("Ana", 4)
        session.handover("Bo", "Cy")
        session.answer("Cy", 2)
        session.undo("Cy", force=True)
    with open_store(path) as store:
        session = store.open("camp")
        status = session.status()
        assert [seat.player for seat in status.seats] == ["Ana", "Cy"]
        assert (status.phase, status.turn, len(status.prompts)) == ("auction", 1, 2)
        assert [e.player for e in session.log() if e.seat == "seat2"] == ["Bo", "Cy", "Cy"]
        with refused("unknown_seat"):
            session.answer("Bo", 2)


def test_an_undo_is_no_re_roll_and_the_log_marks_the_foreknowledge(store):
    session = start(store, seed=None)
    auction(session)
    undo = session.undo(to=3, force=True)
    again = auction(session)
    first, second = rolls(session)
    assert first == second
    assert foreseen(session) == foreseen(session, since=again - 1) == [again]
    assert next(session.log(since=undo - 1)).forced is True


def test_a_restart_is_no_re_roll_wherever_the_log_is_read_from(session):
    session.answer("Ana", 4)
    session.answer("Bo", 2)
    session.restart()
    again = auction(session)
    auction(session)
    assert rolls(session)[0] == rolls(session)[1]
    assert foreseen(session) == foreseen(session, since=again - 1) == [again]


def test_an_action_does_not_disturb_the_dice_of_the_script(store):
    plain, busy = start(store, "plain"), start(store, "busy")
    busy.act("Bo", "toss")
    auction(plain), auction(busy)
    assert rolls(busy)[1:] == rolls(plain)


def test_twenty_rolls_in_one_sitting_equal_one_roll_in_each_of_twenty(store, path):
    steady = start(store)
    with open_store(path) as first:
        start(first)
    for _ in range(20):
        steady.act("Ana", "toss")
        with open_store(path) as sitting:
            sitting.open("camp").act("Ana", "toss")
    with open_store(path) as last:
        assert rolls(last.open("camp")) == rolls(steady)
    assert len({face for (face,) in rolls(steady)}) == 20


@pytest.mark.parametrize("undone", ["before the fork", "after the fork"])
def test_a_fork_has_dice_of_its_own_which_nobody_has_foreseen(store, session, undone):
    session.act("Ana", "toss")
    if undone == "before the fork":
        session.undo(force=True)
    fork = store.fork("camp", "spur")
    if undone == "after the fork":
        fork.undo(force=True)
    for _ in range(2):
        again = fork.act("Ana", "toss")
        fork.undo(force=True)
    old, new, repeated = rolls(fork)
    assert old != new == repeated
    assert foreseen(fork) == foreseen(fork, since=5) == [again]
    assert (session.status().predictable, fork.status().predictable) == (True, False)
    assert results(fork) == PASSED


def test_a_fork_can_start_from_an_undone_move(store, session):
    rolled = auction(session)
    session.undo(to=3, force=True)
    fork = store.fork("camp", "spur", at=rolled)
    assert state(fork) == state(session, at=rolled) != state(session)
    assert live(fork) == [1, 2, 3, 4, 5, 6]
    assert live(session) == [1, 2, 3, 7]


def test_manual_dice_are_marked_and_verify(store):
    session = start(store, manual_dice=True)
    session.answer("Ana", 4)
    session.answer("Bo", 2)
    (event, _) = session.reply(session.answer("Ana", "6 6 1")).events
    assert (event.data["faces"], event.data["manual"]) == ([6, 6, 1], True)
    assert results(session) == PASSED
    with refused("needs_force", "a roll"):
        session.undo()
