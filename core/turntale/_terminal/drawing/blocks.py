"""Drawing the blocks of a game's view."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len, set_cell_size

from turntale import Block, Fields, Grid, Item, Items, Sheet, Track, Web
from turntale._game.blocks import linked_words
from turntale._terminal.drawing.board import draw_board
from turntale._terminal.drawing.page import ACCENT, QUIET, STRONG, WARNING, Page, Span

_WIDEST_LABEL = 20
_MOST_BOXES = 30


def draw_view(page: Page, blocks: Iterable[Block]) -> None:
    for block in blocks:
        page.gap()
        draw_block(page, block)


def draw_block(page: Page, block: Block, indent: int = 0) -> None:
    if isinstance(block, Track):
        draw_track(page, block, indent)
        return
    if block.title:
        page.line((block.title, STRONG if indent else f"{STRONG} {ACCENT}"), indent=indent)
        indent += 2
    match block:
        case Fields():
            draw_fields(page, block.values, indent)
        case Items():
            _draw_items(page, block.items, indent)
        case Grid():
            draw_board(page, block, indent)
        case Web():
            _draw_web(page, block, indent)
        case Sheet():
            width = titles_width(part for part in block.blocks if isinstance(part, Track))
            for part in block.blocks:
                if isinstance(part, Track):
                    draw_track(page, part, indent, width)
                else:
                    draw_block(page, part, indent)


def draw_fields(page: Page, values: Sequence[tuple[str, str]], indent: int = 0) -> None:
    """Draw labels and values in two columns."""
    width = max((cell_len(label) for label, _ in values), default=0)
    for label, value in values:
        if page.plain or width > _WIDEST_LABEL or "\n" in label:
            page.line((f"{label}: ", QUIET), value, indent=indent)
        else:
            page.line(value, lead=(set_cell_size(label, width + 2), QUIET), indent=indent)


def draw_track(page: Page, track: Track, indent: int = 0, title_width: int = 0) -> None:
    count = f"step {track.value + 1}" if track.ring else str(track.value)
    title = track.title + " " * (title_width - cell_len(track.title))
    picture = (
        []
        if page.plain or not track.size or track.size - track.min > _MOST_BOXES
        else [*_boxes(track), " "]
    )
    page.line(
        (f"{track.title}: " if page.plain else f"{title}  ", STRONG),
        *picture,
        count if track.tally or track.value < 0 else f"{count} of {track.size}",
        (page.sign(" · ") + track.note if track.note else "", QUIET),
        indent=indent,
    )
    if track.marks:
        marks = (f"{name} at {step + track.ring}" for step, name in track.marks)
        page.line((", ".join(marks), QUIET), indent=indent + 2)


def titles_width(tracks: Iterable[Track]) -> int:
    """Return the `title_width` that lines these tracks up."""
    return max((cell_len(track.title) for track in tracks), default=0)


def _boxes(track: Track) -> list[Span]:
    if not track.ring:
        filled = max(0, min(track.value, track.size))
        owed = max(0, min(-track.value, -track.min))
        below = [("□" * (-track.min - owed), QUIET), ("■" * owed, WARNING), ("|", QUIET)]
        return [
            *(below if track.min < 0 else ()),
            ("■" * filled, ACCENT),
            ("□" * (track.size - filled), QUIET),
        ]
    marked = {step for step, _ in track.marks}
    return [
        ("●", ACCENT) if step == track.value else ("◇" if step in marked else "·", QUIET)
        for step in range(track.size)
    ]


def _draw_items(page: Page, items: Iterable[Item], indent: int) -> None:
    for item in items:
        # A struck-through style is lost on many terminals and on every screen reader.
        notes = ["crossed out"] * item.crossed_out + [item.note] * bool(item.note)
        page.line(
            (item.text, f"{QUIET} strike" if item.crossed_out else ""),
            (f" ({'; '.join(notes)})" if notes else "", QUIET),
            lead=(page.sign("× " if item.crossed_out else "• "), QUIET),
            indent=indent,
        )
        _draw_items(page, item.children, indent + 2)


def _draw_web(page: Page, web: Web, indent: int) -> None:
    link, bullet = ", linked to " if page.plain else " → ", (page.sign("• "), QUIET)
    for word, ends in linked_words(web):
        page.line(word, (link if ends else "", QUIET), ", ".join(ends), lead=bullet, indent=indent)
