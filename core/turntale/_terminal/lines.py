"""What a typed line is: a command, a player's or a character's words, or an answer."""

import re
from functools import partial

from msgspec.structs import replace

from turntale._client.basics import loose
from turntale._client.prompts import whole
from turntale._client.typed_line import (
    TypedLine,
    check_not_a_command,
    commands_of,
    is_answer,
    is_command,
    minor_character,
    read_line,
    unescaped,
)
from turntale._terminal import commands, interruptions
from turntale._terminal.agenda import PAUSE, WHO_IS_NEXT, take_up
from turntale._terminal.asking import draw_inferred
from turntale._terminal.commands.answering import turn_to
from turntale._terminal.dialog import Dialog
from turntale._terminal.drawing.prompts import draw_moves
from turntale._terminal.game import TerminalGame
from turntale._terminal.paths import names_a_picture
from turntale._terminal.typed import is_sentence, is_short_answer
from turntale.sessions import Refused

_SLASHED = re.compile(r"(?<!/)/(\w+)")
_QUOTING_NOTHING = ("stale_prompt", "paused", "game_over", "not_confirmed")
_SLIPS = ("invalid_value", "ambiguous", "too_long")
_MIGHT_BE_SECRET = "That might be a secret, so it was not told. /say tells it."


def take(terminal: TerminalGame, question: Dialog, text: str) -> None:
    text = _command_after_prefill(terminal, text) or text
    begun, line = terminal.seen, _read(terminal, question, text)
    terminal.questions.note_seen(begun.move)
    has_changed = not interruptions.is_same(begun, question)
    if line.command is not None:
        _command(terminal, line, has_changed)
    elif has_changed and text:
        seat, words = (None, text) if line.voice else (line.seat, line.words)
        interruptions.set_aside(terminal, begun, question, seat, words)
    elif question.prompt.key == PAUSE:
        question.send(None)
    elif line.is_minor and line.words and not question.secret:
        _narrate(terminal, line.seat, line.words, line.voice)
    elif line.seat and line.voice:
        _speak_in_character(terminal, question, terminal.check_here(line.seat), line)
    elif text and not line.seat and begun.field != question.asked:
        _answer(terminal, question, interruptions.as_meant(begun.field, question.asked, text))
    elif _is_prose_at_a_button(terminal, question, line.words):
        _narrate(terminal, line.seat or question.seat, line.words)
    elif line.seat and terminal.pending_dialog is None:
        _speak(terminal, question, terminal.check_here(line.seat), line.words)
    elif moves := [step for step in question.asked.moves if step.start == loose(text)]:
        draw_moves(terminal.page, moves, 2)
    elif text or question.takes_empty_line:
        _answer(terminal, question, unescaped(text))
    else:
        terminal.shown = None


def _command_after_prefill(terminal: TerminalGame, text: str) -> str | None:
    """Find a command that was typed at the end of words that the line already held."""
    prompt = terminal.keyboard.begun_at
    if not prompt.recalled or is_command(text):
        return None
    added = text.removeprefix(prompt.recalled).strip()
    if added != text and read_line(added, terminal.status.seats).command is not None:
        return added
    # Once the words have been edited, only a command's whole name is told from "and/or".
    for found in _SLASHED.finditer(text) if prompt.editing else ():
        before = text[: found.start()]
        is_apart = prompt.recalled.startswith(before) or not before[-1].isalnum()
        is_known = commands.exists(found[1]) or found[1] in commands_of(terminal.session)
        if is_apart and is_known and found[0] not in prompt.recalled:
            return text[found.start() :]
    return None


def _read(terminal: TerminalGame, question: Dialog, text: str) -> TypedLine:
    """Most lines with a colon are only prose, and here those are nobody's."""
    if question.asked.widget == "picture" and names_a_picture(text):  # A path may begin with /.
        return TypedLine(words=text)
    # A name or a trait that is being asked for may well begin with a character's name.
    is_asking = terminal.pending_dialog or question.asked.takes == "words"
    line, seats = read_line(text), terminal.status.seats
    if line.command is None and is_asking:
        seats = [replace(seat, characters=[], voices=[]) for seat in seats]
    line = read_line(text, seats)
    if line.is_minor and line.seat not in terminal.here:
        line.seat = terminal.alone
    if line.prompt or (line.name and not (line.seat or line.is_minor)):
        hint = "Only a player's or a character's name can go before one."
        check_not_a_command(line, terminal.session, hint)
    elif not (line.voice and is_asking and line.command is None):
        return line
    return TypedLine(words=text)


def use_early_prose(terminal: TerminalGame, question: Dialog) -> None:
    """Give what was written at a menu to the question that follows, or else to the story."""
    assert terminal.early_prose is not None
    (seat, prose), terminal.early_prose = terminal.early_prose, None
    is_theirs = question.seat == seat and question in terminal.questions.awaited
    if is_theirs and question.asked.takes == "narration" and not question.prompt.warning:
        _answer(terminal, question, prose)
    elif is_theirs and question.prompt.takes == "words":
        question.values[question.prompt.key] = prose
    else:
        terminal.say(seat, prose)


def _command(terminal: TerminalGame, line: TypedLine, has_changed: bool) -> None:
    """`/2` turns to an offer, and any words after it begin the answer."""
    if not (name := str(line.command)).isdecimal():
        commands.run(terminal, line, has_changed=has_changed)
    elif line.seat:
        raise Refused(f"/{name} is already someone's. Type it with no name.", "malformed")
    elif has_changed:
        raise Refused(f"The list changed while you typed /{name}. Look again.", "stale_prompt")
    elif (question := take_up(terminal, whole(name))) and line.words and not question.secret:
        question.is_meant = not question.prompt.aside
        _answer(terminal, question, line.words)


def _speak_in_character(
    terminal: TerminalGame, current: Dialog, seat: str, line: TypedLine
) -> None:
    if not line.words or is_answer(terminal.status, seat, line.words):
        _speak(terminal, current, seat, line.words)
    elif current.secret:
        raise Refused(_MIGHT_BE_SECRET, "wrong_seat")
    else:
        terminal.say(seat, line.words, voice=line.voice)


def _is_prose_at_a_button(terminal: TerminalGame, question: Dialog, words: str) -> bool:
    is_button = question.prompt.widget == "button" and question in terminal.questions.awaited
    return is_button and not question.secret and is_sentence(question.prompt, words)


def _narrate(
    terminal: TerminalGame, seat: str | None, words: str, voice: str | None = None
) -> None:
    say = partial(terminal.say, text=words, voice=voice)
    terminal.with_seat(seat, "Whose words are those?", say)


def _speak(terminal: TerminalGame, current: Dialog, seat: str, words: str) -> None:
    """A player's words answer them if a short or a secret answer is awaited, or if the table is
    asking who will write next. Else they narrate."""
    awaited = [each for each in terminal.questions.awaited if each.seat == seat]
    theirs = current if current.seat == seat else awaited[0] if len(awaited) == 1 else None
    if theirs and words and not theirs.confirming:
        volunteers = current.prompt.key == WHO_IS_NEXT and not theirs.prompt.meanwhile
        volunteers = volunteers and theirs.asked.is_written
        if volunteers:
            terminal.questions.chosen = theirs
        is_short = theirs.prompt.is_short
        if theirs.prompt.widget == "button":
            is_short = is_short_answer(theirs.prompt, words)
        if volunteers or theirs.secret or is_short:
            _answer(terminal, theirs, words)
            return
    if current.secret:
        raise Refused(_MIGHT_BE_SECRET, "wrong_seat")
    if words:
        terminal.say(seat, words)
    else:
        turn_to(terminal, seat)


def _ask_whose(terminal: TerminalGame, who_is_next: Dialog, words: str) -> None:
    """Keep a sentence that was typed while no one here in particular was being asked."""

    def speak(seat: str) -> None:
        terminal.pending_dialog = None
        if voiced := minor_character(words):
            terminal.say(seat, voiced[2], voice=voiced[1])
        else:
            _speak(terminal, who_is_next, seat, words)

    if who_is_next.prompt.meanwhile and terminal.alone and not words.isdecimal():
        speak(terminal.alone)
    elif " " in words and terminal.here:
        terminal.ask(terminal.who("Whose words are those?", "/back drops them."), speak)
    else:
        raise Refused(f"Nobody here is being asked. {who_is_next.hint}", "wrong_seat")


def _answer(terminal: TerminalGame, question: Dialog, typed: str) -> None:
    inferred, was_declared = set(question.inferred), question.as_declared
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
        raise Refused(_without_the_answer(terminal, question, refusal), refusal.code) from None
    draw_inferred(terminal.page, question, question.inferred - inferred)
    if question.as_declared and not was_declared:
        draw_inferred(terminal.page, question, [question.fields[0].key])
    if question.sent and question.early_prose and question.seat:
        terminal.early_prose, question.early_prose = (question.seat, question.early_prose), ""


def _without_the_answer(terminal: TerminalGame, sealed: Dialog, refusal: Refused) -> str:
    """A refusal may quote a sealed answer, and a near miss gives much away."""
    if refusal.code in _SLIPS:
        return f"That will not do. Type {sealed.asked.hint}."
    if terminal.shared and sealed.seat:
        terminal.private_screen.hold_message(sealed.seat, refusal.message)
        return "The rules turn that answer down."
    return refusal.message
