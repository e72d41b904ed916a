import pytest
from playwright.sync_api import expect

from tests.pictures import picture
from tests.roles import hamlet
from tests.web.browser.seat import PHONE
from tests.web.serving import Guest, links_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def games():
    return hamlet.catalog


def moor(store, *cast):
    return store.new("hamlet", hamlet.NAMES, seed=hamlet.seed_for(*cast))


def test_wolves_talk_and_eat_and_the_dead_fall_silent(store, server, sit):
    session = moor(store, "ana", "bo", "cy")
    links = links_of(session, server.base)
    ana, bo, eli = (sit(links[name], PHONE) for name in ("Ana", "Bo", "Eli"))
    eli.sees("Play goes on unseen.")
    before = eli.page.locator("#story").inner_text()
    ana.page.get_by_label("The pack").fill("The miller?")
    ana.button("Say it there").click()
    bo.sees("The miller?", "#feed")
    expect(ana.page.get_by_label("The pack")).to_have_value("")
    ana.check_accessible()
    bo.page.get_by_label("The pack").fill("Half a thought")
    for wolf, seat in (ana, "ana"), (bo, "bo"):
        wolf.answer(session.status(seat).prompts[0].id, "answer", value="eli")
    eli.catch_up(4)
    assert eli.page.locator("#story").inner_text() == before
    session.answer("cy", "Wet footprints.")
    eli.sees("You cannot narrate, talk, whisper or give consent just now. You are dead.")
    expect(eli.page.locator(".composer")).to_be_hidden()
    expect(bo.page.get_by_label("The pack")).to_have_value("Half a thought")
    bo.button("Undo").click()
    eli.sees("Someone asks to take back a move.")
    expect(ana.button("Allow it")).to_be_visible()
    expect(eli.button("Allow it")).to_have_count(0)


def test_a_channels_command_is_never_sent_to_everyone(store, server, client):
    session = moor(store, "ana", "bo", "cy")
    ana = Guest(client, links_of(session, server.base)["Ana"])
    ana.do("say", text="/pack The miller?")
    for text in "Bo: /pack The miller?", "Well.\n/pack The miller?":
        assert ana.refusal("say", text=text) == "malformed"
    assert [entry.kind for entry in session.log(since=1)] == ["unseen"]


def test_the_page_stays_at_the_end_as_its_message_box_is_taken_away(store, server, sit):
    session = moor(store, "ana", "bo", "cy")
    for line in range(30):
        session.say("dee", f"The bell tolls {line} times.")
    eli = sit(links_of(session, server.base)["Eli"], PHONE)
    eli.sees("The table is not waiting for you.")
    eli.page.locator(".composer").scroll_into_view_if_needed()
    for seat, answer in ("ana", "eli"), ("bo", "eli"), ("cy", "Wet footprints."):
        session.answer(seat, answer)
    eli.sees("You are dead.")
    expect(eli.page.locator("#feed").get_by_text("Eli is dead.")).to_be_in_viewport()
    eli.page.goto(f"{eli.link}?open=story&edit")
    eli.sees("You are dead.", ".shelf")
    expect(eli.page.locator(".pen")).to_have_count(0)


def test_only_its_writer_is_offered_to_amend_what_anothers_move_revealed(store, server, sit):
    session = moor(store, "ana", "bo", "cy")
    for seat, answer in ("cy", "Wet footprints."), ("ana", "eli"), ("bo", "eli"):
        session.answer(seat, answer)
    links = links_of(session, server.base)
    cy, bo = (sit(f"{links[name]}?open=words&move=4") for name in ("Cy", "Bo"))
    bo.sees("Wet footprints.", "blockquote")
    expect(bo.button("Amend")).to_have_count(0)
    cy.page.get_by_label("Text 1").fill("Dry footprints.")
    with cy.page.expect_navigation():
        cy.button("Amend").click()
    assert "Dry footprints." in "".join(session.story())


def test_a_picture_can_go_to_a_channel(store, server, sit, tmp_path):
    session = moor(store, "ana", "bo", "cy")
    (tmp_path / "mill.png").write_bytes(picture(format="PNG"))
    links = links_of(session, server.base)
    ana, bo = (sit(links[name], PHONE) for name in ("Ana", "Bo"))
    ana.page.locator("#tools").get_by_role("link", name="Picture").click()
    ana.page.locator("dialog [type=file]").set_input_files(tmp_path / "mill.png")
    ana.page.get_by_label("What does it show?").fill("The miller's door")
    ana.page.get_by_label("Only for: The pack").check()
    ana.button("Show it").click()
    bo.sees("The miller's door", "#feed")
    assert [entry.kind for entry in session.log("eli", since=1)] == ["unseen"]


def test_a_refused_picture_is_still_for_its_channel(store, server, sit, tmp_path):
    (tmp_path / "mill.png").write_text("No picture")
    link = links_of(moor(store, "ana", "bo", "cy"), server.base)["Ana"]
    ana = sit(f"{link}?open=show", java_script_enabled=False)
    ana.page.locator("[type=file]").set_input_files(tmp_path / "mill.png")
    ana.page.get_by_label("What does it show?").fill("The miller's door")
    ana.page.get_by_label("Only for: The pack").check()
    with ana.page.expect_navigation():
        ana.button("Show it").click()
    expect(ana.page.locator(".refusal")).to_be_visible()
    expect(ana.page.get_by_label("Only for: The pack")).to_be_checked()
