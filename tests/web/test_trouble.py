"""One table's trouble, a slow plugin, a strike or a restore leaves the other tables playing."""

import signal
import sqlite3
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import ModuleType

import pytest

from tests.cli.runner import Cli
from tests.kit import examples
from tests.record.test_strike import files_holding
from tests.rules.tiny import tiny
from tests.store.test_damage import run_sql
from tests.web import parlour
from tests.web.serving import NAMES, PATIENCE, Guest, eventually, links_of, running, serving, until
from turntale import Text, hookimpl
from turntale._game.blame import given_up
from turntale._store.sqlite import Sqlite
from turntale._web.limits import Limits
from turntale._web.watchdog import Watchdog
from turntale.sessions import Catalog, Store

IMPATIENT = Limits(burst=100_000, rules_seconds=1)

waking, reached = threading.Event(), threading.Event()


async def stubborn(table):
    how = await table.ask("a", Text("how", "How?", literal=True))
    reached.set()
    if how == "sleep":
        waking.wait()
    while how == "spin":
        pass
    if how == "ignore":
        try:
            waking.wait()
        except BaseException:
            table.tell("Never mind.")
    await table.ask("a", Text("next", "Next?"))


STUBBORN = tiny(stubborn)


@pytest.fixture(params=["sqlite", "postgres"])
def address(request, tmp_path):
    return (
        request.getfixturevalue("postgres_url") if request.param == "postgres" else tmp_path / "t"
    )


def guest(server, session, client, who="Ana"):
    return Guest(client, links_of(session, server.base)[who])


def plays_on(healthy, text):
    """Make a move, and see it on a live screen."""
    with healthy.live() as updates:
        healthy.do("say", text=text)
        return until(updates, text)


@pytest.mark.slow
@pytest.mark.parametrize("how", ["sleep", "spin", "ignore"])
def test_a_script_that_never_returns_is_given_up_and_stores_nothing(address, how, client):
    waking.clear(), reached.clear()
    catalog = Catalog([STUBBORN, parlour.GAME], installed=False)
    with Store(address, catalog=catalog) as store, running(store, limits=IMPATIENT) as server:
        session = store.new("tiny", NAMES)
        hung, healthy = (
            guest(server, session, client),
            guest(server, store.new("parlour", NAMES), client),
        )
        with ThreadPoolExecutor(60) as pool:
            replies = [pool.submit(hung.post, "answer", prompt="1.1", value=how) for _ in range(60)]
            assert reached.wait(PATIENCE)
            assert plays_on(healthy, "Still here.")
            assert "How?" in hung.get().text
        error = replies[0].result().json()["error"]
        assert {reply.result().status_code for reply in replies} == {500}
        assert error["code"] == "runaway"
        assert "tiny, in stubborn (test_trouble.py:" in error["message"]

        waking.set()
        eventually(lambda: not given_up)
        assert session.move == 1
        assert hung.do("answer", prompt="1.1", value="well") == 2


def test_many_sleeping_scripts_leave_a_thread_for_the_other_tables(tmp_path, client):
    waking.clear()
    catalog = Catalog([STUBBORN, parlour.GAME], installed=False)
    limits = Limits(burst=100_000, rules_seconds=PATIENCE)
    with (
        Store(tmp_path / "t", catalog=catalog) as store,
        running(store, limits=limits) as server,
        ThreadPoolExecutor(12) as pool,
    ):
        moves = []
        for _ in range(12):
            reached.clear()
            sleeper = guest(server, store.new("tiny", NAMES), client)
            moves.append(pool.submit(sleeper.do, "answer", prompt="1.1", value="sleep"))
            assert reached.wait(PATIENCE)
        assert plays_on(guest(server, store.new("parlour", NAMES), client), "Still here.")
        assert not any(move.done() for move in moves)
        waking.set()
        assert [move.result() for move in moves] == [2] * 12


def test_a_slow_script_gives_way_to_other_tables_and_still_finishes(tmp_path, client, monkeypatch):
    gave_way, give_way = threading.Event(), Watchdog._give_way
    monkeypatch.setattr(Watchdog, "_give_way", lambda *args: (gave_way.set(), give_way(*args)))

    async def labouring(table):
        await table.ask("a", Text("start", "Start?"))
        while not gave_way.is_set():
            pass
        await table.ask("a", Text("next", "Next?"))

    with Store(tmp_path / "t", catalog=Catalog([tiny(labouring)])) as store:
        session = store.new("tiny", NAMES)
        with running(store) as server:
            assert guest(server, session, client).do("answer", prompt="1.1", value="Go.") == 2


def test_a_turn_of_many_slow_steps_is_not_taken_for_a_hang(tmp_path, client):
    async def plodding(table):
        for _ in range(100):
            await table.ask("a", Text("step", "Step?"))
            time.sleep(pace)

    pace = 0
    with Store(tmp_path / "t", catalog=Catalog([tiny(plodding)])) as store:
        session = store.new("tiny", NAMES)
        for _ in range(75):
            session.answer("a", "On.")
        pace = 0.02
        with running(store, limits=IMPATIENT) as server:
            assert guest(server, session, client).get().status_code == 200


@pytest.mark.slow
def test_a_view_that_never_returns_costs_its_own_page_and_a_few_threads(tmp_path, client):
    waking.clear()
    game = tiny(stubborn, view=lambda state, seat: waking.wait() and [])
    limits = Limits(burst=100_000, rules_seconds=0.1)
    with (
        Store(tmp_path / "t", catalog=Catalog([game])) as store,
        running(store, limits=limits) as server,
    ):
        hung = guest(server, store.new("tiny", NAMES), client)
        messages = [hung.get().json()["error"]["message"] for _ in range(25)]
        assert (len(given_up), "keeps hanging" in messages[-1]) == (20, True)
        waking.set()
        eventually(lambda: not given_up)
        assert hung.get().status_code == 200


@pytest.mark.slow
def test_a_server_stops_when_told_though_a_script_sleeps(tmp_path, client):
    examples.distribute(tmp_path, "stubborn", {"tiny": f"{__name__}:STUBBORN"})
    with Store(tmp_path / "t", catalog=Catalog([STUBBORN])) as store:
        session = store.new("tiny", NAMES)
        env = examples.on_path(tmp_path, examples.ROOT)
        with serving(store.path, "--patience=0.5", env=env) as server:
            assert (
                guest(server, session, client).refusal("answer", prompt="1.1", value="sleep")
                == "runaway"
            )
            server.terminate()
            assert server.wait(PATIENCE) in (0, -signal.SIGTERM)


def test_a_slow_listener_holds_up_no_table_and_hears_every_move_in_order(address, client):
    heard, done, stdout = [], threading.Event(), sys.stdout
    listener = ModuleType("slow")

    @hookimpl
    def turntale_move_stored(notice):
        if notice.kind == "talk":
            done.wait(PATIENCE)
            heard.append(notice.move)

    listener.turntale_move_stored = turntale_move_stored
    with Store(address, catalog=Catalog([parlour.GAME, listener])) as store:
        sessions = [store.new("parlour", NAMES) for _ in range(2)]
        with running(store) as server:
            for session in (*sessions, sessions[0]):
                assert plays_on(guest(server, session, client), f"After move {session.move}.")
            assert heard == []
            done.set()
    assert (heard, sys.stdout) == ([2, 2, 3], stdout)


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

        with running(store) as server, ThreadPoolExecutor(2) as pool:
            ana, bo = (guest(server, session, client, who) for who in ("Ana", "Bo"))
            pool.submit(other.restore, lines, replace=True, progress=slowly)
            assert writing.wait(PATIENCE)
            move = pool.submit(ana.do, "say", text="At last.")
            eventually(lambda: any(room.lane.is_busy for room in server.host.rooms.all()))
            with bo.live() as updates:
                assert (next(updates)["move"], bo.get().status_code) == (1, 200)
                assert client.get(f"{server.base}/health").status_code == 200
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
    with Store(address) as store, running(store) as server:
        for name in "sound", "broken":
            store.new("freeplayer", NAMES, name=name)
        run_sql(str(address), "UPDATE turntale_moves SET body = '{' WHERE session = 2")
        page = client.get(server.owner_link).text
    assert all(text in page for text in (">Sound<", "Waiting for Ana", "broken is damaged"))


@pytest.mark.slow
def test_health_says_so_while_postgresql_is_frozen_and_then_recovers(
    postgres_cluster, client, monkeypatch
):
    monkeypatch.setattr("turntale._store.database.READ_SECONDS", 1)
    url = postgres_cluster.new_database() + "&connect_timeout=2"
    with Store(url) as store, running(store, limits=Limits(health_seconds=0.5)) as server:
        ana = guest(server, store.new("freeplayer", NAMES), client)
        assert client.head(f"{server.base}/health").status_code == 200
        with postgres_cluster.frozen():
            assert client.get(f"{server.base}/health").status_code == 503
            assert ana.get().status_code == 503
        eventually(lambda: client.get(f"{server.base}/health").status_code == 200)
        assert plays_on(ana, "Back again.")
