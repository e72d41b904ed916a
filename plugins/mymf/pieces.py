"""The three seats, the 32 pieces, and the characters that the pieces stand for.

An id ends in its side's number, and in a letter where the side has several: `queen1`, `rook2b`.
A character bears its piece's id, but a side's pawns are one character (`pawns1`), and so are its
knights.
"""

from enum import StrEnum
from typing import NamedTuple

from turntale import Seat

LEADERS = ("leader1", "leader2")
TROOPS = "troops"
EVERYONE = (*LEADERS, TROOPS)


class Kind(StrEnum):
    KING = "king"
    QUEEN = "queen"
    BISHOP = "bishop"
    ROOK = "rook"
    KNIGHT = "knight"
    PAWN = "pawn"


class Piece(NamedTuple):
    """What never changes about a piece. `side` is its Leader's seat."""

    id: str
    kind: Kind
    side: Seat
    character: str


_LETTERS = {Kind.BISHOP: "ab", Kind.ROOK: "ab", Kind.KNIGHT: "ab", Kind.PAWN: "abcdefgh"}


def _piece(kind: Kind, number: int, letter: str) -> Piece:
    id_ = f"{kind}{number}{letter}"
    character = f"{kind}s{number}" if kind in (Kind.KNIGHT, Kind.PAWN) else id_
    return Piece(id_, kind, LEADERS[number - 1], character)


PIECES = {
    piece.id: piece
    for number in (1, 2)
    for kind in Kind
    for piece in (_piece(kind, number, letter) for letter in _LETTERS.get(kind, [""]))
}
CHARACTERS = {piece.character: piece for piece in PIECES.values()}
"""Each character, with one of its pieces."""
KINGS = {"leader1": "king1", "leader2": "king2"}
QUEENS = {"leader1": "queen1", "leader2": "queen2"}

EXTRA = "extra"
"""Anyone in a scene who has no piece and is played by the Troops."""
GUESTS = {"leader1": "guest1", "leader2": "guest2"}
"""Someone with no piece, whom a Leader plays while their own character is absent."""


def rival(leader: Seat) -> Seat:
    return LEADERS[1 - LEADERS.index(leader)]


def army(leader: Seat) -> list[Piece]:
    """List one side's pieces, from the king down to the pawns."""
    return [piece for piece in PIECES.values() if piece.side == leader]


def is_king(id_: str) -> bool:
    return id_ in KINGS.values()
