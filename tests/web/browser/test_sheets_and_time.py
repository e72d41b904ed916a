"""Changing sheets, whispering and counting down, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.web.browser.seat import PHONE


@pytest.mark.parametrize("scripted", [True, False], ids=["live", "without-javascript"])
def test_a_sheet_is_changed_by_tapping_it(new_table, sit, scripted):
    table = new_table("pilgrim")
    for who in ("Ana", "Bo", "Cy"):
        table.session.answer(who, "To forget.")
    ana = sit(table.links["Ana"], PHONE, java_script_enabled=scripted)
    if scripted:
        ana.follow("Sheets")
    for reading in ("0 of 3", "-1"):
        ana.button("Lower Faith").click()
        expect(ana.page.locator(".reading").first).to_contain_text(reading)
    ana.follow("Pack: Add")
    ana.page.get_by_label("A new entry").fill("A cracked bell")
    ana.button("Add it").click()
    ana.sees("A cracked bell", "#sheets")
    ana.follow("Vow: To forget.")
    ana.page.get_by_label("Its new value").fill("To go home.")
    ana.button("Change it").click()
    ana.sees("To go home.", "#sheets")
    if scripted:
        ana.check_accessible()
    ana.follow("Pack: Add or remove")
    ana.button("Remove A cracked bell").click()
    expect(ana.page.locator("#sheets")).not_to_contain_text("A cracked bell")
    assert [entry.kind for entry in table.session.log(since=4)] == ["set"] * 5


def test_a_whisper_reaches_only_whom_it_is_for(new_table, sit):
    table = new_table("pilgrim")
    ana, bo, cy = (sit(table.links[who], PHONE) for who in ("Ana", "Bo", "Cy"))
    ana.page.locator("#tools").get_by_role("link", name="Whisper").click()
    ana.page.get_by_label("Bo", exact=True).check()
    ana.page.get_by_label("Your words").fill("Cy is lost.")
    ana.check_accessible()
    ana.button("Whisper it").click()
    bo.sees("Cy is lost.")
    cy.catch_up(2)
    assert "lost" not in cy.page.content()


def test_the_countdown_follows_the_clock(new_table, sit):
    table = new_table("night_ferry", options={"hours": 1})
    bo = sit(table.links["Bo"], PHONE)
    bo.page.clock.install()
    bo.page.reload()
    timer = bo.page.get_by_role("timer")
    expect(timer).to_contain_text("left")
    bo.page.clock.fast_forward("01:00:05")
    expect(timer).to_have_text("Time is up")
    bo.check_accessible()
