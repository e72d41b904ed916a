"""The three decisions that a house rule can take over."""

from collections.abc import Callable

from shooting_moon.pools import Pools, leaders
from shooting_moon.sheet import ResponseKind, Romance
from turntale import Seat, resolution

_DICE = {
    ResponseKind.OWN: 2,
    ResponseKind.FOR_PARTNER: 2,
    ResponseKind.TRAIT: 2,
    ResponseKind.CONFLICT: 3,
    ResponseKind.COMPLICATION: 3,
    ResponseKind.FLIRTATION: 3,
    ResponseKind.SUGGESTION: 4,
    ResponseKind.SACRIFICE: 5,
}


@resolution
def compare_pools(state: Romance, pools: Pools) -> list[Seat]:
    """Return the seat whose pool wins, or all the seats that tie at the top."""
    return leaders(pools, state.compare)


@resolution
def price_response(state: Romance, seat: Seat, kind: ResponseKind) -> int:
    """Return the dice that `seat` would earn by giving this kind of Response now.

    It also prices the options of a prompt, so it may be called for a Response that is never given.
    """
    repeated = any(each.seat == seat and each.kind is kind for each in state.scene.responses)
    return 1 if kind is ResponseKind.OWN and repeated and state.three_players else _DICE[kind]


@resolution
def award_points(state: Romance, seat: Seat, level: int | None) -> int:
    """Return the points that `seat` gains for winning this turn. A Suitor's turn has no `level`."""
    if level is not None:
        return level
    return 1 if state.three_players else state.round_of(state.turn)


HOOKS: list[Callable[..., object]] = [compare_pools, price_response, award_points]
