"""Every kind of form, tapped twice, and with its reply slow, lost or hung."""

from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from tests.web.browser.seat import PHONE
from tests.web.serving import eventually
from turntale.sessions import requests

WORDS = "The door opens."


class Kind(NamedTuple):
    """Whose form it is and at which prompt, how it is reached, its boxes, and its button."""

    who: str
    until: str
    button: str
    boxes: dict = {}
    links: tuple = ()
    ticks: tuple = ()
    before: object = None


GUEST = {"Their name": "Ash", "How do they enter?": WORDS, "Their age": "9"}
KINDS = {
    "narration": Kind("Ana", "scene", "Send", {"Set the scene": WORDS}),
    "aloud": Kind("Ana", "scene", "I said it aloud"),
    "skip": Kind("Bo", "reply", "Skip"),
    "sealed": Kind("Bo", "guess", "Seal it", {"Who did it?": WORDS}),
    "confirm": Kind("Cy", "knock", "Go ahead"),
    "form": Kind("Cy", "guest", "Send", GUEST, ticks=["Yes"]),
    "say": Kind("Cy", "scene", "Narrate", {"Say something": WORDS}),
    "action": Kind("Cy", "scene", "Do it", {"What does it say?": WORDS}, ["Leave a note"]),
    "amend": Kind("Bo", "reply", "Amend", {"Text 1": WORDS}, ["Amend or strike move 2"]),
    "line": Kind("Bo", "scene", "Draw a line", {"The subject": WORDS}, ["Lines and veils"]),
    "undo": Kind("Ana", "reply", "Undo", before=lambda session: session.say("Ana", "And wind.")),
    "pause": Kind("Bo", "scene", "Pause"),
    "consent": Kind(
        "Bo", "reply", "Allow it", before=lambda session: session.submit(requests.Undo(), "Cy")
    ),
}


class Trial:
    def __init__(self, kind, table, sit):
        table.play_until(kind.until)
        if kind.before:
            kind.before(table.session)
        self.kind, self.table, self.head = kind, table, table.head
        self.seat = sit(table.links[kind.who], PHONE)
        self.page, self.held = self.seat.page, []
        self.page.clock.install()
        for link in kind.links:
            if link == "Lines and veils":
                self.page.get_by_label("Menu").click()
            self.seat.follow(link)
        for label, text in kind.boxes.items():
            self.box(label).fill(text)
        for label in kind.ticks:
            self.page.get_by_label(label, exact=True).check()
        self.button = self.seat.button(kind.button)

    def box(self, label):
        return self.page.get_by_label(label, exact=True).and_(self.page.locator("textarea, input"))

    def send_and_hold(self):
        """Press the button, and return its request before the server has seen it."""
        self.page.route(self.seat.link, lambda route: self.held.append(route), times=1)
        self.button.click()
        eventually(lambda: self.page.evaluate("true") and self.held)
        return self.held.pop()

    def check_made_once(self):
        self.seat.catch_up(self.head + 1)
        for leftover in ".sending", ".refusal", "#unsent > *", "dialog[open]", "[aria-busy=true]":
            expect(self.page.locator(leftover)).to_have_count(0)
        eventually(lambda: WORDS not in self.page.evaluate("JSON.stringify(localStorage)"))
        expect(self.box("Say something")).to_have_value("")
        assert self.table.head == self.head + 1


@pytest.fixture(params=KINDS)
def trial(request, table, sit):
    return Trial(KINDS[request.param], table, sit)


def test_a_double_tap_makes_one_move(trial):
    trial.button.click(trial=True)
    box = trial.button.bounding_box()
    trial.page.clock.pause_at(trial.page.evaluate("Date.now()") / 1000 + 5)
    for _ in range(2):
        trial.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        trial.seat.catch_up(trial.head + 1)
        trial.page.clock.run_for(250)
    trial.page.clock.resume()
    trial.check_made_once()
    assert trial.table.session.consent_request() is None


def test_a_slow_send_says_so_and_then_goes_through(trial):
    request = trial.send_and_hold()
    expect(trial.page.get_by_text("Sending…")).to_be_visible()
    request.continue_()
    trial.check_made_once()


def test_a_move_whose_reply_is_lost_is_found_to_have_arrived(trial):
    request = trial.send_and_hold()
    assert request.fetch().ok
    request.abort()
    trial.check_made_once()


def test_a_send_that_hangs_is_given_up_and_can_be_made_again(trial):
    trial.send_and_hold()
    trial.page.clock.fast_forward(11_000)
    expect(trial.page.get_by_role("alert")).to_contain_text("send it again")
    for label, text in trial.kind.boxes.items():
        expect(trial.box(label)).to_have_value(text)
    trial.button.click()
    trial.check_made_once()


def test_a_send_that_arrives_after_it_was_given_up_is_not_asked_for_again(trial):
    request = trial.send_and_hold().request
    trial.page.clock.fast_forward(11_000)
    expect(trial.page.get_by_role("alert")).to_contain_text("send it again")
    assert trial.page.request.fetch(request).ok
    trial.check_made_once()


def test_narration_whose_reply_is_lost_is_not_stored_again_after_a_reload(table, sit):
    trial = Trial(KINDS["say"], table, sit)
    trial.page.route("**/receipt", lambda route: route.abort())
    request = trial.send_and_hold()
    request.fetch()
    request.abort()
    expect(trial.page.get_by_role("alert")).to_contain_text("cannot be reached")
    trial.page.reload()
    trial.button.click()
    trial.check_made_once()


@pytest.mark.parametrize(
    ("kind", "label"), [("say", "Say something"), ("narration", "Set the scene")]
)
def test_words_typed_during_a_slow_send_are_kept(table, sit, kind, label):
    trial = Trial(KINDS[kind], table, sit)
    request = trial.send_and_hold()
    trial.box(label).fill(f"{WORDS} Rain comes in.")
    request.continue_()
    kept = trial.box(label if kind == "say" else f"Not sent: {label}")
    expect(kept).to_have_value("Rain comes in.")
    assert table.last.value == WORDS


def test_pause_works_while_a_send_hangs_even_its_own(table, sit):
    trial = Trial(KINDS["pause"], table, sit)
    trial.send_and_hold()
    trial.button.click()
    trial.seat.sees("The table is paused", "#now")


def test_a_form_that_arrives_under_the_finger_takes_no_tap(table, sit):
    bo = sit(table.links["Bo"], PHONE)
    bo.page.clock.install()
    bo.page.clock.pause_at(bo.page.evaluate("Date.now()") / 1000 + 5)
    table.play_until("reply")
    bo.button("Skip").scroll_into_view_if_needed()
    box = bo.button("Skip").bounding_box()
    bo.page.touchscreen.tap(box["x"] + 10, box["y"] + 10)
    bo.sees("Look, and tap again", "#alerts")
    bo.page.clock.resume()
    bo.button("I said it aloud").tap()
    bo.catch_up(3)
    assert table.last.value == "(said aloud)"


def test_buttons_are_told_apart_where_form_data_takes_no_submitter(table, sit):
    bo = sit(table.links["Bo"])
    bo.page.evaluate("window.FormData = class extends FormData { constructor(f) { super(f) } }; 0")
    bo.page.get_by_label("Say something").fill(WORDS)
    bo.button("Narrate").click()
    bo.catch_up(2)
    bo.button("Pause").click()
    bo.catch_up(3)
    assert [entry.kind for entry in table.session.log(since=1)] == ["say", "pause"]
