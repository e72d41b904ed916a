"""Characters, and the fields, clocks, counters and lists that players make."""

from collections.abc import Callable, Iterator
from typing import Any

from turntale import (
    Action,
    Block,
    Choice,
    Counter,
    Editable,
    Entries,
    Event,
    Fields,
    Form,
    Model,
    Number,
    Option,
    Prompt,
    Refused,
    Seat,
    Sheet,
    Table,
    Text,
    Words,
    author,
    player,
)
from turntale_freeform.state import Campaign, Character, Field, Page

_GROUP = "Sheets"
_MOST_CHARACTERS, _MOST_ON_A_PAGE = 50, 60
_SEGMENTS = 6
_NAME = Text("name", "What is it called?", max_length=100)


class Wanted(Model):
    name: Words
    sheet: str | None = None
    number: int | None = None
    text: Words | None = None


class Added(Event[Campaign], name="added", mechanic=True):
    page: int
    things: Page

    def apply(self, campaign: Campaign) -> None:
        page = campaign.pages()[self.page]
        page.fields += self.things.fields
        page.counters += self.things.counters
        page.lists += self.things.lists


class CharacterMade(Event[Campaign], name="character_made", mechanic=True):
    character: Character

    def apply(self, campaign: Campaign) -> None:
        campaign.characters.append(self.character)

    def tell(self, campaign: Campaign) -> str:
        return f"{player(self.character.owner)} plays {self.character.name}."


class Removed(Event[Campaign], name="removed", mechanic=True):
    page: int
    thing: int | None
    """Its place among the page's things, or None for a whole character."""

    def apply(self, campaign: Campaign) -> None:
        if self.thing is None:
            del campaign.characters[self.page - 1]
            return
        page, place = campaign.pages()[self.page], self.thing
        for things in page.fields, page.counters, page.lists:
            if 0 <= place < len(things):
                del things[place]
                return
            place -= len(things)


def blocks(campaign: Campaign) -> Iterator[Block]:
    """Anyone may change anything, as in a shared document. A sheet is first of all its owner's."""
    for each in campaign.characters:
        by = list(dict.fromkeys([each.owner, *campaign.seats]))
        known = [("Name", each.name), ("Played by", player(each.owner))]
        heading = Fields("", known, {"Name": Editable(each, "name", by)})
        yield Sheet(each.name, [heading][campaign.over :] + list(_blocks_of(each, by)))
    yield from _blocks_of(campaign.shared, None)


def _blocks_of(page: Page, by: list[Seat] | None) -> Iterator[Block]:
    if page.fields:
        edits = {each.title: Editable(each, "text", by) for each in page.fields}
        yield Fields(
            "" if by else "Notes", [(each.title, each.text) for each in page.fields], edits
        )
    yield from (each.block(by) for each in page.counters)
    yield from (each.block(by) for each in page.lists)


def _characters(campaign: Campaign) -> list[Option[str]]:
    return [Option(str(n), each.name) for n, each in enumerate(campaign.characters, 1)]


def _adding(
    id_: str, title: str, make: Callable[[Wanted], Page], *fields: Prompt[Any]
) -> Action[Campaign, Wanted]:
    def offer(campaign: Campaign, seat: Seat) -> Form[Wanted]:
        help = "With none, it is the whole table's."
        sheet = Choice("sheet", "On whose sheet?", _characters(campaign), help=help).optional()
        return Form(id_, title, Wanted, [_NAME, *fields, *[sheet] * bool(campaign.characters)])

    def add(table: Table[Campaign], seat: Seat, wanted: Wanted) -> None:
        page = table.state.pages()[place := int(wanted.sheet or 0)]
        if len(page.things()) >= _MOST_ON_A_PAGE:
            raise Refused(f"A sheet holds {_MOST_ON_A_PAGE} things. Remove one first.", "too_long")
        table.record(Added(page=place, things=make(wanted)))
        whose = f" for {page.name}" if isinstance(page, Character) else ""
        table.tell(f"{author(wanted.name)} adds the {id_} {wanted.name}{whose}.", mechanic=True)

    return Action(id_, title, offer, add, group=_GROUP)


def _clock(wanted: Wanted) -> Page:
    return Page(counters=[Counter(title=wanted.name, size=wanted.number or _SEGMENTS)])


def _counter(wanted: Wanted) -> Page:
    return Page(counters=[Counter(title=wanted.name, value=wanted.number or 0)])


def _list(wanted: Wanted) -> Page:
    return Page(lists=[Entries(title=wanted.name)])


def _note(wanted: Wanted) -> Page:
    return Page(fields=[Field(title=wanted.name, text=wanted.text or Words(""))])


def _to_make_character(campaign: Campaign, seat: Seat) -> Form[Wanted]:
    name = Text("name", "What is their name?", help="You can then speak as them.", max_length=100)
    about = Text("text", "Who are they?").optional()
    help = "Theirs gets the same notes, clocks, counters and lists, empty."
    like = Choice("sheet", "With a sheet like whose?", _characters(campaign), help=help).optional()
    return Form(
        "character", "New character", Wanted, [name, about, *[like] * bool(campaign.characters)]
    )


def _make_character(table: Table[Campaign], seat: Seat, wanted: Wanted) -> None:
    if len(table.state.characters) >= _MOST_CHARACTERS:
        raise Refused(f"A table holds {_MOST_CHARACTERS} characters. Remove one first.", "too_long")
    made = Character(name=wanted.name, owner=seat)
    if wanted.sheet:
        model = table.state.pages()[int(wanted.sheet)]
        made.fields = [Field(title=each.title) for each in model.fields if each.title != "About"]
        made.counters = [Counter(title=each.title, size=each.size) for each in model.counters]
        made.lists = [Entries(title=each.title) for each in model.lists]
    made.fields.insert(0, Field(title="About", text=wanted.text or Words("")))
    table.record(CharacterMade(character=made))


def _removable(campaign: Campaign) -> list[Option[str]]:
    """An id is the page's place, and the thing's on it. It has no bare number, as a place would."""
    options = []
    for place, page in enumerate(campaign.pages()):
        group = page.name if isinstance(page, Character) else ""
        options += [Option(f"p{place}", group, "The whole character", group)] * bool(group)
        for n, each in enumerate(page.things()):
            label = f"{each.title} ({group})" if group else each.title
            options.append(Option(f"p{place}.{n}", label, group=group))
    return options


def _to_remove(campaign: Campaign, seat: Seat) -> Choice[str]:
    return Choice("thing", "Remove what?", _removable(campaign), help="An undo brings it back.")


def _remove(table: Table[Campaign], seat: Seat, id_: str) -> None:
    label = next(each.label for each in _removable(table.state) if each.id == id_)
    page, _, thing = id_[1:].partition(".")
    table.record(Removed(page=int(page), thing=int(thing) if thing else None))
    table.tell(f"{player(seat)} removes {label}.", mechanic=True)


_SIZE = Number("number", f"How many segments? Else it has {_SEGMENTS}.", 1, 100).optional()
_START = Number("number", "What does it start at?", -1_000_000, 1_000_000).optional()
ACTIONS: list[Action[Campaign, Any]] = [
    Action("character", "New character", _to_make_character, _make_character, group=_GROUP),
    _adding("clock", "New clock", _clock, _SIZE),
    _adding("counter", "New counter", _counter, _START),
    _adding("list", "New list", _list),
    _adding("note", "New note", _note, Text("text", "What does it say?").optional()),
    Action("remove", "Remove something", _to_remove, _remove, group=_GROUP),
]
