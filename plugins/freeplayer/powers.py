"""Powers: one use wins a Challenge outright, and then it has to be recharged."""

from functools import partial

from freeplayer.story import HOST, Power, Story, Trait
from turntale import (
    Action,
    Choice,
    Event,
    Form,
    Option,
    Prompt,
    Refused,
    Seat,
    Table,
    Text,
    Words,
    YesNo,
)


class PowerGranted(Event[Story], name="power_granted", mechanic=True):
    power: str
    seat: Seat
    trait: Trait

    def apply(self, story: Story) -> None:
        story.held_powers[self.power] = Power(owner=self.seat, trait=self.trait)
        story.powers_granted += 1

    def tell(self, story: Story) -> str:
        return f"A Power for {story.name(self.seat)}: {self.trait}"


class PowerSpent(Event[Story], name="power_spent"):
    power: str

    def apply(self, story: Story) -> None:
        story.held_powers[self.power].spent = True

    def tell(self, story: Story) -> str:
        power = story.held_powers[self.power]
        return f"A Power of {story.name(power.owner)} is spent: “{power.trait.name}”."


class PowerRecharged(Event[Story], name="power_recharged"):
    power: str
    cost: Words

    def apply(self, story: Story) -> None:
        story.held_powers[self.power].spent = False

    def tell(self, story: Story) -> str:
        power = story.held_powers[self.power]
        owner = story.name(power.owner)
        return f"A Power of {owner}, “{power.trait.name}”, is recharged at a cost: {self.cost}"


def fields(story: Story, *, required: bool = False) -> list[Prompt[object]]:
    """Ask for a Power and its Descriptors, in a game that has Powers."""
    if not story.powers:
        return []
    name = Text(
        "power",
        "Power",
        help="Something extraordinary, tied to the Origin. Spending it wins a Challenge.",
        suggestions=story.lists.get("power", ()),
    )
    descriptors = Text(
        "power_descriptors",
        "Descriptors of the Power",
        help="When and how it works. The Host judges by these whether it applies.",
    )
    return [name if required else name.optional(), descriptors.optional()]


def grant(table: Table[Story], seat: Seat, name: Words | None, descriptors: Words | None) -> None:
    """Record the answers to `fields`."""
    if name:
        power = f"power{table.state.powers_granted + 1}"
        trait = Trait(name=name, descriptors=descriptors)
        table.record(PowerGranted(power=power, seat=seat, trait=trait))
    elif descriptors:
        raise Refused(
            "There are Descriptors for a Power, but no Power. Name it, or leave both out."
        )


def offers(story: Story) -> list[tuple[Seat, partial[Choice[str]]]]:
    """Offer each Challenger the Powers that they have ready."""
    challengers = story.at_stake.challengers if story.powers else []
    return [(seat, partial(ready, seat)) for seat in challengers]


def ready(seat: Seat, story: Story) -> Choice[str]:
    return Choice(
        "power",
        "Spend a Power",
        [
            Option(id_, power.trait.name, power.trait.descriptors or "")
            for id_, power in story.held_powers.items()
            if power.owner == seat and not power.spent
        ],
        help="If the Host finds that it applies, you succeed at once, but win no Momentum.",
    )


async def spend(table: Table[Story], power: str) -> bool:
    """Have the Host judge a Power. Return whether it was spent."""
    trait = table.state.held_powers[power].trait
    applies = YesNo(
        "power_applies",
        f"Does this Power apply: {trait}?",
        help="Judge by its Descriptors. Yes wins the Challenge; no leaves the Power unspent.",
    )
    agreed = await table.ask(HOST, applies)
    held = table.state.held_powers.get(power)  # A ruling may have changed it meanwhile.
    if not agreed or held is None or held.spent:
        table.tell(f"“{trait.name}” cannot be used here.", mechanic=True)
        return False
    table.record(PowerSpent(power=power))
    return True


def _recharge_form(story: Story, seat: Seat) -> Form[PowerRecharged] | None:
    spent = [
        Option(id_, power.trait.name, f"Held by {story.name(power.owner)}.")
        for id_, power in story.held_powers.items()
        if power.spent
    ]
    if not spent:
        return None
    return Form(
        "recharge",
        "Recharge a Power",
        PowerRecharged,
        [Choice("power", "Which Power?", spent), Text("cost", "What did it cost?")],
        help="A spent Power comes back only when its holder has invested something in it.",
    )


RECHARGE = Action("recharge", "Recharge a Power", _recharge_form, seats=[HOST], public_labels=True)
