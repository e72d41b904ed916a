"""Writing lines to a terminal or a pipe.

Everything that is drawn passes `Page.line`, which keeps two promises about players' text. It is
never read as markup or as a control code. And whatever spills over a line stays clear of the
margin and of that line's lead, so no text can pass for a move or an event.
"""

import os
import textwrap
from collections.abc import Iterable
from typing import TypeAlias

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from turntale._client.basics import printable

Span: TypeAlias = str | tuple[str, str]
"""Some text, or some text and its style."""

QUIET, STRONG, ACCENT, WARNING, SECRET = "dim", "bold", "cyan", "yellow", "magenta"

_WIDEST = 100
_NARROWEST_TEXT = 10
_LEAST_HANG = 2
_SEAT_COLOURS = ("green", "magenta", "yellow", "blue", "red", "cyan")
_IN_ASCII = str.maketrans("•·│›×→", "--|>x>")


def console(*, plain: bool = False, stderr: bool = False) -> Console:
    """Return a console that interprets nothing. `plain` and `NO_COLOR` turn off all styling."""
    unstyled = plain or bool(os.environ.get("NO_COLOR"))
    return Console(
        stderr=stderr,
        color_system=None if unstyled else "auto",
        markup=False,
        emoji=False,
        highlight=False,
    )


def seat_style(place: int) -> str:
    """Return the colour of the seat at this place in the table's order."""
    return f"bold {_SEAT_COLOURS[place % len(_SEAT_COLOURS)]}"


def glimpse(text: str, width: int = 40) -> str:
    """Return as much of a text as fits on one line of this width."""
    text = " ".join(text.split())
    return text if cell_len(text) <= width else set_cell_size(text, max(width - 3, 1)) + "..."


class Page:
    """A stream of lines. A `plain` page has words where another has pictures."""

    def __init__(self, console: Console, *, plain: bool = False) -> None:
        self.console = console
        self._wraps, self._unicode = console.is_terminal, console.encoding.startswith("utf")
        self.plain = plain or not self._unicode
        self.has_styles = self._wraps and not self.plain and console.color_system is not None
        self.bullet: Span = (self.sign("• "), QUIET)
        self.written = 0
        """How many lines have been written."""
        self._at_gap = True

    @property
    def width(self) -> int:
        return min(self.console.width, _WIDEST)

    def line(self, *parts: Span, lead: Span = "", indent: int = 0) -> None:
        """Write `parts`, hanging from `lead`. Only a terminal's lines are wrapped."""
        margin = (" " * indent, lead)
        hang = " " * (cell_len(_string(margin)) or _LEAST_HANG)
        if not self._wraps:  # No styles either, and without them a long log is many times faster.
            self._emit(_string((*margin, *parts)).replace("\n", f"\n{hang}{self.sign('│ ')}"))
            return
        first, *later = _text(parts).split(allow_blank=True)
        self._wrap(_text(margin), first, Text(hang))
        gutter = _text((hang, (self.sign("│ "), QUIET)))
        for each in later:
            self._wrap(gutter, each, gutter)

    def paragraph(self, prose: str) -> None:
        """Write prose that no player wrote, flush with the margin."""
        for line in prose.split("\n"):
            for row in (self._wraps and textwrap.wrap(line, self.width)) or [line]:
                self.line(row)

    def warn(self, message: str) -> None:
        self.line((message, WARNING), lead=("! ", WARNING))

    def gap(self) -> None:
        """Leave one blank line, however often this is asked."""
        if not self._at_gap:
            self._emit("")
            self._at_gap = True

    def heading(self, title: str, note: str = "") -> None:
        self.gap()
        parts: list[Span] = [(title, STRONG), self.note(note)]
        if self.plain:
            self.line(*parts, lead="== ")
        else:
            rest = self.width - cell_len(_string(parts)) - 4
            self.line(*parts, (" " + "─" * rest if rest > 0 else "", ACCENT), lead=("── ", ACCENT))

    def begin_line(self, text: str) -> None:
        """Write the start of a line that someone will type the rest of."""
        self._at_gap = False
        self.console.file.write(self._encodable(_string([text])))

    def erase(self, cells: int) -> None:
        """Rub out the end of a line that is being typed."""
        self.console.file.write("\b \b" * cells)

    def sign(self, symbols: str) -> str:
        """Return punctuation as it is, or on a plain page, as ASCII."""
        return symbols.translate(_IN_ASCII) if self.plain else symbols

    def note(self, text: str) -> Span:
        """Return a quiet remark to end a line with. It is empty if `text` is."""
        return (self.sign(" · ") + text if text else "", QUIET)

    def _wrap(self, margin: Text, body: Text, hang: Text) -> None:
        room = max(self.width - hang.cell_len, _NARROWEST_TEXT)
        fits = margin.cell_len + body.cell_len <= self.width
        rows = [body] if fits else body.wrap(self.console, room, overflow="fold")
        for number, row in enumerate(rows):
            row.rstrip()
            self._emit((hang if number else margin) + row)

    def _emit(self, row: str | Text) -> None:
        self.written, self._at_gap = self.written + 1, False
        if isinstance(row, str):
            self.console.file.write(self._encodable(row.rstrip()) + "\n")
        else:
            row.plain = self._encodable(row.plain)
            self.console.print(row, soft_wrap=True)

    def _encodable(self, text: str) -> str:
        encoding = self.console.encoding
        return text if self._unicode else text.encode(encoding, "replace").decode(encoding)


def _string(parts: Iterable[Span]) -> str:
    joined = "".join([part if isinstance(part, str) else part[0] for part in parts])
    return joined if joined.isprintable() else printable(joined).replace("\t", " ")


def _text(parts: Iterable[Span]) -> Text:
    text = Text(end="")
    for part in parts:
        text.append(_string([part]), None if isinstance(part, str) else part[1])
    return text
