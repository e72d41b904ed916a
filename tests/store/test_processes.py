"""Eight processes at once lose nothing and double nothing."""

import pytest

from tests.record import processes
from tests.record.playing import PASSED, open_store, results, start
from tests.record.processes import together

pytestmark = pytest.mark.slow


def test_eight_processes_open_a_new_store_together(db):
    addresses = [db] if "://" in db else [f"{db}.{number}" for number in range(5)]
    together(8, processes.open_new_stores, addresses)
    for address in addresses:
        with open_store(address) as store:
            assert [summary.move for summary in store.sessions()] == [3] * 8


def test_eight_processes_answer_together_and_each_reveal_happens_once(db):
    auctions = 5
    with open_store(db) as store:
        players = [f"Player {number}" for number in range(8)]
        session = store.new("parlour", players, name="camp", options={"auctions": auctions})
        for player in players:
            session.answer(player, "None.")
        made = together(8, processes.bid, db, auctions)
        log = list(session.log(since=9))
        assert results(session) == PASSED
    boasts = [entry.move for entry in log if entry.key == "boast"]
    assert len(log) == 9 * auctions
    for number, moves in enumerate(made, 1):
        assert moves[::2] == [e.move for e in log if (e.key, e.seat) == ("bid", f"seat{number}")]
        assert moves[1::2] == boasts
    reveals = [e.data for entry in log for e in entry.events if e.name == "answers_revealed"]
    assert [len(reveal["answers"]) for reveal in reveals] == [8] * auctions


def test_of_eight_undos_of_the_same_move_one_is_stored(db):
    with open_store(db) as store:
        session = start(store)
        assert [move for move in together(8, processes.undo, db, 3) if move] == [4]
        assert session.status().move == 4
