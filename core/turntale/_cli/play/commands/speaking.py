"""What a seat can do out of turn: talk, take an action, make a ruling."""

from functools import partial

from turntale._cli.play.agenda import next_question
from turntale._cli.play.question import menu, words
from turntale._cli.play.sitting import Sitting
from turntale._rules.errors import unknown
from turntale._rules.matching import find
from turntale._rules.prompts.base import Option
from turntale.sessions import ActionInfo, PromptInfo, Refused


def addressed(sitting: Sitting, line: str) -> tuple[str | None, str]:
    """Split `Ana: some words` into Ana's seat and the words. Any other line is nobody's."""
    name, colon, rest = line.partition(":")
    seat = sitting.seat_named(name) if colon else None
    return (seat, rest.strip()) if seat else (None, line)


def say(sitting: Sitting, line: str, *, ooc: bool = False) -> None:
    seat, text = addressed(sitting, line)

    def send(seat: str, text: str) -> None:
        sitting.note_made(sitting.session.say(seat, text, ooc=ooc))

    def speak(seat: str) -> None:
        if text:
            send(seat, text)
        else:
            prompt = words("What do you say?" if ooc else "What happens?")
            sitting.ask(prompt, partial(send, seat), seat)

    sitting.with_seat(seat or next_question(sitting).seat, "Who is speaking?", speak)


def out_of_character(sitting: Sitting, line: str) -> None:
    say(sitting, line, ooc=True)


def actions(sitting: Sitting, line: str) -> None:
    _choose(sitting, line, ruling=False)


def rulings(sitting: Sitting, line: str) -> None:
    _choose(sitting, line, ruling=True)


def _choose(sitting: Sitting, line: str, *, ruling: bool) -> None:
    """`line` may name a player, an action, or as `Ana: describe`, both."""
    seat = sitting.seat_named(line)
    seat, name = (seat, "") if seat else addressed(sitting, line)
    title = "Who makes the ruling?" if ruling else "Who takes an action?"
    sitting.with_seat(seat, title, partial(_offer, sitting, name, ruling))


def _offer(sitting: Sitting, name: str, ruling: bool, seat: str) -> None:
    open_ = {action.id: action for action in sitting.session.status(seat).actions}
    listed = {id_: action for id_, action in open_.items() if action.ruling == ruling}
    # What is on offer to a seat can itself give its secrets away.
    private = bool(sitting.curtain.own_blocks(seat)) or any(map(_is_private, listed.values()))
    kind = "ruling" if ruling else "action"

    def begin(id_: str) -> None:
        prompt = open_[id_].prompt
        assert isinstance(prompt, PromptInfo)
        hidden = _is_private(open_[id_]) or sitting.curtain.holder == seat
        sitting.ask(prompt, partial(take, id_), seat, private=hidden)

    def take(id_: str, value: object) -> None:
        sitting.note_made(sitting.session.act(seat, id_, value))

    if name:
        titles = {id_: [action.title] for id_, action in open_.items()}
        if (found := find(name, titles, partly=not name.isdecimal())) is None:
            raise unknown(kind, name, () if private and sitting.shared else listed)
        begin(found)
    elif listed:
        options = [Option(id_, action.title) for id_, action in listed.items()]
        prompt = menu(f"Which {kind}?", options, "/back leaves this list.")
        sitting.ask(prompt, begin, seat, private=private)
    else:
        raise Refused(f"No {kind} is open to {sitting.name(seat)} just now.", "not_available")


def _is_private(action: ActionInfo) -> bool:
    return isinstance(action.prompt, PromptInfo) and bool(action.prompt.secret)
