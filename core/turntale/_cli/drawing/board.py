"""Drawing a board, as a picture or in words."""

from string import ascii_lowercase

from rich.cells import set_cell_size

from turntale._cli.drawing.page import QUIET, STRONG, Page, Part
from turntale._rules.views import Grid, Token

_CELL = 3
_SIDE_STYLES = ("bold cyan", "bold red", "bold green", "bold yellow")


def draw_board(page: Page, grid: Grid, indent: int = 0) -> None:
    """Draw the squares if they fit, and then say what stands on them."""
    pictured = not page.plain and indent + _CELL * (grid.columns + 1) <= page.width
    if pictured:
        _draw_squares(page, grid, indent)
    else:
        last = f"{ascii_lowercase[: grid.columns][-1:]}{grid.rows}"
        page.line(f"{grid.columns} by {grid.rows} squares, from a1 to {last}.", indent=indent)
    for side in sorted({token.side for token in grid.tokens}):
        _draw_side(page, grid, side, indent, pictured)


def _draw_squares(page: Page, grid: Grid, indent: int) -> None:
    standing: dict[str, list[Token]] = {}
    for token in grid.tokens:
        standing.setdefault(token.square, []).append(token)
    files = ascii_lowercase[: grid.columns]
    for rank in range(grid.rows, 0, -1):
        cells = [part for file in files for part in _cell(standing.get(f"{file}{rank}", []))]
        page.line(*cells, lead=(f"{rank:>2} ", QUIET), indent=indent)
    page.line(("".join(f" {file} " for file in files), QUIET), indent=indent + _CELL)


def _cell(tokens: list[Token]) -> list[Part]:
    if not tokens:
        return [(" · ", QUIET)]
    if len(tokens) == 1:
        return [" ", (set_cell_size(tokens[0].symbol, 2), _style(tokens[0].side))]
    first, second, *rest = tokens
    symbols = [(set_cell_size(each.symbol, 1), _style(each.side)) for each in (first, second)]
    return [*symbols, "+" if rest else " "]


def _draw_side(page: Page, grid: Grid, side: int, indent: int, pictured: bool) -> None:
    squares: dict[tuple[str, str], list[str]] = {}
    for token in grid.tokens:
        if token.side == side:
            squares.setdefault((token.symbol, token.name), []).append(token.square)
    if 0 <= side < len(grid.sides):
        page.line((grid.sides[side], _style(side)), indent=indent)
        indent += 2
    for (symbol, name), places in squares.items():
        if pictured:
            lead = (set_cell_size(symbol, 2), _style(side))
            page.line((" ".join(places), STRONG), f"  {name}", lead=lead, indent=indent)
        else:
            page.line(f"{name} on {', '.join(places)}", indent=indent)


def _style(side: int) -> str:
    return _SIDE_STYLES[side % len(_SIDE_STYLES)]
