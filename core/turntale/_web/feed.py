"""The story so far, as it runs down a table's page."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec import Struct

from turntale._web.parts import Part, part
from turntale.sessions import Link, Passage, Session, Status

WINDOW = 100
"""How many moves a page shows. The story and the log have the rest."""
_ROLLS_STAY = 3
_WALL = 12
"""More lines of bookkeeping than this, in one move, are folded away."""


class _Shown(Struct):
    move: int
    chapter: str
    part: Part
    rolls: list[Passage] = []


class Feed:
    """One viewer's last moves. Usually a move only adds to them, and nothing is read again."""

    def __init__(self, session: Session, link: Link) -> None:
        self._session, self._link = session, link
        self._shown: list[_Shown] = []
        self._head = 0

    def parts(self, status: Status) -> list[Part]:
        start = max(status.move - WINDOW, 0)
        since = max(self._head, start)
        passages = list(self._session.passages(self._link.seat, since=since))
        revised = min((each.revises for each in passages if each.revises), default=status.move)
        if (unchanged := max(revised - 1, start)) < since:
            since, passages = (
                unchanged,
                list(self._session.passages(self._link.seat, since=unchanged)),
            )
        self._shown = [each for each in self._shown if start < each.move <= since]
        self._shown += _drawn(passages, status, self._link.takes_part)
        self._head = status.move
        return list(_without_idle_chapters(self._shown))

    def last_rolls(self) -> list[Passage]:
        """Return recent rolls that newer moves are pushing out of sight."""
        recent = [each for each in self._shown if self._head - each.move < _ROLLS_STAY]
        if any(each.rolls and each.move == self._head for each in recent):
            return []  # They would stand below the newest roll, and pass for it.
        return [roll for each in recent for roll in each.rolls]


def parts_of(passages: Iterable[Passage], status: Status) -> list[Part]:
    """Draw passages that are only for reading."""
    return list(_without_idle_chapters(list(_drawn(passages, status, has_pen=False))))


def _drawn(passages: Iterable[Passage], status: Status, has_pen: bool) -> Iterator[_Shown]:
    """Make a part of each heading, of what each move says under it, and of a whole setup."""

    def place(passage: Passage) -> tuple[int, bool]:
        folded = passage.ready_made and not passage.private
        is_chapter = passage.kind == "heading" and passage.scene is None
        return (0, False) if folded else (passage.move, is_chapter)

    seats = [seat.id for seat in status.seats]
    # An answer that the rules pass over in silence is for the log.
    told = (each for each in passages if each.topic not in ("answer", "act"))
    for (move, is_heading), run in groupby(told, place):
        *_, last = group = list(run)
        if is_heading:
            yield _Shown(move, last.text, part("chapter", move, last.text))
        else:
            rolls = [each for each in group if each.roll]
            is_wall = sum(each.mechanic and not each.roll for each in group) > _WALL
            macro = "ready_made" if not move else "folded" if is_wall else "passages"
            yield _Shown(last.move, "", part(macro, group, seats, has_pen), rolls)


def _without_idle_chapters(shown: list[_Shown]) -> Iterator[Part]:
    """Drop a heading with nothing under it, unless it is the last, and one that only repeats."""
    opened, waiting = "", None
    for each in shown:
        if each.chapter:
            waiting = each if each.chapter != opened else None
            continue
        if waiting:
            yield waiting.part
            opened, waiting = waiting.chapter, None
        yield each.part
    if waiting:
        yield waiting.part
