"""Where lines come from."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Protocol

from turntale._client.typed_line import is_command, read_line

POLL_SECONDS = 0.2
_LONGEST_SHORT_ANSWER = 5


@dataclass(frozen=True)
class LinePrompt:
    """How to ask for a line. A `secret` line is never recalled, and an `unseen` one not shown."""

    name: str = ""
    style: str = ""
    secret: bool = False
    unseen: bool = False
    answers: Sequence[str] = ()
    commands: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Each command, with the words that may follow it. These and `answers` can be completed."""
    prose: bool = False
    showing: object = None
    """What is on the screen, for whoever asks to know it again in `Keyboard.begun_at`."""
    recalled: str = ""
    """An earlier answer, which the up arrow brings back to be edited."""
    editing: bool = False
    """The line starts as `recalled`."""
    due: int = 0
    """When a time limit runs out, for a keyboard that can count down to it."""

    def going_on_from(self, old: "LinePrompt", line: str) -> tuple["LinePrompt", bool]:
        """Return the prompt for the rest of a line, and whether to keep it. It hides a secret."""
        same = (old.name, True, old.unseen) == (self.name, self.secret, self.unseen)
        if same or not (old.secret and line):
            return self, True
        if is_command(line):  # No prompt hides one.
            return self, False
        return replace(self, secret=True, unseen=True), True

    def takes_paste(self, first_line: str) -> bool:
        """Say whether lines that arrive all at once are one passage, rather than typed ahead."""
        if (line := read_line(first_line)).command is not None:
            is_offer = line.command.isdecimal() and bool(line.words)
            return is_offer or line.command in ("say", "ooc", "voice", "whisper", "aloud")
        return self.prose or len(first_line.split()) > _LONGEST_SHORT_ANSWER


class Keyboard(Protocol):
    attended: bool
    """A person is typing, and can be asked to look away."""
    begun_at: LinePrompt
    """Where the first key of the last line was pressed, which may be before some news."""

    @property
    def half_typed(self) -> str:
        """What was on the line when news cut it short, unless that is still on the screen."""

    def read(self, prompt: LinePrompt, news: Callable[[], bool]) -> str | None:
        """Return a line, or None as soon as there is `news`, keeping what was half typed.

        Raises `EOFError` for Ctrl-D or the end of the input, and `KeyboardInterrupt` for Ctrl-C.
        """

    def forget(self) -> None:
        """Drop all earlier lines, so that none can be recalled."""


@contextmanager
def unechoed() -> Iterator[None]:
    """Stop the terminal from showing what is typed, and from gathering it into lines."""
    if sys.platform == "win32":
        yield
        return
    import termios

    before, during = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    during[3] &= ~(termios.ECHO | termios.ICANON)
    termios.tcsetattr(sys.stdin, termios.TCSANOW, during)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, before)
