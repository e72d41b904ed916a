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
from turntale_freeform import by_place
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
    page: str | int
    things: Page

    def apply(self, campaign: Campaign) -> None:
        page = by_place.find(campaign.pages(), self.page)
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
    page: str | int
    thing: str | int | None
    """None for a whole character."""

    def apply(self, campaign: Campaign) -> None:
        page = by_place.find(campaign.pages(), self.page)
        if self.thing is None:
            campaign.characters = [each for each in campaign.characters if each is not page]
            return
        thing = by_place.find(page.things(), self.thing)
        page.fields = [each for each in page.fields if each is not thing]
        page.counters = [each for each in page.counters if each is not thing]
        page.lists = [each for each in page.lists if each is not thing]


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


def _whose_sheet(campaign: Campaign, title: str, help: str) -> list[Prompt[Any]]:
    """Return the field `sheet`, if there are any characters."""
    options = [Option(each.id, each.name) for each in campaign.characters]
    field = Choice("sheet", title, options, help=help, old_ids=by_place.numbers(options))
    return [field.optional()] if options else []


def _page_id(wanted: Wanted) -> str | int:
    old = by_place.places(wanted.sheet or "")
    return old[0] if old else wanted.sheet or 0


def _adding(
    id_: str, title: str, make: Callable[[Wanted], Page], *fields: Prompt[Any]
) -> Action[Campaign, Wanted]:
    def offer(campaign: Campaign, seat: Seat) -> Form[Wanted]:
        sheet = _whose_sheet(campaign, "On whose sheet?", "With none, it is the whole table's.")
        return Form(id_, title, Wanted, [_NAME, *fields, *sheet])

    def add(table: Table[Campaign], seat: Seat, wanted: Wanted) -> None:
        page = by_place.find(table.state.pages(), _page_id(wanted))
        if len(page.things()) >= _MOST_ON_A_PAGE:
            raise Refused(f"A sheet holds {_MOST_ON_A_PAGE} things. Remove one first.", "too_long")
        table.record(Added(page=_page_id(wanted), things=make(wanted)))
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
    like = _whose_sheet(campaign, "With a sheet like whose?", help)
    return Form("character", "New character", Wanted, [name, about, *like])


def _make_character(table: Table[Campaign], seat: Seat, wanted: Wanted) -> None:
    if len(table.state.characters) >= _MOST_CHARACTERS:
        raise Refused(f"A table holds {_MOST_CHARACTERS} characters. Remove one first.", "too_long")
    made = Character(name=wanted.name, owner=seat)
    if wanted.sheet:
        model = by_place.find(table.state.pages(), _page_id(wanted))
        made.fields = [Field(title=each.title) for each in model.fields if each.title != "About"]
        made.counters = [Counter(title=each.title, size=each.size) for each in model.counters]
        made.lists = [Entries(title=each.title) for each in model.lists]
    made.fields.insert(0, Field(title="About", text=wanted.text or Words("")))
    table.record(CharacterMade(character=made))


def _to_remove(campaign: Campaign, seat: Seat) -> Choice[str]:
    """A copied sheet shares its titles with another, so a thing's id ends in its page's."""
    options = []
    for page_id, page in campaign.pages().items():
        group = page.name if isinstance(page, Character) else ""
        options += [Option(page_id, group, "The whole character", group)] * bool(group)
        for id_, each in page.things().items():
            options.append(Option(f"{id_}@{page_id}", _label(page, each.title), group=group))
    help, old_ids = "An undo brings it back.", by_place.removable(campaign)
    return Choice("thing", "Remove what?", options, help=help, old_ids=old_ids)


def _label(page: Page, title: str) -> str:
    """Name a thing with whose it is, or with no title, name a character."""
    whose = page.name if isinstance(page, Character) else ""
    return f"{title} ({whose})" if title and whose else title or whose


def _remove(table: Table[Campaign], seat: Seat, id_: str) -> None:
    thing_id, _, page_id = id_.rpartition("@")
    page_at, thing_at = by_place.places(id_) or (page_id, thing_id or None)
    page = by_place.find(table.state.pages(), page_at)
    label = _label(page, "" if thing_at is None else by_place.find(page.things(), thing_at).title)
    table.record(Removed(page=page_at, thing=thing_at))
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
