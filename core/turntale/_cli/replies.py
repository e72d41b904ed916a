"""Replies for a person to read. Importing this loads rich."""

from collections.abc import Callable, Iterable
from itertools import islice, takewhile

from turntale._cli.output import print_text, restart_line
from turntale._client.basics import WAITING_UNSEEN, isolated
from turntale._client.briefings import Briefing
from turntale._client.linked import AnySession, LinkedSession
from turntale._client.writing import invitation
from turntale._terminal.drawing.briefings import draw_briefing, draw_changes
from turntale._terminal.drawing.log import draw_entry, draw_events
from turntale._terminal.drawing.page import ACCENT, STRONG, Page, console
from turntale._terminal.drawing.passages import draw_passage
from turntale._terminal.drawing.status import draw_consent, draw_status
from turntale.sessions import LogEntry, PromptInfo, Status

_MARGIN = 5


class ReplyPrinter:
    """Tells a person what their moves did, where the table stands, and how to go on."""

    def __init__(self, session: AnySession, command_line: Callable[..., str]) -> None:
        self._session, self._command = session, command_line
        self._is_linked = isinstance(session, LinkedSession)
        self._page = Page(console())

    def move(self, move: int, seat: str | None = None, owner: bool = False) -> None:
        """Tell a move, the consent that it takes for granted, and the stand-in's next moves."""
        entries = self._session.log(seat, owner=owner, since=move - 1) if move else ()
        self._tell(takewhile(lambda each: each.move == move or _follows(each), entries))

    def moves(self, moves: range) -> None:
        """Tell many moves, from one reading of the log."""
        self._tell(islice(self._session.log(since=moves.start - 1), len(moves)))

    def _tell(self, entries: Iterable[LogEntry]) -> None:
        for entry in entries:
            self._page.line(entry.text, lead=(f"{entry.move:<{_MARGIN - 1}} ", ACCENT))
            draw_events(self._page, entry.events, _MARGIN)

    def entry(self, entry: LogEntry) -> None:
        draw_entry(self._page, entry)

    def briefing(self, briefing: Briefing, seat: str | None) -> None:
        draw_briefing(self._page, self._session.status(seat, detail="brief"), briefing)

    def table(self, status: Status, *, view: bool) -> None:
        """Draw a status without its events, which belong to `move`."""
        status.events = []
        if status.news:
            earlier = f"{status.earlier} earlier passages are in the log" * bool(status.earlier)
            self._page.heading("Since your last move", earlier)
            for passage in status.news:
                draw_passage(self._page, status, passage)
        draw_changes(self._page, "Meanwhile, on the sheets", status.changes or [])
        self._page.gap()
        draw_status(self._page, status, view=view)
        print_text()

    def what_next(self, status: Status, seat: str | None = None) -> None:
        """End with who is awaited, and a command that would move the game on."""
        awaited = [prompt for prompt in status.prompts if not prompt.aside]
        session = self._session
        viewer = session.you if isinstance(session, LinkedSession) else seat and session.seat(seat)
        self._ask_consent(viewer)
        if status.problem and status.problem.stops_play:
            restart = restart_line(self._command, status.problem.code)
            command = restart or self._command("log")
            self._suggest("Play cannot go on as it is. Try:", command)
        elif status.paused:
            self._suggest("When everyone is ready:", self._command("resume"))
        elif status.over:
            keeping = self._command("story", flags=["-o", "story.html"])
            self._suggest("To keep the story:", keeping)
        elif self._is_linked and not viewer:
            self._suggest(
                _waiting_for(status), self._command("wait", flags=["--since", str(status.move)])
            )
        elif not awaited and viewer:
            self._suggest(
                f"{WAITING_UNSEEN} To wait for your move:",
                self._command("wait", flags=self._as(viewer)),
            )
        elif not awaited:
            looking = self._command("show", flags=self._as("NAME"))
            self._suggest(f"{WAITING_UNSEEN} Each player can see whether they are asked:", looking)
        elif invited := invitation(status.prompts, who := viewer or awaited[0].seat):
            narrating = self._command("say", "TEXT", flags=self._as(who))
            self._suggest(invited.meanwhile, narrating)
            for own in [each for each in status.prompts if each.seat == who][:1]:
                self._suggest(f"Or: {own.title}", self._answering(status, own))
        elif self._is_linked and viewer not in [each.seat for each in awaited]:
            self._suggest(f"{_waiting_for(status)} To wait for your move:", self._command("wait"))
        else:
            prompt = next((each for each in awaited if each.seat == viewer), awaited[0])
            self._suggest(f"{_waiting_for(status)} For example:", self._answering(status, prompt))

    def _ask_consent(self, viewer: str | None) -> None:
        """On the database, `consent` speaks for the owner, so there all are asked as one."""
        request = self._session.consent_request(viewer)
        if request is None or not (request.open or self._is_linked):
            return
        draw_consent(self._page, request)
        withdrawing = self._command("consent", request.id, flags=["--answer", "withdraw"])
        if not request.open:
            self._suggest("To put this away:", withdrawing)
        elif self._is_linked and request.seat == viewer:
            self._suggest("One other player has to agree, or the owner. To withdraw:", withdrawing)
        elif (viewer and not request.barred) or not self._is_linked:
            allowing = self._command("consent", request.id)
            self._suggest("To allow it (or add --answer decline):", allowing)
        print_text()

    def _as(self, seat: str) -> list[str]:
        return [] if self._is_linked else ["--as", seat]

    def _suggest(self, why: str, command: str) -> None:
        self._page.line((why, STRONG))
        print_text("  " + command)  # Unwrapped, to be copied.

    def _answering(self, status: Status, prompt: PromptInfo) -> str:
        if not prompt.widget:  # It is private, so its seat has to look first.
            return self._command("show", flags=self._as(prompt.seat))
        values, flags = [], []
        if prompt.widget == "form":
            required = [field for field in prompt.fields if not field.optional]
            for field in required or prompt.fields[:1]:
                flags += ["--field", f"{field.key}={field.example}"]
        elif prompt.optional and not prompt.example:
            flags.append("--skip")
        else:
            values.append(prompt.example)
        flags += self._as(prompt.seat)
        has_several = sum(each.seat == prompt.seat for each in status.prompts) > 1
        if prompt.by_id or prompt.time_limit or (has_several and prompt.action):
            flags += ["--prompt", prompt.id]
        elif prompt.warning or has_several:
            flags += ["--prompt", prompt.key]
        return self._command("answer", *values, flags=flags)


def _follows(entry: LogEntry) -> bool:
    """Say whether the table may have made a move by itself."""
    return entry.via in ("presumed", "bot") or entry.kind == "unseen"


def _waiting_for(status: Status) -> str:
    seats = status.awaited
    names = [f"{isolated(seat.player)} ({seat.id})" for seat in status.seats if seat.id in seats]
    return f"Waiting for {', '.join(names)}." if names else WAITING_UNSEEN
