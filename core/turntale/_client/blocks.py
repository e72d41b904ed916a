"""What front ends need in order to draw the blocks of a view, and to change what is on them."""

from collections.abc import Callable, Iterable, Iterator
from string import ascii_lowercase

from turntale._basics.pictures import CENTRES, INKS, MOST_PINS, MOST_POINTS, MOST_STROKES
from turntale._game.editables import SheetEntry, entries_of, entry_named
from turntale._game.views import (
    Block,
    Grid,
    Section,
    Sheet,
    Token,
    Value,
    leaves,
    linked_words,
    pieces_by_side,
)
from turntale._present import maps
from turntale._present.audit.outlines import nodes_of

__all__ = [
    "CENTRES",
    "INKS",
    "MOST_PINS",
    "MOST_POINTS",
    "MOST_STROKES",
    "Section",
    "SheetEntry",
    "Value",
    "entries_of",
    "entry_named",
    "leaves",
    "linked_words",
    "maps",
    "only_wanted",
    "outline_of",
    "pieces_by_side",
    "rows_of",
    "texts_in",
]


def outline_of(block: Block) -> Section:
    """Return what a front end draws for a block, unless it has a richer way of its own."""
    return block._outline()


def only_wanted(blocks: Iterable[Block], is_wanted: Callable[[Block], bool]) -> Iterator[Block]:
    """Filter a view. A sheet that is not wanted as a whole is cut down to its wanted blocks."""
    for block in blocks:
        if is_wanted(block):
            yield block
        elif isinstance(block, Sheet) and (inner := list(only_wanted(block.blocks, is_wanted))):
            yield Sheet(block.title, inner, block.picture)


def rows_of(grid: Grid) -> Iterator[tuple[int, dict[str, list[Token]]]]:
    """Yield each row from the top: its number, and what stands on each of its squares."""
    standing: dict[str, list[Token]] = {}
    for token in grid.tokens:
        standing.setdefault(token.square, []).append(token)
    for row in range(grid.rows, 0, -1):
        squares = (f"{column}{row}" for column in ascii_lowercase[: grid.columns])
        yield row, {square: standing.get(square, []) for square in squares}


def texts_in(blocks: Iterable[Block]) -> set[str]:
    """Return every title, value and entry of some blocks."""
    nodes, found = nodes_of(map(outline_of, blocks)), set[str]()
    while nodes:
        node = nodes.pop()
        found |= {node.title, node.text or ""}
        nodes += node.children
    return found - {""}
