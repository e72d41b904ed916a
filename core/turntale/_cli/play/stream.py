"""Lines from a pipe, or from a terminal that is sent no control codes."""

import codecs
import io
import select
import sys
from collections import deque
from collections.abc import Callable
from contextlib import nullcontext
from typing import cast

from turntale._cli.drawing.page import Page
from turntale._cli.play.keyboard import POLL_SECONDS, Cue, discard_unsent, unechoed
from turntale.sessions import Refused

_CHUNK = 1 << 16


class Stream:
    """A `Keyboard` on standard input. A line that ends in a backslash goes on in the next."""

    def __init__(self, page: Page) -> None:
        self.attended = sys.stdin.isatty()
        self._page = page
        self._source = cast("io.BufferedReader", sys.stdin.buffer)
        self._decoder: codecs.IncrementalDecoder | None = None
        self._lines: deque[str] = deque()
        self._unfinished = ""
        self._continued = ""

    def read(self, cue: Cue, news: Callable[[], bool]) -> str | None:
        label = f"{cue.name} > ".lstrip()
        with unechoed() if cue.unseen else nullcontext():
            line = self._typed(label, cue, news) if self.attended else self._passage(news)
        if line is None:
            return None
        if any("\ud800" <= character <= "\udfff" for character in line):
            raise Refused("That line is not UTF-8. Save the input as UTF-8.", "malformed")
        if not self.attended:  # So that the output reads as a dialogue.
            self._page.line("" if cue.secret else line, lead=label)
        return line

    def forget(self) -> None:
        """It recalls nothing."""

    def _typed(self, label: str, cue: Cue, news: Callable[[], bool]) -> str | None:
        line = None
        try:
            self._page.begin_line(label)
            line = self._passage(news)
        finally:
            if line is None or cue.unseen:
                self._page.begin_line("\n")
        if line is None and cue.secret:  # The next question may not be a secret one.
            self._continued = ""
            discard_unsent()
        return line

    def _passage(self, news: Callable[[], bool]) -> str | None:
        while True:
            while not self._lines:
                if self._has_input():
                    self._take_input()
                elif news():
                    return None
            line = self._lines.popleft().removesuffix("\r")
            if not line.endswith("\\"):
                passage, self._continued = self._continued + line, ""
                return passage
            self._continued += line[:-1] + "\n"

    def _has_input(self) -> bool:
        self._page.console.file.flush()
        try:
            return bool(select.select([self._source], [], [], POLL_SECONDS)[0])
        except (OSError, ValueError):  # It cannot be watched, so the read will have to block.
            return True

    def _take_input(self) -> None:
        data = self._source.read1(_CHUNK)
        self._decoder = self._decoder or _decoder_for(data)
        text = self._unfinished + self._decoder.decode(data, final=not data)
        if not data and not (text or self._continued):
            raise EOFError
        *lines, self._unfinished = (text if data else text + "\n").split("\n")
        self._lines.extend(lines)


def _decoder_for(start: bytes) -> codecs.IncrementalDecoder:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return codecs.getincrementaldecoder("utf-16")("replace")
    return codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
