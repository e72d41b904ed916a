"""Commands that mend the record and look after the table."""

from collections import deque
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from turntale import Option
from turntale._client.basics import brief, first_word, loose
from turntale._client.typed_line import TypedLine
from turntale._terminal.agenda import AMENDING
from turntale._terminal.commands.verbs import read
from turntale._terminal.dialog import menu, words, yes_or_no
from turntale._terminal.drawing.page import QUIET, glimpse
from turntale._terminal.game import TerminalGame
from turntale._terminal.sending import ask_and_send, send
from turntale.sessions import PromptInfo, Refused, WordsInfo, requests

_TEXTS_TO_OFFER = 9


def amend(terminal: TerminalGame, line: TypedLine) -> None:
    """Its words are some of the text, or its id, which the correction may follow."""
    typed_at, shown_at = terminal.seen.move, terminal.session.move

    def correct(author: str | None, text: WordsInfo, new: str) -> None:
        def by(seat: str) -> None:
            request = requests.Amend(as_=seat, words=text.id, text=new, expect=typed_at)
            if new:
                send(terminal, request)
                return
            prompt = words("What should it say?", f"It says: {text.text}", key=AMENDING)
            prompt.prefill = text.text
            ask_and_send(
                terminal,
                prompt,
                lambda typed: replace(request, text=typed),
                seat=seat,
                seen=shown_at,
                ask_afresh=partial(amend, terminal, replace(line, seat=seat, words=text.id)),
            )

        mine = author if author in terminal.here else None
        terminal.with_seat(line.seat or terminal.viewer or mine, "Who is correcting it?", by)

    _pick_text(terminal, line.words, "Which text needs correcting?", correct)


def strike(terminal: TerminalGame, line: TypedLine) -> None:
    def destroy(id_: str, sure: bool) -> None:
        if sure:
            terminal.session.strike(id_)
            terminal.page.line(("This terminal's scrollback may still show it.", QUIET))

    def confirm(_: str | None, text: WordsInfo, __: str) -> None:
        title = f"Destroy “{glimpse(text.text)}” for good?"
        terminal.ask(yes_or_no(title, "This cannot be undone."), partial(destroy, text.id))

    _pick_text(terminal, line.words, "Which text should go?", confirm)


def _pick_text(
    terminal: TerminalGame,
    line: str,
    title: str,
    then: Callable[[str | None, WordsInfo, str], None],
) -> None:
    """Go on with a text's author, the text, and whatever followed its id in `line`."""
    first, rest = first_word(line)
    found: deque[tuple[str | None, WordsInfo]] = deque(maxlen=_TEXTS_TO_OFFER)
    for entry in terminal.session.log(terminal.viewer):
        for text in entry.words:
            if text.id == loose(first):
                then(entry.seat, text, rest)
                return
            if entry.kind != "amend" and not text.struck and loose(line) in loose(text.text):
                found.appendleft((entry.seat, text))
    if not found:
        message = f"No text holds {brief(line)}." if line else "Nothing has been written yet."
        raise Refused(message, "unknown_words")
    by_id = {text.id: (author, text) for author, text in found}
    options = [Option(text.id, glimpse(text.text, terminal.page.width - 8)) for _, text in found]
    help = "For an older one, put some of its words after the command. /back leaves this list."
    prompt = menu(title, options, help)
    prompt.prefill = options[0].id if len(options) == 1 else None
    terminal.ask(prompt, lambda id_: then(*by_id[id_], ""))


def handover(terminal: TerminalGame, line: TypedLine) -> None:
    def give(seat: str, player: str) -> None:
        terminal.session.handover(seat, player)
        terminal.bots.local.discard(seat)

    def to_whom(seat: str) -> None:
        terminal.ask(words(f"Who takes over from {terminal.name(seat)}?"), partial(give, seat))

    who, player = first_word(line.words)
    if seat := terminal.seat_named(line.words):
        to_whom(seat)
    elif who:
        give(terminal.session.seat(who), player)
    else:
        terminal.ask(_seat_menu(terminal, "Whose seat changes hands?"), to_whom)


def leave(terminal: TerminalGame, line: TypedLine) -> None:
    def go(seat: str) -> None:
        terminal.session.make(requests.Leave(as_=seat))

    seat = terminal.session.seat(line.words) if line.words else line.seat
    terminal.with_seat(seat, "Who is leaving?", go)


def bot(terminal: TerminalGame, line: TypedLine) -> None:
    def switch(seat: str) -> None:
        if seat not in terminal.bots.seats:
            terminal.session.make(requests.Bot(seat=seat))
            return
        if seat in terminal.bots.stored:
            terminal.session.make(requests.Bot(seat=seat, on=False))
        terminal.take_back(seat)
        terminal.page.line(f"The seat of {terminal.name(seat)} is played at this keyboard now.")

    if not line.words:
        terminal.ask(_seat_menu(terminal, "Which seat goes to or from the stand-in?"), switch)
    elif (request := read(terminal, line, None)).once:
        terminal.session.make(request)
    else:
        seat = terminal.session.seat(request.seat)
        if request.seat == line.words or request.on != (seat in terminal.bots.seats):
            switch(seat)


def _seat_menu(terminal: TerminalGame, title: str) -> PromptInfo:
    return menu(title, (Option(seat.id, seat.player, seat.title) for seat in terminal.status.seats))
