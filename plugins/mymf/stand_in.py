"""An absent player who picks Fights, leaps, raises conflicts and betrays Truths."""

from random import Random
from typing import Any

from mymf.board import distance
from mymf.conflicts import ACCEPT, BETRAY
from mymf.pieces import EXTRA, KINGS, PIECES, TROOPS, Kind
from mymf.state import SceneKind, War
from turntale import SKIP, WAIT, Choice, GridMove, Prompt, Seat, Step, Text


def play_for_absentee(war: War, seat: Seat, prompt: Prompt[Any], random: Random) -> object:
    if isinstance(prompt, GridMove) and prompt.key == "move":
        return _move(war, seat, prompt, random)
    if isinstance(prompt, Text) and prompt.suggestions:
        return random.choice(prompt.suggestions)
    match prompt.key:
        case "frame":
            return _frame(war, random)
        case "adjust" if random.random() < 0.6:
            return SKIP
        case "conflict" if random.random() < 0.3:
            return SKIP
        case "stand" if isinstance(prompt, Choice) and random.random() < 0.4:
            return BETRAY.id if BETRAY in prompt.options else ACCEPT
        case "betray" if war.this_conflict.winner is not None:
            return WAIT
        case "invoke" | "betray" if random.random() < 0.5:
            return SKIP
        case "last_meeting":
            return {"negated": random.sample(list(war.truths), min(len(war.truths), 2))}
        case "conflict":
            one, other = random.sample(list(dict.fromkeys([*war.this_scene.characters, EXTRA])), 2)
            return {"one": one, "other": other}
        case "take_part":
            return {"someone": "an old retainer", "character": None}
        case "call_end":
            # It never calls first, but does not keep the others waiting.
            return True if war.calling_for_the_end else WAIT
        case "fight_on" | "describe":
            return WAIT
    return None


def _move(war: War, seat: Seat, prompt: GridMove, random: Random) -> object:
    """Usually a Fight if there is one, else a move towards the enemy; sometimes anything."""
    if not prompt.moves:
        return SKIP
    if random.random() < 0.15:
        return None
    board = war.board()

    def is_enemy(step: Step, square: str) -> bool:
        side = PIECES[board[step.start]].side if seat == TROOPS else seat
        return square in board and PIECES[board[square]].side != side

    def gap(step: Step) -> int:
        return min((distance(step.end, sq) for sq in board if is_enemy(step, sq)), default=0)

    fights = [step for step in prompt.moves if is_enemy(step, step.end)]
    advances = [step for step in prompt.moves if step.end not in board]
    if fights and random.random() < (0.7 if seat == TROOPS else 0.4):
        # Of a few, the one with the fewest pawns in it, since those bring the end no nearer.
        step = min(random.choices(fights, k=3), key=lambda step: _pawns(board, step))
    elif advances:
        step = min(random.choices(advances, k=4), key=gap)
    else:
        return SKIP
    return f"{step.start} {step.end}"


def _pawns(board: dict[str, str], step: Step) -> int:
    return sum(PIECES[board[square]].kind is Kind.PAWN for square in (step.start, step.end))


def _frame(war: War, random: Random) -> dict[str, object]:
    if war.this_scene.kind is SceneKind.BATTLE:
        return {"about": random.choice(war.this_fight.characters), "present": []}
    about, other = random.sample(list(KINGS.values()), 2)
    return {"about": about, "present": [], "absent": other if random.random() < 0.15 else None}
