"""What only a database server can do to a store."""

from concurrent.futures import ThreadPoolExecutor
from threading import Timer

import pytest

from tests.record.playing import PASSED, faulted, open_store, results, start
from turntale._store.sql import SqlStorage


@pytest.fixture
def store(postgres_url):
    with open_store(postgres_url) as store:
        yield store


@pytest.fixture
def disconnect(postgres_cluster, postgres_url):
    return lambda: postgres_cluster.disconnect(postgres_url)


def test_a_connection_lost_between_moves_is_made_again(store, disconnect):
    session = start(store)
    disconnect()
    assert session.answer("Ana", 1) == 4
    disconnect()
    assert session.status().move == 4


def test_a_connection_lost_while_waiting_misses_no_move(store, postgres_url, disconnect):
    session = start(store)
    assert store.wait({session: 3}, 0.05) == {}
    disconnect()
    with open_store(postgres_url) as other:
        later = Timer(0.1, other.open("camp").answer, ["Ana", 1])
        later.start()
        assert store.wait({session: 3}, 60) == {session: 4}
        later.join()


def test_many_waiters_hold_few_connections_and_all_hear_of_a_move(store, postgres_url):
    import psycopg

    session = start(store)
    listening = """
        SELECT count(*) FROM pg_stat_activity
        WHERE datname = current_database() AND query LIKE 'LISTEN%'
    """
    with ThreadPoolExecutor(12) as pool, psycopg.connect(postgres_url, autocommit=True) as outside:
        waits = [
            pool.submit(store.open("camp").wait, "Ana", since=3, timeout=60) for _ in range(12)
        ]
        assert store.wait({session: 3}, 1) == {}
        (listeners,) = outside.execute(listening).fetchone()
        session.answer("Ana", 1)
        assert [each.result() for each in waits] == [True] * 12
    assert listeners <= 2


def test_a_connection_lost_within_an_import_stores_nothing(store, disconnect):
    lines = list(start(open_store()).export())

    def unlucky():
        yield from lines[:3]
        disconnect()
        yield from lines[3:]

    with faulted("store_failed"):
        store.import_archive(unlucky())
    assert store.sessions() == []
    assert results(store.import_archive(lines)) == PASSED


def test_a_connection_lost_within_a_fork_stores_nothing(store, disconnect, monkeypatch):
    long = start(open_store())
    for _ in range(600):
        long.say("Ana", "And then.")
    store.import_archive(long.export())
    entries = SqlStorage.entries

    def unlucky(storage, session, first, last):
        if first < last == 603:
            disconnect()
        return entries(storage, session, first, last)

    monkeypatch.setattr(SqlStorage, "entries", unlucky)
    with faulted("store_failed"):
        store.fork("camp", "spur")
    assert [summary.session for summary in store.sessions()] == ["camp"]


def test_a_stopped_server_is_a_fault_and_play_goes_on_when_it_is_back(store, postgres_cluster):
    session = start(store)
    postgres_cluster.stop()
    try:
        for attempt in (lambda: session.answer("Ana", 1, request="r"), session.status):
            with faulted("store_failed", "Cannot use PostgreSQL"):
                attempt()
    finally:
        postgres_cluster.start()
    assert session.answer("Ana", 1, request="r") == 4


def test_a_failure_to_connect_names_the_cause_and_not_the_password(postgres_cluster):
    url = postgres_cluster.url("absent").replace("turntale@", "turntale:hunter2@")
    with faulted("store_failed", '"absent" does not exist') as caught:
        open_store(url + "&password=hunter2")
    assert "hunter2" not in caught.value.message


def test_another_programs_tables_are_left_alone(postgres_cluster, postgres_url):
    theirs = "CREATE TABLE alembic_version AS SELECT 'theirs' AS version_num"
    postgres_cluster.execute(theirs, postgres_url)
    with open_store(postgres_url) as store:
        assert results(start(store)) == PASSED
    assert postgres_cluster.execute("TABLE alembic_version", postgres_url) == [("theirs",)]


def test_a_server_with_stricter_isolation_loses_no_move(postgres_url):
    url = postgres_url + "&options=-c%20default_transaction_isolation%3Dserializable"

    def talk(_):
        with open_store(url) as store:
            session = store.new("parlour", ["Ana", "Bo"], request="one table")
            return [session.say("Ana", "Hello.", ooc=True) for _ in range(10)]

    with ThreadPoolExecutor(4) as pool:
        moves = [move for made in pool.map(talk, range(4)) for move in made]
    assert sorted(moves) == list(range(2, 42))


def test_a_read_only_server_shows_the_table_and_refuses_moves(store, postgres_url):
    start(store)
    with open_store(postgres_url + "&options=-c%20default_transaction_read_only%3Don") as replica:
        session = replica.open("camp")
        with faulted("store_failed", "read-only"):
            session.answer("Ana", 1)
        assert session.status().move == 3
