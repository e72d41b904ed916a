"""Rolling dice, a stat or a move for a character, and pushing a roll."""

from functools import partial

from turntale import (
    Action,
    Confirm,
    Event,
    Option,
    RollForm,
    RollRequest,
    Seat,
    Table,
    player,
    text_id,
)
from turntale_freeform import moves
from turntale_freeform.readings import READINGS, Result, Roller, told
from turntale_freeform.state import TABLE, Campaign, Character, Move, Page, Pool

_BUILT_IN = {f"/{id_}": Move(name=id_, dice=r.dice, reading=id_) for id_, r in READINGS.items()}
"""Each reading can be rolled by its own name, with no move saved."""


class PoolLeft(Event[Campaign], name="pool_left", mechanic=True):
    """What a seat can push, until its next roll. A secret one is kept apart from an open one."""

    seat: Seat
    pool: Pool | None
    secret: bool

    def apply(self, campaign: Campaign) -> None:
        pools = campaign.secret_pools if self.secret else campaign.pools
        pools.pop(self.seat, None)
        pools |= {self.seat: self.pool} if self.pool else {}


def _moves(campaign: Campaign) -> dict[str, Move]:
    return {text_id(each.name): each for each in moves.known(campaign)} | _BUILT_IN


def _characters(campaign: Campaign, keeper: Seat | None) -> dict[str, Character]:
    return {each.id: each for each in campaign.characters + campaign.screen(keeper).characters}


def _offer(id_: str, title: str, campaign: Campaign, seat: Seat) -> RollForm:
    """Only a secret roll can use what is secret."""
    keeper = seat if id_ == "secret_roll" else None

    def stats(sheet: str | None) -> dict[str, int]:
        both = campaign.pages(), campaign.secret_pages(keeper)
        pages = (each.get(id_ or "", Page()) for id_ in (sheet, TABLE) for each in both)
        found: dict[str, int] = {}
        for page in pages:
            found |= {name: n for name, n in page.stats().items() if name not in found}
        return found

    own = campaign.protagonists(seat)
    return RollForm(
        id_,
        title,
        sheets=[Option(each.id, each.name) for each in _characters(campaign, keeper).values()],
        own=own[0].id if len(own) == 1 else None,
        stats=stats,
        moves={Option(id_, each.name): each.dice for id_, each in _moves(campaign).items()},
    )


async def _roll(secret: bool, table: Table[Campaign], seat: Seat, asked: RollRequest) -> None:
    campaign, roller = table.state, Roller(table, seat, seat if secret else None)
    move = _moves(campaign)[asked.move] if asked.move else None
    who = _characters(campaign, roller.to)[asked.sheet].name if asked.sheet else player(seat)
    named = [move.name] if move and asked.move not in _BUILT_IN else []
    stats = " and ".join(dict.fromkeys(stat for each in asked.dice for stat in each.stats))
    if what := ", with ".join(filter(None, (*named, stats))) or (asked.why and "for this"):
        why = f": {asked.why}" if asked.why else ""
        table.tell(f"{who} rolls {what}{why}.", to=roller.to, mechanic=True)
    result = Result()
    for dice in asked.dice:
        if move and move.reading:
            _tell(roller, move, result := await READINGS[move.reading].roll(roller, move, dice))
        else:
            await roller.throw(dice)
    _leave(roller, result.pool)


def _tell(roller: Roller, move: Move, result: Result) -> None:
    for line in told(move, result):
        stop = "" if line.endswith((".", "!", "?", "…")) else "."
        roller.table.tell(line + stop, to=roller.to, mechanic=True)


def _leave(roller: Roller, pool: Pool | None) -> None:
    """A secret roll leaves an open pool alone, or its going would tell of that roll."""
    table, seat, is_secret = roller.table, roller.seat, bool(roller.to)
    if (pool and is_secret) or seat in table.state.secret_pools:
        table.record(PoolLeft(seat=seat, pool=pool if is_secret else None, secret=True), to=seat)
    if not is_secret and (pool or seat in table.state.pools):
        table.record(PoolLeft(seat=seat, pool=pool, secret=False))


def _to_push(campaign: Campaign, seat: Seat) -> Confirm | None:
    if (pool := (campaign.pools | campaign.secret_pools).get(seat)) is None:
        return None
    facts = [("Successes kept", str(pool.successes)), ("Dice to roll again", str(pool.failures))]
    return Confirm("push", "Push your last roll", facts=facts)


async def _push(table: Table[Campaign], seat: Seat, _: bool) -> None:
    pool = (table.state.pools | table.state.secret_pools)[seat]
    roller = Roller(table, seat, seat if seat in table.state.secret_pools else None)
    table.tell(f"{player(seat)} pushes the roll.", to=roller.to, mechanic=True)
    more = (await roller.throw(f"{pool.failures}{pool.die}")).total
    _tell(roller, pool.move, Result(pool.successes + more))
    _leave(roller, None)


def _rolling(id_: str, title: str, secret: bool) -> Action[Campaign, RollRequest]:
    offer, roll = partial(_offer, id_, title), partial(_roll, secret)
    return Action(id_, title, offer, roll, private=secret, public_labels=True, asks=True)


ROLLS = [_rolling("roll", "Roll dice", False), _rolling("secret_roll", "Roll in secret", True)]
PUSH: Action[Campaign, bool] = Action(
    "push",
    "Push the roll",
    _to_push,
    _push,
    private=lambda campaign, seat, _: seat in campaign.secret_pools,
    public_labels=True,
    asks=True,
)
