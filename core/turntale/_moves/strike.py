"""Following a strike into the session's forks and copies, and into the store's files."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from turntale._engine import chain
from turntale._engine.records import encode, move_of
from turntale._history.consent import waiting
from turntale._history.log import History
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


def strike_everywhere(writer: MoveWriter, id_: str) -> None:
    """One session's trouble stops nothing. What could not be done is reported at the end."""
    history, troubles = writer.history, []
    origin = history.entry(move_of(id_)).hash
    digests = [each.digest for each in history.move(move_of(id_)).words]
    failed = []
    for other in history.relatives():
        try:
            if _has_text(other, id_, origin, digests):
                _strike(MoveWriter(writer.context, other), id_)
        except Fault:
            failed.append(other.name)
    if failed:
        troubles.append(f"It may still be in {some(sorted(failed))}, which could not be changed.")
    try:
        writer.context.chores.scrub()
    except Fault as fault:
        later = "The next strike, move, server or doctor that can will finish that."
        troubles.append(f"The store's files may still hold it. {fault.message} {later}")
    if troubles:
        again = " Run doctor, and strike it again." * bool(failed)
        raise Fault(f"The text is struck. {' '.join(troubles)}{again}", "store_failed")


def _has_text(history: History, id_: str, origin: str, digests: list[str]) -> bool:
    """Either its move or its digest shows that it is the same text, in case one is damaged."""
    for text in history.texts([id_]):
        if text.id == id_ and text.text is not None:
            is_same = chain.digest(text.salt or "", text.text) in digests
            return is_same or history.entry(move_of(id_)).hash == origin
    return False


def _strike(writer: MoveWriter, id_: str) -> None:
    with suppress(Refused):  # It was deleted meanwhile.
        try:
            writer.make("strike", None, repair.strike, id_)
        except Fault as fault:
            if fault.code != "store_damaged":
                raise
            # It can take no move, but it can still lose the text.
            writer.context.storage.destroy(writer.history.id, id_)
