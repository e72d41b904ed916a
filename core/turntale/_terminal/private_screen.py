"""Keeping secrets from the others at the same keyboard."""

from collections.abc import Iterable

from turntale import Block
from turntale._client.blocks import texts_in
from turntale._client.linked import AnySession
from turntale._terminal.drawing.blocks import draw_view
from turntale._terminal.drawing.page import ACCENT, QUIET, WARNING, Page
from turntale._terminal.drawing.passages import draw_passage
from turntale._terminal.drawing.status import draw_role, named
from turntale.sessions import Passage


class PrivateScreen:
    """Opens for one seat at a time, on the terminal's other screen, which keeps no scrollback."""

    def __init__(self, page: Page, session: AnySession, since: int) -> None:
        self.holder: str | None = None
        self._page, self._session = page, session
        self._start = since
        self._heard: dict[str, int] = {}
        self._held_messages: dict[str, str] = {}
        self._notes: dict[str, str] = {}

    def start_at(self, move: int) -> None:
        """Take it that no seat has been told anything after `move`."""
        self._start, self._heard = move, {}

    def hold_message(self, seat: str, message: str) -> None:
        """Hold a message until the seat next looks."""
        self._held_messages[seat] = message

    def leave_note(self, seat: str, note: str) -> None:
        """The same, for one that is not worth passing the keyboard for."""
        self._notes[seat] = note

    def owed(self, seats: Iterable[str], head: int) -> str | None:
        """Return one of `seats` that has private news, up to move `head`."""
        for seat in seats:
            if seat in self._held_messages or (self.heard(seat) < head and self._news(seat)):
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

    def quotes_secret(self, seat: str, message: str) -> bool:
        """Say whether a message holds any words that only the seat's own view has."""
        own = texts_in(self.own_blocks(seat)) - texts_in(self._session.status().view)
        return any(text in message for text in own if not text.lstrip("-").isdecimal())

    def open(self, seat: str, *, from_the_start: bool = False) -> None:
        """Show the seat its private news, or all that it alone has been told, and its sheets."""
        status = self._session.status(seat)
        news, blocks = [] if from_the_start else self._news(seat), self.own_blocks(seat)
        self.holder, self._heard[seat] = seat, status.move
        self._switch_screen(other=True)
        self._page.heading(f"For {named(status, seat)[0]} alone")
        if from_the_start:
            self.draw_secrets(seat)
        for passage in news:
            draw_passage(self._page, status, passage)
        draw_view(self._page, blocks)
        draw_role(self._page, status, "/")
        if unseen := [each.title for each in status.actions if each.prompt and each.prompt.unseen]:
            self._page.line((f"/actions, which nobody else will see: {', '.join(unseen)}", ACCENT))
        for message in filter(None, (self._notes.pop(seat, ""), self._held_messages.pop(seat, ""))):
            self._page.line((message, WARNING))

    def draw_secrets(self, seat: str) -> None:
        """Draw the seat's secret rolls and whispers, and whatever else only it was told."""
        status = self._session.status(seat, detail="outline")
        told = (each for each in self._session.passages(seat) if each.kind != "notice")
        secrets = [each for each in told if each.private or each.sealed or each.to]
        for each in secrets:
            draw_passage(self._page, status, each)
        if not secrets:
            self._page.line(("There have been no secret rolls or words.", QUIET))

    def close(self) -> None:
        if self.holder:
            self.holder = None
            self._switch_screen(other=False)

    def _news(self, seat: str) -> list[Passage]:
        """List what the rules have told the seat alone. What it wrote itself is no news."""
        since = self.heard(seat)
        with self._session.hold():
            public = {(each.id, each.text) for each in self._session.passages(since=since)}
            return [
                each
                for each in self._session.passages(seat, since=since)
                if (each.id, each.text) not in public
                and each.kind != "notice"
                and (each.seat != seat if each.to or each.channel else each.id not in each.texts)
            ]

    def _switch_screen(self, *, other: bool) -> None:
        console = self._page.console
        if console.is_dumb_terminal and not other:
            console.file.write("\n" * console.height)
        elif console.is_terminal and not console.is_dumb_terminal:
            if not other:  # For a terminal that has only the one screen.
                console.clear()
            console.set_alt_screen(other)
