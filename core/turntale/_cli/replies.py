"""Replies for a person to read. Importing this loads rich."""

import shlex
from collections.abc import Iterator

from turntale._cli.drawing import console, draw_status
from turntale._cli.drawing.events import draw_events
from turntale._cli.drawing.page import ACCENT, STRONG, Page
from turntale._cli.output import print_text
from turntale.sessions import PromptInfo, Session, Status

_MARGIN = 5


class Narrator:
    """Tells a person what their moves did, where the table stands, and how to go on."""

    def __init__(self, session: Session, db: str | None) -> None:
        self._session = session
        self._page = Page(console())
        # An address may hold a password.
        self._program = ["turntale", *(["--db", "URL" if "://" in db else db] if db else [])]

    def move(self, move: int, seat: str | None = None, owner: bool = False) -> None:
        entry = next(self._session.log(seat, owner=owner, since=move - 1))
        self._page.line(entry.text, lead=(f"{move:<{_MARGIN - 1}} ", ACCENT))
        draw_events(self._page, entry.events, _MARGIN)

    def table(self, status: Status, *, view: bool) -> None:
        """Draw a status without its events, which belong to `move`."""
        status.events = []
        self._page.gap()
        draw_status(self._page.console, status, view=view)
        print_text()

    def what_next(self, status: Status, seat: str | None = None) -> None:
        """End with who is awaited, and a command that would move the game on."""
        awaited = [prompt for prompt in status.prompts if not prompt.aside]
        viewer = self._session.seat(seat) if seat else None
        if status.problem and status.problem.code != "view_failed":
            mend = "restart" if status.problem.code == "rules_changed" else "log"
            self._suggest("Play cannot go on as it is. Try:", mend, status.session)
        elif status.paused:
            self._suggest("When everyone is ready:", "resume", status.session)
        elif not awaited:
            self._suggest("To keep the story:", "story", status.session, "-o", "story.html")
        else:
            prompt = next((each for each in awaited if each.seat == viewer), awaited[0])
            self._suggest(f"{_waiting_for(status)} For example:", *_answering(status, prompt))

    def _suggest(self, why: str, *command: str) -> None:
        self._page.line((why, STRONG))
        print_text("  " + shlex.join([*self._program, *command]))  # Unwrapped, to be copied.


def _waiting_for(status: Status) -> str:
    seats = {prompt.seat for prompt in status.prompts if not prompt.aside}
    names = [f"{seat.player} ({seat.id})" for seat in status.seats if seat.id in seats]
    return f"Waiting for {', '.join(names) or 'nobody'}."


def _answering(status: Status, prompt: PromptInfo) -> Iterator[str]:
    if not prompt.kind:  # It is private, so its seat has to look first.
        yield from ("show", status.session, "--as", prompt.seat)
        return
    yield from ("answer", status.session)
    required = [field for field in prompt.fields if not field.optional]
    if prompt.optional and not _example(prompt):
        yield "--skip"
    elif prompt.kind != "form":
        yield _example(prompt)
    for field in required or prompt.fields[:1]:
        yield from ("--field", f"{field.key}={_example(field)}")
    yield from ("--as", prompt.seat)
    if sum(each.seat == prompt.seat for each in status.prompts) > 1:
        yield from ("--prompt", prompt.key)


def _example(prompt: PromptInfo) -> str:
    """Return an answer that fits a prompt, or nothing if it has no option to offer."""
    match prompt.kind:
        case "number":
            return str(prompt.min)
        case "dice":
            return " ".join("1" * prompt.schema["minItems"])
        case "yes_no" | "confirm":
            return "yes"
        case "choice" | "several":
            return ",".join(option.id for option in prompt.options[: prompt.min or 1])
        case "grid_move":
            return "".join(f"{step.start} {step.end}" for step in prompt.moves[:1])
        case _:
            return "TEXT"
