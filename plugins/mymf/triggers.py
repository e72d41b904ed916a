"""What brings on the Final Conflict, and how near it is."""

from collections import Counter
from typing import NamedTuple

from mymf.names import name
from mymf.pieces import EVERYONE, KINGS, PIECES, Kind
from mymf.state import War


class Progress(NamedTuple):
    """How near one trigger is to being met."""

    trigger: str
    title: str
    have: int
    need: int


def progress(war: War) -> list[Progress]:
    """Measure every trigger, in the order in which they are named."""
    gone = Counter(PIECES[piece].kind for piece in war.removed)
    rooks, bishops, queens = gone[Kind.ROOK], gone[Kind.BISHOP], gone[Kind.QUEEN]
    one_of_each = min(rooks, 1) + min(bishops, 1) + min(queens, 1)
    return [
        Progress("rook_bishop_queen", "A rook, a bishop and a queen gone", one_of_each, 3),
        Progress("all_rooks", "All rooks gone", rooks, 4),
        Progress("all_bishops", "All bishops gone", bishops, 4),
        Progress("queens_and_bishop", "Both queens and a bishop gone", queens + min(bishops, 1), 3),
        *(_reversals(war, king) for king in KINGS.values() if war.truths_of(king)),
        Progress("agreed", "All three call for it", len(war.calling_for_the_end), len(EVERYONE)),
    ]


def _reversals(war: War, king: str) -> Progress:
    truths = war.truths_of(king).values()
    title = f"Every Truth of {name(war, king)} reversed"
    return Progress("truths_reversed", title, sum(truth.reversed for truth in truths), len(truths))


def trigger_title(war: War) -> str:
    """Name the trigger that was met. One from a house rule goes by its id."""
    measured = [each for each in progress(war) if each.trigger == war.trigger]
    if not measured:
        return war.trigger.replace("_", " ").capitalize()
    return min(measured, key=lambda each: each.need - each.have).title
