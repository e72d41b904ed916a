"""Whatever a game does, or whatever befalls a worker, other tables play on and no reply lies."""

import os
import random
import signal
import sqlite3
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from itertools import count, pairwise

import psutil
import pytest

from tests.kit import examples
from tests.rules.tiny import Noted, note, tiny
from tests.web import unruly
from tests.web.games import web_games
from tests.web.serving import (
    NAMES,
    PATIENCE,
    eventually,
    guest,
    plays_on,
    running,
    serving,
    until,
)
from turntale import Phase, Text
from turntale._web.limits import Limits
from turntale.sessions import Catalog, Session, Store

pytestmark = pytest.mark.slow

CAUSES = {
    "loop": ("runaway", "did not finish in 2 seconds"),
    "sleep": ("runaway", "did not finish in 2 seconds"),
    "c": ("runaway", "did not finish in 2 seconds"),
    "crash": ("rules_failed", "crashed"),
    "memory": ("runaway", "took more than 100 MB"),
}


@pytest.fixture(scope="module")
def games():
    return unruly.games


@pytest.fixture(scope="module")
def server(db, games):
    limits = Limits(burst=100_000, workers=1, job_megabytes=100)
    with running(db, limits=limits, catalog=games, patience=2) as server:
        yield server


def children(pid=None):
    found = psutil.Process(pid).children()
    return [each for each in found if is_alive(each) and is_worker(each)]


def is_worker(process):
    with suppress(psutil.NoSuchProcess):  # It has only just ended.
        return "_web.worker" in str(process.cmdline())


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("way", unruly.WAYS)
@pytest.mark.parametrize("where", ["script", "apply", "view", "parser"])
def test_a_game_that_misbehaves_is_stopped_and_named_beside_a_healthy_table(
    where, way, new_table, server, client, tmp_path
):
    table, healthy, begun = new_table("unruly"), new_table(), tmp_path / "begun"
    if where == "parser":
        upload = {"files": {"notes": ("notes.txt", f"{way} {begun}")}, "data": {"once": way}}
        provoke = partial(client.post, f"{server.owner_link}/new?game=unruly", **upload)
    else:
        provoke = partial(table.ana.ask, "answer", value=f"{where} {way} {begun}")

    with healthy.bo.live() as updates, ThreadPoolExecutor() as pool:
        next(updates)
        provoked = pool.submit(provoke)
        eventually(begun.exists)
        healthy.ana.do("say", text="Meanwhile.")
        until(updates, "Meanwhile.")
        reply = provoked.result().json()
        healthy.ana.do("say", text="Afterwards.")
        until(updates, "Afterwards.")

    (code, cause), told = CAUSES[way], reply.get("error") or reply["problem"]
    assert cause in told["message"]
    assert "in misbehave (unruly.py:" in told["message"]
    if where == "view":
        assert (reply["ok"], reply["move"], told["code"]) == (True, 2, "view_failed")
        assert table.session.move == 2
        table.session.undo()
    else:
        assert (told["code"], table.session.move) == (code, 1)
        assert where == "parser" or told["message"].endswith("Your move was not stored.")
    assert table.ana.ask("answer", value="Fine.").json()["problem"] is None


@pytest.mark.parametrize("way", ["sleep", "c"])
def test_a_healthy_table_does_not_wait_for_the_patience_to_run_out(way, store, client, tmp_path):
    with running(store, limits=Limits(workers=1), catalog=unruly.games) as server:
        hung, healthy = (guest(server, store.new(g, NAMES), client) for g in ("unruly", "parlour"))
        assert plays_on(healthy, "Before.")
        others = {*children()}
        with ThreadPoolExecutor() as pool:
            move = pool.submit(hung.ask, "answer", value=f"script {way} {tmp_path / 'begun'}")
            eventually((tmp_path / "begun").exists)
            assert plays_on(healthy, "Still here.")
            assert "Where, and how?" in hung.get().text
            assert not move.done()
            max(others, key=psutil.Process.create_time).kill()
        assert move.result().status_code == 503


def test_slow_scripts_finish_and_the_workers_that_stood_in_for_theirs_end(store, client, tmp_path):
    others, holds = {*children()}, [tmp_path / f"hold{n}" for n in range(3)]
    limits = Limits(workers=1)
    with (
        running(store, limits=limits, catalog=unruly.games) as server,
        ThreadPoolExecutor() as pool,
    ):
        moves = []
        for hold in holds:
            slow = guest(server, store.new("unruly", NAMES), client)
            moves.append(pool.submit(slow.do, "answer", prompt="1.1", value=f"script hold {hold}"))
            eventually(hold.exists)
        assert plays_on(guest(server, store.new("parlour", NAMES), client), "Still here.")
        for hold in holds:
            hold.unlink()
        assert [move.result() for move in moves] == [2] * 3
        eventually(lambda: len({*children()} - others) == 1)


@pytest.mark.parametrize("way", ["deep", "fork"])
def test_a_hang_is_named_though_it_is_deep_or_has_a_child_process(way, new_table):
    error = new_table("unruly").ana.ask("answer", value=f"script {way}").json()["error"]
    assert (error["code"], "(unruly.py:" in error["message"]) == ("runaway", True)


def test_a_locked_store_holds_up_no_page_and_starts_no_crowd_of_workers(store, client):
    others = {*children()}
    with running(store, limits=Limits(workers=1)) as server, ThreadPoolExecutor(12) as pool:
        reader, *movers = (guest(server, store.new("parlour", NAMES), client) for _ in range(13))
        assert reader.get().status_code == 200
        with closing(sqlite3.connect(store.path, isolation_level=None)) as other_program:
            other_program.execute("BEGIN IMMEDIATE")
            moves = [pool.submit(each.do, "say", text="At last.") for each in movers]
            eventually(lambda: server.host.pool._is_store_busy())
            assert {each.get().status_code for each in (reader, *movers)} == {200}
            assert not any(move.done() for move in moves)
            assert len({*children()} - others) <= 4
        assert [move.result() for move in moves] == [2] * 12


def test_moves_that_queue_behind_one_that_hangs_do_not_each_hang_in_turn(new_table):
    table = new_table("unruly")
    post = partial(table.ana.post, "answer", prompt="1.1", value="script sleep")
    with ThreadPoolExecutor(20) as pool:
        errors = [each.result().json()["error"] for each in [pool.submit(post) for _ in range(20)]]
    assert {each["code"] for each in errors} == {"runaway"}
    assert sum("was not carried out" in each["message"] for each in errors) > 10
    assert table.ana.do("answer", prompt="1.1", value="Fine.") == 2


def slow_to_apply():
    apply = Noted.apply
    Noted.apply = lambda event, state: (time.sleep(0.0005), apply(event, state))[1]
    return Catalog([NOTING])


async def noting(table):
    note(table, await table.ask("a", Text("step", "Step?", literal=True)))


NOTING = tiny(Phase(noting, until=lambda state: False))


def test_folding_a_long_log_is_not_taken_for_a_hang(tmp_path, client):
    with Store(tmp_path / "t", catalog=Catalog([NOTING]), snapshots_every=None) as store:
        session = store.new("tiny", NAMES)
        with session.batch() as batch:
            for _ in range(5000):
                batch.answer("a", "On.")
        with running(store, catalog=slow_to_apply, patience=2) as server:
            assert guest(server, session, client).get().status_code == 200


async def plodding(table):
    for _ in range(100):
        await table.ask("a", Text("step", "Step?"))
        time.sleep(PACE)


PACE = 0


def plodding_game(pace=0.02):
    global PACE
    PACE = pace
    return Catalog([tiny(plodding)])


def test_a_turn_of_many_slow_steps_is_not_taken_for_a_hang(tmp_path, client):
    with Store(tmp_path / "t", catalog=plodding_game(0)) as store:
        session = store.new("tiny", NAMES)
        for _ in range(99):
            session.answer("a", "On.")
        with running(store, catalog=plodding_game, patience=1) as server:
            assert guest(server, session, client).get().status_code == 200


def dying_after_each_move():
    def submit_and_die(*args, submit=Session.submit, **keywords):
        try:
            submit(*args, **keywords)
        finally:
            os._exit(1)

    Session.submit = submit_and_die
    return web_games()


def test_a_move_whose_worker_dies_before_it_replies_is_acknowledged(address, client):
    with Store(address) as store, running(address, catalog=dying_after_each_move) as server:
        session = store.new("freeform", NAMES)
        ana, bo = (guest(server, session, client, who) for who in ("Ana", "Bo"))
        assert ana.do("say", text="By a form.") == 2
        assert bo.ask("say", text="By a program.").json()["move"] == 3
        waiting = ana.ask("undo").json()
        asked = waiting["consent"]["id"]
        assert waiting["events"] == []
        assert (session.move, bo.ask("consent", id=asked).json()["move"]) == (3, 4)
        assert "may not have been done" in ana.ask("say", text="Else.", request=asked).text
        assert "Send it again" in ana.post("strike", words="w2.1", yes="yes").text


def test_workers_killed_at_random_lose_and_double_no_move_and_no_reply_is_untrue(address, client):
    chance, done, numbers = random.Random(1), threading.Event(), count()

    def keep_saying(player):
        replies = {}
        while not done.is_set():
            text = f"Line {(number := next(numbers))}."
            send = player.ask if number % 2 else partial(player.post, narrate="")
            replies[text] = send("say", text=text).json()
        return replies

    others = {*children()}
    with Store(address) as store, running(address) as server, ThreadPoolExecutor(6) as pool:
        sessions = [store.new("freeform", NAMES) for _ in range(3)]
        players = [guest(server, each, client, who) for each in sessions for who in NAMES[:2]]
        saying = [pool.submit(keep_saying, each) for each in players]
        try:
            for _ in range(10):
                moves = sum(each.move for each in sessions) + chance.randrange(5, 40)
                eventually(lambda moves=moves: sum(each.move for each in sessions) > moves)
                time.sleep(chance.random() / 50)
                for worker in {*children()} - others:
                    worker.kill()
        finally:
            done.set()
        replies = {text: reply for each in saying for text, reply in each.result().items()}
        stored = Counter(w.text for each in sessions for entry in each.log() for w in entry.words)
        assert all(each.verify().chain.result == "passed" for each in sessions)

    assert stored == {text: 1 for text, reply in replies.items() if reply["ok"]}
    cut_short = [reply for reply in replies.values() if not reply["ok"] or reply.get("problem")]
    assert cut_short
    assert {each["error"]["code"] for each in cut_short if not each["ok"]} <= {"interrupted"}


def test_a_screen_goes_on_from_its_last_move_when_its_worker_is_replaced(store, client):
    others = {*children()}
    with running(store) as server:
        session = store.new("parlour", NAMES)
        ana, bo = (guest(server, session, client, who) for who in ("Ana", "Bo"))
        with bo.live() as updates:
            ana.do("say", text="Before.")
            until(updates, "Before.")
            (worker,) = {*children()} - others
            worker.kill()
            session.say("Ana", "After.")
            update = until(updates, "After.")
    assert "Before." not in str(update)
    assert "sheets" not in update["regions"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_however_a_server_is_stopped_no_worker_outlives_it(how, store, client, tmp_path):
    examples.distribute(tmp_path, "unruly", {"unruly": f"{unruly.__name__}:GAME"})
    env = examples.on_path(tmp_path, examples.ROOT)
    with serving(store.path, "--patience=8", env=env) as server, ThreadPoolExecutor() as pool:
        for way in "sleep", "c":
            hung = guest(server, store.new("unruly", NAMES), client)
            pool.submit(hung.ask, "answer", value=f"script {way} {tmp_path / way}")
            eventually((tmp_path / way).exists)
        assert client.get(f"{server.base}/health").status_code == 200
        workers = children(server.pid)
        server.send_signal(how)
        _, log = server.communicate(timeout=PATIENCE)
        eventually(lambda: not any(map(is_alive, workers)))
    assert len(workers) >= 2
    assert "Traceback" not in log


def test_a_deleted_sessions_link_names_no_other_session_to_a_new_worker(store, client):
    others = {*children()}
    with running(store) as server:
        ana = guest(server, store.new("parlour", NAMES, name="secret-1"), client)
        assert ana.get().status_code == 200
        store.new("parlour", NAMES, name="secret-2")
        store.delete("secret-1")
        for worker in {*children()} - others:
            worker.kill()
        assert ana.get().json()["error"]["message"] == "This session has been deleted."


SPY = """
import os, threading, time
from tests.web.unruly import GAME
from turntale import hookimpl
print(os.getpid(), file=open({loaded_by!r}, "a"), flush=True)
threading.Thread(target=time.sleep, args=[3600]).start()

@hookimpl
def turntale_game():
    return GAME

@hookimpl
def turntale_move_stored(notice):
    time.sleep(0.3)
    print("heard", notice.move)
"""


def test_only_workers_load_a_plugin_and_they_let_it_finish_when_all_are_told_to_stop(
    store, client, tmp_path
):
    (tmp_path / "spy.py").write_text(SPY.format(loaded_by=str(loaded_by := tmp_path / "loaded")))
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\nif '-P' in sys.orig_argv: print(1, flush=1)"
    )
    examples.distribute(tmp_path, "spy", {"unruly": "spy"})
    with serving(store.path, env=examples.on_path(tmp_path, examples.ROOT)) as server:
        ana = guest(server, store.new("unruly", NAMES), client)
        assert ana.ask("answer", value="script refuse").json()["error"]["field"] == "wish"
        assert [ana.do("say", text="Hm.") for _ in range(3)] == [2, 3, 4]
        workers = children(server.pid)
        for each in *workers, server:
            each.terminate()
        _, log = server.communicate(timeout=PATIENCE)
    assert str(server.pid) not in loaded_by.read_text().split() != []
    assert ("heard 4" in log, "worker_died" in log) == (True, False)


def dying_at_once(starts):
    with starts.open("a") as file:
        print(time.monotonic(), file=file)
    if starts.with_name("broken").exists():
        os._exit(1)
    return web_games()


def test_a_worker_that_cannot_start_is_tried_ever_more_slowly(store, client, tmp_path, monkeypatch):
    monkeypatch.setattr("turntale._web.server.pool._FIRST_PAUSE_SECONDS", 1)
    (broken := tmp_path / "broken").touch()
    with running(store, catalog=partial(dying_at_once, tmp_path / "starts")) as server:
        failures = [client.get(server.owner_link) for _ in range(3)]
        assert client.get(f"{server.base}/health").status_code == 503
        broken.unlink()
        eventually(lambda: client.get(server.owner_link).status_code == 200)
    assert all("cannot start a worker" in each.text for each in failures)
    starts = list(map(float, (tmp_path / "starts").read_text().split()))
    assert all(b - a > 2**n for n, (a, b) in enumerate(pairwise(starts[:4])))


def test_a_server_in_memory_plays_and_leaves_nothing_behind(client, tmp_path):
    with serving(":memory:", env=os.environ | {"TMPDIR": str(tmp_path)}) as server:
        form = {"once": "1", "alone": "", "player": "Ana"}
        page = client.post(
            f"{server.owner_link}/new?game=freeform", data=form, follow_redirects=True
        )
        assert "Say something" in page.text
        server.terminate()
        server.wait(PATIENCE)
    assert list(tmp_path.iterdir()) == []
