"""The narrative: the log as passages. The terminal, the page and the story all draw these.

Four things hold for every passage.
- It is credited to whoever wrote the text that it brings in, never to whoever moved. A sentence of
  the rules brings a text in if it is the first to quote it, within the text's own turn or after
  its reveal. One that only mentions older texts, such as a character's name, is the referee's.
- A private text is told once, where it is revealed. It names its writer only if it is signed, or to
  those who may see the answer itself.
- Quoting is decided on handles, so no text can be mistaken for another.
- It is the same whichever move the reading starts from.
"""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal

import msgspec
from msgspec import UNSET

from turntale._basics.pictures import Picture, Pin
from turntale._basics.printable import END_OF_ISOLATE, isolated
from turntale._basics.prose import has_marks
from turntale._engine.gate import STRUCK
from turntale._engine.records import (
    SCRIPTED,
    UNSEEN,
    WORDS_ID,
    Move,
    StoredEvent,
    TextRef,
    encode,
    move_of,
)
from turntale._game.facts import Rolled
from turntale._game.words import SAID_ALOUD, handle, words_in
from turntale._history.log import Progress, reported
from turntale._history.settings import STAND_IN
from turntale._present.log import LogReader
from turntale._present.passage_ids import event_ids, heading_ids
from turntale._present.replies import EventInfo, LogEntry, Passage, Roll, pieces_of

_REACH = 200
"""How many moves after its own a text can still be brought in. It bounds a long turn's cost."""


def passages_of(log: LogReader, progress: Progress | None = None) -> Iterator[Passage]:
    with log.history.suspecting_damage(log.timeline.head):
        for move, entry in reported(log, log.timeline.head, progress):
            if entry.live:
                yield from passages_in(log, move, entry)


def passages_in(log: LogReader, move: Move, entry: LogEntry) -> list[Passage]:
    """List the passages of the move that `log` has in hand."""
    return _MovePassages(log, move, entry).all()


def text_by_itself(log: LogReader, move: Move, entry: LogEntry, text: str) -> Passage:
    """Make a passage of one of that move's texts, whether or not the narrative has it so."""
    return _MovePassages(log, move, entry)._by_itself(text)


class _MovePassages:
    def __init__(self, log: LogReader, move: Move, entry: LogEntry) -> None:
        self._log, self._gate, self._move, self._entry = log, log.gate, move, entry
        self._passage = partial(Passage, move=move.move)
        self._brought_in: set[str] = set()

    def all(self) -> list[Passage]:
        move = self._move
        passages = [*self._notice(), *self._own_words(), *self._events()]
        if move.via == "setup" or (move.opening and move.opening.setup):
            # The turn that a setup's last move begins is the players' own.
            last = (
                move.move == self._log.timeline.head or self._stored(move.move + 1).via != "setup"
            )
            headings = [n for n, each in enumerate(passages) if last and each.turn]
            for passage in passages[: max(headings, default=None)]:
                passage.ready_made = True
        return passages

    def _notice(self) -> Iterator[Passage]:
        """Say what was done, where neither a player's words nor an event says it."""
        move, entry = self._move, self._entry
        topic: str = "ruling" if move.ruling and entry.key else move.kind
        text, texts = entry.text, [w.id for w in entry.words if not (w.struck or w.narration)]
        if topic in ("new", "say", "talk", "set") or entry.kind == UNSEEN:
            return
        if topic == "bot" and move.value == "once" and move.key in self._log.settings.bots:
            return  # It was only told not to wait.
        who = isolated(entry.player or "The table")
        if topic == "amend":
            text, texts = f"{who} corrects a text.", []
        elif topic == "edit":
            text, texts = f"{who} edits the story.", []
        elif topic == "strike":
            text = "A text is struck from the record."
        elif move.via == "presumed":
            topic, text = "presumed", f"{who}'s consent is taken as given."
        elif topic in ("answer", "act"):
            told = [each.text for each in move.events if each.name != "turn_started"]
            if any(words.narration for words in entry.words):
                return
            if move.secret:
                topic = move.secret
            elif move.value == SAID_ALOUD and not any(SAID_ALOUD in each for each in told):
                topic, text = "aloud", f"{who} tells it aloud."
            elif any(each.text and each.name != "turn_started" for each in entry.events):
                return
            elif topic == "answer" and move.value is False:  # It may have sunk a proposal.
                topic = "no"
        notice = self._passage(id=f"m{move.move}", kind="notice", text=text, topic=topic)
        notice.seat, notice.texts = entry.seat, texts if self._gate.shows_answer(move) else []
        notice.private = move.secret == "private" and self._gate.shows_answer(move)
        notice.sealed = self._gate.is_sealed(move)
        for ref in move.words if topic == "portrait" else ():
            self._illustrate(notice, ref)
        if move.jump or topic in ("amend", "strike"):
            notice.revises = 1 if move.jump else move_of(move.key)
        yield notice

    def _own_words(self) -> Iterator[Passage]:
        """Yield talk, and the narration that is neither quoted in the story nor revealed later."""
        move = self._move
        for words in self._entry.words:
            is_told = words.narration and self._stands_alone(words.id)
            is_told_later = is_told and move.secret == "private" and self._revealed_at(words.id)
            if move.kind == "talk" or (is_told and not is_told_later):
                passage = self._by_itself(words.id)
                passage.private = move.secret == "private"
                passage.sealed, passage.to = self._gate.is_sealed(move), self._entry.to or []
                passage.channel = self._entry.channel
                yield passage

    def _revealed(self, reveal: StoredEvent, texts: list[str]) -> Iterator[Passage]:
        """Yield the private narration that an event reveals, unless a sentence quotes it."""
        for id_ in filter(WORDS_ID.fullmatch, texts):
            is_new = id_ not in self._brought_in and self._revealed_at(id_) == self._move.move
            is_private = is_new and self._stored(move_of(id_)).secret == "private"
            is_narration = is_private and any(ref.narration for ref in self._refs(id_))
            if is_narration and self._stands_alone(id_):
                self._brought_in.add(id_)
                passage = self._by_itself(id_)
                passage.private = reveal.to is not None
                yield passage

    def _by_itself(self, text: str) -> Passage:
        move, reading = self._move, self._gate.reading(text)
        kind: Literal["prose", "talk"] = "talk" if move.kind == "talk" else "prose"
        passage = self._passage(id=text, kind=kind, text=reading.text if reading else STRUCK)
        if not self._readable([text]):
            return _blank(passage)
        if passage.text == SAID_ALOUD and kind == "prose":
            passage.text = f"{isolated(self._entry.player or '')} tells it aloud."
            return _aloud(passage, text)
        passage.pieces = pieces_of(passage.text)
        return self._credited(passage, [text])

    def _events(self) -> Iterator[Passage]:
        move, headings = self._move, deque(self._headings())
        events = enumerate(event_ids(move))
        visible = (each for each in events if self._gate.admits(each[1][1].to, move.move))
        for (place, (id_, stored)), event in zip(visible, self._entry.events, strict=True):
            while headings and headings[0][0] <= place:
                yield headings.popleft()[1]
            if event.text or event.picture:
                passage = self._passage(id=id_, kind="referee", text=event.text)
                passage.picture = event.picture or UNSET
                passage.mechanic, passage.private = event.mechanic, stored.to is not None
                yield self._of_event(passage, stored, event)
            if event.name == "words_revealed":
                yield from self._revealed(stored, event.data["words"])
        yield from (heading for _, heading in headings)

    def _headings(self) -> Iterator[tuple[int, Passage]]:
        """Yield each chapter and scene that the move opens, with how many events precede it."""
        for id_, each in heading_ids(self._move):
            text, scene = msgspec.json.decode(self._gate.fill(encode([each.text, each.scene])))
            yield each.after, self._passage(id=id_, kind="heading", text=text, scene=scene)

    def _of_event(self, passage: Passage, stored: StoredEvent, event: EventInfo) -> Passage:
        data = event.data
        if event.name == "turn_started":
            passage.kind, passage.turn, passage.turns = "heading", data["turn"], data["of"]
            passage.phase = data["phase"]
        elif event.name == "rolled" and data["faces"]:
            player = self._log.settings.player_before(data["seat"], passage.move)
            foreseen = self._entry.foreseen is True
            passage.kind, passage.seat = "roll", data["seat"]
            roll = msgspec.json.decode(stored.data, type=Rolled)
            by_hand = roll.manual and not self._move.via
            if roll.manual and self._move.is_stand_ins:
                player = STAND_IN.capitalize()
            passage.roll = Roll(player, roll.shown, roll.sides, by_hand, foreseen)
            passage.roll.fate, passage.roll.result = roll.fate, data.get("result", "")
        elif event.name == "answers_revealed":
            passage.revises = min(data["moves"], default=None)
        elif event.name == "words_revealed":
            revealed = filter(WORDS_ID.fullmatch, data["words"])
            passage.revises = min(map(move_of, revealed), default=None)
        elif stored.text == SAID_ALOUD:
            passage.kind, passage.topic, passage.text = "notice", "aloud", "It is told aloud."
        else:
            passage.under = data.get("under", []) if event.name == "told" else []
            return self._of_sentence(passage, stored)
        return passage

    def _of_sentence(self, passage: Passage, event: StoredEvent) -> Passage:
        quoted = list(dict.fromkeys(words_in(event.text)))
        is_bare = len(quoted) == 1 and event.text.strip() == handle(quoted[0])
        texts = [id_ for id_ in self._readable(quoted) if is_bare or self._brings_in(event, id_)]
        if is_bare and not texts:
            return _blank(passage)
        if is_bare and passage.text.strip() == SAID_ALOUD:
            passage.text = "It is told aloud."
            return _aloud(passage, texts[0])
        stop = ""
        if not event.mechanic:
            self._brought_in.update(texts)
            written = [self._stored(move_of(id_)) for id_ in texts]
            if len({(move.seat, self._log.settings.author(move)) for move in written}) == 1:
                passage.kind = "prose"
            passage.revises = min((move.move for move in written if move.secret), default=None)
            # Rules cannot tell whether the words that end their sentence have a full stop.
            is_open = passage.text.rstrip(f"{END_OF_ISOLATE}*_~")[-1:].isalnum()
            stop = "." if is_open and not is_bare else ""
        if quoted and has_marks(passage.text):
            passage.pieces = self._gate.pieces(event.text)
            passage.pieces[-1] += stop
        passage.text += stop
        return self._credited(passage, texts)

    def _brings_in(self, event: StoredEvent, text: str) -> bool:
        if text in self._brought_in:
            return False
        here, written = self._move.move, self._stored(move_of(text))
        if any(ref.narration for ref in self._refs(text)):
            # Unless it was secret, narration has been told by the end of its own move.
            last = here if written.secret else written.move
            return self._first_quoted(text, _is_in_story, last) == here
        return self._first_quoted(text, lambda each: each.to in (None, event.to), here) == here

    def _stands_alone(self, text: str) -> bool:
        """Say whether no sentence of the story quotes some narration."""
        written = self._stored(move_of(text))
        # The sentence that quotes a secret is likely to come later, when it is revealed.
        last = self._log.timeline.head if written.secret else written.move
        return not self._first_quoted(text, _is_in_story, last)

    def _revealed_at(self, text: str) -> int:
        return self._gate.first_reveal(text) if self._stored(move_of(text)).secret else 0

    def _first_quoted(self, text: str, counts: Callable[[StoredEvent], bool], last: int) -> int:
        """Return the first move up to `last` to quote a text, in its turn or after its reveal."""

        def quotes(move: Move) -> bool:
            quoting = (each for each in move.events if handle(text) in each.text and counts(each))
            return any(self._gate.admits(each.to, move.move) for each in quoting)

        for move in self._played(move_of(text), last):
            if quotes(move):
                return move.move
            if move.starts_turn:
                break
        revealed = self._revealed_at(text)
        later = self._played(revealed, last) if revealed else ()
        return next((move.move for move in later if quotes(move)), 0)

    def _played(self, first: int, last: int) -> Iterator[Move]:
        for number in range(first, min(last, first + _REACH) + 1):
            if number in self._log.timeline and (move := self._stored(number)).kind in SCRIPTED:
                yield move

    def _credited(self, passage: Passage, texts: list[str]) -> Passage:
        passage.texts = texts
        if passage.kind == "prose":
            self._give_voice(passage)
        for id_ in passage.texts:
            written, reading = self._stored(move_of(id_)), self._gate.reading(id_)
            for ref in self._refs(id_):
                self._illustrate(passage, ref)
            author = self._log.settings.author(written)
            is_signed = written.secret != "private" or self._gate.shows_answer(written)
            is_signed = is_signed or any(ref.signed for ref in self._refs(id_))
            if written.seen_by is not None and self._revealed_at(id_):
                is_signed = False  # Else its writer would think that all could see the name.
            if author and is_signed and passage.kind != "referee":
                passage.author = author.capitalize() if written.is_stand_ins else author
                passage.seat = written.seat
            for amendment in reading.amendments if reading else ():
                later = self._stored(move_of(amendment))
                amender = later.seen_by is None and self._log.last_settings.author(later)
                if amender and amender not in (author, *passage.amended_by):
                    passage.amended_by.append(amender)
        return passage

    def _illustrate(self, passage: Passage, text: TextRef) -> None:
        """A text brings in the picture that it describes."""
        reading = self._gate.reading(text.id)
        if text.picture and reading and reading.versions and not passage.picture:
            pins = self._log.let_out(text.pins, list[Pin]) if text.pins else ()
            passage.picture = Picture(text.id, reading.text, tuple(pins), text.pins is not None)

    def _give_voice(self, passage: Passage) -> None:
        """A minor character's name is a text too, and can be amended or struck with the passage."""
        moves = (self._stored(move_of(id_)) for id_ in passage.texts)
        if (voiced := next((each for each in moves if each.voice), None)) is None:
            return
        name = self._entry.voice if voiced is self._move else self._log.let_out(voiced.voice, str)
        if name and name != STRUCK:
            own = [ref.id for ref in voiced.words if handle(ref.id) == voiced.voice]
            passage.voice, passage.texts = name, [*passage.texts, *own]

    def _readable(self, texts: list[str]) -> list[str]:
        return [id_ for id_ in texts if (read := self._gate.reading(id_)) and read.versions]

    def _refs(self, text: str) -> list[TextRef]:
        return [ref for ref in self._stored(move_of(text)).words if ref.id == text]

    def _stored(self, number: int) -> Move:
        return self._move if number == self._move.move else self._log.history.move(number)


def _is_in_story(event: StoredEvent) -> bool:
    return not event.mechanic


def _aloud(passage: Passage, text: str) -> Passage:
    """Turn a passage that was spoken into a notice of that. Amending its text jots it down."""
    passage.kind, passage.topic, passage.texts = "notice", "aloud", [text]
    return passage


def _blank(passage: Passage) -> Passage:
    """Turn a passage whose only text is struck or hidden into a notice of that."""
    passage.kind, passage.topic = "notice", "blank"
    return passage
