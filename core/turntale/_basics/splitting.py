"""Cutting up what was typed after a slash command."""

import re

COLON = re.compile("[:\N{FULLWIDTH COLON}]")
NUMBER = re.compile(r"\d{1,18}")
_QUOTED = re.compile(r'["“]([^"”]+)["”]\s*(.*)', re.DOTALL)


def first_word(typed: str) -> tuple[str, str]:
    """Split off the first word. Either part may be empty."""
    first, rest, *_ = *typed.split(maxsplit=1), "", ""
    return first, rest


def first_phrase(typed: str) -> tuple[str, str]:
    """Split off some words that are in quotation marks, or else the first word."""
    quoted = _QUOTED.fullmatch(typed)
    return (quoted[1], quoted[2]) if quoted else first_word(typed)


def at_colon(typed: str) -> tuple[str, str] | None:
    """Return what is on each side of the first colon, if there is one."""
    before, *after = COLON.split(typed, maxsplit=1)
    return (before.strip(), after[0].strip()) if after else None
