"""One playing of a game."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, Literal

from turntale._engine.records import move_of
from turntale._rules.errors import Fault, Refused, brief
from turntale._rules.models import Seat
from turntale._store import archive
from turntale.sessions import _play, _repair
from turntale.sessions._clerk import Clerk
from turntale.sessions._history import Progress, reported
from turntale.sessions._log import log_of
from turntale.sessions._replies import LogEntry, Status, Verdict
from turntale.sessions._status import status_of

_STAND_IN_TRIES = 50


class Session:
    """Get one from a `Store`. It follows other processes' moves, but is for one thread at a time.

    A seat is named by its id or by its player. Each method that makes a move returns the move's
    number once it is durable, or raises `Refused` or `Fault` and stores nothing. A call repeated
    with the same `request` id returns the first call's move.

    What is read is what `seat` may see; with no seat, what everyone may; for the `owner`, all.
    A `progress` function is called now and then with the moves done and the moves in all.
    """

    def __init__(self, clerk: Clerk) -> None:
        self._clerk = clerk
        self._history = clerk.history

    @property
    def name(self) -> str:
        return self._history.name

    @property
    def move(self) -> int:
        """The number of the newest move."""
        return self._history.head()

    # Playing

    def answer(
        self, seat: str, value: object, *, prompt: str | None = None, request: str | None = None
    ) -> int:
        """Answer the seat's one open prompt, or the `prompt` with that id or key.

        `value` is JSON, or what a person would type. None skips an optional prompt, and `ALOUD`
        stands for narration that was spoken.
        """
        return self._clerk.make("answer", request, _play.answer, seat, prompt, value)

    def auto(self, seat: str, *, prompt: str | None = None, request: str | None = None) -> int:
        """Let the game's stand-in answer one of the seat's prompts."""
        stand_in = _play.StandIn()
        return self._keep_trying(stand_in, request, stand_in.answer, seat, prompt)

    def play_on(self, seats: Sequence[str] | None = None) -> int:
        """Let the stand-in make one move for any of `seats`: an answer, or rarely an action."""
        stand_in = _play.StandIn()
        return self._keep_trying(stand_in, None, stand_in.play, seats)

    def _keep_trying(
        self, stand_in: _play.StandIn, request: str | None, fill_in: Callable[..., None], *args: Any
    ) -> int:
        while True:
            tries = stand_in.tries
            try:
                return self._clerk.make("answer", request, fill_in, *args)
            except Refused as refusal:
                if stand_in.tries == tries:
                    raise
                if stand_in.tries >= _STAND_IN_TRIES:
                    message = f"The stand-in found no legal answer in {_STAND_IN_TRIES} tries."
                    raise Fault(message, "stand_in_failed") from refusal

    def act(
        self,
        seat: str,
        action: str,
        value: object = None,
        *,
        reason: str | None = None,
        request: str | None = None,
    ) -> int:
        """Take an action or make a ruling. A ruling's `reason` may also be a field of `value`."""
        return self._clerk.make("act", request, _play.act, seat, action, value, reason)

    def say(self, seat: str, text: str, *, ooc: bool = False, request: str | None = None) -> int:
        """Narrate; or with `ooc`, talk out of character, which is outside the story and undo."""
        return self._clerk.make("talk" if ooc else "say", request, _play.say, seat, text)

    # Going back

    def undo(
        self,
        seat: str | None = None,
        *,
        to: int | None = None,
        force: bool = False,
        expect: int | None = None,
        request: str | None = None,
    ) -> int:
        """Take back the last move, or all after move `to`.

        Crossing a roll, a draw or a reveal needs `force`. With `expect`, refuse unless that is
        still the newest move.
        """
        return self._clerk.make("undo", request, _repair.undo, seat, to, force, expect)

    def redo(
        self,
        seat: str | None = None,
        *,
        to: int | None = None,
        expect: int | None = None,
        request: str | None = None,
    ) -> int:
        """Reverse the last undo, or bring back the undone moves up to move `to`."""
        return self._clerk.make("redo", request, _repair.redo, seat, to, expect)

    def restart(
        self, seat: str | None = None, *, skip: bool = False, request: str | None = None
    ) -> int:
        """Begin the current turn afresh, or `skip` to the next. What was recorded stays."""
        return self._clerk.make("restart", request, _play.restart, seat, skip)

    # Repair and care

    def amend(self, seat: str, words: str, text: str, *, request: str | None = None) -> int:
        """Replace a text that the seat can read. The old one stays in the log."""
        return self._clerk.make("amend", request, _repair.amend, seat, words, text)

    def strike(self, words: str, *, request: str | None = None) -> int:
        """Destroy a text and its amendments, here and in every fork in the store. Nobody is named.

        If this is cut short, striking the text again finishes the job.
        """
        move = self._clerk.make("strike", request, _repair.strike, words)
        around, id_ = self._clerk.around, self._history.move(move).key
        origin = self._history.link(move_of(id_)).hash
        for history in self._history.relatives():
            with suppress(Refused):  # It was deleted meanwhile, or never had this text.
                if (
                    _repair.original_of(history, id_).text
                    and history.link(move_of(id_)).hash == origin
                ):
                    Clerk(around, history).make("strike", None, _repair.strike, id_)
        try:
            around.storage.scrub()
        except Fault as fault:
            message = (
                "The text is struck, but the store's files may still hold it. Strike it again."
            )
            raise Fault(f"{fault.message} {message}", fault.code) from fault
        return move

    def pause(self, *, request: str | None = None) -> int:
        """Stop play, with no name and no reason. Table talk, undo and repairs stay open."""
        return self._clerk.make("pause", request, _repair.set_paused)

    def resume(self, *, request: str | None = None) -> int:
        return self._clerk.make("resume", request, _repair.set_paused)

    def handover(self, seat: str, player: str, *, request: str | None = None) -> int:
        """Give a seat to someone else."""
        return self._clerk.make("handover", request, _repair.handover, seat, player)

    def line(self, topic: str, *, request: str | None = None) -> int:
        """Name a topic to leave out of the story altogether. Nobody is named as having asked."""
        return self._clerk.make("line", request, _repair.boundary, topic)

    def veil(self, topic: str, *, request: str | None = None) -> int:
        """Name a topic to keep off screen. Nobody is named as having asked."""
        return self._clerk.make("veil", request, _repair.boundary, topic)

    # Reading

    def seat(self, who: str) -> Seat:
        """Return the id of the seat that `who` names."""
        return self._clerk.moment().company.seat(who)

    def status(
        self, seat: str | None = None, *, owner: bool = False, at: int | None = None
    ) -> Status:
        """Describe the table now, or as it stood after move `at`, undone or not."""
        viewer = None if seat is None else self.seat(seat)
        moment = self._clerk.moment(at)
        return status_of(moment, moment.gate(viewer, owner), as_reply=False)

    def reply(self, move: int, seat: str | None = None, *, owner: bool = False) -> Status:
        """Describe the table just after `move`, with the events that the move caused."""
        moment = self._clerk.moment(move)
        viewer = None if seat is None else moment.company.seat(seat)
        return status_of(moment, moment.gate(viewer, owner), as_reply=True)

    def log(
        self, seat: str | None = None, *, owner: bool = False, since: int = 0
    ) -> Iterator[LogEntry]:
        """Stream every move after move `since`, undone ones too."""
        moment = self._clerk.moment()
        viewer, head = None if seat is None else moment.company.seat(seat), moment.last.move
        return log_of(self._history, head, min(max(since, 0), head), viewer, owner)

    def story(
        self,
        seat: str | None = None,
        *,
        owner: bool = False,
        format: Literal["md", "html"] = "md",
        mechanics: bool = False,
        progress: Progress | None = None,
    ) -> Iterator[str]:
        """Stream the story, as pieces of one Markdown or HTML document."""
        from turntale.sessions._story import story_of

        status = self.status(seat, owner=owner)
        log = islice(self.log(seat, owner=owner), status.move)
        return story_of(status, reported(log, status.move, progress), format, mechanics)

    def verify(self, *, head: str | None = None, progress: Progress | None = None) -> Verdict:
        """Check chain, dice and rules. `head` is a hash that you kept, which a move must have."""
        from turntale.sessions._verify import verdict_on

        kept = None if head is None else head.strip().lower()
        if kept is not None and not re.fullmatch(r"[0-9a-f]{12,64}", kept):
            message = f"{brief(head)} is not a hash. Give at least its first 12 characters."
            raise Refused(message, "invalid_value")
        return verdict_on(self._history, self._clerk.around.catalog, kept, progress)

    def export(self) -> Iterator[str]:
        """Stream the lines of an archive. It holds every secret."""
        moment = self._clerk.moment()
        head, game = moment.last.move, moment.company.opening.game
        header = archive.Header(
            turntale_archive=archive.FORMAT,
            session=self.name,
            game=game,
            moves=head,
            head=moment.hash,
        )
        yield from archive.write(header, self._history.records(head))
        if self._history.struck_after(head):
            raise Refused("A text was struck during the export. Export again.", "log_moved")
