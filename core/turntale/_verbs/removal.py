"""Taking back one earlier move, if every later move means the same without it.

Play since then is made again twice, side by side: as it stands, and as it would. The two have to
agree on each move. A refusal is read by whoever allowed the request too, so it quotes no secret.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest

from turntale._basics.errors import Fault, Refused
from turntale._engine.deadlines import after_jump
from turntale._engine.match import Match
from turntale._engine.prompt_ids import PromptIds
from turntale._engine.records import PLAY, SCRIPTED, Jump, Move, StoredEvent, move_of
from turntale._engine.replay import ReplayMismatch, question_answered, replay
from turntale._engine.rewind import at_stake, first_answers_revealed, reopened
from turntale._game.blame import guarded
from turntale._game.changes import FieldSet, Stepped, stored_change
from turntale._game.editables import entries_of
from turntale._game.paths import at, follow, lasting_path_to
from turntale._game.words import HANDLE
from turntale._history.state import SessionState, open_prompts
from turntale._present.log import LogReader
from turntale._present.status import cast_of
from turntale._verbs.cast import gives_a_taken_name
from turntale._verbs.draft import Draft
from turntale._verbs.sheets import range_of

_GOES_DIFFERENTLY = "it would have gone differently"


def remove(draft: Draft, jump: Jump) -> None:
    """Fill in where play stands after a removal, or refuse it."""
    state, target = draft.state, jump.moves[-1]
    played, leaves = at_stake(state.history.move(target), state.history.move)
    timeline = state.timeline()
    for later, other in reversed(timeline.removals_after(target).items()):
        if played.move in other.moves and later in timeline:
            raise _depended_on(state, later, target, f"it takes back move {played.move} again")
    if played.kind not in SCRIPTED:
        if played.seat not in state.attendance:
            message = f"Move {played.move} cannot come back, since its player's joining has gone."
            raise Refused(message, "depended_on")
        return
    if leaves and (revealed := first_answers_revealed(played)):
        message = f"Move {played.move} revealed sealed answers, and those go back only together."
        raise Refused(f"{message} Undo to move {min(revealed) - 1} instead.", "depended_on")

    as_is, changed = _Replay(state, jump.to), _Replay(state, jump.to)
    for move in state.history.line(timeline, jump.to + 1):
        counts = not timeline.has_removed(move.move)
        if move.move == played.move and not leaves:
            as_is.take(move, counts=False)
            if why := _why_it_differs(move, _Replay(state, move.move - 1), changed, played):
                message = f"Move {move.move} cannot come back, since an earlier move has gone"
                raise Refused(f"{message}{'' if move.secret else f': {why}'}.", "depended_on")
        elif move.move == played.move or not counts:
            as_is.take(move, counts)
            changed.take(move, counts=False)
        elif move.kind in PLAY and (why := _why_it_differs(move, as_is, changed, played)):
            raise _depended_on(state, move.move, target, "" if move.secret else why)
    _stand_as(draft, changed, as_is.match)
    draft.move.restarted |= played.starts_turn


class _Replay:
    """A match that makes the stored moves after some move again."""

    def __init__(self, now: SessionState, after: int) -> None:
        then = now.earlier(after)
        then.settings = now.settings  # It will need the seed of any later fork.
        if isinstance(then.match, Fault):
            raise then.match
        self.match, self.attendance = then.match, then.last.attendance
        self.gave_a_taken_name = False
        """Whether the last move gave a character the name of another player's."""
        self._onlooker = now.gate(None)

    def take(self, move: Move, counts: bool = True) -> list[StoredEvent]:
        """Make a move, or if it does not count, only use up its chance."""
        self.gave_a_taken_name = False
        if not counts or move.kind not in SCRIPTED:
            self.match.spend(move.events)
            return []
        cast = cast_of(self.match, move)
        try:
            events = replay(self.match, move)
        except ReplayMismatch:
            raise _no_longer_replays(move.move) from None
        self.gave_a_taken_name = gives_a_taken_name(
            move, cast, cast_of(self.match, move), self._onlooker
        )
        self._give_ids(move)
        if move.kind in ("join", "leave") and move.seat:
            self.attendance = self.attendance | {move.seat: move.kind == "join"}
        return events

    def _give_ids(self, move: Move) -> None:
        """A new question's id tells which move asked it. It is the stored one, if there is one."""
        asked = (each for each in move.open if move_of(each.id) == move.move)
        stored = {(each.seat, each.key, each.action): each.id for each in asked}
        for place, each in enumerate(self.match.questions, len(move.open) + 1):
            if not each.id and (not each.aside or each.prompt._answerable()):
                each.id = stored.get(
                    (each.seat, each.prompt.key, each.action), f"{move.move}.{place}"
                )


def _why_it_differs(move: Move, as_is: _Replay, changed: _Replay, played: Move) -> str:
    """Make a move in both, and if it does not mean the same, say why."""
    why = next(filter(None, _differences_beforehand(move, as_is.match, changed.match)), "")
    before = as_is.take(move)
    if why:
        return why
    try:
        events = zip(before, changed.take(move), strict=True)
    except Refused:
        return _GOES_DIFFERENTLY
    if changed.gave_a_taken_name and not as_is.gave_a_taken_name:
        return "two characters would have had one name"
    return "" if all(_tells_the_same(*pair, played) for pair in events) else _GOES_DIFFERENTLY


def _differences_beforehand(move: Move, as_is: Match, changed: Match) -> Iterator[str]:
    if move.seat in as_is.state.seats and move.seat not in changed.state.seats:
        yield "its player would not have been at the table"
    if move.kind in SCRIPTED and changed.turn is None:
        yield "the game would have been over"
    if move.kind == "leave" and len(changed.state.seats) <= changed.rules.book.game._fewest_players:
        yield "too few players would have been left"
    if move.kind == "answer" and _asked_in(as_is, move) != _asked_in(changed, move):
        yield "its question would not have been open"
    for stored in move.changes:
        change = stored_change(stored.name, stored.data)
        yield guarded(as_is.rules.book.game.id, _why_set_differs, change, move, as_is, changed)


def _asked_in(match: Match, answer: Move) -> int | None:
    question = question_answered(match, answer)
    return move_of(question.first_id) if question else None


def _why_set_differs(change: FieldSet, move: Move, as_is: Match, changed: Match) -> str:
    model, other = at(as_is.state, change.path), None
    with suppress(LookupError):
        other = at(changed.state, change.path)
    meant = follow(lasting_path_to(model, as_is.state), as_is.state, changed.state)
    if other is None or other is not meant:
        return "what it changed would not have been there"
    old, others_old = getattr(model, change.field), getattr(other, change.field)
    if type(change) is FieldSet and old != others_old:
        return "it wrote a whole new value over that change"
    if isinstance(change, Stepped) and old != others_old:
        for entry in entries_of(changed.view(move.seat)):
            is_it = entry.edit.model is other and entry.edit.field == change.field
            if is_it and change.new_value(other) not in range_of(entry, others_old or 0):
                return "its step would have gone off the end of the track"
    return ""


def _tells_the_same(one: StoredEvent, other: StoredEvent, played: Move) -> bool:
    """A line that is only told is all in its sentence. Any other has to name the same things.

    What `played` has renamed is the same thing under either name.
    """
    if one.name == "told" and HANDLE.sub("", one.text) != HANDLE.sub("", other.text):
        return False
    new_names = {each.id for each in played.words if played.kind == "set"}
    pairs = zip_longest(HANDLE.findall(one.text), HANDLE.findall(other.text))
    return all(was == now or {f"w{was}", f"w{now}"} & new_names for was, now in pairs)


def _stand_as(draft: Draft, changed: _Replay, as_is: Match) -> None:
    """A prompt keeps its id only if it is just as it was."""
    move, match, state = draft.move, changed.match, draft.state
    if match.mismatch and not match.halted:
        raise _no_longer_replays(state.last.move)
    asked = [(q.seat, q.action, q.prompt._info()) for q in match.questions]
    same = {
        (q.seat, q.action, q.prompt.key)
        for q in as_is.questions
        if (q.seat, q.action, q.prompt._info()) in asked
    }
    kept = [each for each in move.open if (each.seat, each.action, each.key) in same]
    ids = PromptIds(move.move, state.settings.players)
    prompts = reopened(ids, kept, open_prompts(match, move.move, move.open, draft.now))
    move.open = after_jump(move.open, prompts, draft.now)
    move.phase, move.turn = (match.turn.phase, match.turn.turn) if match.turn else ("", 0)
    move.attendance, move.secrets_of = changed.attendance, state.secrets_of()
    if (cast := cast_of(match, move)) != cast_of(as_is, state.last):
        move.cast, move.cast_at = cast, move.move


def _depended_on(state: SessionState, later: int, target: int, why: str) -> Refused:
    _, entry = next(iter(LogReader(state.history, later, later - 1, None, False)))
    message = f"Move {later} depends on move {target}{why and f': {why}'}."
    return Refused(f"{message} Take it back first. It reads: {entry.text}", "depended_on")


def _no_longer_replays(move: int) -> Refused:
    message = f"Move {move} no longer replays under the installed rules, so it cannot be checked."
    return Refused(f"{message} An ordinary undo still works.", "rules_changed")
