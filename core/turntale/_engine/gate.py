"""The one gate for secrets. Whatever leaves a session passes through it, for one viewer."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Protocol, TypeVar

import msgspec
from msgspec import Struct

from turntale._basics.marks import CLOSE, OPEN
from turntale._basics.printable import bracketed
from turntale._engine.quoting import fitted, needs_fitting, punctuated
from turntale._engine.records import WORDS_ID, Move, StoredText, encode, move_of
from turntale._game.facts import AnswersRevealed, WordsRevealed
from turntale._game.models import Audience, Seat
from turntale._game.views import Block
from turntale._game.words import SAID_ALOUD, handle

T = TypeVar("T")

HIDDEN = "[hidden]"
STRUCK = "[struck]"

# Half a handle, left by rules that cut a string, matches too and is dropped.
_HANDLE = re.compile(f"{OPEN}([@#.\\w]*){CLOSE}((?:”)?[.,;:](?!\\.))?|{OPEN}|{CLOSE}".encode())
_SPACE = ord(" ")
_TEXT = re.compile(f"{OPEN}#?({WORDS_ID.pattern[1:]}){CLOSE}")


class Reveal(Struct, gc=False):
    """Move `move` opened `subject`, a text (`w14.1`) or a sealed answer (`14`), to more seats."""

    subject: str
    move: int
    to: Audience


def reveals_in(move: Move) -> list[Reveal]:
    reveals = []
    for event in move.events:
        if event.name == "answers_revealed":
            for sealed in msgspec.json.decode(event.data, type=AnswersRevealed).moves:
                reveals.append(Reveal(str(sealed), move.move, None))
        elif event.name == "words_revealed":
            shown = msgspec.json.decode(event.data, type=WordsRevealed)
            reveals += [Reveal(id_, move.move, shown.to) for id_ in shown.words]
    return reveals


class Reading(Struct):
    """A text that the viewer may read, with its versions, oldest first. Struck, it has none."""

    versions: list[str]
    amendments: list[str] = []
    """The ids of the versions after the first."""

    @property
    def text(self) -> str:
        return self.versions[-1] if self.versions else STRUCK


class Public(Struct):
    """A cache of what everyone may see. It is valid until a text or a player changes."""

    readings: dict[str, Reading] = {}
    fillings: dict[tuple[bytes, bool], bytes] = {}
    """What stands for each handle, unless that depends on the words around it."""
    blocks: dict[bytes, Block] = {}
    """The blocks of this move's views, filled in, by their JSON."""
    last_blocks: dict[bytes, Block] = {}
    """Those of the move before, most of which will be wanted again."""


class Viewer(Protocol):
    """Whom a gate is for, and its access to the store. With no `seat` it is an onlooker."""

    seat: Seat | None
    owner: bool

    def is_among(self, audience: Sequence[str], move: int) -> bool:
        """Say whether what a move addressed to some seats, or whispered, is for this person."""

    def texts(self, ids: Collection[str], every_version: bool) -> Iterable[StoredText]:
        """Fetch those texts, with their newest amendments or with all."""

    def reveals(self, subjects: Collection[str], at: int | None = None) -> Iterable[Reveal]:
        """Fetch the reveals that stand on the viewer's timeline, or that stood `at` a move."""

    def author(self, move: int) -> str:
        """Name whoever wrote a move's texts."""

    def wrote(self, move: int) -> bool: ...


class Gate:
    """Lets out what one viewer may see: the owner, everything."""

    def __init__(self, viewer: Viewer, players: Mapping[Seat, str]) -> None:
        self.seat, self.owner = viewer.seat, viewer.owner
        self.players = players
        self.brackets = False
        """Whether each text that the viewer did not write is let out `bracketed`."""
        self.has_met_secret = False
        """While this is false, all that it has let out is the same for every viewer."""
        self.public: Public | None = None
        """A cache that it shares with other viewers' gates, if there is one."""
        self._viewer = viewer
        self._readings: dict[str, Reading] = {}
        self._opened: set[str] = set()

    def admits(self, audience: Audience, move: int) -> bool:
        """Say whether the viewer may see what a move addressed to `audience`."""
        if audience is None:
            return True
        self.has_met_secret = True
        return self.owner or self._viewer.is_among(audience, move)

    def shows_answer(self, move: Move) -> bool:
        """Say whether the viewer may see the value of a move that `prepare` was given."""
        if move.kind == "amend":
            return all(self.reading(text.id) for text in move.words)
        if move.secret and move.kind == "talk":
            return all(self.admits(text.to, move.move) for text in move.words)
        if not move.secret or str(move.move) in self._opened:
            return True
        return self.admits((move.seat or "",), move.move)

    def first_reveal(self, words: str) -> int:
        """Return the first move that showed a secret text to others, as far as the viewer saw."""
        reveals = self._viewer.reveals(_subjects(words))
        seen = (each for each in reveals if self.admits(each.to, each.move))
        return min((each.move for each in seen), default=0)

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
        ids.update(filter(WORDS_ID.fullmatch, (r.subject for m in moves for r in reveals_in(m))))
        amended = {move.key for move in moves if move.kind == "amend"} - ids
        wanted = (ids, bool(moves)), (amended, False)
        found = {t.id: t for some, all_ in wanted if some for t in self._viewer.texts(some, all_)}

        originals = [text for text in found.values() if not text.amends]
        closed = {text.id for text in originals if not self.admits(text.to, move_of(text.id))}
        sealed = (str(move.move) for move in moves if move.secret == "sealed")
        self._opened = self._opened_among(set(sealed).union(*map(_subjects, closed)))
        revealed = {id_ for id_ in closed if not self._opened.isdisjoint(_subjects(id_))}
        if redrafted := {text.amends for text in found.values() if text.amends in revealed}:
            found |= {t.id: t for t in self._viewer.texts(set(filter(None, redrafted)), True)}

        versions = {t.id: [t] for t in originals if t.id in revealed or t.id not in closed}
        for text in sorted(found.values(), key=lambda text: move_of(text.id)):
            if text.amends in versions:
                versions[text.amends].append(text)
        self._readings = {}
        for id_, every in versions.items():
            self._read(id_, self._without_drafts(every) if id_ in revealed else every)
        if public:
            public.readings.update((t.id, self._readings[t.id]) for t in originals if t.to is None)

    def _opened_among(self, subjects: Collection[str], at: int | None = None) -> set[str]:
        reveals = self._viewer.reveals(subjects, at) if subjects else ()
        return {reveal.subject for reveal in reveals if self.admits(reveal.to, reveal.move)}

    def _without_drafts(self, versions: list[StoredText]) -> list[StoredText]:
        """Leave out each wording of a revealed text that was replaced while it was still hidden."""
        subjects = _subjects(versions[0].id)
        seen = (v for v, new in pairwise(versions) if self._opened_among(subjects, move_of(new.id)))
        return [*seen, versions[-1]]

    def _read(self, id_: str, versions: list[StoredText]) -> None:
        whole = self._readings[id_] = Reading([])
        for each in versions:
            texts = [] if each.text is None else [each.text]
            if self.brackets and not self._viewer.wrote(move_of(each.id)):
                texts = [text if text == SAID_ALOUD else bracketed(text) for text in texts]
            whole.versions += texts
            if each.amends:
                whole.amendments.append(each.id)
                self._readings[each.id] = Reading(texts)

    def fill(self, data: bytes) -> bytes:
        """Replace each handle in prepared JSON. It is one pass, so no text is read as a handle."""
        return _HANDLE.sub(self._filling, data)

    def let_out(self, value: T, shape: type[T]) -> T:
        """Return a copy of `value` with every handle filled in."""
        data = encode(value)
        self.prepare(data)
        return msgspec.json.decode(self.fill(data), type=shape)

    def pieces(self, sentence: str) -> list[str]:
        """Fill in a prepared sentence, and cut it into the rules' words and the texts, by turns."""

        def enclosed(found: re.Match[bytes]) -> bytes:
            filling, marks = self._filling(found), found[2] or b""
            if not _TEXT.match(found[0].decode()):
                return filling
            text = filling.removesuffix(marks)
            return OPEN.encode() + text + OPEN.encode() + filling[len(text) :]

        return msgspec.json.decode(_HANDLE.sub(enclosed, encode(sentence)), type=str).split(OPEN)

    def _filling(self, found: re.Match[bytes]) -> bytes:
        # After a space, a text may have to drop a word that the sentence already has.
        follows_word = found.string[found.start() - 1] == _SPACE
        public, key = self.public, (found[0], follows_word)
        if public and (known := public.fillings.get(key)):
            return known
        inner = (found[1] or b"").decode()
        if inner.startswith("#"):
            reading = self.reading(id_ := f"w{inner[1:]}")
            return id_.encode() * bool(reading and reading.versions) + (found[2] or b"")
        if inner.startswith("@."):
            moves = map(int, re.findall("[0-9]{1,9}", inner))
            text = " and ".join(dict.fromkeys(map(self._viewer.author, moves))) or "someone"
            if text.startswith("the "):  # The stand-in or the setup may begin a sentence.
                begins = found.string.endswith((b'"', b". ", b"? "), 0, found.start())
                return encode(("T" if begins else "t") + text[1:])[1:-1] + (found[2] or b"")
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


def _subjects(words: str) -> tuple[str, str]:
    """A text is opened by its own reveal, or by that of the sealed answer that it is part of."""
    return words, str(move_of(words))
