"""What a seat can do out of turn: talk, take an action, make a ruling."""

from functools import partial

from msgspec.structs import replace

from turntale import Option
from turntale._client.basics import at_colon, find, first_word, unknown
from turntale._client.typed_line import TypedLine
from turntale._client.writing import forced_answer
from turntale._terminal.agenda import next_question
from turntale._terminal.commands.verbs import read
from turntale._terminal.dialog import menu, words
from turntale._terminal.game import TerminalGame
from turntale.sessions import ActionInfo, PromptInfo, Refused, requests


def addressed(terminal: TerminalGame, line: TypedLine) -> TypedLine:
    """Read `/say Ana: some words` as `Ana: /say some words`."""
    name, words = at_colon(line.words) or ("", "")
    seat = None if line.seat else terminal.seat_named(name)
    return replace(line, seat=seat, words=words) if seat else line


def say(terminal: TerminalGame, line: TypedLine) -> None:
    """Narrate or talk, as whoever is being asked unless someone is named."""
    line = line if line.command == "voice" else addressed(terminal, line)
    request = read(terminal, line, "anyone")  # A slip is refused before anyone is asked who speaks.

    def speak(seat: str) -> None:
        title = "What do you say?" if request.ooc else "What happens?"
        _send(terminal, replace(request, as_=seat), title)

    terminal.with_seat(line.seat or next_question(terminal).seat, "Who is speaking?", speak)


def whisper(terminal: TerminalGame, line: TypedLine) -> None:
    """Without its text, that is asked for where others at the keyboard cannot see it."""

    def speak(seat: str) -> None:
        whole = line if at_colon(line.words) else replace(line, words=f"{line.words}:")
        request = read(terminal, whole, seat)
        whom = " and ".join(terminal.name(terminal.session.seat(each)) for each in request.to)
        _send(terminal, request, f"What do you whisper to {whom}?")

    if not line.words:
        raise Refused("Say to whom, like this:  /whisper Bo: Do you trust her?", "malformed")
    terminal.with_seat(line.seat, "Who is whispering?", speak)


def _send(terminal: TerminalGame, request: requests.Say, title: str) -> None:
    """If it has no text, ask for that under `title`."""

    def send(text: str) -> None:
        terminal.note_made(terminal.session.make(replace(request, text=text)))

    if request.text:
        send(request.text)
    else:
        terminal.ask(words(title), send, request.as_, private=bool(request.to))


def act(terminal: TerminalGame, line: TypedLine) -> None:
    """Its words may name a player, an action, or as `Ana: describe`, both."""
    seat, ruling = terminal.seat_named(line.words), line.command == "rulings"
    line = replace(line, seat=seat, words="") if seat else addressed(terminal, line)
    title = "Who makes the ruling?" if ruling else "Who takes an action?"
    terminal.with_seat(line.seat, title, partial(_offer, terminal, line.words, ruling))


def act_at_once(terminal: TerminalGame, line: TypedLine) -> None:
    """Take an action that was typed as a command. It is by whoever is being asked, unless named."""
    line = addressed(terminal, line)
    id_, value = str(line.command), line.words
    asked = terminal.viewer or next_question(terminal).seat
    able = [each for each in terminal.here if id_ in _open_to(terminal, each)]
    # An action that is only for the others, such as a question to the speaker, asks whose it is.
    seat = line.seat or (asked if asked in able or not able else None)

    def go_on(seat: str) -> None:
        if (action := _open_to(terminal, seat).get(id_)) is None:
            message = f"/{id_} is not open to {terminal.name(seat)} just now."
            raise Refused(message, "not_available")
        if terminal.pending_dialog and not terminal.pending_dialog.begun:
            terminal.pending_dialog = None
        _begin(terminal, seat, action, value or _only_answer(_prompt_of(action)))

    terminal.with_seat(seat, "Who does that?", go_on)


def _offer(terminal: TerminalGame, name: str, ruling: bool, seat: str) -> None:
    open_ = _open_to(terminal, seat)
    listed = {id_: action for id_, action in open_.items() if action.ruling == ruling}
    # What is on offer to a seat can itself give its secrets away.
    has_secrets = bool(terminal.private_screen.own_blocks(seat))
    private = has_secrets or any(_prompt_of(each).secret for each in listed.values())
    kind = "ruling" if ruling else "action"
    if name:
        titles = {id_: [action.title] for id_, action in open_.items()}
        first, value = first_word(name)
        if value and not find(name, titles, partly=True) and (found := find(first, titles)):
            _begin(terminal, seat, open_[found], value)
        elif found := find(name, titles, partly=not name.isdecimal()):
            _begin(terminal, seat, open_[found])
        else:
            raise unknown(kind, name, () if private and terminal.shared else listed)
    elif listed:
        options = [Option(id_, each.title, group=each.group or "") for id_, each in listed.items()]
        prompt = menu(f"Which {kind}?", options, "/back leaves this list.")
        terminal.ask(prompt, lambda id_: _begin(terminal, seat, open_[id_]), seat, private=private)
    else:
        raise Refused(f"No {kind} is open to {terminal.name(seat)} just now.", "not_available")


def _begin(terminal: TerminalGame, seat: str, action: ActionInfo, value: str = "") -> None:
    """Take an action with the value that was typed, or else ask its question."""
    prompt, is_own = _prompt_of(action), _offers_secrets(terminal, seat, action)

    def take(value: object) -> None:
        terminal.note_made(terminal.session.act(seat, action.id, value))

    if value:
        try:
            take(value)
            return
        except Refused as refusal:
            if not (is_own and refusal.code in ("invalid_value", "ambiguous")):
                raise  # Otherwise it would list the options for all to see.
    hidden = is_own or bool(prompt.secret) or terminal.private_screen.holder == seat
    terminal.ask(prompt, take, seat, private=hidden)


def _offers_secrets(terminal: TerminalGame, seat: str, action: ActionInfo) -> bool:
    """Say whether an action's options may be from a hand that others here must not see."""
    if not (terminal.shared and terminal.private_screen.own_blocks(seat)):
        return False
    players = {each.id for each in terminal.status.seats}

    def options(offer: ActionInfo | None) -> list[Option[str]]:
        fields = [_prompt_of(offer), *_prompt_of(offer).fields] if offer else []
        return [each for field in fields for each in field.options if each.id not in players]

    others = (_open_to(terminal, each).get(action.id) for each in terminal.here)
    return bool(options(action)) and any(options(each) != options(action) for each in others)


def _open_to(terminal: TerminalGame, seat: str) -> dict[str, ActionInfo]:
    return {action.id: action for action in terminal.session.status(seat).actions}


def _prompt_of(action: ActionInfo) -> PromptInfo:
    assert isinstance(action.prompt, PromptInfo)
    return action.prompt


def _only_answer(prompt: PromptInfo) -> str:
    is_button = prompt.widget == "button" and not prompt.warning
    return "yes" if is_button else str(forced_answer(prompt) or "") * (prompt.widget == "choice")
