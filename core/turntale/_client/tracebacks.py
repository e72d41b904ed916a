"""Finding what to print for `--traceback`, when a session opens but cannot be played."""

from contextlib import suppress

from turntale._game.blame import root_cause
from turntale.sessions import Session, TurntaleError


def cause_of_problem(session: Session) -> BaseException | None:
    with suppress(TurntaleError):  # That has been reported already.
        if failure := session._writer.state().failure:
            return root_cause(failure)
    return None
