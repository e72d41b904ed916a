"""A slow plugin, a strike, a restore or a failing store leaves the tables playing, or says why."""

import resource
import sqlite3
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from types import ModuleType

import psutil
import pytest

from tests.cli.runner import Cli
from tests.record.test_strike import files_holding
from tests.store.test_damage import run_sql
from tests.web import parlour
from tests.web.serving import NAMES, PATIENCE, eventually, guest, plays_on, running, serving, until
from turntale import hookimpl
from turntale._store.sqlite import Sqlite
from turntale._web.limits import Limits
from turntale.sessions import Catalog, Store


def with_a_slow_listener(heard):
    """It writes each move of talk in the file `heard`, once that exists."""
    listener = ModuleType("slow")

    @hookimpl
    def turntale_move_stored(notice):
        if notice.kind == "talk":
            while not heard.exists():
                time.sleep(0.01)
            with heard.open("a") as file:
                print(notice.move, file=file)

    listener.turntale_move_stored = turntale_move_stored
    return Catalog([parlour.GAME, listener])


def test_a_slow_listener_holds_up_no_table_and_hears_every_move(address, client, tmp_path):
    heard = tmp_path / "heard"
    with Store(address, catalog=Catalog([parlour.GAME])) as store:
        sessions = [store.new("parlour", NAMES) for _ in range(2)]
        with running(address, catalog=partial(with_a_slow_listener, heard)) as server:
            for session in (*sessions, sessions[0]):
                assert plays_on(guest(server, session, client), f"After move {session.move}.")
            heard.touch()
    assert sorted(heard.read_text().split()) == ["2", "2", "3"]


def test_listeners_that_overlap_leave_stdout_as_it_was(capsys):
    inside, stdout = threading.Barrier(3, timeout=PATIENCE), sys.stdout
    listener = ModuleType("noisy")

    @hookimpl
    def turntale_move_stored(notice):
        inside.wait()
        print("noise")
        inside.wait()

    listener.turntale_move_stored = turntale_move_stored
    store = Store(":memory:", catalog=Catalog([parlour.GAME, listener]))
    with ThreadPoolExecutor(2) as pool:
        for name in "one", "two":
            pool.submit(store.new, "parlour", NAMES, name=name)
        inside.wait()
        print("mine")
        inside.wait()
    assert (sys.stdout, capsys.readouterr().out) == (stdout, "mine\n")


def test_pages_and_screens_do_not_wait_for_a_move_that_waits_for_the_store(address, client):
    catalog = Catalog([parlour.GAME])
    with Store(address, catalog=catalog) as store, Store(address, catalog=catalog) as other:
        session = store.new("parlour", NAMES)
        lines, writing, done = list(other.backup()), threading.Event(), threading.Event()

        def slowly(*_):
            writing.set()
            assert done.wait(PATIENCE)

        with running(address) as server, ThreadPoolExecutor(2) as pool:
            ana, bo = (guest(server, session, client, who) for who in ("Ana", "Bo"))
            pool.submit(other.restore, lines, replace=True, progress=slowly)
            assert writing.wait(PATIENCE)
            move = pool.submit(ana.do, "say", text="At last.")
            eventually(lambda: any(each.is_held_up for each in list(server.host.pool._workers)))
            with bo.live() as updates:
                assert (next(updates)["move"], bo.get().status_code) == (1, 200)
                assert not move.done()
                done.set()
                assert until(updates, "At last.")["move"] == move.result() == 2


def test_a_strike_beside_a_reader_tells_the_table_and_is_scrubbed_later(
    tmp_path, client, monkeypatch
):
    monkeypatch.setattr("turntale._verbs.follow_up.QUIET_SECONDS", 0.1)
    path, note = tmp_path / "t.db", "a copy may still be in the server"
    with Store(path, catalog=Catalog([parlour.GAME])) as store, running(store) as server:
        ana, healthy = (guest(server, store.new("parlour", NAMES), client) for _ in range(2))
        ana.do("say", text="Regretted.")
        with closing(sqlite3.connect(path, isolation_level=None)) as reader, ana.live() as updates:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM turntale_texts").fetchall()
            ana.do("strike", yes="yes", words="w2.1")
            assert until(updates, note)
            assert plays_on(healthy, "Still here.")
            assert "struck text may still be" in client.get(server.owner_link).text
            reader.execute("COMMIT")
            eventually(lambda: note not in ana.sees("now"))
            assert files_holding(path, "Regretted.") == []


def test_a_busy_server_makes_one_scrub_for_many_strikes_in_the_time_stated(
    tmp_path, client, monkeypatch
):
    scrubs, scrub = [], Sqlite.scrub
    monkeypatch.setattr(Sqlite, "scrub", lambda *args: scrubs.append(scrub(*args)))
    with (
        Store(tmp_path / "t.db", catalog=Catalog([parlour.GAME])) as store,
        running(store) as server,
    ):
        ana = guest(server, store.new("parlour", NAMES), client)
        for _ in range(3):
            ana.do("strike", yes="yes", words=f"w{ana.do('say', text='Regretted.')}.1")
        assert scrubs == []
        monkeypatch.setattr("turntale._verbs.follow_up.LATEST_SECONDS", 0)
        eventually(lambda: ana.do("say", text="Busy.") and not store.scrub_owed())
        assert (len(scrubs), files_holding(store.path, "Regretted.")) == (1, [])


@pytest.mark.slow
def test_a_restore_under_a_live_server_takes_its_screens_back_and_play_goes_on(
    address, client, tmp_path
):
    cli, backup = Cli(address), tmp_path / "backup"
    with Store(address) as store, serving(address) as server:
        session = store.new("freeplayer", NAMES, name="camp")
        ana, bo = (guest(server, session, client, who) for who in ("Ana", "Bo"))
        ana.do("say", text="Kept.")
        assert cli.process("backup", backup).status == 0
        newer = guest(server, store.new("freeplayer", NAMES), client)
        with bo.live() as updates:
            ana.do("say", text="Lost.")
            until(updates, "Lost.")
            assert cli.process("restore", backup, "--yes").status == 0
            assert next(each for each in updates if each["move"] == 2)
            assert ana.do("say", text="Instead.") == 3
            until(updates, "Instead.")
        assert ("Kept." in bo.sees(), "Lost." in bo.sees()) == (True, False)
        assert (newer.get().status_code, client.get(server.owner_link).status_code) == (404, 200)
    assert cli.ok("doctor")


def test_the_owners_page_lists_the_rest_beside_a_damaged_session(address, client):
    with Store(address) as store, running(address) as server:
        for name in "sound", "broken":
            store.new("freeplayer", NAMES, name=name)
        run_sql(str(address), "UPDATE turntale_moves SET body = '{' WHERE session = 2")
        page = client.get(server.owner_link).text
    assert all(text in page for text in (">Sound<", "Waiting for Ana", "broken is damaged"))


@pytest.mark.slow
def test_health_says_so_while_postgresql_is_frozen_and_then_recovers(postgres_cluster, client):
    url = postgres_cluster.new_database() + "&connect_timeout=2"
    with Store(url) as store, running(url, limits=Limits(health_seconds=0.5)) as server:
        ana = guest(server, store.new("freeplayer", NAMES), client)
        eventually(lambda: client.head(f"{server.base}/health").status_code == 200)
        with postgres_cluster.frozen():
            eventually(lambda: client.get(f"{server.base}/health").status_code == 503)
            assert ana.get().status_code == 503
        eventually(lambda: client.get(f"{server.base}/health").status_code == 200)
        assert plays_on(ana, "Back again.")


@pytest.mark.slow
def test_health_says_so_while_there_is_no_room_for_a_move(tmp_path, client):
    def limit_files(most):
        for worker in psutil.Process(server.pid).children():
            worker.rlimit(resource.RLIMIT_FSIZE, (most, resource.RLIM_INFINITY))

    with Store(tmp_path / "t.db") as store, serving(store.path) as server:
        ana = guest(server, store.new("freeform", NAMES), client)
        assert plays_on(ana, "There is room.")
        limit_files((tmp_path / "t.db-wal").stat().st_size + 4000)
        assert client.get(f"{server.base}/health").status_code == 503
        assert (ana.refusal("say", text="No room."), ana.get().status_code) == ("store_failed", 200)
        limit_files(resource.RLIM_INFINITY)
        eventually(lambda: client.get(f"{server.base}/health").status_code == 200)
        assert not any("trial" in line for line in store.backup())


def test_health_says_so_when_postgresql_only_lets_it_read(postgres_url, client):
    Store(postgres_url).close()
    read_only = postgres_url + "&options=-c default_transaction_read_only=on"
    with running(read_only) as server:
        assert client.get(server.owner_link).status_code == 200
        assert client.get(f"{server.base}/health").status_code == 503
