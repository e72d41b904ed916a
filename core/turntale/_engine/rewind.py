"""Planning an undo or a redo. It needs only what is stored, so games contain no undo code."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import msgspec
from msgspec.structs import replace

from turntale._basics.errors import Refused, some
from turntale._engine.prompt_ids import PromptIds
from turntale._engine.records import PLAY, SCRIPTED, Jump, Move, Open, StoredEvent, use_of_chance
from turntale._engine.timeline import MoveTimeline
from turntale._game.facts import AnswersRevealed

_CROSSINGS = {
    "rolled": "a roll",
    "drew": "a draw",
    "answers_revealed": "the reveal of sealed answers",
    "words_revealed": "the reveal of a secret",
}


def plan_undo(
    play: Iterator[Move],
    to: int | None,
    ahead: int | None,
    read: Callable[[int], Move],
    seeded: int,
) -> Jump:
    """Take back the newest of `play`, which runs newest first, or all that came after `to`.

    `seeded` is the move that drew the present seed. Rolls from before it foretell nothing.
    """
    jump = Jump(to=0, moves=[], ahead=ahead)
    for move in play:
        if move.move == 1 or (to is not None and move.move <= to):
            jump.to = move.move
            break
        to = move.move - 1 if to is None else to
        jump.moves.append(move.move)
        _note_crossed(jump, lost_with(move, read), seeded)
        # Whoever answered last has now seen the rest, so they all go back.
        to = min([to, *(first - 1 for first in first_answers_revealed(move))])
    if not jump.moves:
        after = "" if to is None else f" after move {to}"
        raise Refused(f"There is no move{after} to take back.", "nothing_to_undo")
    jump.moves.reverse()
    jump.crossed = list(dict.fromkeys(reversed(jump.crossed)))
    return jump


def plan_removal(
    timeline: MoveTimeline, target: int, read: Callable[[int], Move], seeded: int
) -> Jump:
    """Take back one move alone. Whether later play can do without it is not judged here."""
    move = read(target)
    if target == 1 or move.kind not in PLAY:
        message = f"Move {target} cannot be undone. Only play and narration can."
        raise Refused(message + " A redo reverses an undo." * bool(move.jump), "nothing_to_undo")
    if target not in timeline:
        raise Refused(f"Move {target} has been taken back already.", "nothing_to_undo")
    played, leaves = at_stake(move, read)
    jump = Jump(timeline.head, sorted({target, played.move} if leaves else {target}), only=True)
    _note_crossed(jump, lost_with(move, read), seeded)
    jump.crossed = list(dict.fromkeys(jump.crossed))
    if played.kind in SCRIPTED:
        # Play is made again from a move that no removal has touched.
        jump.to = played.move - 1
        while later := timeline.remade_by(jump.to):
            jump.to = timeline.removals_after(jump.to)[later].to
    return jump


def at_stake(move: Move, read: Callable[[int], Move]) -> tuple[Move, bool]:
    """Return the move of play that removing `move` is about, and whether it goes or comes back."""
    leaves = True
    while move.removes:
        move, leaves = read(move.removes), not leaves
    return move, leaves


def lost_with(move: Move, read: Callable[[int], Move]) -> Move:
    """Return the move whose events go if `move` is taken back: itself, or one that it restored."""
    played, leaves = at_stake(move, read)
    return played if leaves else move


def check_forced(undo: Jump, force: bool) -> None:
    if undo.crossed and not force:
        message = (
            f"Taking back {named_moves(undo.moves)} would cross {some(undo.crossed, 5)}. "
            "What was seen stays seen, so this undo has to be forced, and the log will say so."
        )
        raise Refused(message, "needs_force")


def _note_crossed(undo: Jump, move: Move, seeded: int) -> None:
    undo.crossed += crossings(move, move.events)
    undo.foreseen += filter(None, map(use_of_chance, move.events if move.move >= seeded else ()))


def crossings(move: Move, events: Iterable[StoredEvent]) -> list[str]:
    """Word each roll, draw and reveal among some of a move's events."""
    return [f"{_CROSSINGS[e.name]} in move {move.move}" for e in events if e.name in _CROSSINGS]


def redoable(last_jump: Move | None, tip: int) -> int | None:
    """Return the undo that a redo would reverse. `tip` is the newest move of play."""
    if last_jump is None or last_jump.jump is None or tip > last_jump.move:
        return None
    return last_jump.move if last_jump.kind == "undo" else last_jump.jump.ahead


def plan_redo(undos: Iterable[Move], tip: int, to: int | None, read: Callable[[int], Move]) -> Jump:
    """Reverse the first of `undos`, which run newest first, or as many as bring back move `to`."""
    moves: list[int] = []
    for undo in undos:
        newest = moves[-1] if moves else tip
        if not undo.jump or undo.jump.moves[-1] <= newest:
            break
        moves += [move for move in undo.jump.moves if move > newest]
        if to is not None and to in moves:
            to = _through_reveal(to, map(read, moves[moves.index(to) + 1 :]))
        if to is None or to == moves[-1]:
            return Jump(to=moves[-1], moves=moves, ahead=undo.jump.ahead)
        if to in moves:
            return Jump(to=to, moves=moves[: moves.index(to) + 1], ahead=undo.move)
    if moves:
        message = f"Move {to} cannot be brought back. A redo can reach {named_moves(moves)}."
        raise Refused(message, "nothing_to_redo")
    message = "There is nothing to redo. An undo can be reversed only until someone plays on."
    raise Refused(message, "nothing_to_redo")


def _through_reveal(to: int, later: Iterable[Move]) -> int:
    """Sealed answers that have been seen come back with their reveal, or not at all."""
    for move in later:
        for event in move.events:
            if event.name == "answers_revealed":
                to = move.move if _first_sealed(event, move) <= to else to
            elif event.name == "turn_started":
                return to
    return to


def first_answers_revealed(move: Move) -> list[int]:
    """List, for each reveal of sealed answers in a move, the move of the earliest."""
    return [_first_sealed(each, move) for each in move.events if each.name == "answers_revealed"]


def _first_sealed(reveal: StoredEvent, move: Move) -> int:
    return min(msgspec.json.decode(reveal.data, type=AnswersRevealed).moves, default=move.move)


def reopened(ids: PromptIds, now: Sequence[Open], then: Sequence[Open]) -> list[Open]:
    """Give ids to the prompts of `then` as a jump opens them again.

    One that was open all along keeps the id that it has `now`.
    """
    kept = {(each.id_before_undo or each.id, each.seat, each.key): each for each in now}
    opened = []
    for each in then:
        id_before_undo = each.id_before_undo or each.id
        fresh = replace(each, id=ids.next(each.seat, each.unseen), id_before_undo=id_before_undo)
        opened.append(kept.get((id_before_undo, each.seat, each.key), fresh))
    return opened


def named_moves(moves: Sequence[int]) -> str:
    """Name some moves: "move 4", "moves 4, 5", "9 moves, from 4 to 15"."""
    if len(moves) > 4:
        return f"{len(moves)} moves, from {moves[0]} to {moves[-1]}"
    return f"move{'s' * (len(moves) > 1)} {', '.join(map(str, moves))}"
