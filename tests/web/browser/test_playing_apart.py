"""Gathering, playing alone and going on without someone, on phones."""

import pytest
from playwright.sync_api import expect

from tests.web.browser.seat import PHONE


def test_guests_gather_by_one_link_and_are_taken_to_the_table(server, sit):
    owner = sit(f"{server.owner_link}/new?game=parlour", PHONE)
    owner.button("Invite players by one link").click()
    expect(owner.page.locator(".share svg")).to_be_visible()
    link = owner.page.get_by_label("The invitation's link").input_value()
    guests = {"Ana": sit(link, PHONE), "Bo": sit(link, PHONE)}
    for (name, guest), seat in zip(guests.items(), ("First", "Third"), strict=True):
        guest.check_accessible()
        guest.page.get_by_label("Your name").fill(name)
        guest.page.get_by_role("radio", name=seat).check()
        guest.button("Take a seat").click()
        owner.sees(name, "#gathered")
    ana, bo = guests.values()
    ana.sees("Bo", "#gathered")
    bo.page.goto(link)
    bo.sees("Welcome, Bo", "main")
    owner.check_accessible()
    owner.button("Start the game").click()
    owner.sees("played by the stand-in", "main")
    owner.check_accessible()
    ana.sees("Set the scene", "#now")
    bo.sees("Waiting for Ana", "#now")


@pytest.mark.parametrize("scripted", [True, False])
def test_a_guest_who_goes_back_to_mend_a_typo_has_one_seat(store, server, sit, scripted):
    invitation = store.new_invitation("parlour")
    bo = sit(f"{server.base}/join/{invitation.token}", PHONE, java_script_enabled=scripted)
    bo.page.get_by_label("Your name").fill("Boo")
    bo.page.get_by_role("radio", name="Second").check()
    bo.button("Take a seat").click()
    bo.sees("Your seat is Second", "main")
    bo.page.go_back()
    bo.page.get_by_label("Your name").fill("Bo")
    bo.page.get_by_label("Your name").press("Enter")
    bo.sees("Welcome, Bo.", "main")
    assert [seat.player for seat in store.invitation(invitation.id).seats] == ["", "Bo", ""]


def test_one_person_tries_a_game_alone_and_can_lend_their_seat(server, sit):
    me = sit(f"{server.owner_link}/new?game=parlour", PHONE)
    me.button("Try it alone").click()
    me.sees("type your name", "main")
    me.check_accessible()
    me.page.get_by_label("First").fill("Ana")
    me.button("Try it alone").click()
    me.page.locator("#now textarea").fill("Rain.")
    me.button("Send").click()
    me.sees("Where is the will hidden?", "#now")
    me.page.get_by_label("Menu").click()
    me.follow("Let the stand-in play")
    me.button("Let the stand-in play").click()
    me.sees("It has every seat now", "#now")
    me.button("Take your seat back").click()
    expect(me.button("Take your seat back")).to_have_count(0)


def test_the_others_agree_to_go_on_without_an_overdue_player(new_table, sit):
    table = new_table(pace="1s")
    bo, cy = (sit(table.links[name], PHONE) for name in ("Bo", "Cy"))
    bo.follow("Go on without them…")
    bo.check_accessible()
    bo.button("Let the stand-in answer, this once").click()
    cy.sees("Bo asks to let the stand-in answer for Ana", "#now")
    cy.button("Allow it").click()
    bo.sees("Your move", "#now")


def test_times_are_in_the_readers_zone(table, sit):
    hour = (int(next(table.session.log()).at[11:13]) + 9) % 24
    reader = sit(table.links["Ana"] + "?open=log", timezone_id="Asia/Tokyo", locale="en-GB")
    expect(reader.page.locator("time")).to_contain_text(f"{hour:02}:")
