"""Notices, sent by Apprise's real client to a listener on loopback."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.cli.runner import Cli
from tests.roles import hamlet
from tests.web.serving import NAMES, Guest, eventually, links_of, running, serving
from turntale.sessions import Store, requests


class Listener(ThreadingHTTPServer):
    """While `status` is not 200 it turns each message down. While `open` is clear, it hangs."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.heard, self.tries, self.status = [], 0, 200
        self.open = threading.Event()
        self.open.set()

    def url(self, who):
        return f"json://127.0.0.1:{self.server_port}/hush-{who}"

    def take(self):
        heard, self.heard = self.heard, []
        return sorted((who, body["message"]) for who, body in heard)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        listener, status = self.server, self.server.status
        listener.tries += 1
        listener.open.wait()
        if status == 200:
            listener.heard.append((self.path.removeprefix("/hush-"), body))
        self.send_response(status)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def listener():
    with Listener() as listener:
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        yield listener
        listener.open.set()
        listener.shutdown()


@pytest.fixture
def clock():
    return [time.time()]


@pytest.fixture
def own(tmp_path, web_catalog, clock):
    with Store(tmp_path / "post.db", catalog=web_catalog, clock=lambda: clock[0]) as store:
        yield store


@pytest.fixture
def session(own, listener):
    session = own.new("parlour", NAMES, name="p", pace="1 day")
    for name in NAMES:
        session.notify(name, listener.url(name))
    return session


def taking_turns(store):
    session = store.new("freeform", ["Ana", "Bo"])
    session.answer("Ana", "yes")
    return session


def your_move(*names):
    return [(name, f"It is your move, {name}.") for name in names]


def test_a_seat_is_told_once_when_the_table_begins_to_wait_for_it(own, session, listener):
    def after(*move):
        session.answer(*move)
        assert listener.heard == []
        own.nudge()
        return listener.take()

    own.nudge()
    session.say("Bo", "Take your time.", ooc=True)
    own.nudge()
    assert listener.take() == your_move("Ana")
    assert after("Ana", "Rain.") == your_move("Bo")
    assert after("Bo", "A clock stops.") == your_move("Ana")
    assert after("Ana", "upstairs") == your_move("Bo")
    assert after("Ana", "the vicar") == []


def test_what_is_no_longer_true_is_not_sent_and_a_pause_holds_the_rest(own, session, listener):
    session.answer("Ana", "Rain.")
    session.pause()
    assert own.nudge() == []
    session.resume()
    own.nudge()
    assert listener.take() == your_move("Bo")


def test_consent_and_being_overdue_are_each_told_once(own, session, listener, clock):
    own.nudge()
    listener.take()
    session.submit(requests.Restart(), "Ana")
    own.nudge()
    own.nudge()
    assert listener.take() == [
        (n, f"Another player asks for your consent, {n}.") for n in NAMES[1:]
    ]
    for _ in range(2):
        clock[0] += 86_400
        session.tick()
        own.nudge()
    assert listener.take() == [("Ana", "The table is still waiting for you, Ana.")]


def test_a_seat_that_is_taken_back_from_the_stand_in_is_told(own, session, listener):
    session.make(requests.Bot(seat="Bo"))
    session.answer("Ana", "Rain.")
    session.undo()
    assert own.nudge() == []
    session.make(requests.Bot(seat="Bo", on=False))
    own.nudge()
    assert listener.take() == your_move("Bo")


def test_a_wait_that_begins_while_the_last_is_being_told_is_told_too(own, session, listener):
    listener.open.clear()
    own.nudge(wait=False)
    session.answer("Ana", "Rain.")
    session.answer("Bo", "A clock stops.")
    with Store(own.path) as other:
        assert other.nudge() == []
    listener.open.set()
    own.nudge()
    own.nudge()
    assert listener.take() == your_move("Ana", "Ana")


def test_a_message_holds_a_title_and_a_name_and_neither_can_ping(own, listener):
    session = own.new("parlour", ["@everyone <@&1>", "Bo", "Cy"])
    session.make(requests.Edit(as_="Bo", title="[Hi](http://x) @here"))
    session.say("Bo", "The butler did it.")
    session.notify("first", listener.url("first"))
    own.nudge()
    ((_, body),) = listener.heard
    assert body["title"] == "\uff3bHi\uff3d(http://x) \uff20here"
    assert body["message"] == "It is your move, \uff20everyone \uff1c\uff20&1\uff1e."


def test_a_failure_is_tried_again_later_and_names_no_address(own, session, listener, clock, capfd):
    listener.status = 500
    assert [each.sent for each in own.nudge()] == [False]
    assert (own.nudge(), session.notified()["first"]) == ([], False)
    listener.status = 200
    clock[0] += 2
    own.nudge()
    assert (listener.take(), session.notified()["first"]) == (your_move("Ana"), True)
    logged = capfd.readouterr().err
    assert "nudge_failed" in logged
    assert "hush" not in logged


def test_an_address_that_fails_for_a_day_is_given_up_until_it_is_set_again(
    own, session, listener, clock, capfd
):
    def tries_in(hours):
        tried = 0
        for _ in range(hours):
            tried += len(own.nudge())
            clock[0] += 3600
        return tried

    listener.status = 500
    assert (tries_in(25), tries_in(25)) == (25, 0)
    assert (session.notified()["first"], "address_given_up" in capfd.readouterr().err) == (
        False,
        True,
    )
    listener.status = 200
    session.notify("first", listener.url("Ana"))
    own.nudge()
    assert (listener.take(), session.notified()["first"]) == (your_move("Ana"), True)


def test_an_address_stays_with_its_player_and_out_of_every_copy(own, session, listener, client):
    assert "hush" not in "".join(session.export()) + repr(list(session.log(owner=True)))
    assert own.fork("p", "fork").notified() == {}
    with running(own) as server:
        pages = [*links_of(session, server.base).values(), f"{server.owner_link}/links?session=p"]
        assert not any("hush" in client.get(page).text for page in pages)
    session.handover("Bo", "Di")
    session.notify("Cy", None)
    listener.take()
    session.answer("Ana", "Rain.")
    assert (own.nudge(), list(session.notified())) == ([], ["first"])


@pytest.mark.slow
def test_the_command_line_sets_an_address_and_tick_sends(tmp_path, listener):
    cli = Cli(tmp_path / "a.db")
    cli.ok("new", "freeform", "--name=t", "--player=Ana")
    refused = cli.error("notify", "t", "--as=Ana", "hush://my-password")
    assert (refused["code"], "password" in refused["message"]) == ("bad_address", False)
    cli.ok("notify", "t", "--as=Ana", "-", stdin=listener.url("Ana") + "\n")
    assert [each["sent"] for each in cli.ok("tick")["nudges"]] == [True]
    assert (listener.take(), cli("tick").out) == (your_move("Ana"), "Nothing is due.\n")


def test_someone_who_is_watching_is_not_nudged_by_any_process(tmp_path, listener, client):
    with Store(tmp_path / "a.db") as store, Store(tmp_path / "a.db") as other:
        session = taking_turns(store)
        with running(store) as server:
            with Guest(client, links_of(session, server.base)["Bo"]).live() as updates:
                next(updates)
                session.notify("Bo", listener.url("Bo"))
                session.notify("Ana", listener.url("Ana"))
                eventually(lambda: listener.take() == your_move("Ana"))
                session.answer("Ana", "I knock.")
                other.nudge()
                session.answer("Bo", "I open.")
                eventually(lambda: listener.heard)
                assert listener.take() == your_move("Ana")
            eventually(lambda: not any(room.screens for room in server.host.rooms.all()))
            session.answer("Ana", "I step in.")
            eventually(lambda: listener.take() == your_move("Bo"))


@pytest.mark.slow
def test_a_notice_outlives_a_killed_server_and_two_more_do_not_double_it(tmp_path, listener):
    with Store(db := tmp_path / "a.db") as store:
        session = taking_turns(store)
        session.notify("Bo", listener.url("Bo"))
        listener.status = 500
        listener.open.clear()
        with serving(db):
            session.answer("Ana", "I knock.")
            eventually(lambda: listener.tries)
        listener.status = 200
        listener.open.set()
        with serving(db), serving(db):
            eventually(lambda: listener.heard)
            session.notify("Ana", listener.url("Ana"))
            for count, seat in enumerate(["Bo", "Ana"] * 2, 2):
                session.answer(seat, "And then?")
                eventually(lambda count=count: len(listener.heard) >= count)
    assert [who for who, _ in listener.heard] == ["Bo", "Ana", "Bo", "Ana", "Bo"]


@pytest.mark.parametrize("status", [200, 500])
def test_tick_does_not_say_who_was_told_of_an_unseen_question(tmp_path, listener, status):
    cli, listener.status = Cli(tmp_path / "t.db", hamlet.catalog()), status
    with Store(cli.db, catalog=cli.catalog, clock=lambda: time.time() - 400) as store:
        seed = hamlet.seed_for("ana", "bo", "cy")
        session = store.new("hamlet", hamlet.NAMES, name="moor", seed=seed, pace=300)
        for name in hamlet.NAMES:
            session.notify(name, listener.url(name))
    ticked = cli("tick", "-v")
    assert ticked.out == "moor: an unseen move, at move 2.\n"
    assert not re.search(r"\b(ana|bo|cy)\b", ticked.err)
    assert listener.tries == 3
