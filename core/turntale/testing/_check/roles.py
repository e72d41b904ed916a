"""What else can give a secret away, in a game where it is a secret who has which role."""

from turntale._engine.match import Match
from turntale._game.models import Seat

_ASKED = "The list of who is asked"
_PRIVATE_ACTIONS = "Taking a private action"
_RIGHTS = "Using a right that the game's `rights` give"
_CHANNELS = "Hearing who speaks in a channel"
MENDS = {
    _ASKED: "Ask within `table.unseen`",
    _PRIVATE_ACTIONS: "Give the action unseen=True",
    _RIGHTS: "Give every role the same rights, and a channel for their own talk",
    _CHANNELS: "Leave them out of the channel",
}


def roles_shown_to(match: Match, viewer: Seat | None) -> dict[str, object]:
    """List what a viewer can learn from what other seats are asked, or are able to do."""
    state, game = match.state, match.rules.book.game
    private = (each for each in game.actions if each.private and not each.unseen)
    channels = match.channels(viewer) if viewer else ()
    return {
        _ASKED: [f"{q.seat} is asked {q.prompt.key}" for q in match.questions if not q.unseen],
        _PRIVATE_ACTIONS: [
            f"{seat} can take {action.id}"
            for action in private
            for seat in state.seats
            if match.offer(action, seat)
        ],
        _RIGHTS: [f"{s} cannot {right}" for s in state.seats for right in match.rights(s)._barred],
        _CHANNELS: [f"{s} is in {each.id}" for each in channels for s in each._members(state)],
    }
