"""Commands that mend the record and look after the table."""

from collections import deque
from collections.abc import Callable
from functools import partial

from turntale._cli.drawing.page import QUIET, glimpse
from turntale._cli.play.agenda import restarting
from turntale._cli.play.commands.reading import number
from turntale._cli.play.question import menu, words, yes_or_no
from turntale._cli.play.sitting import Sitting
from turntale._cli.wording import first_word
from turntale._rules.errors import brief
from turntale._rules.matching import loose
from turntale._rules.prompts.base import Option
from turntale.sessions import PromptInfo, Refused, WordsInfo

_TEXTS_TO_OFFER = 9
_MOVE_NUMBER = "It takes a move's number, as /log shows them"


def undo(sitting: Sitting, to: str) -> None:
    move, newest = number(to, _MOVE_NUMBER), sitting.status.move
    take_back = partial(sitting.session.undo, sitting.viewer, to=move, expect=newest)
    try:
        take_back()
    except Refused as refusal:
        if refusal.code != "needs_force":
            raise
        prompt = yes_or_no("Take it back all the same?", refusal.message)
        sitting.ask(prompt, lambda sure: _forced(sitting, take_back) if sure else None)


def _forced(sitting: Sitting, take_back: Callable[..., int]) -> None:
    sitting.errand = None  # If the log has moved on, asking again would not help.
    take_back(force=True)


def redo(sitting: Sitting, to: str) -> None:
    sitting.session.redo(sitting.viewer, to=number(to, _MOVE_NUMBER), expect=sitting.status.move)


def restart(sitting: Sitting, _: str) -> None:
    sitting.errand = restarting(sitting, "What was recorded stays. /back leaves the turn as it is.")


def amend(sitting: Sitting, line: str) -> None:
    """`line` is some of the text, or its id, which the correction may follow."""

    def correct(author: str | None, text: WordsInfo, new: str) -> None:
        def by(seat: str) -> None:
            send = partial(sitting.session.amend, seat, text.id)
            if new:
                send(new)
            else:
                sitting.ask(words("What should it say?", f"It says: {text.text}"), send, seat)

        mine = author if author in sitting.here else None
        sitting.with_seat(sitting.viewer or mine, "Who is correcting it?", by)

    _pick_text(sitting, line, "Which text needs correcting?", correct)


def strike(sitting: Sitting, line: str) -> None:
    def destroy(id_: str, sure: bool) -> None:
        if sure:
            sitting.session.strike(id_)
            sitting.page.line(("This terminal's scrollback may still show it.", QUIET))

    def confirm(_: str | None, text: WordsInfo, __: str) -> None:
        title = f"Destroy “{glimpse(text.text)}” for good?"
        sitting.ask(yes_or_no(title, "This cannot be undone."), partial(destroy, text.id))

    _pick_text(sitting, line, "Which text should go?", confirm)


def _pick_text(
    sitting: Sitting, line: str, title: str, then: Callable[[str | None, WordsInfo, str], None]
) -> None:
    """Go on with a text's author, the text, and whatever followed its id in `line`."""
    first, rest = first_word(line)
    found: deque[tuple[str | None, WordsInfo]] = deque(maxlen=_TEXTS_TO_OFFER)
    for entry in sitting.session.log(sitting.viewer):
        for text in entry.words:
            if text.id == first.lower():
                then(entry.seat, text, rest)
                return
            if entry.kind != "amend" and not text.struck and loose(line) in loose(text.text):
                found.appendleft((entry.seat, text))
    if not found:
        message = f"No text holds {brief(line)}." if line else "Nothing has been written yet."
        raise Refused(message, "unknown_words")
    by_id = {text.id: (author, text) for author, text in found}
    options = [Option(text.id, glimpse(text.text, sitting.page.width - 8)) for _, text in found]
    help = "For an older one, put some of its words after the command. /back leaves this list."
    sitting.ask(menu(title, options, help), lambda id_: then(*by_id[id_], ""))


def pause(sitting: Sitting, _: str) -> None:
    sitting.session.pause()


def resume(sitting: Sitting, _: str) -> None:
    sitting.session.resume()


def line(sitting: Sitting, topic: str) -> None:
    _set_aside(sitting, sitting.session.line, topic, "What should be left out of the story?")


def veil(sitting: Sitting, topic: str) -> None:
    _set_aside(sitting, sitting.session.veil, topic, "What should stay off screen?")


def _set_aside(sitting: Sitting, draw: Callable[[str], int], topic: str, title: str) -> None:
    if topic:
        draw(topic)
    else:
        sitting.ask(words(title, "Nobody is named as having asked."), draw)


def handover(sitting: Sitting, line: str) -> None:
    def give(seat: str, player: str) -> None:
        sitting.session.handover(seat, player)
        sitting.bots.seats.discard(seat)

    def to_whom(seat: str) -> None:
        sitting.ask(words(f"Who takes over from {sitting.name(seat)}?"), partial(give, seat))

    who, player = first_word(line)
    if seat := sitting.seat_named(line):
        to_whom(seat)
    elif who:
        give(sitting.session.seat(who), player)
    else:
        sitting.ask(_seat_menu(sitting, "Whose seat changes hands?"), to_whom)


def bot(sitting: Sitting, who: str) -> None:
    def switch(seat: str) -> None:
        if seat in sitting.bots.seats:
            sitting.take_back(seat)
            sitting.page.line(f"The seat of {sitting.name(seat)} is played at this keyboard now.")
        else:
            sitting.bots.seats.add(seat)
            sitting.page.line(f"The stand-in plays for {sitting.name(seat)} now.")

    if who:
        switch(sitting.session.seat(who))
    else:
        sitting.ask(_seat_menu(sitting, "Which seat goes to or from the stand-in?"), switch)


def _seat_menu(sitting: Sitting, title: str) -> PromptInfo:
    return menu(title, (Option(seat.id, seat.player, seat.title) for seat in sitting.status.seats))
