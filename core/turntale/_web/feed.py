"""The story so far, as it runs down a table's page."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from math import inf
from typing import TypeAlias

from msgspec import Struct

from turntale._web.parts import Part, part
from turntale.sessions import Link, Passage, Session, Status

WINDOW = 100
"""How many moves a page shows. The story and the log have the rest."""
_ROLLS_STAY = 3
_WALL = 12
"""More lines of bookkeeping than this, in one move, are folded away."""

_Renamed: TypeAlias = list[tuple[int, str, str]]


class FeedItem(Struct, array_like=True, gc=False):
    """What has to be remembered of a part in the feed. A `chapter` is its title, if it is one."""

    move: int
    chapter: str
    key: str


class FeedState(Struct, array_like=True):
    """One viewer's feed, as it was drawn at a move."""

    move: int = 0
    items: list[FeedItem] = []
    rolls: list[Passage] = []
    """Those of the last few moves."""

    def last_rolls(self) -> list[Passage]:
        """Return recent rolls that newer moves are pushing out of sight."""
        # Below the newest move's own roll, they would pass for that.
        return [] if self.rolls and self.rolls[-1].move == self.move else self.rolls

    def name_now(self, title: str, renamed: _Renamed) -> str:
        """Return what the table has called the chapter that the present turn is in."""
        others = (each.move for each in self.items if each.chapter not in ("", title))
        return _name(title, renamed, max(others, default=0), self.move) if renamed else title


def feed_after(
    had: FeedState, session: Session, link: Link, status: Status, renamed: _Renamed
) -> tuple[FeedState, list[Part]]:
    """Bring a feed up to date. Usually a move only adds to it, and nothing is read again."""
    start = max(status.move - WINDOW, 0)
    since = max(had.move, start)
    passages = list(session.passages(link.seat, since=since))
    revised = min((each.revises for each in passages if each.revises), default=status.move)
    if (unchanged := max(revised - 1, start)) < since:
        since, passages = unchanged, list(session.passages(link.seat, since=unchanged))
    if since > start and any(each.ready_made for each in passages):  # A setup is all one part.
        since, passages = start, list(session.passages(link.seat, since=start))
    kept = [each for each in had.items if start < each.move <= since]
    added = list(_drawn(passages, status, link.takes_part))
    rolls = [each for each in had.rolls if each.move <= since]
    rolls += (each for each in passages if each.roll)
    recent = [each for each in rolls if status.move - each.move < _ROLLS_STAY]
    items = kept + [item for item, _ in added]
    return FeedState(status.move, items, recent), _parts(items, added, renamed)


def parts_of(passages: Iterable[Passage], status: Status) -> list[Part]:
    """Draw passages that are only for reading."""
    drawn = list(_drawn(passages, status, has_pen=False))
    return _parts([item for item, _ in drawn], drawn, [])


def _parts(
    items: list[FeedItem], drawn: list[tuple[FeedItem, Part]], renamed: _Renamed
) -> list[Part]:
    """A chapter's heading may come into view later, so it can always be drawn again."""
    new, shown = {each.key: each for _, each in drawn}, list(_without_idle_chapters(items))
    chapters = [each for each in shown if each.chapter]
    starts = [0, *(each.move for each in chapters), inf]
    for each, previous, following in zip(chapters, starts, starts[2:], strict=False):
        name = _name(each.chapter, renamed, previous, following)
        new[each.key] = part("chapter", each.move, name)
    return [new.get(each.key) or Part(each.key) for each in shown]


def _name(title: str, renamed: _Renamed, first: float, last: float) -> str:
    """Turns of one title share a chapter, so any of their headings may be the one renamed."""
    names = (name for move, was, name in renamed if was == title and first <= move <= last)
    return [title, *names][-1]


def _drawn(
    passages: Iterable[Passage], status: Status, has_pen: bool
) -> Iterator[tuple[FeedItem, Part]]:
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
            made = part("chapter", move, last.text)
        else:
            is_wall = sum(each.mechanic and not each.roll for each in group) > _WALL
            macro = "ready_made" if not move else "folded" if is_wall else "passages"
            made = part(macro, group, seats, has_pen)
        yield FeedItem(last.move, last.text if is_heading else "", made.key), made


def _without_idle_chapters(items: list[FeedItem]) -> Iterator[FeedItem]:
    """Drop a heading with nothing under it, unless it is the last, and one that only repeats."""
    opened, waiting = "", None
    for each in items:
        if each.chapter:
            waiting = each if each.chapter != opened else None
            continue
        if waiting:
            yield waiting
            opened, waiting = waiting.chapter, None
        yield each
    if waiting:
        yield waiting
