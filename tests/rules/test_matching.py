"""Input means the same whatever keyboard it came from, and prose is stored as it was typed."""

import pytest

from tests.rules.tiny import note, table_for, tiny
from turntale import (
    Choice,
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
from turntale.sessions import Catalog, Store

INNS = [Option("inn", "The king's inn"), Option("pier", "A well-lit pier"), Option("mill", "Mill")]
ISOLATED = "\u200e\u2068{}\u2069".format


def session_for(script, players=("Ana", "Bo", "Cy"), **settings):
    return Store(":memory:", catalog=Catalog([tiny(script)])).new("tiny", players, **settings)


def stored(prompt, typed):
    async def script(table):
        await table.ask("a", prompt)

    session = session_for(script)
    return next(session.log(since=session.answer("a", typed) - 1)).value


@pytest.mark.parametrize(
    ("prompt", "typed", "value"),
    [
        (Choice("k", "Where?", INNS), "The king’s inn", "inn"),
        (Choice("k", "Where?", INNS), "a well–lit\u00a0pier\u200b", "pier"),
        (Choice("k", "Where?", INNS), "\u0662", "pier"),
        (Choice("k", "Where?", INNS), "pie", "pier"),
        (Several("k", "Where?", INNS), "king\uff0clit", ["inn", "pier"]),
        (Several("k", "Where?", INNS), "\uff11\u3001\uff13", ["inn", "mill"]),
        (Number("k", "How many?", -5, 5), "\u2212\uff14", -4),
        (YesNo("k", "Sure?"), "\u200eYes", True),
        (GridMove("k", "Go", [Step("c4", "c6")]), "\uff43\uff14\u2014c6", "c4 c6"),
        (Narration("k", "Tell"), "\uff21 king’s\u200d inn", "\uff21 king’s\u200d inn"),
        (Text("k", "Tone", max_words=1), "コンピューター", "コンピューター"),
        (Text("k", "Tone", max_words=3), "静かな別れ", "静かな別れ"),
    ],
)
def test_what_is_typed_is_understood(prompt, typed, value):
    assert stored(prompt, typed) == value


@pytest.mark.parametrize(
    "sentence",
    ["彼は静かに剣を置き、二度と戦わないと誓った", "他静静地放下了剑发誓再也不战斗了", "ก" * 40],
)
def test_a_limit_in_words_binds_scripts_without_spaces(sentence):
    with pytest.raises(Refused, match="the limit is 3"):
        stored(Text("k", "Tone", max_words=3), sentence)


def test_real_dice_are_read_in_full_width():
    async def script(table):
        note(table, await table.roll("a", 3))

    play = table_for(script, dice="manual")
    play.answer("a", "roll", "\uff16\uff0c\uff15\uff0c\uff11")
    assert play.state.notes == ["[6, 5, 1]"]


@pytest.mark.parametrize("nothing", ["\u200b", "\u2060 \ufeff", "\u3164", "\u2800"])
def test_what_shows_as_nothing_is_no_name_and_no_text(nothing):
    async def script(table):
        await table.ask("a", Narration("k", "Tell"))

    for attempt in (
        lambda: session_for(script, ["Ana", "Bo", nothing]),
        lambda: session_for(script, ["Ana", "Bo", "Ana" + nothing]),
        lambda: session_for(script, name=nothing),
        lambda: session_for(script).answer("a", nothing),
        lambda: session_for(script).say("a", nothing),
    ):
        with pytest.raises(Refused):
            attempt()


def told(template, text, players=("Ana", "Bo", "Cy")):
    async def script(table):
        table.tell(template.format(await table.ask("a", Text("k", "What?"))))

    session = session_for(script, players)
    entry = next(session.log(since=session.answer("a", text) - 1))
    assert (entry.value, entry.words[0].text) == (text, text)
    return entry


@pytest.mark.parametrize("text", ["only on water", "but only on water", "…But only on water"])
def test_a_joining_word_is_not_doubled(text):
    assert told("nimble but {}", text).events[0].text == "nimble but only on water"


@pytest.mark.parametrize(("template", "text"), [("a debut {}", "but no"), ("but {}", "butter")])
def test_other_words_are_left_alone(template, text):
    assert told(template, text).events[0].text == template.format(text)


def test_right_to_left_words_keep_their_order_in_a_sentence():
    goal, name = "להציל את Jack מהים", "ليلى"
    entry = told("The goal is “{}”, at last.", goal, [name, "Bo", "Cy"])
    assert entry.events[0].text == f"The goal is “{ISOLATED(goal)}”, at last."
    assert entry.text == f"{ISOLATED(name)} answers “What?”: {ISOLATED(goal)}"
    assert entry.player == name


def test_a_text_cannot_close_the_isolate_that_it_is_in():
    assert told("“{}”", "א\u2069ב").events[0].text == f"“{ISOLATED('אב')}”"


def test_a_refusal_names_its_field():
    async def script(table):
        await table.ask("a", Form("k", "Kit", dict, [Text("name", "Name"), Text("kit", "Kit")]))
        raise Refused("name: A thief needs a rope.", field="kit")

    with pytest.raises(Refused) as refusal:
        session_for(script).answer("a", {"name": "Ilse", "kit": "A lamp"})
    assert refusal.value.field == "kit"
