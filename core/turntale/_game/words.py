"""Handles: how rules refer to text that they cannot read.

A handle is an id between two Unicode noncharacters. No input may hold those, so a handle in a
string was always put there by the rules.
"""

import re
from typing import NewType

from turntale._basics import limits
from turntale._basics.errors import Refused
from turntale._basics.marks import CLOSE, OPEN
from turntale._basics.matching import is_blank
from turntale._game.models import Seat

Words = NewType("Words", str)
"""A player's text, as rules see it: store it, or put it in an f-string, but do not inspect it."""

HANDLE = re.compile(f"{OPEN}([^{OPEN}{CLOSE}]*){CLOSE}")
SAID_ALOUD = Words("(said aloud)")

_FORBIDDEN = re.compile(f"[\0\ud800-\udfff{OPEN}{CLOSE}]")

# Some scripts have no spaces. In them a word is taken to be a few ideographs, or a run of katakana,
# with its ending in hiragana; or else a run of letters that is as long as a long word.
_HAN, _HIRAGANA = "[\u3005\u3400-\u9fff\U00020000-\U0003134f]", "[\u3041-\u309f\u30fc]"
_KATAKANA = "[\u30a1-\u30fa\u30fc\uff66-\uff9f]"
_THAI_LAO_BURMESE_KHMER = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"
_UNSPACED_WORD = re.compile(
    f"(?:[\u304a\u3054]?{_HAN}{{1,4}}|{_KATAKANA}{{1,12}}){_HIRAGANA}{{0,6}}"
    f"|{_HIRAGANA}{{1,8}}|{_THAI_LAO_BURMESE_KHMER}{{1,12}}"
)


def handle(words_id: str) -> Words:
    """Return the handle of the text with this id, such as `w14.1`."""
    return Words(f"{OPEN}{words_id[1:]}{CLOSE}")


def player(seat: Seat) -> str:
    """Stand for the name of whoever holds `seat`, in a sentence, a prompt or a view."""
    return f"{OPEN}@{seat}{CLOSE}"


def author(*texts: str, seat: Seat | None = None) -> str:
    """Stand for whoever wrote `texts`, by the names that they had then: "Bo", or "Bo and Cy".

    If nothing in them was typed, as when they were said aloud, it is the player of `seat`.
    """
    moves = [id_[1:].partition(".")[0] for id_ in words_in("".join(texts))]
    return player(seat) if seat and not moves else f"{OPEN}@.{'.'.join(moves)}{CLOSE}"


def text_id(text: str) -> str:
    """Return the id of a player's text, such as `w14.1`. A text of the rules' own is its own id.

    No other text has it, and it never changes, so it can be the id of whatever the text names.
    """
    return next(iter(words_in(text)), text)


def words_in(text: str) -> list[str]:
    """List the ids of the texts that `text` holds handles to."""
    return ["w" + inner.lstrip("#") for inner in HANDLE.findall(text) if inner[:1] != "@"]


def picture_id(description: str) -> str:
    """Stand for the id of the picture that a text describes, for those who may read that."""
    return description.replace(OPEN, f"{OPEN}#")


def checked(
    text: str, max_length: int = limits.TEXT, max_words: int | None = None, title: str = ""
) -> str:
    """Return a player's text as it is stored, or refuse it. `title` is that of its prompt."""
    text = text.strip().replace("\r\n", "\n")
    what = f"The text for “{title}”" if title else "The text"
    if is_blank(text):
        raise Refused(f"{what} is empty. Write a word or more.", "invalid_value")
    if len(text) > max_length:
        message = f"{what} has {len(text):,} characters, and the limit is {max_length:,}."
        raise Refused(message, "too_long")
    if found := _FORBIDDEN.search(text):
        message = (
            f"{what} holds U+{ord(found.group()):04X} at character {found.start() + 1}, "
            "which cannot be stored. Remove it, and check that the text is valid Unicode."
        )
        raise Refused(message, "invalid_value")
    if max_words is not None and (count := _count_words(text)) > max_words:
        raise Refused(f"{what} has {count} words, and the limit is {max_words}.", "too_long")
    return text


def _count_words(text: str) -> int:
    return sum(len(_UNSPACED_WORD.findall(run)) or 1 for run in text.split())
