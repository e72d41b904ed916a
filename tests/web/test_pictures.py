"""Pictures through a server: sent, served only to those who may see them, and kept."""

import html
import re
from base64 import b64decode
from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.cli.runner import Cli
from tests.pictures import RIVER, opened, picture
from tests.web.serving import links_of


@pytest.fixture
def table(new_table):
    return new_table("freeform")


def upload(guest, data, **inputs):
    form = {"do": "picture", "once": str(len(data)), "text": "The mill.", **inputs}
    return guest.client.post(guest.link, data=form, files={"file": ("IMG_1.jpg", data)})


def sources(page):
    return [html.unescape(each) for each in re.findall(r'src="(\?open=picture[^"]*)', page)]


def test_an_upload_is_served_to_every_link_until_it_is_struck(table):
    assert upload(table.ana, picture(size=(4000, 3000), quality=100)).json()["ok"]
    (address,) = sources(table.spectator.get().text)
    served = table.spectator.client.get(table.spectator.link + address)
    assert (served.headers["content-type"], served.headers["cache-control"]) == (
        "image/jpeg",
        "no-store",
    )
    assert opened(served.content).width == 1600
    assert b64decode(table.bo.ask("picture", id="w2.1").json()["picture"]) == served.content
    kept = ZipFile(BytesIO(table.bo.get(open="story", keep="md").content))
    assert kept.read("pictures/picture-1.jpg") == served.content
    assert b"](pictures/picture-1.jpg)" in kept.read("story.md")

    table.bo.do("strike", words="w2.1", yes="yes")
    assert table.owner.get(open="picture", id="w2.1", secrets="").status_code == 404
    for page in "", "story", "log":
        assert sources(table.bo.get(open=page).text) == []
    assert table.bo.get(open="story", keep="md").headers["content-type"].startswith("text/markdown")


def test_a_whispered_one_is_like_one_that_never_was(table):
    table.session.say("Ana", "The map.", to=["Bo"], picture=picture())
    assert table.bo.get(open="picture", id="w2.1").status_code == 200
    for guest in table.cy, table.spectator, table.owner:
        hidden, absent = (guest.get(open="picture", id=id_) for id_ in ("w2.1", "w9.1"))
        assert (hidden.status_code, hidden.text) == (404, absent.text)
        assert "The map" not in guest.get(open="picture", id="w2.1", about="").text


def test_what_cannot_be_shown_is_refused_and_nothing_is_stored(table):
    assert upload(table.spectator, picture()).status_code == 403
    assert upload(table.ana, b"MZ").json()["error"]["code"] == "bad_file"
    assert table.ana.refusal("picture", text="It has no file.") == "bad_file"
    assert table.ana.refusal("say", text="/portrait Me picture /etc/hostname") == "invalid_value"
    assert table.session.move == 1


def test_a_command_by_a_link_sends_a_large_picture_and_fetches_the_storys(table, tmp_path):
    cli, file = Cli(tmp_path / "none.db"), tmp_path / "mill.png"
    file.write_bytes(picture(size=(3000, 2000), format="PNG"))
    assert file.stat().st_size > 1 << 20
    cli.ok("say", table.ana.link, "The mill.", "--picture", file)
    cli.ok("story", table.ana.link, "-o", tmp_path / "tale.md")
    assert opened((tmp_path / "tale-pictures/picture-1.jpg").read_bytes()).width == 1600


def test_a_pins_label_is_only_text(table):
    table.session.act("Ana", "sketch", RIVER | {"pins": [{"label": "</text><b>", "at": "c4"}]})
    for page in "", "story", "past":
        assert "&lt;/text&gt;&lt;b&gt;</text>" in table.bo.get(open=page).text


def test_options_that_share_a_label_are_under_their_groups_in_a_short_list(table):
    table.session.act("Ana", "moment", "Vex")
    table.session.act("Ana", "sketch", "a1 Vex")
    form = table.ana.get(open="act", action="erase").text
    assert re.findall(r'<p class="label" dir="auto">(.*?)<', form) == ["The map", "The timeline"]


def test_the_owner_gives_a_deck_its_pictures_in_a_zip(server, client, store):
    with ZipFile(zipped := BytesIO(), "w") as file:
        file.writestr("art/mill.jpg", picture())
    deck = b"text,picture\nWho lives here?,mill.jpg\n"
    files = {"game": ("deck.csv", deck), "pictures": ("art.zip", zipped.getvalue())}
    form = {"once": "1", "player": ["Ana", "Bo"], "name": "illustrated"}
    client.post(f"{server.owner_link}/new?game=cards", data=form, files=files)
    for link in links_of(store.open("illustrated"), server.base).values():
        (address,) = sources(client.get(link).text)
        assert opened(client.get(link + address).content).size == (64, 48)
