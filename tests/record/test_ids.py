"""Prompt ids and request ids: an answer lands on the question that was seen, and only once."""

import pytest

from tests.record.playing import auction, faulted, ids, refused, start
from turntale.sessions import Refused


def test_a_prompt_keeps_its_id_while_it_stays_open_and_unchanged(store, session):
    mine = ids(session)["seat2"]
    session.answer("Ana", 4)
    session.undo()
    session.redo()
    session.say("Ana", "She waits.")
    session.act("Ana", "cut")
    session.handover("Bo", "Cy")
    session.pause()
    session.resume()
    assert ids(session) == ids(store.open("camp")) == {"seat2": mine}


@pytest.mark.parametrize(
    "disturb",
    [
        lambda session: (session.answer("Ana", 4), session.undo()),
        lambda session: (auction(session), session.undo(to=3, force=True)),
        lambda session: (session.undo(), session.redo()),
        lambda session: session.act("Bo", "raise_limit"),
        lambda session: (session.act("Bo", "raise_limit"), session.undo()),
        lambda session: session.restart(),
        auction,
    ],
    ids=["undone", "turn undone", "redone", "changed", "changed back", "restarted", "next turn"],
)
def test_an_answer_to_a_prompt_that_closed_or_changed_is_stale(store, session, disturb):
    seen = ids(session)["seat1"]
    behind = store.open("camp")
    behind.status()
    disturb(session)
    now = ids(session)["seat1"]
    for each in session, behind, store.open("camp"):
        with refused("stale_prompt", rf"Open to seat1: bid \({now}\)"):
            each.answer("Ana", 1, prompt=seen)
    behind.answer("Ana", 1, prompt=now)


def test_another_seats_prompt_id_is_refused(session):
    with refused("wrong_seat", "is for Bo"):
        session.answer("Ana", 1, prompt=ids(session)["seat2"])


MOVES = {
    "answer": ("Ana", 4),
    "auto": ("Ana",),
    "act": ("Ana", "toss"),
    "say": ("Ana", "Once."),
    "undo": (),
    "redo": (),
    "restart": (),
    "amend": ("Ana", "w2.1", "Another secret."),
    "strike": ("w2.1",),
    "pause": (),
    "handover": ("Bo", "Cy"),
    "line": ("Spiders",),
    "veil": ("Spiders",),
}


@pytest.mark.parametrize("method", MOVES)
def test_a_repeated_request_returns_its_first_move(store, session, method):
    session.say("Ana", "To be taken back.")
    session.undo()
    first = getattr(session, method)(*MOVES[method], request="r")
    last = session.say("Ana", "Play goes on.", ooc=True)
    for each in session, store.open("camp"), store.import_archive(session.export(), name="copy"):
        assert getattr(each, method)(*MOVES[method], request="r") == first
        assert each.status().move == last


def test_a_repeat_does_not_bring_back_a_move_that_was_undone(session):
    first = session.answer("Ana", 4, request="r")
    session.undo()
    assert session.answer("Ana", 4, request="r") == first
    assert "seat1" in ids(session)


def test_a_repeat_does_not_bring_back_a_text_that_was_struck(session):
    first = session.say("Ana", "Regretted.", request="r")
    session.strike("w4.1")
    assert session.say("Ana", "Regretted.", request="r") == first
    assert "Regretted" not in "".join(session.export())


def test_a_strike_does_not_let_another_move_pass_for_a_repeat(session):
    first = session.say("Ana", "Regretted.", request="r")
    session.strike("w4.1")
    session.handover("Ana", "Cy")
    with refused("request_reused"):
        session.pause(request="r")
    with refused("request_reused"):
        session.say("Bo", "Something new.", request="r")
    assert session.say("Ana", "Regretted.", request="r") == first


def test_a_repeat_may_order_its_fields_in_another_way(session):
    first = session.act("Ana", "award", {"coins": 2, "reason": "Style."}, request="r")
    assert session.act("Ana", "award", {"reason": "Style.", "coins": 2}, request="r") == first


def test_a_request_id_with_other_content_is_refused(session):
    session.answer("Ana", 4, request="r")
    for attempt in (
        lambda: session.answer("Ana", 5, request="r"),
        lambda: session.answer("Bo", 4, request=" r "),
        lambda: session.undo(request="r"),
    ):
        with refused("request_reused", "made move 4"):
            attempt()


def test_a_request_that_failed_leaves_its_id_free(session):
    with refused("invalid_value"):
        session.answer("Ana", 6, request="r")
    with faulted("rules_failed"):
        session.act("Ana", "stumble", request="r")
    assert session.answer("Ana", 5, request="r") == 4


@pytest.mark.parametrize("name", [None, "named"])
def test_a_repeated_request_for_a_session_makes_only_one(store, name):
    made = [store.new("parlour", ["Ana", "Bo"], name=name, request="r").name for _ in range(2)]
    assert made == [summary.session for summary in store.sessions()] * 2
    with refused("request_reused"):
        store.new("parlour", ["Ana", "Cy"], name=name, request="r")


@pytest.mark.parametrize("value", [object(), {"coins": "\ud800"}, {1: 2, "a": 3}])
def test_a_request_that_is_no_json_is_refused(store, value):
    session = start(store)
    session.answer("Ana", 4, request="r")
    for request in "r", "new":
        with pytest.raises(Refused) as caught:
            session.act("Ana", "award", value, request=request)
        assert caught.value.code in ("invalid_value", "request_reused")
