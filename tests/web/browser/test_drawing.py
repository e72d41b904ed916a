"""Drawing on a map by touch, showing a picture, and tapping a place in a timeline, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.kit import examples
from tests.pictures import RIVER, picture
from tests.web.browser.seat import PHONE
from tests.web.serving import eventually
from turntale.sessions import Catalog

pytestmark = pytest.mark.slow


def with_examples():
    return Catalog([examples.example("annals"), examples.example("drowned_valley")])


@pytest.fixture(scope="module")
def games():
    return with_examples


class Fingers:
    """Real touches on a map. A place is a pair of fractions of its width."""

    def __init__(self, seat, within="#now"):
        self.map = seat.page.locator(f"{within} .map .frame > svg")
        self._page, self._screen = seat.page, seat.page.context.new_cdp_session(seat.page)

    def drag(self, *steps):
        """Each step has a place for each finger."""
        self.map.scroll_into_view_if_needed()
        expect(self._page.locator(".settling")).to_have_count(0)
        box = self.map.bounding_box()
        for kind, places in zip(
            ["Start", *["Move"] * len(steps[1:]), "End"], [*steps, []], strict=True
        ):
            points = [
                {"id": n, "x": box["x"] + x * box["width"], "y": box["y"] + y * box["width"]}
                for n, (x, y) in enumerate(places)
            ]
            self._screen.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
            )

    def stroke(self, *places):
        self.drag(*([each] for each in places))

    def view(self):
        return [round(float(each), -1) for each in self.map.get_attribute("viewBox").split()]


def sketches(table):
    return [each for each in table.session.passages() if each.picture]


def test_a_sketch_is_drawn_by_touch_and_outlasts_anothers_move_and_a_reload(new_table, sit):
    table = new_table("drowned_valley")
    ana = sit(table.ana.link, PHONE)
    fingers, draft = Fingers(ana), ana.page.locator(".draft > *")
    ana.button("Draw in blue").tap()
    fingers.stroke((0.1, 0.5), (0.3, 0.6), (0.6, 0.5))
    fingers.stroke((0.2, 0.2), (0.4, 0.3), (0.5, 0.4))
    expect(draft).to_have_count(2)
    ana.button("Take back").tap()
    ana.button("Pin").tap()
    fingers.stroke((0.3, 0.3))
    ana.page.get_by_label("The label of pin 1").fill("The lay-by")
    ana.check_accessible()

    table.session.say("Bo", "A heron lifts off the mud.")
    ana.catch_up(table.session.move)
    expect(draft).to_have_count(2)
    ana.page.reload()
    expect(draft).to_have_count(2)
    ana.page.get_by_placeholder("Say what you have drawn").fill("I was the miller's girl.")
    ana.button("Send").tap()
    ana.sees("I was the miller's girl.", "#feed")
    sent = sketches(table)[-1].picture
    assert [(pin.square, pin.label) for pin in sent.pins] == [("c6", "The lay-by")]
    drawn = table.session.picture(sent.id).decode()
    assert (drawn.count("<path"), 'stroke="#1f6596" d="M' in drawn) == (1, True)


def test_two_fingers_zoom_and_pan_and_a_tap_says_who_drew_a_mark(new_table, sit):
    table = new_table("freeform")
    table.session.act("Bo", "sketch", RIVER)
    ana = sit(table.ana.link, PHONE)
    ana.page.get_by_text("Map and timeline").tap()
    ana.follow("Draw on the map")
    fingers = Fingers(ana, "dialog")
    fingers.drag([(0.4, 0.5), (0.6, 0.5)], [(0.35, 0.5), (0.65, 0.5)], [(0.3, 0.5), (0.7, 0.5)])
    eventually(lambda: fingers.view() == [250, 250, 500, 500])
    expect(ana.page.locator(".draft > *")).to_have_count(0)
    ana.button("Look").tap()
    fingers.stroke((0.2, 0.5), (0.5, 0.5), (0.7, 0.5))
    eventually(lambda: fingers.view() == [0, 250, 500, 500])
    fingers.stroke((0.4, 0.43))
    ana.sees("Bo: The river bends here.", "dialog .caption")


def test_the_sign_of_a_new_sketch_has_its_caption(new_table, sit):
    table = new_table("freeform")
    ana = sit(table.ana.link, PHONE)
    ana.page.locator(".tabs").get_by_role("link", name="Sheets").tap()
    table.session.act("Bo", "sketch", RIVER)
    expect(ana.page.locator("#unread")).to_have_text("Bo: The river bends here.")


def test_an_unsent_sketch_is_kept_when_its_question_closes(new_table, sit):
    table = new_table("drowned_valley")
    ana = sit(table.ana.link, PHONE)
    Fingers(ana).stroke((0.1, 0.5), (0.3, 0.6), (0.6, 0.5))
    expect(ana.page.locator(".draft > *")).to_have_count(1)
    table.session.restart("Bo")
    ana.sees("It has a sketch.", "#unsent")
    ana.button("Put it in the open question").tap()
    expect(ana.page.locator(".draft > *")).to_have_count(1)


def test_a_page_with_no_javascript_places_a_pin(new_table, sit):
    table = new_table("drowned_valley")
    ana = sit(table.ana.link, PHONE, java_script_enabled=False)
    ana.page.get_by_text("Place a pin by its square").tap()
    ana.page.get_by_label("The pin's square").select_option("e2")
    ana.page.get_by_label("The pin's label").fill("The gate")
    ana.button("Send").tap()
    expect(ana.page.locator("#feed .sketched text").last).to_have_text("The gate")


@pytest.mark.parametrize("scripted", [True, False])
def test_a_picture_is_shown_and_a_portrait_is_given(new_table, sit, scripted):
    table = new_table("freeform")
    table.session.act("Ana", "character", "Vex")
    ana, bo = sit(table.ana.link, PHONE, java_script_enabled=scripted), sit(table.bo.link, PHONE)
    for seed, use in enumerate(["The story", "A portrait of Vex"]):
        ana.page.get_by_role("link", name="Picture", exact=True).tap()
        file = {"name": "IMG.jpg", "mimeType": "image/jpeg", "buffer": picture(seed, (3000, 2000))}
        ana.page.get_by_label("The picture").set_input_files(file)
        ana.page.get_by_label("What does it show?").fill(f"Shot {seed}")
        ana.page.get_by_label(use, exact=True).check()
        ana.button("Show it").tap()
        shown = bo.page.locator("#feed").get_by_alt_text(f"Shot {seed}")
        expect(shown).to_have_js_property("naturalWidth", 1600)
    expect(bo.page.locator(".sheet-block").get_by_alt_text("Shot 1")).to_have_count(1)
    bo.check_accessible()
    table.session.strike("w3.1")
    expect(bo.page.get_by_alt_text("Shot 0")).to_have_count(0)


def test_a_place_in_a_timeline_is_one_tap(new_table, sit):
    table = new_table("annals")
    for who, value in ("Ana", "Ruin"), ("Bo", "Plenty"), ("Bo", "Before Ruin"), ("Cy", "Flood"):
        table.session.answer(who, value)
    cy = sit(table.cy.link, PHONE)
    cy.check_accessible()
    cy.button("Between Plenty and Ruin").tap()
    expect(cy.page.locator("#sheets li .why")).to_have_text(["Plenty", "Flood", "Ruin"])


def test_a_description_goes_without_its_picture_only_if_that_is_meant(new_table, sit):
    table = new_table("freeform")
    ana = sit(table.ana.link + "?open=act&action=backdrop", PHONE)
    ana.page.get_by_placeholder("Say what it shows").fill("An old chart.")
    ana.button("Do it").tap()
    ana.sees("No picture came with those words.", "body")
    ana.page.goto(table.ana.link + "?open=act&action=backdrop")
    ana.page.get_by_placeholder("Say what it shows").fill("An old chart.")
    ana.page.get_by_label("I have no picture").check()
    ana.button("Do it").tap()
    ana.sees("An old chart.", "#feed")
