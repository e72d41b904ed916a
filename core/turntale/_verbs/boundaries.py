"""Lines and veils are the players' own limits, so they follow into a fork of an earlier move."""

from contextlib import suppress
from functools import partial

from turntale._basics.errors import Fault
from turntale._engine.chain import digest
from turntale._engine.records import Move, StoredText, move_of
from turntale._history.log import History
from turntale._verbs.draft import Draft
from turntale._verbs.writer import MoveWriter


def carry_boundaries(source: History, at: int, fork: MoveWriter) -> None:
    """Draw in a fork the lines and veils that its source drew, or amended, after move `at`."""
    for move in reversed(source.undamaged("care", source.head())):
        if move.kind not in ("line", "veil") or not (versions := _wordings(source, move)):
            continue
        id_ = versions[0].id
        if move.move > at:
            drawn = fork.make(move.kind, partial(_copy, versions[0]))
            id_ = f"w{drawn}.1"
        if versions[-1].amends and move_of(versions[-1].id) > at:
            fork.make("amend", partial(_copy, versions[-1], amends=id_))


def _wordings(source: History, boundary: Move) -> list[StoredText]:
    """List its first wording and its newest. One that is lifted has none, nor has a damaged one."""
    with suppress(Fault):
        texts = sorted(source.texts([w.id for w in boundary.words]), key=lambda t: move_of(t.id))
        filed = [ref.digest for text in texts for ref in source.move(move_of(text.id)).words]
        if filed == [digest(text.salt or "", text.text or "") for text in texts]:
            return texts
    return []


def _copy(text: StoredText, draft: Draft, amends: str = "") -> None:
    draft.move.via, draft.move.key = "fork", amends
    draft.move.value = draft.keep(text.text or "", salt=text.salt)
