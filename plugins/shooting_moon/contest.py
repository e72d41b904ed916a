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
from shooting_moon.resolution import award_points, compare_pools, price_response
from shooting_moon.sheet import ResponseKind, Romance
from shooting_moon.wording import dice
from turntale import Form, Prompt, Seat, Table, Text, Words

Rolls = dict[Seat, list[int]]


def price(table: Table[Romance], seat: Seat, kind: ResponseKind) -> str:
    """Say what a Response would earn, house rules included."""
    return dice(table.resolve(price_response, table.state, seat, kind))


def earn_dice(
    table: Table[Romance], seat: Seat, pool: Seat, kind: ResponseKind, element: str | None
) -> None:
    earned = table.resolve(price_response, table.state, seat, kind)
    table.record(ResponseGiven(seat=seat, pool=pool, kind=kind, element=element, dice=earned))


async def roll(table: Table[Romance], stage: Stage, counts: Mapping[Seat, int]) -> Rolls:
    why = f"{ROLLS[stage]}. High faces win."
    return {seat: await table.roll(seat, count, why=why) for seat, count in [*counts.items()]}


def compare(table: Table[Romance], stage: Stage, pools: Rolls) -> list[Seat]:
    """Announce how the pools compare. Return the winner, or all who tie at the top."""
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
        help="A trait is a few words on what this scene has made of someone. "
        "From now on, anyone's narration can draw on it.",
    )
    given = await table.ask(giver, form.optional() if optional else form)
    for character, text in (given or {}).items():
        if text is not None:
            table.record(TraitAdded(character=character, text=text, author=giver))
