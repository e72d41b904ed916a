import re
import signal
import socket
import sys

import pytest

from tests.cli.runner import Cli
from tests.web.serving import NAMES, PATIENCE, Guest, links_of, running, serving, until
from turntale.sessions import Store


@pytest.fixture
def cli(db, web_catalog):
    return Cli(db, web_catalog)


def test_invite_prints_the_links_that_the_owners_page_hands_out(cli, table, server, client):
    invited = cli.ok("invite", table.session.name, "--url", server.base + "/")
    links = [*(seat["link"] for seat in invited["seats"]), invited["spectators"]]
    page = client.get(f"{server.owner_link}/links", params={"session": table.session.name})
    printed = cli("invite", table.session.name, "--url", server.base).out.splitlines()

    assert [seat["player"] for seat in invited["seats"]] == NAMES
    assert len(set(links)) == 4
    assert [line.split()[-1] for line in printed] == links
    assert all(link in page.text and client.get(link).status_code == 200 for link in links)


@pytest.mark.parametrize("url", ["tales.example", "ftp://x", "http://", "http://x?y", "http://x:y"])
def test_invite_refuses_what_is_no_servers_address(cli, table, url):
    assert cli.error("invite", table.session.name, "--url", url)["code"] == "invalid_value"


def test_a_link_with_any_character_changed_opens_nothing(table, client):
    base, _, token = table.ana.link.rpartition("/")
    altered = [token[:n] + ("B" if c == "A" else "A") + token[n + 1 :] for n, c in enumerate(token)]
    for each in [*altered, token[:-1], token + "A", "é" * len(token), "_" * len(token)]:
        assert client.get(f"{base}/{each}").json()["error"]["code"] == "unknown_link"


def test_no_tables_token_opens_the_owners_page(table, server, client):
    for link in [*table.links.values(), "/é"]:
        assert client.get(f"{server.base}/owner/{link.rpartition('/')[2]}").status_code == 404


def test_another_stores_link_opens_nothing(new_table, server, client):
    new_table()
    with Store(":memory:") as other:
        link = links_of(other.new("freeplayer", NAMES), server.base)["Ana"]
    assert client.get(link).status_code == 404


def test_a_fork_has_links_of_its_own(table, store, server):
    fork = store.fork(table.session.name, table.session.name + "-fork")
    assert set(links_of(fork, server.base).values()).isdisjoint(table.links.values())


def test_no_token_is_in_the_stores_files(table, server, db):
    table.ana.do("say", text="Hello")
    stored = b"".join(path.read_bytes() for path in db.parent.glob("tables.db*"))
    assert b"Hello" in stored
    for link in [*table.links.values(), server.owner_link]:
        assert link.rpartition("/")[2].encode() not in stored


def test_a_hand_over_revokes_that_seats_link_and_ends_its_stream(table, store, server, client):
    with table.ana.live() as updates:
        next(updates)
        table.session.handover("Ana", "Dee")
        table.session.answer("Dee", "Only Dee knows.")
        assert list(updates) == []
    fresh = links_of(table.session, server.base)

    for response in table.ana.get(), table.ana.get("/live"), table.ana.post("pause"):
        assert (response.status_code, response.json()["error"]["code"]) == (410, "link_revoked")
    assert fresh["Bo"] == table.bo.link
    assert "Dee (you)" in Guest(client, fresh["Dee"]).sees().replace("</bdi>", "")


def test_handing_a_seat_back_does_not_revive_its_old_link(table):
    table.session.handover("Ana", "Dee")
    table.session.handover("Dee", "Ana")
    assert table.ana.get().status_code == 410


def test_deleting_a_session_ends_its_streams_and_its_links(table, store):
    with table.bo.live() as updates:
        next(updates)
        store.delete(table.session.name)
        assert list(updates) == []
    assert table.bo.get().status_code == 404


@pytest.mark.slow
def test_serve_listens_on_loopback_logs_no_name_or_token_and_stops_cleanly(tmp_path, client):
    db = tmp_path / "own.db"
    with Store(db) as store, serving(db, "--verbose") as process:
        links = links_of(store.new("freeplayer", NAMES), process.base)
        bo = Guest(client, links["Bo"])
        assert process.base.startswith("http://127.0.0.1:")
        assert "FreePlayer" in client.get(process.owner_link).text
        with bo.live() as updates:
            bo.do("line", text="spiders")
            bo.do("pause")
            bo.do("strike", yes="yes", words="w2.1")
            until(updates, "a copy may still be in the server")
            process.send_signal(signal.SIGINT)
            assert list(updates) == []
        _, log = process.communicate(timeout=PATIENCE)

    assert all(f"kind={kind}" in log for kind in ("line", "pause", "strike"))
    tokens = [link.rpartition("/")[2] for link in (bo.link, process.owner_link)]
    for secret in *tokens, "player1", "Bo", "spiders", "127.0.0.1", "Traceback":
        assert secret not in log


def test_serve_says_when_its_port_is_taken(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--port", taken.getsockname()[1])
    assert (result.status, result.out) == (1, "")
    assert "try another --port" in result.err


def test_without_the_extra_serve_says_how_to_install_it_and_invite_works(cli, table, monkeypatch):
    monkeypatch.delitem(sys.modules, "turntale._web.server.listening")
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    result = cli("serve")
    assert result.status == 3
    assert re.search("needs the web extra. To get it: .*pip install .*uvicorn", result.err)
    assert len(cli.ok("invite", table.session.name)["seats"]) == 3


def test_a_replaced_link_shows_nothing_more_and_the_others_go_on(tmp_path, client):
    with Store(tmp_path / "t.db") as store, running(store) as server:
        cli, session = Cli(store.path), store.new("freeplayer", NAMES, name="camp")
        old = {who: Guest(client, link) for who, link in links_of(session, server.base).items()}
        with old["spectator"].live() as updates:
            next(updates)
            new = cli.ok("revoke", "spectators", "camp", "--url", server.base)["link"]
            old["Ana"].do("say", text="Not for them.")
            assert list(updates) == []
        statuses = [client.get(link).status_code for link in (old["spectator"].link, new)]
        assert (statuses, old["owner"].get().status_code) == ([410, 200], 200)

        moved = client.post(f"{server.owner_link}/renew", data={"sure": ""}).headers["location"]
        links = server.owner_link, old["owner"].link, server.base + moved, new, old["Ana"].link
        assert [client.get(link).status_code for link in links] == [404, 410, 200, 200, 200]


def test_the_story_page_has_no_sandbox_which_its_opener_policy_would_make_an_error(table):
    headers = table.ana.get(open="story").headers
    assert headers["cross-origin-opener-policy"] == "same-origin"
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "sandbox" not in headers["content-security-policy"]


def test_no_link_ends_in_a_mark_and_those_that_once_did_still_work(
    new_table, server, client, monkeypatch
):
    table = new_table()
    for serial, mark in (62, "-"), (63, "_"):  # A seat's token ends in its serial number.
        monkeypatch.setattr("turntale._verbs.seating.new_serial", lambda serial=serial: serial)
        table.session.handover("second", "Dee")
        token = table.session.links()[1].token
        assert token.endswith(mark + "0")
        for each in token, token[:-1]:
            assert client.get(f"{server.base}/table/{each}").status_code == 200
