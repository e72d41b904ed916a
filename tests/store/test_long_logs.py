import sqlite3

import pytest

from tests.benchmarks import workload
from tests.record.playing import open_store, start
from turntale._store.database import Database
from turntale.sessions import Store, requests

pytestmark = pytest.mark.slow


@pytest.fixture
def steps(monkeypatch):
    """Counts the instructions that SQLite runs, which unlike seconds are the same every time."""
    counted, connect = [], sqlite3.connect

    def counting(*arguments, **keywords):
        connection = connect(*arguments, **keywords)
        connection.set_progress_handler(lambda: counted.append(1), 10)
        return connection

    monkeypatch.setattr(sqlite3, "connect", counting)
    return counted


def test_opening_moving_and_undoing_read_no_more_of_a_long_log_than_of_a_short_one(tmp_path, steps):
    def work_after(length):
        moves = workload.inputs(length + 60)
        with Store(":memory:") as memory, Store(tmp_path / f"{length}.db") as store:
            played = workload.start(memory)
            workload.play(played, moves[:length])
            workload.play(store.import_archive(played.export()), moves[length : length + 1])
            steps.clear()
            for seat, prompt, value in moves[length + 1 :]:
                session = store.open("bench")
                session.status(seat)
                session.answer(seat, value, prompt=prompt)
                session.undo(force=True)
                session.redo()
            return len(steps)

    short, long = work_after(200), work_after(5000)
    assert 0 < long < 1.5 * short


def amending(session, moves):
    for number in range(moves):
        session.reply(session.amend("Ana", "w2.1", f"Draft {number}."), "Ana")
        list(session.log("Ana", since=session.move - 1))


def dithering(session, moves):
    for _ in range(moves // 3):
        session.say("Ana", "Kept.")
        session.say("Ana", "Taken back.")
        session.reply(session.submit(requests.Undo(), "Ana"))


def verifying(session, moves):
    dithering(session, moves)
    assert session.verify().rules.result == "passed"


@pytest.mark.parametrize("play", [amending, dithering, verifying])
def test_eight_times_the_repairs_read_about_eight_times_the_rows(play, tmp_path, monkeypatch):
    read, rows = [], Database.rows

    def counted(*args, **kwargs):
        read.append(1 + len(found := rows(*args, **kwargs)))
        return found

    monkeypatch.setattr(Database, "rows", counted)
    totals = []
    for moves in 30, 240:
        with open_store(tmp_path / f"{moves}.db") as store:
            session = start(store)
            read.clear()
            play(session, moves)
            totals.append(sum(read))
    assert totals[1] < 9 * totals[0]
