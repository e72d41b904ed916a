"""On a phone, the fiction comes first, and what a decision needs is in sight."""

from playwright.sync_api import expect

from tests.web.browser.seat import PHONE
from tests.web.serving import NAMES, eventually

GIVEN = {"consent": "given", "telling": True}


def moon(new_table, **options):
    table = new_table("shooting_moon", setup="lighthouse", seed=1, options=options)
    table.session.answer("Ana", "world.1")
    return table


def with_a_hurdle(new_table, **options):
    table = moon(new_table, **options)
    hurdle = {"element": "suitor1.1", "narration": "A knock.", "stake": "a trespasser"}
    table.session.answer("Bo", hurdle, prompt="hurdle")
    return table


def test_prose_picks_what_it_mentions_and_the_rest_can_be_searched(new_table, sit):
    table = moon(new_table)
    bo = sit(table.links["Bo"], PHONE)
    form = bo.page.locator("[data-prompt=hurdle]")
    form.locator("summary").tap()
    form.get_by_label("What goes wrong?").fill("Aunt Gudrun is at the door.")
    options = form.locator(".options label:visible")
    expect(options.first).to_contain_text("his aunt Gudrun")
    expect(options.first.locator("input")).to_be_checked()
    assert form.locator(".options").bounding_box()["height"] < PHONE["viewport"]["height"] / 2
    bo.check_accessible()

    form.get_by_label("Search the options").fill("tide")
    expect(options).to_contain_text(["his aunt Gudrun", "the tide race"])
    expect(options).to_have_count(2)


def test_a_character_speaks(new_table, sit):
    table = moon(new_table)
    ana, bo = sit(table.links["Ana"], PHONE), sit(table.links["Bo"], PHONE)
    ana.page.get_by_label("Say something").fill("Sit down.")
    ana.page.get_by_label("In the voice of").fill("Tobias")
    ana.button("Narrate").tap()
    bo.sees("Tobias voiced by Ana", "#feed")


def test_the_host_is_invited_to_describe(new_table, sit):
    ana = sit(new_table("freeplayer", setup="salt_road").links["Ana"], PHONE)
    expect(ana.page.locator(".invitation")).to_contain_text("You are the world")
    ana.page.locator(".invitation label").tap()
    expect(ana.page.locator("#say")).to_be_focused()
    expect(ana.page.locator("h1")).to_contain_text("Ana")


def test_consent_that_was_taken_as_given_is_objected_to_with_one_tap(new_table, sit):
    table = with_a_hurdle(new_table, **GIVEN)
    table.session.answer("Ana", {"element": "beloved.1", "narration": "Maren shoots the bolt."})
    cy = sit(table.links["Cy"], PHONE)
    cy.button("Object").tap()
    expect(cy.page.locator("[data-prompt=agree]")).to_be_visible()


def test_a_sealed_answer_looks_sealed_and_dice_stay_in_view(table, sit):
    table.play_until("guess")
    bo, cy = sit(table.links["Bo"], PHONE), sit(table.links["Cy"], PHONE)
    bo.page.get_by_role("textbox", name="Who did it?").fill("the parrot")
    bo.button("Seal it").tap()
    bo.sees("sealed until all are in", "#feed")
    table.play_until("knock")
    cy.button("Go ahead").tap()
    expect(cy.page.locator("[data-prompt=guest]")).to_be_visible()
    expect(cy.page.locator(".roll")).to_be_in_viewport()
    cy.catch_up(table.session.say("Ana", "The table tilts."))
    expect(cy.page.locator(".roll:visible")).to_have_count(1)
    cy.catch_up(table.session.say("Ana", "The table tilts. " * 60))
    expect(cy.page.locator(".last-rolls .roll")).to_be_in_viewport()
    cy.page.locator("#feed .roll").scroll_into_view_if_needed()
    expect(cy.page.locator(".roll:visible")).to_have_count(1)


def test_real_dice_are_typed_in_one_box(new_table, sit):
    table = new_table(manual_dice=True)
    table.play_until("knock")
    table.session.answer("Cy", True)
    cy = sit(table.links["Cy"], PHONE)
    cy.page.locator(".faces").fill("65")
    cy.button("Send").tap()
    eventually(lambda: table.last.value == [6, 5])


def test_the_board_stays_on_screen_and_treachery_is_chosen_only_on_purpose(new_table, sit):
    table = new_table("mymf", setup="salt_crown", seed=1)
    cy = sit(table.links["Cy"], PHONE)
    square = lambda name: cy.page.locator(f"#now [data-square={name}]")  # noqa: E731
    square("c2").tap()
    square("d3").tap()
    expect(square("d3")).to_have_attribute("aria-pressed", "true")
    expect(cy.page.locator("#now select")).to_have_value("")
    expect(cy.page.locator(".instead")).to_contain_text("traitor")
    offer, board = (
        cy.page.locator(f"#now .{each}").bounding_box() for each in ("instead", "board")
    )
    assert board["y"] < offer["y"] < board["y"] + board["height"]

    square("e2").tap()
    head = table.head
    cy.button("Move").tap()
    cy.catch_up(head + 1)
    expect(cy.page.locator("#now .board")).to_be_in_viewport(ratio=0.9)
    expect(cy.button("Move")).to_be_in_viewport()
    heading, bar = (cy.page.locator(each).bounding_box() for each in (".first h2", ".bar"))
    assert heading["y"] >= bar["height"]


def test_a_wall_of_bookkeeping_is_folded_away(new_table, sit):
    table = new_table("mymf", seed=1)
    while (asked := table.session.status().prompts[0]).key != "layout":
        table.session.auto(asked.seat)
    ana = sit(table.links["Ana"], PHONE)
    ana.catch_up(table.session.answer("Cy", "1"))
    ana.sees("And 31 more", "#feed")
    expect(ana.page.get_by_text("Placed on").locator("visible=true")).to_have_count(1)


def test_a_tap_picks_the_piece_in_a_ruling(new_table, sit):
    ana = sit(new_table("mymf", setup="salt_crown", seed=1).links["Ana"], PHONE)
    ana.follow("Overrule the referee")
    ana.page.get_by_role("link", name="Move a piece", exact=True).tap()
    ana.page.locator("#dialog td[data-token=queen1]").tap()
    expect(ana.page.locator("#dialog [value=queen1]")).to_be_checked()


def test_the_owner_finds_a_session_by_its_title_and_deletes_it(store, server, sit):
    store.new("parlour", NAMES, name="the-last-supper")
    store.new("parlour", NAMES, name="breakfast")
    owner = sit(server.owner_link, PHONE)
    owner.page.get_by_label("A title, a game, a player or a character").fill("last supper")
    owner.button("Search").tap()
    expect(owner.page.locator(".sessions li")).to_have_count(1)
    owner.follow("The last supper")
    owner.page.get_by_text("Delete this session").tap()
    owner.button("Delete it for good").tap()
    expect(owner.page.locator(".sessions")).not_to_contain_text("supper")
    assert "the-last-supper" not in [each.session for each in store.sessions()]
