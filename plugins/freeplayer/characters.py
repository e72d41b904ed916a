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
    lists: dict[str, list[str]]

    def apply(self, story: Story) -> None:
        story.lists = self.lists

    def tell(self, story: Story) -> str:
        return f"The Host offers lists to pick from: {', '.join(self.lists)}."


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
        return f"Meet {self.name}, “{self.origin.name}”, whose purpose is “{self.purpose.name}”."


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
    season.check_options(
        table.state
    )  # The first turn: a refusal here stops the session's creation.
    kinds = ["origins", "purposes", "powers"] if table.state.powers else ["origins", "purposes"]
    # Literal, because the rules have to cut each list into its entries.
    fields = [
        Text(kind, f"{kind.title()}, separated by commas", literal=True).optional()
        for kind in kinds
    ]
    form: Form[dict[str, str | None]] = Form(
        "lists",
        "Give the players some lists to pick from, or skip this",
        dict,
        fields,
        help="Lists set the genre. Players may still write their own.",
    )
    given = await table.ask(HOST, form.optional()) or {}
    if lists := {kind: cut for kind, text in given.items() if (cut := season.entries(text or ""))}:
        table.record(ListsOffered(lists=lists))


async def create_character(table: Table[Story], seat: Seat) -> None:
    _create(table, seat, await table.ask(seat, _character_form(table.state)))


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
                help="Words or phrases that say what it covers.",
            ).optional(),
        ]

    return [
        *end("origin", origin_help, story.lists.get("origins", ())),
        *end("purpose", "The ambition, six steps away.", story.lists.get("purposes", ())),
    ]


def cast(story: Story) -> list[Option[Seat]]:
    """Offer the characters to choose among."""
    return [Option(seat, character.name) for seat, character in story.characters.items()]


def _character_form(story: Story) -> Form[Draft]:
    return Form(
        "character",
        "Make your character",
        Draft,
        [
            NAME,
            *journey_fields(story, "Where they come from, or what they are now."),
            *powers.fields(story),
            FACTION,
        ],
        help="You play someone who upsets the way things are, on a Journey from Origin to Purpose.",
    )


def _create(table: Table[Story], seat: Seat, draft: Draft) -> None:
    origin, purpose = draft.ends()
    table.record(
        CharacterCreated(
            seat=seat, name=draft.name, faction=bool(draft.faction), origin=origin, purpose=purpose
        )
    )
    powers.grant(table, seat, draft.power, draft.power_descriptors)


def _if_passed_over(story: Story, seat: Seat) -> Form[Draft] | None:
    passed_over = story.begun and seat != HOST and seat not in story.characters
    return _character_form(story) if passed_over else None


CREATE_LATE = Action("create_character", "Make your character", _if_passed_over, _create)
