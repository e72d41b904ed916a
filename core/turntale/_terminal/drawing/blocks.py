"""Drawing the blocks of a game's view: from their outlines, or for some, in a richer way."""

from collections.abc import Container, Iterable, Sequence

from rich.cells import cell_len, set_cell_size

from turntale import Block, Grid, Item, Sheet, Track, Web
from turntale._client.blocks import Section, linked_words, outline_of
from turntale._terminal.drawing.board import draw_board
from turntale._terminal.drawing.page import ACCENT, QUIET, STRONG, WARNING, Page, Span
from turntale._terminal.drawing.pictures import draw_picture
from turntale._terminal.drawing.prose import in_a_line

_WIDEST_LABEL = 20
_MOST_BOXES = 30


def draw_view(page: Page, blocks: Iterable[Block]) -> None:
    for block in blocks:
        page.gap()
        draw_block(page, block)


def draw_block(page: Page, block: Block, indent: int = 0, title_width: int = 0) -> None:
    """`title_width` lines a track up with the others on its sheet."""
    match block:
        case Track():
            draw_track(page, block, indent, title_width)
        case Grid():
            draw_board(page, block, _draw_title(page, block.title, indent))
        case Web():
            _draw_web(page, block, _draw_title(page, block.title, indent))
        case Sheet():
            indent = _draw_title(page, block.title, indent)
            draw_picture(page, block.picture, indent)
            width = titles_width(part for part in block.blocks if isinstance(part, Track))
            for part in block.blocks:
                draw_block(page, part, indent, width)
        case _:
            draw_outline(page, outline_of(block), indent)


def draw_outline(page: Page, outline: Section, indent: int) -> None:
    indent = _draw_title(page, outline.title, indent)
    draw_picture(page, outline.picture, indent)
    written = {each.title for each in outline.values if each.edit_id}
    draw_fields(page, [(each.title, each.with_note) for each in outline.values], indent, written)
    _draw_items(page, outline.items, indent, bool(outline.edit_id))
    for part in outline.parts:
        draw_outline(page, part, indent)


def _draw_title(page: Page, title: str, indent: int) -> int:
    """Draw a title, if there is one, and return the indent of what goes under it."""
    if not title:
        return indent
    page.line((title, STRONG if indent else f"{STRONG} {ACCENT}"), indent=indent)
    return indent + 2


def draw_fields(
    page: Page, values: Sequence[tuple[str, str]], indent: int, written: Container[str] = ()
) -> None:
    """Draw labels and values in two columns. Those `written` by players have their emphasis."""
    width = max((cell_len(label) for label, _ in values), default=0)
    for label, text in values:
        value = in_a_line(page, text) if label in written else [text]
        if page.plain or width > _WIDEST_LABEL or "\n" in label:
            page.line((f"{label}: ", QUIET), *value, indent=indent)
        else:
            page.line(*value, lead=(set_cell_size(label, width + 2), QUIET), indent=indent)


def draw_track(page: Page, track: Track, indent: int, title_width: int) -> None:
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
        page.note(track.note),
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


def _draw_items(page: Page, items: Iterable[Item], indent: int, written: bool = False) -> None:
    for item in items:
        # A struck-through style is lost on many terminals and on every screen reader.
        notes = ["crossed out"] * item.crossed_out + [item.note] * bool(item.note)
        text = in_a_line(page, item.text) if written else [item.text]
        page.line(
            *([(item.text, f"{QUIET} strike")] if item.crossed_out else text),
            (f" ({'; '.join(notes)})" if notes else "", QUIET),
            lead=(page.sign("× " if item.crossed_out else "• "), QUIET),
            indent=indent,
        )
        draw_picture(page, item.picture, indent + 2)
        _draw_items(page, item.children, indent + 2)


def _draw_web(page: Page, web: Web, indent: int) -> None:
    link = ", linked to " if page.plain else " → "
    for word, ends in linked_words(web):
        linked = (link if ends else "", QUIET)
        page.line(word, linked, ", ".join(ends), lead=page.bullet, indent=indent)
