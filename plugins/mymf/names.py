"""What characters and pieces are called, in the story and in menus."""

from collections.abc import Iterable

from mymf.pieces import CHARACTERS, EXTRA, KINGS, PIECES, Kind
from mymf.state import War
from turntale import Option, player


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
    """Name a piece with its kind: "Hank (rook)"."""
    return f"{piece_name(war, piece)} ({PIECES[piece].kind})"


def in_prose(war: War, piece: str) -> str:
    """Name a piece for the story, where one pawn is only a part of its side's rank and file."""
    whole = piece in war.characters or piece in CHARACTERS
    return piece_name(war, piece) if whole else f"a band of {piece_name(war, piece)}"


def one_way(war: War, *wordings: str) -> str:
    """Pick among wordings of a sentence that comes up in every Fight, so that the story varies."""
    return wordings[len(war.truths) % len(wordings)]  # Each Fight adds a Truth.


def listed(names: Iterable[str]) -> str:
    *most, last = names
    return f"{', '.join(most)} and {last}" if most else last


def character_options(war: War, characters: Iterable[str]) -> list[Option[str]]:
    """Offer each character once, in the order given."""
    return [Option(each, name(war, each)) for each in dict.fromkeys(characters)]


def piece_options(war: War, pieces: Iterable[str]) -> list[Option[str]]:
    return [
        Option(piece, f"{piece_label(war, piece)} on {war.squares[piece]}")
        if piece in war.squares
        else Option(piece, piece_label(war, piece))
        for piece in pieces
    ]
