"""Going back: undo, redo and restart."""

from collections.abc import Iterator
from typing import Annotated, Self, TypeAlias

from msgspec.structs import replace

from turntale._basics.errors import Refused
from turntale._basics.matching import is_blank
from turntale._engine.deadlines import after_jump
from turntale._engine.prompt_ids import PromptIds
from turntale._engine.records import Jump, Move, Standing
from turntale._engine.rewind import (
    check_forced,
    named_moves,
    plan_redo,
    plan_removal,
    plan_undo,
    redoable,
    reopened,
)
from turntale._game.words import checked
from turntale._history.consent import ConsentRequest
from turntale._history.log import History, existing_move
from turntale._history.state import SessionState
from turntale._present.sentences import MoveAsSeen
from turntale._verbs.base import SeatRequest, declare_kind, unless_none
from turntale._verbs.draft import Draft
from turntale._verbs.fields import flag, option
from turntale._verbs.removal import remove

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
    """Take back the last move, or several, or only one from earlier on.

    The moves can be anyone's. A seat needs consent, unless it takes back only its own last move.
    """

    to: Annotated[int | None, option("MOVE", "Take back all after this move.")] = None
    force: Annotated[bool, flag("Even past a roll or a reveal.", owner_only=True)] = False
    expect: Expect = None
    only: Annotated[int | None, option("MOVE", "Take back this move, and keep the rest.")] = None
    reason: Annotated[str | None, option("TEXT", "Say why, for the log.", prose=True)] = None

    _group = "Go back"
    _asks_to = "take back {moves}"

    def _kind(self) -> str:
        return "undo" if self.only is None else "undo_only"

    def _arguments(self) -> tuple[object, ...]:
        gained = () if self.only is None and not self.reason else (self.only, self.reason)
        return self.as_, self.to, self.force, self.expect, *gained

    def _with_consent(self) -> Self:
        """Consent is what forces an undo past a roll."""
        return replace(self, force=True)

    def _wanted(self, asked: ConsentRequest, is_own: bool) -> str:
        if self.only is None:
            return super()._wanted(asked, is_own)
        return f"take back move {self.only} alone"

    def _rehearse(self, draft: Draft) -> None:
        """Whether a later move depends on one can turn on a secret, so that waits for consent."""
        _check(draft, self, self.to if self.only is None else self.only)
        state, timeline = draft.state, draft.state.timeline()
        if self.only is None:
            play = state.history.play_backwards(timeline, with_removed=True)
            _, ahead = newest_play_and_redo(state)
            _jump(draft, plan_undo(play, self.to, ahead, state.history.move, state.settings.seeded))
        elif self.to is None:
            removal = plan_removal(timeline, self.only, state.history.move, state.settings.seeded)
            _set_jump(draft, removal)
        else:
            raise Refused("Give the move to go back to, or the only one to go.", "wrong_usage")
        if self.reason and not is_blank(self.reason):
            draft.check_right("talk")
            draft.move.value = draft.keep(checked(self.reason, title="The reason"))

    def _draft(self, draft: Draft) -> None:
        self._rehearse(draft)
        jump = draft.move.jump
        assert jump is not None
        if jump.only:
            remove(draft, jump)
        check_forced(jump, self.force)

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        move = seen.move
        what = f"move {move.removes} alone" if move.removes else _jumped(move)
        forced = f", forcing past {', '.join(seen.crossed)}" if seen.crossed else ""
        return f"{seen.who} takes back {what}{forced}." + f" Why: {move.value}" * bool(move.words)


declare_kind("undo_only", Standing.INTERRUPTS | Standing.UNDOABLE, Undo._sentence)


class Redo(_Rewind, kw_only=True):
    """Bring back what the last undo took."""

    to: Annotated[int | None, option("MOVE", "Bring back all up to this move.")] = None
    expect: Expect = None

    _group = "Go back"
    _asks_to = "bring back {moves}"

    def _draft(self, draft: Draft) -> None:
        _check(draft, self, self.to)
        history, (tip, ahead) = draft.state.history, newest_play_and_redo(draft.state)
        if not ahead and (removed := history.move(tip).removes):
            message = f"There is nothing to redo. To bring move {removed} back, undo move {tip}."
            raise Refused(message, "nothing_to_redo")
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


def _check(draft: Draft, request: Undo | Redo, named: int | None) -> None:
    draft.made_by(request.as_, request.expect)
    existing_move(named, draft.state.last.move)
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


def _set_jump(draft: Draft, jump: Jump) -> None:
    """Whoever takes back an unseen move is not named, since it is most likely their own."""
    move, moves = draft.move, map(draft.state.history.move, jump.moves)
    move.jump = jump
    if move.seat and draft.state.has_hidden_roles and any(m.seen_by is not None for m in moves):
        move.seen_by = (move.seat,)


def _jump(draft: Draft, jump: Jump) -> None:
    """Have play stand as it did after the move that is jumped to."""
    move, target = draft.move, draft.state.history.move(jump.to)
    _set_jump(draft, jump)
    draft.stand_as_after(target)
    ids = PromptIds(move.move, draft.state.settings.players)
    move.open = after_jump(move.open, reopened(ids, move.open, target.open), draft.now)


def _jumped(move: Move) -> str:
    return named_moves(move.jump.moves if move.jump else [])
