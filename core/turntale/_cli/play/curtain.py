"""Keeping secrets from the others at the same keyboard."""

from collections.abc import Iterable

from turntale._cli.drawing.blocks import draw_view
from turntale._cli.drawing.events import draw_events
from turntale._cli.drawing.page import WARNING, Page
from turntale._cli.drawing.status import named
from turntale._rules.views import Block
from turntale.sessions import EventInfo, Session


class Curtain:
    """Opens for one seat at a time, on the terminal's other screen, which keeps no scrollback."""

    def __init__(self, page: Page, session: Session, since: int) -> None:
        self.holder: str | None = None
        self._page, self._session = page, session
        self._start = since
        self._heard: dict[str, int] = {}
        self._whispers: dict[str, str] = {}

    def whisper(self, seat: str, message: str) -> None:
        """Hold a message until the seat next looks."""
        self._whispers[seat] = message

    def owed(self, seats: Iterable[str], head: int) -> str | None:
        """Return one of `seats` that has private news, up to move `head`."""
        for seat in seats:
            if seat in self._whispers or (self.heard(seat) < head and self._news(seat)):
                return seat
            self._heard[seat] = head
        return None

    def heard(self, seat: str) -> int:
        """Return the last move of which the seat has been told its own version."""
        return self._heard.get(seat, self._start)

    def note_heard(self, seat: str, move: int) -> None:
        self._heard[seat] = move

    def own_blocks(self, seat: str) -> list[Block]:
        """Return the parts of the seat's view that are not the same for everyone."""
        public = self._session.status()
        own = self._session.status(seat, at=public.move)
        return [block for block in own.view if block not in public.view]

    def open(self, seat: str) -> None:
        """Show the seat its private news and sheets."""
        status = self._session.status(seat)
        news, blocks = self._news(seat), self.own_blocks(seat)
        self.holder, self._heard[seat] = seat, status.move
        self._switch_screen(other=True)
        self._page.heading(f"For {named(status, seat)[0]} alone")
        draw_events(self._page, news)
        draw_view(self._page, blocks)
        if whisper := self._whispers.pop(seat, ""):
            self._page.line((whisper, WARNING))

    def close(self) -> None:
        if self.holder:
            self.holder = None
            self._switch_screen(other=False)

    def _news(self, seat: str) -> list[EventInfo]:
        since = self.heard(seat)
        versions = self._session.log(seat, since=since), self._session.log(since=since)
        return [
            event
            for own, public in zip(*versions, strict=False)
            for event in own.events
            if own.live and event.text and event not in public.events
        ]

    def _switch_screen(self, *, other: bool) -> None:
        console = self._page.console
        if console.is_dumb_terminal and not other:
            console.file.write("\n" * console.height)
        elif console.is_terminal and not console.is_dumb_terminal:
            if not other:  # For a terminal that has only the one screen.
                console.clear()
            console.set_alt_screen(other)
