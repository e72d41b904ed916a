"""A line that someone else's move interrupted. It is sent only with the meaning it had before."""

import json

from turntale import Option
from turntale._client.prompts import spelt
from turntale._terminal.dialog import Dialog, menu
from turntale._terminal.drawing.page import glimpse
from turntale._terminal.game import Showing, TerminalGame
from turntale._terminal.typed import value_of
from turntale.sessions import PromptInfo, Refused


def is_same(begun: Showing, question: Dialog) -> bool:
    """A game's question outlasts a change to its options. Play's own are made anew each time."""
    is_own = not question.prompt.id and question.prompt == begun.question.prompt
    return (is_own or question is begun.question) and question.asked.key == begun.field.key


def as_meant(then: PromptInfo, now: PromptInfo, typed: str) -> str:
    """Respell a line that names options by their old places, for the list as it is now."""
    if (then.options, then.suggestions) == (now.options, now.suggestions):
        return typed
    value = value_of(then, typed)
    offered = {option.id for option in now.options}
    chosen = value if isinstance(value, list) else [value]
    if then.options and (gone := [each for each in chosen if each not in offered]):
        message = f"The list changed as you typed, and no longer has {spelt(then.options, gone)}."
        raise Refused(message, "stale_prompt")
    return json.dumps(value) if isinstance(value, list) else str(value)


def set_aside(
    terminal: TerminalGame, begun: Showing, question: Dialog, seat: str | None, words: str
) -> None:
    """Ask what is to become of words whose question has gone."""
    closed = "That was begun before the question changed, so it has not been sent."
    is_waiting = begun.question in terminal.questions.all and not seat
    if is_waiting and begun.field.is_written:  # As when play is paused.
        begun.question.values[begun.field.key] = words
        raise Refused(f"Your words are kept for “{begun.field.title}”.", "stale_prompt")
    if begun.question.prompt.unseen:  # Any other use of the words would show who was asked.
        raise Refused("That question has closed, so your answer was not sent.", "stale_prompt")
    seat = seat or begun.question.seat or terminal.alone
    is_prose = begun.field.is_written or " " in words
    if not (is_prose and seat in terminal.here):
        raise Refused(closed, "stale_prompt")
    ways = [Option("say", "Add it to the story"), Option("ooc", "Say it out of character")]
    if question.seat == seat and question.asked.is_written:
        ways.append(Option("answer", f"Use it for “{question.asked.title}”"))

    def use(way: str) -> None:
        if way == "answer":
            question.enter(words)
        elif way != "drop":
            terminal.say(seat or "", words, ooc=way == "ooc")

    is_secret = begun.question.secret or question.secret
    title = f"What shall become of {'the hidden line' if is_secret else f'“{glimpse(words)}”'}?"
    closed += " In the story or out of it, everyone would read it as yours." * is_secret
    terminal.ask(menu(title, [*ways, Option("drop", "Drop it")], closed), use, seat)
