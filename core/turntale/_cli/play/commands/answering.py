"""Commands that steer the question in hand."""

from turntale._cli.play.agenda import CROSSROADS, next_question
from turntale._cli.play.floor import described
from turntale._cli.play.question import menu
from turntale._cli.play.sitting import Leaving, Sitting
from turntale._rules.prompts.base import Option
from turntale.sessions import Refused


def look(sitting: Sitting, _: str) -> None:
    sitting.shown = None


def aloud(sitting: Sitting, _: str) -> None:
    next_question(sitting).aloud()


def skip(sitting: Sitting, _: str) -> None:
    next_question(sitting).skip()


def done(sitting: Sitting, _: str) -> None:
    next_question(sitting).finish()


def back(sitting: Sitting, _: str) -> None:
    question = next_question(sitting)
    if question.place:
        question.place -= 1
    elif sitting.errand:
        sitting.errand = None
    elif sitting.floor.chosen:
        sitting.floor.chosen = None
    else:
        raise Refused("There is no step to go back to. /undo takes back a move.", "invalid_value")


def cancel(sitting: Sitting, _: str) -> None:
    question = next_question(sitting)
    question.values.clear()
    question.place = 0
    sitting.errand = sitting.floor.chosen = sitting.peeking = sitting.shown = None


def auto(sitting: Sitting, _: str) -> None:
    question = next_question(sitting)
    if question.prompt.key == CROSSROADS and sitting.floor.awaited:
        question = sitting.floor.awaited[0]
    elif question.prompt.key == CROSSROADS and sitting.bots.awaited(sitting.status):
        sitting.bots.move(sitting.status)
        return
    if question not in sitting.floor.questions:
        raise Refused("The stand-in answers only the game's own questions.", "invalid_value")
    sitting.session.auto(question.prompt.seat, prompt=question.prompt.id)
    question.sent = True


def give_floor(sitting: Sitting, who: str) -> None:
    floor = sitting.floor
    seat = sitting.check_here(sitting.session.seat(who)) if who else None
    open_ = {each.id: each for each in floor.offers if each.seat in sitting.here}
    offers = {id_: each for id_, each in open_.items() if seat in (None, each.seat)}

    def take(id_: str) -> None:
        sitting.errand, floor.chosen = None, floor.question(offers[id_])

    if not offers:
        name = sitting.name(seat) if seat else "anyone here"
        message = f"Nothing is asked of {name} now, but /say and /actions are always open."
        raise Refused(message, "wrong_seat")
    if len(offers) == 1:
        take(*offers)
    else:
        options = (Option(id_, described(sitting.status, each)) for id_, each in offers.items())
        sitting.ask(menu("Which question?", options), take)


def leave(sitting: Sitting, _: str) -> None:
    raise Leaving
