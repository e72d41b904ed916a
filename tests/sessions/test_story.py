from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from tests.rules.tiny import note, tiny
from turntale import Item, Items, Narration, Phase, Text
from turntale.sessions import ALOUD, requests
from turntale.testing import Playtest

HOSTILE = [
    "<script>alert(1)</script> &amp; <b>bold</b>",
    "# heading",
    "=SUM(A1) $x$ 2 * 3 snake_case `code` [aside] ![image](y) | cell |",
    "line\n===",
    "one\n\n    indented",
    "w2.1 {text} \\",
    "Zoë 👩‍👩‍👧 שלום مرحبا",
]


async def scene(table, seat):
    await table.ask(seat, Narration("tell", "Tell"))
    table.tell("The clock ticks.", mechanic=True)


async def secret(table):
    words = await table.ask("a", Narration("secret", "Your secret"), private=True)
    if await table.ask("a", Text("confess", "Confess?", literal=True)) == "yes":
        table.reveal(words)
        table.tell(f"It comes out: {words}")


async def trait(table):
    note(table, await table.ask("a", Text("trait", "A trait")))


def sheets(state, seat):
    return [Items("Traits", [Item(text, crossed_out=True) for text in state.notes])]


def scenes():
    return Playtest(tiny(Phase(scene, each=["a", "b", "c"], title=lambda _, seat: f"Scene {seat}")))


def story(play, *seat, **keywords):
    return "".join(play.session.story(*seat, **keywords))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data + " "


def test_the_story_has_a_cast_and_a_chapter_for_each_turn_with_something_in_it():
    play = scenes()
    play.session.say("c", "Night falls.")
    play.answer("a", "tell", "A knock.")
    play.answer("b", "tell", ALOUD)
    play.answer("c", "tell", "Nobody answers.")
    assert story(play).split("\n\n") == [
        "# Tiny",
        "*As its players told it*",
        "## Cast",
        "- Ana, A\n- Bo, B\n- Cy, C",
        "## Scene a",
        "**Cy:** Night falls.",
        "**Ana:** A knock.",
        "## Scene c",
        "**Cy:** Nobody answers.",
        "*The end.*\n",
    ]


def test_mechanics_are_there_on_request():
    play = scenes()
    play.answer("a", "tell", "A knock.")
    assert "A knock.\n\n> The clock ticks." in story(play, mechanics=True)


@pytest.mark.parametrize("format", ["md", "html"])
def test_talk_undone_moves_and_struck_texts_are_left_out_and_amendments_show(format):
    play = scenes()
    play.session.say("b", "Pizza is here.", ooc=True)
    play.answer("a", "tell", "A false start.")
    play.session.undo()
    play.session.amend("a", f"w{play.session.answer('a', 'A nock.')}.1", "A knock.")
    play.session.strike(f"w{play.session.answer('b', 'Too far.')}.1")
    told = story(play, format=format, mechanics=True)
    assert "A knock." in told
    assert "To be continued" in told
    for gone in "Pizza", "false start", "A nock", "Too far", "struck":
        assert gone not in told


@pytest.mark.parametrize(("confess", "times"), [("no", 0), ("yes", 1)])
def test_a_secret_enters_the_story_only_if_it_is_revealed(confess, times):
    play = Playtest(tiny(secret))
    play.answer("a", "secret", "I rang the bell.")
    play.answer("a", "confess", confess)
    assert story(play).count("I rang the bell.") == times
    assert story(play, "a").count("I rang the bell.") == 1


@pytest.mark.parametrize("format", ["md", "html"])
@pytest.mark.parametrize("text", HOSTILE)
def test_a_players_text_stays_text(text, format):
    def page(text, name):
        play = Playtest(tiny(trait, view=sheets), [name, "Bo", "Cy"])
        play.session.say("a", text)
        play.answer("a", "trait", text)
        told = story(play, format=format)
        return Page(
            MarkdownIt("gfm-like", {"linkify": False}).render(told) if format == "md" else told
        )

    hostile = page(text, text.split("\n")[0])
    assert hostile.tags <= page("one\nplain text", "Ana").tags
    assert " ".join(hostile.text.split()).count(" ".join(text.split())) >= 3


def test_control_codes_are_shown_rather_than_obeyed():
    play = scenes()
    play.answer("a", "tell", "\x1b[2Jgone\x07 \u202eback")
    assert "␛[2Jgone␇ back" in story(play, format="html")


def told(play, *seat, **copy):
    return [each.text for each in play.session.book(*seat, **copy).passages()]


async def fight(table):
    table.open_chapter(f"Fight {table.turn}")
    table.open_scene("Long ago", kind="flashback")
    await table.ask("a", Narration("then", "Then"))
    table.open_scene("Today")
    await table.ask("a", Narration("now", "Now"))
    table.tell("The dice are tied.")


def fought():
    play = Playtest(tiny(Phase(fight, rounds=2, title="The war")))
    for key, text in ("then", "A vow."), ("now", "A blow."), ("then", "A gift."):
        play.answer("a", key, text)
    return play


def test_a_game_opens_chapters_and_scenes_within_a_turn():
    play = fought()
    assert told(play) == [
        "Fight 1", "Long ago", "A vow.", "Today", "A blow.", "The dice are tied.",
        "Fight 2", "Long ago", "A gift.",
    ]  # fmt: skip
    assert "### Long ago\n\n> **Ana:** A vow.\n\n### Today\n\n**Ana:** A blow." in story(play)
    page = story(play, format="html")
    assert (page.count('data-kind="flashback"'), page.count('<a href="#')) == (2, 2)


def test_one_copy_leaves_out_the_referees_lines():
    assert set(told(fought())) - set(told(fought(), detail="prose")) == {"The dice are tied."}


def test_the_setup_is_one_opening_chapter():
    async def place(table):
        table.tell(f"The place: {await table.ask('a', Text('place', 'Where?'))}")

    steps = Phase(place, title="The place", setup=True), Phase(trait, setup=True)
    play = Playtest(tiny(*steps, Phase(scene, each=["a"], title="One")))
    for key, text in ("place", "a pier"), ("trait", "shy"), ("tell", "Rain."):
        play.answer("a", key, text)
    passages = list(play.session.book().passages())
    chapters = [each.text for each in passages if each.kind == "heading" and each.scene is None]
    assert (chapters, told(play)[1:3]) == (["The opening", "One"], ["The place", "A pier."])


def test_two_takes_of_a_restarted_turn_are_kept_apart():
    play = scenes()
    play.session.restart()
    play.session.say("a", "First take.")
    play.session.restart()
    play.answer("a", "tell", "Second take.")
    assert told(play) == ["Scene a", "First take.", "The turn begins again.", "Second take."]


@pytest.mark.parametrize(
    ("sentence", "text", "expected"),
    [
        ("It is “{}”.", "Gone.", "It is “Gone.”"),
        ("It is “{}”.", "Gone?", "It is “Gone?”"),
        ("It is “{}”.", "gone", "It is “gone”."),
        ("It is “{}”.", '"gone"', "It is “gone”."),
        ("For “{}”, one die.", "Gone.", "For “Gone”, one die."),
        ("Goal: {}. Go.", "Run!", "Goal: Run! Go."),
    ],
)
def test_punctuation_is_right_round_quoted_words(sentence, text, expected):
    async def quote(table):
        table.tell(sentence.format(await table.ask("a", Text("words", "Words"))))

    play = Playtest(tiny(quote))
    play.answer("a", "words", text)
    assert told(play)[-1] == expected


@pytest.mark.parametrize("format", ["md", "html"])
def test_a_copy_with_secrets_says_so_first(format):
    play = Playtest(tiny(secret))
    play.answer("a", "secret", "I rang the bell.")
    assert "own copy" in story(play, "a", format=format).partition("I rang")[0]
    assert "every secret" in story(play, owner=True, format=format).partition("I rang")[0]
    assert "copy" not in Page(story(play, format=format).rpartition("</style>")[2]).text


def test_the_cast_credits_everyone_who_held_a_seat():
    play = scenes()
    play.session.handover("a", "Dee")
    assert "- Ana, then Dee, A" in story(play)


def test_a_hidden_heading_and_a_restart_still_end_a_flashback():
    play = fought()
    for words in "Today", "Fight 2":
        play.session.make(requests.Edit(as_="a", hide=words))
    play.session.restart()
    play.session.say("a", "A second gift.")
    assert "A vow.\n\n---\n\n**Ana:** A blow." in story(play)
    assert "A gift.\n\n---\n\n*The turn begins again.*\n\n### Long ago" in story(play)
    assert "The war" not in story(play)
