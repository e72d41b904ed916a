"""How the table corrects the board and the sheets."""

from typing import Any

from mymf.endgame import battle_is_on, end_if_due
from mymf.events.field import FightEnded, PieceRemoved
from mymf.names import character_options, in_prose, piece_label, piece_options
from mymf.pieces import CHARACTERS, KINGS, PIECES, Kind, is_king
from mymf.placement import Placing, place, placing
from mymf.setup import NAME_LENGTH, describe
from mymf.state import Character, War
from mymf.truths import WHAT_A_TRUTH_IS, give_truth, quoted_truths
from turntale import Action, Choice, Form, Model, Option, Refused, Ruling, Seat, Table, Text

_CALLS_OFF = "If it is in a Fight, the Fight is called off."


class NewTruth(Model):
    holder: str
    truth: str


class Description(Model):
    character: str
    name: str
    description: str | None


def _moving(war: War, seat: Seat) -> Form[Placing] | None:
    if not battle_is_on(war):
        return None
    rule = f"Any piece, to any empty square. It does not use up the piece's move. {_CALLS_OFF}"
    return placing(war, "move_piece", "Move a piece", list(war.squares), rule)


def _restoring(war: War, seat: Seat) -> Form[Placing] | None:
    if not battle_is_on(war) or not war.removed:
        return None
    rule = "It no longer counts as gone, though a trigger that has been met stays met."
    return placing(war, "restore_piece", "Restore a piece", war.removed, rule)


def _removing(war: War, seat: Seat) -> Choice[str] | None:
    if not battle_is_on(war):
        return None
    options = piece_options(war, (piece for piece in war.squares if not is_king(piece)))
    rule = f"Any piece but a king. It counts towards the Final Conflict. {_CALLS_OFF}"
    return Choice("piece", "Remove which piece?", options, help=rule)


def _put(table: Table[War], seat: Seat, change: Placing) -> None:
    place(table, change.piece, change.square)
    _carry_on_without(table, change.piece)


def _restore(table: Table[War], seat: Seat, change: Placing) -> None:
    place(table, change.piece, change.square)
    table.tell(f"Back on the board: {in_prose(table.state, change.piece)}.")


def _remove(table: Table[War], seat: Seat, piece: str) -> None:
    table.record(PieceRemoved(piece=piece))
    _carry_on_without(table, piece)


def _carry_on_without(table: Table[War], piece: str) -> None:
    """Call off the Fight that a piece has just left, and end the battle if that is now due."""
    fight = table.state.fight
    called_off = fight is not None and piece in fight.pieces
    if called_off:
        table.record(FightEnded())
    if not end_if_due(table) and called_off:
        table.restart()


def _new_truth(war: War, seat: Seat) -> Form[NewTruth] | None:
    if not war.squares or war.final:
        return None
    holders = [
        Option(each.id, each.label, quoted_truths(war, each.id), each.group)
        for each in character_options(war, CHARACTERS)
    ]
    fields = [
        Choice("holder", "For whom?", holders),
        Text("truth", "The Truth", help=WHAT_A_TRUTH_IS),
    ]
    rule = "It counts at once, in a conflict that is under way too."
    return Form("add_truth", "Add a Truth", NewTruth, fields, help=rule)


def _add_truth(table: Table[War], seat: Seat, new: NewTruth) -> None:
    give_truth(table, seat, new.holder, new.truth)


def _description(war: War, seat: Seat) -> Form[Description]:
    knights = [
        Option(piece.id, piece_label(war, piece.id), "This knight alone.")
        for piece in PIECES.values()
        if piece.kind is Kind.KNIGHT
    ]
    fields = [
        Choice("character", "Whom?", [*character_options(war, CHARACTERS), *knights]),
        Text("name", "Their name", max_length=NAME_LENGTH),
        Text("description", "In a line").optional(),
    ]
    rule = "Name anyone, or name them anew. A side's knights share Truths even when named singly."
    return Form("describe", "Describe a character", Description, fields, help=rule)


def _describe(table: Table[War], seat: Seat, new: Description) -> None:
    if is_king(new.character) and KINGS.get(seat) != new.character:
        raise Refused("Only its own player describes a Leader.")
    old = table.state.characters.get(new.character)
    description = new.description or (old.description if old else None)
    describe(table, new.character, Character(name=new.name, description=description))


DESCRIBE = Action("describe", "Describe a character", _description, _describe, public_labels=True)
RULINGS: list[Ruling[War, Any]] = [
    Ruling("move_piece", "Move a piece", _moving, _put),
    Ruling("remove_piece", "Remove a piece", _removing, _remove),
    Ruling("restore_piece", "Restore a piece", _restoring, _restore),
    Ruling("add_truth", "Add a Truth", _new_truth, _add_truth),
]
