"""Deciding what to ask next."""

from collections.abc import Callable
from functools import partial

from turntale import Option
from turntale._terminal import keeping
from turntale._terminal.dialog import Dialog, menu
from turntale._terminal.game import TerminalGame
from turntale._terminal.open_questions import described
from turntale.sessions import PromptInfo, Refused

PAUSE, WHO_IS_NEXT = "play.pause", "play.who_is_next"
"""The keys of play's own questions that are shown in a way of their own."""


def keyboard_handoff(terminal: TerminalGame, question: Dialog) -> Dialog | None:
    """Return the passing of the keyboard that has to come before `question`, if any does."""
    private_screen = terminal.private_screen
    wanted_by = question.seat if question.private else None
    if private_screen.holder:
        if wanted_by == private_screen.holder and not terminal.peeking:
            return None
        title = "Press Enter to hide this again."
        return _pause(title, lambda _: private_screen.close(), private_screen.holder)
    if not terminal.shared:
        return None
    # Whoever has to answer looks last, so that the keyboard need not go round twice.
    in_order = sorted(terminal.here, key=lambda seat: seat == question.seat)
    seat = terminal.peeking or private_screen.owed(in_order, terminal.status.move) or wanted_by
    if seat is None:
        return None
    name = terminal.name(seat)
    title = f"Pass the keyboard to {name}. Everyone else, look away."
    return _pause(title, lambda _: _look(terminal, seat), seat, f"{name}, press Enter when ready.")


def next_question(terminal: TerminalGame) -> Dialog:
    """Return the pending dialog, or else what the table needs."""
    status = terminal.status
    if terminal.pending_dialog and not terminal.pending_dialog.sent:
        return terminal.pending_dialog
    terminal.pending_dialog = None
    if status.problem and status.problem.code == "read_only":
        hint = "You can still read it with /story and /log, and keep it with /save."
        return _notice(status.problem.message, hint)
    if status.paused:
        hint = "/resume goes on when all are ready. /line and /veil set a topic aside."
        return _notice("Play is paused, and no one has to say why.", hint)
    if status.problem and status.problem.code == "rules_changed":
        return restarting(terminal, status.problem.message)
    if status.over:
        return keeping.offer(terminal)
    return terminal.questions.current() or _who_is_next(terminal)


def restarting(terminal: TerminalGame, why: str) -> Dialog:
    ways = [Option("restart", "Restart the turn"), Option("skip", "Skip the turn")]
    restart = partial(terminal.session.restart, terminal.viewer)
    return Dialog(menu("How shall play go on?", ways, why), lambda way: restart(skip=way == "skip"))


def take_up(terminal: TerminalGame, place: object) -> None:
    """Turn to the offer at this place in the list, counted from 1."""
    offers = {str(number): offer for number, offer in enumerate(terminal.questions.offers, 1)}
    if (offer := offers.get(str(place))) is None:
        message = f"There is no /{place} just now. /look shows what is open."
        raise Refused(message, "invalid_value")
    terminal.pending_dialog = None
    if question := terminal.questions.question(offer):
        terminal.questions.chosen = question
    else:
        terminal.session.auto(offer.seat, prompt=offer.id)


def _who_is_next(terminal: TerminalGame) -> Dialog:
    """Ask who goes next; or if no one here is awaited, say who is, and what can be done."""
    status, questions, bots = terminal.status, terminal.questions, terminal.bots
    options = [
        Option(str(place), described(status, offer, bots.seats))
        for place, offer in enumerate(questions.offers, 1)
        if questions.awaited or offer.aside
    ]
    awaited = dict.fromkeys(terminal.name(each.seat) for each in status.prompts if not each.aside)
    title, hint = f"Waiting for {', '.join(awaited)}.", "Their moves will show here."
    if questions.awaited:
        title, hint = "Who goes next?", "Type a number or a name."
        if all(question.prompt.kind == "text" for question in questions.awaited):
            example = terminal.name(questions.awaited[0].prompt.seat)
            hint = f"Type a number, or answer at once, like this:  {example}: your answer"
    elif bots.awaited(status):
        hint = "Enter lets the stand-in go on."
    prompt = PromptInfo(key=WHO_IS_NEXT, kind="choice", title=title, options=options)
    prompt.optional = not questions.awaited and bool(bots.awaited(status))
    hint += " Or type a number." * bool(options and not questions.awaited)
    return Dialog(prompt, partial(_go_on, terminal), hint=hint)


def _go_on(terminal: TerminalGame, place: object) -> None:
    if place is None:
        terminal.bots.move(terminal.status)
    else:
        take_up(terminal, place)


def _look(terminal: TerminalGame, seat: str) -> None:
    terminal.peeking = None
    terminal.private_screen.open(seat)


def _pause(title: str, then: Callable[[object], object], seat: str, hint: str = "") -> Dialog:
    """A step that any line takes. It is read unseen, in case a secret is typed too soon."""
    prompt = PromptInfo(key=PAUSE, title=title, secret="sealed", optional=True)
    return Dialog(prompt, then, seat, hint=hint)


def _notice(title: str, hint: str) -> Dialog:
    """Something to read, which only commands can follow."""

    def refuse(_: object) -> None:
        message = f"{title} Nothing is asked here now; /help lists what you can do."
        raise Refused(message, "wrong_seat")

    return Dialog(PromptInfo(key="notice", title=title), refuse, hint=hint)
