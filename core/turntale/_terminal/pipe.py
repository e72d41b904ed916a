"""Lines from a pipe, or from a terminal that is sent no control codes."""

import io
import sys
from collections.abc import Callable
from contextlib import nullcontext, suppress
from queue import Empty, Queue
from threading import Thread
from typing import cast

from turntale._terminal.drawing.page import Page
from turntale._terminal.keyboard import POLL_SECONDS, LinePrompt, discard_unsent, unechoed
from turntale._terminal.reading import InputLine, lines_of


class PipeKeyboard:
    """A `Keyboard` on standard input. A line that ends in a backslash goes on in the next."""

    def __init__(self, page: Page) -> None:
        self.attended = sys.stdin.isatty()
        self._page = page
        self._continued: list[str] = []
        # A read cannot be cut short, so another thread waits in it while this one watches for news.
        self._lines: Queue[InputLine | None] = Queue(maxsize=1)
        Thread(target=self._fetch, args=[_standard_input()], daemon=True).start()

    def read(self, prompt: LinePrompt, news: Callable[[], bool]) -> str | None:
        label = f"{prompt.name} > ".lstrip()
        if self.attended:
            return self._typed(label, prompt, news)
        if (line := self._passage(news)) is not None:  # Shown, so that the output is a dialogue.
            self._page.line("" if prompt.secret else line, lead=label)
        return line

    def forget(self) -> None:
        """It recalls nothing."""

    def _typed(self, label: str, prompt: LinePrompt, news: Callable[[], bool]) -> str | None:
        line = None
        with unechoed() if prompt.unseen else nullcontext():
            try:
                self._page.begin_line(label)
                line = self._passage(news)
            finally:
                if line is None or prompt.unseen:
                    self._page.begin_line("\n")
            if line is None and prompt.secret:  # The next question may not be a secret one.
                self._continued.clear()
                discard_unsent()
        return line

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

    def _fetch(self, source: io.BufferedReader) -> None:
        with suppress(OSError):  # The terminal has gone, which ends the input like anything else.
            for line in lines_of(source):
                self._lines.put(line)
        self._lines.put(None)


def _standard_input() -> io.BufferedReader:
    """Give the thread a reader of its own, since Python cannot exit while `sys.stdin` is busy."""
    try:
        # Only `open` knows to read a Windows console as UTF-8.
        return open(sys.stdin.fileno(), "rb", closefd=False)
    except io.UnsupportedOperation:
        return cast("io.BufferedReader", sys.stdin.buffer)
