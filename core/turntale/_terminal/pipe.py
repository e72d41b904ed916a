"""Lines from a pipe."""

import io
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread
from typing import BinaryIO

from turntale._client.input import InputLine, as_text, lines_of
from turntale._client.typed_line import check_one_line
from turntale._terminal.drawing.page import Page
from turntale._terminal.keyboard import POLL_SECONDS, LinePrompt


class PipeKeyboard:
    """A `Keyboard` on standard input. A line that ends in a backslash goes on in the next."""

    attended = False
    half_typed = ""

    def __init__(self, page: Page) -> None:
        self._page, self.begun_at = page, LinePrompt()
        self._continued: list[str] = []
        # A read cannot be cut short, so another thread waits in it while this one watches for news.
        self._lines: Queue[InputLine | None] = Queue(maxsize=1)
        Thread(target=self._fetch, args=[_standard_input()], daemon=True).start()

    def read(self, prompt: LinePrompt, news: Callable[[], bool]) -> str | None:
        self.begun_at = self.begun_at if self._continued else prompt
        if (line := self._passage(news)) is not None:  # Shown, so that the output is a dialogue.
            check_one_line(line)
            self._page.line("" if prompt.secret else line, lead=f"{prompt.name} > ".lstrip())
        return line

    def forget(self) -> None:
        """It recalls nothing."""

    def _passage(self, news: Callable[[], bool]) -> str | None:
        self._page.console.file.flush()
        while True:
            try:
                line = self._lines.get(timeout=POLL_SECONDS)
            except Empty:
                if news():
                    return None
                continue
            if line is None:
                self._lines.put(None)
                if not self._continued:
                    raise EOFError
            elif line.problem:
                self._continued.clear()
                raise line.problem
            text = line.text if line else ""
            self._continued.append(text.removesuffix("\\"))
            if not text.endswith("\\"):
                passage, self._continued = "\n".join(self._continued), []
                return passage

    def _fetch(self, source: BinaryIO) -> None:
        with suppress(OSError):  # That ends the input like anything else.
            for line in lines_of(text := as_text(source)):
                self._lines.put(line)
            text.detach()
        self._lines.put(None)


def _standard_input() -> BinaryIO:
    """Give the thread a reader of its own, since Python cannot exit while `sys.stdin` is busy."""
    try:
        return open(sys.stdin.fileno(), "rb", closefd=False)
    except io.UnsupportedOperation:
        return sys.stdin.buffer
