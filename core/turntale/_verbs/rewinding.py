"""Going back: undo, redo and restart."""

from collections.abc import Iterator
from typing import Annotated, Self, TypeAlias

from msgspec.structs import replace

from turntale._engine.deadlines import after_jump
from turntale._engine.records import Jump, Move, Standing
from turntale._engine.rewind import named_moves, plan_redo, plan_undo, redoable, reopened
from turntale._history.consent import ConsentRequest
from turntale._history.log import History, no_such_move
from turntale._history.state import SessionState
from turntale._present.sentences import MoveAsSeen
from turntale._verbs.base import SeatRequest, unless_none
from turntale._verbs.draft import Draft
from turntale._verbs.fields import flag, option

Expect: TypeAlias = Annotated[
    int | None, option("MOVE", "Refuse unless this is still the newest move.")
]


class _Rewind(SeatRequest, kw_only=True):
    _standing = Standing.INTERRUPTS
    _for_assistants = _expects_newest = True

    def _wanted(self, asked: ConsentRequest, is_own: bool) -> str:
        count = len(asked.moves)
        return self._asks_to.format(moves="a move" if count == 1 else f"{count} moves")


class Undo(_Rewind, kw_only=True):
    """Take back the last move, or several.

    The moves can be anyone's. A seat needs consent, unless it takes back only its own last move.
    """

    to: Annotated[int | None, option("MOVE", "Take back all after this move.")] = None
    force: Annotated[bool, flag("Even past a roll or a reveal.", owner_only=True)] = False
    expect: Expect = None

    _group = "Go back"
    _asks_to = "take back {moves}"

    def _with_consent(self) -> Self:
        """Consent is what forces an undo past a roll."""
        return replace(self, force=True)

    def _draft(self, draft: Draft) -> None:
        _check(draft, self)
        state, (_, ahead) = draft.state, newest_play_and_redo(draft.state)
        play = state.history.play_backwards(state.timeline())
        _jump(draft, plan_undo(play, self.to, self.force, ahead, state.settings.seeded))

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        forced = f", forcing past {', '.join(seen.crossed)}" if seen.crossed else ""
        return f"{seen.who} takes back {_jumped(seen.move)}{forced}."


class Redo(_Rewind, kw_only=True):
    """Bring back what the last undo took."""

    to: Annotated[int | None, option("MOVE", "Bring back all up to this move.")] = None
    expect: Expect = None

    _group = "Go back"
    _asks_to = "bring back {moves}"

    def _draft(self, draft: Draft) -> None:
        _check(draft, self)
        history, (tip, ahead) = draft.state.history, newest_play_and_redo(draft.state)
        _jump(draft, plan_redo(_undos(history, ahead), tip, self.to, history.move))

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        return f"{seen.who} brings back {_jumped(seen.move)}."


class Restart(SeatRequest, kw_only=True):
    """Begin the current turn afresh, or skip it. What it has recorded stays."""

    skip: Annotated[bool, flag("Go on to the next turn instead.")] = False
    expect: Expect = None

    _group = "Go back"
    _standing = Standing.BY_THE_RULES
    _for_assistants = _expects_newest = True
    _asks_to = "begin this turn afresh"

    def _wanted(self, asked: ConsentRequest, is_own: bool) -> str:
        return "skip this turn" if self.skip else self._asks_to

    def _arguments(self) -> tuple[object, ...]:
        return self.as_, self.skip, *unless_none(self.expect)

    def _draft(self, draft: Draft) -> None:
        draft.made_by(self.as_, self.expect)
        match = draft.match_in_play(mismatch_ok=True)
        draft.move.value, draft.played = self.skip, True
        draft.record_result(match, match.restart(draft.move.move, self.skip))

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        return f"{seen.who} {'skips' if seen.move.value else 'restarts'} the turn."


def _check(draft: Draft, request: Undo | Redo) -> None:
    head = draft.state.last.move
    draft.made_by(request.as_, request.expect)
    if request.to is not None and not 1 <= request.to <= head:
        raise no_such_move(request.to, head)
    draft.match(mismatch_ok=True)


def newest_play_and_redo(state: SessionState) -> tuple[int, int | None]:
    """Return the newest move of play, and the undo that a redo would reverse."""
    tip = next(state.history.play_backwards(state.timeline())).move
    return tip, redoable(state.history.last_jump(state.last.move), tip)


def _undos(history: History, ahead: int | None) -> Iterator[Move]:
    while ahead:
        move = history.move(ahead)
        yield move
        ahead = move.jump.ahead if move.jump else None


def _jump(draft: Draft, jump: Jump) -> None:
    """Have play stand as it did after the move that is jumped to."""
    move, target = draft.move, draft.state.history.move(jump.to)
    move.jump = jump
    move.phase, move.turn = target.phase, target.turn
    move.open = after_jump(move.open, reopened(move.move, move.open, target.open), draft.now)
    move.attendance, move.late = target.attendance, target.late
    move.secrets_of = target.secrets_of


def _jumped(move: Move) -> str:
    return named_moves(move.jump.moves if move.jump else [])
