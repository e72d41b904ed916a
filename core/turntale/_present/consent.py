"""A request for consent in words, with nothing that the move itself would keep from the viewer."""

from itertools import islice

from turntale._basics.printable import isolated
from turntale._game.models import Seat
from turntale._history.consent import ConsentRequest, waiting
from turntale._history.state import SessionState
from turntale._present.log import LogReader
from turntale._present.replies import ConsentInfo
from turntale._present.sentences import fields_of

_MOVES_LISTED = 5


def consent_info(state: SessionState, seat: Seat | None) -> ConsentInfo | None:
    """Of a request that was declined or has lapsed, only whoever made it is told."""
    _, request = waiting(state.history)
    if request is None or not (request.is_open or request.is_by(seat, state.settings)):
        return None
    mine, wanted = request.seat == seat, _wanted(request, seat, state.settings.players)
    who = "You ask" if mine else f"{isolated(state.settings.players[request.seat or ''])} asks"
    text = f"{who} to {wanted}."
    info = ConsentInfo(id=request.id, seat=request.seat, declined=request.declined, text=text)
    if not request.is_open:
        fate = "was declined" if request.declined else "has lapsed, since play has moved on"
        info.text = f"Your request to {wanted} {fate}."
        info.lapsed, info.action = request.lapsed, request.action
        return info
    if listed := request.moves[:_MOVES_LISTED]:
        log = LogReader(state.history, state.last.move, listed[0] - 1, seat, False)
        info.details = list(islice((e.text for _, e in log if e.move in listed), len(listed)))
        if more := len(request.moves) - len(listed):
            info.details.append(f"… and {more} more")
    elif request.kind == "act" and (mine or not request.private):
        fields = fields_of(request.labels, request.value, state.settings)
        info.details = state.gate(seat).let_out(fields, list[str])
    info.warning = request.warning
    return info


def _wanted(request: ConsentRequest, viewer: Seat | None, players: dict[Seat, str]) -> str:
    absent = isolated(players.get(request.whose, ""))
    moves = "a move" if len(request.moves) == 1 else f"{len(request.moves)} moves"
    match request.kind:
        case "undo":
            return f"take back {moves}"
        case "redo":
            return f"bring back {moves}"
        case "restart":
            return "skip this turn" if request.skip else "begin this turn afresh"
        case "bot":
            return f"let the stand-in answer for {absent}, this once"
        case "handover":
            return f"hand {absent}'s seat over to {isolated(request.value)}"
        case "act" if request.private and request.seat != viewer:
            return "make a private ruling"
        case "act":
            return f"make the ruling “{request.title}”"
