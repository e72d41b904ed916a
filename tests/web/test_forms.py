"""Forms as a browser without JavaScript posts them."""

import re
from urllib.parse import parse_qs, urlsplit

from tests.web.serving import NAMES, Guest, running

PAGE = {"accept": "text/html"}
GUEST = {"field.name": "Mr Ash", "field.entrance": "", "field.age": "60", "field.invited": "no"}


def test_a_double_tap_makes_one_move(table):
    scene = table.prompt("scene")
    for _ in range(2):
        assert table.ana.do("answer", prompt=scene, value="Rain.") == 2
    for _ in range(2):
        assert table.ana.do("say", text="Again", once="1") == 3
    for _ in range(2):
        assert table.ana.do("act", action="note", value="Again", once="1") == 4
    for _ in range(2):
        assert table.ana.do("pause") == 5


def test_the_same_words_can_be_said_twice_on_purpose(table):
    assert [table.ana.do("say", text="Again") for _ in range(2)] == [2, 3]


def test_a_form_for_a_prompt_that_was_answered_or_undone_is_refused(table):
    scene = table.prompt("scene")
    table.ana.do("answer", prompt=scene, value="Rain.")
    assert table.ana.refusal("answer", prompt=scene, value="Snow.") == "stale_prompt"
    reply = table.prompt("reply")
    table.session.undo()
    table.session.answer("Ana", "Hail.")
    assert table.bo.refusal("answer", prompt=reply, value="It is wet.") == "stale_prompt"


def test_a_forms_fields_arrive_typed(table):
    table.play_until("guest")
    more = {"field.mood": "", "field.gifts[]": ["", "wine", "fog"], "aloud": "field.entrance"}
    table.cy.do("answer", prompt=table.prompt("guest"), **GUEST, **more)
    assert table.last.value == {
        "name": "Mr Ash",
        "entrance": "(said aloud)",
        "age": 60,
        "invited": False,
        "mood": None,
        "gifts": ["wine", "fog"],
    }


def test_an_optional_prompt_is_skipped_only_on_purpose(table):
    table.play_until("reply")
    assert table.bo.refusal("answer", prompt=table.prompt("reply"), value="") == "invalid_value"
    table.bo.do("answer", prompt=table.prompt("reply"), value="", skip="")
    assert table.last.value is None


def test_what_was_typed_is_kept_even_if_it_was_also_said_aloud(table):
    table.ana.do("answer", prompt=table.prompt("scene"), value="Rain,\r\nrain.", aloud="value")
    assert table.last.value == "Rain,\nrain."


def test_a_refused_form_comes_back_filled_in(table):
    table.play_until("guest")
    inputs = GUEST | {"field.name": "one two three four", "field.entrance": "Through the wall."}
    page = table.cy.post(
        "answer", PAGE, prompt=table.prompt("guest"), **inputs, **{"field.gifts[]": "fog"}
    )
    assert page.status_code == 422
    for kept in "the limit is 3", 'value="one two three four"', ">Through the wall.</textarea>":
        assert kept in page.text
    assert re.findall(r'value="(\w+)"[^>]* checked', page.text) == ["no", "fog"]


def test_when_its_prompt_has_gone_what_was_written_is_still_given_back(table):
    scene = table.prompt("scene")
    table.play_until("reply")
    page = table.ana.post("answer", PAGE, prompt=scene, value="An hour's work.")
    assert page.status_code == 409
    assert "An hour&#39;s work." in page.text


def test_the_story_can_be_kept_as_a_file(table):
    table.play_until("reply")
    kept = table.spectator.get(open="story", keep="md")
    assert kept.text == "".join(table.session.story())
    assert kept.headers["content-disposition"].endswith(f"{table.session.name}.md")


def test_the_owner_starts_a_session_once_with_all_its_settings(server, store, client):
    form = {
        "once": "1",
        "player": ["Ana", " ", "Bo", ""],
        "name": "The Salt / Road?",
        "setup": "salt_road",
        "field.season": "yes",
        "field.season_start": "",
        "house_rule": "photo_finish",
        "manual_dice": "on",
    }
    first, second = (
        client.post(f"{server.owner_link}/new?game=freeplayer", data=form) for _ in "12"
    )
    assert first.headers["location"] == second.headers["location"]
    (name,) = parse_qs(urlsplit(first.headers["location"]).query)["session"]
    status = store.open(name).status()
    assert (name, [seat.player for seat in status.seats]) == ("The Salt / Road?", ["Ana", "Bo"])
    assert (status.options["season"], status.house_rules) == (True, ["photo_finish"])
    assert status.manual_dice
    assert status.move > 1


def test_the_owners_form_starts_from_the_recommended_options(server, client):
    page = client.get(f"{server.owner_link}/new?game=shooting_moon").text
    assert re.findall(r'name="field.agreement" value="(\w+)"[^>]* checked', page) == ["both"]


def test_the_owners_refused_form_comes_back_filled_in(server, client):
    form = {"once": "1", "player": ["Ana", "ana", "Cy"]}
    page = client.post(f"{server.owner_link}/new?game=parlour", data=form)
    assert 'data-code="name_taken"' in page.text
    assert re.findall(r'name="player" value="(\w*)"', page.text) == form["player"]


def test_the_owner_hands_a_seat_over(table, server, client):
    links = f"{server.owner_link}/links?session={table.session.name}"
    form = {"once": "1", "seat": "second", "player": "Dee"}
    page = client.post(links, data=form, follow_redirects=True)
    link = re.search(r'value="([^"]+)" aria-label="The link for Dee"', page.text)[1]
    assert (Guest(client, link).get().status_code, table.bo.get().status_code) == (200, 410)


def test_behind_a_proxy_links_and_pages_use_the_public_address(store, client):
    session = store.new("parlour", NAMES, name="proxied")
    with running(store, url="https://tales.example/games") as server:
        direct = server.owner_link.replace(server.base, f"http://127.0.0.1:{server.port}")
        page = client.get(f"{direct}/links", params={"session": session.name}).text
    assert server.owner_link.startswith("https://tales.example/games/owner/")
    assert page.count('value="https://tales.example/games/table/') == 4
    assert all(path.startswith("/games/") for path in re.findall(r'(?:href|src)="(/[^"]*)', page))


def test_a_gap_among_the_players_gives_nobody_another_role(server, client):
    form = {"once": "1", "player": [" ", "Ana", "Bo"]}
    page = client.post(f"{server.owner_link}/new?game=freeplayer", data=form)
    assert (page.status_code, "Nobody is named for Host" in page.text) == (422, True)


def test_a_skip_does_not_drop_what_was_written(table):
    table.play_until("reply")
    page = table.bo.post("answer", PAGE, prompt=table.prompt("reply"), value="Thunder", skip="")
    assert (page.status_code, ">Thunder</textarea>" in page.text) == (422, True)


def test_a_hand_over_to_the_same_name_says_what_it_did(table, server, client):
    links = f"{server.owner_link}/links?session={table.session.name}"
    form = {"once": "1", "seat": "second", "player": "Bo"}
    assert "This link is new" in client.post(links, data=form, follow_redirects=True).text
    assert table.last.text == "Bo gets a new link (Second)."


def test_a_receipt_stores_nothing_and_tells_only_its_own_seat(table):
    def receipt(guest, **form):
        return guest.client.post(guest.link + "/receipt", data=form).json()

    table.play_until("diary")
    form, head = (
        {"do": "answer", "prompt": table.prompt("diary"), "value": "In the well"},
        table.head,
    )
    assert (receipt(table.ana, **form)["arrived"], table.head) == (False, head)
    table.ana.do(**form)
    assert receipt(table.ana, **form)["texts"] == ["In the well"]
    for other in table.bo, table.owner, table.spectator:
        assert receipt(other, **form) == {"ok": True, "arrived": False}
