"""Deciding what to ask next."""

from collections.abc import Callable
from functools import partial

from turntale import Option
from turntale._client.basics import WAITING_UNSEEN
from turntale._client.writing import invitation
from turntale._terminal import saving
from turntale._terminal.dialog import Dialog, menu
from turntale._terminal.game import TerminalGame
from turntale._terminal.open_questions import described
from turntale.sessions import PromptInfo, Refused

PAUSE, WHO_IS_NEXT, AMENDING = "play.pause", "play.who_is_next", "play.amending"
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
    if (seat := terminal.peeking or _next_to_look(terminal, question) or wanted_by) is None:
        return None
    name = terminal.name(seat)
    title = f"Pass the keyboard to {name}. Everyone else, look away."
    return _pause(title, lambda _: _look(terminal, seat), seat, f"{name}, press Enter when ready.")


def _next_to_look(terminal: TerminalGame, question: Dialog) -> str | None:
    if terminal.has_hidden_roles:
        return terminal.round.next_seat(terminal.status, terminal.here)
    # Whoever has to answer looks last, so that the keyboard need not go round twice.
    in_order = sorted(terminal.here, key=lambda seat: seat == question.seat)
    return terminal.private_screen.owed(in_order, terminal.status.move)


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
    if status.problem and status.problem.code in ("rules_changed", "turn_failed"):
        return restarting(terminal, status.problem.message)
    if status.over:
        return saving.offer(terminal)
    return terminal.questions.current() or _who_is_next(terminal)


def restarting(terminal: TerminalGame, why: str, seat: str | None = None) -> Dialog:
    ways = [Option("restart", "Restart the turn"), Option("skip", "Skip the turn")]
    restart = partial(terminal.session.restart, seat or terminal.viewer)
    return Dialog(menu("How shall play go on?", ways, why), lambda way: restart(skip=way == "skip"))


def take_up(terminal: TerminalGame, place: object) -> Dialog | None:
    """Turn to the offer at this place in the list, from 1. Return its question, unless a bot's."""
    offers = {str(number): offer for number, offer in enumerate(terminal.questions.offers, 1)}
    if (offer := offers.get(str(place))) is None:
        message = f"There is no /{place} just now. /look shows what is open."
        raise Refused(message, "invalid_value")
    terminal.pending_dialog = None
    if question := terminal.questions.question(offer):
        terminal.questions.chosen = question
    else:
        terminal.session.auto(offer.seat, prompt=offer.id)
    return question


def _who_is_next(terminal: TerminalGame) -> Dialog:
    """Ask who goes next; or if no one here is awaited, say who is, and what can be done."""
    status, questions, bots = terminal.status, terminal.questions, terminal.bots
    asked = {each.title for each in status.prompts if not (each.aside or each.meanwhile)}
    common = asked.pop() if len(asked) == 1 else ""  # It is shown once, above the list.
    options = [
        Option(str(place), described(status, offer, bots.seats, common))
        for place, offer in enumerate(questions.offers, 1)
        if questions.awaited or offer.aside
    ]
    title, hint = WAITING_UNSEEN, "What comes of it will show here."
    if awaited := ", ".join(map(terminal.name, status.awaited)):
        title, hint = f"Waiting for {awaited}.", "Their moves will show here."
    invited = [each for seat in terminal.here if (each := invitation(status.prompts, seat))]
    is_open_scene = bool(invited) and len(invited) == len(terminal.here)
    if is_open_scene:
        title, hint = _invitation(terminal, {each.meanwhile for each in invited})
    elif questions.awaited:
        title, hint = "Who goes next?", "Type a number or a name."
        if all(each.asked.is_written for each in questions.awaited):
            example = terminal.name(questions.awaited[0].prompt.seat)
            hint = f"Type a number, or answer at once, like this:  {example}: your answer"
    elif bots.awaited(status):
        hint = "Enter lets the stand-in go on."
    prompt = menu(title, options)
    prompt.key = WHO_IS_NEXT
    if common and questions.awaited and not is_open_scene:
        prompt.title, prompt.help = common, f"{questions.awaited[0].prompt.help} {title}".strip()
    elif not is_open_scene:
        prompt.help = common
    prompt.optional = not questions.awaited and bool(bots.awaited(status))
    if is_open_scene:
        prompt.meanwhile = title
        prompt.facts = next(each.facts for each in status.prompts if each.meanwhile)
        hint += " Enter lets the stand-in go on." * prompt.optional
    hint += " Or type a number." * bool(options and (is_open_scene or not questions.awaited))
    return Dialog(prompt, partial(_go_on, terminal), hint=hint)


def _invitation(terminal: TerminalGame, wordings: set[str]) -> tuple[str, str]:
    """Return the title and the hint of an open scene."""
    title = wordings.pop() if len(wordings) == 1 else "The scene is open. Play it."
    if terminal.alone:
        return title, "Write, and it goes into the story."
    example = f"{terminal.name(terminal.here[-1])}: A door slams."
    return title, f"Write after a player's or a character's name, like this:  {example}"


def _go_on(terminal: TerminalGame, place: object) -> None:
    if place is None:
        terminal.bots.move(terminal.status)
    else:
        take_up(terminal, place)


def _look(terminal: TerminalGame, seat: str) -> None:
    terminal.private_screen.open(seat, from_the_start=terminal.peeking == seat)
    terminal.round.note_look(seat)
    terminal.peeking = None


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
