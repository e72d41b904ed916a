"""The one place where the bytes of a file or of stdin become text.

UTF-8, UTF-16 and UTF-32 are read, with or without a byte order mark and with any line endings.
Anything else is refused rather than guessed at, since a wrong guess would be stored for good.
"""

import codecs
import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, cast

from turntale._basics import limits
from turntale._paths import expanded
from turntale.sessions import Refused

STDIN = "-"

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",  # Before UTF-16, whose mark it begins with.
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_SAMPLE = 256

# No valid input decodes to a lone surrogate, so one can mark the place of bytes that are no text.
_UNDECODABLE = "\udfff"
codecs.register_error("turntale", lambda error: (_UNDECODABLE, cast(UnicodeDecodeError, error).end))


class InputLine(NamedTuple):
    """A line without its ending. With a `problem`, its `text` is only good for its outline."""

    number: int
    text: str
    problem: Refused | None = None


@contextmanager
def opened(name: str) -> Iterator[io.BufferedReader]:
    """Open a file to read, or for `-`, stdin."""
    if name == STDIN:
        yield cast(io.BufferedReader, sys.stdin.buffer)
        return
    try:
        file = expanded(name).open("rb")
    except OSError as error:
        raise Refused(f"Cannot read {name}: {error.strerror}.", "bad_file") from None
    with file:
        yield file


def lines_of(stream: io.BufferedReader, limit: int = limits.REQUEST_BYTES) -> Iterator[InputLine]:
    """Yield each line as soon as it has arrived, holding at most `limit` bytes of it."""
    encoding = _encoding(stream.peek(_SAMPLE)[:_SAMPLE])
    text = io.TextIOWrapper(stream, encoding, errors="turntale")
    most = limit + 2
    try:
        for number, raw in enumerate(iter(lambda: text.readline(most), ""), 1):
            line = raw.removesuffix("\n").lstrip("\ufeff")
            yield InputLine(number, line, _problem(line, encoding, limit))
            rest = raw  # Passed over only now, so that a reader who stops here never waits for it.
            while len(rest) == most and not rest.endswith("\n"):
                rest = text.readline(most)
    finally:
        if not stream.closed:
            text.detach()


def texts_of(stream: io.BufferedReader, limit: int) -> Iterator[str]:
    """Yield the text of each line, and refuse at the first that cannot be read."""
    for line in lines_of(stream, limit):
        if line.problem:
            raise Refused(f"Line {line.number}: {line.problem.message}", line.problem.code)
        yield line.text


def typed(argument: str) -> str:
    """Return an argument as it is, or for `-`, the whole of stdin."""
    if argument != STDIN:
        return argument
    lines: list[str] = []
    size = 0
    with opened(STDIN) as stream:
        for line in texts_of(stream, limits.REQUEST_BYTES):
            lines.append(line)
            if (size := size + len(line) + 1) > limits.REQUEST_BYTES:
                raise too_long()
    return "\n".join(lines).strip()


def too_long(limit: int = limits.REQUEST_BYTES) -> Refused:
    what = "The request" if limit == limits.REQUEST_BYTES else "It"
    message = f"{what} is longer than the limit of {limit >> 20} MiB ({limit:,} bytes)."
    return Refused(message, "too_long")


def _encoding(start: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero byte that every ASCII character has on one side.
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > max(len(start) / 8, 4 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _problem(line: str, encoding: str, limit: int) -> Refused | None:
    if found := re.search(f"[\0{_UNDECODABLE}]", line):
        cause = "binary" if found[0] == "\0" else "in an older encoding, such as Windows-1252"
        if encoding != "utf-8":
            cause = "damaged or cut short"
        message = (
            f"Character {found.start() + 1} is not {encoding.upper()} text. "
            f"The input is probably {cause}. Save it as UTF-8."
        )
        return Refused(message, "bad_encoding")
    return too_long(limit) if len(line.encode()) > limit else None
