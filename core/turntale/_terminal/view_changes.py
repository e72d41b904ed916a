"""Drawing what has changed on the sheets."""

from collections.abc import Iterator

from msgspec.structs import replace

from turntale import Block, Grid, Track
from turntale._client.blocks import leaves
from turntale._terminal.drawing.blocks import draw_track, titles_width
from turntale._terminal.drawing.page import Page


class ViewChanges:
    """Draws the scores and the board when they have changed, and leaves the rest to /sheet."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._counts: dict[str, int] = {}
        self._boards: list[Grid] = []

    def note(self, view: list[Block]) -> None:
        """Take it that the whole view has just been seen."""
        self._counts = {track.title: track.value for track in _tracks(view)}

    def draw_tracks(self, view: list[Block]) -> None:
        changed = [t for t in _tracks(view) if t.value != self._counts.get(t.title, 0)]
        self.note(view)
        for track in changed:
            draw_track(self._page, track, 2, titles_width(changed))

    def new_boards(self, view: list[Block], *, always: bool) -> list[Grid]:
        before, self._boards = self._boards, boards_in(view)
        return [board for board in self._boards if always or board not in before]


def boards_in(view: list[Block]) -> list[Grid]:
    return [block for _, block in leaves(view) if isinstance(block, Grid)]


def _tracks(view: list[Block]) -> Iterator[Track]:
    """Yield the view's tracks. Those that share a title are known by their sheets."""
    found = [(sheet, block) for sheet, block in leaves(view) if isinstance(block, Track)]
    titles = [track.title for _, track in found]
    for sheet, track in found:
        title = f"{sheet}: {track.title}" if titles.count(track.title) > 1 else track.title
        yield replace(track, title=title)
