"""What anyone may do at any time: grow the World, or overrule the sheet."""

from functools import partial
from typing import Any

from shooting_moon.elements import NewWord, add_word, new_word_form, trait_options, world_options
from shooting_moon.events import PointsSet, TraitAdded, TraitCrossedOut, WordsLinked
from shooting_moon.sheet import CHARACTERS, Romance, TraitKind
from shooting_moon.wording import points
from turntale import (
    Action,
    Choice,
    Form,
    Number,
    Option,
    Refused,
    Ruling,
    Seat,
    Several,
    Table,
    Text,
)

MOST_POINTS = 99


def _word_form(state: Romance, seat: Seat) -> Form[NewWord]:
    return new_word_form(state)


def _add_word(table: Table[Romance], seat: Seat, new: NewWord) -> None:
    add_word(table, seat, new)


def _two_words(state: Romance, seat: Seat) -> Several[str]:
    rule = "A link shows that two things in the World belong together."
    return Several("words", "Which two words?", world_options(state, ""), 2, 2, help=rule)


def _link(table: Table[Romance], seat: Seat, ids: list[str]) -> None:
    (link, word), world = ids, table.state.world
    if link in world[word].links or word in world[link].links:
        raise Refused("Those two words are linked already.")
    table.record(WordsLinked(word=word, link=link))


def _points_form(state: Romance, seat: Seat) -> Form[PointsSet]:
    seats = [Option(each, state.name(each)) for each in state.seats]
    now = [(each.label, points(state.characters[each.id].points)) for each in seats]
    fields = [Choice("seat", "Whose?", seats), Number("points", "How many in all?", 0, MOST_POINTS)]
    rule = "Each point is a die in the last roll."
    return Form("points", "Set a character's points", PointsSet, fields, help=rule, facts=now)


def _trait_form(state: Romance, seat: Seat) -> Form[TraitAdded]:
    characters = [Option(each, state.name(each)) for each in CHARACTERS]
    fields = [Choice("character", "For whom?", characters), Text("text", "The trait")]
    rule = "It can be drawn on at once."
    return Form("trait", "Add a trait", partial(TraitAdded, author=seat), fields, help=rule)


def _standing_trait(state: Romance, seat: Seat) -> Choice[str]:
    traits = [trait for each in CHARACTERS for trait in state.standing(each, *TraitKind)]
    rule = "It stays on the sheet, but can no longer be drawn on."
    return Choice("trait", "Cross out which?", trait_options(state, traits, "cross out"), help=rule)


def _cross_out(table: Table[Romance], seat: Seat, trait: str) -> None:
    table.record(TraitCrossedOut(trait=trait))


ACTIONS: list[Action[Romance, Any]] = [
    Action("add_to_world", "Add to the World", _word_form, _add_word),
    Action("link_words", "Link two words of the World", _two_words, _link),
    Ruling("set_points", "Set points", _points_form),
    Ruling("add_trait", "Add a trait", _trait_form),
    Ruling("cross_out", "Cross out a trait", _standing_trait, _cross_out),
]
