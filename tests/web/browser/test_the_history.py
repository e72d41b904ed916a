"""Looking into the past, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.record.wreck import change
from tests.web.browser.seat import PHONE

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def table(new_table):
    """Vex's Harm is raised in move 4, by Bo."""
    table = new_table("freeform")
    table.session.act("Ana", "character", "Vex")
    table.session.act("Ana", "counter", {"name": "Harm", "sheet": "Vex"})
    change(table.session, "Harm", "Bo", add=1)
    table.session.say("Cy", f"The café floods. {MARKUP}")
    return table


def from_the_menu(seat, name):
    seat.page.get_by_label("Menu").click()
    seat.follow(name)


@pytest.mark.parametrize("scripted", [True, False])
def test_the_log_leads_to_the_table_as_it_was_and_steps_over_what_was_undone(table, sit, scripted):
    table.session.say("Cy", "Taken back.")
    table.session.undo()
    last = change(table.session, "Harm", add=2)
    ana = sit(table.ana.link + "?open=log", PHONE, java_script_enabled=scripted)
    ana.follow("See the table after move 4")
    expect(ana.page.locator(".changed")).to_have_text("Harm 1", use_inner_text=False)
    for move in 5, last:
        ana.follow("Later")
        ana.sees(f"After move {move}", "h1")
    ana.sees("was 1 now 3", ".delta")
    if scripted:
        ana.check_accessible()


def test_tapping_a_value_says_who_changed_it_and_leads_to_taking_that_back(table, sit):
    ana, bo = sit(table.ana.link, PHONE), sit(table.bo.link, PHONE)
    ana.follow("Sheets")
    ana.page.locator("#sheets .reading b").tap()
    ana.sees("Bo sets Harm (Vex) to 1, from 0.", "dialog")
    ana.check_accessible()
    ana.follow("Move 4")
    ana.follow("Take back only this")
    ana.page.get_by_label("Why?").fill("It missed.")
    ana.button("Take it back").click()
    bo.sees("Why: It missed.", ".consent")
    bo.button("Allow it").click()
    ana.sees("Ana takes back move 4 alone. Why: It missed.")
    expect(bo.page.locator("#sheets .reading b")).to_have_text("0")


def test_the_menu_has_a_search_and_a_chart_of_each_players_dice(table, sit):
    for who, dice in ("Ana", "12d6"), ("Bo", "d100"), ("Bo", "4dF"):
        table.session.act(who, "roll", dice)
    watcher = sit(table.spectator.link, PHONE)
    from_the_menu(watcher, "Search")
    watcher.page.get_by_role("searchbox").fill("CAFE")
    watcher.button("Find").click()
    watcher.sees(MARKUP, ".made")
    watcher.check_accessible()
    table.session.strike("w5.1")
    watcher.sees("No passage holds", "main")

    watcher.follow("Back to the table")
    from_the_menu(watcher, "How the dice have fallen")
    expect(watcher.page.locator(".chart")).to_have_count(3)
    expect(watcher.page.locator(".seat-0 .chart rect")).to_have_count(6)
    watcher.check_accessible()


def test_a_returning_player_sees_what_has_changed_on_the_sheets(table, sit):
    table.session.bookmark("Ana", 5)
    change(table.session, "Harm", "Bo", add=2)
    about = change(table.session, "Vex: About", "Bo", value="A coward.")
    ana = sit(table.ana.link, PHONE)
    ana.sees("was 1 now 3", "#meanwhile")
    ana.sees("A coward.", "#meanwhile")
    ana.check_accessible()
    table.session.strike(f"w{about}.1")
    expect(ana.page.locator("body")).not_to_contain_text("A coward.")
    ana.button("Got it").click()
    expect(ana.page.locator("#meanwhile")).to_be_empty()


def test_undone_words_go_back_into_the_box_after_others_have_played_on(table, sit):
    table.session.undo()
    table.session.say("Bo", "Not Cy's.")
    table.session.undo()
    table.session.say("Bo", "Play goes on.")
    cy = sit(table.cy.link, PHONE)
    from_the_menu(cy, "Your undone words")
    expect(cy.page.locator("dialog textarea")).to_have_count(1)
    cy.check_accessible()
    cy.button("Use it again").click()
    cy.button("Narrate").click()
    cy.sees(f"The café floods. {MARKUP}", "#feed")


def test_a_bare_number_after_undo_is_not_guessed_at(table):
    error = table.ana.post("say", text="/undo 4").json()["error"]
    assert "/undo only 4" in error["message"]
    table.ana.do("say", text="/undo only 4 reason It missed, really")
    assert table.session.consent_request("Bo").details[-1] == "Why: It missed, really"
