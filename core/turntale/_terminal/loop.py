"""The main loop: tell what has happened, put one question, read one line."""

from turntale._rules.matching import loose
from turntale._terminal import commands, interruptions
from turntale._terminal.agenda import PAUSE, WHO_IS_NEXT, keyboard_handoff, next_question
from turntale._terminal.asking import completions
from turntale._terminal.commands.speaking import addressed
from turntale._terminal.dialog import Dialog
from turntale._terminal.drawing.page import WARNING
from turntale._terminal.drawing.prompts import draw_moves, wanted
from turntale._terminal.drawing.status import named
from turntale._terminal.game import Leaving, Showing, TerminalGame
from turntale._terminal.keyboard import LinePrompt
from turntale._terminal.showing import show, welcome
from turntale._terminal.slash import is_command
from turntale.sessions import Refused, TurntaleError

_QUOTING_NOTHING = ("stale_prompt", "paused", "game_over", "not_confirmed")
_SLIPS = ("invalid_value", "ambiguous", "too_long")


def play(terminal: TerminalGame) -> None:
    """Play until the people leave, or their input ends."""
    try:
        welcome(terminal)
        while True:
            _round(terminal)
    except (Leaving, EOFError, KeyboardInterrupt):
        pass
    finally:
        terminal.private_screen.close()
        _show_unsent(terminal)


def _show_unsent(terminal: TerminalGame) -> None:
    for question in filter(None, (terminal.pending_dialog, *terminal.questions.all)):
        if question.begun and not question.secret:
            terminal.page.gap()
            terminal.page.line((f"Not sent: {question.prompt.title}", WARNING))
            terminal.draw_unsent(question)


def _round(terminal: TerminalGame) -> None:
    terminal.catch_up()
    question = next_question(terminal)
    step = keyboard_handoff(terminal, question)
    try:
        is_idle = not (step or terminal.pending_dialog)
        if is_idle and terminal.bots.are_due(terminal.status, terminal.here):
            terminal.bots.move(terminal.status)
        elif (line := _read(terminal, step or question)) is not None:
            _take(terminal, step or question, line.strip())
    except TurntaleError as error:
        scrolled = terminal.page.written != terminal.read_at
        terminal.page.warn(error.message)
        if not scrolled:  # The question is still in sight.
            terminal.read_at = terminal.page.written


def _read(terminal: TerminalGame, question: Dialog) -> str | None:
    page = terminal.page
    show(terminal, question, scrolled=page.written != terminal.read_at)
    if question.prompt.key == PAUSE and not terminal.keyboard.attended:
        question.send(None)
        return None
    name, style = named(terminal.status, question.seat) if question.seat else ("", "")
    line_prompt = LinePrompt(
        name,
        style,
        secret=question.secret,
        unseen=question.sealed,
        answers=completions(question),
        commands=commands.completions(terminal),
        showing=Showing(question, question.asked, terminal.status.move),
        prose=(is_prose := question.asked.kind in ("text", "narration")),
        recalled=question.kept if is_prose and isinstance(question.kept, str) else "",
    )
    try:
        return terminal.keyboard.read(line_prompt, terminal.has_news)
    except KeyboardInterrupt:
        if not (question.begun and terminal.keyboard.attended) or question.warned:
            raise
        question.warned = True
        message = "This form is not sent yet. Ctrl-C again leaves the game; /cancel drops the form."
        raise Refused(message, "invalid_value") from None
    finally:
        terminal.read_at = page.written


def _take(terminal: TerminalGame, question: Dialog, line: str) -> None:
    """Treat a line as a command, as a player's words, or as the answer to `question`."""
    begun = terminal.seen
    has_changed = not interruptions.is_same(begun, question)
    if is_command(line):
        commands.run(terminal, line, has_changed=has_changed)
        return
    seat, words = addressed(terminal, line)
    if has_changed and line:
        interruptions.set_aside(terminal, begun, question, seat, words)
    elif question.prompt.key == PAUSE:
        question.send(None)
    elif line and not seat and begun.field != question.asked:
        _answer(terminal, question, interruptions.as_meant(begun.field, question.asked, line))
    elif seat and terminal.pending_dialog is None:
        _speak(terminal, question, terminal.check_here(seat), words)
    elif moves := [step for step in question.asked.moves if step.start == loose(line)]:
        draw_moves(terminal.page, moves, 2)
    elif line or question.takes_empty_line:
        _answer(terminal, question, line.removeprefix("/"))
    else:
        terminal.shown = None


def _speak(terminal: TerminalGame, current: Dialog, seat: str, words: str) -> None:
    """A player's words answer them if a short or a secret answer is awaited. Else they narrate."""
    awaited = [each for each in terminal.questions.awaited if each.seat == seat]
    theirs = current if current.seat == seat else awaited[0] if len(awaited) == 1 else None
    if (
        theirs
        and words
        and not theirs.confirming
        and (theirs.secret or theirs.prompt.kind not in ("narration", "form"))
    ):
        _answer(terminal, theirs, words)
    elif current.secret:
        raise Refused("That might be a secret, so it was not told. /say tells it.", "wrong_seat")
    elif words:
        terminal.note_made(terminal.session.say(seat, words))
    else:
        commands.run(terminal, f"/as {seat}")


def _ask_whose(terminal: TerminalGame, who_is_next: Dialog, words: str) -> None:
    """Keep a sentence that was typed while nobody here was being asked."""
    if " " not in words or not terminal.here:
        raise Refused(f"Nobody here is being asked. {who_is_next.hint}", "wrong_seat")

    def speak(seat: str) -> None:
        terminal.pending_dialog = None
        _speak(terminal, who_is_next, seat, words)

    terminal.ask(terminal.who("Whose words are those?", "/back drops them."), speak)


def _answer(terminal: TerminalGame, question: Dialog, typed: str) -> None:
    try:
        question.enter(typed)
    except Refused as refusal:
        if refusal.code == "invalid_value" and commands.exists(typed) and not question.secret:
            raise Refused(f"Commands begin with a slash: /{typed}", refusal.code) from None
        if question.prompt.key == WHO_IS_NEXT and refusal.code == "invalid_value":
            _ask_whose(terminal, question, typed)
            return
        if not question.sealed or refusal.code in _QUOTING_NOTHING:
            raise
        # A refusal may quote the answer, and a near miss gives much away.
        if refusal.code in _SLIPS:
            message = f"That will not do. Type {wanted(question.asked)}."
        elif terminal.shared and question.seat:
            terminal.private_screen.hold_message(question.seat, refusal.message)
            message = "The rules turn that answer down."
        else:
            raise
        raise Refused(message, refusal.code) from None
