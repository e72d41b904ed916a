"""Whole games through real pages. A twin with the same seed supplies legal answers."""

import pytest
from playwright.sync_api import expect

from tests.record import playing
from tests.web.browser.seat import PHONE, Typist
from tests.web.serving import NAMES, rehearse
from turntale.sessions import Store

LAST_MOVES = 3


def play(table, seats, scan=True, **wish):
    """Answer each kind of question in a page at least once. The stand-in makes the repeats."""
    catalog, game = table.store.catalog, table.session.status().game
    twin, script = Store(":memory:", catalog=catalog).new(game, NAMES, **wish), []
    while not twin.status().over:
        script.append(rehearse(twin))
    keys, kinds = set(), set()
    for left, (name, form) in zip(range(len(script), 0, -1), script, strict=True):
        prompts = table.session.status(owner=True).prompts
        (prompt,) = (each for each in prompts if each.id == form["prompt"])
        if prompt.key in keys and left > LAST_MOVES:
            table.session.auto(name)
            continue
        seats[name].catch_up(table.head)
        if scan and prompt.kind not in kinds:
            seats[name].check_accessible()
        seats[name].answer(**form)
        keys.add(prompt.key)
        kinds.add(prompt.kind)

    def played(session):
        return [(seat, key, events) for seat, key, _, events in playing.played(session)]

    assert played(table.session) == played(twin)


@pytest.mark.parametrize(
    ("game", "wish"),
    [
        ("shooting_moon", {}),
        ("freeplayer", {"options": {"season": True}}),
        ("mymf", {"setup": "salt_crown", "manual_dice": True}),
        ("campfire", {}),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_three_players_finish_a_game_on_their_own_screens(new_table, sit, game, wish):
    table = new_table(game, seed=1, **wish)
    seats = {
        "Ana": sit(table.links["Ana"], PHONE),
        "Bo": sit(table.links["Bo"], color_scheme="dark"),
        "Cy": sit(table.links["Cy"]),
    }
    play(table, seats, seed=1, **wish)
    for seat in seats.values():
        seat.sees("The end", "#now")
    seats["Bo"].check_accessible()
    seats["Ana"].follow("Sheets")
    seats["Ana"].check_accessible()
    seats["Cy"].page.locator("#now").get_by_role("link", name="Read the story").click()
    seats["Cy"].sees("The end", "main")


def test_a_private_hand_shows_on_its_own_screen_only(new_table, sit):
    table = new_table("campfire")
    hands = {name: table.session.status(name).view[-1].items for name in NAMES}
    for name in [*NAMES, "spectator"]:
        page = sit(table.links[name]).page
        sheets = page.locator("body").inner_text()
        assert {who for who in NAMES if any(card.text in sheets for card in hands[who])} <= {name}
        assert all(card.text in sheets for card in hands.get(name, ()))


def test_a_game_is_played_to_its_end_without_javascript(new_table, sit):
    table = new_table(seed=2, manual_dice=True)
    seats = {name: sit(table.links[name], java_script_enabled=False) for name in NAMES}
    play(table, seats, scan=False, seed=2, manual_dice=True)
    seats["Ana"].catch_up(table.head)
    seats["Ana"].sees("The end", "#now")


def test_a_game_is_played_to_its_end_by_keyboard(new_table, sit):
    table = new_table(seed=3, manual_dice=True)
    seats = {name: Typist(sit(table.links[name])) for name in NAMES}
    play(table, seats, scan=False, seed=3, manual_dice=True)
    expect(seats["Cy"].page.locator("#now")).to_be_focused()
