"""The arithmetic of the game. A house rule can override or wrap each of these hooks."""

from collections.abc import Callable
from enum import StrEnum

from freeplayer.story import HIGHEST_BID, Bids, Pattern, Side, Tactic
from turntale import Model, resolution


class ContestResult(Model):
    """The new running Total, and who has Momentum."""

    total: int
    momentum: Side


class Standing(StrEnum):
    """Where a Challenge stands after a Contest."""

    SUCCESS = "success"
    FAILURE = "failure"
    UNDECIDED = "undecided"


@resolution
def resolve_contest(total: int, bids: Bids) -> ContestResult:
    """Add both bids to the running Total. An odd one gives the Challenger Momentum."""
    total += bids.challenger + bids.host
    return ContestResult(total=total, momentum=Side.CHALLENGER if total % 2 else Side.HOST)


@resolution
def resolve_challenge(total: int, scope: int) -> Standing:
    """A Total above the Scope succeeds, and one that equals it fails."""
    if total < scope:
        return Standing.UNDECIDED
    return Standing.SUCCESS if total > scope else Standing.FAILURE


@resolution
def season_move(total: int, scope: int) -> int:
    """Count the steps that a success moves the Season."""
    return total - scope


@resolution
def pattern_bid(pattern: Pattern, previous: Bids | None) -> int:
    """Bid for the Host. `previous` is None in the first Contest under the pattern."""
    if previous is None:
        return pattern.start
    if pattern.tactic is Tactic.MATCH:
        return previous.challenger
    return min(previous.host + 1, HIGHEST_BID)


HOOKS: list[Callable[..., object]] = [resolve_contest, resolve_challenge, season_move, pattern_bid]
