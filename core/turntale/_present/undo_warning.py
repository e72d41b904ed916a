"""What players are told before an undo. It must not depend on anything that is hidden from them."""

from turntale._basics.errors import some
from turntale._engine.match import Match
from turntale._engine.records import NOBODY, Jump, Move
from turntale._engine.rewind import at_stake
from turntale._game.models import Seat
from turntale._history.state import SessionState

_MAY_CROSS = (
    "This table has secrets, so that may cross a roll, a draw or a reveal, even a hidden one."
)


def undo_warning(state: SessionState, undo: Jump, seat: Seat | None) -> str:
    """Return why an undo could give someone an advantage, or nothing if it could not.

    Where there are secrets, any script may have used chance unseen. Saying whether one did would
    leak, so all get the same warning. The seat whose secrets they are gets it too, since the others
    see whether it has to ask. It is spared only for a sealed answer that no script has yet seen.
    """
    whose, moves = state.secrets_of(), map(state.history.move, undo.moves)
    scripted = (move for move in moves if _ran_script(state, move))
    if whose not in (NOBODY, seat) or _has_sealed_answer_of_another(state, seat):
        may_cross = any(scripted)
    else:
        may_cross = whose != NOBODY and not all(map(_is_still_sealed, scripted))
    if may_cross:
        return f"{_MAY_CROSS} What was seen stays seen."
    if undo.crossed:
        return f"That crosses {some(undo.crossed, 3)}. What was seen stays seen."
    return ""


def _ran_script(state: SessionState, move: Move) -> bool:
    move, _ = at_stake(move, state.history.move)
    if move.kind == "set":  # A change to a sheet can end a script's wait.
        return len(move.events) > 1 or _asked(move) != _asked(state.history.move(move.move - 1))
    return move.kind != "say"


def _is_still_sealed(move: Move) -> bool:
    return move.secret == "sealed" and all(e.name != "answers_revealed" for e in move.events)


def _asked(move: Move) -> list[tuple[Seat, str]]:
    return [(each.seat, each.key) for each in move.open if not each.aside]


def _has_sealed_answer_of_another(state: SessionState, seat: Seat | None) -> bool:
    questions = state.match.questions if isinstance(state.match, Match) else ()
    if any(each.secrecy == "sealed" for each in questions):
        for move in state.history.play_backwards(state.timeline()):
            if any(event.name in ("turn_started", "answers_revealed") for event in move.events):
                break
            if move.secret == "sealed" and move.seat != seat:
                return True
    return False
