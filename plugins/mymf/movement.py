"""How the pieces move: as in chess, with the rulebook's three exceptions."""

from collections.abc import Iterator, Sequence
from functools import cache

from mymf.board import AROUND, DIAGONAL, JUMPS, SIZE, SQUARES, STRAIGHT, distance, neighbours, ray
from mymf.names import piece_label
from mymf.pieces import PIECES, Kind, is_king
from mymf.state import War
from turntale import Step, resolution

_GAITS = {
    Kind.KING: (AROUND, 1),
    Kind.QUEEN: (AROUND, SIZE),
    Kind.BISHOP: (DIAGONAL, SIZE),
    Kind.ROOK: (STRAIGHT, SIZE),
    Kind.KNIGHT: (JUMPS, 1),
    Kind.PAWN: (STRAIGHT, 1),
}
_IN_WORDS = {
    Kind.KING: "one square, or leaps to an empty square beside the closest enemy",
    Kind.QUEEN: "along a rank, a file or a diagonal",
    Kind.BISHOP: "along a diagonal",
    Kind.ROOK: "along a rank or a file",
    Kind.KNIGHT: "two squares one way and one to the side",
    Kind.PAWN: "one square along a rank or a file",
}
_TREACHERY = "Fight within one side: someone turns traitor"


@resolution
def legal_moves(war: War, pieces: Sequence[str]) -> list[Step]:
    """List every move open to these pieces. A step onto an occupied square starts a Fight."""
    board = war.board()
    moves: list[Step] = []
    for piece in pieces:
        start = war.squares[piece]
        targets = [square for square in neighbours(start) if square in board]
        for line in _lines(PIECES[piece].kind, start):
            for step in line:
                if step.end in board:
                    targets.append(step.end)
                    break
                moves.append(step)
        moves += [
            Step(start, end, _fight_note(war, piece, board[end])) for end in dict.fromkeys(targets)
        ]
        if is_king(piece):
            moves += _leaps(war, piece, board)
    # Most Fights on offer are treachery, so the others go last, where they stand out.
    return sorted(moves, key=lambda step: step.note not in ("", _TREACHERY))


@cache
def _lines(kind: Kind, start: str) -> tuple[tuple[Step, ...], ...]:
    """The moves on an empty board, by direction. Cached, since each replay of a turn needs them."""
    directions, reach = _GAITS[kind]
    return tuple(tuple(Step(start, end) for end in ray(start, way, reach)) for way in directions)


def _fight_note(war: War, mover: str, occupant: str) -> str:
    if PIECES[mover].side == PIECES[occupant].side:
        return _TREACHERY
    return f"Fight: {piece_label(war, mover)} against {piece_label(war, occupant)}"


def _leaps(war: War, king: str, board: dict[str, str]) -> Iterator[Step]:
    start = war.squares[king]
    landings = {
        end: enemy
        for enemy in _closest_enemies(war, king)
        for end in neighbours(war.squares[enemy])
        if end not in board and distance(start, end) > 1
    }
    for end, enemy in landings.items():
        yield Step(start, end, f"Leap beside {piece_label(war, enemy)}")


def _closest_enemies(war: War, king: str) -> list[str]:
    away = {
        piece: distance(war.squares[king], square)
        for piece, square in war.squares.items()
        if PIECES[piece].side != PIECES[king].side
    }
    least = min(away.values(), default=0)
    return [piece for piece in away if away[piece] == least]


def why_not(war: War, pieces: Sequence[str], start: str, end: str) -> str:
    """Say in a clause why a move is not among those open to `pieces`."""
    for square in (start, end):
        if square not in SQUARES:
            return f"{square} is off the board, which runs from a1 to j10"
    board = war.board()
    if start not in board:
        return f"there is no piece on {start}"
    piece = next((each for each in pieces if war.squares[each] == start), board[start])
    kind = PIECES[piece].kind
    it = f"the {kind} on {start}"
    if piece not in pieces:
        if any(map(is_king, pieces)):
            return f"{it} is not your king"
        return f"only its Leader moves {it}" if is_king(piece) else f"{it} has moved this turn"
    if start == end:
        return f"{it} is there already"
    for line in _lines(kind, start):
        path = [step.end for step in line]
        if end in path:
            blocked = [square for square in path[: path.index(end)] if square in board]
            return f"{it} is blocked at {blocked[0]}" if blocked else "a house rule forbids it"
    if end in neighbours(start) and end not in board:
        return f"{it} may take that step only to start a Fight, and {end} is empty"
    return f"{it} moves {_IN_WORDS[kind]}"
