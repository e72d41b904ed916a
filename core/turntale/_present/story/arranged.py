"""A story in the order that its game gives it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from hashlib import sha256

import msgspec
from msgspec.structs import replace

from turntale._basics.errors import Misuse
from turntale._basics.pictures import Picture
from turntale._basics.prose import has_marks
from turntale._engine.gate import Gate
from turntale._engine.match import Match
from turntale._engine.records import encode, move_of
from turntale._game.blame import guarded
from turntale._game.chapters import Chapter
from turntale._game.words import handle, words_in
from turntale._history.log import Progress, reported
from turntale._history.state import SessionState
from turntale._present.log import LogReader
from turntale._present.narrative import text_by_itself
from turntale._present.replies import Passage

_AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")


def chapters_of(state: SessionState) -> list[Chapter] | None:
    """Return the game's chapters, or None if it arranges none."""
    match = state.match
    if not isinstance(match, Match) or (story := match.rules.book.game.story) is None:
        return None
    return guarded(match.rules.book.game.id, lambda: _checked(story(match.state)))


def _checked(parts: Sequence[object], is_top: bool = True) -> list[Chapter]:
    if isinstance(parts, str):
        raise Misuse("the `parts` of a Chapter are a list, and not one text")
    for each in (parts := list(parts)):
        if isinstance(each, Chapter) and isinstance(each.title, str):
            _checked(each.parts, is_top=False)
        elif is_top or not isinstance(each, str | Picture):
            raise Misuse("`story` gives Chapters, whose parts are texts, Pictures or Chapters")
    return [each for each in parts if isinstance(each, Chapter)]


def passages_in(
    chapters: list[Chapter], log: LogReader, gate: Gate, progress: Progress | None
) -> Iterator[Passage]:
    """Narration that no rule asked for follows the text that was written last before it."""
    data = encode(chapters)
    gate.prepare(data)
    wanted, last = set(words_in(data.decode())), ""
    texts, said = dict[str, Passage](), defaultdict[str, list[Passage]](list)
    for move, entry in reported(log, log.timeline.head, progress):
        for words in entry.words if entry.live else ():
            if words.id in wanted or (move.kind == "say" and words.narration):
                passage = text_by_itself(log, move, entry, words.id)
                passage.private = bool(move.secret) and not gate.first_reveal(words.id)
                if words.id in wanted:
                    texts[words.id] = passage
                    last = words.id if passage.kind == "prose" else last
                elif passage.kind == "prose":
                    said[last].append(passage)
    for passage in _Arranger(gate, texts, log.timeline.head).passages(chapters, 0):
        yield from [passage] * (passage.kind != "notice")
        for text in ("", *passage.texts):
            yield from said.pop(text, ())
    yield from (each for passages in said.values() for each in passages)


class _Arranger:
    """A passage's id is made from the texts in it, so that an edit follows it wherever it goes."""

    def __init__(self, gate: Gate, texts: dict[str, Passage], head: int) -> None:
        self._gate, self._texts, self._head, self._ids = gate, texts, head, Counter[str]()

    def passages(self, parts: Sequence[str | Picture | Chapter], depth: int) -> Iterator[Passage]:
        for part in parts:
            if isinstance(part, Chapter):
                within = list(self.passages(part.parts, depth + 1))
                # A player's title is a part of the story, even with nothing under it.
                if within or (self._may_read(part.title) and words_in(part.title)):
                    yield replace(self._sentence(part.title, "c"), kind="heading", depth=depth)
                    yield from within
            elif part and self._may_read(str(part)):
                yield self._passage(part)

    def _passage(self, part: str | Picture) -> Passage:
        quoted = [self._texts[id_] for id_ in words_in(str(part)) if id_ in self._texts]
        if len(quoted) == 1 and str(part).strip() == handle(quoted[0].id):
            return replace(quoted[0], id=self._unique(quoted[0].id))
        passage = self._sentence(str(part), "a")
        if isinstance(part, Picture):
            passage.text, passage.picture = "", Picture(part.id, passage.text)
        elif quoted and has_marks(passage.text):
            passage.pieces = self._gate.pieces(part)
        return passage

    def _sentence(self, sentence: str, letter: str) -> Passage:
        texts = list(dict.fromkeys(words_in(sentence)))
        by_its_words = sha256(sentence.encode()).hexdigest()[:8].translate(_AS_LETTERS)
        id_ = self._unique(letter + ("+".join(each[1:] for each in texts) or by_its_words))
        text = msgspec.json.decode(self._gate.fill(encode(sentence)), type=str)
        move = max(map(move_of, texts), default=self._head)
        readable = [each for each in texts if self._may_read(handle(each))]
        return Passage(id=id_, move=move, kind="referee", text=text, texts=readable)

    def _may_read(self, sentence: str) -> bool:
        readings = map(self._gate.reading, words_in(sentence))
        return all(each and each.versions for each in readings)

    def _unique(self, id_: str) -> str:
        self._ids[id_] += 1
        return f"{id_}_{count}" if (count := self._ids[id_]) > 1 else id_
