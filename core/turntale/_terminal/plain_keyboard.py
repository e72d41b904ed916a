"""Lines from a terminal that is sent no control codes.

The terminal's own line editing would cut a line at 4,095 characters, hand a paste over as several
lines, and keep from us whether one is half typed. So keys are read singly, and shown from here.
"""

import re
import time
from collections import deque
from collections.abc import Callable

from prompt_toolkit.input import create_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys
from rich.cells import cell_len

from turntale._terminal.drawing.page import Page
from turntale._terminal.keyboard import POLL_SECONDS, LinePrompt

_KEY_SECONDS = 0.03
"""How often keys are looked for. A paste has no gap as long as this."""

_ERASES = {Keys.Backspace: r".\Z", Keys.ControlW: r"\S* *\Z", Keys.ControlU: r".*\Z"}


class PlainKeyboard:
    """A `Keyboard` with no history or completion. A final backslash goes on to a new line."""

    attended = True
    half_typed = ""

    def __init__(self, page: Page) -> None:
        self._page, self._input = page, create_input()
        self._keys: deque[KeyPress] = deque()
        self._line, self._prompt, self.begun_at = "", LinePrompt(), LinePrompt()
        self._after_return = False

    def read(self, prompt: LinePrompt, news: Callable[[], bool]) -> str | None:
        prompt, is_kept = prompt.going_on_from(self.begun_at, self._line)
        kept = self._line * is_kept
        self._line, self._prompt = "", prompt
        with self._input.raw_mode():
            try:
                self._page.begin_line(f"{prompt.name} > ".lstrip())
                self._add(kept)
                while self._await_keys(POLL_SECONDS) or not news():
                    if self._line and self._keys and self._keys[0].key == Keys.ControlC:
                        self._line = ""
                        self._keys.popleft()
                        break
                    self.begun_at = self.begun_at if self._line else prompt
                    if self._keys and self._take(self._keys.popleft()):
                        line, self._line = self._line, ""
                        return line
                return None
            finally:
                self._page.begin_line("\n")

    def forget(self) -> None:
        """It recalls nothing."""

    def _await_keys(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not self._keys:
            self._page.console.file.flush()
            is_late = time.monotonic() > deadline
            self._keys.extend(key for key in self._input.read_keys() if self._counts(key))
            if self._input.closed and not self._keys:
                raise EOFError
            if is_late:
                break
            time.sleep(0 if self._keys else _KEY_SECONDS)
        return bool(self._keys)

    def _counts(self, key: KeyPress) -> bool:
        """A return and a line feed together are one line break."""
        is_second, self._after_return = self._after_return and key.data == "\n", key.data == "\r"
        return not is_second

    def _take(self, press: KeyPress) -> bool:
        """Act on a key, and say whether it ends the line."""
        key = press.key
        if key in (Keys.ControlM, Keys.ControlJ):
            if self._line.endswith("\\"):
                self._line = self._line[:-1]
            elif not (self._prompt.takes_paste(self._line) and self._await_keys(_KEY_SECONDS)):
                return True
            self._add("\n")
        elif key == Keys.ControlC or (key == Keys.ControlD and not self._line):
            self._line = ""
            raise KeyboardInterrupt if key == Keys.ControlC else EOFError
        elif isinstance(key, Keys) and key in _ERASES:
            if erased := re.search(_ERASES[key], self._line):
                self._line = self._line[: erased.start()]
                self._page.erase(0 if self._prompt.unseen else cell_len(erased[0]))
        elif key in (Keys.Tab, Keys.BracketedPaste) or not isinstance(key, Keys):
            self._add(press.data.replace("\r\n", "\n").replace("\r", "\n"))
        return False

    def _add(self, text: str) -> None:
        self._line += text
        if not self._prompt.unseen:
            self._page.begin_line(text.encode(errors="replace").decode())
