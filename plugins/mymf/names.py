"""What characters and pieces are called, in the story and in menus."""

from collections.abc import Iterable
from string import ascii_lowercase

from mymf.pieces import CHARACTERS, EXTRA, GUESTS, KINGS, PIECES, TROOPS, Kind
from mymf.state import War
from turntale import Option, Seat, player


def name(war: War, character: str) -> str:
    """Name a character. One that nobody has named goes by its Leader and its kind."""
    if character in war.characters:
        return war.characters[character].name
    if character == EXTRA:
        return "a bystander"
    piece = CHARACTERS[character]
    if piece.kind is Kind.KING:
        return f"{player(piece.side)}'s Leader"
    leader = name(war, KINGS[piece.side])
    if piece.character != piece.id:
        return f"{leader}'s {piece.kind}s"
    which = {"a": "first ", "b": "second "}.get(piece.id[-1], "")
    return f"{leader}'s {which}{piece.kind}"


def piece_name(war: War, piece: str) -> str:
    return name(war, piece if piece in war.characters else PIECES[piece].character)


def piece_label(war: War, piece: str) -> str:
    """Name a piece with its kind: "Hank (rook)". One of a crowd has a number: "(pawn 3)"."""
    is_single = piece in war.characters or piece in CHARACTERS
    number = "" if is_single else f" {ascii_lowercase.index(piece[-1]) + 1}"
    return f"{piece_name(war, piece)} ({PIECES[piece].kind}{number})"


def characters_of(war: War, seat: Seat) -> list[str]:
    """A Leader plays their king, and any part that they have taken. The Troops play the rest."""
    parts = war.scene.parts if war.scene else {}
    players = {character: leader for leader, character in (*KINGS.items(), *parts.items())}
    cast = (each for each in war.characters if each in players or each not in GUESTS.values())
    return [name(war, each) for each in cast if players.get(each, TROOPS) == seat]


def in_prose(war: War, piece: str) -> str:
    """Name a piece for the story, where one pawn is only a part of its side's rank and file."""
    whole = piece in war.characters or piece in CHARACTERS
    return piece_name(war, piece) if whole else f"a band of {piece_name(war, piece)}"


def opponents(war: War) -> str:
    fight = war.this_fight
    return f"{in_prose(war, fight.mover)} against {in_prose(war, fight.occupant)}"


def listed(names: Iterable[str]) -> str:
    *most, last = names
    return f"{', '.join(most)} and {last}" if most else last


def character_options(war: War, characters: Iterable[str]) -> list[Option[str]]:
    """Offer each character once, in the order given."""
    return [Option(id_, name(war, id_), group=_side(war, id_)) for id_ in dict.fromkeys(characters)]


def piece_options(war: War, pieces: Iterable[str]) -> list[Option[str]]:
    where = {piece: f" on {square}" for piece, square in war.squares.items()}
    return [
        Option(piece, piece_label(war, piece) + where.get(piece, ""), group=_side(war, piece))
        for piece in pieces
    ]


def _side(war: War, id_: str) -> str:
    piece = PIECES.get(id_) or CHARACTERS.get(id_)
    return f"With {name(war, KINGS[piece.side])}" if piece else ""
