"""Reading a script, an archive or stdin, a line at a time. Stdin and other pipes are UTF-8."""

import codecs
import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple, cast

from turntale._basics import limits
from turntale._basics.paths import expanded
from turntale._files.text import encoding_of
from turntale.sessions import Refused

STDIN = "-"

# No valid input decodes to a lone surrogate, so one can mark the place of bytes that are no text.
_UNDECODABLE = "\udfff"
codecs.register_error("turntale", lambda error: (_UNDECODABLE, cast(UnicodeDecodeError, error).end))


class InputLine(NamedTuple):
    """A line without its ending. With a `problem`, its `text` is only good for its outline."""

    number: int
    text: str
    problem: Refused | None = None


@contextmanager
def opened(name: str) -> Iterator[io.TextIOWrapper]:
    """Open a file to read, or for `-`, stdin."""
    if name == STDIN:
        text = as_text(sys.stdin.buffer)
        try:
            yield text
        finally:
            text.detach()
        return
    try:
        file = expanded(name).open("rb")
    except OSError as error:
        raise Refused(f"Cannot read {name}: {error.strerror}.", "bad_file") from None
    with file:
        encoding = "utf-8"
        if file.seekable():
            encoding = encoding_of(file.read(limits.FILE_BYTES) + file.readline(limits.FILE_BYTES))
            file.seek(0)
        yield as_text(file, encoding)


def as_text(stream: BinaryIO, encoding: str = "utf-8") -> io.TextIOWrapper:
    return io.TextIOWrapper(stream, encoding, errors="turntale")


def lines_of(text: io.TextIOWrapper, limit: int = limits.REQUEST_BYTES) -> Iterator[InputLine]:
    """Yield each line as soon as it has arrived, holding at most `limit` bytes of it."""
    most = limit + 2
    for number, raw in enumerate(iter(lambda: text.readline(most), ""), 1):
        line = raw.removesuffix("\n").lstrip("\ufeff")
        yield InputLine(number, line, _problem(line, text.encoding, limit))
        rest = raw  # Passed over only now, so that a reader who stops here never waits for it.
        while len(rest) == most and not rest.endswith("\n"):
            rest = text.readline(most)


def texts_of(stream: io.TextIOWrapper, limit: int) -> Iterator[str]:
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


def _problem(line: str, encoding: str, limit: int) -> Refused | None:
    if found := re.search(f"[\0{_UNDECODABLE}]", line):
        cause = (
            "binary, or UTF-16" if "\0" in line else "in an older encoding, such as Windows-1252"
        )
        if encoding != "utf-8":
            cause = "damaged or cut short"
        message = (
            f"Character {found.start() + 1} is not {encoding.upper()} text. "
            f"The input is probably {cause}. Save it as UTF-8."
        )
        return Refused(message, "bad_encoding")
    return too_long(limit) if len(line.encode()) > limit else None
