"""Counters and lists that players change in place."""

from collections.abc import Sequence

from turntale._game.models import Model, Seat
from turntale._game.views import Editable, Item, Items, Track
from turntale._game.words import Words

_LOWEST = -1_000_000


class Counter(Model):
    """A number for the state. With a `size` it is a clock of so many segments, and else a tally."""

    title: str
    value: int = 0
    size: int = 0

    def block(self, by: Sequence[Seat] | None = None) -> Track:
        """Show it in a view, for the seats `by` or anyone to change."""
        track = Track(self.title, self.value, self.size, edit=Editable(self, "value", by))
        if not self.size:
            track.tally, track.min = True, _LOWEST
        return track


class Entries(Model):
    """A list of texts for the state."""

    title: str
    texts: list[Words] = []

    def block(self, by: Sequence[Seat] | None = None) -> Items:
        """Show it in a view, for the seats `by` or anyone to change."""
        return Items(self.title, [*map(Item, self.texts)], Editable(self, "texts", by))
