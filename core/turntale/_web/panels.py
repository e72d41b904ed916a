"""The small pages that open from a table's page. The script shows them in a dialog."""

from collections.abc import Callable
from typing import Any

from turntale._rules.errors import Refused
from turntale._web.drawing.board import board_for
from turntale._web.forms import Posted
from turntale._web.rooms import Room
from turntale._web.scene import Viewer
from turntale.sessions import PromptInfo

Shown = dict[str, Any]


def panel(room: Room, viewer: Viewer, query: Posted) -> Shown:
    """Return what `panel.html` needs to draw the panel that the query names."""
    name = query.text("open")
    if name not in _PANELS:
        raise Refused("The table has no such page.", "unknown_page")
    if name != "about" and not viewer.takes_part:
        raise Refused("This link is for watching. Ask for a seat's link to play.", "not_allowed")
    status = room.session.status(viewer.seat)
    return {"panel": name, "status": status, **_PANELS[name](room, viewer, query)}


def _about(room: Room, viewer: Viewer, query: Posted) -> Shown:
    return {"game": room.follower.game()}


def _act(room: Room, viewer: Viewer, query: Posted) -> Shown:
    status = room.session.status(viewer.seat)
    for action in status.actions:
        if action.id == query.text("action") and isinstance(action.prompt, PromptInfo):
            return {"action": action, "board": board_for(action.prompt, status.view)}
    raise Refused("That action is not open to you just now.", "not_available")


def _answer(room: Room, viewer: Viewer, query: Posted) -> Shown:
    status = room.session.status(viewer.seat)
    for prompt in status.prompts:
        if (prompt.id, prompt.seat) == (query.text("prompt"), viewer.seat):
            return {"prompt": prompt, "board": board_for(prompt, status.view)}
    raise Refused("That question has been settled or has changed.", "stale_prompt")


def _move(room: Room, viewer: Viewer, query: Posted) -> Shown:
    entry = room.entry(viewer, query.number("move") or 0)
    if entry is None:
        raise Refused("There is no such move.", "unknown_move")
    return {"entry": entry}


def _plain(room: Room, viewer: Viewer, query: Posted) -> Shown:
    return {}


_PANELS: dict[str, Callable[[Room, Viewer, Posted], Shown]] = {
    "about": _about,
    "act": _act,
    "answer": _answer,
    "back": _move,
    "words": _move,
    "boundaries": _plain,
    "overrule": _plain,
}
