"""Fitting a player's text into a sentence of the rules, which could not read it."""

import re

from turntale._printable import isolated

_JOINING_WORD = re.compile(
    r"(?:…|\.\.\.)?\s*(an?|and|because|but|for|if|of|or|that|the|to|when|with)"
    r"(?:,|…|\.\.\.)? +(?=\S)",
    re.IGNORECASE,
)


def needs_fitting(text: str) -> bool:
    """Say cheaply whether `fitted` could change a text."""
    return not text.isascii() or bool(_JOINING_WORD.match(text))


def fitted(before: str, text: str, after: str) -> str:
    """Return `text` as it should read between the rules' own words. Alone, it is unchanged."""
    if not (before or after):
        return text
    # Asked "…but what?", people answer "but only on water".
    joining = _JOINING_WORD.match(text)
    if joining and f" {before}".lower().endswith(f" {joining[1].lower()} "):
        text = text[joining.end() :]
    return isolated(text, before + after)
