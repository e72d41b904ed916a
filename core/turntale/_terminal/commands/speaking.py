"""What a seat can do out of turn: talk, take an action, make a ruling."""

from functools import partial

from msgspec.structs import replace

from turntale import Option
from turntale._client.basics import at_colon, find, first_word, unknown
from turntale._client.typed_line import TypedLine
from turntale._client.writing import forced_answer
from turntale._terminal.agenda import next_question
from turntale._terminal.commands.verbs import read
from turntale._terminal.dialog import STALE, menu, words
from turntale._terminal.game import TerminalGame
from turntale._terminal.paths import picture_in
from turntale._terminal.sending import ask_and_send, discreetly, send
from turntale.sessions import ActionInfo, PromptInfo, Refused, requests

_ON_YOUR_OWN = "Everyone can see this screen. Type /secrets, and try that on your own."
_LISTING_OPTIONS = ("invalid_value", "ambiguous")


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


def show_picture(terminal: TerminalGame, line: TypedLine) -> None:
    """Show one to the table, or give it as a portrait. A description that it lacks is asked for."""
    line = addressed(terminal, line)
    picture, text = picture_in(line.words)
    if picture is None:
        raise Refused(f"Give a file, like this:  /{line.command} mill.jpg A mill", "malformed")

    def show(seat: str) -> None:
        request: requests.Say | requests.Portrait
        if line.command == "portrait":
            request = requests.Portrait(as_=seat, text=text, picture=picture, of=line.voice)
        else:
            request = requests.Say(as_=seat, text=text, picture=picture, voice=line.voice)
        _send(terminal, request, "What does it show?")

    terminal.with_seat(line.seat or next_question(terminal).seat, "Whose is it?", show)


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


def talk_in_channel(terminal: TerminalGame, line: TypedLine, title: str) -> None:
    if terminal.is_watched:
        raise Refused(_ON_YOUR_OWN, "wrong_seat")
    terminal.with_seat(
        None,
        "Who is speaking?",
        lambda seat: _send(terminal, read(terminal, line, seat), f"What do you say in “{title}”?"),
    )


def _send(terminal: TerminalGame, request: requests.Say | requests.Portrait, title: str) -> None:
    """If it has no text, ask for that under `title`."""

    def tell(text: str) -> None:
        terminal.make(replace(request, text=text))

    if request.text:
        tell(request.text)
    else:
        terminal.ask(words(title), tell, request.as_, private=bool(getattr(request, "to", ())))


def act(terminal: TerminalGame, line: TypedLine) -> None:
    """Its words may name a player, an action, or as `Ana: describe`, both."""
    seat, ruling = terminal.seat_named(line.words), line.command == "rulings"
    if terminal.is_watched and not ruling:
        terminal.pass_round()
        return
    line = replace(line, seat=seat, words="") if seat else addressed(terminal, line)
    title = "Who makes the ruling?" if ruling else "Who takes an action?"
    terminal.with_seat(
        line.seat, title, partial(_offer, terminal, line.words, ruling, terminal.seen.move)
    )


def act_at_once(terminal: TerminalGame, line: TypedLine) -> None:
    """Take an action that was typed as a command. It is by whoever is being asked, unless named."""
    line = addressed(terminal, line)
    id_, value, seen = str(line.command), line.words, terminal.seen.move
    asked = terminal.viewer or next_question(terminal).seat
    able = [each for each in terminal.here if id_ in _open_to(terminal, each)]
    # An action that is only for the others, such as a question to the speaker, asks whose it is.
    seat = line.seat or (asked if asked in able or not able or terminal.has_hidden_roles else None)

    def go_on(seat: str) -> None:
        offered = _open_to(terminal, seat).get(id_)
        if terminal.is_watched and (not offered or _prompt_of(offered).unseen):
            raise Refused(_ON_YOUR_OWN, "wrong_seat")
        action = _action(terminal, seat, id_)
        if terminal.pending_dialog and not terminal.pending_dialog.begun:
            terminal.pending_dialog = None
        _begin(terminal, seat, action, value or _only_answer(_prompt_of(action)), seen)

    terminal.with_seat(seat, "Who does that?", go_on)


def _offer(terminal: TerminalGame, name: str, ruling: bool, seen: int, seat: str) -> None:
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
            _begin(terminal, seat, open_[found], value, seen)
        elif found := find(name, titles, partly=not name.isdecimal()):
            _ask(terminal, seat, found)
        else:
            raise unknown(kind, name, () if private and terminal.shared else listed)
    elif listed:
        options = [Option(id_, each.title, group=each.group or "") for id_, each in listed.items()]
        prompt = menu(f"Which {kind}?", options, "/back leaves this list.")
        terminal.ask(prompt, partial(_ask, terminal, seat), seat, private=private)
    else:
        raise Refused(f"No {kind} is open to {terminal.name(seat)} just now.", "not_available")


def _begin(terminal: TerminalGame, seat: str, action: ActionInfo, value: str, seen: int) -> None:
    """Take an action with the value that was typed at move `seen`, or else ask its question."""
    if value:
        try:
            send(terminal, requests.Act(as_=seat, action=action.id, value=value, expect=seen))
            return
        except Refused as refusal:
            if refusal.code == STALE and terminal.shared and _is_hidden(terminal, seat, action):
                terminal.private_screen.hold_message(seat, refusal.message)
            elif not (refusal.code in _LISTING_OPTIONS and _offers_secrets(terminal, seat, action)):
                with discreetly(terminal, seat):
                    raise
    _ask(terminal, seat, action.id)


def _ask(terminal: TerminalGame, seat: str, id_: str) -> None:
    seen, action = terminal.session.move, _action(terminal, seat, id_)
    ask_and_send(
        terminal,
        _prompt_of(action),
        lambda value: requests.Act(as_=seat, action=id_, value=value),
        seat=seat,
        seen=seen,
        ask_afresh=partial(_ask, terminal, seat, id_),
        private=_is_hidden(terminal, seat, action) or terminal.private_screen.holder == seat,
    )


def _action(terminal: TerminalGame, seat: str, id_: str) -> ActionInfo:
    if (action := _open_to(terminal, seat).get(id_)) is None:
        raise Refused(f"/{id_} is not open to {terminal.name(seat)} just now.", "not_available")
    return action


def _is_hidden(terminal: TerminalGame, seat: str, action: ActionInfo) -> bool:
    return bool(_prompt_of(action).secret) or _offers_secrets(terminal, seat, action)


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
