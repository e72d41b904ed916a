import sqlite3

import pytest

from tests.benchmarks import workload
from turntale.sessions import Store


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
