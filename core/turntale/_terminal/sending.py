"""Sending a request about what a player was shown. If that has changed, their words are kept."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from msgspec.structs import replace

from turntale._terminal.dialog import STALE, yes_or_no
from turntale._terminal.game import TerminalGame
from turntale.sessions import PromptInfo, Refused


@contextmanager
def discreetly(terminal: TerminalGame, seat: str) -> Iterator[None]:
    """At a shared keyboard, keep a refusal that quotes a secret for the seat's private screen."""
    try:
        yield
    except Refused as refusal:
        screen = terminal.private_screen
        is_seen = terminal.shared and screen.holder != seat
        if not (is_seen and screen.quotes_secret(seat, refusal.message)):
            raise
        screen.hold_message(seat, refusal.message)
        message = f"That did not go through. Only {terminal.name(seat)} is told why."
        raise Refused(message, refusal.code) from None


def send(terminal: TerminalGame, request: Any) -> None:
    """Make a request that needs no question. If it is stale, offer to send it as it is."""

    def again(move: int, sure: bool) -> None:
        terminal.pending_dialog = None
        if sure:
            send(terminal, replace(request, expect=move))

    try:
        terminal.make(request)
    except Refused as refusal:
        if refusal.code == STALE:
            move = terminal.session.move
            terminal.ask(yes_or_no("Send yours again?"), lambda yes: again(move, yes), request.as_)
        raise


def ask_and_send(
    terminal: TerminalGame,
    prompt: PromptInfo,
    request_for: Callable[[Any], Any],
    *,
    seat: str,
    seen: int,
    ask_afresh: Callable[[], object],
    private: bool = False,
) -> None:
    """Ask a question that was made from the table at move `seen`, and send its answer.

    If that is stale, `ask_afresh` asks it as it is now, and it starts from what was typed.
    """

    def answered(value: object) -> None:
        try:
            terminal.make(replace(request_for(value), expect=seen))
        except Refused as refusal:
            if refusal.code == STALE:
                with suppress(Refused):  # What it was about has gone, so the old question stays.
                    ask_afresh()
                assert terminal.pending_dialog
                terminal.pending_dialog.start_from(question)
            raise

    question = terminal.ask(prompt, answered, seat, private=private)
