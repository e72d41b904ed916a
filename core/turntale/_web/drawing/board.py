"""The squares of a grid."""

import re
from collections.abc import Iterable, Sequence
from string import ascii_lowercase

from msgspec import Struct

from turntale._rules.prompts.base import PromptInfo, Step
from turntale._rules.views import Block, Grid, Token
from turntale.sessions._blocks import leaves

_SQUARE = re.compile("([a-z])([1-9][0-9]?)")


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


def board_for(prompt: PromptInfo, view: Sequence[Block]) -> Grid | None:
    """Find the board on which a prompt can be answered. For a move, it is where the piece is."""
    asked = [prompt, *prompt.fields]
    shown = (block for _, block in leaves(view) if isinstance(block, Grid))
    grids = [grid for grid in shown if any(squares_in(each, grid) for each in asked)]
    starts = {step.start for each in asked for step in each.moves}
    occupied = (grid for grid in grids if any(token.square in starts for token in grid.tokens))
    return next(occupied, grids[0] if grids else None)


def squares_in(prompt: PromptInfo, grid: Grid) -> set[str]:
    """Return the squares to tap: those of its moves, or its options, if all are squares."""
    if prompt.kind != "choice":
        return {square for step in prompt.moves for square in (step.start, step.end)}
    named = (_SQUARE.fullmatch(option.id) for option in prompt.options)
    files = ascii_lowercase[: grid.columns]
    fits = all(each and each[1] in files and int(each[2]) <= grid.rows for each in named)
    return {option.id for option in prompt.options} if fits else set()


def moves_by_piece(moves: Iterable[Step], grid: Grid | None) -> list[tuple[str, list[Step]]]:
    """Group moves under a heading for the square that they start from."""
    names = (
        {token.square: f"{token.name}, on {token.square}" for token in grid.tokens} if grid else {}
    )
    groups: dict[str, list[Step]] = {}
    for step in moves:
        groups.setdefault(names.get(step.start, step.start), []).append(step)
    return list(groups.items())
