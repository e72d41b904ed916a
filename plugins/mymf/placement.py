"""Place Pieces: the Troops lay out the board, and say what is happening on it."""

from mymf.board import distance, empty_squares
from mymf.events.field import PiecePlaced
from mymf.layouts import LAYOUTS
from mymf.names import piece_label, piece_options
from mymf.pieces import KINGS, PIECES, TROOPS
from mymf.state import War
from turntale import Choice, Form, Model, Narration, Option, Prompt, Table

LAYOUT = Choice(
    "layout",
    "How do the armies stand?",
    [
        *(Option(id_, layout.title, layout.help) for id_, layout in LAYOUTS.items()),
        Option("random", "At random", "Every piece lands on a square drawn by lot."),
        Option("by_hand", "By hand", "You choose a square for each piece."),
    ],
    help="You can adjust it next. Put close together those whom you want to see fight.",
)
MOMENT = Narration(
    "moment", "What is happening at this very moment?", help="A few lines, and then play begins."
)
KINGS_ADJACENT = "The kings stand side by side. That is allowed, but they are better kept apart."


class Placing(Model):
    piece: str
    square: str


async def place_pieces(table: Table[War]) -> None:
    if unplaced(table.state):
        layout = await table.ask(TROOPS, LAYOUT)
        if layout in LAYOUTS:
            for piece, square in LAYOUTS[layout].squares().items():
                place(table, piece, square)
        elif layout == "by_hand":
            await _place_by_hand(table)
        scatter_the_rest(table)
    while change := await table.ask(TROOPS, _adjustment):
        place(table, change.piece, change.square)
    if _kings_adjacent(table.state):
        table.tell(KINGS_ADJACENT, mechanic=True)
    await table.ask(TROOPS, MOMENT)


def place(table: Table[War], piece: str, square: str) -> None:
    kind, side = PIECES[piece].kind, PIECES[piece].side
    table.record(PiecePlaced(piece=piece, kind=kind, side=side, square=square))


def unplaced(war: War) -> list[str]:
    return [piece for piece in PIECES if piece not in war.squares and piece not in war.removed]


def scatter_the_rest(table: Table[War]) -> None:
    """Set down at random whichever pieces have never been placed."""
    if pieces := unplaced(table.state):
        for piece, square in zip(pieces, table.shuffle(empty_squares(table.state)), strict=False):
            place(table, piece, square)


def placing(war: War, key: str, title: str, pieces: list[str], help: str) -> Form[Placing]:
    """Ask for one of `pieces`, and an empty square to put it on."""
    fields = [
        Choice("piece", "Which piece?", piece_options(war, pieces)),
        Choice("square", "Which empty square?", empty_squares(war)),
    ]
    return Form(key, title, Placing, fields, help=help)


async def _place_by_hand(table: Table[War]) -> None:
    while unplaced(table.state) and (square := await table.ask(TROOPS, _next_square)):
        place(table, unplaced(table.state)[0], square)


def _next_square(war: War) -> Prompt[str | None]:
    return Choice(
        "square",
        f"Place {piece_label(war, unplaced(war)[0])}",
        empty_squares(war),
        help="Skip to place the rest at random.",
    ).optional()


def _adjustment(war: War) -> Prompt[Placing | None]:
    warning = f"{KINGS_ADJACENT} " if _kings_adjacent(war) else ""
    help_ = f"{warning}Put any piece on any empty square. Skip when the board is as you want it."
    return placing(war, "adjust", "Adjust the layout?", list(PIECES), help_).optional()


def _kings_adjacent(war: War) -> bool:
    return distance(*(war.squares[king] for king in KINGS.values())) == 1
