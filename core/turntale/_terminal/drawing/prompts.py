"""Drawing a question: what is asked, its rule, and what each answer earns."""

import time
from collections.abc import Sequence

from turntale import Step
from turntale._client.basics import clock_face
from turntale._terminal.drawing.options import draw_each, draw_menu
from turntale._terminal.drawing.page import ACCENT, QUIET, STRONG, Page, Span
from turntale._terminal.drawing.pictures import draw_picture
from turntale.sessions import PromptInfo

_LINES_OF_MOVES = 8


def draw_details(
    page: Page, prompt: PromptInfo, indent: int, *, ids: bool = False, first: Sequence[int] = ()
) -> None:
    """Draw what goes under a prompt's title. With `ids`, show it as a script would answer it.

    `first` are the places of options to offer before the rest.
    """
    draw_picture(page, prompt.picture, indent, prompt.title)
    if prompt.help:
        page.line((prompt.help, QUIET), indent=indent)
    if prompt.time_limit:
        left = clock_face(prompt.due - time.time()) if prompt.due else "stopped by the pause"
        page.line(left, lead=("Time left: ", QUIET), indent=indent)
    for label, value in prompt.facts:
        page.line(value, lead=(f"{label}: ", QUIET), indent=indent)
    if ids:
        draw_each(page, prompt.options, range(len(prompt.options)), indent, ids=True)
    else:
        draw_menu(page, prompt.options, list(first), indent)
    if prompt.left_out:
        page.line((f"--brief leaves out its {prompt.left_out} options.", QUIET), indent=indent)
    if prompt.suggestions and ids:
        page.line("; ".join(prompt.suggestions), lead=("Ideas: ", QUIET), indent=indent)
    for place, idea in enumerate(() if ids else prompt.suggestions, 1):
        page.line(idea, lead=(f"{place}. ", ACCENT), indent=indent)
    if len(_grouped(prompt.moves)) <= _LINES_OF_MOVES:
        draw_moves(page, prompt.moves, indent)
    elif ids:
        _draw_many_moves(page, prompt.moves, indent)
    else:  # They would push the board off the screen, and play lists any one piece's on request.
        starts = sorted({step.start for step in prompt.moves}, key=lambda s: (s[0], len(s), s))
        page.line(" ".join(starts), lead=("Can move: ", QUIET), indent=indent)


def draw_form(page: Page, prompt: PromptInfo, indent: int) -> None:
    """Draw all of a form's fields at once, under the keys that fill them."""
    for field in prompt.fields:
        takes = field.hint + ", optional" * field.optional
        title = (field.title, STRONG)
        page.line(title, (f" ({takes})", QUIET), lead=(f"{field.key}: ", ACCENT), indent=indent)
        draw_details(page, field, indent + 2, ids=True)


def draw_moves(page: Page, moves: Sequence[Step], indent: int) -> None:
    """Give a line to each starting square's moves, and another to those that share a note."""
    for (start, note), ends in _grouped(moves).items():
        page.line(" ".join(ends), page.note(note), lead=_from(page, start), indent=indent)


def _draw_many_moves(page: Page, moves: Sequence[Step], indent: int) -> None:
    """Give a line to each starting square's quiet moves, and then one to each note."""
    draw_moves(page, [step for step in moves if not step.note], indent)
    for note in dict.fromkeys(step.note for step in moves if step.note):
        alike = ", ".join(f"{step.start}-{step.end}" for step in moves if step.note == note)
        page.line((f"{note}: ", QUIET), alike, lead=page.bullet, indent=indent)


def _grouped(moves: Sequence[Step]) -> dict[tuple[str, str], list[str]]:
    ends: dict[tuple[str, str], list[str]] = {}
    for step in sorted(moves, key=lambda step: bool(step.note)):
        ends.setdefault((step.start, step.note), []).append(step.end)
    return ends


def _from(page: Page, start: str) -> Span:
    return f"{start:>3} {'to' if page.plain else '→'} ", ACCENT
