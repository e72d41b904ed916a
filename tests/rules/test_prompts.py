from enum import StrEnum

import pytest

from tests.rules.tiny import note, table_for
from turntale import (
    SKIP,
    Choice,
    Confirm,
    Form,
    GridMove,
    Narration,
    Number,
    Option,
    Refused,
    Several,
    Step,
    Text,
    YesNo,
)
from turntale.sessions import ALOUD


class Way(StrEnum):
    NORTH = "north"
    NORTH_EAST = "north_east"


BID = Number("q", "Bid", 1, 5)
ROAD = Choice("q", "Road", [Option("hill", "Over the Hill"), Option("mill", "Old mill"), "a10"])
PACK = Several("q", "Pack", ["rope", "dry bread", "lamp"], max=2)
STEP = GridMove("q", "Move", [Step("c4", "c6"), Step("a10", "b10")], lambda a, b: f"{b} is a bog")
NAME = Text("q", "Name", max_length=12, max_words=2, literal=True)
PLAN = Form(
    "q", "Plan", dict, [Number("days", "How long", 1, 9), YesNo("armed", "Armed").optional()]
)


def asking(prompt, **declared):
    async def script(table):
        note(table, repr(await table.ask("a", prompt)))

    return table_for(script, **declared)


@pytest.mark.parametrize(
    ("prompt", "typed", "received"),
    [
        (BID, " 4 ", 4),
        (BID, 4.0, 4),
        (BID.optional(), None, None),
        (YesNo("q", "Sure?"), "Y", True),
        (YesNo("q", "Sure?"), " No", False),
        (Confirm("q", "Go"), "", True),
        (ROAD, "HILL", "hill"),
        (ROAD, "over  the hill", "hill"),
        (ROAD, "2", "mill"),
        (ROAD, "ol", "mill"),
        (Choice("q", "Way", Way), "north", Way.NORTH),
        (Choice("q", "Way", Way), "North-East", Way.NORTH_EAST),
        (PACK, "lamp, Rope", ["lamp", "rope"]),
        (PACK, "dry bread", ["dry bread"]),
        (PACK, "3 1", ["lamp", "rope"]),
        (PACK, '["rope"]', ["rope"]),
        (STEP, "C4-C6", Step("c4", "c6")),
        (STEP, "c4 to c6", Step("c4", "c6")),
        (STEP, "a10b10", Step("a10", "b10")),
        (NAME, "  Old Sefa ", "Old Sefa"),
        (Narration("q", "Tell"), ALOUD, "(said aloud)"),
        (PLAN, {"How long": "3", "armed": "yes"}, {"days": 3, "armed": True}),
        (PLAN, '{"days": 2}', {"days": 2, "armed": None}),
        (PLAN, "2", {"days": 2, "armed": None}),
    ],
)
def test_an_answer_is_read_as_people_type_it(prompt, typed, received):
    play = asking(prompt)
    play.answer("a", "q", typed)
    assert play.state.notes == [repr(received)]


@pytest.mark.parametrize(
    ("prompt", "typed", "code", "cause"),
    [
        (BID, 6, "invalid_value", "from 1 to 5"),
        (BID, True, "invalid_value", "from 1 to 5"),
        (BID, "9" * 5000, "invalid_value", "from 1 to 5"),
        (BID, None, "invalid_value", "needs an answer"),
        (BID.optional(), "", "invalid_value", "needs an answer"),
        (Confirm("q", "Go"), "no", "invalid_value", "only yes"),
        (ROAD, "o", "ambiguous", "hill (Over the Hill), mill (Old mill)"),
        (ROAD, "sea", "invalid_value", "one of: hill"),
        (ROAD, "a1", "invalid_value", "one of: hill"),
        (ROAD, ["hill"], "invalid_value", "one of: hill"),
        (PACK, "1,2,3", "invalid_value", "1 to 2"),
        (PACK, "rope, 1", "invalid_value", "at most once"),
        (STEP, "c4 c5", "illegal_move", "c5 is a bog. From c4 you can reach c6"),
        (STEP, "up", "invalid_value", "such as 'c4 c6'"),
        (NAME, "x" * 13, "too_long", "limit is 12"),
        (NAME, "a b c", "too_long", "3 words"),
        (NAME, "  ", "invalid_value", "empty"),
        (NAME, "a\0b", "invalid_value", "U+0000"),
        (NAME, "a\ud800", "invalid_value", "U+D800"),
        (NAME, "\ufdd02.1\ufdd1", "invalid_value", "U+FDD0"),
        (NAME, ALOUD, "invalid_value", "some text"),
        (Text("q", "Any"), "x" * 10_001, "too_long", "10,000"),
        (PLAN, {"armed": True}, "invalid_value", "still needs: days"),
        (PLAN, {"days": 1, "mules": 2}, "invalid_value", "no field 'mules'"),
        (PLAN, {"days": 0}, "invalid_value", "“How long” takes"),
        (PLAN, '{"days": ', "malformed", "not valid JSON"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_bad_answer_is_refused_with_its_cause_and_changes_nothing(prompt, typed, code, cause):
    play = asking(prompt)
    before = play.session.status()
    with pytest.raises(Refused) as refusal:
        play.answer("a", "q", typed)
    assert refusal.value.code == code
    assert cause in refusal.value.message
    assert play.session.status() == before


@pytest.mark.parametrize("prompt", [BID, ROAD, PACK, STEP, NAME, PLAN, Narration("q", "Tell")])
def test_a_stand_in_can_answer_every_kind_of_prompt(prompt):
    play = asking(prompt)
    play.auto()
    assert len(play.state.notes) == 1


@pytest.mark.parametrize(("given", "received"), [("4", 4), (SKIP, None)])
def test_a_games_stand_in_answers_as_a_player_would_or_skips(given, received):
    play = asking(BID.optional(), stand_in=lambda state, seat, prompt, random: given)
    play.auto()
    assert play.state.notes == [repr(received)]


def test_a_prompt_gives_its_json_schema():
    assert asking(BID).prompt("q").schema == {"type": "integer", "minimum": 1, "maximum": 5}
    assert asking(PLAN).prompt("q").schema == {
        "type": "object",
        "properties": {
            "days": {"type": "integer", "minimum": 1, "maximum": 9},
            "armed": {"type": ["boolean", "null"]},
        },
        "required": ["days"],
        "additionalProperties": False,
    }


def test_rules_cannot_read_words_but_an_option_is_found_by_them():
    async def script(table):
        word = await table.ask("a", Text("word", "A word"))
        note(table, "heron" in word)
        note(table, await table.ask("b", Choice("q", "Which?", [Option("x", word), "other"])))

    play = table_for(script)
    play.answer("a", "word", "heron")
    play.answer("b", "q", "Heron")
    assert play.state.notes == ["False", "x"]
