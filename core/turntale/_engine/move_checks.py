"""Checks on a stored move, beyond the types of its fields.

Anyone can compute valid hashes for a nonsensical move. So a move that comes from outside has to
pass these checks first, and whatever reads the log can then rely on them.
"""

import re
from collections.abc import Iterator
from datetime import date

import msgspec

from turntale._engine.codec import FACTS
from turntale._engine.records import (
    KINDS,
    LARGEST_SERIAL,
    SCRIPTED,
    WORDS_ID,
    Move,
    decode_move,
    move_of,
)
from turntale._game.changes import stored_change
from turntale._game.words import handle

_YEAR_10000 = 253_402_300_800
SEED = re.compile(r"[0-9a-f]{64}")


def checked_move(body: bytes) -> Move:
    """Decode a move, or raise `ValueError` with the first thing that is wrong with it."""
    move = decode_move(body)
    if flaw := next(_flaws(move), None):
        raise ValueError(flaw)
    for event in move.events:
        msgspec.json.decode(event.data, type=FACTS.get(event.name, dict))
    return move


def _flaws(move: Move) -> Iterator[str]:
    kind, opening, jump = move.kind, move.opening, move.jump
    if not 0 <= move.at < _YEAR_10000:
        yield "its time is no date"
    if not (move.move == 1) == (kind == "new") == (opening is not None):
        yield "a session's first move, and no other, must create it"
    if opening and not (opening.seats and opening.seats.keys() == opening.players.keys()):
        yield "its seats and its players do not match"
    if opening and {"turn_started", "game_ended"}.isdisjoint(e.name for e in move.events):
        yield "it starts no turn"
    if (kind in ("new", "fork")) != bool(move.seed and SEED.fullmatch(move.seed.bits)):
        yield "a new session or a fork, and no other move, must have a seed"
    if (move.events or move.headings) and kind in KINDS and kind not in SCRIPTED:
        yield "it has events, but the rules take no part in it"
    if (kind in ("undo", "redo", "undo_only")) != (jump is not None):
        yield "an undo or a redo, and no other move, must jump"
    if jump and jump.only != (kind == "undo_only"):
        yield "its jump is not of its kind"
    if jump and not (
        jump.moves and all(0 < to < move.move for to in (jump.to, jump.ahead or 1, *jump.moves))
    ):
        yield "it goes back to a move that is not before it"
    if kind in ("handover", "join") and not isinstance(move.value, str):
        yield "it names no player"
    if not 0 <= move.link <= LARGEST_SERIAL:
        yield "its link has no serial number"
    if kind in ("join", "leave", "set") and not (move.seat and move.events):
        yield "it lacks its seat or its event"
    if (kind == "load") != bool(move.files and move.changes):
        yield "a load, and no other move, must bring a file"
    for change in move.changes:
        stored_change(change.name, change.data)
    if kind == "portrait" and not (move.seat and move.words):
        yield "it lacks its seat or its picture"
    if kind == "adjourn":
        date.fromisoformat(move.value if isinstance(move.value, str) else "")
    if not all(0 <= each <= move.move for each in (move.cast_at, move.voices_at)):
        yield "its characters are those of a later move"
    if kind == "bot" and move.value not in (True, False, "once"):
        yield "it does not say what the stand-in is to do"
    if kind == "remind" and not isinstance(move.value, list):
        yield "it reminds nobody"
    if not all(0 <= due < _YEAR_10000 for due in (move.due, move.next_due)):
        yield "its time limit is no date"
    if kind == "fork" and not (
        isinstance(move.value, dict) and {"session", "move"} <= move.value.keys()
    ):
        yield "it does not say where it was forked from"
    if kind == "edit" and move.edit.text != "".join(handle(each.id) for each in move.words):
        yield "its edit has words that are not its own"
    if any(each.id != f"w{move.move}.{place}" for place, each in enumerate(move.words, 1)):
        yield "its texts are not numbered in order"
    if move.struck and kind not in ("strike", "fork"):
        yield "only a strike or a fork can strike a text"
    for id_ in [move.key, *move.struck] if kind in ("amend", "strike") else move.struck:
        if not WORDS_ID.fullmatch(id_) or move_of(id_) >= move.move:
            yield "it names a text that is not before it"
