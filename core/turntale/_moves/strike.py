"""Following a strike into the session's forks and copies, and into the store's files."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from turntale._engine.records import encode
from turntale._history.consent import waiting
from turntale._history.log import History
from turntale._history.tombstones import remember, struck_elsewhere
from turntale._moves import repair
from turntale._moves.writer import MoveWriter
from turntale._rules.errors import Fault, Refused, some
from turntale._store.storage import Conflict


@contextmanager
def request_lapsing(history: History) -> Iterator[None]:
    """A strike takes the request for consent with it. Put it back wordless, to tell its asker."""
    _, request = waiting(history)
    yield
    if request:
        wordless = replace(request, lapsed=True, value=None, reason=None, labels=[])
        with suppress(Conflict):
            history.storage.swap_consent_request(history.id, None, encode(wordless).decode())


def strike_everywhere(writer: MoveWriter) -> None:
    """One session's trouble stops nothing. What could not be done is reported at the end."""
    troubles, failed = [], []
    remember(writer.history)
    for other in writer.history.relatives():
        try:
            carry_strikes(MoveWriter(writer.context, other))
        except Fault:
            failed.append(other.name)
    if failed:
        troubles.append(f"It may still be in {some(sorted(failed))}, which could not be changed.")
    if trouble := writer.context.chores.scrub():
        troubles.append(f"The store's files may still hold it. {trouble}")
    if troubles:
        again = " Run doctor, and strike it again." * bool(failed)
        raise Fault(f"The text is struck. {' '.join(troubles)}{again}", "store_failed")


def carry_strikes(writer: MoveWriter) -> int:
    """Strike in one session each text that was struck elsewhere, and return how many there were."""
    count = 0
    with suppress(Refused):  # It was deleted meanwhile.
        for id_ in struck_elsewhere(writer.history):
            if repair.original_of(writer.history, id_).text is not None:
                _strike(writer, id_)
                count += 1
    return count


def _strike(writer: MoveWriter, id_: str) -> None:
    try:
        writer.make("strike", None, repair.strike, id_)
    except Fault as fault:
        if fault.code != "store_damaged":
            raise
        # It can take no move, but it can still lose the text.
        writer.context.storage.destroy(writer.history.id, id_)
