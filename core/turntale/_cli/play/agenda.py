"""Deciding what to ask next."""

from collections.abc import Callable
from functools import partial

from turntale._cli.play import keeping
from turntale._cli.play.floor import described
from turntale._cli.play.question import Question, menu
from turntale._cli.play.sitting import Sitting
from turntale._rules.prompts.base import Option
from turntale.sessions import PromptInfo, Refused

PAUSE, CROSSROADS = "play.pause", "play.crossroads"
"""The keys of play's own questions that are shown in a way of their own."""


def curtain_step(sitting: Sitting, question: Question) -> Question | None:
    """Return the passing of the keyboard that has to come before `question`, if any does."""
    curtain = sitting.curtain
    wanted_by = question.seat if question.private else None
    if curtain.holder:
        if wanted_by == curtain.holder and not sitting.peeking:
            return None
        return _pause("Press Enter to hide this again.", lambda _: curtain.close(), curtain.holder)
    if not sitting.shared:
        return None
    # Whoever has to answer looks last, so that the keyboard need not go round twice.
    in_order = sorted(sitting.here, key=lambda seat: seat == question.seat)
    seat = sitting.peeking or curtain.owed(in_order, sitting.status.move) or wanted_by
    if seat is None:
        return None
    name = sitting.name(seat)
    title = f"Pass the keyboard to {name}. Everyone else, look away."
    return _pause(title, lambda _: _look(sitting, seat), seat, f"{name}, press Enter when ready.")


def next_question(sitting: Sitting) -> Question:
    """Return the errand in hand, or else what the table needs."""
    status = sitting.status
    if sitting.errand and not sitting.errand.sent:
        return sitting.errand
    sitting.errand = None
    if status.problem and status.problem.code == "read_only":
        hint = "You can still read it with /story and /log, and keep it with /save."
        return _notice(status.problem.message, hint)
    if status.paused:
        hint = "/resume goes on when all are ready. /line and /veil set a topic aside."
        return _notice("Play is paused, and no one has to say why.", hint)
    if status.problem and status.problem.code == "rules_changed":
        return restarting(sitting, status.problem.message)
    if status.over:
        return keeping.offer(sitting)
    return sitting.floor.current() or _crossroads(sitting)


def restarting(sitting: Sitting, why: str) -> Question:
    ways = [Option("restart", "Restart the turn"), Option("skip", "Skip the turn")]
    restart = partial(sitting.session.restart, sitting.viewer)
    return Question(
        menu("How shall play go on?", ways, why), lambda way: restart(skip=way == "skip")
    )


def take_up(sitting: Sitting, place: object) -> None:
    """Give the floor to the offer at this place in the list, counted from 1."""
    offers = {str(number): offer for number, offer in enumerate(sitting.floor.offers, 1)}
    if (offer := offers.get(str(place))) is None:
        message = f"There is no /{place} just now. /look shows what is open."
        raise Refused(message, "invalid_value")
    sitting.errand = None
    if question := sitting.floor.question(offer):
        sitting.floor.chosen = question
    else:
        sitting.session.auto(offer.seat, prompt=offer.id)


def _crossroads(sitting: Sitting) -> Question:
    """Ask who goes next; or if no one here is awaited, say who is, and what can be done."""
    status, floor, bots = sitting.status, sitting.floor, sitting.bots
    options = [
        Option(str(place), described(status, offer, bots.seats))
        for place, offer in enumerate(floor.offers, 1)
        if floor.awaited or offer.aside
    ]
    awaited = dict.fromkeys(sitting.name(each.seat) for each in status.prompts if not each.aside)
    title, hint = f"Waiting for {', '.join(awaited)}.", "Their moves will show here."
    if floor.awaited:
        title, hint = "Who goes next?", "Type a number or a name."
        if all(question.prompt.kind == "text" for question in floor.awaited):
            example = sitting.name(floor.awaited[0].prompt.seat)
            hint = f"Type a number, or answer at once, like this:  {example}: your answer"
    elif bots.awaited(status):
        hint = "Enter lets the stand-in go on."
    prompt = PromptInfo(key=CROSSROADS, kind="choice", title=title, options=options)
    prompt.optional = not floor.awaited and bool(bots.awaited(status))
    hint += " Or type a number." * bool(options and not floor.awaited)
    return Question(prompt, partial(_go_on, sitting), hint=hint)


def _go_on(sitting: Sitting, place: object) -> None:
    if place is None:
        sitting.bots.move(sitting.status)
    else:
        take_up(sitting, place)


def _look(sitting: Sitting, seat: str) -> None:
    sitting.peeking = None
    sitting.curtain.open(seat)


def _pause(title: str, then: Callable[[object], object], seat: str, hint: str = "") -> Question:
    """A step that any line takes. It is read unseen, in case a secret is typed too soon."""
    prompt = PromptInfo(key=PAUSE, title=title, secret="sealed", optional=True)
    return Question(prompt, then, seat, hint=hint)


def _notice(title: str, hint: str) -> Question:
    """Something to read, which only commands can follow."""

    def refuse(_: object) -> None:
        raise Refused(
            f"{title} Nothing is asked here now; /help lists what you can do.", "wrong_seat"
        )

    return Question(PromptInfo(key="notice", title=title), refuse, hint=hint)
