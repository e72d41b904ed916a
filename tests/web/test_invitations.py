"""Gathering by one link."""

import re
import secrets
from concurrent.futures import ThreadPoolExecutor

import pexpect
import pytest
import segno

from tests.cli.runner import PROGRAM, Cli
from tests.web.serving import running
from turntale import Document
from turntale._web.links import invitation_link
from turntale.sessions import Refused, Store

PAGE = {"accept": "text/html"}


@pytest.fixture
def invitation(store):
    return store.new_invitation("parlour")


@pytest.fixture
def link(invitation, server):
    return invitation_link(server.base, invitation.token)


def come(client, link, player, seat="", once=None):
    form = {"player": player, "seat": seat, "once": once or secrets.token_hex(8)}
    return client.post(link, data=form, headers=PAGE, follow_redirects=True)


def refusal(response):
    return re.search(r'data-code="(\w+)"', response.text)[1]


def guests(store, invitation):
    return [seat.player for seat in store.invitation(invitation.id).seats]


def test_a_preview_takes_no_seat_and_a_double_tap_takes_one(store, client, invitation, link):
    assert client.head(link).status_code == client.get(link).status_code == 200
    assert guests(store, invitation) == ["", "", ""]
    first, again = (come(client, link, "Bo", "second", once="tap") for _ in range(2))
    assert first.url == again.url != link
    assert guests(store, invitation) == ["", "Bo", ""]


def test_a_guests_link_leads_to_their_seat_until_it_is_handed_over(client, invitation, link):
    own = come(client, link, "Bo", "second").url
    session = invitation.start()
    assert [(each.player, each.bot) for each in session.status().seats] == [
        ("Bot", True), ("Bo", False), ("Bot 2", True),
    ]  # fmt: skip
    assert client.get(own).headers["location"] == f"/table/{session.links()[1].token}"
    assert "/table/" not in client.get(link).text
    assert refusal(come(client, link, "Di")) == "full"
    assert invitation.start().id == session.id
    session.handover("Bo", "Di")
    assert client.get(own, follow_redirects=True).status_code == 410


def test_guests_who_come_at_once_fill_the_table_and_no_more(store, client, invitation, link):
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda name: come(client, link, name), "ABCDEF"))
    assert sorted(each.status_code for each in replies) == [200] * 3 + [409] * 3
    assert len(set(guests(store, invitation))) == 3
    assert "The table is full" in client.get(link).text


@pytest.mark.parametrize(
    ("player", "seat", "code"),
    [
        (" bo", "first", "name_taken"),
        ("Third", "first", "name_taken"),
        (" ", "first", "invalid_value"),
        ("Cy", "second", "full"),
        ("Cy", "throne", "unknown_seat"),
    ],
)
def test_a_name_or_a_seat_that_will_not_do_is_refused(client, link, player, seat, code):
    come(client, link, "Bo", "second")
    assert refusal(come(client, link, player, seat)) == code


def test_revoking_ends_the_link_and_removing_ends_a_guests(client, server, invitation, link):
    ana, bo = (come(client, link, name).url for name in ("Ana", "Bo"))
    assert refusal(come(client, str(ana), "Her friend")) == "not_allowed"
    invitation.revoke()
    invitation.remove("Bo")
    assert [client.get(each).status_code for each in (link, ana, bo)] == [410, 200, 410]
    assert client.get(invitation_link(server.base, invitation.id)).status_code == 410
    invitation.revoke(renew=True)
    assert come(client, invitation_link(server.base, invitation.token), "Cy").status_code == 200
    invitation.cancel()
    assert client.get(ana).status_code == 404


def test_seats_that_are_alike_close_up_and_files_wait_for_the_start(store, tmp_path):
    sheet = Document("own.csv", b"text\nWho knocks?\n")
    invitation = store.new_invitation("cards", files={"game": sheet}, pace="2 days")
    for name in "Ana", "Bo", "Cy":
        invitation.join(name, invitation.seats[0].id)
    invitation.remove("Ana")
    with Store(tmp_path / "restored.db") as restored:
        restored.restore(store.backup())
        status = restored.invitation(invitation.id).start().status()
    assert [seat.player for seat in status.seats] == ["Bo", "Cy"]
    assert status.prompts[0].title == "Who knocks?"


def test_it_starts_once_someone_has_come_even_if_its_name_was_taken_and_then_stays(store):
    invitation = store.new_invitation("parlour", name="twice")
    with pytest.raises(Refused, match="Nobody has come"):
        invitation.start()
    token = invitation.join("Ana", request=" once ")
    store.new("parlour", ["A", "B", "C"], name="twice")
    assert invitation.start().status().seats[0].player == "Ana"
    with pytest.raises(Refused, match="has begun"):
        invitation.cancel()
    assert store.invitation(token).seat_token(token)


def test_the_longest_request_id_still_lets_the_stand_in_fill_empty_seats(store):
    invitation = store.new_invitation("freeplayer", request="r" * 100)
    invitation.join("Ana")
    assert [seat.bot for seat in invitation.start().status().seats] == [False, True]


@pytest.mark.parametrize("button", ["invite", "alone"])
def test_a_double_tap_by_the_owner_makes_one(server, client, button):
    form = {button: "", "once": "tap", "name": button}
    first, again = (client.post(f"{server.owner_link}/new?game=parlour", data=form) for _ in "12")
    assert first.headers["location"] == again.headers["location"]


def test_the_host_can_do_it_all_from_the_command_line(db, web_catalog, server, client):
    cli = Cli(db, web_catalog)
    assert cli.error("invitation", "new", "parlour", "--option=candles=9")["field"] == "candles"
    made = cli.ok("invitation", "new", "parlour", "--name=gathered", "--url", server.base)
    come(client, made["link"], "Ana")
    assert "Ana (First)" in cli("invitation", "show", made["id"]).err
    assert made["id"] in cli("invitation", "list").out
    assert cli.ok("invitation", "revoke", made["id"])["link"] is None
    assert cli.ok("invitation", "start", made["id"])["session"] == "gathered"
    assert made["id"] not in cli("invitation", "list").out
    assert cli.error("invitation", "show", "nope")["code"] == "unknown_link"


def test_the_terminal_draws_the_links_qr_code(tmp_path):
    command = [*PROGRAM[1:], "--db", str(tmp_path / "a.db"), "invitation", "new", "mymf"]
    shown = pexpect.spawn(PROGRAM[0], command, encoding="utf-8", timeout=60).read()
    rows = re.findall(r"\x1b\[97;40m(.*)\x1b\[0m", shown)
    dark = [[cell not in light for cell in row] for row in rows for light in ("█▀", "█▄")]
    code = segno.make(re.search(r"http\S+", shown)[0], micro=False)
    assert dark[:-1] == [list(map(bool, row)) for row in code.matrix_iter(border=2)]


def test_an_owner_on_loopback_hands_out_the_address_that_phones_can_use(store, client, invitation):
    with running(store) as server:
        page = f"{server.owner_link}/invitation?id={invitation.id}"
        assert "this machine only" in client.get(page).text
        server.host.lan_base = "http://192.168.1.7:8417"
        assert f"http://192.168.1.7:8417/join/{invitation.token}" in client.get(page).text
