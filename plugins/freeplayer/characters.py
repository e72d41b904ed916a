"""Before play: the Host's lists, and a character or a faction for each player."""

from collections.abc import Sequence

from freeplayer import powers, season
from freeplayer.story import HOST, Character, Story, Trait
from turntale import (
    Action,
    Event,
    Form,
    Model,
    Option,
    Prompt,
    Seat,
    Table,
    Text,
    Words,
    YesNo,
    player,
)

NAME = Text("name", "Name", help="Of your character, or of the faction you play.", max_length=100)
FACTION = YesNo("faction", "Is this a faction, rather than one person?").optional()


class ListsOffered(Event[Story], name="lists_offered", mechanic=True):
    """One more entry for some of the Host's lists."""

    entries: dict[str, Words]

    def apply(self, story: Story) -> None:
        for kind, entry in self.entries.items():
            story.lists.setdefault(kind, []).append(entry)

    def tell(self, story: Story) -> str:
        offered = (f"the {kind.title()} “{entry}”" for kind, entry in self.entries.items())
        return f"The Host offers {' and '.join(offered)}."


class CharacterCreated(Event[Story], name="character_created"):
    seat: Seat
    name: Words
    faction: bool
    origin: Trait
    purpose: Trait

    def apply(self, story: Story) -> None:
        story.characters[self.seat] = Character(
            name=self.name, faction=self.faction, origin=self.origin, purpose=self.purpose
        )

    def tell(self, story: Story) -> str:
        return f"{self.name}. Origin: {self.origin.name}. Purpose: {self.purpose.name}."


class Journey(Model):
    """The answers to `journey_fields`."""

    origin: Words
    origin_descriptors: Words | None
    purpose: Words
    purpose_descriptors: Words | None

    def ends(self) -> tuple[Trait, Trait]:
        return (
            Trait(name=self.origin, descriptors=self.origin_descriptors),
            Trait(name=self.purpose, descriptors=self.purpose_descriptors),
        )


class Draft(Journey):
    name: Words
    faction: bool | None
    power: Words | None = None
    power_descriptors: Words | None = None


async def offer_lists(table: Table[Story]) -> None:
    # This is the first turn, so a refusal here stops the session's creation.
    season.check_options(table.state)
    while True:
        given = await table.ask(HOST, _list_form(table.state).optional()) or {}
        entries = {kind: entry for kind, entry in given.items() if entry}
        if not entries:
            return
        table.record(ListsOffered(entries=entries))


async def create_character(table: Table[Story], seat: Seat) -> None:
    create(table, seat, await table.ask(seat, character_form(table.state)))


def heading(story: Story, seat: Seat) -> str:
    return f"Who {player(seat)} plays"


def journey_fields(story: Story, origin_help: str) -> list[Prompt[object]]:
    """Ask for the two ends of a Journey."""

    def end(key: str, help: str, suggestions: Sequence[str]) -> list[Prompt[object]]:
        return [
            Text(key, key.title(), help=help, suggestions=suggestions),
            Text(
                f"{key}_descriptors",
                f"Descriptors of the {key.title()}",
                help="A few words that colour it, and say how far it reaches: “sea-wise”.",
            ).optional(),
        ]

    return [
        *end("origin", origin_help, story.lists.get("origin", ())),
        *end("purpose", "Their great ambition: “Be forgiven”.", story.lists.get("purpose", ())),
    ]


def cast(story: Story) -> list[Option[Seat]]:
    """Offer the characters to choose among."""
    return [Option(seat, character.name) for seat, character in story.characters.items()]


def _list_form(story: Story) -> Form[dict[str, Words | None]]:
    fields = [
        Text("origin", "An Origin", help="Where someone comes from: “a disgraced pilot”."),
        Text("purpose", "A Purpose", help="What someone strives for: “clear my name”."),
    ]
    if story.powers:
        fields.append(Text("power", "A Power", help="An extraordinary gift: “walk through walls”."))
    return Form(
        "lists",
        "Offer more ideas, or skip to go on"
        if story.lists
        else "Offer ideas for the players' characters, or skip this",
        dict,
        [field.optional() for field in fields],
        help="One of each at a time, to set the genre. Players may still write their own.",
    )


def character_form(story: Story) -> Form[Draft]:
    return Form(
        "character",
        "Make your character",
        Draft,
        [
            NAME,
            *journey_fields(story, "Where they come from, or what they are now: “A deserter”."),
            *powers.fields(story),
            FACTION,
        ],
        help="You play someone who upsets the way things are, on a Journey from Origin to Purpose.",
    )


def create(table: Table[Story], seat: Seat, draft: Draft) -> None:
    origin, purpose = draft.ends()
    table.record(
        CharacterCreated(
            seat=seat, name=draft.name, faction=bool(draft.faction), origin=origin, purpose=purpose
        )
    )
    powers.grant(table, seat, draft.power, draft.power_descriptors)


def _if_passed_over(story: Story, seat: Seat) -> Form[Draft] | None:
    passed_over = story.begun and seat != HOST and seat not in story.characters
    return character_form(story) if passed_over else None


CREATE_LATE = Action(
    "create_character", "Make your character", _if_passed_over, create, public_labels=True
)
