"""Commands that steer the question in hand."""

from turntale import Option
from turntale._client.basics import brief
from turntale._terminal.agenda import WHO_IS_NEXT, next_question
from turntale._terminal.dialog import menu
from turntale._terminal.drawing.options import draw_each, places_holding
from turntale._terminal.game import Leaving, TerminalGame
from turntale._terminal.open_questions import described
from turntale.sessions import Refused, requests


def look(terminal: TerminalGame, _: str) -> None:
    terminal.shown = None


def aloud(terminal: TerminalGame, note: str) -> None:
    next_question(terminal).aloud(note)


def find(terminal: TerminalGame, words: str) -> None:
    options = next_question(terminal).asked.options
    if not (places := places_holding(options, words)):
        raise Refused(f"No option here holds {brief(words)}.", "invalid_value")
    draw_each(terminal.page, options, places, 2)


def more(terminal: TerminalGame, _: str) -> None:
    next_question(terminal).asks_all = True


def skip(terminal: TerminalGame, _: str) -> None:
    next_question(terminal).skip()


def done(terminal: TerminalGame, _: str) -> None:
    next_question(terminal).finish()


def back(terminal: TerminalGame, _: str) -> None:
    if next_question(terminal).back():
        return
    if terminal.pending_dialog:
        terminal.pending_dialog = None
    elif terminal.questions.chosen:
        terminal.questions.chosen = None
    else:
        raise Refused("There is no step to go back to. /undo takes back a move.", "invalid_value")


def cancel(terminal: TerminalGame, _: str) -> None:
    next_question(terminal).clear()
    terminal.pending_dialog = terminal.questions.chosen = terminal.peeking = terminal.shown = None


def auto(terminal: TerminalGame, _: str) -> None:
    question = next_question(terminal)
    if question.prompt.key == WHO_IS_NEXT and terminal.questions.awaited:
        question = terminal.questions.awaited[0]
    elif question.prompt.key == WHO_IS_NEXT and terminal.bots.awaited(terminal.status):
        terminal.bots.move(terminal.status)
        return
    if question not in terminal.questions.all:
        raise Refused("The stand-in answers only the game's own questions.", "invalid_value")
    seat, id_ = question.prompt.seat, question.prompt.id
    answer = requests.Answer(as_=seat, auto=True, prompt=id_, expect=terminal.seen.move)
    terminal.send_answer(answer, question.prompt)
    question.skipped_unsent, question.sent = question.begun, True


def turn_to(terminal: TerminalGame, who: str) -> None:
    questions = terminal.questions
    seat = terminal.check_here(terminal.session.seat(who)) if who else None
    open_ = {each.id: each for each in questions.offers if each.seat in terminal.here}
    offers = {id_: each for id_, each in open_.items() if seat in (None, each.seat)}

    def take(id_: str) -> None:
        terminal.pending_dialog, questions.chosen = None, questions.question(offers[id_])

    if not offers:
        name = terminal.name(seat) if seat else "anyone here"
        message = f"Nothing is asked of {name} now, but /say and /actions are always open."
        raise Refused(message, "wrong_seat")
    if len(offers) == 1:
        take(*offers)
    else:
        options = (Option(id_, described(terminal.status, each)) for id_, each in offers.items())
        terminal.ask(menu("Which question?", options), take)


def leave(terminal: TerminalGame, _: str) -> None:
    raise Leaving
