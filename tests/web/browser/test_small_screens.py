"""On a small phone, and with its keyboard open, what matters stays in view."""

import pytest
from playwright.sync_api import expect

from tests.web.browser.seat import PHONE
from tests.web.serving import eventually

SMALL = PHONE | {"viewport": {"width": 360, "height": 640}}
KEYBOARD = {"width": 360, "height": 360}
LINE = "The lamp gutters, and someone on the stair stops breathing."

_IS_CLEAR = """(element) => {
  const { left, top, bottom, width } = element.getBoundingClientRect();
  const showing = [top + 4, bottom - 4].map((y) => document.elementFromPoint(left + width / 2, y));
  return showing.every((each) => element.contains(each));
}"""


def in_view(seat, *selectors):
    """Each is on the screen from top to bottom, with nothing over it."""
    for selector in selectors:
        element = seat.page.locator(selector).last
        expect(element).to_be_in_viewport()
        seat.page.wait_for_function(_IS_CLEAR, arg=element.element_handle())


def while_frozen(seat, action):
    devtools = seat.page.context.new_cdp_session(seat.page)
    devtools.send("Page.setWebLifecycleState", {"state": "frozen"})
    result = action()
    devtools.send("Page.setWebLifecycleState", {"state": "active"})
    return result


def at_a_flashback(new_table):
    table = new_table("mymf", setup="salt_crown", seed=1)
    while not any(each.meanwhile and each.facts for each in table.session.status().prompts):
        table.session.play_on()
    return table, next(each.seat for each in table.session.status().prompts if each.meanwhile)


def at_a_card(new_table):
    table = new_table("cards", seed=1)
    while (asked := table.session.status().prompts[0]).key != "answer":
        table.session.auto(asked.seat)
    return table, asked.seat


def in_the_parlour(new_table):
    table = new_table()
    table.play_until("reply")
    return table, "second"


@pytest.mark.parametrize("keyboard", [False, True])
@pytest.mark.parametrize("scene", [at_a_flashback, at_a_card, in_the_parlour])
def test_the_question_and_the_newest_line_stay_in_view(new_table, sit, scene, keyboard):
    table, seat = scene(new_table)
    names = {each.id: each.player for each in table.session.status().seats}
    me, other = sit(table.links[names.pop(seat)], SMALL), next(iter(names))
    wanted = ["#now .first h2", "#feed .prose"]
    me.catch_up(table.session.say(other, LINE))
    me.page.locator("#now .first h2").scroll_into_view_if_needed()
    me.page.reload()
    me.follow("Story")
    if keyboard:
        me.page.locator("#now .first textarea, #say").first.tap()
        me.page.set_viewport_size(KEYBOARD)
        me.page.keyboard.type("I hold")
        wanted.append("textarea:focus")
    in_view(me, *wanted)
    me.catch_up(table.session.say(other, f"Again. {LINE}"))
    in_view(me, *wanted)
    me.catch_up(while_frozen(me, lambda: [table.session.say(other, LINE) for _ in range(8)][-1]))
    in_view(me, *wanted)


def test_a_hurdle_stays_in_view_above_the_referees_note_of_it(new_table, sit):
    table = new_table("shooting_moon", setup="lighthouse", seed=1)
    table.session.answer("Ana", "world.1")
    seats = [sit(table.links[who], SMALL) for who in ("Ana", "Bo")]
    for seat in seats:
        seat.follow("Story")
    hurdle = {"element": "suitor1.1", "narration": LINE * 2, "stake": "a trespasser"}
    move = table.session.answer("Bo", hurdle, prompt="hurdle")
    for seat in seats:
        seat.catch_up(move)
        in_view(seat, "#feed .prose")
    in_view(seats[0], "#now .first h2")


def test_talk_shows_a_sign_while_the_sheets_or_the_board_are_up(new_table, sit):
    table = new_table("mymf", setup="salt_crown", seed=1)
    ana, cy = sit(table.links["Ana"], SMALL), sit(table.links["Cy"], SMALL)
    ana.follow("Sheets")
    cy.follow("Story")
    table.session.say("Bo", "Mind the queen.", to=["Ana", "Cy"])
    for seat in ana, cy:
        box = seat.button("Bo, in secret: Mind the queen.").bounding_box()
        seat.page.touchscreen.tap(box["x"] + 20, box["y"] + 10)
        in_view(seat, "#feed .talk")
        expect(seat.page.locator("#unread")).to_be_hidden()


def test_a_tall_panel_leaves_pause_in_reach(new_table, sit):
    table = new_table("freeform")
    ana = sit(table.links["Ana"], SMALL)
    ana.page.get_by_text("The table…").tap()
    ana.follow("Call a vote")
    ana.button("Do it").scroll_into_view_if_needed()
    in_view(ana, "dialog .pause button")
    ana.page.locator("dialog .pause button").tap()
    ana.sees("The table is paused", "#now")


def test_ones_own_hand_and_character_come_first(new_table, sit):
    table = new_table("freeform")
    for who, name in ("Ana", "Goblin"), ("Bo", "Troll"), ("Cy", "Wyrm"):
        table.session.act(who, "character", {"name": name})
    table.session.act("Cy", "draw", 2)
    cy = sit(table.links["Cy"], SMALL)
    cy.follow("Sheets")
    expect(cy.page.locator("#sheets h2")).to_contain_text(["Wyrm", "hand", "Goblin", "Troll"])


def test_the_mark_outlasts_a_reload_and_a_device_and_moves_only_as_lines_are_read(table, sit):
    table.session.say("Cy", "Before.")
    sit(table.links["Cy"]).page.goto("about:blank")
    eventually(lambda: table.session.bookmark("Cy") == 2)
    for number in range(130):
        table.session.say("Bo", f"Wave {number}.")
    cy = sit(table.links["Cy"], SMALL)
    cy.catch_up(table.session.say("Bo", "One more."))
    cy.page.reload()
    cy.follow("the first 31 moves")
    expect(cy.page.locator("dialog .prose")).to_have_count(31)
    table.session.say("Bo", "And another.")
    expect(cy.page.locator("dialog .prose")).to_have_count(32)
    cy.page.locator("dialog .prose").last.scroll_into_view_if_needed()
    expect(cy.page.locator(".missed")).to_have_count(0)
    cy.page.reload()
    expect(cy.page.locator("#feed .first-new")).to_contain_text("Wave 32.")
    cy.page.reload()
    assert 32 < int(cy.page.locator("#feed .first-new .prose").inner_text()[5:-1]) < 50
