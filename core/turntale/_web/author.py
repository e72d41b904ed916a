"""What a game's author has on a seat's page: every other seat, and stand-ins to hurry play on."""

from collections.abc import Callable
from typing import Any

from turntale._web.forms import Posted
from turntale.sessions import Link, Refused, Session, requests

_MOST_MOVES = 1000
_ONE_MOVE, _THE_END = "/one", "/end"


def desk(session: Session, link: Link, address: Callable[[str], str]) -> dict[str, Any]:
    """Return what `author.html` draws. `address` gives that of the page for a link's token."""
    status, game = session.status(link.seat, owner=True, detail="outline"), session.about()
    seats = [(each, address(each.token), each.seat in status.awaited) for each in session.links()]
    phases = {each: f"to {each}" for each in (game.phases if game else ())}
    goals = {_ONE_MOVE: "one move"} | phases | {_THE_END: "to the end"}
    said = status.problem.message if status.problem else ""
    if said and (shown := session.status(link.seat, detail="outline").problem):
        said = said.removeprefix(shown.message)  # The page has that much already.
    bar = {"seats": seats, "goals": goals, "said": said, "is_loaded": game is not None}
    return bar | {"status": status, "current": link.token}


def carry_out(session: Session, form: Posted) -> int:
    """Do as the owner what a form of the desk asks, and return the newest move."""
    match form.text("how"):
        case "restart":
            return session.make(requests.Restart())
        case "undo":
            return session.make(requests.Undo(force=True))
        case _:
            return _play_on(session, form.text("goal"))


def _play_on(session: Session, goal: str) -> int:
    """Stop as a turn of the phase `goal` begins. If the table is in one now, that is the next."""
    start = session.move
    for _ in range(_MOST_MOVES):
        reply = session.reply(move := session.play_on())
        begun = (each.data["phase"] for each in reply.events if each.name == "turn_started")
        if goal == _ONE_MOVE or goal in begun or (reply.over and goal == _THE_END):
            return move
        if reply.over:
            session.make(requests.Undo(to=start, force=True))
            raise Refused("That phase did not come again, so play is where it was.", "game_over")
    raise Refused(
        f"The stand-ins have made {_MOST_MOVES:,} moves, and stop there.", "not_available"
    )
