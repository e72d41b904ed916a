"""A house rule for FreePlayer: a Total that lands exactly on the Scope settles nothing."""

from freeplayer import Standing
from turntale import HouseRule, hookimpl


class PhotoFinish:
    @hookimpl
    def resolve_challenge(self, total: int, scope: int) -> Standing | None:
        """Only a Total one past the Scope fails. None leaves the other Totals to the game."""
        if total == scope:
            return Standing.UNDECIDED
        return Standing.FAILURE if total == scope + 1 else None


@hookimpl
def turntale_house_rule() -> HouseRule:
    return HouseRule(
        id="photo_finish",
        game="freeplayer",
        title="Land on the Scope and play on; one past it fails",
        hooks=PhotoFinish(),
    )
