"""Which pool of dice is the best, and why."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from shooting_moon.sheet import Compare
from turntale import Seat

Pools: TypeAlias = Mapping[Seat, Sequence[int]]

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
HOW_TO_WIN = {
    Compare.COUNT: "the highest die, and then by having more of that face",
    Compare.HIGHEST: "the highest die alone",
    Compare.SORTED: "the highest die, then the next highest, and so on",
}


def successes(faces: Sequence[int]) -> int:
    return sum(face >= 5 for face in faces)


def most_successes(pools: Pools) -> list[Seat]:
    most = max(map(successes, pools.values()))
    return [seat for seat, faces in pools.items() if successes(faces) == most]


def leaders(pools: Pools, rule: Compare) -> list[Seat]:
    """Return the seat with the best pool, or all those that tie for it."""
    ranks = {seat: _rank(faces, rule) for seat, faces in pools.items()}
    best = max(ranks.values())
    return [seat for seat, rank in ranks.items() if rank == best]


def explain(pools: Pools, rule: Compare) -> str:
    """Say what parts the two best pools, or what they share: "two sixes beat one"."""
    best, second = sorted((_rank(faces, rule) for faces in pools.values()), reverse=True)[:2]
    if not second:
        return "any die beats none" if best else "nobody has a die to roll"
    if best[0] != second[0]:
        return f"a {_spell(best[0])} beats a {_spell(second[0])}"
    match rule:
        case Compare.HIGHEST:
            return f"each has a {_spell(best[0])} on top"
        case Compare.COUNT if best == second:
            return f"{_dice(*best)} each"
        case Compare.COUNT:
            return f"{_dice(*best)} beat {_spell(second[1])}"
        case Compare.SORTED:
            return _down_the_pools(best, second)


def _rank(faces: Sequence[int], rule: Compare) -> tuple[int, ...]:
    """Reduce a pool to what counts under the rule. The better pool has the greater rank."""
    if not faces:
        return ()
    top = max(faces)
    match rule:
        case Compare.COUNT:
            return top, faces.count(top)
        case Compare.HIGHEST:
            return (top,)
        case Compare.SORTED:
            return tuple(sorted(faces, reverse=True))


def _down_the_pools(best: Sequence[int], second: Sequence[int]) -> str:
    for high, low in zip(best, second, strict=False):
        if high != low:
            return f"the top dice match, and then a {_spell(high)} beats a {_spell(low)}"
    if best == second:
        return "the pools match die for die"
    return f"the dice match until a leftover {_spell(best[len(second)])} beats none"


def _dice(face: int, count: int) -> str:
    if count == 1:
        return f"a single {_spell(face)}"
    return f"{_spell(count)} {_spell(face)}{'es' if face == 6 else 's'}"


def _spell(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else str(number)
