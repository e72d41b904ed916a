"""On SQLite, no process writes or checkpoints while another holds the store's lock."""

from concurrent.futures import ThreadPoolExecutor, wait
from itertools import islice

import pytest

from tests.record.playing import faulted, open_store, start
from turntale._store.file_lock import FileLock

WORK = {
    "a move": lambda store: store.open("camp").say("Ana", "Onward."),
    "a checkpoint": lambda store: store._database()._empty_wal(0),
}


@pytest.mark.parametrize("work", WORK.values(), ids=WORK)
def test_it_waits_for_the_lock_and_a_reader_does_not(tmp_path, work):
    with open_store(tmp_path / "store.db") as store, ThreadPoolExecutor() as threads:
        session, lock = start(store), FileLock(tmp_path / "store.db", 1)
        lock.acquire()
        waiting = threads.submit(work, store)
        assert session.status().move == 3
        assert not wait([waiting], 0.3).done
        lock.release()
        waiting.result()
        lock.close()


def test_the_lock_holds_after_its_file_was_removed_and_under_another_path(tmp_path, monkeypatch):
    monkeypatch.setattr("turntale._store.sqlite.WRITE_SECONDS", 0.05)
    with open_store(tmp_path / "store.db") as store:
        session = start(store)
        with open_store(tmp_path / "store.db") as leaving:
            leaving.open("camp").say("Bo", "Goodbye.")
        (tmp_path / "alias.db").symlink_to(tmp_path / "store.db")
        lock = FileLock(tmp_path / "alias.db", 1)
        lock.acquire()
        with faulted("store_failed", "kept it locked"):
            session.say("Ana", "Too soon.")
        lock.release()
        lock.close()
        assert session.say("Ana", "Now.") == 5


def test_neither_waiting_writers_nor_open_backups_use_up_the_readers_connections(tmp_path):
    with open_store(tmp_path / "store.db") as store, ThreadPoolExecutor(8) as threads:
        session, lock = start(store), FileLock(tmp_path / "store.db", 1)
        backups = [store.backup() for _ in range(8)]
        for backup in backups:
            assert len(list(islice(backup, 2))) == 2  # The second line needs a connection.
        lock.acquire()
        waiting = [threads.submit(WORK["a move"], store) for _ in range(8)]
        assert not wait(waiting, 0.3).done
        assert session.status().move == 3
        lock.release()
        assert sorted(each.result() for each in waiting) == list(range(4, 12))
        lock.close()
        for backup in backups:
            backup.close()
