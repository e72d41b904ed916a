"""What the turns and the ending share: rolling, re-rolling, scoring and giving traits."""

from collections.abc import Mapping, Sequence

from shooting_moon.events import (
    ROLLS,
    PointsGained,
    PoolsCompared,
    ResponseGiven,
    Stage,
    TraitAdded,
)
from shooting_moon.pools import HOW_TO_WIN, most_successes
from shooting_moon.resolution import award_points, compare_pools, price_response
from shooting_moon.sheet import Finale, ResponseKind, Romance
from shooting_moon.wording import dice
from turntale import Form, Narration, Prompt, Seat, Table, Text, Words

Rolls = dict[Seat, list[int]]


def price(table: Table[Romance], seat: Seat, kind: ResponseKind) -> str:
    """Say what a Response would earn, house rules included."""
    return dice(table.resolve(price_response, table.state, seat, kind))


def earn_dice(
    table: Table[Romance], seat: Seat, pool: Seat, kind: ResponseKind, element: str | None
) -> None:
    earned = table.resolve(price_response, table.state, seat, kind)
    table.record(ResponseGiven(seat=seat, pool=pool, kind=kind, element=element, dice=earned))


def won_by(state: Romance, *, final: bool = False) -> str:
    is_counted = final and state.finale is Finale.SUCCESSES
    return "the most fives and sixes" if is_counted else HOW_TO_WIN[state.compare]


def odds(state: Romance) -> list[tuple[str, str]]:
    """What someone who is earning dice needs to know of the roll to come."""
    pools = ", ".join(f"{state.name(s)} {dice(count)}" for s, count in state.scene.dice.items())
    facts = [("So far", pools), ("At stake", state.scene.stake or ""), ("Won by", won_by(state))]
    return [(label, value) for label, value in facts if value]


async def tell_outcome(table: Table[Romance], teller: Seat, outcome: str) -> None:
    """Invite someone to tell what the roll meant, at a table that wants that."""
    if table.state.telling:
        rule = "A line or two to close the scene, or skip it."
        prompt = Narration("telling", f"{outcome} How does that look?", help=rule)
        await table.ask(teller, prompt.optional())


async def roll(table: Table[Romance], stage: Stage, counts: Mapping[Seat, int]) -> Rolls:
    why = f"{ROLLS[stage]}. It is won by {won_by(table.state, final=stage is Stage.FINAL)}."
    return {seat: await table.roll(seat, count, why=why) for seat, count in [*counts.items()]}


def compare(table: Table[Romance], stage: Stage, pools: Rolls) -> list[Seat]:
    """Announce how the pools compare. Return the winner, or all who tie at the top."""
    if stage is Stage.FINAL and table.state.finale is Finale.SUCCESSES:
        best = most_successes(pools)
    else:
        best = table.resolve(compare_pools, table.state, pools)
    table.record(PoolsCompared(stage=stage, pools=pools, winner=None if best[1:] else best[0]))
    return best


async def break_tie(table: Table[Romance], pools: Rolls, tied: Sequence[Seat]) -> Seat:
    """Re-roll the tied players' top dice until one player is left."""
    while len(tied) > 1:
        # An empty pool still gets a die, or a house rule that ties it would do so for ever.
        tops = {seat: pools[seat].count(max(pools[seat])) if pools[seat] else 1 for seat in tied}
        pools = await roll(table, Stage.REROLL, tops)
        tied = compare(table, Stage.REROLL, pools)
    return tied[0]


def score(table: Table[Romance], seat: Seat, level: int | None = None) -> None:
    points = table.resolve(award_points, table.state, seat, level)
    table.record(PointsGained(seat=seat, points=points))


async def give_traits(
    table: Table[Romance], giver: Seat, characters: Sequence[Seat], why: str, *, optional: bool
) -> None:
    """Have `giver` write a new trait for each of some characters."""
    fields = [Text(each, f"A new trait for {table.state.name(each)}") for each in characters]
    form: Prompt[dict[Seat, Words | None] | None] = Form(
        "traits",
        why,
        dict,
        [field.optional() for field in fields] if optional else fields,
        help="A trait is a few words on what this scene has made of someone, such as “owes the "
        "ferryman”. From now on, anyone's narration can draw on it.",
    )
    given = await table.ask(giver, form.optional() if optional else form)
    for character, text in (given or {}).items():
        if text is not None:
            table.record(TraitAdded(character=character, text=text, author=giver))
