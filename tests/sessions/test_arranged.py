"""A timeline, and a story that its game arranges."""

import re

import pytest

import turntale as tt
from tests.cli.test_books import check_epub
from tests.kit import examples
from tests.record.playing import faulted, refused
from tests.rules.tiny import table_for, tiny
from turntale.sessions import requests
from turntale.testing import Playtest, check


@pytest.fixture
def annals():
    """Bo's incident is played after Ana's, and comes before it."""
    play = Playtest(examples.game("annals"), options={"rounds": 1})
    play.answer("Ana", "age", "Ruin")
    play.answer("Bo", "age", "Plenty")
    play.answer("Bo", "when", "Before Ruin")
    for who in "Ana", "Bo":
        play.answer(who, "secret", f"{who}'s *bell* is false")
    for who in "Ana", "Bo":
        play.answer(who, "vote", "Plenty")
    play.answer("Ana", "incident", "The harvest")
    play.answer("Ana", "scene", "In the barn")
    play.answer("Ana", "line", "The loft is full.")
    play.session.say("Bo", "A mouse watches.")
    play.answer("Bo", "cut", "A bell rings.")
    play.answer("Bo", "incident", "The sowing")
    play.answer("Bo", "when", "Before The harvest")
    play.answer("Bo", "scene", "In the field")
    play.answer("Bo", "line", "The seed is damp.")
    return play


def told(session, seat=None, **how):
    return [
        "#" * (each.depth + 1) + each.text
        if isinstance(each.depth, int)
        else f"{each.author or ''}:{each.text}"
        for each in session.book(seat, **how).passages()
    ]


IN_ORDER = [
    "#Plenty", "##The sowing", "###In the field", "Bo:The seed is damp.", "##The harvest",
    "###In the barn", "Ana:The loft is full.", "Bo:A mouse watches.", "Bo:A bell rings.",
    ":Here the page is torn.", "#Ruin",
]  # fmt: skip


def test_the_annals_read_in_the_fictions_order_in_mid_game_too(annals):
    assert told(annals.session) == IN_ORDER
    assert ":Here the page is torn." not in told(annals.session, detail="prose")
    played = told(annals.session, detail="mechanics")
    assert played.index("Ana:The loft is full.") < played.index("Bo:The seed is damp.")
    annals.session.undo("Bo")
    assert told(annals.session) == [each for each in IN_ORDER if "seed" not in each]


def test_a_secret_is_in_the_copies_of_those_who_may_read_it_and_at_the_end_in_all(annals):
    assert told(annals.session, "Ana")[len(IN_ORDER) :][0] == "#What the town hid"
    assert "bell is" not in re.sub("[*_]", "", "".join(annals.session.story()))
    annals.auto()
    assert "Ana's <em>bell</em> is false" in "".join(annals.session.story(format="html")).replace(
        "&#x27;", "'"
    )


def test_edits_follow_their_passages(annals):
    def edit(**how):
        annals.session.make(requests.Edit(as_="Ana", **how))

    edit(chapter="The harvest", text="The last harvest")
    edit(after="loft is full", text="It creaks.")
    edit(after="seed is damp", text="It smells.")
    edit(hide="page is torn")
    edit(epilogue="So it was.")
    story = told(annals.session)
    assert story[3:6] == ["Bo:The seed is damp.", "Ana:It smells.", "##The last harvest"]
    assert story[7:9] == ["Ana:The loft is full.", "Ana:It creaks."]
    assert story[-4:] == ["Bo:A bell rings.", "#Ruin", ":Epilogue", "Ana:So it was."]


def test_a_strike_takes_a_text_and_the_renaming_of_its_chapter(annals):
    session = annals.session
    session.make(requests.Edit(as_="Ana", chapter="The harvest", text="That harvest"))
    for words in "The harvest", "The loft is full.":
        session.strike(next(w.id for e in session.log() for w in e.words if w.text == words))
    assert told(session)[4:7] == ["##[struck]", "###In the barn", "Bo:A mouse watches."]
    assert "harvest" not in str(list(session.log(owner=True)))


def test_the_contents_are_nested_as_the_chapters_are(annals):
    page = "".join(annals.session.story(format="html"))
    contents = re.sub(r"</?(li|a)\b[^>]*>|\n", "", re.search("(?s)<ol>.*</nav>", page)[0])
    assert contents.startswith("<ol>Plenty<ol>The sowing<ol>In the field</ol>The harvest<ol>")
    assert "\n#### In the field\n" in "".join(annals.session.story())


@pytest.mark.slow
def test_it_is_a_sound_e_book(annals, tmp_path):
    (tmp_path / "book.epub").write_bytes(annals.session.book("Ana").epub())
    check_epub(tmp_path / "book.epub")


async def one_question(table):
    await table.ask("a", tt.Confirm("on", "Go on"))


def test_a_story_that_fails_is_found_by_the_check_and_leaves_the_order_of_play():
    wrong = {"story": lambda state: [tt.Chapter("One", "not a list")]}
    session = table_for(one_question, **wrong).session
    with faulted("rules_failed", "`parts` of a Chapter"):
        list(session.story())
    assert list(session.story(mechanics=True))
    with pytest.raises(AssertionError, match="The story cannot be told"):
        check(tiny(one_question, **wrong))


def test_freeforms_timeline_takes_entries_between_and_within_and_keeps_orphans():
    def tree(items):
        return [(each.text, *tree(each.children)) for each in items]

    play = Playtest("freeform")
    play.act("Ana", "moment", "Dawn")
    play.act("Ana", "moment", "Dusk")
    play.act("Ana", "moment", {"title": "Noon", "place": "Between Dawn and Dusk"})
    seen = play.session.move
    play.act("Ana", "moment", {"title": "Lunch", "place": "Within Noon"})
    assert tree(play.view()[0].items) == [("Dawn",), ("Noon", ("Lunch",)), ("Dusk",)]
    late = {"title": "Tea", "place": "Within Noon"}
    with refused("log_moved"):
        play.session.make(requests.Act(as_="Ana", action="moment", value=late, expect=seen))
    play.act("Ana", "erase", "Noon")
    assert tree(play.view()[0].items) == [("Dawn",), ("Lunch",), ("Dusk",)]
