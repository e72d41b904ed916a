from playwright.sync_api import expect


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
