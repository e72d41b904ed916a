"""Ways to overrule the software. The Host has the table's numbers, and players their sheets."""

from typing import Any, Literal, TypeAlias

from freeplayer import advancement, powers, season
from freeplayer.characters import NAME, cast, journey_fields
from freeplayer.contest import score_facts
from freeplayer.story import HIGHEST_SCOPE, HOST, JOURNEY, LOWEST_SCOPE, Story, Trait
from turntale import (
    Choice,
    Event,
    Form,
    Model,
    Number,
    Option,
    Refused,
    Ruling,
    Seat,
    Table,
    Words,
)

Charge: TypeAlias = Literal["ready", "spent", "lost"]


class ScoreSet(Event[Story], name="score_set", mechanic=True):
    total: int
    scope: int

    def apply(self, story: Story) -> None:
        story.at_stake.total, story.at_stake.scope = self.total, self.scope

    def tell(self, story: Story) -> str:
        return f"The Total is now {self.total}, against Scope {self.scope}."


class StepSet(Event[Story], name="step_set", mechanic=True):
    seat: Seat
    step: int

    def apply(self, story: Story) -> None:
        story.characters[self.seat].step = self.step

    def tell(self, story: Story) -> str:
        return f"The Journey of {story.name(self.seat)} is now at step {self.step} of {JOURNEY}."


class PowerSet(Event[Story], name="power_set", mechanic=True):
    power: str
    trait: Trait
    charge: Charge

    def apply(self, story: Story) -> None:
        if self.charge == "lost":
            del story.held_powers[self.power]
        else:
            story.held_powers[self.power].spent = self.charge == "spent"

    def tell(self, story: Story) -> str:
        return f"The Power “{self.trait.name}” is now {self.charge}."


class SeasonSet(Event[Story], name="season_set", mechanic=True):
    position: int

    def apply(self, story: Story) -> None:
        moved = story.season_moved + self.position - season.position(story)
        story.season_moved = moved % season.ring_size(story)

    def tell(self, story: Story) -> str:
        return f"The Season is moved. The mood is {season.mood(story)}."


class SheetRewritten(Event[Story], name="sheet_rewritten", mechanic=True):
    seat: Seat
    name: Words
    origin: Trait
    purpose: Trait

    def apply(self, story: Story) -> None:
        character = story.characters[self.seat]
        character.name, character.origin, character.purpose = self.name, self.origin, self.purpose

    def tell(self, story: Story) -> str:
        return f"The sheet now reads: {self.name}, from {self.origin} to {self.purpose}."


class Gift(Model):
    character: Seat
    power: Words
    power_descriptors: Words | None


def _score_form(story: Story, seat: Seat) -> Form[ScoreSet] | None:
    if not story.challenge or story.challenge.scope is None or story.challenge.outcome:
        return None
    old_total, old_scope = story.challenge.score

    def score(total: int | None, scope: int | None) -> ScoreSet:
        return ScoreSet(total=old_total if total is None else total, scope=scope or old_scope)

    fields = [
        Number("total", "Total", 0, HIGHEST_SCOPE - 1).optional(),
        Number("scope", "Scope", LOWEST_SCOPE, HIGHEST_SCOPE).optional(),
    ]
    title, facts = "Set the Total or the Scope", score_facts(story)
    return Form("set_score", title, score, fields, help="Give either or both.", facts=facts)


def _set_score(table: Table[Story], seat: Seat, score: ScoreSet) -> None:
    if score.total >= score.scope:
        raise Refused(
            f"A Total of {score.total} against Scope {score.scope} would decide the Challenge, "
            "which only a Contest can do. Keep the Total below the Scope."
        )
    table.record(score)


def _step_form(story: Story, seat: Seat) -> Form[StepSet]:
    return Form(
        "set_step",
        "Move a character along their Journey",
        lambda character, step: StepSet(seat=character, step=step),
        [Choice("character", "Who?", cast(story)), Number("step", "To which step?", 0, JOURNEY)],
        help=f"0 is the Origin and {JOURNEY} the Purpose. Conditions do not count here.",
    )


def _set_step(table: Table[Story], seat: Seat, moved: StepSet) -> None:
    table.record(moved)
    advancement.notice_arrival(table, moved.seat)


def _gift_form(story: Story, seat: Seat) -> Form[Gift] | None:
    if not story.powers:
        return None
    fields = [Choice("character", "To whom?", cast(story)), *powers.fields(story, required=True)]
    return Form("add_power", "Add a Power", Gift, fields, help="It is ready to use at once.")


def _add_power(table: Table[Story], seat: Seat, gift: Gift) -> None:
    powers.grant(table, gift.character, gift.power, gift.power_descriptors)


def _power_form(story: Story, seat: Seat) -> Form[PowerSet]:
    held = story.held_powers
    return Form(
        "set_power",
        "Mark a Power ready, spent or lost",
        lambda power, charge: PowerSet(power=power, trait=held[power].trait, charge=charge),
        [
            Choice("power", "Which?", [Option(id_, each.trait.name) for id_, each in held.items()]),
            Choice("charge", "It is now", ["ready", "spent", "lost"]),
        ],
        help="A lost Power leaves the sheet.",
    )


def _season_form(story: Story, seat: Seat) -> Form[SeasonSet] | None:
    if not story.season:
        return None
    markers, steps = season.markers(story), story.season_steps

    def moved(marker: str, dots: int | None) -> SeasonSet:
        return SeasonSet(position=markers.index(marker) * steps + (dots or 0))

    fields = [
        Choice("marker", "To which marker?", markers),
        Number("dots", "How many dots past it?", 0, steps - 1).optional(),
    ]
    return Form("set_season", "Move the Season", moved, fields, help="Anywhere on the ring.")


def _sheet_form(story: Story, seat: Seat) -> Form[SheetRewritten] | None:
    old = story.characters.get(seat)
    if old is None:
        return None

    def rewritten(name: Words | None, **given: Words | None) -> SheetRewritten:
        origin, purpose = (
            Trait(
                name=given[key] or trait.name,
                descriptors=given[f"{key}_descriptors"] or trait.descriptors,
            )
            for key, trait in (("origin", old.origin), ("purpose", old.purpose))
        )
        return SheetRewritten(seat=seat, name=name or old.name, origin=origin, purpose=purpose)

    fields = [field.optional() for field in (NAME, *journey_fields(story, "Where they come from."))]
    return Form(
        "rewrite_sheet", "Rewrite your sheet", rewritten, fields, help="What you leave out stays."
    )


RULINGS: list[Ruling[Story, Any]] = [
    Ruling(
        "set_score",
        "Set the Total or the Scope",
        _score_form,
        _set_score,
        seats=[HOST],
        public_labels=True,
    ),
    Ruling(
        "set_step",
        "Move a character along their Journey",
        _step_form,
        _set_step,
        seats=[HOST],
        public_labels=True,
    ),
    Ruling("add_power", "Add a Power", _gift_form, _add_power, seats=[HOST], public_labels=True),
    Ruling(
        "set_power",
        "Mark a Power ready, spent or lost",
        _power_form,
        seats=[HOST],
        public_labels=True,
    ),
    Ruling("set_season", "Move the Season", _season_form, seats=[HOST], public_labels=True),
    Ruling("rewrite_sheet", "Rewrite your sheet", _sheet_form, public_labels=True),
]
