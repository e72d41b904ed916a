"""Giving prose its emphasis. Where there are no styles its marks stay, so that none is lost."""

from collections.abc import Iterable

from turntale._client.basics import Mark, inline_marks, isolated, lines_of
from turntale._terminal.drawing.page import QUIET, STRONG, Page, Span

_STYLES = {"em": "italic", "strong": STRONG, "s": f"{QUIET} strike"}


def in_lines(page: Page, pieces: list[str]) -> list[Span]:
    """Return a passage's pieces with their styles, or nothing if they are to stay as typed."""
    spans: list[Span] = []
    for margin, marks, _ in lines_of(pieces) if _can_style(page, "".join(pieces)) else ():
        spans += ["\n" * bool(spans or margin), (margin.replace("-", "•"), QUIET), *_styled(marks)]
    return spans


def in_a_line(page: Page, text: str) -> list[Span]:
    return _styled(inline_marks(text)) if _can_style(page, text) else [text]


def _can_style(page: Page, text: str) -> bool:
    """Styles would cut the isolate round right-to-left text in two."""
    return page.has_styles and bool(text) and isolated(text) == text


def _styled(marks: Iterable[Mark]) -> list[Span]:
    spans: list[Span] = []
    styles: list[str] = []
    for kind, value, _ in marks:
        if kind == "open":
            styles.append(_STYLES[value])
        elif kind == "close":
            styles.pop()
        else:
            spans.append((value if kind == "text" else "\n", " ".join(styles)))
    return spans
