"""An evening at the blank table, on phones: typed commands, taps, secrets, and next week."""

import pytest
from playwright.sync_api import expect

from tests.web.browser.seat import PHONE
from turntale.sessions import requests

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def table(new_table):
    table = new_table("freeform")
    table.session.act("Ana", "character", "Vex")
    table.session.act("Ana", "counter", "Cool 2, Hard -1")
    table.session.act("Cy", "move", "Hold the line: 2d6+Cool; 2+: you *hold*")
    table.session.act("Cy", "move", "Take a risk: 2d6+stat; 0+: it pays")
    return table


def narrate(seat, line):
    seat.page.locator("#say").fill(line)
    seat.button("Narrate").click()
    expect(seat.page.locator("#say")).to_have_value("")


def to_the_sheets(seat):
    seat.page.locator(".tabs").get_by_role("link", name="Sheets").click()


def test_the_message_box_takes_a_roll_a_minor_characters_line_and_emphasis(table, sit):
    table.session.say("Cy", "Tickets.", voice="Porter Dunn")
    ana, bo = sit(table.ana.link, PHONE), sit(table.bo.link, PHONE)
    narrate(ana, "/roll 2d6+Hard kick the door")
    bo.sees("Vex rolls Hard: kick the door.")
    bo.sees("2d6+Hard (-1) = ")
    narrate(bo, f"Dunn: A *second* look.\n\n- **{MARKUP}**\n- [a map](javascript:go)")
    last = ana.page.locator("#feed .passage").last
    expect(last.locator(".teller")).to_have_text("Porter Dunn voiced by Bo")
    expect(last.locator("em")).to_have_text("second")
    expect(last.locator("li")).to_have_text([MARKUP, "a map (javascript:go)"])
    expect(last.locator("img, .marked a")).to_have_count(0)
    ana.check_accessible()


@pytest.mark.parametrize("scripted", [True, False])
def test_tapping_a_stat_or_a_move_rolls_it(table, sit, scripted):
    ana = sit(table.ana.link, PHONE, java_script_enabled=scripted)
    for rolls, name in enumerate(["Hard", "Hard", "Hold the line"], 1):
        to_the_sheets(ana)
        ana.button(name).click()
        expect(ana.page.locator("#feed .roll")).to_have_count(rolls)
    ana.sees("Vex rolls Take a risk, with Hard.")
    expect(ana.page.locator("#feed em")).to_have_text("hold")
    to_the_sheets(ana)
    if scripted:
        ana.check_accessible()
    ana.follow("Take a risk")
    expect(dice := ana.page.get_by_label("Which dice?")).to_have_value("Take a risk +")
    if scripted:
        ana.page.locator("dialog").get_by_role("button", name="Cool").click()
    else:
        dice.fill("Take a risk + Cool")
    ana.button("Do it").click()
    ana.sees("Vex rolls Take a risk, with Cool.")
    assert sit(table.spectator.link, PHONE).page.locator(".tap").count() == 0


def test_a_secret_is_made_in_a_form_and_revealed(table, sit):
    cy, ana = sit(table.cy.link, PHONE), sit(table.ana.link, PHONE)
    cy.page.get_by_text("Secrets…").click()
    cy.follow("New secret clock")
    cy.page.get_by_label("What is it called?").fill("The flood 8")
    cy.button("Do it").click()
    cy.sees("The flood", "#sheets")
    ana.catch_up(table.head)
    assert "flood" not in ana.page.content()
    cy.follow("Reveal a secret")
    cy.page.get_by_role("radio", name="The flood").check()
    cy.page.get_by_role("checkbox").check()
    cy.button("Do it").click()
    ana.sees("0 of 8", "#sheets")


def test_next_week_begins_with_a_recap_and_a_name_can_be_looked_up(table, sit):
    table.session.act("Cy", "clock", "Alarm 4")
    said = table.session.say("Ana", "I owe *Dunn* nothing.", voice="Vex")
    cy = sit(table.cy.link, PHONE)
    cy.page.get_by_label("Menu").click()
    cy.follow("End the evening")
    cy.button("Do it").click()
    cy.sees("Cy ends the evening of")
    ana = sit(table.ana.link, PHONE)
    expect(recap := ana.page.locator(".recap")).to_contain_text("I owe Dunn nothing.")
    expect(recap).to_contain_text("Alarm")
    ana.check_accessible()
    table.session.make(requests.Amend(as_="Ana", words=f"w{said}.1", text="I owe Dunn a lot."))
    expect(recap).to_contain_text("a lot")
    narrate(ana, "Morning.")
    expect(recap).to_have_count(0)
    ana.page.get_by_label("Menu").click()
    ana.follow("Look up a name")
    ana.page.get_by_label("The name").fill("vex")
    ana.button("Find").click()
    for shown in "Cool", "I owe Dunn a lot.":
        ana.sees(shown, ".briefing")
    ana.check_accessible()


def test_the_host_gives_the_table_another_file(table, sit, server, tmp_path):
    (path := tmp_path / "omens.md").write_text("# Omens\n\n- A crow\n- A bell\n")
    owner = sit(f"{server.owner_link}/links?session={table.session.name}", PHONE)
    owner.page.get_by_label("Give the table another file").set_input_files(path)
    owner.button("Load").click()
    owner.sees("The table has taken it.", "main")
    table.session.act("Ana", "oracle", "Omens")
    assert table.ana.refusal("say", text=f"/load {path}") == "not_allowed"


@pytest.mark.parametrize(
    "message", ["The wind drops.\n/secret_note Ambush: six men", "/scene The Tanker\nIt is dark."]
)
def test_a_command_and_prose_in_one_message_are_refused_and_kept(table, sit, message):
    ana, head = sit(table.ana.link, PHONE), table.session.move
    ana.page.locator("#say").fill(message)
    ana.button("Narrate").click()
    expect(ana.page.locator(".refusal")).to_contain_text("Send ")
    expect(ana.page.locator("#say")).to_have_value(message)
    assert table.session.move == head
