"""Finding passages by their words, in the narrative or among what has been undone."""

import re
from collections.abc import Iterator

from turntale._basics import limits
from turntale._basics.errors import Refused
from turntale._basics.matching import bounded, folded
from turntale._engine.records import Move
from turntale._game.words import SAID_ALOUD, handle
from turntale._history.log import Progress, reported
from turntale._present.log import LogReader
from turntale._present.narrative import passages_in
from turntale._present.replies import LogEntry, Passage, pieces_of

_WORD = re.compile(r"\w+|[^\w\s!-~]")
"""Punctuation is passed over, but an emoji can be looked for."""
_START = r"(?<![^\W_\u0e00-\u9fff])"
"""Scripts with no capitals often join their words, so those are found anywhere."""


def search(
    log: LogReader, words: str, undone: bool, progress: Progress | None
) -> Iterator[Passage]:
    """A word is found at the start of a longer one too: "well" finds "wells", but not "dwell"."""
    typed = dict.fromkeys(_WORD.findall(folded(bounded(words, 3 * limits.NAME))))
    if not (typed or undone):
        raise Refused("Give some words to search for.", "invalid_value")
    wanted = [
        re.compile(_START * (each.islower() or each.isdecimal()) + re.escape(each))
        for each in typed
    ]

    def has_all(passage: Passage) -> bool:
        text = folded(passage.text)
        return all(word.search(text) for word in wanted)

    moves = reported(log, log.timeline.head, progress)
    return filter(has_all, (each for pair in moves for each in _searched(log, *pair, undone)))


def _searched(log: LogReader, move: Move, entry: LogEntry, undone: bool) -> Iterator[Passage]:
    if undone:
        yield from () if entry.live or move.jump else _as_written(log, move, entry)
    elif entry.live:
        yield from passages_in(log, move, entry)
        if move.move in log.last_settings.edits:  # Its words are in the story alone.
            yield from _as_written(log, move, entry)


def _as_written(log: LogReader, move: Move, entry: LogEntry) -> Iterator[Passage]:
    for words in entry.words:
        if not (words.struck or words.text == SAID_ALOUD or handle(words.id) == move.voice):
            passage = Passage(id=words.id, move=move.move, kind="prose", text=words.text)
            passage.pieces = pieces_of(words.text)
            if entry.seat == move.seat:  # Otherwise the viewer does not know whose move it was.
                passage.author, passage.seat = log.settings.author(move), move.seat
            passage.voice, passage.texts = entry.voice or None, [words.id]
            passage.private = bool(move.secret)
            yield passage
