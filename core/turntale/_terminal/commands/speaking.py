"""What a seat can do out of turn: talk, take an action, make a ruling."""

from functools import partial

from msgspec.structs import replace

from turntale import Option
from turntale._rules.errors import unknown
from turntale._rules.matching import find
from turntale._terminal.agenda import next_question
from turntale._terminal.dialog import menu, words
from turntale._terminal.game import TerminalGame
from turntale._terminal.slash import COLON, first_word, request_of
from turntale.sessions import ActionInfo, PromptInfo, Refused, requests


def addressed(terminal: TerminalGame, line: str) -> tuple[str | None, str]:
    """Split `Ana: some words` into Ana's seat and the words. Any other line is nobody's."""
    name, *rest = COLON.split(line, maxsplit=1)
    seat = terminal.seat_named(name) if rest else None
    return (seat, rest[0].strip()) if seat else (None, line)


def say(terminal: TerminalGame, line: str, *, ooc: bool = False) -> None:
    seat, text = addressed(terminal, line)

    def send(seat: str, text: str) -> None:
        terminal.note_made(terminal.session.say(seat, text, ooc=ooc))

    def speak(seat: str) -> None:
        if text:
            send(seat, text)
        else:
            prompt = words("What do you say?" if ooc else "What happens?")
            terminal.ask(prompt, partial(send, seat), seat)

    terminal.with_seat(seat or next_question(terminal).seat, "Who is speaking?", speak)


def whisper(terminal: TerminalGame, line: str) -> None:
    """Without its text, that is asked for where others at the keyboard cannot see it."""

    def speak(seat: str) -> None:
        request = request_of("whisper", line if COLON.search(line) else f"{line}:", seat)
        assert isinstance(request, requests.Say)

        def send(text: str) -> None:
            terminal.note_made(terminal.session.make(replace(request, text=text)))

        if request.text:
            send(request.text)
        else:
            whom = " and ".join(terminal.name(terminal.session.seat(each)) for each in request.to)
            terminal.ask(words(f"What do you whisper to {whom}?"), send, seat, private=True)

    if not line:
        raise Refused("Say to whom, like this:  /whisper Bo: Do you trust her?", "malformed")
    terminal.with_seat(None, "Who is whispering?", speak)


def voice(terminal: TerminalGame, line: str) -> None:
    def speak(seat: str) -> None:
        terminal.note_made(terminal.session.make(request_of("voice", line, seat)))

    request_of("voice", line, "anyone")  # A slip is refused before anyone is asked who speaks.
    terminal.with_seat(next_question(terminal).seat, "Who gives the voice?", speak)


def act(terminal: TerminalGame, line: str, *, ruling: bool = False) -> None:
    """`line` may name a player, an action, or as `Ana: describe`, both."""
    seat = terminal.seat_named(line)
    seat, name = (seat, "") if seat else addressed(terminal, line)
    title = "Who makes the ruling?" if ruling else "Who takes an action?"
    terminal.with_seat(seat, title, partial(_offer, terminal, name, ruling))


def _offer(terminal: TerminalGame, name: str, ruling: bool, seat: str) -> None:
    open_ = {action.id: action for action in terminal.session.status(seat).actions}
    listed = {id_: action for id_, action in open_.items() if action.ruling == ruling}
    # What is on offer to a seat can itself give its secrets away.
    has_secrets = bool(terminal.private_screen.own_blocks(seat))
    private = has_secrets or any(map(_is_private, listed.values()))
    kind = "ruling" if ruling else "action"

    def begin(id_: str) -> None:
        prompt = open_[id_].prompt
        assert isinstance(prompt, PromptInfo)
        hidden = _is_private(open_[id_]) or terminal.private_screen.holder == seat
        terminal.ask(prompt, partial(take, id_), seat, private=hidden)

    def take(id_: str, value: object) -> None:
        terminal.note_made(terminal.session.act(seat, id_, value))

    if name:
        titles = {id_: [action.title] for id_, action in open_.items()}
        first, value = first_word(name)
        if value and not find(name, titles, partly=True) and (found := find(first, titles)):
            take(found, value)
            return
        if (found := find(name, titles, partly=not name.isdecimal())) is None:
            raise unknown(kind, name, () if private and terminal.shared else listed)
        begin(found)
    elif listed:
        options = [Option(id_, action.title) for id_, action in listed.items()]
        prompt = menu(f"Which {kind}?", options, "/back leaves this list.")
        terminal.ask(prompt, begin, seat, private=private)
    else:
        raise Refused(f"No {kind} is open to {terminal.name(seat)} just now.", "not_available")


def _is_private(action: ActionInfo) -> bool:
    return isinstance(action.prompt, PromptInfo) and bool(action.prompt.secret)
