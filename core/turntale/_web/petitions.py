"""Putting a request for consent into words, for one viewer."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal

from msgspec import Struct

from turntale._rules.models import Seat
from turntale.sessions import ALOUD, PromptInfo, Session
from turntale.sessions._consent import Petition

_MOVES_LISTED = 5


class Notice(Struct):
    id: str
    role: Literal["asking", "declined", "asked", "watching"]
    sentence: str
    details: list[str]
    warning: str = ""


def notice_of(
    petition: Petition, session: Session, seat: Seat | None, takes_part: bool
) -> Notice | None:
    """Word a petition, with nothing in it that the move itself would keep from this viewer."""
    mine = petition.seat == seat
    if petition.declined:
        sentence = f"Your request to {_wish(petition, mine)} was declined."
        return Notice(petition.id, "declined", sentence, []) if mine else None
    status = session.status(seat)
    name = next(each.player for each in status.seats if each.id == petition.seat)
    sentence = f"{'You ask' if mine else f'{name} asks'} to {_wish(petition, mine)}."
    role: Literal["asking", "asked", "watching"]
    role = "asking" if mine else "asked" if takes_part else "watching"
    notice = Notice(petition.id, role, sentence, list(_moves(petition, session, seat)))
    if petition.crossed:
        notice.warning = (
            f"That crosses {', '.join(petition.crossed[:3])}. What was seen stays seen."
        )
    if petition.kind == "act" and (mine or not petition.private):
        # Labels come from the viewer's own form, since the petitioner's may hold secrets.
        forms = (each.prompt for each in status.actions if each.id == petition.action)
        form = next((each for each in forms if isinstance(each, PromptInfo)), None)
        notice.details = list(_fields(petition.value, form.fields if form else []))
    return notice


def _wish(petition: Petition, mine: bool) -> str:
    moves = "a move" if len(petition.moves) == 1 else f"{len(petition.moves)} moves"
    match petition.kind:
        case "undo":
            return f"take back {moves}"
        case "redo":
            return f"bring back {moves}"
        case "restart":
            return "skip this turn" if petition.skip else "begin this turn afresh"
        case "act" if petition.private and not mine:
            return "make a private ruling"
        case "act":
            return f"make the ruling “{petition.title}”"


def _moves(petition: Petition, session: Session, seat: Seat | None) -> Iterator[str]:
    listed = petition.moves[:_MOVES_LISTED]
    if listed:
        entries = session.log(seat, since=listed[0] - 1)
        yield from islice((each.text for each in entries if each.move in listed), len(listed))
    if more := len(petition.moves) - len(listed):
        yield f"… and {more} more"


def _fields(value: object, fields: list[PromptInfo]) -> Iterator[str]:
    known = {field.key: field for field in fields}
    for key, given in value.items() if isinstance(value, dict) else [("reason", value)]:
        field = known.get(key) or PromptInfo(key=key, title=key.replace("_", " ").capitalize())
        labels = {option.id: option.label for option in field.options}
        values = ["said aloud"] if given == ALOUD else given if isinstance(given, list) else [given]
        if text := ", ".join(labels.get(str(each), str(each)) for each in values):
            yield f"{field.title}{'' if field.title.endswith(('?', ':')) else ':'} {text}"
