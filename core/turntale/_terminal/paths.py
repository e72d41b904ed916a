"""Paths as they are typed, or dropped on a terminal."""

import re
import shlex
import sys
from contextlib import suppress

from turntale._client.basics import expanded, read_picture

_FILE_AND_WORDS = re.compile(
    r"(.+?\.(?:png|jpe?g|webp|gif|heic|tiff?|bmp|svg)['\"]?)(?:[\s:,]+(.*))?", re.I | re.S
)


def path_in(typed: str) -> str:
    """A terminal quotes or escapes the path of a file that is dropped on it."""
    if sys.platform == "win32":  # There, a backslash parts folders.
        return typed.strip("\"'")
    with suppress(ValueError, OSError):
        if not expanded(typed).exists() and len(parts := shlex.split(typed)) == 1:
            return parts[0]
    return typed


def names_a_picture(typed: str) -> bool:
    return bool(_FILE_AND_WORDS.fullmatch(typed)) and not re.match(r"/\w+\s", typed)


def picture_in(typed: str) -> tuple[bytes | None, str]:
    """Read `mill.jpg The mill at dusk` as a picture and its description."""
    found = _FILE_AND_WORDS.fullmatch(typed)
    return (read_picture(path_in(found[1])), found[2] or "") if found else (None, typed)
