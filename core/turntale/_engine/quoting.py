"""Fitting a player's text into a sentence of the rules, which could not read it."""

import re

from turntale._basics.printable import isolated

_JOINING_WORD = re.compile(
    r"(?:…|\.\.\.)?\s*(an?|and|because|but|for|if|of|or|that|the|to|when|with)"
    r"(?:,|…|\.\.\.)? +(?=\S)",
    re.IGNORECASE,
)


_ENDS_A_SENTENCE = re.compile("[.!?…。\uff01\uff1f؟][\"'”’»)*_~]*$")
_IN_QUOTES = re.compile('["“]([^"“”]+)["”]')


def needs_fitting(text: str, follows_word: bool) -> bool:
    """Say cheaply whether `fitted` could change a text."""
    if text.startswith(('"', "“")) or isolated(text) is not text:
        return True
    return follows_word and bool(_JOINING_WORD.match(text))


def fitted(before: str, text: str, after: str) -> str:
    """Return `text` as it should read between the rules' own words. Alone, it is unchanged."""
    if not (before or after):
        return text
    # Asked "…but what?", people answer "but only on water".
    joining = _JOINING_WORD.match(text)
    if joining and f" {before}".lower().endswith(f" {joining[1].lower()} "):
        text = text[joining.end() :]
    if before.endswith("“") and (quoted := _IN_QUOTES.fullmatch(text)):
        text = quoted[1]
    return isolated(text, before + after)


def punctuated(text: str, marks: str) -> tuple[str, str]:
    """Settle between how a text ends and the `marks` that the rules put after it: `.`, `”,`."""
    if marks.endswith(".") and _ENDS_A_SENTENCE.search(text):
        return text, marks[:-1]
    if marks.startswith("”") and text.endswith(".") and not text.endswith(".."):
        return text[:-1], marks
    return text, marks
