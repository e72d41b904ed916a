"""The squares of a grid."""

from collections.abc import Iterable
from string import ascii_lowercase

from msgspec import Struct

from turntale._rules.prompts.base import Step
from turntale._rules.views import Grid, Token


class Square(Struct):
    name: str
    tokens: list[Token]
    label: str
    """What stands on it, in words."""


def squares_of(grid: Grid) -> list[tuple[int, list[Square]]]:
    """List the rows from the top, each with its number."""
    standing: dict[str, list[Token]] = {}
    for token in grid.tokens:
        standing.setdefault(token.square, []).append(token)
    sides = dict(enumerate(grid.sides))

    def square(name: str) -> Square:
        tokens = standing.get(name, [])
        names = (f"{t.name}, for {sides[t.side]}" if t.side in sides else t.name for t in tokens)
        return Square(name, tokens, "; ".join(names))

    files = ascii_lowercase[: grid.columns]
    return [(row, [square(f"{file}{row}") for file in files]) for row in range(grid.rows, 0, -1)]


def squares_in(moves: Iterable[Step]) -> set[str]:
    return {square for step in moves for square in (step.start, step.end)}


def moves_by_piece(moves: Iterable[Step], grid: Grid | None) -> list[tuple[str, list[Step]]]:
    """Group moves under a heading for the square that they start from."""
    names = (
        {token.square: f"{token.name}, on {token.square}" for token in grid.tokens} if grid else {}
    )
    groups: dict[str, list[Step]] = {}
    for step in moves:
        groups.setdefault(names.get(step.start, step.start), []).append(step)
    return list(groups.items())
