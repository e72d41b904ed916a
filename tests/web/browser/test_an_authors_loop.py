"""An author saves a file, and watches one page."""

import re

import pytest
from playwright.sync_api import expect

from tests.kit.examples import EXAMPLES
from tests.web.serving import eventually, serving

pytestmark = pytest.mark.slow


@pytest.fixture
def game(tmp_path):
    (file := tmp_path / "mine.py").write_text((EXAMPLES / "postern/postern.py").read_text())
    return file


def save(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))
    return text[: text.index(old)].count("\n") + 1


def every_seat(server, sit):
    author = sit(server.owner_link)
    author.follow("The Postern")
    with author.page.expect_navigation():
        author.button("Play every seat").click()
    return author


def play_on(author, goal=None):
    author.page.wait_for_load_state()  # The page may just have turned to another seat.
    if goal:
        author.page.get_by_label("How far").select_option(goal)
    author.button("Let stand-ins play").click()


def test_each_save_shows_on_the_open_page_and_so_does_each_mistake(tmp_path, game, sit):
    with serving(tmp_path / "t.db", "--reload", "--plugin", str(game)) as server:
        author = every_seat(server, sit)
        author.page.get_by_label("Who are you").last.fill("The chandler.")
        save(game, "Who are you, and", "Who goes there, and")
        author.sees("Who goes there, and")

        line = save(game, "async def vote(", "async def vote((")
        author.sees(f"(mine.py, line {line})", "#now")
        save(game, "async def vote((", "async def vote(")
        expect(author.page.locator(".problem")).to_have_count(0)
        expect(author.page.locator(".prompt textarea")).to_have_value("The chandler.")

        line = save(game, "crossed_out=id_ in town.ruined", "crossed_out=id_ in town.runed")
        author.sees(f"(mine.py:{line})", "#now")
        author.sees("has no attribute 'runed'", "#author")
        save(game, "town.runed", "town.ruined")
        expect(author.page.locator(".problem")).to_have_count(0)

        line = save(game, 'table.tell("Night falls.")', 'table.tel("Night falls.")')
        save(game, "Who goes there, and", "Who are you, and")
        author.sees("Who are you, and")
        play_on(author, "day")
        author.sees(f"(mine.py:{line}). It said: 'Table' object has no attribute 'tel'", "#author")
        save(game, "table.tel(", "table.tell(")
        expect(author.page.locator(".refusal")).to_have_count(0)
        play_on(author)
        author.sees("Day 1", ".titles")


def test_the_page_keeps_its_seat_until_the_stand_ins_have_finished(tmp_path, game, sit):
    save(game, 'table.tell("Night falls.")', 'table.tel("Night falls.")')
    with serving(tmp_path / "t.db", "--reload", "--plugin", str(game)) as server:
        author, held = every_seat(server, sit), []
        with author.page.expect_navigation():
            author.follow("An onlooker")
        author.page.route(author.page.url.partition("#")[0], lambda route: held.append(route))
        play_on(author, "day")
        eventually(lambda: author.page.evaluate("true") and held)
        refusal = held[0].fetch()
        expect(author.page.locator("#author .asked")).to_have_count(1)
        held[0].fulfill(response=refusal)
        author.sees("has no attribute 'tel'", "#author")
        author.sees("An onlooker", "#author [aria-current]")
        expect(author.page.locator(".refusal")).to_be_in_viewport()


def test_how_far_to_play_outlasts_a_mistake_a_seat_and_a_session(tmp_path, game, sit):
    with serving(tmp_path / "t.db", "--reload", "--plugin", str(game)) as server:
        author = every_seat(server, sit)
        goal = author.page.get_by_label("How far")
        goal.select_option("vote")
        save(game, "async def vote(", "async def vote((")
        expect(goal.locator("option")).to_have_count(2)
        save(game, "async def vote((", "async def vote(")
        expect(goal).to_have_value("vote")
        author.follow("Cy")
        author.sees("Cy", "#author [aria-current]")
        expect(goal).to_have_value("vote")
        author.follow("New session")
        author.button("Play every seat").click()
        expect(goal).to_have_value("vote")


def test_slips_that_raise_nothing_are_shown_too(tmp_path, game, sit):
    with serving(tmp_path / "t.db", "--reload", "--patience=2", "--plugin", str(game)) as server:
        author = every_seat(server, sit)
        source = game.read_text()
        line = save(game, 'table.tell("Night falls.")', 'seen = table.roll("player1")')
        author.sees(f"table.roll needs `await` before it, in night (mine.py:{line})", "#now")
        author.button("Restart the turn").click()
        expect(author.page.locator(".refusal")).to_have_count(1)

        game.write_text(source.replace('id="postern"', 'id="gate"'))
        author.sees("If its id is now gate, start a new session.", "#now")
        expect(author.page.locator(".refusal")).to_have_count(0)

        game.write_text(f"while True: pass\n{source}")
        author.sees("(mine.py:1), did not finish in 2 seconds", "body")
        game.write_text(source)
        author.sees("Who are you, and", "#now")


def test_the_page_turns_to_whoever_is_asked_even_unseen(tmp_path, game, sit):
    with serving(tmp_path / "t.db", "--reload", "--plugin", str(game)) as server:
        author = every_seat(server, sit)
        author.check_accessible()
        author.page.get_by_label("Who are you").last.fill("The chandler.")
        author.page.locator(".prompt button.primary").click()
        expect(author.page.locator("#author [aria-current]")).to_contain_text("Bo")
        play_on(author, "night")
        expect(author.page.locator("#now")).to_contain_text(re.compile("Earn your|Whose door"))
        play_on(author, "council")
        author.sees("That phase did not come again", "#author")
        author.follow("An onlooker")
        author.sees("Play goes on unseen.", "#now")


def test_only_the_owner_has_every_seat(tmp_path, game, sit, client):
    with serving(tmp_path / "t.db", "--reload", "--plugin", str(game)) as server:
        owner = sit(server.owner_link)
        with owner.page.expect_navigation():
            owner.follow("The Postern")
        for name, box in zip("ABCD", owner.page.locator("[name=player]").all(), strict=False):
            box.fill(name)
        owner.button("Start, and get the links").click()
        with owner.page.expect_navigation(url="**/author/**"):
            owner.follow("Play every seat from one page")
        link = owner.page.url
        seat = f"{server.base}/table/{link.rpartition('/')[2]}"
        assert client.get(seat, params={"open": "author"}).status_code == 403
        assert client.post(seat, data={"do": "author", "how": "undo"}).status_code == 403
        assert client.get(seat.replace("/table/", "/author/guess/table/")).status_code == 404


def test_without_reload_a_stale_error_says_to_restart(tmp_path, game, sit):
    save(game, "async def vote(", "async def vote((")
    with serving(tmp_path / "t.db", "--plugin", str(game)) as server:
        sit(server.owner_link).sees("Once it is mended, restart the server.", "main")
