"""What narration draws on: the sheets, the World and flirtation, each shown with its worth."""

from collections.abc import Iterable, Sequence

from shooting_moon.events import WordAdded
from shooting_moon.sheet import CHARACTERS, SPECIAL, Romance, Trait
from turntale import (
    Choice,
    Form,
    Model,
    Narration,
    Option,
    Prompt,
    Seat,
    Several,
    Table,
    Text,
    Words,
)

FLIRTATION = "flirtation"
NEW_WORD = "new"
A_TRAIT = "A few words for their sheet, such as “owes the ferryman”."


class Passage(Model):
    """Some narration, and the element that it draws on."""

    element: str
    narration: Words


class Twist(Model):
    """Something that happens, and the trait that it leaves behind."""

    narration: Words
    trait: Words


class NewWord(Model):
    word: Words
    links: list[str] | None = None


def passage(
    options: Sequence[Option[str]],
    question: str = "What happens?",
    *,
    proposal: bool = False,
    one_price: bool = True,
) -> list[Prompt[object]]:
    """Return the fields of a `Passage`. At `one_price`, what it names is what it draws on."""
    hint = "Work in a trait from the sheets, or a word of the World."
    return [
        Choice("element", "What does it draw on?", options, by_mention=one_price),
        Narration("narration", question, help=hint, proposal=proposal),
    ]


def twist(name: str, *, proposal: bool = False) -> list[Prompt[object]]:
    """Return the fields of a `Twist` for the character of this name."""
    return [
        Narration("narration", "What happens?", proposal=proposal),
        Text("trait", f"The trait that {name} gains", help=A_TRAIT),
    ]


def every_trait(state: Romance) -> list[Trait]:
    return [trait for character in CHARACTERS for trait in state.traits_of(character)]


def trait_options(state: Romance, traits: Iterable[Trait], earns: str) -> list[Option[str]]:
    return [Option(trait.id, trait.label, earns, _source(state, trait)) for trait in traits]


def world_options(state: Romance, earns: str, beside: Iterable[Trait] = ()) -> list[Option[str]]:
    """Offer the World. A Place is a word of it too, and is left out when offered `beside` it."""
    offered = {trait.text for trait in beside}
    return [
        Option(id_, word.text, earns, "The World" if earns else "")
        for id_, word in state.world.items()
        if word.text not in offered
    ]


def sheet_options(state: Romance, traits: Sequence[Trait], earns: str) -> list[Option[str]]:
    """Offer some traits and the World, all at one price."""
    return trait_options(state, traits, earns) + world_options(state, earns, beside=traits)


def flirtation_option(earns: str) -> Option[str]:
    return Option(FLIRTATION, "Flirtation", earns)


def new_word_option(earns: str) -> Option[str]:
    return Option(NEW_WORD, "Something new", f"{earns}, and you add it to the World")


def _source(state: Romance, trait: Trait) -> str:
    part = trait.kind.title() if trait.kind in SPECIAL else "traits"
    return f"{state.name(trait.character)}'s {part}"


def new_word_form(state: Romance, key: str = "new_word", title: str = "") -> Form[NewWord]:
    word = Text("word", "A place, a person, a thing or a quality")
    links = Several("links", "What is it linked to?", world_options(state, ""), min=0)
    return Form(
        key,
        title or "Add a word to the World",
        NewWord,
        [word, links.optional()] if state.world else [word],
        help="The World is a web of words that anyone's narration can draw on.",
    )


def add_word(table: Table[Romance], seat: Seat, new: NewWord) -> str:
    """Add a word to the World, and return its id."""
    id_ = f"world.{len(table.state.world) + 1}"
    table.record(WordAdded(word=id_, text=new.word, links=new.links or [], author=seat))
    return id_


async def named(table: Table[Romance], seat: Seat, element: str) -> str:
    """Return a chosen element's id, first asking for the word if the choice was a new one."""
    if element != NEW_WORD:
        return element
    return add_word(table, seat, await table.ask(seat, new_word_form))
