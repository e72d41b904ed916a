"""The small pages that open from a table's page. The script shows them in a dialog."""

from itertools import takewhile
from typing import Any

from turntale import Rights
from turntale._client.basics import move_of, only_watching
from turntale._client.blocks import entries_of
from turntale._client.queries import Query
from turntale._client.seat import ask
from turntale._client.verbs import VerbInfo
from turntale._web.controls import stale_prompt
from turntale._web.drawing.board import board_for
from turntale._web.feed import WINDOW, parts_of
from turntale._web.forms import Posted
from turntale._web.moves import built, input_for, plain_verbs
from turntale.sessions import Link, PromptInfo, Refused, Session, Status, WordsInfo

_MISSED_PAGE = 300
_PANELS = (
    "about", "act", "answer", "back", "words", "boundaries", "overrule", "missed",
    "only", "whisper", "set", "leave", "stand_in", "overdue", "show",
)  # fmt: skip


def panel(session: Session, link: Link, query: Posted) -> dict[str, Any]:
    """Return what `panel.html` needs to draw the panel that the query names."""
    name, status = query.text("open"), session.status(link.seat)
    shown: dict[str, Any] = {"panel": name, "status": status}
    if name == "verb" and (verb := plain_verbs(link).get(query.text("do"))):
        return shown | _plain_form(session, link, verb, query)
    if name not in _PANELS:
        raise Refused("The table has no such page.", "unknown_page")
    if name == "about":
        return shown | {"game": session.about()}
    if name == "missed":
        return shown | _missed(session, link, status, query.number("since") or 0)
    if not link.takes_part:
        raise only_watching()
    if name == "act":
        return shown | _action(status, query.text("action")) | {"start": query.fields() and query}
    if name == "set":
        return shown | _entry(status, link.seat, query.text("entry"))
    if name == "overdue":
        return shown | _overdue(status, query.text("seat"))
    if name == "answer":
        return shown | _prompt(status, link.seat, query.text("prompt"))
    if name == "show":
        return shown | {"uses": _uses_of_a_picture(status, link.seat)}
    if name == "back":
        later = session.log(link.seat, since=query.number("move") or 0)
        shown["going"] = [each for each in later if each.undoable]
    if name in ("back", "only", "words"):
        return shown | _move(session, link.seat, query.number("move") or 0)
    return shown


def _plain_form(session: Session, link: Link, verb: VerbInfo, query: Posted) -> dict[str, Any]:
    """A query's form leads back to this panel, which then has its reply."""
    reply = None
    if verb.is_query and ("ask" in query or not verb.asked_of_a_seat):
        asked = built(verb, query, link.seat)
        assert isinstance(asked, Query)
        reply = verb.text(ask(asked, session, link))
    inputs = {input_for(field): field for field in verb.asked_of_a_seat}
    return {"verb": verb, "verb_inputs": inputs, "asked": query, "reply": reply}


def _missed(session: Session, link: Link, status: Status, since: int) -> dict[str, Any]:
    """Return a page of the moves after `since` that the table's own page no longer reaches."""
    window = status.move - WINDOW
    last = min(since + _MISSED_PAGE, window)
    passages = takewhile(lambda each: each.move <= last, session.passages(link.seat, since=since))
    span = {"since": since, "until": last, "has_more": last < window}
    return {"parts": parts_of(passages, status), **span}


def _action(status: Status, id_: str) -> dict[str, Any]:
    for action in status.actions:
        if action.id == id_ and isinstance(action.prompt, PromptInfo):
            return {"action": action, "board": board_for(action.prompt, status.view)}
    raise Refused("That action is not open to you just now.", "not_available")


def _entry(status: Status, seat: str | None, id_: str) -> dict[str, Any]:
    for entry in entries_of(status.view):
        if entry.edit.id == id_ and entry.allows(seat):
            return {"entry": entry}
    raise Refused("That is no longer on the sheets, or is not yours to change.", "not_available")


def _uses_of_a_picture(status: Status, seat: str | None) -> dict[str, str]:
    """Title each way in which the seat may show one."""
    if (me := next((each for each in status.seats if each.id == seat), None)) is None:
        return {}
    may, names = status.rights or Rights(), (me.characters or [""]) + me.voices
    uses = {"story": "The story"} if may.narrate else {}
    uses |= {"talk": "Only the players, outside the story"} if may.talk else {}
    uses |= {f"channel {each.id}": f"Only for: {each.title}" for each in status.channels or ()}
    portraits = {f"portrait {name}": f"A portrait of {name or me.player}" for name in names}
    return uses | portraits if may.narrate else uses


def _overdue(status: Status, id_: str) -> dict[str, Any]:
    for seat in status.seats:
        if seat.id == id_ and seat.overdue:
            return {"absent": seat}
    raise Refused("That player is no longer overdue.", "not_available")


def _prompt(status: Status, seat: str | None, id_: str) -> dict[str, Any]:
    for prompt in status.prompts:
        if (prompt.id, prompt.seat) == (id_, seat):
            return {"prompt": prompt, "board": board_for(prompt, status.view)}
    raise stale_prompt()


def _move(session: Session, seat: str | None, move: int) -> dict[str, Any]:
    """A move's texts are its own, and those that it brings into the story."""
    entry = next(session.log(seat, since=move - 1), None) if move > 0 else None
    if entry is None:
        raise Refused("There is no such move.", "unknown_move")
    texts: dict[str, WordsInfo] = {}
    for passage in session.passages(seat, since=move - 1):
        if passage.move > move:
            break
        texts |= {id_: session.text(id_, seat) for id_ in passage.texts}
    texts = {each.id: each for each in entry.words} | texts
    written = {id_: next(session.log(seat, since=move_of(id_) - 1)) for id_ in texts}
    amendable = [id_ for id_, e in written.items() if seat and e.seat and e.kind != "amend"]
    return {"entry": entry, "texts": texts.values(), "amendable": amendable}
