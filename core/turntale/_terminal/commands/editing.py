"""Editing the story. Whatever the command's line leaves out is asked for."""

from functools import partial
from typing import Any

from turntale import Option
from turntale._client.typed_line import TypedLine
from turntale._terminal.agenda import AMENDING
from turntale._terminal.commands.verbs import read
from turntale._terminal.dialog import menu, words
from turntale._terminal.drawing.page import glimpse
from turntale._terminal.game import TerminalGame
from turntale._terminal.sending import ask_and_send, send
from turntale.sessions import Passage, Refused, requests

_WAYS = {
    "title": "Title the story",
    "epilogue": "Add to the epilogue",
    "chapter": "Rename a chapter",
    "reword": "Reword a line of the referee's",
    "hide": "Hide a line of the referee's",
    "after": "Insert a paragraph",
    "revert": "Reverse an edit",
    "language": "Give its language, such as fr or pt-BR",
}
_KIND_OF_PASSAGE = {"chapter": "heading", "reword": "referee", "hide": "referee"}


def edit(terminal: TerminalGame, line: TypedLine) -> None:
    def by(seat: str) -> None:
        if not line.words:
            ways = menu("What shall change?", (Option(*each) for each in _WAYS.items()))
            terminal.ask(ways, partial(_ask, terminal, seat))
        elif line.words.lower() in _WAYS:
            _ask(terminal, seat, line.words.lower())
        else:
            send(terminal, read(terminal, line, seat))

    terminal.with_seat(line.seat, "Who is editing the story?", by)


def _ask(terminal: TerminalGame, seat: str, how: str) -> None:
    seen = terminal.session.move

    def go_on(id_: str) -> None:
        if how == "hide":
            send(terminal, requests.Edit(as_=seat, hide=id_, expect=seen))
        elif how == "revert":
            send(terminal, requests.Edit(as_=seat, revert=int(id_), expect=seen))
        else:
            _ask_text(terminal, seat, how, id_)

    if how in ("title", "epilogue", "language"):
        _ask_text(terminal, seat, how)
        return
    offered = _edits(terminal) if how == "revert" else _passages(terminal, how)
    if not offered:
        raise Refused("The story has nothing of that kind yet.", "unknown_passage")
    options = (Option(id_, glimpse(text, 60)) for id_, text in reversed(offered.items()))
    terminal.ask(menu("After which passage?" if how == "after" else "Which?", options), go_on)


def _ask_text(terminal: TerminalGame, seat: str, how: str, passage: str = "") -> None:
    def request_for(text: str) -> requests.Edit:
        given: dict[str, Any] = {how: passage, "text": text} if passage else {how: text}
        return requests.Edit(as_=seat, **given)

    seen, again = terminal.session.move, partial(_ask_text, terminal, seat, how, passage)
    prompt = words("What should it say?", key=AMENDING) if passage else words(_WAYS[how])
    if how in _KIND_OF_PASSAGE:
        prompt.prefill = _passages(terminal, how).get(passage)
    ask_and_send(terminal, prompt, request_for, seat=seat, seen=seen, ask_afresh=again)


def _passages(terminal: TerminalGame, how: str) -> dict[str, str]:
    def fits(passage: Passage) -> bool:
        return bool(passage.text) and passage.kind == _KIND_OF_PASSAGE.get(how, passage.kind)

    return {each.id: each.text for each in terminal.session.book().passages() if fits(each)}


def _edits(terminal: TerminalGame) -> dict[str, str]:
    edits: dict[str, str] = {}
    for entry in terminal.session.log(terminal.viewer):
        if entry.kind == "edit" and isinstance(entry.value, dict):
            if entry.value["how"] == "revert":
                edits.pop(str(entry.value["move"]), None)
            else:
                edits[str(entry.move)] = entry.text
    return edits
