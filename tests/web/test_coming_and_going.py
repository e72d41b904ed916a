"""Uploads, newcomers, whispers and time limits, at a server."""

import time

from tests.kit.examples import EXAMPLES
from tests.web.serving import Guest, eventually, links_of, running
from turntale.sessions import Store

DECK = (EXAMPLES / "night_ferry/passengers.csv").read_bytes()


def upload(client, link, data, name):
    form = {"once": name, "player": "Ana", "name": name}
    files = {"passengers": ("mine.csv", data)}
    return client.post(f"{link}/new?game=night_ferry", data=form, files=files)


def test_the_owner_uploads_a_file_and_a_bad_one_is_named(server, client, store):
    refusal = upload(client, server.owner_link, b"passenger,asks\n,nothing\n", "bad")
    assert refusal.status_code == 422
    assert "mine.csv cannot be used. Row 2, column A" in refusal.text
    assert upload(client, server.owner_link + "x", DECK, "stranger").status_code == 404
    assert upload(client, server.owner_link, DECK, "good").status_code == 303
    assert [each.session for each in store.sessions()] == ["good"]
    opening = next(store.open("good").log(owner=True)).value
    assert opening["files"]["passengers"]["name"] == "mine.csv"


def test_only_the_owner_seats_a_newcomer_who_can_then_come_and_go(new_table, server, client):
    table = new_table("night_ferry")
    assert table.ana.refusal("join", player="Dee") == "not_allowed"
    page = f"{server.owner_link}/links?session={table.session.name}"
    reply = client.post(page, data={"once": "1", "newcomer": "Dee"}, follow_redirects=True)
    link = links_of(table.session, server.base)["Dee"]
    assert link in reply.text
    dee = Guest(client, link)
    assert "What is your job aboard?" in dee.sees("now")
    dee.do("leave")
    assert "Return to the table" in dee.sees("now")
    dee.do("join", player="Dee")
    assert table.last.text == "Dee returns to the table."


def test_a_seats_next_player_is_not_served_its_earlier_whispers(table, server, client):
    table.ana.do("whisper", to="Bo", text="quicksilver")
    seen = ["quicksilver" in each.sees() for each in (table.ana, table.bo, table.cy, table.owner)]
    assert seen == [True, True, False, False]
    table.session.handover("Bo", "Dee")
    dee = Guest(client, links_of(table.session, server.base)["Dee"])
    assert "quicksilver" not in dee.sees() + dee.get(open="log").text


def test_a_server_makes_a_timeout_that_nobody_is_watching(web_catalog, tmp_path):
    yesterday = time.time() - 24 * 3600
    with Store(tmp_path / "db", catalog=web_catalog, clock=lambda: yesterday) as store:
        session = store.new("night_ferry", ["Ana"])
        with running(store):
            eventually(lambda: session.move == 2)
        assert list(session.log())[-1].text == "Time is up for Ana."
