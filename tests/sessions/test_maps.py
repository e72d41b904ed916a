"""Sketches, and the map that they make."""

from base64 import b64decode
from re import findall
from xml.etree import ElementTree

import pytest

import turntale as tt
from tests.kit import examples
from tests.pictures import RIVER
from tests.record.playing import PASSED, everything_shown, refused, results
from tests.rules.tiny import table_for
from turntale.testing import Playtest, check


@pytest.fixture
def play():
    return Playtest("freeform", 3)


class Atlas(tt.State):
    sketches: list[tt.Picture] = []


def atlas(script, **declared):
    seats, phases = {"a": "A", "b": "B"}, [tt.Phase(script)]
    return tt.Game(id="atlas", title="Atlas", state=Atlas, seats=seats, phases=phases, **declared)


def pins(session, **when):
    maps = [each for each in session.status(**when).view if isinstance(each, tt.Map)]
    return [(p.square, p.label) for m in maps for each in m.sketches if each.id for p in each.pins]


def maps_in_the_story(session):
    drawn = findall(r'svg\+xml;base64,([^"]*)', "".join(session.story(format="html")))
    return [ElementTree.fromstring(b64decode(each)) for each in drawn]


def strokes_on(svg):
    return [each.get("d") for each in svg.findall(".//{*}g/{*}path")]


def test_a_sketch_is_one_move_that_is_told_under_its_makers_name(play):
    play.act("Bo", "sketch", RIVER)
    *_, told = play.session.passages()
    assert (told.author, told.text, play.session.move) == ("Bo", RIVER["text"], 2)
    assert pins(play.session) == [("d4", "The ford")]
    strokes = ElementTree.fromstring(play.session.picture(told.picture.id))
    assert strokes_on(strokes) == ["M0 417 483 529 1000 311"]
    assert results(play.session) == PASSED


@pytest.mark.parametrize(
    ("typed", "placed", "caption"),
    [
        ("c4 Meet at 12:30", [("c4", "Meet at 12:30")], "Meet at 12:30"),
        ("c4 Mill\ne2 Ford", [("c4", "Mill"), ("e2", "Ford")], "Pins on c4, e2."),
        ("c4 The mill", [("c4", "The mill")], "The mill"),
        (" A1 Mill; h8 Ford: Both old.", [("a1", "Mill"), ("h8", "Ford")], "Both old."),
        ("\uff43\uff14: The mill", [("c4", "The mill")], "The mill"),
    ],
)
def test_pins_are_typed_by_their_squares(play, typed, placed, caption):
    play.act("Ana", "sketch", typed)
    assert pins(play.session) == placed
    assert [*play.session.passages()][-1].text == caption


@pytest.mark.parametrize(
    "wrong",
    [
        "The mill", "k9 The mill", "c4", '{"text": ', {"text": "Nothing."},
        RIVER | {"strokes": [{"colour": '"/><script>', "points": [[1, 1]]}]},
        RIVER | {"strokes": [{"points": [[1, 1001]]}]},
        RIVER | {"strokes": [{"points": [[1, float("nan")]]}]},
        RIVER | {"strokes": [{"points": []}]},
        RIVER | {"strokes": [{"points": [[1, 1]]}] * 201},
        RIVER | {"pins": [{"label": " ", "at": "c4"}]},
        RIVER | {"lines": []},
    ],
    ids=range(12),
)  # fmt: skip
def test_a_wrong_sketch_is_refused(play, wrong):
    with refused("invalid_value"):
        play.act("Ana", "sketch", wrong)


def test_a_label_that_was_typed_once_is_amended_and_struck_as_one_text(play):
    play.act("Ana", "sketch", "c4 Spidres")
    play.session.amend("Ana", "Spidres", "Spiders")
    assert pins(play.session) == [("c4", "Spiders")]
    play.session.strike("w2.1")
    assert "Spid" not in "".join(play.session.export())
    with refused("ambiguous"):
        play.act("Ana", "sketch", "c4 Mill: It is old; e2 Ford: It is wet")


def test_the_history_has_the_map_at_any_move_and_one_sketch_can_be_taken_back(play):
    for typed in "a1 Mill", "b2 Ford", "c3 Well":
        play.act("Ana", "sketch", typed)
    assert pins(play.session, at=3) == [("a1", "Mill"), ("b2", "Ford")]
    play.session.undo("Ana", only=3)
    play.act("Bo", "erase", "well")
    assert pins(play.session) == [("a1", "Mill")]


def test_a_strike_of_its_caption_takes_its_strokes_and_pins_off_the_map(play):
    play.act("Ana", "sketch", RIVER)
    play.act("Bo", "sketch", "a1 Mill")
    play.session.strike("w2.1")
    assert pins(play.session) == [("a1", "Mill")]
    assert "ford" not in str(everything_shown(play.session, owner=True))
    assert [strokes_on(each) for each in maps_in_the_story(play.session)] == [[], []]
    assert results(play.session) == PASSED


def test_the_story_shows_the_map_as_it_grew_and_less_often_as_it_gets_large(play):
    for _ in range(60):
        play.act("Ana", "sketch", RIVER)
    counts = [len(strokes_on(each)) for each in maps_in_the_story(play.session)]
    assert counts[:10] == [*range(1, 11)]
    assert counts == sorted(counts)
    assert (counts[-1], len(counts) < 30) == (60, True)


def test_a_sealed_sketch_is_seen_by_nobody_else_until_all_are_in():
    async def draw(table):
        await table.sealed(["a", "b"], tt.Sketch("lair", "Where is the lair?"))

    play = table_for(draw)
    play.answer("Ana", "lair", RIVER)
    assert findall("483|ford|river", str(everything_shown(play.session, "Bo"))) == []
    with refused("unknown_picture"):
        play.session.picture("w2.1", "Bo")
    play.session.auto("Bo")
    assert [each.picture.pins[0].label for each in play.session.passages() if each.picture][
        0:1
    ] == ["The ford"]
    assert play.session.picture("w2.1 w3.1").count(b"<path") == 2


def test_the_valleys_pins_become_the_places_that_are_left_to_visit():
    play = Playtest(examples.game("drowned_valley"), options={"days": 1})
    play.answer("Ana", "arrive", "a1 The lay-by: I was the miller's girl.")
    play.auto(until="uncover")
    play.answer("Ana", "uncover", RIVER)
    play.auto(until="last")
    assert "The lay-by" not in [each.label for each in play.prompt("last").options]
    play.answer("Ana", "last", "ford")
    play.answer("Ana", "farewell", "I take a stone from it.")
    assert len(play.prompt("last").options) == 1


def test_a_story_grows_its_map_in_the_order_that_it_was_drawn():
    async def draw(table):
        sketches = await table.together(["a", "b"], tt.Sketch("shore", "Draw"))
        table.set(table.state, "sketches", [*sketches.values()])

    play = Playtest(atlas(draw, view=lambda state, seat: [tt.Map("", state.sketches)]))
    play.answer("Bo", "shore", RIVER)
    play.answer("Ana", "shore", RIVER | {"strokes": [{"points": [[1, 2], [3, 4]]}]})
    first, second, *_ = map(strokes_on, maps_in_the_story(play.session))
    assert (len(first), second) == (1, [*first, "M1 2 3 4"])


def test_the_check_lets_a_story_hold_a_private_sketch_and_not_everyones_view():
    async def hide(table):
        sketch = await table.ask("a", tt.Sketch("stash", "Draw"), private=True)
        table.set(table.state, "sketches", [sketch], to="a")
        await table.ask("b", tt.Confirm("on", "Go on"))

    check(atlas(hide, story=lambda state: [tt.Chapter("Stashes", state.sketches)]))
    with pytest.raises(AssertionError, match="The view shows everyone"):
        check(atlas(hide, view=lambda state, seat: [tt.Map("", state.sketches)]))


def test_the_labels_of_pins_that_are_close_do_not_overprint(play):
    play.act("Ana", "sketch", "d5 The old mill; e5 Mam's kitchen; d5 The loft")
    labels = maps_in_the_story(play.session)[0].findall(".//{*}g[@data-sketch]//{*}text")
    assert len({each.get("y") for each in labels}) == 3
