"""Walking the blocks of a view."""

import re
from collections.abc import Iterable, Iterator
from string import ascii_lowercase

from turntale._game.views import Block, Grid, Sheet, Token, Web


def leaves(blocks: Iterable[Block], sheet: str = "") -> Iterator[tuple[str, Block]]:
    """Yield each block that is not a sheet, after the title of the sheet that it is on."""
    for block in blocks:
        if isinstance(block, Sheet):
            yield from leaves(block.blocks, block.title)
        else:
            yield sheet, block


def linked_words(web: Web) -> Iterator[tuple[str, list[str]]]:
    """Yield each word that links lead from, with their ends, and each that has no link at all."""
    onward: dict[int, list[str]] = {}
    for start, end in web.links:
        if 0 <= end < len(web.words):
            onward.setdefault(start, []).append(web.words[end])
    reached = {end for _, end in web.links}
    for place, word in enumerate(web.words):
        if place in onward or place not in reached:
            yield word, onward.get(place, [])


def pieces_by_side(grid: Grid) -> Iterator[tuple[int, str, dict[tuple[str, str], list[str]]]]:
    """Yield each side's number and title, and the squares of its pieces, by symbol and name."""
    for side in sorted({token.side for token in grid.tokens}):
        pieces: dict[tuple[str, str], list[str]] = {}
        for token in grid.tokens:
            if token.side == side:
                # A crowd shares one entry: "Guards (pawn 3)" is among "Guards (pawn)".
                name = re.sub(r" \d+\)$", ")", token.name)
                pieces.setdefault((token.symbol, name), []).append(token.square)
        yield side, grid.sides[side] if 0 <= side < len(grid.sides) else "", pieces


def rows_of(grid: Grid) -> Iterator[tuple[int, dict[str, list[Token]]]]:
    """Yield each row from the top: its number, and what stands on each of its squares."""
    standing: dict[str, list[Token]] = {}
    for token in grid.tokens:
        standing.setdefault(token.square, []).append(token)
    for row in range(grid.rows, 0, -1):
        squares = (f"{column}{row}" for column in ascii_lowercase[: grid.columns])
        yield row, {square: standing.get(square, []) for square in squares}
