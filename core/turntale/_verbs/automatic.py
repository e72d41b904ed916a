"""Carrying a request out, and the moves that the table then makes by itself.

Those are each yes that is taken as given, the stand-in's moves, timeouts and reminders.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Annotated

from turntale._basics.errors import Fault, Refused
from turntale._engine.match import Match
from turntale._engine.records import Standing, move_of
from turntale._game.models import Seat
from turntale._game.words import player
from turntale._history.state import SessionState
from turntale._present.sentences import MoveAsSeen
from turntale._verbs import play, timeouts
from turntale._verbs.base import Request, declare_kind
from turntale._verbs.fields import flag
from turntale._verbs.stand_in import StandIn
from turntale._verbs.writer import MoveWriter

_BOT_BURST = 100
"""The stand-in makes so many moves in a row, and leaves any more to the next `tick`."""


class Tick(Request, kw_only=True):
    """Make the timeouts that are due, or end a time limit early."""

    early: Annotated[bool, flag("End the nearest time limit now.", owner_only=True)] = False

    _group = "Come and go"
    _standing = None

    def _check_allowed(self, state: SessionState, seat: Seat | None) -> None:
        if self.early and seat is not None:
            raise Refused("Only the owner can end a time limit early.", "not_allowed")

    def _make(self, writer: MoveWriter) -> int:
        if not self.early:
            return (tick(writer) or [writer.state().last.move])[-1]
        end_early = partial(timeouts.time_out, early=True)
        return writer.make("timeout", end_early, self.request, self._arguments())


def _timed_out(seen: MoveAsSeen) -> str:
    return f"Time is up for {late}." if (late := _named(seen.move.value)) else "Time is up."


def _reminded(seen: MoveAsSeen) -> str:
    return f"The table is still waiting for {_named(seen.move.value)}."


def _named(seats: object) -> str:
    return " and ".join(map(player, map(str, seats))) if isinstance(seats, list) else ""


declare_kind("timeout", Standing.BY_THE_RULES, _timed_out)
declare_kind("remind", Standing.ASIDE, _reminded)


def carry_out(writer: MoveWriter, request: Request) -> int:
    """Make the move that a request asks for, with nobody's consent, and return its number."""
    return follow(writer, request._addressed(writer)._make(writer))


def follow(writer: MoveWriter, move: int) -> int:
    """Make the moves that follow at once from `move`, and return that. `tick` reports a failure."""
    if not writer.leaves_nothing_to_do(move):
        with suppress(Refused, Fault):
            if writer.newest().last.kind != "restart":  # A yes is presumed of a proposal only.
                _presume(writer, move)
            _bot_moves(writer)
    return move


def tick(writer: MoveWriter) -> list[int]:
    """Make the timeouts, the stand-in's moves and the reminders that are due, and return them."""
    writer.state()
    if made := writer.time_out():
        _presume(writer, made[0])
    made += _bot_moves(writer)
    with suppress(Refused):  # Another process was quicker.
        while any(
            0 < at <= writer.context.clock() for at in writer.newest().last.reminders.values()
        ):
            made.append(writer.make("remind", timeouts.remind))
    return made


def play_on(writer: MoveWriter, seats: Sequence[str] | None) -> int:
    _presume(writer, move := StandIn(writer).play(seats))
    return move


def _presume(writer: MoveWriter, move: int) -> None:
    """Follow a move with each yes that it takes for granted. If one fails, its seat is asked."""
    with suppress(Refused, Fault):
        while isinstance(match := writer.newest().match, Match):
            # One that an undo has opened again was objected to.
            due = [q.id for q in match.questions if q.presumed and not q.id_before_undo]
            if not due or move_of(due[0]) < move:
                break
            writer.make("answer", partial(play.presume, prompt=due[0]))


def _bot_moves(writer: MoveWriter) -> list[int]:
    made: list[int] = []
    with suppress(Refused):  # Another process was quicker, or the session cannot be played.
        while 0 < writer.newest().last.bot_due <= writer.context.clock() and len(made) < _BOT_BURST:
            made.append(StandIn(writer).play_if_due())
            _presume(writer, made[-1])
    return made
