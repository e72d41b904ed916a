"""Finding one's feet again: a recap of the last evening, and all that is known of a name."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from turntale._basics import limits
from turntale._basics.errors import Refused
from turntale._basics.matching import bounded, folded, is_called, search_for
from turntale._game.models import Seat
from turntale._game.views import Block, Section, Sheet, Track, Value, leaves
from turntale._history.log import Progress
from turntale._history.state import SessionState
from turntale._present.audit.diff import changes_since
from turntale._present.evenings import evenings
from turntale._present.replies import Change, Passage, Status
from turntale._present.status import status_of
from turntale._present.story.contents import opens_chapter, story_of
from turntale._present.story.sheets import final_sheets

_SCENES, _LINES, _MENTIONS = 5, 6, 40
_REACH = 2000
"""How many moves a recap reads at most."""


class Briefing(Struct):
    session: str
    title: str
    passages: list[Passage]
    """Some lines of the story, among the headings of their chapters."""
    sheets: list[Section]
    changes: list[Change] = []
    left_out: int = 0
    """How many lines of a lookup are missing between its first and the rest."""


def recap_of(state: SessionState, seat: Seat | None, owner: bool) -> Briefing:
    """It covers the last evening that has ended, and whatever has been played since."""
    ended = evenings(state)[-2:-1]
    since = max(state.last.move - _REACH, *(each.after for each in ended), 0)
    status = status_of(state, gate := state.gate(seat, owner))
    told = (each for each in _told(state, seat, owner, since) if each.move > since)
    scenes, lines = (deque[tuple[int, Passage]](maxlen=most) for most in (_SCENES, _LINES))
    for place, passage in enumerate(told):
        (scenes if passage.kind == "heading" else lines).append((place, passage))
    clocks = list(_open_clocks(status.view, _people(status)))
    before = state.earlier(max(since, 1))
    had = {block.title for block in status_of(before, before.gate(seat, owner)).view}
    new = [each.title for each in status.view if isinstance(each, Sheet) and each.title not in had]
    return Briefing(
        status.session,
        ended[0].title if ended else "The story so far",
        [passage for _, passage in sorted([*scenes, *lines], key=lambda each: each[0])],
        [Section("Open clocks", clocks)] * bool(clocks),
        _without_details(changes_since(before, status, gate), new),
    )


def _told(
    state: SessionState,
    seat: Seat | None,
    owner: bool,
    since: int,
    progress: Progress | None = None,
) -> Iterator[Passage]:
    story = story_of(state, seat, owner, "story", since=since, progress=progress)
    return (p for p in story if p.kind != "heading" or (opens_chapter(p) and p.depth != 0))


def _people(status: Status) -> list[str]:
    return [name for seat in status.seats for name in (*seat.characters, *seat.voices)]


def _open_clocks(blocks: Iterable[Block], people: list[str]) -> Iterator[Value]:
    """A character's, such as their harm, is open only once it has begun to fill."""
    for sheet, block in leaves(blocks):
        if isinstance(block, Track) and not (block.tally or block.ring):
            title = f"{block.title} ({sheet})" if sheet else block.title
            if (1 if sheet in people else 0) <= block.value < block.size:
                yield Value(title, f"{block.value} of {block.size}")


def _without_details(changes: list[Change], new: list[str]) -> list[Change]:
    """Say of the `new` sheets only that they are new."""
    rest = [each for each in changes if each.before is not None or not {*each.path[:1]} & {*new}]
    return [Change(["New sheets"], None, ", ".join(new))] * bool(new) + rest


def lookup_of(
    state: SessionState, name: str, seat: Seat | None, owner: bool, progress: Progress | None
) -> Briefing:
    """List what the sheets have under a name, and the lines that it speaks or is named in."""
    if not (name := bounded(name, limits.NAME).strip()):
        raise Refused("Give a name to look up.", "invalid_value")
    status = status_of(state, state.gate(seat, owner))
    holds = search_for(folded(name))
    sheets = list(_called(final_sheets(status.view), lambda title: holds(folded(title))))
    people = (each for each in _people(status) if is_called(each, name))
    # Porter Dunn is "Dunn" to most, but not every porter is he.
    parts = {w for each in people for w in each.split() if is_called(each, w)}
    has_part = re.compile("|".join(rf"\b{re.escape(each)}\b" for each in parts) or "(?!)").search
    first: list[tuple[Passage | None, Passage]] = []
    newest, count, chapter = deque(first, _MENTIONS), 0, None
    for passage in _told(state, seat, owner, 0, progress):
        chapter = passage if passage.kind == "heading" else chapter
        text = f"{passage.voice or ''}\n{passage.text}"
        if holds(folded(text)) or has_part(text):
            (newest if first else first).append((chapter, passage))
            count += 1
    shown = {p.id: p for pair in (*first, *newest) for p in pair if p}
    left_out = count - len(first) - len(newest)
    return Briefing(status.session, name, list(shown.values()), sheets, left_out=left_out)


def _called(sections: Iterable[Section], fits: Callable[[str], bool]) -> Iterator[Section]:
    """Cut an outline down to what has a name in its title, or mentions it."""
    for each in sections:
        values = [v for v in each.values if fits(f"{v.title}\n{v.text}")]
        items = [item for item in each.items if fits(item.text)]
        cut = replace(each, values=values, items=items, parts=list(_called(each.parts, fits)))
        if fits(each.title):
            yield each
        elif values or items or cut.parts:
            yield cut
