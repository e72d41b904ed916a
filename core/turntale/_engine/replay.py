"""From stored moves back to a match.

State is the fold of stored events, and no script runs for that. Only the current turn is run
again, to put its script back where it was, and what it records must equal what was stored.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import merge
from itertools import zip_longest
from typing import Any, NamedTuple

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from turntale._basics.errors import Fault, Refused
from turntale._engine.codec import FACTS, Codec, UnknownEvent
from turntale._engine.match import Match
from turntale._engine.records import (
    KINDS,
    SCRIPTED,
    Move,
    Opening,
    Snapshot,
    StoredEvent,
    decode_move,
)
from turntale._engine.rulebook import Rules
from turntale._engine.stretches import Stretch, unpacked
from turntale._game.asking import Question
from turntale._game.blame import guarded
from turntale._game.changes import stored_change
from turntale._game.facts import TurnStarted
from turntale._game.models import State


class ReplayMismatch(Exception):
    """The rules no longer do what a stored move says that they did."""

    def __init__(self, move: int, why: str) -> None:
        super().__init__(f"at move {move}, {why}")
        self.move = move


class StoredPlay(NamedTuple):
    """The stored moves of a timeline, from a given move on."""

    bodies: Callable[..., Iterable[bytes]]
    """Streams those that count, to the end or to a given last move."""
    removed: Callable[[int], Iterable[Move]]


class _BareEvent(Struct, gc=False):
    name: str
    data: Raw
    version: int = 1


class _BareMove(Struct, gc=False):
    """Only the fields that a fold needs. It is quicker to decode than a whole `Move`."""

    move: int
    kind: str
    events: list[_BareEvent] = []


_decode_bare = msgspec.json.Decoder(_BareMove).decode
_MARKERS = ("turn_started", "game_ended")


def opening_match(rules: Rules, opening: Opening, seed_at: Callable[[int], bytes]) -> Match:
    """Return the match as it is before its first move."""
    state = guarded(opening.game, rules.opening_state, opening)
    return Match(rules, state, seed_at, opening)


def rebuild(
    rules: Rules,
    opening: Opening,
    seed_at: Callable[[int], bytes],
    play: StoredPlay,
    snapshot: Snapshot | None,
    before_move: Callable[[Match, int], object] | None = None,
) -> Match:
    """Return the match at the end of a timeline.

    Raises `Fault` if the events cannot be folded. If only the last turn fails to replay, the
    match has the right state, and says in `mismatch` what went wrong. `before_move` is told of each
    later move of that turn, before it is replayed.
    """
    codec, game, bodies_from = rules.book.codec, rules.book.game.id, play.bodies
    snapshot, stretches = unpacked(snapshot) if snapshot else (None, [])
    if stretches and any(map(_leaves_turn, bodies_from(stretches[-1].to + 1))):
        snapshot, stretches = Snapshot(stretches[-1].to + 1, 0, bytes(stretches[-1].state)), []

    def needed(first: int) -> Iterator[bytes]:
        for stretch in stretches:
            yield from bodies_from(first, stretch.after)
            first = stretch.to + 1
        yield from bodies_from(first)

    def at_turn_start() -> tuple[Match, list[Move], int]:
        if snapshot:
            state, first, skip = rules.load_state(snapshot.state), snapshot.move, snapshot.event
        else:
            state, first, skip = rules.opening_state(opening), 1, 0
        turn, start = _fold_to_last_turn(codec, state, needed(first), skip)
        match = Match(rules, state, seed_at, opening)
        moves = [decode_move(body) for body in turn]
        match.last_rules = moves[-1].rules
        return match, moves, start

    def fits(turn: TurnStarted) -> bool:
        """Say whether a phase replays the turn, and leaves the same prompts open."""
        trial, moves, start = guarded(game, at_turn_start)
        try:
            _replay_turn(trial, turn, moves, start, removed)
        except ReplayMismatch:
            return False
        stored = {(each.seat, each.key) for each in moves[-1].open if not each.aside}
        return stored == {(q.seat, q.prompt.key) for q in trial.questions if not q.aside}

    match, moves, start = guarded(game, at_turn_start)
    marker, removed = moves[0].events[start], list(play.removed(moves[0].move))
    here = Snapshot(moves[0].move, start, guarded(game, codec.dump_state, match.state))
    if marker.name == "game_ended":
        match.snapshot = here
        match.end_at(here.move, stretches)
        return match
    turn = msgspec.json.decode(marker.data, type=TurnStarted)
    if not rules.book.scheduler.has(turn.phase):
        candidates = list(_possible_new_turns(rules, turn, bodies_from(1)))
        turn = next(filter(fits, candidates), candidates[0])
    try:
        _replay_turn(match, turn, moves, start, removed, stretches, before_move)
    except ReplayMismatch as mismatch:
        match, moves, start = guarded(game, at_turn_start)
        events = [(move.move, event) for move in moves for event in move.events][start:]
        guarded(game, _apply, codec, match.state, events)
        match.turn, match.mismatch, match.mismatch_cause = turn, str(mismatch), mismatch
    match.title, match.snapshot = marker.text, here
    return match


def _possible_new_turns(
    rules: Rules, turn: TurnStarted, bodies: Iterable[bytes]
) -> Iterator[TurnStarted]:
    """Yield a turn whose phase is gone under each name that it may now have, likeliest first."""
    scheduler = rules.book.scheduler
    shapes = (move.rules_shape for move in map(decode_move, bodies) if move.rules_shape)
    old = [each.phases for each in shapes if turn.phase in each.phases]
    names = scheduler.possible_new_names(turn.phase, old[-1]) if old else []
    if not names:  # 1.0.0 did not store its rules' shape, so go by the phase's position.
        names = [scheduler.phase_of(turn).name, *(phase.name for phase in scheduler.phases)]
    for name in names:
        is_old = bool(old) and name in old[-1]
        yield replace(turn, phase=name, at=(0, turn.at[1], 0, 0) if is_old else turn.at)


def unknown_kind(kind: str) -> Fault:
    message = f"It has a move of the kind {kind!r}, from a newer Turntale. Upgrade to play on."
    return Fault(message, "newer_format")


def _leaves_turn(body: bytes) -> bool:
    return any(event.name in _MARKERS for event in _decode_bare(body).events)


def _fold_to_last_turn(
    codec: Codec, state: State, bodies: Iterable[bytes], skip: int
) -> tuple[list[bytes], int]:
    """Apply all events before the last turn. Return that turn's moves, and where it starts."""
    turn: list[bytes] = []
    held: list[tuple[int, _BareEvent]] = []
    start = skip
    for body in bodies:
        move = _decode_bare(body)
        if move.kind not in SCRIPTED:
            if move.kind not in KINDS:
                raise unknown_kind(move.kind)
            continue
        events = move.events
        for index in range(skip, len(events)):
            event = events[index]
            if event.name not in FACTS:
                held.append((move.move, event))
            elif event.name in _MARKERS:
                _apply(codec, state, held)
                turn, held, start = [], [], index
        turn.append(body)
        skip = 0
    return turn, start


def _apply(
    codec: Codec, state: State, events: Iterable[tuple[int, _BareEvent | StoredEvent]]
) -> None:
    """Each event comes with the number of its move."""
    for move, stored in events:
        try:
            event = codec.load(stored.name, stored.version, stored.data)
        except (msgspec.ValidationError, UnknownEvent):
            raise codec.misfit(stored.name, stored.version, stored.data, move) from None
        event.apply(state)


def _replay_turn(
    match: Match,
    turn: TurnStarted,
    moves: Sequence[Move],
    start: int,
    removed: Sequence[Move],
    stretches: Sequence[Stretch] = (),
    before_move: Callable[[Match, int], object] | None = None,
) -> None:
    first, following = moves[0], {each.after: each for each in stretches}
    gone = {each.move for each in removed}
    for move in merge(moves, removed, key=lambda each: each.move) if gone else moves:
        if move.move in gone:
            match.spend(move.events)
        elif move is first:
            _expect(match, replace(first, events=first.events[start + 1 :]), match.resume, turn)
        else:
            if before_move:
                before_move(match, move.move)
            replay(match, move)
        stretch = following.get(move.move)
        if stretch and not guarded(match.rules.book.game.id, match.pass_over, stretch):
            raise ReplayMismatch(stretch.to, "a script holds a part of the state that has changed")


def question_answered(match: Match, move: Move) -> Question | None:
    """Find the open question that a stored answer is to."""
    wanted = move.seat, move.key, move.action
    return next((q for q in match.questions if (q.seat, q.prompt.key, q.action) == wanted), None)


def replay(match: Match, move: Move) -> list[StoredEvent]:
    """Make a stored move again. Raises `ReplayMismatch` unless the same events follow."""
    seat = move.seat or ""
    if match.mismatch and move.kind != "restart":
        raise ReplayMismatch(move.move, "its turn no longer replays")
    try:
        if move.kind != "answer":
            return _expect(match, move, remake, match, move)
        if question := question_answered(match, move):
            return _expect(match, move, match.answer, question, move.value)
        why = f"{seat} answered {move.key!r}, which the rules do not ask there"
        raise ReplayMismatch(move.move, why)
    except ReplayMismatch as mismatch:
        # Any reason could give away whose move it was, or which action.
        if move.seen_by is not None:
            raise ReplayMismatch(move.move, "what happened unseen has changed") from mismatch
        if move.kind == "act" and move.secret:
            why = f"{seat} took a private action that has changed"
            raise ReplayMismatch(move.move, why) from mismatch
        raise


def remake(number: int, match: Match, move: Move) -> list[StoredEvent]:
    """Make a stored move again, of any kind except an answer."""
    book, seat = match.rules.book, move.seat or ""
    match move.kind:
        case "new":
            return match.begin(number)
        case "restart":
            return match.restart(number, bool(move.value))
        case "join":
            return match.join(number, seat)
        case "leave":
            return match.leave(number, seat)
        case "timeout":
            return match.time_out(number, move.key)
        case "set" | "load":  # A view is free to change, so what it offered is taken on trust.
            changes = [stored_change(each.name, each.data) for each in move.changes]
            return match.set(number, changes, move.events[0].to)
    action = book.actions.get(move.key)
    prompt = action and guarded(book.game.id, match.offer, action, seat)
    if not action or not prompt:
        why = f"{seat} took the action {move.key!r}, which the rules do not offer"
        raise ReplayMismatch(number, why)
    return match.act(number, action, seat, prompt, move.value)


def _expect(
    match: Match, move: Move, make: Callable[..., list[StoredEvent]], *args: Any
) -> list[StoredEvent]:
    # Everyone may read these reasons, so they quote no answer and no private event.
    number, match.expected, match.detour = move.move, move.events, move.detour
    match.is_replay, match.were_other_rules = True, move.rules != match.rules.version
    try:
        made = make(number, *args)
    except Refused:
        raise ReplayMismatch(number, "the rules refuse what was accepted then") from None
    except Fault as fault:
        why = fault.message[0].lower() + fault.message[1:].rstrip(".")
        raise ReplayMismatch(number, why) from fault
    finally:
        match.is_replay, match.expected = False, ()
    for then, now in zip_longest(move.events, made):
        if not (then and now and _same(match.rules.book.codec, then, now)):
            recorded = "a different one" if then and now and then.name == now.name else _named(now)
            why = f"the log has {_named(then)} where the rules record {recorded}"
            raise ReplayMismatch(number, why)
    return made


def _same(codec: Codec, then: StoredEvent, now: StoredEvent) -> bool:
    """Compare by meaning. Sentences may be reworded, and events upgraded."""
    if then.to != now.to:
        return False
    if (then.name, then.version, then.data) == (now.name, now.version, now.data):
        return True
    try:
        old = codec.load(then.name, then.version, then.data)
    except Exception:
        return False
    return old == codec.load(now.name, now.version, now.data)


def _named(event: StoredEvent | None) -> str:
    if event is None:
        return "nothing more"
    if event.name == "drew":
        return "a draw"
    return f"the event {event.name!r}" if event.to is None else "a private event"
