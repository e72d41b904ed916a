import pytest
from playwright.sync_api import expect

from tests.web.browser.seat import PHONE


def test_a_refusal_that_names_a_field_returns_to_it(table, sit):
    table.play_until("guest")
    cy = sit(table.links["Cy"])
    name = cy.page.get_by_label("Their name")
    name.fill("Far too many words")
    cy.page.get_by_label("How do they enter?").fill("Wet.")
    cy.page.get_by_label("Their age").fill("9")
    cy.page.get_by_label("Yes", exact=True).check()
    cy.button("Send").click()
    expect(cy.page.get_by_role("alert")).to_contain_text("the limit is 3")
    expect(name).to_be_focused()


@pytest.mark.parametrize("scripted", [True, False], ids=["live", "without-javascript"])
def test_enter_does_not_send_a_long_form_and_skip_keeps_what_is_named(new_table, sit, scripted):
    table = new_table("mymf", seed=1)
    while table.session.status().prompts[0].key != "forces":
        table.session.auto(table.session.status().prompts[0].seat)
    head, troops = table.head, sit(table.links["Cy"], java_script_enabled=scripted)
    troops.page.get_by_label("The queen: name").fill("Vesper")
    troops.page.keyboard.press("Enter")
    expect(
        troops.page.get_by_label(f"The queen: {'in a line' if scripted else 'name'}")
    ).to_be_focused()
    troops.page.get_by_label("The pawns: name").fill("The militia")
    troops.button("Skip the rest").click()
    expect(troops.page.locator("body")).to_have_attribute("data-move", str(head + 1))
    assert [text for text in table.last.value.values() if text] == ["Vesper", "The militia"]


def test_the_end_of_the_game_is_confirmed(new_table, sit):
    table = new_table("freeplayer", setup="salt_road")
    ana = sit(table.links["Ana"], PHONE)
    ana.page.locator("[data-prompt=close] summary").click()
    ana.page.get_by_role("textbox", name="End the game").fill("Night falls.")
    ana.button("Send").click()
    expect(ana.page.get_by_label("This ends the game.")).to_be_focused()
    ana.page.get_by_label("This ends the game.").check()
    ana.button("Send").click()
    ana.sees("The end", "#now")


def test_a_line_is_lifted_only_on_purpose(table, sit):
    table.session.line("spiders")
    bo = sit(table.links["Bo"])
    bo.page.get_by_label("Menu").click()
    bo.follow("Lines and veils")
    bo.page.get_by_text("Lift…").click()
    assert table.session.status().lines
    bo.button("Lift it for everyone").click()
    bo.catch_up(3)
    assert not table.session.status().lines
