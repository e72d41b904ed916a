"""The story's own page: reading it, editing it, and keeping a copy that is safe to pass round."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.browser.seat import PHONE
from tests.web.serving import eventually


@pytest.mark.parametrize("scripted", [True, False], ids=["live", "without-javascript"])
def test_the_story_is_edited_on_its_own_page(table, sit, scripted):
    table.play_until("diary")
    table.session.act("Cy", "note", "Beware")
    ana = sit(table.links["Ana"] + "?open=story", PHONE, java_script_enabled=scripted)
    ana.follow("Edit the story")
    ana.follow("Title it")
    ana.page.get_by_label("The title").fill("The Stopped Clock")
    ana.button("Title it").click()
    ana.sees("The Stopped Clock", "h1")

    ana.follow("Edit: Rain on the glass.")
    ana.page.get_by_label("A paragraph after this").fill("Nobody stirs.")
    if scripted:
        eventually(lambda: "stirs" in ana.page.evaluate("JSON.stringify(localStorage)"))
        ana.check_accessible()
        ana.page.reload()
    expect(ana.page.get_by_label("A paragraph after this")).to_have_value("Nobody stirs.")
    ana.button("Add it").click()
    ana.sees("Nobody stirs.", "main .prose >> nth=1")
    ana.follow("Edit: A note reads")
    ana.button("Hide it").click()
    ana.sees("Hidden", "main")
    ana.follow("Done editing")
    expect(ana.page.locator("main .prose p")).to_have_text(
        ["Rain on the glass.", "Nobody stirs.", "A clock stops."]
    )

    ana.follow("Edit the story")
    ana.follow("Edit: A note reads")
    ana.button("Show it again").click()
    expect(ana.page.locator(".editor, [data-hidden]")).to_have_count(0)
    ana.follow("Back to the table")
    ana.sees("The Stopped Clock", "h1")


def test_the_copy_that_a_seat_keeps_holds_no_secret_unless_it_asks_for_its_own(table, sit):
    table.play_until("guess")
    ana = sit(table.links["Ana"], PHONE)

    def kept(link):
        with ana.page.expect_download() as download:
            ana.follow(link)
        return Path(download.value.path()).read_text("utf-8")

    ana.page.get_by_label("Menu").click()
    assert "third stair" not in kept("Keep it as a web page")
    ana.page.get_by_label("Menu").click()
    ana.follow("Read the story")
    expect(ana.page.locator("body")).not_to_contain_text("third stair")
    ana.page.get_by_text("Other versions").click()
    ana.follow("My own")
    ana.page.get_by_text("Keep a copy").click()
    assert "own copy" in kept("As a web page").partition("third stair")[0]
    ana.sees("third stair", "main")


def test_a_spectator_reads_and_keeps_but_cannot_edit(table):
    assert "Edit the story" not in table.spectator.get(open="story", edit="title").text
    assert table.spectator.refusal("edit", how="title", text="Mine") == "not_allowed"
    assert table.spectator.get(open="story", keep="epub").content.startswith(b"PK")
