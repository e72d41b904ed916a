import re

import pytest
from playwright.sync_api import expect

from tests.web.browser.seat import PHONE
from tests.web.serving import running
from turntale._web.limits import Limits

DRAFT = "The door opens, and"


def test_a_draft_survives_other_peoples_moves_and_a_reload(table, sit):
    table.play_until("guest")
    cy = sit(table.links["Cy"])
    entrance = cy.page.get_by_label("How do they enter?")
    cy.button("Mr Ash").click()
    cy.page.get_by_label("merry").check()
    entrance.fill(DRAFT)

    table.session.act("Bo", "note", "Back at six")
    cy.sees("Back at six")
    cy.page.keyboard.type(" then")
    cy.page.reload()

    expect(entrance).to_have_value(DRAFT + " then")
    expect(cy.page.get_by_label("Their name")).to_have_value("Mr Ash")
    expect(cy.page.get_by_label("merry")).to_be_checked()


def test_a_draft_outlives_its_prompt_and_returns_with_it(table, sit):
    table.play_until("reply")
    bo = sit(table.links["Bo"])
    reply = bo.page.get_by_role("textbox", name="And then?")
    reply.fill(DRAFT)
    table.session.undo()
    expect(bo.page.locator("#unsent textarea")).to_have_value(DRAFT)
    table.session.redo()
    expect(reply).to_have_value(DRAFT)
    expect(bo.page.locator("#unsent")).to_be_empty()


def test_an_undone_answer_is_given_back_but_is_no_draft(table, sit):
    ana = sit(table.links["Ana"])
    ana.answer(table.prompt("scene"), "answer", value=DRAFT)
    ana.button("Undo").click()
    expect(ana.page.get_by_role("textbox", name="Set the scene")).to_have_value(DRAFT)
    ana.button("Redo").click()
    ana.sees(DRAFT, "#feed")
    expect(ana.page.locator("#unsent")).to_be_empty()


def test_a_refusal_is_shown_beside_what_was_typed(table, sit):
    ana = sit(table.links["Ana"])
    ana.button("Send").click()
    expect(ana.page.get_by_role("alert")).to_contain_text("empty")
    ana.button("I said it aloud").click()
    ana.sees("Ana tells it aloud")


def test_a_double_tap_says_a_thing_once(table, sit):
    bo = sit(table.links["Bo"], PHONE)
    for said in 1, 2:
        bo.page.get_by_label("Say something").fill("Hello")
        bo.button("Talk").evaluate("button => (button.click(), button.click())")
        expect(bo.page.locator(".talk")).to_have_count(said)
        expect(bo.page.get_by_label("Say something")).to_have_value("")
    assert table.head == 3


def test_a_page_catches_up_by_itself_after_the_server_restarts(new_table, store, sit):
    with running(store) as server:
        table = new_table(server=server)
        bo = sit(table.links["Bo"])
        bo.page.get_by_label("Say something").fill(DRAFT)
    bo.sees("cannot be reached", "#connection")
    bo.button("Narrate").click()
    expect(bo.page.get_by_role("alert")).to_contain_text("Nothing you wrote is lost")
    table.play_until("reply")

    with running(store, server.port):
        bo.sees("Rain on the glass.")
        expect(bo.page.locator("#connection")).to_be_empty()
        bo.button("Narrate").click()
        bo.sees(DRAFT, "#feed")


def test_a_screen_past_the_limit_of_streams_still_follows_the_table(new_table, store, sit):
    with running(store, limits=Limits(streams=0)) as server:
        table = new_table(server=server)
        bo = sit(table.links["Bo"])
        bo.sees("Too many screens", "#connection")
        bo.button("Pause").click()
        bo.sees("The table is paused", "#now")


def test_coming_back_shows_what_is_new(table, sit):
    table.play_until("reply")
    cy = sit(table.links["Cy"])
    table.session.say("Bo", "Thunder.")
    cy.sees("Thunder.")
    cy.page.goto("about:blank")
    table.play_until("diary")
    cy.page.goto(cy.link)
    expect(cy.page.locator(".first-new")).to_contain_text("A clock stops.")


def test_a_hidden_tab_gives_up_its_stream_and_catches_up_when_shown(table, sit, server):
    def turn(hidden):
        bo.page.evaluate(
            """hidden => {
                Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    bo = sit(table.links["Bo"])
    table.session.say("Ana", "Ready?", ooc=True)
    bo.sees("Ready?")
    with bo.page.expect_event("requestfailed", lambda request: "/live" in request.url):
        turn(hidden=True)
    table.play_until("reply")
    turn(hidden=False)
    expect(bo.page.locator(".first-new")).to_contain_text("Rain on the glass.")
    expect(bo.page).to_have_title(re.compile("Your move"))


def test_tapping_a_piece_marks_exactly_its_legal_squares(new_table, sit):
    table = new_table("mymf", setup="salt_crown", seed=1)
    while not (asked := [p for p in table.session.status().prompts if p.moves]):
        table.session.play_on()
    player = next(each.player for each in table.session.status().seats if each.id == asked[0].seat)
    page, start = sit(table.links[player], PHONE).page, asked[0].moves[0].start

    page.locator(f"[data-square={start}]").tap()
    marked = page.locator(".legal").evaluate_all("all => all.map(each => each.dataset.square)")
    assert sorted(marked) == sorted(step.end for step in asked[0].moves if step.start == start)


def test_a_choice_of_squares_is_made_on_the_board(table, sit):
    table.play_until("seat")
    cy = sit(table.links["Cy"], PHONE)
    expect(cy.page.locator(".legal")).to_have_count(2)
    cy.button("b1").tap()
    cy.button("Send").tap()
    cy.sees("The end", "#now")
    assert table.last.value == "b1"


@pytest.mark.parametrize("scripted", [True, False], ids=["live", "without-javascript"])
def test_a_ruling_is_asked_for_on_one_screen_and_allowed_on_another(table, sit, scripted):
    ana = sit(table.links["Ana"], PHONE, java_script_enabled=scripted)
    bo = sit(table.links["Bo"], color_scheme="dark")
    ana.follow("Overrule the referee")
    ana.follow("Light candles")
    ana.page.get_by_role("radio", name="5").check()
    ana.page.get_by_label("Why?").fill("It is too dark")
    if scripted:
        ana.check_accessible()
    ana.button("Ask the table").click()
    ana.sees("You ask to make the ruling")
    bo.sees("It is too dark", "#now")
    bo.check_accessible()
    bo.button("Allow it").click()
    bo.sees("5 of 5", "#sheets")


def test_texts_are_amended_and_struck_and_the_table_cared_for(table, sit):
    table.play_until("reply")
    bo, cy = sit(table.links["Bo"]), sit(table.links["Cy"])
    bo.follow("Amend or strike move 2")
    bo.page.get_by_label("Text 1").fill("Snow on the glass.")
    bo.check_accessible()
    bo.button("Amend").click()
    cy.sees("Snow on the glass.")

    bo.follow("Amend or strike move 2")
    bo.page.get_by_text("Strike it…").click()
    bo.button("Destroy this text for good").click()
    cy.sees("[struck]")

    bo.button("Pause").click()
    cy.sees("The table is paused", "#now")
    cy.page.get_by_label("Menu").click()
    cy.follow("Lines and veils")
    cy.page.get_by_label("The subject").fill("spiders")
    cy.button("Draw a veil").click()
    bo.sees("spiders", "#sheets")
    cy.button("Resume when all are ready").click()
    bo.form_for(table.prompt("reply"))

    bo.page.get_by_label("Menu").click()
    bo.follow("The log")
    bo.sees("The table is paused.", "main")
    bo.check_accessible()


def test_options_are_sent_in_the_order_in_which_they_were_ticked(table, sit):
    table.play_until("guest")
    fields = {"name": "Ash", "entrance": "Wet.", "age": "9", "invited": "no"}
    inputs = {f"field.{key}": value for key, value in fields.items()}
    inputs["field.gifts[]"] = ["", "fog", "wine"]
    sit(table.links["Cy"]).answer(table.prompt("guest"), "answer", **inputs)
    assert table.last.value["gifts"] == ["fog", "wine"]


def test_a_player_keeps_a_copy_of_the_story(table, sit):
    table.play_until("over")
    bo = sit(table.links["Bo"], PHONE)
    with bo.page.expect_download() as download:
        bo.follow("Keep a copy")
    assert "Rain on the glass." in download.value.path().read_text()


def test_a_page_says_so_when_its_seat_is_handed_over(table, sit):
    bo = sit(table.links["Bo"])
    table.session.handover("Bo", "Dee")
    bo.sees("handed over", "#connection")


def test_the_owner_starts_a_session_and_a_player_opens_their_link(server, sit):
    owner = sit(server.owner_link, PHONE)
    owner.check_accessible()
    owner.follow("The Parlour")
    for seat, name in ("First", "Ana"), ("Second", "Bo"), ("Third", "Cy"):
        owner.page.get_by_label(seat).fill(name)
    owner.page.get_by_text("Options, house rules and dice").click()
    owner.page.get_by_role("radio", name="2").check()
    owner.check_accessible()
    owner.button("Start, and get the links").click()
    link = owner.page.get_by_role("textbox", name="The link for Ana").input_value()
    owner.check_accessible()

    ana = sit(link)
    ana.sees("Set the scene")
    ana.sees("2 of 5", "#sheets")


def test_a_page_asks_only_its_own_server_and_never_with_its_token_as_referrer(table, sit, server):
    bo, requests = sit(table.links["Bo"]), []
    bo.page.on("request", lambda request: requests.append(request))
    bo.page.reload()
    bo.button("Pause").click()
    bo.sees("The table is paused", "#now")
    assert all(request.url.startswith(server.base) for request in requests)
    assert {request.headers.get("referer", "") for request in requests} - {""} == {
        server.base + "/"
    }
