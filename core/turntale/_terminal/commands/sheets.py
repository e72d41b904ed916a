"""`/set`: changing a sheet in place."""

from contextlib import suppress
from functools import partial

from turntale import Items, Option, Track
from turntale._client.blocks import SheetEntry, entries_of, entry_named
from turntale._client.typed_line import TypedLine
from turntale._terminal.agenda import next_question
from turntale._terminal.commands.speaking import addressed
from turntale._terminal.commands.verbs import read
from turntale._terminal.dialog import menu, words
from turntale._terminal.game import TerminalGame
from turntale._terminal.sending import ask_and_send, discreetly, send
from turntale.sessions import Refused


def set_(terminal: TerminalGame, line: TypedLine) -> None:
    line = addressed(terminal, line)
    seat = line.seat or next_question(terminal).seat
    terminal.with_seat(seat, "Who is changing it?", partial(_as_seat, terminal, line))


def _as_seat(terminal: TerminalGame, line: TypedLine, seat: str) -> None:
    status = terminal.session.status(seat)
    entries = list(entries_of(status.view))
    own = {each.edit.id: each for each in entries if each.allows(seat)}
    private = bool(terminal.private_screen.own_blocks(seat))
    request, ask = None, partial(_ask_value, terminal, seat, private, status.move)
    with suppress(Refused):  # With no value, it is asked for.
        request = read(terminal, line, seat)
    if request:
        with discreetly(terminal, seat):
            send(terminal, request)
    elif not own:
        raise Refused(
            f"{terminal.name(seat)} has nothing to change on the sheets.", "not_available"
        )
    elif line.words:
        with discreetly(terminal, seat):
            ask(entry_named(line.words, entries, seat))
    else:
        prompt = menu("Change which?", (Option(id_, each.name) for id_, each in own.items()))
        terminal.ask(prompt, lambda id_: ask(own[id_]), seat, private=private)


def _ask_value(
    terminal: TerminalGame, seat: str, private: bool, seen: int, entry: SheetEntry
) -> None:
    block = entry.block
    if isinstance(block, Items):
        now = "; ".join(each.text for each in block.items)
        how = "Type an entry, or -ENTRY to remove."
    elif isinstance(block, Track):
        now, how = str(block.value + block.ring), "Type a number, or +1 or -1 to change it by that."
    else:
        now, how = dict(block.values).get(entry.label, ""), "Type its new value."

    def request_for(typed: str) -> object:
        is_step = typed.startswith(("+", "-", "=")) and (
            isinstance(block, Items | Track) or typed[1:].isdecimal()
        )
        change = f"{entry.edit.id} {'' if is_step else '='}{typed}"
        return read(terminal, TypedLine(command="set", words=change), seat)

    def again() -> None:
        status = terminal.session.status(seat)
        same = [each for each in entries_of(status.view) if each.name == entry.name]
        if same := [each for each in same if len(same) == 1 or each.edit.id == entry.edit.id]:
            _ask_value(terminal, seat, private, status.move, same[0])

    prompt = words(entry.name, f"Now: {now or 'nothing'}. {how}")
    ask_and_send(
        terminal, prompt, request_for, seat=seat, seen=seen, ask_afresh=again, private=private
    )
