"""The one gate for secrets. Whatever leaves a session passes through it, for one viewer."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

import msgspec
from msgspec import Struct

from turntale._engine.quoting import fitted, needs_fitting, punctuated
from turntale._engine.records import WORDS_ID, Move, StoredText, encode, move_of
from turntale._printable import bracketed
from turntale._rules.facts import AnswersRevealed, WordsRevealed
from turntale._rules.models import Audience, Seat
from turntale._rules.views import Block
from turntale._rules.words import CLOSE, OPEN, SAID_ALOUD, handle
from turntale._threads import lazy

T = TypeVar("T")

HIDDEN = "[hidden]"
STRUCK = "[struck]"

# Half a handle, left by rules that cut a string, matches too and is dropped.
_HANDLE = re.compile(f"{OPEN}([@.\\w]*){CLOSE}((?:”)?[.,;:](?!\\.))?|{OPEN}|{CLOSE}".encode())
_SPACE = ord(" ")
_TEXT = re.compile(f"{OPEN}({WORDS_ID.pattern[1:]}){CLOSE}")


class Reveal(Struct, gc=False):
    """Move `move` opened `subject`, a text (`w14.1`) or a sealed answer (`14`), to more seats."""

    subject: str
    move: int
    to: Audience


def reveals_in(move: Move) -> Iterator[Reveal]:
    for event in move.events:
        if event.name == "answers_revealed":
            for sealed in msgspec.json.decode(event.data, type=AnswersRevealed).moves:
                yield Reveal(str(sealed), move.move, None)
        elif event.name == "words_revealed":
            shown = msgspec.json.decode(event.data, type=WordsRevealed)
            yield from (Reveal(id_, move.move, shown.to) for id_ in shown.words)


class Reading(Struct):
    """A text that the viewer may read, with its versions, oldest first. Struck, it has none."""

    versions: list[str]
    amendments: list[str] = []
    """The ids of the versions after the first."""

    @property
    def text(self) -> str:
        return self.versions[-1] if self.versions else STRUCK


class Public(Struct):
    """What gates have found that everyone may see. It holds until a text or a player changes."""

    readings: dict[str, Reading] = {}
    fillings: dict[tuple[bytes, bool], bytes] = {}
    """What stands for each handle, unless that depends on the words around it."""
    blocks: dict[bytes, Block] = {}
    """The blocks of this move's views, filled in, by their JSON."""
    last_blocks: dict[bytes, Block] = {}
    """Those of the move before, most of which will be wanted again."""


class Gate:
    """Lets out what `seat` may see; with no seat, what everyone may; to the `owner`, everything.

    `texts(ids, every_version)` fetches those texts, with their newest amendments or with all.
    `reveals(subjects)` fetches the reveals that stand on the line being looked at. `author(move)`
    names whoever wrote a move's texts. `holdings()` lists the viewer's times in a seat, such as
    `host@14`. Those, and not seats, are the audience of a whisper.
    """

    def __init__(
        self,
        seat: Seat | None,
        owner: bool,
        players: Mapping[Seat, str],
        texts: Callable[[Collection[str], bool], Iterable[StoredText]],
        reveals: Callable[[Collection[str]], Iterable[Reveal]],
        author: Callable[[int], str],
        holdings: Callable[[], Collection[str]],
    ) -> None:
        self.seat = seat
        self.owner = owner
        self.players = players
        self.brackets = False
        """Whether each text that the viewer did not write is let out `bracketed`."""
        self.has_met_secret = False
        """Until it has, it has let out what it would have to anyone."""
        self.public: Public | None = None
        """Where it may share its work with other viewers' gates."""
        self._texts = texts
        self._reveals = reveals
        self._author = author
        self._find_holdings = holdings
        self._readings: dict[str, Reading] = {}
        self._opened: set[str] = set()

    def admits(self, audience: Audience) -> bool:
        if audience is None:
            return True
        self.has_met_secret = True
        if self.owner or self.seat in audience:
            return True
        return any("@" in each and each in self._holdings for each in audience)

    @lazy
    def _holdings(self) -> Collection[str]:
        return self._find_holdings()

    def shows_answer(self, move: Move) -> bool:
        """Say whether the viewer may see the value of a move that `prepare` was given."""
        if move.secret and move.kind == "talk":
            return all(self.admits(text.to) for text in move.words)
        return not move.secret or self.admits((move.seat or "",)) or str(move.move) in self._opened

    def is_sealed(self, move: Move) -> bool:
        """Say whether such a move is a sealed answer that has yet to be revealed."""
        return move.secret == "sealed" and str(move.move) not in self._opened

    def reading(self, words: str) -> Reading | None:
        """Return a text that `prepare` met, or None if the viewer may not read it."""
        own = self._readings.get(words)
        return self.public.readings.get(words, own) if self.public else own

    def may_read(self, words: str) -> bool:
        """Say whether the viewer may read a text that is no amendment."""
        self.prepare(handle(words).encode())
        return self.reading(words) is not None

    def prepare(self, data: bytes, moves: Sequence[Move] = ()) -> None:
        """Fetch all that is needed to let out `data`, which is JSON, and `moves`.

        Earlier versions are fetched only with `moves`, since only the log shows them.
        """
        ids = {"w" + inner for inner in _TEXT.findall(data.decode(errors="replace"))}
        public = None if moves else self.public
        if public:
            ids = ids.difference(public.readings)
        if not (ids or moves):
            self._readings, self._opened = {}, set()
            return
        ids.update(written.id for move in moves for written in move.words)
        amended = {move.key for move in moves if move.kind == "amend"} - ids
        wanted = (ids, bool(moves)), (amended, False)
        found = {t.id: t for some, every in wanted if some for t in self._texts(some, every)}
        texts = sorted(found.values(), key=lambda text: move_of(text.id))
        # A text is opened by its own reveal, or by that of the sealed answer it is part of.
        closed = [text.id for text in texts if not self.admits(text.to)]
        subjects = {*closed, *map(_answer_of, closed)}
        subjects.update(str(move.move) for move in moves if move.secret == "sealed")
        reveals = self._reveals(subjects) if subjects else ()
        self._opened = {reveal.subject for reveal in reveals if self.admits(reveal.to)}
        self._readings, viewer = {}, self.players.get(self.seat or "")
        for text in texts:
            versions = [] if text.text is None else [text.text]
            if self.brackets and self._author(move_of(text.id)) != viewer:
                versions = [each if each == SAID_ALOUD else bracketed(each) for each in versions]
            if text.amends in self._readings:
                self._readings[text.amends].versions += versions
                self._readings[text.amends].amendments.append(text.id)
                self._readings[text.id] = Reading(versions)
            elif text.amends is None and self._is_open(text):
                self._readings[text.id] = Reading(versions)
        if public:
            open_ids = (text.id for text in texts if text.to is None and not text.amends)
            public.readings.update((id_, self._readings[id_]) for id_ in open_ids)

    def _is_open(self, text: StoredText) -> bool:
        return self.admits(text.to) or not self._opened.isdisjoint((text.id, _answer_of(text.id)))

    def fill(self, data: bytes) -> bytes:
        """Replace each handle in prepared JSON. It is one pass, so no text is read as a handle."""
        return _HANDLE.sub(self._filling, data)

    def let_out(self, value: T, shape: type[T]) -> T:
        """Return a copy of `value` with every handle filled in."""
        data = encode(value)
        self.prepare(data)
        return msgspec.json.decode(self.fill(data), type=shape)

    def _filling(self, found: re.Match[bytes]) -> bytes:
        # After a space, a text may have to drop a word that the sentence already has.
        follows_word = found.string[found.start() - 1] == _SPACE
        public, key = self.public, (found[0], follows_word)
        if public and (known := public.fillings.get(key)):
            return known
        inner = (found[1] or b"").decode()
        if inner.startswith("@."):
            moves = map(int, re.findall("[0-9]{1,9}", inner))
            text = " and ".join(dict.fromkeys(map(self._author, moves))) or "someone"
        elif inner.startswith("@"):
            text = self.players.get(inner[1:].lower(), inner[1:])
        elif inner:
            reading = self.reading("w" + inner)
            text = reading.text if reading else HIDDEN
        else:
            text = ""
        marks = written = (found[2] or b"").decode()
        if marks:
            text, marks = punctuated(text, marks)
        if needs_fitting(text, follows_word):
            before, after = _around(found)
            return encode(fitted(before, text, written + after) + marks)[1:-1]
        filling = encode(text + marks)[1:-1]
        if public and (inner.startswith("@") or "w" + inner in public.readings):
            public.fillings[key] = filling
        return filling


def _around(found: re.Match[bytes]) -> tuple[str, str]:
    """Return what the JSON string that holds a handle has on each side, up to a quotation mark."""
    data, (start, end) = found.string, found.span()
    opening = data.rfind(b'"', 0, start)
    before = b'"' * data.endswith(b"\\", 0, opening) + data[opening + 1 : start]
    return before.decode(), data[end : data.find(b'"', end)].decode()


def _answer_of(words: str) -> str:
    return words[1:].partition(".")[0]
