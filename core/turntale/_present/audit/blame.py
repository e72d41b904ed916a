"""Each move that changed one thing on the sheets.

The events are folded once, and the viewer's sheets are compared after each move that changes the
state. No script runs. Moves that an ordinary undo took back are passed over. A removal is a change
like any other, so each change begins where the last one ended.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeAlias

from turntale._basics.errors import Fault, Refused, some, unknown
from turntale._basics.matching import bounded, folded
from turntale._engine.codec import FACTS
from turntale._engine.gate import Public
from turntale._engine.match import Match
from turntale._engine.records import Move, encode
from turntale._game.blame import guarded
from turntale._game.editables import entries_of
from turntale._game.models import Seat, State
from turntale._game.views import Section
from turntale._history.log import Progress, reported
from turntale._history.state import SessionState
from turntale._present.audit.answers import BlameInfo, ChangeMade
from turntale._present.audit.outlines import OutlineNode, beyond, changes_between, nodes_of
from turntale._present.log import LogReader, sentences_of
from turntale._present.replies import Change
from turntale._present.status import problem_of, status_of

_Path: TypeAlias = tuple[str, ...]
_WORD = re.compile(r"\w+")


class _Thing:
    """Something that has been on the sheets, with its changes, and what has been within it."""

    def __init__(self) -> None:
        self.changes: list[tuple[int, Change]] = []
        self.parts: defaultdict[str, _Thing] = defaultdict(_Thing)

    def note(self, move: int, change: Change) -> None:
        thing = parent = self
        for title in change.path:
            thing, parent = thing.parts[title], thing
        if change.renamed:
            thing.take_over(parent.parts.pop(change.before or "", _Thing()))
        thing.changes.append((move, change))

    def take_over(self, other: "_Thing") -> None:
        self.changes += other.changes
        for title, part in other.parts.items():
            self.parts[title].take_over(part)

    def within(self, path: _Path = ()) -> Iterator[tuple[_Path, "_Thing"]]:
        """Yield itself, and all that is in it."""
        yield path, self
        for title, part in self.parts.items():
            yield from part.within((*path, title))


def blame_of(
    now: SessionState, name: str, seat: Seat | None, owner: bool, progress: Progress | None
) -> BlameInfo:
    """`name` is what the thing is called now, or was when it left the sheets."""
    if not isinstance(now.match, Match) and (problem := problem_of(now)):
        raise Refused(problem.message, problem.code)
    name, everything, before = bounded(name), _Thing(), list[OutlineNode]()
    for move, after in _sheets_after_each_move(now, seat, owner, progress):
        for change in changes_between(before, after):
            everything.note(move, change)
        before = after

    status = status_of(now, now.gate(seat, owner))
    name = next((each.name for each in entries_of(status.view) if each.edit.id == name), name)
    own = [called for each in status.seats if each.id == seat for called in each.characters]
    things = dict(everything.within())
    path = _path_named(name, [*things][1:], set(_paths(before)), own)

    by_move = defaultdict(list)
    for move, change in (each for _, thing in things[path].within() for each in thing.changes):
        by_move[move].append(change)
    log = LogReader(now.history, now.last.move, min(by_move) - 1, seat, owner)
    changes = [
        ChangeMade(
            *(change.path, change.before, change.after, change.renamed),
            move=entry.move,
            at=entry.at,
            player=entry.player,
            text=sentences_of(entry),
            live=entry.live,
        )
        for entry in log.among(by_move)
        for change in by_move[entry.move]
    ]
    return BlameInfo(now.history.name, list(path), changes)


def _sheets_after_each_move(
    now: SessionState, seat: Seat | None, owner: bool, progress: Progress | None
) -> Iterator[tuple[int, list[OutlineNode]]]:
    """A newcomer is shown what an onlooker was, up to the move by which they came.

    The owner is shown that, and under each player's name, whatever only they could see.
    """
    game, settings, gate = now.rules.book.game, now.settings, now.gate(seat, owner)
    joined, gate.players = settings.joined_at.get(seat or "", 0), {}
    known: dict[Seat | None, dict[bytes, list[OutlineNode]]] = {}

    def seen_by(viewer: Seat | None, state: State) -> list[OutlineNode]:
        blocks = game.view(state, viewer) if game.view else ()
        outlines = [(encode(outline := each._outline()), outline) for each in blocks]
        old = known.get(viewer, {})
        new = known[viewer] = {
            raw: old.get(raw) or nodes_of([gate.let_out(each, Section)]) for raw, each in outlines
        }
        return [node for raw, _ in outlines for node in new[raw]]

    def sheets(move: int, state: State) -> list[OutlineNode]:
        shown = seen_by(seat if seat in state.seats and move >= joined else None, state)
        others = state.seats if owner and not seat else ()
        own = ((gate.players[each], beyond(seen_by(each, state), shown)) for each in others)
        return shown + [OutlineNode(name, None, nodes) for name, nodes in own if nodes]

    for move, state in _states(now, progress):
        players = {each: settings.player_before(each, move + 1) for each in settings.players}
        if players != gate.players:
            gate.players, gate.public, known = players, Public(), {}
        with suppress(Fault):  # What it changed will show once the game can draw its sheets again.
            yield move, guarded(game.id, sheets, move, state)


def _states(now: SessionState, progress: Progress | None) -> Iterator[tuple[int, State]]:
    """Yield the state after the first move, and after each that changes it or a player."""
    history, timeline, book = now.history, now.timeline(), now.rules.book
    removals = timeline.removals_after(0)
    wanted = {jump.to for number, jump in removals.items() if jump.to < number - 1}
    due, kept = sorted(wanted, reverse=True), dict[int, bytes]()

    def apply(state: State, move: Move) -> bool:
        events = [event for event in move.events if event.name not in FACTS]
        for event in events:
            book.codec.load(event.name, event.version, event.data).apply(state)
        return bool(events)

    state = guarded(book.game.id, now.rules.opening_state, now.settings.opening)
    for move in reported(history.line(timeline, 1), now.last.move, progress):
        while due and due[-1] < move.move:
            kept[due.pop()] = guarded(book.game.id, book.codec.dump_state, state)
        if move.jump and move.jump.to < move.move - 1:
            state = guarded(book.game.id, now.rules.load_state, kept[move.jump.to])
            for body in history.bodies(history.timeline(move.move), move.jump.to + 1):
                guarded(book.game.id, apply, state, history.decode(body))
            yield move.move, state
        elif guarded(book.game.id, apply, state, move) or move.kind in ("new", "handover"):
            yield move.move, state


def _paths(nodes: Sequence[OutlineNode], path: _Path = ()) -> Iterator[_Path]:
    for node in nodes:
        yield (own := (*path, node.title))
        yield from _paths(node.children, own)


def _path_named(typed: str, paths: list[_Path], present: set[_Path], own: list[str]) -> _Path:
    """Of those that fit best, what is still there comes first, and then a seat's own."""
    words = _words(typed)
    ways: list[Callable[[_Path], bool]] = [
        lambda path: ": ".join(path) == typed,
        lambda path: words in (_words(" ".join(path)), _words(path[-1])),
        lambda path: _fits(words, path, str.__eq__),
        lambda path: _fits(words, path, str.startswith),
    ]
    fitting = (list(filter(fits, paths)) for fits in (ways if words else ways[:1]))
    found = next(filter(None, fitting), [])
    found = [path for path in found if path in present] or found
    found = [path for path in found if any(name in path[0] for name in own)] or found
    found = [path for path in found if path[:-1] not in found]
    if len(found) > 1:
        names = [": ".join(path) for path in found]
        raise Refused(f"That could mean any of: {some(names)}.", "ambiguous", candidates=names)
    if not found:
        raise unknown("entry", typed, (": ".join(path) for path in paths if path in present))
    return found[0]


def _words(text: str) -> list[str]:
    return _WORD.findall(folded(text))


def _fits(typed: list[str], path: _Path, alike: Callable[[str, str], bool]) -> bool:
    """Say whether the words are among a path's, in order, and the last is in its last title."""
    words = iter(_words(" ".join(path)))
    in_order = all(any(alike(word, each) for word in words) for each in typed)
    return in_order and any(alike(word, typed[-1]) for word in _words(path[-1]))
