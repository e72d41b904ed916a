"""What a move's sentence in the log is made from. Each verb words its own."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from turntale._engine.records import UNSEEN, Move
from turntale._game.prompts.base import Option
from turntale._game.prompts.labels import Labels, spelt
from turntale._game.words import player
from turntale._history.settings import TableSettings


class MoveAsSeen(Struct):
    """A move, for one viewer. Its sentence holds handles, and has yet to pass the gate."""

    move: Move
    settings: TableSettings
    shows_value: bool
    crossed: list[str]
    """What an undo was forced past, as far as the viewer saw."""

    def sentence(self) -> str:
        word = SENTENCES.get(self.move.kind)
        return word(self) if word else "A newer Turntale made this move."

    @property
    def who(self) -> str:
        move = self.move
        if move.seat is None:
            return "The table"
        if move.via == "setup":
            return f"For {player(move.seat)}, the setup"
        return player(move.seat) + "'s stand-in" * move.is_stand_ins

    @property
    def title(self) -> str:
        """A question of several lines that the move goes on to tell is named by its first."""
        move = self.move
        if not move.title:
            return move.key.replace("_", " ")
        first, more, _ = move.title.partition("\n")
        is_told = more and any(each.text == move.title and each.to is None for each in move.events)
        return f"“{first} …”" if is_told else f"“{move.title}”"

    @property
    def given(self) -> str:
        """How the sentence ends: with the move's value, or with why that is not shown."""
        move = self.move
        if not self.shows_value:
            return f" ({move.secret or 'private'})."
        fields = labelled_lines(move.labels or bare_labels(move.value, self.settings))
        return ": " + ("; ".join(fields) or "nothing")


SENTENCES: dict[str, Callable[[MoveAsSeen], str]] = {UNSEEN: lambda seen: "An unseen move."}
"""By kind of move."""


def whispered_to(move: Move, settings: TableSettings) -> list[str]:
    """Name those whom a move was whispered to, if it was."""
    audience = move.words[0].to if move.kind == "talk" and move.words and not move.key else None
    listeners = (audience or ())[1:]  # The first is whoever spoke.
    return [settings.player_before(each.partition("@")[0], move.move) for each in listeners]


def channel_of(move: Move) -> str:
    """Return the title of the channel that a move was said in, if it was."""
    return move.title if move.kind == "talk" else ""


def bare_labels(value: Any, settings: TableSettings) -> Labels:
    """Label an answer of which only the keys and ids are known."""
    seats = [Option(seat, player(seat)) for seat in settings.players]
    given = value.items() if isinstance(value, dict) else [("", value)]
    return [(k.replace("_", " ").capitalize(), spelt(seats, v)) for k, v in given if v is not None]


def labelled_lines(labels: Labels) -> list[str]:
    return [
        f"{title}{'' if title.endswith(('?', ':', '.')) else ':'} {text}" if title else text
        for title, text in labels
    ]
