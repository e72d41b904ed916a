"""A spreadsheet that is dropped on the owner's page, and a blank table, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.plugins.cards.sheets import COLUMNS, SHUFFLED, saved
from tests.web.browser.seat import PHONE

_DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


def started(owner, sit):
    owner.button("Start, and get the links").click()
    link = owner.page.locator("input[readonly]").first
    return sit(link.input_value(), PHONE)


def test_a_dropped_sheet_becomes_a_game(server, sit, tmp_path):
    owner = sit(server.owner_link, PHONE)
    owner.check_accessible()
    owner.page.evaluate(_DROP, ["toll.csv", saved(tmp_path, SHUFFLED).read_text()])
    expect(owner.page.get_by_role("heading", level=1)).to_have_text("The Toll Road")
    owner.check_accessible()
    owner.page.get_by_label("Player 1").fill("Ana")
    ana = started(owner, sit)
    for instruction in "Read these in turn.", "Then go on.":
        ana.sees(instruction, "#now")
        ana.button("Go ahead").click()
    ana.sees("What is at milestone", "#now")
    ana.page.locator("#now textarea").fill("A heron.")
    ana.button("Send").click()
    ana.sees("A heron.", "#feed")
    ana.check_accessible()


@pytest.mark.parametrize("scripted", [True, False], ids=["live", "without-javascript"])
def test_an_uncertain_layout_is_asked_for_and_the_file_is_kept(server, sit, tmp_path, scripted):
    owner = sit(server.owner_link, PHONE, java_script_enabled=scripted)
    owner.page.get_by_label("A game of your own").set_input_files(saved(tmp_path, COLUMNS))
    if not scripted:
        owner.button("Open it").click()
    owner.page.get_by_label("Player 1").fill("Ana")
    owner.button("Start, and get the links").click()
    expect(owner.page.get_by_role("radio")).to_have_count(3)
    owner.page.get_by_role("radio", name="Phases").check()
    ana = started(owner, sit)
    ana.button("Go ahead").click()
    ana.sees("Place: A", "#now")


def test_a_bad_sheet_is_refused_on_the_page_that_it_was_dropped_on(server, sit):
    owner = sit(server.owner_link)
    owner.page.evaluate(_DROP, ["bad.csv", "text,private\nWho?,maybe\n"])
    owner.sees("Row 2, column B", "[role=alert]")


def test_a_blank_table_is_played_with_its_buttons(new_table, sit):
    table = new_table("freeform")
    ana, bo = (sit(table.links[who], PHONE) for who in ("Ana", "Bo"))
    ana.follow("Roll dice")
    ana.button("2d6").click()
    ana.button("Do it").click()
    bo.sees("2d6 = ")
    ana.page.locator("summary", has_text="Sheets").click()
    ana.check_accessible()
    ana.follow("New counter")
    ana.page.get_by_label("What is it called?").fill("Rations")
    ana.button("Do it").click()
    bo.page.locator(".tabs").get_by_role("link", name="Sheets").click()
    bo.button("Lower Rations").click()
    ana.sees("Bo sets Rations to -1")


def count(store):
    return len(store.sessions() + store.invitations())


def cards_form(server, sit, path):
    owner = sit(f"{server.owner_link}/new?game=cards", PHONE)
    owner.page.get_by_label("Player 1").fill("Ana")
    owner.page.get_by_label("Your own game").set_input_files(path)
    return owner


@pytest.mark.parametrize("way", ["Start, and get", "Invite players", "Try it alone"])
def test_what_is_left_out_is_shown_before_any_way_of_starting(server, store, sit, tmp_path, way):
    before = count(store)
    owner = cards_form(server, sit, saved(tmp_path, [["text", "mood"], ["Who?", "Grim"]]))
    owner.page.get_by_role("button", name=way).click()
    owner.sees("Row 1, column B: “mood” is ignored", "[role=alert]")
    owner.check_accessible()
    assert count(store) == before
    owner.page.get_by_role("button", name=way).click()
    expect(owner.page.locator("form.start")).to_have_count(0)
    assert count(store) == before + 1


@pytest.mark.parametrize(("text", "warnings"), [("text\nWho?\n", 0), ("Mine\ntext\nWho?\n", 1)])
def test_a_dropped_sheet_is_warned_of_only_if_something_is_left_out(server, sit, text, warnings):
    owner = sit(server.owner_link)
    owner.page.evaluate(_DROP, ["mine.csv", text])
    owner.sees("You have chosen", "form.start")
    expect(owner.page.get_by_role("alert").filter(visible=True)).to_have_count(warnings)


def test_after_a_refused_file_the_games_own_starts_only_when_asked_for(
    server, store, sit, tmp_path
):
    before = count(store)
    owner = cards_form(server, sit, saved(tmp_path, [["text", "private"], ["Who?", "maybe"]]))
    owner.button("Start, and get the links").click()
    owner.sees("Row 2, column B", "[role=alert]")
    owner.button("Start, and get the links").click()
    owner.sees("nothing has been started", "[role=alert]")
    assert count(store) == before
    owner.page.get_by_label("Play without a file of my own").check()
    owner.button("Start, and get the links").click()
    expect(owner.page.locator("form.start")).to_have_count(0)
    assert (count(store), store.sessions()[0].title) == (before + 1, "High Water")
