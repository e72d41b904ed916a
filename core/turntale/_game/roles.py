"""What a seat's part in the game lets it say, and to whom."""

from collections.abc import Callable, Iterable
from typing import Generic, Literal, TypeAlias, get_args

from msgspec import Struct

from turntale._game.models import S, Seat

Right: TypeAlias = Literal["narrate", "talk", "whisper", "consent"]


class Rights(Struct, kw_only=True, frozen=True):
    """What a seat may do besides playing. `why` tells its player why something is barred.

    Pausing, striking, and drawing a line or a veil are open to everyone, always.
    """

    narrate: bool = True
    talk: bool = True
    whisper: bool = True
    consent: bool = True
    """Whether it may allow or decline another player's request."""
    why: str = ""

    @property
    def _barred(self) -> list[Right]:
        return [right for right in get_args(Right) if not getattr(self, right)]


def barred_in_words(rights: Rights) -> str:
    *others, last = ("give consent" if each == "consent" else each for each in rights._barred)
    listed = f"{', '.join(others)} or {last}" if others else last
    return f"You cannot {listed} just now. {rights.why}".strip()


class Channel(Struct, Generic[S]):
    """Talk among the seats that `seats` gives at the time. Nobody else can tell who spoke."""

    id: str
    title: str
    seats: Callable[[S], Iterable[Seat]]

    def _members(self, state: S) -> list[Seat]:
        chosen = set(self.seats(state))
        return [seat for seat in state.seats if seat in chosen]
