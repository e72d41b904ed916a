"""Ready layouts of the board.

In a diagram rank 10 is at the top, capitals are the first Leader's pieces, and N is a knight.
"""

from typing import NamedTuple

from mymf.board import FILES
from mymf.pieces import LEADERS, Kind, army

LETTERS = dict(zip(Kind, "KQBRNP", strict=True))


class Layout(NamedTuple):
    title: str
    help: str
    diagram: str

    def squares(self) -> dict[str, str]:
        """Give each piece its square."""
        marked: dict[str, list[str]] = {}
        for rank, row in enumerate(reversed(self.diagram.strip().splitlines()), 1):
            for file, mark in zip(FILES, row.split(), strict=True):
                marked.setdefault(mark, []).append(f"{file}{rank}")
        squares: dict[str, str] = {}
        for kind, letter in LETTERS.items():
            for leader, mark in zip(LEADERS, (letter, letter.lower()), strict=True):
                pieces = [piece.id for piece in army(leader) if piece.kind is kind]
                squares.update(zip(pieces, marked[mark], strict=True))
        return squares


LAYOUTS = {
    "lines": Layout(
        "Battle lines",
        "Two ragged fronts, with the Leaders well behind them.",
        """
        . . . . . k . . . .
        . . b . . . . q . .
        . r . . n . b . . .
        p . p . . p . n p r
        . p . p p . p . . .
        . . . P . P P . . .
        R P N . P . . P . P
        . . . B P N . . R .
        . . Q . . . . B . .
        . . . . K . . . . .
        """,
    ),
    "siege": Layout(
        "Siege",
        "The first Leader holds the centre, and the second closes in from all sides.",
        """
        . . . . k . . . . .
        . r . p . . p . q .
        . . . . P . . . . .
        . p . P R N P . p .
        . . P B . Q . . . n
        n . . . K . B P . .
        . p . P N R P . p .
        . . . . . P . . . .
        . b . p . . p . r .
        . . . . . b . . . .
        """,
    ),
    "ambush": Layout(
        "Ambush",
        "The first Leader's column is strung out on a road, with the enemy on both flanks.",
        """
        . . . . . . . . . .
        . . . r . . k . . .
        . b . . p . . . n .
        . . p . . p . p . .
        P . P B . P R . P N
        N P R . K Q . B P .
        . P . p . P . . . .
        . p . . n . p . p .
        . . . q . . . b . .
        . . . . . r . . . .
        """,
    ),
    "melee": Layout(
        "Melee",
        "The lines have broken, and nearly everyone has an enemy within reach.",
        """
        . . . . . . . . . .
        . p . . P . . . k .
        . . R n . . p B . .
        . P . . . p . . P .
        . . b P . q N . . p
        P . . n Q . p B . .
        . p . . P . . . p .
        . . b P . . N r . .
        . K . . R p . r P .
        . . . . . . . . . .
        """,
    ),
}
