import random
from itertools import combinations

import pytest
from markupsafe import Markup, escape

from turntale import Fields, Grid, Items, Sheet, Token, Track, Web
from turntale._web.drawing.dice import pips_of
from turntale._web.drawing.ring import dial_of
from turntale._web.drawing.word_graph import WIDTH, layout_of
from turntale._web.parts import _templates, part


def tangle(count, seed):
    chance = random.Random(seed)
    words = ["lantern " * chance.randint(1, 9) for _ in range(count)]
    links = [(chance.randrange(n), n) for n in range(1, count) for _ in range(chance.randint(0, 2))]
    return words, links


@pytest.mark.parametrize("seed", range(5))
def test_no_word_of_a_web_overlaps_another_or_leaves_the_page(seed):
    nodes = layout_of(Web("", *tangle(40, seed))).nodes
    assert all(abs(node.x) + node.width / 2 <= WIDTH / 2 for node in nodes)
    for a, b in combinations(nodes, 2):
        assert abs(a.x - b.x) * 2 > a.width + b.width or abs(a.y - b.y) * 2 > a.height + b.height


def test_a_web_grows_without_moving_its_words():
    words, links = tangle(30, 0)
    before = layout_of(Web("", words[:20], [link for link in links if link[1] < 20])).nodes
    after = layout_of(Web("", words, links)).nodes
    assert [(node.x, node.y) for node in before] == [(node.x, node.y) for node in after[:20]]


@pytest.mark.parametrize("face", range(1, 7))
def test_a_die_shows_as_many_pips_as_its_face(face):
    assert len(set(pips_of(face))) == face


@pytest.mark.parametrize(("step", "stretch"), [(0, "Winter"), (2, "Summer"), (7, "Winter")])
def test_a_dial_names_the_mark_that_its_marker_last_passed(step, stretch):
    dial = dial_of(Track("", step, 8, ring=True, marks=[(6, "Winter"), (2, "Summer")]))
    assert dial.stretch == stretch


@pytest.mark.parametrize(
    "block",
    [
        Track("Odd", 3, 0),
        Track("Odd", -1, 10**6),
        Track("Odd", 0, 0, ring=True),
        Track("Odd", 5, 10**6, ring=True, marks=[(0, "a"), (0, "b")]),
        Grid("Odd", 0, 0, []),
        Grid("Odd", 2, 2, [Token("z9", "x", "astray", 7)]),
        Web("Odd", [], [(0, 1)]),
        Web("Odd", ["", "x" * 500], [(0, 0), (0, 1), (1, 0), (-1, 5)]),
        Sheet("Odd", [Sheet("", [Items("", []), Fields("", [])])]),
    ],
    ids=lambda block: str(block)[:40],
)
def test_an_odd_block_is_drawn_all_the_same(block):
    assert ">Odd<" in part("sheet", block).html


@pytest.mark.parametrize(
    "value", ["", "plain", *"&<>'\"", "<a href='x'>\"&amp;", Markup("<b>"), 7, None, ["<"], b"<"]
)
def test_templates_escape_each_value_exactly_once(value):
    source = (
        '{% macro quoted(it) %}<q title="{{ it }}">{{ it if it }}</q>{% endmacro %}'
        '{% for each in [value] %}{{ quoted(each) }}{{ same(each) ~ "<" }}{% endfor %}'
        "{% set block %}{{ value }}{% endset %}{{ block }}{{ value|e }}"
        '{{ [value, block]|join("&") }}'
    )
    written = _templates.from_string(source).render(value=value, same=lambda it: it)
    it = str(escape(value))
    assert written == f'<q title="{it}">{it if value else ""}</q>{it}&lt;{it}{it}{it}&amp;{it}'


def test_the_page_says_when_the_seed_was_chosen(new_table):
    said = ["can foresee" in new_table(seed=seed).ana.sees("sheets") for seed in (1, None)]
    assert said == [True, False]
