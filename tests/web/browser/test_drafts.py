"""A draft belongs to one asking of one question, and stays in sight until it is sent or dropped."""

import pytest
from playwright.sync_api import expect

from tests.web.browser.seat import PHONE, Seat
from tests.web.serving import eventually
from turntale.sessions import requests

DRAFT = "The door opens, and"


def unsent(seat):
    return seat.page.locator("#unsent textarea")


def is_stored(seat, text):
    return text in seat.page.evaluate("JSON.stringify(localStorage)")


def until_free_play(session):
    while not (asked := [each for each in session.status().prompts if each.key == "free_play"]):
        session.auto(next(each.seat for each in session.status().prompts if not each.aside))
    return next(seat.player for seat in session.status().seats if seat.id == asked[0].seat)


def test_a_writer_who_is_cut_off_can_finish_and_the_draft_joins_no_other_scene(new_table, sit):
    table = new_table("shooting_moon", setup="lighthouse", seed=1)
    session = table.session
    session.auto(until_free_play(session))
    cy = sit(table.links["Cy"], PHONE)
    cy.page.locator("#now textarea").fill(DRAFT)
    session.auto("Bo", prompt="hurdle")
    expect(unsent(cy)).to_be_focused()
    expect(unsent(cy)).to_be_in_viewport()
    cy.page.keyboard.type(" shuts.")
    cy.check_accessible()

    session.auto(until_free_play(session))
    cy.page.reload()
    expect(cy.page.locator("[data-prompt=free_play] textarea")).to_have_value("")
    expect(unsent(cy)).to_have_value(f"{DRAFT} shuts.")
    cy.button("Move it to the message box").click()
    cy.button("Narrate").click()
    cy.sees(f"{DRAFT} shuts.", "#feed")
    expect(unsent(cy)).to_have_count(0)


@pytest.mark.parametrize("stored", ['[["text", "A list"]]', "not JSON"])
def test_what_is_stored_as_a_draft_and_is_none_does_not_break_the_page(table, sit, stored):
    ana = sit(table.links["Ana"])
    store = "text => localStorage.setItem(`${document.body.dataset.memory}.draft.say`, text)"
    ana.page.evaluate(store, stored)
    ana.page.reload()
    table.session.say("Bo", "A knock.")
    ana.sees("A knock.", "#feed")
    ana.page.locator("[data-draft=say] textarea").fill(DRAFT)
    assert is_stored(ana, DRAFT)


def test_a_draft_stays_in_its_form_when_an_action_changes_the_options(new_table, sit):
    table = new_table("shooting_moon", setup="lighthouse", seed=1)
    until_free_play(table.session)
    bo = sit(table.links["Bo"])
    bo.page.locator("[data-prompt=hurdle] summary").click()
    bo.page.get_by_label("What goes wrong?").fill(DRAFT)
    asked = table.prompt("hurdle")
    table.session.auto("Ana")
    bo.catch_up(table.session.act("Cy", "add_to_world", {"word": "a late ferry"}))
    assert table.prompt("hurdle") != asked
    expect(bo.page.get_by_label("What goes wrong?")).to_have_value(DRAFT)
    expect(bo.page.get_by_label("What goes wrong?")).to_be_focused()


def test_one_word_is_kept_until_it_is_discarded(table, sit):
    table.play_until("guest")
    cy = sit(table.links["Cy"])
    cy.page.get_by_label("Their name").fill("Ash")
    table.session.undo(force=True)
    expect(unsent(cy)).to_have_value("Ash")
    cy.button("Discard it").click()
    assert not is_stored(cy, "Ash")


def test_a_draft_is_shared_by_tabs_and_cleared_in_all_when_sent(table, sit):
    one = sit(table.links["Ana"])
    other = Seat(one.page.context.new_page(), one.link, scripted=True)
    for label, button in ("Say something", "Talk"), ("Set the scene", "Send"):
        boxes = [each.page.get_by_role("textbox", name=label) for each in (one, other)]
        boxes[0].fill(DRAFT)
        expect(boxes[1]).to_have_value(DRAFT)
        other.button(button).click()
        eventually(lambda: not is_stored(one, DRAFT))
    expect(one.page.get_by_label("Say something")).to_have_value("")
    expect(unsent(one)).to_have_count(0)


def test_a_draft_that_was_sent_from_another_device_and_struck_is_dropped(table, sit):
    ana = sit(table.links["Ana"])
    ana.page.get_by_role("textbox", name="Set the scene").fill(DRAFT)
    ana.page.goto("about:blank")
    table.ana.do("answer", prompt=table.prompt("scene"), value=DRAFT)
    table.session.strike("w2.1")
    ana.page.goto(ana.link)
    eventually(lambda: not is_stored(ana, DRAFT))


@pytest.mark.parametrize("how", ["amending", "undone"])
def test_a_draft_does_not_outlive_a_strike_of_its_text(table, sit, how):
    table.play_until("reply")
    ana = sit(table.links["Ana"])
    if how == "amending":
        ana.follow("Amend or strike move 2")
    else:
        ana.button("Undo").click()
    box = ana.page.get_by_role("textbox", name="Text 1" if how == "amending" else "Set the scene")
    expect(box).to_have_value("Rain on the glass.")
    box.fill("Rain on the glass, still.")
    assert is_stored(ana, "Rain on")
    table.session.strike("w2.1")
    eventually(lambda: not is_stored(ana, "Rain on"))
    boxes = ana.page.locator("textarea").evaluate_all("all => all.map(each => each.value)")
    assert "Rain on" not in str(boxes) + ana.page.content()


def test_a_pause_keeps_a_draft_and_says_so(table, sit):
    ana = sit(table.links["Ana"])
    ana.page.get_by_role("textbox", name="Set the scene").fill(DRAFT)
    table.session.pause()
    ana.sees("kept while the table is paused", "#unsent")
    ana.page.keyboard.type(" then")
    table.session.resume()
    expect(ana.page.locator("#now textarea")).to_have_value(f"{DRAFT} then")
    expect(ana.page.locator("#now textarea")).to_be_focused()


def test_a_dialog_that_is_closed_keeps_its_words_in_sight(table, sit):
    cy = sit(table.links["Cy"])
    cy.follow("Leave a note")
    cy.page.get_by_role("textbox", name="What does it say?").fill(DRAFT)
    cy.page.keyboard.press("Escape")
    expect(unsent(cy)).to_have_value(DRAFT)
    cy.follow("Go on with it")
    cy.button("Do it").click()
    cy.sees(DRAFT, "#feed")


def test_words_stay_when_their_question_is_skipped(table, sit):
    table.play_until("reply")
    bo = sit(table.links["Bo"])
    bo.page.get_by_role("textbox", name="And then?").fill(DRAFT)
    bo.button("Skip").click()
    expect(unsent(bo)).to_have_value(DRAFT)
    assert table.last.value is None


def test_a_paste_past_the_limit_is_refused_whole_and_kept(table, sit):
    ana, text = sit(table.links["Ana"]), "a" * 10_000 + " ending"
    ana.page.get_by_role("textbox", name="Set the scene").focus()
    ana.page.keyboard.insert_text(text)
    ana.button("Send").click()
    expect(ana.page.get_by_role("alert")).to_contain_text("10,007 characters")
    expect(ana.page.get_by_role("textbox", name="Set the scene")).to_have_value(text)


@pytest.mark.parametrize("scripted", [True, False], ids=["live", "without-javascript"])
def test_two_texts_are_amended_at_once_and_a_rival_amendment_is_shown(table, sit, scripted):
    table.play_until("step")
    move, cy = table.head, sit(table.links["Cy"], java_script_enabled=scripted)
    cy.follow(f"Amend or strike move {move}")
    cy.page.get_by_label("Text 1").fill("Elm")
    cy.page.get_by_label("Text 2").fill("Dry.")
    table.session.amend("Bo", f"w{move}.2", "Damp.")
    if scripted:
        cy.catch_up(table.head)
    cy.button("Amend").click()
    expect(cy.page.get_by_role("alert")).to_contain_text(
        "Bo has amended that meanwhile, to “Damp.”"
    )
    cy.button("Amend").click()
    cy.sees("Dry.", "#feed")
    assert [table.session.text(f"w{move}.{place}").earlier for place in (1, 2)] == [
        ["Ash"],
        ["Wet.", "Damp."],
    ]


def test_words_typed_before_the_script_has_come_are_a_draft_too(table, sit):
    ana, held = sit(table.links["Ana"]), []
    ana.page.route("**/drafts.js", lambda route: held.append(route))
    ana.page.reload(wait_until="commit")
    ana.page.locator("#say").fill(DRAFT)
    eventually(lambda: ana.page.evaluate("true") and held)
    held[0].continue_()
    eventually(lambda: is_stored(ana, DRAFT))


def test_a_newcomer_goes_on_with_a_character_that_a_challenge_cut_short(new_table, sit):
    table = new_table("freeplayer", setup="salt_road")
    table.session.make(requests.Join(player="Dee"))
    (token,) = (each.token for each in table.session.links() if each.player == "Dee")
    dee = sit(f"{table.links['Ana'].rpartition('/')[0]}/{token}", PHONE)
    dee.page.locator("[data-prompt=character]").get_by_label("Name").fill("Teo")
    table.session.answer("Bo", {"goal": "Water", "plan": "By night"}, prompt="challenge")
    dee.button("Go on with it").click()
    form = dee.page.locator("[data-draft='act.create_character']")
    for label in "Origin", "Purpose":
        form.get_by_label(label, exact=True).fill("A drover")
    form.locator("button.primary").click()
    dee.sees("Teo. Origin: A drover.", "#feed")
    expect(unsent(dee)).to_have_count(0)
