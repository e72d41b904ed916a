"""Editing the story. Whatever the command's line leaves out is asked for."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from turntale import Option
from turntale._client.typed_line import TypedLine
from turntale._terminal.agenda import AMENDING
from turntale._terminal.commands.verbs import read
from turntale._terminal.dialog import menu, words
from turntale._terminal.drawing.page import glimpse
from turntale._terminal.game import TerminalGame
from turntale.sessions import Passage, Refused, requests

_WAYS = {
    "title": "Title the story",
    "epilogue": "Add to the epilogue",
    "chapter": "Rename a chapter",
    "reword": "Reword a line of the referee's",
    "hide": "Hide a line of the referee's",
    "after": "Insert a paragraph",
    "revert": "Reverse an edit",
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
            terminal.session.make(read(terminal, line, seat))

    terminal.with_seat(line.seat, "Who is editing the story?", by)


def _ask(terminal: TerminalGame, seat: str, how: str) -> None:
    request = requests.Edit(as_=seat)

    def send(**given: Any) -> None:
        terminal.session.make(replace(request, **given))

    def go_on(id_: str) -> None:
        if how in ("hide", "revert"):
            send(**{how: id_ if how == "hide" else int(id_)})
            return
        prompt = words("What should it say?", key=AMENDING)
        prompt.prefill = None if how == "after" else offered[id_]
        terminal.ask(prompt, lambda text: send(**{how: id_, "text": text}))

    if how in ("title", "epilogue"):
        terminal.ask(words(_WAYS[how]), lambda text: send(**{how: text}))
        return
    offered = _edits(terminal) if how == "revert" else _passages(terminal, how)
    if not offered:
        raise Refused("The story has nothing of that kind yet.", "unknown_passage")
    options = (Option(id_, glimpse(text, 60)) for id_, text in reversed(offered.items()))
    terminal.ask(menu("After which passage?" if how == "after" else "Which?", options), go_on)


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
