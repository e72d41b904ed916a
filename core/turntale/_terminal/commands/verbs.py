"""What a verb's slash command does in play, unless it has a control of its own."""

from typing import Any

from msgspec.structs import replace

from turntale._client.queries import Query, reply_of
from turntale._client.slash import slash_commands
from turntale._client.typed_line import TypedLine, request_in
from turntale._client.verbs import info_of
from turntale._terminal.dialog import words
from turntale._terminal.game import TerminalGame


def make(terminal: TerminalGame, line: TypedLine) -> None:
    """Ask who makes it, if it needs a seat, and for any prose that the line leaves out."""
    verb, send = slash_commands()[str(line.command)].verb, terminal.session.make

    def by(seat: str | None) -> None:
        request = read(terminal, line, seat)
        missing = [
            f for f in verb.fields if f.prose and f.required and not getattr(request, f.name)
        ]
        if missing:
            prompt = words(missing[0].help, verb.summary)
            terminal.ask(prompt, lambda text: send(replace(request, **{missing[0].name: text})))
        else:
            send(request)

    if verb.is_query:  # Others may see the screen, so it is for nobody but the viewer.
        query = request_in(line, terminal.viewer, terminal.session)
        assert isinstance(query, Query)
        terminal.page.gap()
        for text in verb.text(reply_of(query, terminal.session, False)).split("\n"):
            terminal.page.line(text.lstrip(), indent=len(text) - len(text.lstrip()))
    elif verb.needs_seat or line.seat:
        terminal.with_seat(line.seat, "Who does that?", by)
    else:
        by(terminal.viewer)


def read(terminal: TerminalGame, line: TypedLine, seat: str | None) -> Any:
    """Return a command's request, which expects the table as it was when the line was begun."""
    request: Any = request_in(line, seat, terminal.session)
    if info_of(request).has("expect") and request.expect is None:
        request.expect = terminal.seen.move
    return request
