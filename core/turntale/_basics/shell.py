"""Spelling a command for the user to copy into their shell."""

import os
import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN_ON_WINDOWS = re.compile(r"[\w./:\\=+-]+")
_ACTIVE_IN_DOUBLE_QUOTES = re.compile('[$`"%“”„]')


def shell_line(words: Iterable[str]) -> str:
    if sys.platform != "win32":
        return shlex.join(words)
    return windows_line(words, in_cmd="PROMPT" in os.environ)  # PowerShell does not set that.


def windows_line(words: Iterable[str], in_cmd: bool) -> str:
    """Where it can, this quotes in a way that cmd and PowerShell read alike."""
    line = " ".join(_quoted(word, in_cmd) for word in words)
    return f"& {line}" if line[0] in "'\"" and not in_cmd else line


def _quoted(word: str, in_cmd: bool) -> str:
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    if not in_cmd and _ACTIVE_IN_DOUBLE_QUOTES.search(word):
        return "'" + re.sub("['‘’]", r"\g<0>\g<0>", word) + "'"
    # A backslash escapes only before a quotation mark. cmd expands %NAME% even within quotes.
    word = re.sub(r'(\\+)(?=["%]|$)', r"\1\1", word)
    return '"' + word.replace('"', '""').replace("%", '"^%"') + '"'
