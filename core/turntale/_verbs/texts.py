"""Finding the text that a request names, and drafting its strike."""

import re
from collections.abc import Iterator

from turntale._basics.errors import Refused, brief, in_several
from turntale._basics.matching import bounded, loose, search_for
from turntale._engine.records import StoredText, move_of
from turntale._game.models import Seat
from turntale._game.words import handle, words_in
from turntale._history.log import History, no_such_text, text_id
from turntale._history.state import SessionState
from turntale._present.log import texts_holding
from turntale._present.story.edits import quoted_by_its_line
from turntale._verbs.draft import Draft


def id_to_amend(state: SessionState, seat: Seat, words: str, new: str) -> str:
    """Return the id of the text that `new` is to replace, given that or a few of its words."""
    if re.fullmatch(r"w?[\d.]*", loose(bounded(words))):
        return words
    found = texts_holding(state, seat, words)
    if len(found) > 1:
        raise in_several(words, "text", {each.id: each.text for each in found})
    if not found:
        raise Refused(f"No text that you can read holds {brief(words)}.", "unknown_words")
    old, count = found[0], len(new.split())
    if count <= len(words.split()) + 1 and len(old.text.split()) > 2 * count + 1:
        message = f"That would replace all of {brief(old.text)}. Give the whole corrected text."
        raise Refused(f"{message} To shorten it so much, name it as {old.id}.", "not_confirmed")
    return old.id


def draft_strike(draft: Draft, words: str) -> None:
    draft.move.key = original_of(draft.state.history, words).id
    refs = draft.state.history.move(move_of(draft.move.key)).words
    pins = (pin for each in refs if each.id == draft.move.key for pin in each.pins or ())
    texts = [draft.move.key, *(id_ for pin in pins for id_ in words_in(pin.label))]
    rewordings = (each for text in texts for each in _rewordings_of(draft.state, text))
    draft.move.struck = list(dict.fromkeys([*texts, *rewordings]))


def _rewordings_of(state: SessionState, text: str) -> Iterator[str]:
    """Yield the texts of the rewordings that a strike of `text` has to destroy with it.

    They are those of lines that quoted it, which may repeat it in any words, and those that hold it
    whole. Only public wordings are compared, or a rewording's going would tell what a secret says.
    """
    settings, public = state.settings, state.gate(None)

    def wordings(id_: str) -> list[str]:
        public.prepare(handle(id_).encode())
        return reading.versions if (reading := public.reading(id_)) else []

    # Striking a line or a veil lifts it, and its topic may then be named freely.
    is_topic = any(each.move == move_of(text) for each in settings.boundaries)
    searches = [] if is_topic else list(map(search_for, wordings(text)))
    for edit in state.history.undamaged("care", settings.struck_at.get(text, state.last.move)):
        id_ = f"w{edit.move}.1"
        is_rewording = edit.kind == "edit" and edit.edit.how == "reword"
        if not is_rewording or id_ == text or id_ in settings.struck_at:
            continue
        repeats = searches and any(holds(each) for each in wordings(id_) for holds in searches)
        if repeats or text in quoted_by_its_line(edit, state):
            yield id_


def readable(state: SessionState, seat: Seat | None, words: str) -> StoredText:
    """Return a text's original. One that the seat may not read is refused as unknown."""
    original = original_of(state.history, words)
    if not state.gate(seat).may_read(original.id):
        raise no_such_text(words)
    return original


def original_of(history: History, words: str) -> StoredText:
    """Return the text with this id, or if that is an amendment, the text that it amends."""
    id_ = text_id(words)
    for text in history.texts([id_]):
        if text.id == id_:
            return original_of(history, text.amends) if text.amends else text
    raise no_such_text(words)
