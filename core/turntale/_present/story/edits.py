"""Applying the table's edits to its story, as far as one viewer may see them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from turntale._engine.gate import Gate
from turntale._engine.records import END, TITLE, Move
from turntale._history.state import SessionState
from turntale._present.passage_ids import chapters_in, quoted_in
from turntale._present.replies import Passage, pieces_of

EPILOGUE = "epilogue"


class Edits:
    """The edits that stand. One whose words have been struck does not."""

    def __init__(self, state: SessionState, gate: Gate) -> None:
        moves = list(state.settings.edits.values())
        gate.prepare(b"", moves)
        self._changes: dict[str, list[tuple[Move, str]]] = defaultdict(list)
        self._after: dict[str, list[Passage]] = defaultdict(list)
        self._head = state.last.move
        for move in filter(gate.shows_answer, moves):
            id_, text = _words_of(move, gate)
            if move.edit.how == "insert" and text:
                added = Passage(id=id_, move=move.move, kind="prose", text=text, texts=[id_])
                added.pieces = pieces_of(text)
                added.author, added.seat = state.settings.author(move), move.seat
                added.edit, added.private = move.move, bool(move.secret)
                self._after[move.key].append(added)
            elif move.edit.how == "hide" or (text and not _outlived_a_strike(move, state)):
                self._changes[move.key].append((move, text))
        self._places = {key: _move_of(key, state) for key in self._after}

    def applied(self, passage: Passage) -> Passage:
        for move, text in self._changes.get(passage.id, ()):
            passage = replace(passage, text=text or passage.text, edit=move.move, hidden=not text)
            if text and passage.kind != "heading":
                passage.pieces = pieces_of(text)
        return passage

    def with_insertions(
        self, passages: Iterable[Passage], in_order: bool = True
    ) -> Iterator[Passage]:
        """A paragraph outlasts the passage that it follows. It stays where that used to be.

        Unless the passages are `in_order` of play, that place is unknown, and it goes last.
        """
        due = sorted(self._places, key=self._places.__getitem__)[::-1]
        yield from self._following(TITLE)
        for passage in passages:
            is_next = in_order and not passage.under
            while due and is_next and self._places[due[-1]] < passage.move:
                yield from self._following(due.pop())
            yield passage
            yield from self._following(passage.id)
        for id_ in reversed(due):
            yield from self._following(id_) if self._places[id_] <= self._head else ()
        yield Passage(id=EPILOGUE, move=self._head, kind="heading", text="Epilogue")
        for id_ in (EPILOGUE, END, *reversed(due)):
            yield from self._following(id_)

    def _following(self, id_: str) -> Iterator[Passage]:
        stack = self._after.pop(id_, [])[::-1]
        while stack:
            yield (added := stack.pop())
            stack += self._after.pop(added.id, [])[::-1]


def given_title(state: SessionState, gate: Gate) -> tuple[str, int | None]:
    """Return the title that the table has given its story, if any, and the move that did."""
    for move in reversed(state.settings.edits.values()):
        if (move.key, move.edit.how) == (TITLE, "reword"):
            gate.prepare(b"", [move])
            if text := _words_of(move, gate)[1]:
                return text, move.move
    return "", None


def language_of(state: SessionState) -> str:
    given = (move.edit.language for move in reversed(state.settings.edits.values()))
    return next(filter(None, given), "en")


def renamed_chapters(state: SessionState, gate: Gate) -> list[tuple[int, str, str]]:
    """List the move, the title and the new name of each renamed chapter, oldest first."""
    if not state.settings.edits:
        return []
    edits, found = Edits(state, gate), []
    for id_ in dict.fromkeys(each.key for each in state.settings.edits.values()):
        number = _move_of(id_, state)
        if number in state.timeline() and (was := chapters_in(state.history.move(number)).get(id_)):
            heading = Passage(id=id_, move=number, kind="heading", text=gate.let_out(was, str))
            found.append((number, heading.text, edits.applied(heading).text))
    return sorted(found)


def _outlived_a_strike(edit: Move, state: SessionState) -> bool:
    """In format 2 a strike left the rewordings of its lines whole, so the story drops them."""
    struck_at = state.settings.struck_at
    quoted = quoted_by_its_line(edit, state) if struck_at else ()
    return any(struck_at.get(text, 0) > edit.move for text in quoted)


def quoted_by_its_line(edit: Move, state: SessionState) -> list[str]:
    """List the texts that the passage of an edit quoted, before any edit."""
    number = _move_of(edit.key, state)
    return quoted_in(state.history.move(number), edit.key) if number < edit.move else []


def _words_of(edit: Move, gate: Gate) -> tuple[str, str]:
    """Return the id of an edit's text, and the text, which is empty if it cannot be read."""
    read = gate.reading(id_ := f"w{edit.move}.1")
    return id_, read.text if read and read.versions else ""


def _move_of(id_: str, state: SessionState) -> int:
    """Return the move among whose passages this one belongs. An inserted one goes by its anchor."""
    before = state.last.move + 1
    while (found := re.match(r"[a-z]([1-9]\d{0,8})", id_)) and (number := int(found[1])) < before:
        if (move := state.history.move(number)).kind != "edit":
            return number
        id_, before = move.key, number
    return 1 if id_ == TITLE else state.last.move + 1
