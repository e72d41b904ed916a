"""Dice notation, random tables, decks, and sheets that are changed in place."""

import pytest
from msgspec.structs import replace

import turntale as tt
from tests.record.playing import PASSED, everything_shown, faulted, refused, results
from tests.rules.tiny import note, table_for
from turntale.testing import Playtest, check

GO = tt.Text("go", "Go")


def throwing(dice, how="manual"):
    async def script(table):
        await table.ask("a", GO)
        note(table, (await table.throw("a", dice)).total)

    play = table_for(script, dice=how)
    play.answer("a", "go", "on")
    return play


@pytest.mark.parametrize(
    ("dice", "typed", "total"),
    [
        ("2d6+1", ["3 4"], 8),
        (" 2D6 \u2212 3", ["1 1"], -1),
        ("4dF+1", ["+ - 0 +"], 2),
        ("3d6kh2", ["1 6 4"], 10),
        ("2d20kl1", ["17 3"], 3),
        ("d100", ["100"], 100),
        ("d66", ["52"], 52),
        ("d8-d4+2", ["7", "3"], 6),
    ],
)
def test_notation_adds_up(dice, typed, total):
    play = throwing(dice)
    for faces in typed:
        play.answer("a", "roll", faces)
    assert play.state.notes == [str(total)]
    assert results(play.session) == PASSED


@pytest.mark.parametrize(
    "dice",
    [
        "",
        "7",
        "2d",
        "2d6 1",
        "101d6",
        "d0",
        "2d6kh3",
        "2d66",
        "2d20k",
        "d66kl",
        "d66k1",
        "d6*d6",
        "9" * 5000 + "d6",
    ],
)
def test_bad_notation_is_refused(dice):
    with refused("invalid_value", "cannot be rolled"):
        throwing(dice, "seeded")


def test_a_roll_in_notation_shows_its_total():
    play = throwing("4dF+1")
    play.answer("a", "roll", "+-0+")
    assert "Ana rolls + - 0 + by hand: 4dF+1 = 2." in "".join(play.session.story(mechanics=True))


@pytest.mark.parametrize(
    ("table", "dice", "entries"),
    [
        (tt.RandomTable("abc"), "d3", {1: "a", 3: "c"}),
        (tt.RandomTable(weights={"a": 3, "b": 1}), "d4", {3: "a", 4: "b", 9: "b"}),
        (tt.RandomTable(ranges={"7-12": "b", "2-6": "a"}), "2d6", {6: "a", 7: "b"}),
        (tt.RandomTable(ranges={"11-36": "a", "41-66": "b"}), "d66", {36: "a", 41: "b"}),
    ],
)
def test_a_random_table_finds_its_dice(table, dice, entries):
    assert (table.dice, {roll: table.entry(roll) for roll in entries}) == (dice, entries)


class Camp(tt.State):
    deck: tt.Deck = tt.Deck()
    luck: int = 0
    title: tt.Words = tt.Words("")
    plans: list[tt.Words] = []


def view(camp, viewer):
    plans = tt.Items("Plans", [*map(tt.Item, camp.plans)], edit=tt.Editable(camp, "plans"))
    return [
        tt.Track("Luck", camp.luck, 3, min=-2, edit=tt.Editable(camp, "luck")),
        tt.Fields("Camp", [("Name", camp.title)], {"Name": tt.Editable(camp, "title", by=["a"])}),
        *([plans] if viewer == "a" else []),
        tt.Items("Hand", [*map(tt.Item, camp.deck.hand(viewer))]),
    ]


def camp(script, **declared):
    phase = tt.Phase(script, rounds=3, title="Week {turn}")
    seats = {"a": "A", "b": "B"}
    return tt.Game(
        id="camp", title="Camp", state=Camp, seats=seats, phases=[phase], view=view, **declared
    )


CARDS = ["ashen", "briar", "cairn", "delve"]


async def weekly(table):
    deck = table.state.deck
    if len(deck.left(CARDS)) < 2:
        table.reshuffle(deck)
    card = table.deal(deck, CARDS)
    table.deal(deck, CARDS, to="a")
    table.discard(deck, card)
    await table.ask("a", tt.Text("go", card))
    table.discard(deck, deck.hand("a")[0])


WEEKLY = camp(weekly)


def test_a_restart_deals_the_same_cards_and_burns_none():
    play = Playtest(WEEKLY)
    for _ in range(3):  # The last begins with a reshuffle.
        deck = play.state.deck
        before = play.prompt("go").title, deck.hand("a"), deck.discards, deck.left(CARDS)
        play.session.restart()
        play.session.restart()
        deck = play.state.deck
        assert (play.prompt("go").title, deck.hand("a"), deck.discards, deck.left(CARDS)) == before
        play.answer("a", "go", "on")
    assert results(play.session) == PASSED


def test_a_card_in_a_hand_is_its_holders_secret():
    play = Playtest(WEEKLY)
    (card,) = play.state.deck.hand("a")
    assert card in everything_shown(play.session, "a")
    assert card not in everything_shown(play.session, "b")


def test_an_empty_deck_says_what_to_do():
    async def greedy(table):
        for _ in range(5):
            table.deal(table.state.deck, CARDS)

    with faulted("rules_failed", "the deck is empty"):
        Playtest(camp(greedy))


def test_a_title_has_its_turns_number():
    play = Playtest(WEEKLY)
    play.answer("a", "go", "on")
    assert play.session.status().title == "Week 2"


def test_a_track_goes_below_zero_within_its_ends_and_is_undone():
    play = Playtest(WEEKLY)
    play.set("b", "luck", remove=2)
    assert play.state.luck == -2
    with refused("invalid_value", "from -2 to 3"):
        play.set("b", "Luck", remove=1)
    play.session.undo()
    assert play.state.luck == 0
    assert results(play.session) == PASSED


def test_a_field_is_changed_only_by_its_seats_and_its_text_can_be_struck():
    play = Playtest(WEEKLY)
    with refused("wrong_seat", "is for Ana to change"):
        play.set("b", "name", "Mine")
    play.set("a", "Camp: Name", "Lastwater")
    assert play.view("b")[1].values == [("Name", "Lastwater")]
    play.session.strike(f"w{play.session.move}.1")
    assert "Lastwater" not in everything_shown(play.session, owner=True)


def test_a_change_to_a_private_list_is_private():
    play = Playtest(WEEKLY)
    play.set("a", "Plans", add="Poison the well")
    play.set("a", "Plans", add="Flee")
    play.set("a", "Plans", remove="poison")
    assert [item.text for item in play.view("a")[2].items] == ["Flee"]
    assert not any(
        word in everything_shown(play.session, "b").lower() for word in ("poison", "flee", "plans")
    )
    with refused("unknown_entry"):
        play.set("b", "Plans", add="Mine")


@pytest.mark.filterwarnings("error")
def test_a_game_of_ready_parts_passes_the_checks():
    check(WEEKLY, games=2)


def test_entries_of_one_name_are_told_apart_by_number():
    def twice(camp, viewer):
        return view(camp, viewer)[:1] * 2

    play = Playtest(replace(WEEKLY, view=twice))
    with refused("ambiguous", "Luck 1, Luck 2"):
        play.set("a", "luck", 1)
    play.set("a", "luck 2", 1)
    assert play.state.luck == 1
