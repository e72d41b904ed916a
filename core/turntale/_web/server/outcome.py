"""Finding out what became of a request whose worker died."""

from contextlib import suppress

from turntale._web.failures import LoggedFault
from turntale._web.jobs import Submitting
from turntale._web.moves import has_arrived
from turntale.sessions import Link, Session, Store, TurntaleError, requests


class StoredUnanswered(Exception):
    """The request was carried out, so its reply is owed. `why` is how its worker died."""

    def __init__(self, session: Session, move: int | None, why: str) -> None:
        self.session, self.move, self.head, self.why = session, move, session.move, why


def outcome_of(
    store: Store, link: Link, submitting: Submitting, death: LoggedFault
) -> StoredUnanswered | LoggedFault:
    def fault(outcome: str) -> LoggedFault:
        return LoggedFault(f"{death.message} {outcome}", death.code)

    if submitting.is_repeat:
        return fault("An earlier request with the same id stands. This one may not have been done.")
    if not (submitted := submitting.requests):
        return fault("This request was not carried out.")
    with suppress(TurntaleError):
        session, _ = store.admit(link.token)
        store.check_writable(session)
        arrived = [has_arrived(each, session, link) for each in submitted]
        if not any(arrived):
            return fault("Your move was not stored.")
        # A strike goes on to the session's forks after its move is stored.
        if not all(arrived) or isinstance(submitted[-1], requests.Strike):
            return fault("It may have been done only in part. Send it again to finish it.")
        move = session.requested(submitted[-1].request or "")
        return StoredUnanswered(session, move, death.message)
    return fault("It is not known whether your move was stored. Look before you repeat it.")
