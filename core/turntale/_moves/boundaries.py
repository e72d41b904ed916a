"""Lines and veils are the players' own limits, so they follow into a fork of an earlier move."""

from turntale._engine.records import StoredText, move_of
from turntale._history.log import History
from turntale._moves.draft import Draft
from turntale._moves.writer import MoveWriter


def carry_boundaries(source: History, at: int, fork: MoveWriter) -> None:
    """Draw in a fork the lines and veils that its source drew, or amended, after move `at`."""
    for move in reversed(source.undamaged("care", source.head())):
        if move.kind not in ("line", "veil"):
            continue
        versions = source.texts([each.id for each in move.words])
        versions.sort(key=lambda text: move_of(text.id))
        if not versions or versions[0].text is None:
            continue
        id_ = versions[0].id
        if move.move > at:
            drawn = fork.make("line" if move.kind == "line" else "veil", None, _copy, versions[0])
            id_ = f"w{drawn}.1"
        if versions[-1].amends and move_of(versions[-1].id) > at:
            fork.make("amend", None, _copy, versions[-1], id_)


def _copy(draft: Draft, text: StoredText, amends: str = "") -> None:
    draft.move.via, draft.move.key = "fork", amends
    draft.move.value = draft.keep(text.text or "", salt=text.salt)
