"""Replies for a person to read. Importing this loads rich."""

from collections.abc import Iterable
from functools import partial
from itertools import islice, takewhile

from turntale._cli.output import command_line, print_text, restart_line
from turntale._client.basics import isolated
from turntale._client.writing import invitation
from turntale._terminal.drawing.log import draw_entry, draw_events
from turntale._terminal.drawing.page import ACCENT, STRONG, Page, console
from turntale._terminal.drawing.passages import draw_passage
from turntale._terminal.drawing.status import draw_status
from turntale.sessions import LogEntry, PromptInfo, Session, Status

_MARGIN = 5
_FOLLOWING = ("presumed", "bot")


class ReplyPrinter:
    """Tells a person what their moves did, where the table stands, and how to go on."""

    def __init__(self, session: Session, db: str | None) -> None:
        self._session, self._db = session, db
        self._page = Page(console())
        self._command = partial(command_line, db)

    def move(self, move: int, seat: str | None = None, owner: bool = False) -> None:
        """Tell a move, the consent that it takes for granted, and the stand-in's next moves."""
        entries = self._session.log(seat, owner=owner, since=move - 1)
        self._tell(takewhile(lambda each: each.move == move or each.via in _FOLLOWING, entries))

    def moves(self, moves: range) -> None:
        """Tell many moves, from one reading of the log."""
        self._tell(islice(self._session.log(since=moves.start - 1), len(moves)))

    def _tell(self, entries: Iterable[LogEntry]) -> None:
        for entry in entries:
            self._page.line(entry.text, lead=(f"{entry.move:<{_MARGIN - 1}} ", ACCENT))
            draw_events(self._page, entry.events, _MARGIN)

    def log(self, entries: Iterable[LogEntry]) -> None:
        for entry in entries:
            draw_entry(self._page, entry)

    def table(self, status: Status, *, view: bool) -> None:
        """Draw a status without its events, which belong to `move`."""
        status.events = []
        if status.news:
            earlier = f"{status.earlier} earlier passages are in the log" * bool(status.earlier)
            self._page.heading("Since your last move", earlier)
            for passage in status.news:
                draw_passage(self._page, status, passage)
        self._page.gap()
        draw_status(self._page, status, view=view)
        print_text()

    def what_next(self, status: Status, seat: str | None = None) -> None:
        """End with who is awaited, and a command that would move the game on."""
        awaited = [prompt for prompt in status.prompts if not prompt.aside]
        viewer = self._session.seat(seat) if seat else None
        if status.problem and status.problem.stops_play:
            restart = restart_line(self._db, status.session, status.problem.code)
            command = restart or self._command("log", status.session)
            self._suggest("Play cannot go on as it is. Try:", command)
        elif status.paused:
            self._suggest("When everyone is ready:", self._command("resume", status.session))
        elif not awaited:
            keeping = self._command("story", status.session, flags=["-o", "story.html"])
            self._suggest("To keep the story:", keeping)
        elif invited := invitation(status.prompts, who := viewer or awaited[0].seat):
            narrating = self._command("say", status.session, "TEXT", flags=["--as", who])
            self._suggest(invited.meanwhile, narrating)
            for own in [each for each in status.prompts if each.seat == who][:1]:
                self._suggest(f"Or: {own.title}", self._answering(status, own))
        else:
            prompt = next((each for each in awaited if each.seat == viewer), awaited[0])
            self._suggest(f"{_waiting_for(status)} For example:", self._answering(status, prompt))

    def _suggest(self, why: str, command: str) -> None:
        self._page.line((why, STRONG))
        print_text("  " + command)  # Unwrapped, to be copied.

    def _answering(self, status: Status, prompt: PromptInfo) -> str:
        if not prompt.widget:  # It is private, so its seat has to look first.
            return self._command("show", status.session, flags=["--as", prompt.seat])
        values, flags = [], []
        if prompt.optional and not prompt.example:
            flags.append("--skip")
        elif prompt.widget != "form":
            values.append(prompt.example)
        required = [field for field in prompt.fields if not field.optional]
        for field in required or prompt.fields[:1]:
            flags += ["--field", f"{field.key}={field.example}"]
        flags += ["--as", prompt.seat]
        has_several = sum(each.seat == prompt.seat for each in status.prompts) > 1
        if prompt.by_id or prompt.time_limit or (has_several and prompt.action):
            flags += ["--prompt", prompt.id]
        elif prompt.warning or has_several:
            flags += ["--prompt", prompt.key]
        return self._command("answer", status.session, *values, flags=flags)


def _waiting_for(status: Status) -> str:
    seats = {prompt.seat for prompt in status.prompts if not prompt.aside}
    names = [f"{isolated(seat.player)} ({seat.id})" for seat in status.seats if seat.id in seats]
    return f"Waiting for {', '.join(names) or 'nobody'}."
