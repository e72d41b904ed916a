"""Prose is stored as typed, and drawn as a small part of CommonMark."""

import io
import re
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.console import Console

import turntale as tt
from tests.rules.tiny import table_for
from turntale._terminal.drawing.page import Page
from turntale._terminal.drawing.passages import draw_passage
from turntale.sessions import ALOUD
from turntale.testing import Playtest

DRAWN = {"div", "bdi", "p", "br", "em", "strong", "s", "ul", "ol", "li", "blockquote"}


async def two_texts(table):
    first = await table.ask("a", tt.Text("first", "First"))
    second = await table.ask("a", tt.Text("second", "Second"))
    table.tell(f"Between {first} and {second} stands a *star*.")
    await table.ask("a", tt.Narration("letter", "A letter", max_length=50_000, aloud=False))
    await table.ask("a", tt.Confirm("end", "End"))


def said(text):
    play = table_for(two_texts)
    play.session.say("a", text)
    return play.session


def in_the_e_book(session):
    """Return the last passage's element. Parsing it proves the page to be well-formed."""
    with ZipFile(io.BytesIO(session.book().epub())) as book:
        page = book.read("chapter1.xhtml").decode()
    body = ElementTree.fromstring(re.search("<body>.*</body>", page, re.DOTALL)[0])
    return body[-2]


def markup(element):
    drawn = (ElementTree.tostring(each, "unicode") for each in element if each.tag != "bdi")
    return re.sub(r' dir="auto"|\n| (?=/>)', "", "".join(drawn))


def from_markdown(session):
    text = "".join(session.story()).partition("## Two texts")[2].rpartition("*To be continued")[0]
    return MarkdownIt("commonmark").enable("strikethrough").render(text)


def at_a_terminal(session, **console):
    file = io.StringIO()
    page = Page(Console(file=file, width=80, **console))
    draw_passage(page, session.status(), list(session.passages())[-1])
    return file.getvalue()


@pytest.mark.parametrize(
    ("typed", "drawn"),
    [
        ("a *second* look", "<p>a <em>second</em> look</p>"),
        ("**the Ledger**: ~~gone~~", "<p><strong>the Ledger</strong>: <s>gone</s></p>"),
        ("_one_\ntwo\n\nthree", "<p><em>one</em><br/>two</p><p>three</p>"),
        ("- rope\n- oil", "<ul><li><p>rope</p></li><li><p>oil</p></li></ul>"),
        ("1984. A year", '<ol><li value="1984"><p>A year</p></li></ol>'),
        ("> Come\n>\n> alone", "<blockquote><p>Come</p><p>alone</p></blockquote>"),
        ("[a map](https://x.example/_a_/)", "<p>a map (https://x.example/_a_/)</p>"),
        ("*![a](b.png)*", "<p><em>![a](b.png)</em></p>"),
        ("# *No* <b>heading</b>", "<p># <em>No</em> &lt;b&gt;heading&lt;/b&gt;</p>"),
        ("5 * 3 * 2, snake_case_name", "<p>5 * 3 * 2, snake_case_name</p>"),
        ("Night.\n\n* * *\n\n>_<", "<p>Night.</p><p>* * *</p><p>&gt;_&lt;</p>"),
        (r"\*as typed\*", "<p>*as typed*</p>"),
        (">" * 30 + " deep", f"<p>{'&gt;' * 30} deep</p>"),
    ],
)
def test_the_story_draws_it_and_json_has_it_as_typed(typed, drawn):
    session = said(typed)
    assert markup(in_the_e_book(session)) == drawn
    assert list(session.passages())[-1].text == typed


def test_markdown_keeps_the_marks_and_needs_no_backslash():
    story = "".join(said("A *second* look at **the Ledger**:\n\n- rope\n- oil").story())
    assert "**Ana:** A *second* look at **the Ledger**:\n\n- rope\n- oil\n" in story
    assert "**Ana:**\n\n> Come alone." in "".join(said("> Come alone.").story())


def test_a_stray_mark_reaches_neither_another_text_nor_the_referees_words():
    play = table_for(two_texts)
    play.answer("a", "first", "*one")
    play.answer("a", "second", "two* **bold**")
    words = "Between *one and two* <strong>bold</strong> stands a *star*."
    assert markup(in_the_e_book(play.session)) == f"<p>{words}</p>"
    assert words in from_markdown(play.session)


def test_a_terminal_has_styles_and_a_pipe_has_the_marks():
    session = said("a *second* look\n\n- \x1b[2J**oil**")
    styled = at_a_terminal(session, force_terminal=True, color_system="standard")
    assert "a \x1b[3msecond\x1b[0m look" in styled
    assert "\x1b[1moil" in styled
    assert "\x1b[2J" not in styled
    assert "a *second* look" in at_a_terminal(session)


def test_an_emphasised_word_is_found():
    assert len(list(said("a _second_ look").search("second"))) == 1


BITS = ["*", "**", "_", "~~", "\n", "\n\n", "> ", "- ", "1. ", "    ", " ", "\\", "ab", "cd", "\t"]
BITS += ["<i>", "&lt;", "[", "](", ")", "!", "# ", "`", "===", "http://x/", "|", "\r", "שלום"]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(BITS), max_size=25).map("".join))
def test_no_letter_is_lost_and_nothing_else_becomes_markup(middle):
    session, letters = said(typed := f"{middle}z"), re.compile(r"[^\W_]")
    element = in_the_e_book(session)
    assert {each.tag for each in element.iter()} <= DRAWN
    shown = "".join(element.itertext()).removeprefix("Ana")
    assert letters.findall(shown.replace("1", "")) == letters.findall(typed.replace("1", ""))
    assert set(re.findall(r"<(\w+)", from_markdown(session))) <= DRAWN


def test_a_letter_can_be_long_and_has_to_be_written():
    play = table_for(two_texts)
    play.answer("a", "first", "one")
    play.answer("a", "second", "two")
    for wrong, cause in (ALOUD, "has to be written"), ("x" * 50_001, "limit is 50,000"):
        with pytest.raises(tt.Refused, match=cause):
            play.answer("a", "letter", wrong)
    play.answer("a", "letter", letter := "*a " * 16_666 + "z*")
    play.session.amend("a", "w4.1", letter.replace("z", "y"))
    assert "".join(in_the_e_book(play.session).itertext()).endswith("*a a y")


def test_no_odd_space_lets_a_line_become_a_heading_in_markdown():
    session = Playtest("freeform").session
    session.say("Ana", "*Title*\n\u00a0===")
    assert "\n\\===" in "".join(session.story())
