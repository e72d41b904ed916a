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
    reply = client.post(link, data=form, headers=PAGE, follow_redirects=True)
    client.cookies.clear()  # Each guest has a device of their own.
    return reply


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
    form = {button: "", "once": "tap", "name": button, "player": "Ana"}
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
        assert "this computer only" in client.get(page).text
        server.host.lan_base = "http://192.168.1.7:8417"
        assert f"http://192.168.1.7:8417/join/{invitation.token}" in client.get(page).text


def shown(response):
    """Return the words of a page."""
    return " ".join(re.sub(r"<[^>]+>", "", response.text).split())


def hidden_in(response, having):
    """Return the hidden inputs of the first form that has some text."""
    form = next(each for each in response.text.split("<form")[1:] if having in each)
    inputs = {}
    for name, value in re.findall(r'"hidden" name="(\w+)" value="(.*?)"', form.split("</form")[0]):
        inputs.setdefault(name, []).append(value)
    return inputs


def test_trying_it_alone_takes_the_seat_beside_the_name_and_asks_for_one(store, server, client):
    def alone(*names):
        form = {"alone": "", "once": "1", "name": "solo", "player": names}
        return client.post(f"{server.owner_link}/new?game=shooting_moon", data=form)

    before = len(store.invitations())
    assert "type your name" in shown(alone("", " ", ""))
    assert "type only your name" in shown(alone("Ana", "Bo", ""))
    assert (len(store.invitations()), store.sessions(search="solo")) == (before, [])
    session, link = store.admit(alone("", "Ana", "").headers["location"].rpartition("/")[2])
    assert (link.seat, link.player) == ("suitor2", "Ana")
    assert [seat.bot for seat in session.status().seats] == [True, False]


def test_an_invitation_shows_every_seat_and_tells_each_guest_theirs(store, server, client):
    link = invitation_link(server.base, store.new_invitation("shooting_moon").token)
    assert re.search("Empty Suitor 1 .*Empty Suitor 2 .*Empty .*Beloved", shown(client.get(link)))
    come(client, link, "Ana")
    assert "Your seat is Suitor 2" in shown(come(client, link, "Bo", "suitor1"))
    assert re.search("Your seat (The )?Beloved Take", shown(client.get(link)))
    many = invitation_link(server.base, store.new_invitation("freeform").token)
    assert re.search(r"Empty Player \d+ to Player \d+", shown(client.get(many)))


def test_a_form_that_is_sent_again_corrects_its_guest(store, client, invitation, link):
    first = come(client, link, "Boo", "second", once="form")
    assert come(client, link, "Bo", "third", once="form").url == first.url
    assert guests(store, invitation) == ["", "", "Bo"]


def test_a_guest_changes_or_gives_up_their_own_seat_until_the_start(
    store, client, invitation, link
):
    ana, bo, cy = (come(client, link, name).url for name in ("Ana", "Bo", "Cy"))

    def correct(own, **form):
        return client.post(own, data={"correct": "", **form}, headers=PAGE)

    assert refusal(correct(bo, player="ana")) == "name_taken"
    assert refusal(correct(bo, player="Bob", seat="third")) == "full"
    assert "given up your seat" in client.post(cy, data={"leave": ""}).text
    assert correct(cy, player="Cy").status_code == 410
    correct(bo, player="BO", seat="third")
    assert guests(store, invitation) == ["Ana", "", "BO"]
    invitation.start()
    late = correct(ana, player="Anna"), client.post(ana, data={"leave": ""}, headers=PAGE)
    assert list(map(refusal, late)) == ["not_available"] * 2


def test_a_stale_page_starts_removes_and_revokes_nothing_else(store, server, client, invitation):
    url = f"{server.owner_link}/invitation?id={invitation.id}"
    bo = invitation.join("Bo")
    page = client.get(url)
    invitation.correct(bo, "Bob")
    invitation.revoke(renew=True)
    forms = (
        {"start": "", **hidden_in(page, "Start the game")},
        {"revoke": "", **hidden_in(page, "Revoke it")},
        {"remove": "Bo"},
    )
    codes = [refusal(client.post(url, data=form)) for form in forms]
    assert codes == ["log_moved", "log_moved", "unknown_seat"]
    now = store.invitation(invitation.id)
    assert (now.session, now.token, now.seats[0].player) == (None, invitation.token, "Bob")
    start = {"start": "", **hidden_in(client.get(url), "Start the game")}
    for _ in "12":
        assert "has begun" in client.post(url, data=start, follow_redirects=True).text
    assert refusal(client.post(url, data={"cancel": ""}, headers=PAGE)) == "not_available"


@pytest.mark.parametrize(
    ("button", "form"),
    [
        ("Hand over", {"player": "Eve"}),
        ("Let the stand-in play", {"on": ""}),
        ("Where to notify", {"url": "json://127.0.0.1"}),
        ("Replace it", {"replace": ""}),
        ("Delete it", {"delete": ""}),
    ],
)
def test_a_stale_page_of_links_touches_no_other_player_or_session(
    table, store, server, client, button, form
):
    name = table.session.name
    url = f"{server.owner_link}/links?session={name}"
    form = form | hidden_in(client.get(url), button)

    def check_refused(session):
        before = session.links(), session.move, session.notified()
        assert refusal(client.post(url, data=form)) == "log_moved"
        assert (session.links(), session.move, session.notified()) == before

    if "delete" not in form:
        table.session.handover("Ana", "Dee")
        table.session.replace_spectators_link()
        check_refused(table.session)
    store.delete(name)
    check_refused(store.new("parlour", ["Ana", "Bo", "Cy"], name=name))


def test_a_second_tap_on_hand_over_is_no_error(table, server, client):
    url = f"{server.owner_link}/links?session={table.session.name}"
    form = {"player": "Dee"} | hidden_in(client.get(url), "Hand over")
    assert [client.post(url, data=form).status_code for _ in "12"] == [303, 303]
    assert table.head == 2


def test_the_pages_of_what_is_gone_lead_elsewhere(table, store, server, client, invitation):
    home = server.owner_link.removeprefix(server.base)
    ways_back = {
        table.links["Ana"]: "/",
        server.owner_link + table.links["owner"].removeprefix(server.base): home,
        f"{server.owner_link}/links?session={table.session.name}": home,
        f"{server.owner_link}/invitation?id={invitation.id}": home,
    }
    assert {client.get(each).status_code for each in ways_back} == {200}
    store.delete(table.session.name)
    invitation.cancel()
    for url, back in ways_back.items():
        assert re.findall('<a [^>]*href="(.*?)"', client.get(url, headers=PAGE).text) == [back]


def test_unnamed_sessions_are_told_apart(store, server, client):
    for players in ["Una", "Vic"], ["Una", "Wyn"]:
        session = store.new("freeform", players)
    session.act("Wyn", "character", {"name": "Kira"})
    page = shown(client.get(server.owner_link, params={"search": "una"}))
    assert re.search("Freeform, with Una, Wyn .*Kira .*Freeform, with Una, Vic", page)


@pytest.mark.parametrize(
    ("game", "form"),
    [
        ("shooting_moon", {"player": ["Ana", "ana"]}),
        ("shooting_moon", {"player": ["Ana", "suitor1"]}),
        ("shooting_moon", {"player": ["Ana"]}),
        ("parlour", {"invite": "", "field.candles": "9"}),
    ],
)
def test_the_owners_form_is_refused_without_ids(server, client, game, form):
    page = client.post(f"{server.owner_link}/new?game={game}", data={"once": "1", **form})
    (message,) = re.findall(r'role="alert"[^>]*>(.*?)</p>', page.text)
    assert not re.search(r"(?<!&#39;)suitor\d|candles:|--", message)
