"""The main loop: tell what has happened, put one question, read one line."""

from turntale._client.typed_line import is_command
from turntale._client.writing import forced_answer
from turntale._terminal import commands, lines
from turntale._terminal.agenda import AMENDING, PAUSE, keyboard_handoff, next_question
from turntale._terminal.asking import completions, draw_inferred
from turntale._terminal.dialog import STALE, Dialog
from turntale._terminal.drawing.page import WARNING
from turntale._terminal.drawing.status import named
from turntale._terminal.game import Leaving, Showing, TerminalGame
from turntale._terminal.keyboard import LinePrompt
from turntale._terminal.showing import show, welcome
from turntale.sessions import Refused, TurntaleError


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
        terminal.round.finish()
        _show_unsent(terminal)


def _show_unsent(terminal: TerminalGame) -> None:
    if (line := terminal.keyboard.half_typed) and not terminal.keyboard.begun_at.secret:
        terminal.page.line(line, lead=("Not sent: ", WARNING))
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
        if terminal.early_prose:
            lines.use_early_prose(terminal, question)
        elif is_idle and _is_forced(terminal, question):
            terminal.bots.held = True  # If the rules refuse it, a person has to see to that.
            question.values[question.prompt.key] = forced_answer(question.prompt)
            draw_inferred(terminal.page, question, [question.prompt.key])
            question.finish()
        elif is_idle and terminal.bots.are_due():
            terminal.bots.move(terminal.status)
        elif (line := _read(terminal, step or question)) is not None:
            lines.take(terminal, step or question, line.strip())
    except TurntaleError as error:
        scrolled = terminal.page.written != terminal.read_at
        terminal.page.warn(error.message)
        if error.code == STALE:  # The question is drawn again, with the words that it has kept.
            terminal.shown = None
        elif not scrolled:  # The question is still in sight.
            terminal.read_at = terminal.page.written


def _is_forced(terminal: TerminalGame, question: Dialog) -> bool:
    """The table waits for one question, with one answer. After an undo it is asked all the same."""
    is_alone = [each.id for each in terminal.status.prompts] == [question.prompt.id]
    is_open = is_alone and not (question.secret or terminal.bots.held)
    return is_open and forced_answer(question.prompt) is not None


def _read(terminal: TerminalGame, question: Dialog) -> str | None:
    page = terminal.page
    show(terminal, question, scrolled=page.written != terminal.read_at)
    if question.prompt.key == PAUSE and not terminal.keyboard.attended:
        question.send(None)
        return None
    name, style = named(terminal.status, question.seat) if question.seat else ("", "")
    kept = question.kept if question.asked.is_written and isinstance(question.kept, str) else ""
    is_editing = question.prompt.key == AMENDING or bool(terminal.recalled)
    kept, terminal.recalled = terminal.recalled or kept, ""
    line_prompt = LinePrompt(
        name,
        style,
        secret=question.secret,
        unseen=question.sealed,
        answers=completions(question),
        commands=commands.completions(terminal),
        showing=Showing(question, question.asked, terminal.status.move),
        prose=question.asked.is_written,
        due=question.prompt.due or terminal.due,
        editing=is_editing,
        recalled="/" * is_command(kept) + kept,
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
