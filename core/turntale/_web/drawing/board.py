"""The squares of a grid."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from turntale import Block, Grid, Map, Step, Token
from turntale._client.blocks import leaves, rows_of
from turntale.sessions import PromptInfo


class Square(Struct):
    name: str
    tokens: list[Token]
    label: str
    """What stands on it, in words."""


def squares_of(grid: Grid) -> list[tuple[int, list[Square]]]:
    """List the rows from the top, each with its number."""
    sides = dict(enumerate(grid.sides))

    def square(name: str, tokens: list[Token]) -> Square:
        names = (f"{t.name}, for {sides[t.side]}" if t.side in sides else t.name for t in tokens)
        return Square(name, tokens, "; ".join(names))

    return [(row, [square(*each) for each in squares.items()]) for row, squares in rows_of(grid)]


def board_for(prompt: PromptInfo, view: Sequence[Block]) -> Grid | Map | None:
    """Find the board on which a prompt can be answered. For a move, it is where the piece is."""
    for each in (each for each in (prompt, *prompt.fields) if each.widget == "sketch"):
        maps = (block for _, block in leaves(view) if isinstance(block, Map))
        return next((block for block in maps if each.map in ("", block.title)), None)
    if not (asked := [each for each in (prompt, *prompt.fields) if _may_be_on_a_board(each)]):
        return None
    shown = (block for _, block in leaves(view) if isinstance(block, Grid))
    grids = [grid for grid in shown if any(squares_in(each, grid) for each in asked)]
    starts = {step.start for each in asked for step in each.moves}
    occupied = (grid for grid in grids if any(token.square in starts for token in grid.tokens))
    return next(occupied, grids[0] if grids else None)


def _may_be_on_a_board(prompt: PromptInfo) -> bool:
    return bool(prompt.moves or (prompt.options and prompt.options[0].id[1:].isdigit()))


def squares_in(prompt: PromptInfo, grid: Grid) -> set[str]:
    """Return the squares to tap: those of its moves, or its options, if all are squares."""
    if prompt.widget != "choice":
        return {square for step in prompt.moves for square in (step.start, step.end)}
    if not _may_be_on_a_board(prompt):
        return set()
    named = {option.id for option in prompt.options}
    return named if named <= {name for _, squares in rows_of(grid) for name in squares} else set()


def moves_by_piece(moves: Iterable[Step], grid: Grid | None) -> list[tuple[str, list[Step]]]:
    """Group moves under a heading for the square that they start from."""
    tokens = grid.tokens if grid else ()
    names = {token.square: f"{token.name}, on {token.square}" for token in tokens}
    groups: dict[str, list[Step]] = {}
    for step in moves:
        groups.setdefault(names.get(step.start, step.start), []).append(step)
    return list(groups.items())
