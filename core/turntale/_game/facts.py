"""The core's own events. They change no game's state."""

from typing import Any

from turntale._basics.dice import as_shown, spelt_face
from turntale._game.models import Event, Seat
from turntale._game.words import player


class Fact(Event[Any]):
    """An event that the core records, in every game."""


class TurnStarted(Fact, name="turn_started"):
    """All that the scheduler needs to find the turn after this one."""

    phase: str
    turn: int
    """Counted from 1 within the phase, or within its `Rounds`."""
    seat: Seat | None
    of: int | None
    """The number of such turns, where that is known in advance."""
    serial: int
    """Counted from 1 over the whole game. Chance derives from it."""
    at: tuple[int, int, int, int]
    """From 0: which phase, which round of its group, which of its own, and which seat."""


class GameEnded(Fact, name="game_ended", mechanic=True):
    def tell(self, state: object) -> str:
        return "The game is over."


class Rolled(Fact, name="rolled", mechanic=True, omit_defaults=True):
    seat: Seat
    faces: list[int]
    sides: int
    manual: bool
    chance: str
    """Which use of chance this was: the turn's serial, the stream, and the count within it."""
    fate: bool = False
    result: str = ""
    """On the last roll of a notation, what it all comes to: "2d6+1 = 8"."""

    @property
    def shown(self) -> list[int]:
        return as_shown(self.faces, self.fate)

    def tell(self, state: object) -> str:
        return self._sentence(player(self.seat), " by hand" * self.manual)

    def made_up_by(self, who: str) -> str:
        """Word a manual roll whose faces were given by no player."""
        return self._sentence(who, f" for {player(self.seat)}")

    def _sentence(self, who: str, how: str) -> str:
        faces = " ".join(spelt_face(face, self.fate) for face in self.shown) or "no dice"
        return f"{who} rolls {faces}{how}{self.result and f': {self.result}'}."


class Drew(Fact, name="drew", mechanic=True):
    """A draw or a shuffle: `picks` are places in a sequence of `size` things."""

    picks: list[int]
    size: int
    chance: str
    what: str = ""
    """A digest of the things that were picked. It is keyed by the seed, so it confirms no guess."""

    def tell(self, state: object) -> str:
        return f"Drew {len(self.picks)} of {self.size} at random."


class AnswersRevealed(Fact, name="answers_revealed", mechanic=True):
    answers: dict[Seat, Any]
    moves: list[int]

    def tell(self, state: object) -> str:
        return "The sealed answers are revealed."


class WordsRevealed(Fact, name="words_revealed", mechanic=True):
    words: list[str]
    to: tuple[Seat, ...] | None

    def tell(self, state: object) -> str:
        whom = "everyone" if self.to is None else " and ".join(map(player, self.to))
        return f"A secret is shown to {whom}."


class Told(Fact, name="told", omit_defaults=True):
    """The event that `Table.tell` records. Its sentence is no part of it, so that can change."""

    under: list[str] = []
    """The ids of the texts that the story puts it under."""
