import json
import re
import socket
from contextlib import ExitStack

import pytest

from tests.web.games import web_games
from tests.web.parlour import ANA
from tests.web.serving import PATIENCE, running, serving, until
from turntale._web.limits import Limits
from turntale.sessions import requests

PAGE = {"accept": "text/html"}
MARKUP = "<img src=x onerror=alert(1)>\"'</textarea>\x1b\u202e{{7*7}}"


def everything_sent_to(guest, head):
    pages = [{}, {"open": "log"}, {"open": "story"}, {"open": "story", "keep": "md"}]
    pages += [{"open": name, "move": n} for name in ("words", "back") for n in range(1, head + 1)]
    pages += [{"open": "answer", "prompt": f"{n}.1"} for n in range(1, head + 1)]
    pages += [{"open": name} for name in ("about", "boundaries", "overrule")]
    return guest.sees() + "".join(guest.get(**query).text for query in pages)


def test_a_link_is_never_sent_another_seats_secret(table):
    table.play_until("diary")
    assert "Where is the will" in table.ana.sees()
    assert "Where is the will" not in everything_sent_to(table.bo, table.head)
    table.play_until("guess")
    table.session.answer("Ana", "the bishop")

    assert all(secret in table.ana.sees() for secret in ("third stair", "the bishop"))
    for guest in table.bo, table.spectator, table.owner:
        assert not re.search("third stair|the bishop", everything_sent_to(guest, table.head))


def test_a_secret_shows_when_it_is_revealed_and_goes_when_that_is_undone(table):
    table.play_until("step")
    assert "third stair" not in table.cy.sees()
    table.play_until("again")
    assert "third stair" in table.cy.sees("sheets")
    table.session.undo(force=True)
    assert "third stair" not in table.cy.sees()


def test_only_the_owner_can_ask_to_see_secrets(table):
    table.play_until("guess")
    for guest in table.bo, table.spectator, table.owner:
        shown = "third stair" in guest.get(open="log", secrets="").text
        assert shown == (guest is table.owner)


def test_a_link_acts_for_its_own_seat_only(table):
    scene = table.prompt("scene")
    assert table.bo.refusal("answer", prompt=scene, value="Mine", seat=ANA) == "wrong_seat"
    for verb in "answer", "say", "act", "amend":
        assert table.owner.refusal(verb, prompt=scene, value="x", text="x") == "not_allowed"
    for verb in "answer", "say", "undo", "pause", "strike", "line":
        assert table.spectator.refusal(verb, prompt=scene, text="x") == "not_allowed"
    assert table.head == 1


def test_a_seat_amends_and_strikes_only_what_it_can_read(table):
    table.play_until("guess")
    (diary,) = table.last.words
    for words in diary.id, "w99.1", "w0.1", "nonsense":
        assert table.bo.refusal("strike", words=words) == "unknown_words"
        assert table.bo.refusal("amend", words=words, text="Mine") == "unknown_words"
    table.ana.do("amend", words=diary.id, text="behind the clock")
    assert "behind the clock" in table.ana.sees("sheets")
    table.ana.do("strike", yes="yes", words=diary.id)
    assert not re.search("third stair|the clock", everything_sent_to(table.ana, table.head))


def test_nameless_moves_are_stored_the_same_whoever_makes_them(new_table):
    def stored_after_moves_by(who):
        table = new_table()
        table.play_until("reply")
        guest = getattr(table, who)
        guest.do("line", text="spiders", once="same")
        guest.do("veil", text="surgery", once="same")
        guest.do("strike", yes="yes", words="w2.1", once="same")
        guest.do("pause", once="same")
        guest.do("resume", once="same")
        entries = list(table.session.log(owner=True, since=2))
        assert [each.kind for each in entries] == ["line", "veil", "strike", "pause", "resume"]
        archived = "".join(list(table.session.export())[3:])
        assert not any(each.seat or each.player for each in entries)
        return re.findall(r"web-\w+", archived)

    assert stored_after_moves_by("ana") == stored_after_moves_by("cy") != []


def test_players_text_stays_text_on_every_page(table, server, client):
    table.session.handover("Cy", "<img src=x>")
    table.ana.do("answer", prompt=table.prompt("scene"), value=MARKUP)
    table.ana.do("act", action="note", value=MARKUP)
    table.ana.do("say", text=MARKUP)
    table.ana.do("line", text=MARKUP)
    table.ana.do("act", action="light", **{"field.candles": 1, "field.reason": MARKUP})
    refused = table.bo.post("answer", PAGE, prompt=table.prompt("reply"), value=MARKUP * 999)
    owners = [server.owner_link, f"{server.owner_link}/links?session={table.session.name}"]

    pages = [table.bo.get(**query) for query in ({}, {"open": "log"}, {"open": "story"})]
    pages += [table.bo.get(open="words", move=3), refused, *map(client.get, owners)]
    for html in table.bo.sees(), *(page.text for page in pages):
        assert "&lt;img src=x" in html
        assert not re.search("<img|\x1b|\u202e", html)


@pytest.mark.parametrize("path", ["", "/scene", "/nowhere", "x"])
def test_every_reply_carries_the_protective_headers(table, path):
    headers = table.ana.get(path).headers
    assert headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in headers["content-security-policy"]
    assert (headers["referrer-policy"], headers["cache-control"]) == ("strict-origin", "no-store")


@pytest.mark.parametrize(
    "headers",
    [
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
        {"origin": "https://elsewhere.example"},
        {"origin": "null"},
        {"origin": "http://["},
    ],
)
def test_another_site_cannot_post_even_with_the_link(table, server, headers):
    assert table.ana.post("pause", headers).json()["error"]["code"] == "cross_site"
    assert table.head == 1
    assert table.ana.post("pause", {"origin": server.base}).status_code == 200


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        (b"do=say&once=1&text=" + b"x" * (1 << 20), 413, "too_large"),
        (b"do=say&once=1&text=" + b"x" * 10_001, 422, "too_long"),
        (b"do=say&once=1&text=%00", 422, "invalid_value"),
        (b"do=say&once=1&text=%ED%A0%80", 400, "malformed"),
        (b"do=say&text=hello", 400, "malformed"),
        (b"do=undo&after=soon", 422, "invalid_value"),
        (b"do=answer&prompt=scene&value=x", 409, "stale_prompt"),
        (b"do=act&once=1&action=dance", 409, "unknown_action"),
        (b"do=dance", 400, "malformed"),
        (b"a=b&" * 3000, 400, "malformed"),
        (b"\xff", 400, "malformed"),
    ],
    ids=lambda each: str(each)[:40],
)
def test_a_bad_request_is_refused_with_its_cause(table, client, body, status, code):
    headers = {"content-type": "application/x-www-form-urlencoded"}
    response = client.post(table.ana.link, content=body, headers=headers)
    assert (response.status_code, response.json()["error"]["code"]) == (status, code)
    assert table.head == 1


def test_a_link_used_too_fast_is_slowed_and_no_other_is(new_table, store, client):
    with running(store, limits=Limits(burst=3, per_second=0.001)) as server:
        table = new_table(server=server)
        *allowed, refused = (table.ana.get() for _ in range(4))
        guesses = [client.get(f"{server.base}/table/{n}").status_code for n in range(5)]

        assert [each.status_code for each in allowed] == [200] * 3
        assert (refused.json()["error"]["code"], refused.headers["retry-after"]) == (
            "too_fast",
            "1",
        )
        assert guesses == [404, 404, 404, 429, 429]
        assert table.bo.get().status_code == 200


def test_streams_are_limited_for_each_link_and_in_all(new_table, store):
    limits = Limits(burst=100_000, streams=3, streams_per_seat=2)
    with running(store, limits=limits) as server, ExitStack() as streams:
        table = new_table(server=server)
        streams.enter_context(table.ana.live())
        with table.ana.live():
            assert "live on 2 screens" in table.ana.get("/live").json()["error"]["message"]
            streams.enter_context(table.bo.live())
            assert "live on 3 screens" in table.cy.get("/live").json()["error"]["message"]
        for _ in range(10_000):  # A place comes free once the server has noticed the hang-up.
            with table.cy.client.stream("GET", table.cy.link + "/live") as response:
                if response.status_code == 200:
                    break
        assert response.status_code == 200


def test_a_flag_sets_how_many_screens_a_server_takes(new_table, db):
    with serving(db, "--screens=1") as server:
        table = new_table("freeplayer", server=server)
        with table.ana.live():
            assert table.bo.get("/live").json()["error"]["code"] == "too_many_streams"


def test_headers_that_never_end_are_cut_off(table, server):
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as connection:
        connection.sendall(b"GET /health HTTP/1.1\r\nx-filler: ".ljust(64 * 1024 + 1, b"x"))
        assert b"headers are too long" in connection.makefile("rb").read()
    assert table.ana.get().status_code == 200


def with_a_bug_in_saying():
    def crash(say, draft):
        raise KeyError(say.text)

    requests.Say._draft = crash
    return web_games()


def test_a_crash_is_logged_without_its_message_and_the_table_plays_on(new_table, store, capfd):
    with running(store, catalog=with_a_bug_in_saying, log_json=True) as server:
        table = new_table(server=server)
        with table.bo.live() as updates:
            response = table.ana.post("say", text="the bishop")
            table.ana.do("pause")
            until(updates, "The table is paused")

    log = capfd.readouterr().err
    assert (response.status_code, json.loads(log.splitlines()[0])["error"]) == (500, "KeyError")
    assert "bishop" not in response.text + log
