"""Every kind of form, with the table changing between its opening and its sending."""

import pytest
from playwright.sync_api import expect

from tests.web.browser.seat import PHONE
from tests.web.serving import eventually
from turntale._client.blocks import outline_of
from turntale.sessions import requests


def refusal(seat):
    return expect(seat.page.locator(".refusal"))


def open_action(seat, name, group=None):
    if group:
        seat.page.get_by_text(f"{group}…").tap()
    seat.page.get_by_role("link", name=name, exact=True).tap()
    expect(seat.page.locator("dialog[open]")).to_be_visible()


def from_menu(seat, name):
    seat.page.get_by_label("Menu").tap()
    seat.follow(name)


@pytest.fixture
def camp(new_table):
    """Freeform, with two characters, a counter at 12, a list and a note."""
    table = new_table("freeform")
    for name in "Goblin", "Troll":
        table.session.act("Ana", "character", {"name": name})
    table.session.act("Ana", "counter", {"name": "Torches", "number": 12})
    table.session.act("Ana", "list", {"name": "Loot"})
    table.session.act("Ana", "note", {"name": "Weather", "text": "Fair"})
    return table


def sheets(table):
    return str([outline_of(block) for block in table.session.status().view])


def torches(table):
    return next(each.value for each in table.session.status().view if each.title == "Torches")


def change(table, name, **how):
    return table.session.make(requests.Set(as_="Ana", name=name, **how))


def test_a_follow_up_does_not_go_to_whoever_has_answered_since(new_table, sit):
    table = new_table("cards", seed=1)

    def answer_a_card():
        while (asked := table.session.status().prompts[0]).key != "answer":
            table.session.auto(asked.seat)
        table.session.answer(asked.seat, "The river rose.", prompt=asked.id)

    answer_a_card()
    cy = sit(table.links["Cy"], PHONE)
    open_action(cy, "Ask a follow-up")
    cy.sees("Ask Ana", "dialog")
    box = cy.page.get_by_label("What do you want to know?")
    box.fill("How high?")
    while "Ask Bo" not in str(table.session.status("Cy").actions):
        answer_a_card()
    cy.sees("Ask Bo", "dialog")
    expect(box).to_be_focused()
    cy.button("Do it").tap()
    refusal(cy).to_contain_text("That was “Ask Ana about their last answer”, and is now “Ask Bo")
    expect(box).to_have_value("How high?")
    head = table.head
    cy.button("Do it").tap()
    cy.catch_up(head + 1)


def test_two_confirmations_set_one_card_aside(new_table, sit):
    table = new_table("cards", seed=1)
    while (asked := table.session.status().prompts[0]).key != "answer":
        table.session.auto(asked.seat)
    bo, cy = sit(table.links["Bo"], PHONE), sit(table.links["Cy"], PHONE)
    head = table.head
    for seat in bo, cy:
        open_action(seat, "Set it aside")
    bo.button("Go ahead").tap()
    cy.catch_up(head + 1)
    cy.button("Go ahead").tap()
    refusal(cy).to_have_attribute("data-code", "log_moved")
    assert table.head == head + 1


@pytest.mark.parametrize(
    ("action", "choice"), [("Remove something", "Goblin The whole"), ("New counter", "Goblin")]
)
def test_a_choice_that_is_removed_lands_on_nothing_else(camp, sit, action, choice):
    bo = sit(camp.links["Bo"], PHONE)
    open_action(bo, action, "Sheets")
    for box in bo.page.get_by_label("What is it called?").all():
        box.fill("Fleas")
    bo.page.get_by_role("radio", name=choice).check()
    head = camp.session.act("Ana", "remove", "Goblin")
    bo.sees("no longer on offer", "dialog")
    bo.button("Do it").tap()
    refusal(bo).to_contain_text("“Goblin” has been removed")
    assert camp.head == head
    bo.page.get_by_role("radio", name=choice.replace("Goblin", "Troll")).check()
    bo.button("Do it").tap()
    bo.catch_up(head + 1)


def test_a_change_that_does_not_touch_a_form_leaves_even_half_a_number(camp, sit):
    bo = sit(camp.links["Bo"], PHONE)
    open_action(bo, "New counter", "Sheets")
    bo.page.get_by_label("What is it called?").fill("Luck")
    bo.page.get_by_role("radio", name="Troll").check()
    bo.page.get_by_label("What does it start at?").press("-")
    camp.session.act("Ana", "remove", "Goblin")
    head = camp.session.act("Ana", "character", {"name": "Wyrm"})
    bo.sees("Wyrm", "dialog")
    bo.page.keyboard.press("2")
    bo.button("Do it").tap()
    bo.catch_up(head + 1)
    troll = next(each for each in camp.session.status().view if each.title == "Troll")
    assert (troll.blocks[-1].title, troll.blocks[-1].value) == ("Luck", -2)


def test_the_hosts_scope_outlasts_a_player_joining(new_table, sit):
    table = new_table("freeplayer", setup="salt_road")
    table.session.answer("Bo", {"goal": "Free the mules", "plan": "At night."})
    ana = sit(table.links["Ana"], PHONE)
    ana.page.locator("[data-prompt=scope] [type=number]").press("1")
    ana.catch_up(head := table.session.answer("Cy", True, prompt="join"))
    ana.page.keyboard.type("2\n")
    ana.catch_up(head + 1)
    assert table.last.value == 12


def test_quick_taps_behind_a_slow_network_all_count(camp, sit):
    bo, cy, held = sit(camp.links["Bo"], PHONE), sit(camp.links["Cy"], PHONE), []
    for seat in bo, cy:
        seat.follow("Sheets")
        seat.page.route(seat.link, lambda route: held.append(route))
    (lower := bo.button("Lower Torches")).tap(trial=True)
    place = lower.bounding_box()
    for _ in range(5):
        lower.tap()
        expect(bo.page.locator(".sending, .refusal").first).to_be_visible()
        assert lower.bounding_box() == place
    cy.button("Lower Torches").tap()
    eventually(lambda: bo.page.evaluate("true") and len(held) == 6)
    for request in held:
        request.continue_()
    eventually(lambda: bo.page.evaluate("true") and torches(camp) == 6)


def test_taps_count_though_each_is_answered_just_before_the_next(camp, sit):
    bo = sit(camp.links["Bo"], PHONE)
    bo.follow("Sheets")
    bo.button("Lower Torches").tap(trial=True)
    box = bo.button("Lower Torches").bounding_box()
    bo.page.clock.install()
    bo.page.clock.pause_at(bo.page.evaluate("Date.now()") / 1000 + 5)
    for move in range(camp.head + 1, camp.head + 6):
        with bo.page.expect_response(bo.link):
            bo.page.touchscreen.tap(box["x"] + 20, box["y"] + 15)
        bo.catch_up(move)
    assert torches(camp) == 7


def test_the_later_of_two_edits_of_a_field_is_warned_and_keeps_its_words(camp, sit):
    bo = sit(camp.links["Bo"], PHONE)
    bo.follow("Sheets")
    bo.follow("Weather")
    bo.page.get_by_label("Its new value").fill("Sleet")
    bo.catch_up(change(camp, "Weather", value="Fog"))
    bo.button("Change it").tap()
    refusal(bo).to_contain_text("changed meanwhile, to “Fog”")
    bo.button("Change it").tap()
    eventually(lambda: "Sleet" in sheets(camp))


def test_a_refusal_goes_when_a_text_that_it_quotes_is_struck(camp, sit):
    bo = sit(camp.links["Bo"], PHONE)
    bo.follow("Sheets")
    bo.follow("Weather")
    bo.page.get_by_label("Its new value").fill("Sleet")
    bo.catch_up(changed := change(camp, "Weather", value="Foul"))
    bo.button("Change it").tap()
    refusal(bo).to_contain_text("Foul")
    camp.session.strike(f"w{changed}.1")
    expect(bo.page.locator("body")).not_to_contain_text("Foul")


def test_a_box_that_nobody_has_typed_in_is_edited_from_its_newest_text(camp, sit):
    bo = sit(camp.links["Bo"], PHONE)
    bo.follow("Sheets")
    bo.follow("Weather")
    box = bo.page.get_by_label("Its new value")
    box.wait_for()
    head = change(camp, "Weather", value="Fog")
    expect(box).to_have_value("Fog")
    box.fill("Fog and sleet")
    bo.button("Change it").tap()
    bo.catch_up(head + 1)


def test_an_invitation_picks_no_role_for_a_guest_and_keeps_a_refused_form(store, server, sit):
    invitation = store.new_invitation("shooting_moon")
    cy = sit(f"{server.base}/join/{invitation.token}", PHONE)
    cy.page.get_by_role("radio", name="Beloved").check()
    invitation.join("Ana", "beloved")
    cy.sees("Ana", "#gathered")
    suitor = cy.page.get_by_role("radio", name="Suitor")
    expect(suitor).not_to_be_checked()
    suitor.check()
    cy.page.get_by_label("Your name").fill("Ana")
    cy.button("Take a seat").tap()
    refusal(cy).to_be_visible()
    invitation.join("Bo")
    cy.sees("Bo", "#gathered")
    refusal(cy).to_be_visible()
    expect(cy.page.get_by_label("Your name")).to_have_value("Ana")
    expect(suitor).to_be_checked()


def test_a_list_takes_entries_from_two_players_at_once(camp, sit):
    bo = sit(camp.links["Bo"], PHONE)
    bo.follow("Sheets")
    bo.follow("Loot")
    bo.page.get_by_label("A new entry").fill("a bell")
    change(camp, "Loot", add="a boot")
    bo.sees("a boot", "dialog")
    bo.button("Add it").tap()
    eventually(lambda: "a bell" in sheets(camp) and "a boot" in sheets(camp))


def test_a_panel_whose_subject_is_gone_closes_and_keeps_its_words(camp, sit):
    bo = sit(camp.links["Bo"], PHONE)
    bo.follow("Sheets")
    bo.follow("Weather")
    bo.page.get_by_label("Its new value").fill("Sleet")
    camp.session.act("Ana", "remove", "Weather")
    refusal(bo).to_contain_text("no longer on the sheets")
    expect(bo.page.locator("#unsent textarea")).to_have_value("Sleet")


def test_an_answer_that_crosses_with_its_questions_end_is_told_why(table, sit):
    ana, held = sit(table.links["Ana"], PHONE), []
    ana.page.route(ana.link, lambda route: held.append(route), times=1)
    ana.page.get_by_role("textbox", name="Set the scene").fill("Rain.")
    ana.button("Send").tap()
    eventually(lambda: ana.page.evaluate("true") and held)
    table.session.restart("Bo")
    held[0].continue_()
    refusal(ana).to_contain_text("Bo restarts the turn")
    expect(ana.page.locator("#unsent textarea")).to_have_value("Rain.")


@pytest.mark.parametrize("command", ["/undo", "/auto"])
def test_a_command_is_about_the_table_as_it_was_when_typing_began(table, sit, command):
    table.session.say("Bo", "Wind.")
    bo = sit(table.links["Bo"], PHONE)
    bo.page.get_by_label("Say something").fill(command)
    bo.catch_up(head := table.session.answer("Ana", "Rain."))
    bo.button("Talk").tap()
    refusal(bo).to_have_attribute("data-code", "log_moved")
    assert (table.head, table.session.consent_request()) == (head, None)


@pytest.mark.parametrize(
    ("link", "button", "boxes"),
    [
        ("Overrule the referee", "Skip to the next", {}),
        ("Amend or strike move 2", "Amend", {"Text 1": "Sleet."}),
    ],
)
def test_a_restart_and_an_amendment_are_refused_once(table, sit, link, button, boxes):
    table.session.say("Ana", "Rain.")
    bo = sit(table.links["Bo"], PHONE)
    bo.follow(link)
    bo.button(button).wait_for()
    for label, text in boxes.items():
        bo.page.get_by_label(label).fill(text)
    table.session.amend("Ana", "w2.1", "Fog.")
    bo.catch_up(head := table.session.answer("Ana", "Night falls."))
    bo.button(button).tap()
    refusal(bo).to_have_attribute("data-code", "log_moved")
    bo.button(button).tap()
    eventually(lambda: table.head > head or table.session.consent_request())


@pytest.mark.parametrize(
    ("link", "label", "button"),
    [("Whispers", "Your words", "Whisper it"), ("Lines and veils", "The subject", "Draw a line")],
)
def test_a_form_that_is_about_nothing_on_the_table_goes_through(table, sit, link, label, button):
    bo = sit(table.links["Bo"], PHONE)
    from_menu(bo, link)
    bo.page.get_by_label(label).fill("Spiders")
    for box in bo.page.get_by_role("checkbox").all():
        box.check()
    table.session.veil("Drowning")
    bo.catch_up(head := table.session.answer("Ana", "Night falls."))
    bo.button(button).tap()
    bo.catch_up(head + 1)


def test_a_ruling_outlasts_moves_that_do_not_touch_it(table, sit):
    bo = sit(table.links["Bo"], PHONE)
    bo.follow("Overrule the referee")
    bo.follow("Light candles")
    bo.page.get_by_role("radio", name="5").check()
    bo.page.get_by_label("Why?").fill("It is too dark")
    bo.catch_up(table.session.answer("Ana", "Night falls."))
    bo.button("Ask the table").tap()
    bo.sees("You ask to make the ruling", "#now")


def test_the_storys_editor_replaces_and_reverses_only_what_it_showed(table, sit):
    table.session.make(requests.Edit(as_="Ana", title="One"))
    bo, cy = (sit(table.links[who] + "?open=story&edit=title", PHONE) for who in ("Bo", "Cy"))
    bo.page.get_by_label("The title").fill("Three")
    cy.page.route(
        "**/*edit=title", lambda r: r.abort() if r.request.method == "GET" else r.fallback()
    )
    head = table.session.make(requests.Edit(as_="Ana", title="Two"))
    bo.sees("Two", "h1")
    for seat, button in (bo, "Title it"), (cy, "Reverse the edit"):
        seat.button(button).tap()
        refusal(seat).to_contain_text("Ana has meanwhile reworded that, to “Two”")
    assert table.head == head
    bo.button("Title it").tap()
    bo.sees("Three", "h1")


def test_a_paragraph_is_kept_in_sight_when_the_passage_before_it_goes(table, sit):
    said = table.session.say("Ana", "Rain.")
    bo = sit(f"{table.links['Bo']}?open=story&edit=w{said}.1", PHONE)
    bo.page.get_by_label("A paragraph after this").fill("It did not stop.")
    table.session.undo()
    expect(bo.page.locator("#unsent textarea")).to_have_value("It did not stop.")
    expect(bo.page.locator("#unsent textarea")).to_be_in_viewport()


def test_a_stale_form_without_javascript_comes_back_with_its_words(camp, sit):
    bo = sit(camp.links["Bo"], java_script_enabled=False)
    bo.follow("Weather")
    bo.page.get_by_label("Its new value").fill("Sleet")
    change(camp, "Weather", value="Fog")
    bo.button("Change it").click()
    refusal(bo).to_contain_text("“Fog”")
    bo.button("Change it").click()
    bo.sees("Sleet", "#sheets")


def test_seal_it_stays_under_the_finger_when_the_other_bid_arrives(table, sit):
    table.play_until("guess")
    bo = sit(table.links["Bo"], PHONE)
    bo.page.get_by_role("textbox", name="Who did it?").fill("the parrot")
    bo.button("Seal it").tap(trial=True)
    box = bo.button("Seal it").bounding_box()
    bo.page.clock.install()
    bo.page.clock.pause_at(bo.page.evaluate("Date.now()") / 1000 + 5)
    bo.catch_up(head := table.session.answer("Ana", "the vicar"))
    bo.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    bo.catch_up(head + 1)


def test_skip_does_not_drop_a_move_that_was_chosen_on_the_board(new_table, sit):
    table = new_table("mymf", setup="salt_crown", seed=1)
    while not ((asked := table.session.status().prompts[0]).moves and asked.optional):
        table.session.auto(asked.seat)
    mover = sit(next(v for k, v in table.links.items() if table.session.seat(k) == asked.seat))
    mover.page.locator("#now select").select_option(index=1)
    head = table.head
    mover.button("Skip").click()
    refusal(mover).to_contain_text("would drop what you have chosen")
    assert table.head == head
    mover.button("Skip").click()
    eventually(lambda: table.head > head)
