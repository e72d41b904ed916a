"""The round of play: tell what has happened, put one question, read one line."""

from turntale._cli.drawing.page import WARNING
from turntale._cli.drawing.prompts import draw_moves, wanted
from turntale._cli.drawing.status import named
from turntale._cli.play import commands
from turntale._cli.play.agenda import CROSSROADS, PAUSE, curtain_step, next_question
from turntale._cli.play.asking import completions
from turntale._cli.play.commands.speaking import addressed
from turntale._cli.play.keyboard import Cue
from turntale._cli.play.question import Question
from turntale._cli.play.showing import show, welcome
from turntale._cli.play.sitting import Leaving, Sitting
from turntale.sessions import Refused, TurntaleError

_QUOTING_NOTHING = ("stale_prompt", "paused", "game_over")
_SLIPS = ("invalid_value", "ambiguous", "too_long")


def play(sitting: Sitting) -> None:
    """Play until the people leave, or their input ends."""
    try:
        welcome(sitting)
        while True:
            _round(sitting)
    except (Leaving, EOFError, KeyboardInterrupt):
        pass
    finally:
        sitting.curtain.close()
        _show_unsent(sitting)


def _show_unsent(sitting: Sitting) -> None:
    for question in filter(None, (sitting.errand, *sitting.floor.questions)):
        if question.begun and not question.secret:
            sitting.page.gap()
            sitting.page.line((f"Not sent: {question.prompt.title}", WARNING))
            sitting.draw_unsent(question)


def _round(sitting: Sitting) -> None:
    sitting.catch_up()
    question = next_question(sitting)
    step = curtain_step(sitting, question)
    try:
        if not (step or sitting.errand) and sitting.bots.are_due(sitting.status, sitting.here):
            sitting.bots.move(sitting.status)
        elif (line := _read(sitting, step or question)) is not None:
            _take(sitting, step or question, line.strip())
    except TurntaleError as error:
        scrolled = sitting.page.written != sitting.read_at
        sitting.page.warn(error.message)
        if not scrolled:  # The question is still in sight.
            sitting.read_at = sitting.page.written


def _read(sitting: Sitting, question: Question) -> str | None:
    page = sitting.page
    show(sitting, question, scrolled=page.written != sitting.read_at)
    if question.prompt.key == PAUSE and not sitting.keyboard.attended:
        return ""
    name, style = named(sitting.status, question.seat) if question.seat else ("", "")
    cue = Cue(
        name,
        style,
        secret=question.secret,
        unseen=question.sealed,
        answers=completions(question),
        commands=commands.completions(sitting),
    )
    try:
        return sitting.keyboard.read(cue, sitting.has_news)
    except KeyboardInterrupt:
        if not (question.begun and sitting.keyboard.attended) or question.warned:
            raise
        question.warned = True
        message = "This form is not sent yet. Ctrl-C again leaves the game; /cancel drops the form."
        raise Refused(message, "invalid_value") from None
    finally:
        sitting.read_at = page.written


def _take(sitting: Sitting, question: Question, line: str) -> None:
    """Treat a line as a command, as a player's words, or as the answer to `question`."""
    if line.startswith("/") and not line.startswith("//"):
        commands.run(sitting, line[1:])
        return
    seat, words = addressed(sitting, line)
    if question.prompt.key == PAUSE:
        question.send(None)
    elif seat and sitting.errand is None:
        _speak(sitting, question, sitting.check_here(seat), words)
    elif moves := [step for step in question.asked.moves if step.start == line.lower()]:
        draw_moves(sitting.page, moves, 2)
    elif line or question.takes_empty_line:
        _answer(sitting, question, line.removeprefix("/"))
    else:
        sitting.shown = None


def _speak(sitting: Sitting, current: Question, seat: str, words: str) -> None:
    """A player's words answer them if a short or a secret answer is awaited. Else they narrate."""
    awaited = [each for each in sitting.floor.awaited if each.seat == seat]
    theirs = current if current.seat == seat else awaited[0] if len(awaited) == 1 else None
    if theirs and words and (theirs.secret or theirs.prompt.kind not in ("narration", "form")):
        _answer(sitting, theirs, words)
    elif current.secret:
        raise Refused("That might be a secret, so it was not told. /say tells it.", "wrong_seat")
    elif words:
        sitting.note_made(sitting.session.say(seat, words))
    else:
        commands.run(sitting, f"as {seat}")


def _ask_whose(sitting: Sitting, crossroads: Question, words: str) -> None:
    """Keep a sentence that was typed while nobody had the floor."""
    if " " not in words or not sitting.here:
        raise Refused(f"Nobody here has the floor. {crossroads.hint}", "wrong_seat")

    def speak(seat: str) -> None:
        sitting.errand = None
        _speak(sitting, crossroads, seat, words)

    sitting.ask(sitting.who("Whose words are those?", "/back drops them."), speak)


def _answer(sitting: Sitting, question: Question, typed: str) -> None:
    try:
        question.enter(typed)
    except Refused as refusal:
        if refusal.code == "invalid_value" and commands.exists(typed) and not question.secret:
            raise Refused(f"Commands begin with a slash: /{typed}", refusal.code) from None
        if question.prompt.key == CROSSROADS and refusal.code == "invalid_value":
            _ask_whose(sitting, question, typed)
            return
        if not question.sealed or refusal.code in _QUOTING_NOTHING:
            raise
        # A refusal may quote the answer, and a near miss gives much away.
        if refusal.code in _SLIPS:
            message = f"That will not do. Type {wanted(question.asked)}."
        elif sitting.shared and question.seat:
            sitting.curtain.whisper(question.seat, refusal.message)
            message = "The rules turn that answer down."
        else:
            raise
        raise Refused(message, refusal.code) from None
