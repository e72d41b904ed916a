"""One viewer of a log: which secrets are theirs, and what their gate has to look up."""

from collections.abc import Collection, Iterable, Sequence

from turntale._basics.threads import lazy
from turntale._engine.gate import Gate, Reveal
from turntale._engine.records import StoredText, move_of
from turntale._engine.timeline import MoveTimeline
from turntale._game.models import Seat
from turntale._game.words import handle
from turntale._history.log import History
from turntale._history.settings import TableSettings


class LogViewer:
    """Whoever holds `seat` now, looking at a `timeline`, which may be a past one.

    Secrets belong to a person's time in a seat, and never to a name. A hand-over passes on what the
    game told the seat, but no whisper. A newcomer gets nothing that was undone before they came.
    """

    def __init__(
        self,
        history: History,
        timeline: MoveTimeline,
        settings: TableSettings,
        seat: Seat | None,
        owner: bool,
    ) -> None:
        self._history, self._timeline, self._settings = history, timeline, settings
        self._head = max(timeline.head, history.seen.move if history.seen else 0)
        is_past = seat and timeline.head < self._head
        joined_later = is_past and timeline.head < self._now.joined_at.get(seat or "", 0)
        self.seat = None if joined_later else seat
        self.owner = owner

    def gate(self) -> Gate:
        return Gate(self, self._settings.players)

    @lazy
    def _now(self) -> TableSettings:
        return self._history.settings(self._head)

    def is_among(self, audience: Sequence[str], move: int) -> bool:
        if self.seat in audience:
            return move in self._timeline or move >= self._now.joined_at.get(self.seat or "", 0)
        whispered = [each for each in audience if each.startswith(f"{self.seat}@")]
        return bool(whispered) and whispered[0] in self._now.tenures(self.seat or "")

    def texts(self, ids: Collection[str], every_version: bool) -> Iterable[StoredText]:
        # A past table shows later amendments too. But if a secret was open then and is closed now,
        # they are no business of those who once saw it.
        history, head = self._history, self._timeline.head
        kept = history.texts(ids, every_version)
        later = {t.amends for t in kept if t.amends and move_of(t.id) > head}
        if not later:
            return kept
        timeline = history.timeline(history.head())
        now = LogViewer(history, timeline, self._settings, self.seat, self.owner).gate()
        now.prepare("".join(map(handle, later)).encode())
        if not (closed := {id_ for id_ in later if not now.reading(id_)}):
            return kept
        every = history.texts(ids, every_version=True)
        return [t for t in every if t.amends not in closed or move_of(t.id) <= head]

    def reveals(self, subjects: Collection[str], at: int | None = None) -> Iterable[Reveal]:
        history = self._history
        timeline = self._timeline if at is None else history.timeline(at)
        stored = history.storage.reveals(history.id, subjects)
        return [each for each in stored if each.move in timeline]

    def author(self, move: int) -> str:
        if not 1 < move <= self._timeline.head:  # It is still being made.
            return "someone"
        return self._settings.author(self._history.move(move)) or "the setup"

    def wrote(self, move: int) -> bool:
        made = self._history.move(move)
        is_in_seat = self.seat is not None and made.seat == self.seat and not made.via
        return is_in_seat and move > self._now.seated_at.get(self.seat or "", 0)
