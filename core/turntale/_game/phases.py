"""The order of play, as a game declares it."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeAlias

from msgspec import Struct

from turntale._game.models import S, Seat
from turntale._game.table import Table

Script: TypeAlias = (
    Callable[[Table[S]], Awaitable[None]] | Callable[[Table[S], Seat], Awaitable[None]]
)


class Repeating(Struct, Generic[S], kw_only=True):
    """One round by default; `rounds` of them; or, with `until` alone, as many as it takes.

    `until` is checked before every turn, and `when` before every round. `setup` marks a step of
    setting the game up, before its story begins.
    """

    rounds: int | Callable[[S], int] | None = None
    until: Callable[[S], bool] | None = None
    when: Callable[[S], bool] | None = None
    setup: bool = False


class Phase(Repeating[S]):
    """A script, and how often it runs. Each run is a turn.

    With `each`, a round is a turn for each of those seats, and the script is given the seat.
    `name` is stored, and defaults to the script's own; `title` heads the turn in the story, with
    the turn's number in place of `{turn}`, and its round's in place of `{round}`.
    """

    script: Script[S]
    each: Sequence[Seat] | Callable[[S], Sequence[Seat]] | None = None
    name: str = ""
    title: str | Callable[[S, Seat], str] = ""

    def __post_init__(self) -> None:
        self.name = self.name or getattr(self.script, "__name__", "")


class Rounds(Repeating[S]):
    """Phases that repeat together. Their turns are counted as one run: "turn 4 of 9"."""

    phases: Sequence[Phase[S]]
