"""Which passages a story holds, and under which headings.

They are streamed through a few steps: chapters, the opening, threads, the table's edits, the choice
of detail, and dropping empty headings.
"""

from collections import deque
from collections.abc import Container, Iterable, Iterator
from itertools import chain, pairwise
from typing import Literal

from msgspec.structs import replace

from turntale._engine.match import Match
from turntale._game.models import Seat
from turntale._history.log import Progress
from turntale._history.state import SessionState
from turntale._present.evenings import Evening, evenings
from turntale._present.log import LogReader
from turntale._present.narrative import passages_of
from turntale._present.replies import Passage
from turntale._present.story.arranged import chapters_of, passages_in
from turntale._present.story.edits import EPILOGUE, Edits

Detail = Literal["prose", "story", "mechanics"]
"""Only what players wrote; the referee's lines too; or rolls, scores and rulings as well."""

OPENING = "m1"
_NOTICES_AMONG_MECHANICS = ("ruling", "restart", "handover", "join", "leave", "timeout")
_HELD_BACK = 500
"""How many passages can come between one and the text that it goes under. It bounds the memory."""


def story_of(
    state: SessionState,
    seat: Seat | None,
    owner: bool,
    detail: Detail,
    *,
    hidden: bool = False,
    since: int | None = None,
    progress: Progress | None = None,
) -> Iterator[Passage]:
    """Stream the story as edited. With `hidden`, what edits have hidden stays in it, marked.

    It is in the order of play if it has the mechanics, or only what came `since` a move.
    """
    match, edits = state.match, Edits(state, state.gate(seat, owner))
    setup = match.rules.book.scheduler.setup_phases if isinstance(match, Match) else set()
    log = LogReader(state.history, state.last.move, since or 0, seat, owner)
    if since is None and detail != "mechanics" and (chapters := chapters_of(state)):
        arranged = passages_in(chapters, log, state.gate(seat, owner), progress)
        told = edits.with_insertions(arranged, in_order=False)
        return _as_arranged((edits.applied(p) for p in told if _is_wanted(p, detail)), hidden)
    passages = _with_opening(_in_chapters(passages_of(log, progress)), setup)
    passages = edits.with_insertions(_in_evenings(_in_threads(passages), evenings(state)))
    edited = ((each.text, edits.applied(each)) for each in passages if _is_wanted(each, detail))
    if hidden:
        return _without_idle_headings(edited)
    shown = (pair for pair in edited if pair[1].kind == "heading" or not pair[1].hidden)
    # A hidden heading loses its words, but still ends the scene before it.
    return (
        replace(each, text="", scene=each.scene or "") if each.hidden else each
        for each in _without_idle_headings(shown)
    )


def _as_arranged(passages: Iterable[Passage], hidden: bool) -> Iterator[Passage]:
    """A heading with nothing under it stays, as it may be all that is known of its time."""
    for passage, following in pairwise(chain(passages, [None])):
        if passage and (following or passage.id != EPILOGUE) and (hidden or not passage.hidden):
            yield passage


def opens_chapter(passage: Passage) -> bool:
    """An evening's heading counts too."""
    return passage.kind == "heading" and passage.scene is None


def heading_level(heading: Passage) -> int:
    """The story's title has level 1."""
    return min(2 + (heading.depth or 0) + (heading.scene is not None), 6)


def _in_evenings(passages: Iterable[Passage], marked: list[Evening]) -> Iterator[Passage]:
    due = deque(marked)
    for passage in passages:
        while due and due[0].after < passage.move and not passage.under:
            after, title = due.popleft()
            evening = Passage(id=f"p{after + 1}", move=after + 1, kind="heading", text=title)
            yield replace(evening, depth=0, topic="evening")
        yield replace(passage, depth=1) if marked and passage.kind == "heading" else passage


def _in_chapters(passages: Iterable[Passage]) -> Iterator[Passage]:
    """Let turns of one title share a chapter, and mark where a turn is begun afresh."""
    turn = chapter = None
    for passage in passages:
        if not opens_chapter(passage):
            yield from [passage] * _is_told(passage)
        elif turn and (passage.phase, passage.turn) == (turn.phase, turn.turn):
            text = "The turn begins again."
            yield Passage(id=passage.id, move=passage.move, kind="notice", text=text, topic="again")
        else:
            turn = passage if passage.turn else turn
            if not chapter or chapter.text != passage.text:
                yield (chapter := passage)
            elif passage.turn:  # A scene ends with its turn.
                yield Passage(id=passage.id, move=passage.move, kind="heading", text="", scene="")


def _with_opening(passages: Iterable[Passage], setup: Container[str]) -> Iterator[Passage]:
    """Make one chapter of the setup, with a scene for each of its steps."""
    step, is_open = None, False
    for passage in passages:
        is_chapter = opens_chapter(passage)
        step = passage if is_chapter else step
        if not (passage.ready_made or (step and step.phase in setup)):
            if is_open and step and not is_chapter:  # A ready-made opening ends within a turn.
                yield replace(step, ready_made=False)
            is_open = False
            yield passage
            continue
        if not is_open:
            opening = Passage(id=OPENING, move=1, kind="heading", text="The opening")
            opening.ready_made, is_open = passage.ready_made, True
            yield opening
        if is_chapter:
            yield replace(passage, scene="")
        elif passage.text or passage.picture:
            yield _without_label(passage, step.text) if step else passage


def _in_threads(passages: Iterable[Passage]) -> Iterator[Passage]:
    """Move each passage that is told `under` a text up to it, after those that are there."""
    held: deque[Passage] = deque()
    below: dict[str, list[Passage]] = {}

    def oldest_thread() -> Iterator[Passage]:
        stack = [held.popleft()]
        while stack:
            yield (first := stack.pop())
            stack += [each for text in first.texts for each in below.pop(text, ())][::-1]

    for passage in passages:
        place = next((below[text] for text in reversed(passage.under) if text in below), held)
        place.append(passage)
        for text in passage.texts:
            below.setdefault(text, [])
        if len(held) > _HELD_BACK:
            yield from oldest_thread()
    while held:
        yield from oldest_thread()


def _without_label(passage: Passage, heading: str) -> Passage:
    """Drop a label that only repeats: "The Prize: " under that heading, or "Ilse: Ilse is…"."""
    label, colon, rest = passage.text.partition(": ")
    is_named_again = label.istitle() and rest.partition(" ")[0] in label.split()
    is_repeat = colon and (label.casefold() == heading.casefold() or is_named_again)
    if not is_repeat or passage.pieces:
        return passage
    return replace(passage, text=rest[:1].upper() + rest[1:])


def _is_told(passage: Passage) -> bool:
    if passage.kind == "notice":
        return passage.topic in _NOTICES_AMONG_MECHANICS
    has_content = bool(passage.text.strip() or passage.picture)
    return passage.kind == "heading" or (passage.kind != "talk" and has_content)


def _is_wanted(passage: Passage, detail: Detail) -> bool:
    if passage.mechanic or passage.kind == "notice":
        return (detail == "mechanics") != (passage.topic == "again")
    return passage.kind != "referee" or detail != "prose"


def _without_idle_headings(edited: Iterable[tuple[str, Passage]]) -> Iterator[Passage]:
    """Drop a heading with nothing under it, and one that only repeats what is open.

    Each passage comes with its text as it was before any edit.
    """
    chapter, scene = "", ("", "")
    waiting: list[tuple[str, Passage]] = []
    for text, passage in edited:
        if passage.depth == 0:  # A chapter that has had nothing in it yet is the new evening's.
            waiting = [(text, passage), *(each for each in waiting if each[1].depth != 0)]
        elif opens_chapter(passage):
            evening = [each for each in waiting if each[1].depth == 0 and passage.depth]
            waiting = evening + [(text, passage)] * (text != chapter)
        elif passage.kind == "heading":
            waiting = [each for each in waiting if each[1].scene is None]
            if (text, passage.scene) != (("", "") if waiting else scene):
                waiting.append((text, passage))
        elif passage.topic == "again":
            is_under_way = all(each.scene is not None for _, each in waiting)
            waiting = [(text, passage)] if is_under_way else waiting
        else:
            for was, each in waiting:
                if opens_chapter(each):
                    chapter, scene = was, ("", "")
                else:
                    scene = ("", "") if each.scene is None else (was, each.scene)
                yield each
            waiting = []
            yield passage
