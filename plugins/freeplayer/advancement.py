"""Advancement: the Journey from Origin to Purpose, and the Chapter that follows it."""

from freeplayer import powers
from freeplayer.characters import Journey, cast, journey_fields
from freeplayer.story import HOST, JOURNEY, Character, Condition, Story, Trait
from turntale import (
    Action,
    Choice,
    Event,
    Form,
    Model,
    Number,
    Option,
    Refused,
    Seat,
    Table,
    Text,
    Words,
    YesNo,
)


class Advanced(Event[Story], name="advanced"):
    seat: Seat
    achievement: Words
    by_momentum: bool

    def apply(self, story: Story) -> None:
        story.characters[self.seat].step += 1
        if self.by_momentum:
            story.unused_momentum[self.seat] -= 1

    def tell(self, story: Story) -> str:
        character = story.characters[self.seat]
        where = "the last step to" if character.step == JOURNEY else "a step towards"
        return f"For {character.name}, {where} “{character.purpose.name}”: {self.achievement}"


class BenefitGranted(Event[Story], name="benefit_granted", mechanic=True):
    seat: Seat
    benefit: Words

    def apply(self, story: Story) -> None:
        story.characters[self.seat].benefits.append(self.benefit)

    def tell(self, story: Story) -> str:
        return f"A benefit for {story.name(self.seat)}: {self.benefit}"


class ConditionSet(Event[Story], name="condition_set", mechanic=True):
    seat: Seat
    step: int
    condition: Condition | None

    def apply(self, story: Story) -> None:
        conditions = story.characters[self.seat].conditions
        if self.condition:
            conditions[self.step] = self.condition
        else:
            conditions.pop(self.step, None)

    def tell(self, story: Story) -> str:
        step = f"Step {self.step} for {story.name(self.seat)}"
        return f"{step} has a condition: {self.condition}" if self.condition else f"{step} is free."


class ChapterBegun(Event[Story], name="chapter_begun"):
    seat: Seat
    origin: Trait
    purpose: Trait

    def apply(self, story: Story) -> None:
        old = story.characters[self.seat]
        story.characters[self.seat] = Character(
            name=old.name,
            faction=old.faction,
            origin=self.origin,
            purpose=self.purpose,
            chapter=old.chapter + 1,
        )

    def tell(self, story: Story) -> str:
        return (
            f"A new Journey for {story.name(self.seat)}. Origin: {self.origin.name}. "
            f"Purpose: {self.purpose.name}."
        )


class Advancement(Model):
    character: Seat
    achievement: Words
    benefit: Words | None
    power: Words | None = None
    power_descriptors: Words | None = None


async def begin_new_chapters(table: Table[Story]) -> None:
    """Ask each player who has reached their Purpose for the next one."""
    story = table.state
    for seat in story.players:
        if not _arrived(story, seat):
            continue
        form = Form(
            "new_chapter",
            "You have reached your Purpose. Begin a new Chapter",
            Journey,
            journey_fields(story, "Fold all that your character has become into this."),
            help="You keep your Powers. Skip this to think it over until after the next Challenge.",
        )
        journey = await table.ask(seat, form.optional())
        if journey and _arrived(story, seat):  # A ruling may have moved them back meanwhile.
            origin, purpose = journey.ends()
            table.record(ChapterBegun(seat=seat, origin=origin, purpose=purpose))


def notice_arrival(table: Table[Story], seat: Seat) -> None:
    """After an action: between Challenges, ask for a new Chapter at once if one is due."""
    if _arrived(table.state, seat) and table.state.challenge is None:
        table.restart()


def _arrived(story: Story, seat: Seat) -> bool:
    return seat in story.characters and story.characters[seat].step == JOURNEY


def _advance_form(story: Story, seat: Seat) -> Form[Advancement]:
    travellers = [
        Option(seat, character.name, _next_step(character))
        for seat, character in story.characters.items()
        if character.step < JOURNEY
    ]
    return Form(
        "advance",
        "Advance a character",
        Advancement,
        [
            Choice("character", "Who?", travellers),
            Text("achievement", "What did they achieve?"),
            *powers.fields(story),
            Text("benefit", "Any other benefit").optional(),
        ],
        help="A significant goal earns one step towards the Purpose, and a reward if you wish.",
    )


def _next_step(character: Character) -> str:
    step = f"To step {character.step + 1} of {JOURNEY}"
    condition = character.conditions.get(character.step + 1)
    return f"{step}, on a condition: {condition}" if condition else f"{step}."


def _advance(table: Table[Story], host: Seat, given: Advancement) -> None:
    story, seat = table.state, given.character
    character = story.characters[seat]
    by_momentum = character.conditions.get(character.step + 1, Condition()).by_momentum
    if by_momentum and not story.unused_momentum.get(seat):
        raise Refused(
            f"Step {character.step + 1} can be passed only by use of Momentum, and "
            f"{character.name} has none left from the latest Challenge."
        )
    table.record(Advanced(seat=seat, achievement=given.achievement, by_momentum=by_momentum))
    powers.grant(table, seat, given.power, given.power_descriptors)
    if given.benefit:
        table.record(BenefitGranted(seat=seat, benefit=given.benefit))
    notice_arrival(table, seat)


def _condition(
    character: Seat, step: int, terms: Words | None, by_momentum: bool | None
) -> ConditionSet:
    condition = Condition(terms=terms, by_momentum=bool(by_momentum))
    return ConditionSet(
        seat=character, step=step, condition=condition if terms or by_momentum else None
    )


def _condition_form(story: Story, seat: Seat) -> Form[ConditionSet]:
    return Form(
        "condition",
        "Set a condition on a step",
        _condition,
        [
            Choice("character", "Whose Journey?", cast(story)),
            Number("step", "Which step?", 1, JOURNEY, help=f"Step {JOURNEY} reaches the Purpose."),
            Text("terms", "What must happen first?").optional(),
            YesNo("by_momentum", "Can it be passed only by use of Momentum?").optional(),
        ],
        help="This replaces the step's condition. Give neither terms nor Momentum to lift it.",
    )


ADVANCE = Action(
    "advance", "Advance a character", _advance_form, _advance, seats=[HOST], public_labels=True
)
SET_CONDITION = Action(
    "condition", "Set a condition on a step", _condition_form, seats=[HOST], public_labels=True
)
