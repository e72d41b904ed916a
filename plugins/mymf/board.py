"""The geometry of the 10×10 board."""

from functools import cache
from typing import TypeAlias

from mymf.state import War

SIZE = 10
FILES = "abcdefghij"
SQUARES = {f"{FILES[x]}{y + 1}": (x, y) for x in range(SIZE) for y in range(SIZE)}
_AT = {place: square for square, place in SQUARES.items()}

Directions: TypeAlias = tuple[tuple[int, int], ...]

STRAIGHT: Directions = ((0, 1), (1, 0), (0, -1), (-1, 0))
DIAGONAL: Directions = ((1, 1), (1, -1), (-1, -1), (-1, 1))
AROUND = STRAIGHT + DIAGONAL
JUMPS: Directions = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))


def ray(square: str, direction: tuple[int, int], reach: int) -> list[str]:
    """List up to `reach` squares in one direction, nearest first."""
    (x, y), (dx, dy) = SQUARES[square], direction
    places = ((x + dx * far, y + dy * far) for far in range(1, reach + 1))
    return [_AT[place] for place in places if place in _AT]


@cache
def neighbours(square: str) -> tuple[str, ...]:
    return tuple(near for direction in AROUND for near in ray(square, direction, 1))


def distance(one: str, other: str) -> int:
    """Count the steps that a king would take."""
    (x, y), (u, v) = SQUARES[one], SQUARES[other]
    return max(abs(x - u), abs(y - v))


def empty_squares(war: War) -> list[str]:
    board = war.board()
    return [square for square in SQUARES if square not in board]
