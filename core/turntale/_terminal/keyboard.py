"""Where lines come from."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Protocol

POLL_SECONDS = 0.2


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


class Keyboard(Protocol):
    attended: bool
    """A person is typing, and can be asked to look away."""

    def read(self, prompt: LinePrompt, news: Callable[[], bool]) -> str | None:
        """Return a line, or None as soon as there is `news`, keeping what was half typed.

        Raises `EOFError` for Ctrl-D or the end of the input, and `KeyboardInterrupt` for Ctrl-C.
        """

    def forget(self) -> None:
        """Drop all earlier lines, so that none can be recalled."""


@contextmanager
def unechoed(*, by_key: bool = False) -> Iterator[None]:
    """Stop the terminal from showing what is typed; and `by_key`, from gathering it into lines."""
    if sys.platform == "win32" or not sys.stdin.isatty():
        yield
        return
    import termios

    before, during = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    during[3] &= ~(termios.ECHO | (termios.ICANON if by_key else 0))
    termios.tcsetattr(sys.stdin, termios.TCSANOW, during)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, before)


def discard_unsent() -> None:
    """Drop what was typed at the terminal but not yet read."""
    if sys.platform != "win32" and sys.stdin.isatty():
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)
