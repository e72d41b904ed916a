import pytest
from playwright.sync_api import expect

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
