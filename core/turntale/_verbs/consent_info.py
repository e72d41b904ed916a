"""A request for consent in words, with nothing that the move itself would keep from the viewer."""

from turntale._basics.printable import isolated
from turntale._game.models import Seat
from turntale._history.consent import closed_for, open_among, stored_requests
from turntale._history.state import SessionState
from turntale._present.log import LogReader, sentences_of
from turntale._present.replies import ConsentInfo
from turntale._present.sentences import labelled_lines
from turntale._verbs.consent import asked_for


def consent_info(state: SessionState, seat: Seat | None) -> ConsentInfo | None:
    """Of a request that was declined or has lapsed, only whoever made it is told."""
    _, held = stored_requests(state.history)
    request = open_among(held) or closed_for(held, seat, state.settings)
    if request is None:
        return None
    mine, gate = request.seat == seat, state.gate(seat)
    wanted = gate.let_out(asked_for(request)._wanted(request, mine), str)
    who = "You ask" if mine else f"{isolated(state.settings.players[request.seat or ''])} asks"
    who, whose = ("Someone asks", "") if request.unseen and not mine else (who, request.seat)
    text = f"{who} to {wanted}."
    info = ConsentInfo(id=request.id, seat=whose, declined=request.declined, text=text)
    if not request.is_open:
        fate = "was declined" if request.declined else "has lapsed, since play has moved on"
        fate = (
            f"was allowed, but cannot be met. {request.refusal}" if request.refusal else fate + "."
        )
        info.text = f"Your request to {wanted} {fate}"
        info.lapsed, info.action = request.lapsed, request.fields.get("action", "")
        return info
    if moves := request.moves:
        log = LogReader(state.history, state.last.move, moves[0] - 1, seat, False)
        info.details = [f"{e.move}. {sentences_of(e)}" for e in log.among(moves)]
    if mine or not request.private:
        info.details += gate.let_out(labelled_lines(request.labels), list[str])
    info.warning = request.warning
    if seat and not (mine or state.may_consent(seat)):
        info.barred = True
    return info
