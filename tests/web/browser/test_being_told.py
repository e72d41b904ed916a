"""What a player needs to know is on their screen, for as long as it is true."""

import pytest
from playwright.sync_api import expect

from tests.web.browser.seat import PHONE
from turntale.sessions import requests


def test_a_pause_and_a_request_show_on_the_sheets_tab(table, sit):
    table.play_until("reply")
    cy = sit(table.links["Cy"], PHONE)
    cy.follow("Sheets")
    table.session.pause()
    expect(cy.button("The table is paused.")).to_be_in_viewport()
    table.session.resume()
    table.session.submit(requests.Undo(), "Bo")
    cy.button("Bo asks to take back a move.").tap()
    expect(cy.button("Allow it")).to_be_in_viewport()
    expect(cy.page.locator("#out-of-sight")).to_be_empty()


def test_a_refusal_for_a_pause_goes_when_the_pause_does(table, sit):
    table.session.pause()
    cy = sit(table.links["Cy"])
    cy.page.get_by_label("Say something").fill("Thunder.")
    cy.button("Narrate").click()
    expect(cy.page.get_by_role("alert")).to_contain_text("paused")
    table.session.resume()
    expect(cy.page.get_by_role("alert")).to_have_count(0)


def test_a_lapsed_ruling_is_told_and_given_back(table, sit):
    ruling = requests.Act(action="light", value={"candles": "5", "reason": "It is too dark"})
    table.session.submit(ruling, "Cy")
    cy = sit(table.links["Cy"], PHONE)
    table.play_until("reply")
    cy.sees("has lapsed", "#now")
    cy.follow("Ask again")
    expect(cy.page.get_by_label("Why?")).to_have_value("It is too dark")
    expect(cy.page.get_by_role("radio", name="5")).to_be_checked()


def test_a_long_absence_is_read_from_where_it_began(table, sit):
    table.session.say("Ana", "Before.")
    cy = sit(table.links["Cy"], PHONE)
    cy.page.wait_for_function("() => JSON.stringify(localStorage).includes('read')")
    cy.page.goto("about:blank")
    for number in range(130):
        table.session.say("Bo", f"Wave {number}.")
    cy.page.goto(cy.link)
    cy.page.locator(".first-new").get_by_role("link", name="the first 30 moves").tap()
    expect(cy.page.locator("dialog .prose")).to_have_text([f"Wave {n}." for n in range(30)])


def test_a_page_whose_link_is_replaced_offers_nothing_but_keeps_its_words(table, sit):
    ana = sit(table.links["Ana"])
    ana.page.get_by_role("textbox", name="Set the scene").fill("Rain")
    table.session.handover("Ana", "Ana")
    ana.sees("handed over", "#connection")
    expect(ana.page.locator("form")).to_have_count(0)
    expect(ana.page.locator("#unsent textarea")).to_have_value("Rain")


def test_every_page_has_a_way_back_without_javascript(table, sit):
    ana = sit(table.links["Ana"], java_script_enabled=False)
    for leave in (
        lambda: ana.button("Send").click(),
        lambda: ana.button("Send").click(),
        lambda: ana.page.goto(f"{ana.link}?open=story"),
        lambda: ana.page.goto(f"{ana.link}?open=nowhere"),
    ):
        leave()
        ana.follow("Back to the table")
        expect(ana.page.locator("body.table")).to_be_visible()


def test_the_owner_gets_back_from_a_table_but_its_own_link_leads_nowhere_else(table, sit, server):
    owner = sit(f"{server.owner_link}/links?session={table.session.name}")
    owner.follow("Sit in as the owner")
    owner.button("Pause").click()
    owner.sees("The table is paused", "#now")
    owner.page.get_by_label("Menu").click()
    owner.follow("Back to its links")
    owner.sees("Send each player their own link", "main")
    assert "/owner/" not in table.owner.get().text


@pytest.mark.parametrize(
    "left_to_right", [["ليلى", "narrates", "Hello"], ["s goal", "מהים", "Jack", "להציל", "Swim"]]
)
def test_right_to_left_words_do_not_turn_a_line_round(new_table, sit, left_to_right):
    table = new_table("freeplayer", setup="salt_road")
    table.session.handover("Bo", "ليلى")
    table.session.say("ليلى", "Hello there")
    table.session.answer("ليلى", {"goal": "להציל את Jack מהים", "plan": "Swim."})
    page = sit(table.links["Ana"] + "?open=log").page
    places = (
        page.locator(".log p", has_text=left_to_right[0])
        .filter(has_text=left_to_right[-1])
        .first.evaluate(
            """(line, words) => words.map(word => {
            const range = document.createRange(), at = line.firstChild.data.indexOf(word);
            line.style.whiteSpace = "nowrap";
            range.setStart(line.firstChild, at);
            range.setEnd(line.firstChild, at + word.length);
            return range.getBoundingClientRect().left;
        })""",
            left_to_right,
        )
    )
    assert places == sorted(places)
