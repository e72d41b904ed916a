"""Drawing a board, as a picture or in words."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, zip_longest
from string import ascii_lowercase

from rich.cells import cell_len, set_cell_size

from turntale import Grid, Token
from turntale._client.blocks import pieces_by_side, rows_of
from turntale._terminal.drawing.page import ACCENT, QUIET, Page, Span, glimpse

_CELL = 3
_BETWEEN = "   "
_MOVED: Span = ("*", ACCENT)
_NARROWEST_KEY = 28
_SIDE_STYLES = ("bold cyan", "bold red", "bold green", "bold yellow")


def draw_board(page: Page, grid: Grid, indent: int) -> None:
    """Draw the squares with their key beside them; or if that cannot be done, use words."""
    breadth = _CELL * (grid.columns + 1)
    in_words = page.plain or indent + breadth > page.width
    if in_words:
        _describe(page, grid, indent)
    else:
        _draw_squares(page, grid, indent, breadth)
    if step := grid.last_move:
        mark = [] if in_words else [_MOVED, " "]
        page.line(*mark, f"Last move: {step.start} to {step.end}", indent=indent)


def _draw_squares(page: Page, grid: Grid, indent: int, breadth: int) -> None:
    room = page.width - indent - breadth - len(_BETWEEN)
    rows = list(_rows(grid))
    if room < _NARROWEST_KEY:
        for row in (*rows, *_key(grid, page.width - indent)):
            page.line(*row, indent=indent)
        return
    for squares, key in zip_longest(rows, _key(grid, room)):
        page.line(*squares or [" " * breadth], _BETWEEN, *key or [], indent=indent)


def _describe(page: Page, grid: Grid, indent: int) -> None:
    last = f"{ascii_lowercase[: grid.columns][-1:]}{grid.rows}"
    page.line(f"{grid.columns} by {grid.rows} squares, from a1 to {last}.", indent=indent)
    for _, title, pieces in pieces_by_side(grid):
        if title:
            page.line(f"{title}:", indent=indent)
        for (_, name), squares in pieces.items():
            page.line(f"{name} on {', '.join(squares)}", indent=indent + 2)


def _rows(grid: Grid) -> Iterator[list[Span]]:
    moved = (grid.last_move.start, grid.last_move.end) if grid.last_move else ()
    for row, squares in rows_of(grid):
        cells = (_cell(here, _MOVED if name in moved else " ") for name, here in squares.items())
        yield [(f"{row:>2} ", QUIET), *chain(*cells)]
    files = ascii_lowercase[: grid.columns]
    yield [(" " * _CELL + "".join(f" {file} " for file in files), QUIET)]


def _cell(tokens: list[Token], mark: Span) -> list[Span]:
    if not tokens:
        return [mark, ("· ", QUIET)]
    if len(tokens) == 1:
        return [mark, (set_cell_size(tokens[0].symbol, 2), _style(tokens[0].side))]
    first, second, *rest = tokens
    if max(cell_len(first.symbol), cell_len(second.symbol)) > 1:  # Only one emoji fits.
        return [(set_cell_size(first.symbol, 2), _style(first.side)), "+"]
    symbols = [(set_cell_size(each.symbol, 1), _style(each.side)) for each in (first, second)]
    return [*symbols, "+" if rest else mark]


def _key(grid: Grid, room: int) -> Iterator[list[Span]]:
    """Name the pieces. Squares are given where a symbol alone would not tell them apart."""
    has_emoji = any(cell_len(each.symbol) > 1 for each in grid.tokens)
    for side, title, pieces in pieces_by_side(grid):
        style = _style(side)
        if title:
            yield [(glimpse(title, room), style)]
        symbols = [symbol for symbol, _ in pieces]
        crowds = Counter(each.square for each in grid.tokens)
        for (symbol, name), squares in pieces.items():
            is_covered = has_emoji and any(crowds[each] > 1 for each in squares)
            where = " " + " ".join(squares) if symbols.count(symbol) > 1 or is_covered else ""
            label = glimpse(name, room - 2 - len(where))
            yield [(set_cell_size(symbol, 2), style), label, (where, QUIET)]


def _style(side: int) -> str:
    return _SIDE_STYLES[side % len(_SIDE_STYLES)]
