"""Carrying out the steps of `run`, and replying to each."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

import typer

from turntale._cli.failure import FAULT, REFUSED, report
from turntale._cli.invocation import invocation
from turntale._cli.output import ok_line, print_note, print_ok, print_text
from turntale._cli.performing import printer_for, status_after, status_json
from turntale._cli.scripts import ScriptStep
from turntale._client.audit import Log
from turntale._client.linked import AnySession, LinkedSession, sees_only_its_own
from turntale._client.queries import Query, Show, Wait, reply_of
from turntale._client.verbs import info_of
from turntale.sessions import Refused, Session, TurntaleError

if TYPE_CHECKING:
    from turntale._cli.replies import ReplyPrinter

Steps: TypeAlias = Callable[[AnySession], Iterable[ScriptStep]]
"""Reads the input against a session, which for a dry or an atomic run is a copy."""

_WITHHELD = "From here on nothing is shown, since it would give away a roll, a draw or a secret."


class Runner:
    """If it `stops`, the first refusal ends the run."""

    def __init__(
        self, ctx: typer.Context, session: AnySession, *, stops: bool, typing: bool
    ) -> None:
        self.steps = 0
        self._ctx, self._run, self._session = ctx, invocation(ctx), session
        self._stops, self._typing = stops, typing
        self._printers: dict[AnySession, ReplyPrinter] = {}
        self._was_refused = self._has_faulted = self._is_script = False
        self._told = False
        """The transcript has moves that no table has yet been drawn after."""

    @property
    def exit_status(self) -> int:
        # A program has read its refusals and chosen to go on. A script has not.
        return FAULT if self._has_faulted else REFUSED * (self._was_refused and self._is_script)

    def play(self, steps: Steps) -> None:
        for step in steps(self._session):
            with self._reporting(step):
                self._reply(self._session, step, self._make(self._session, step))
        self._finish()

    def play_whole(self, steps: Steps) -> None:
        """Store every move or none. Replies come only then, so that a failure foretells no roll."""
        held: list[str | range | tuple[ScriptStep, int]] = []
        with self._batch(keep=True) as copy:
            for step in steps(copy):
                with self._reporting(step, " Nothing was stored."):
                    move = self._make(copy, step, can_wait=False)
                    if move is None:
                        held.append((step, copy.move))
                    elif step.json or self._run.json:  # Later, the state would have to be rebuilt.
                        held.append(ok_line(_status_after(copy, step, move)))
                    elif held and isinstance(moves := held[-1], range):
                        held[-1] = range(moves.start, copy.move + 1)
                    else:
                        held.append(range(move, copy.move + 1))
        for each in held:
            if isinstance(each, str):
                print(each)
            elif isinstance(each, range):
                self._printer(self._session).moves(each)
            else:
                self._reply(self._session, each[0], None, each[1])
            self._told = isinstance(each, range)
        self._finish()

    def try_out(self, steps: Steps) -> None:
        """Store nothing, and show nothing that the real moves would be the first to show."""
        start, is_open = self._session.move, True
        with self._batch(keep=False) as copy:
            for step in steps(copy):
                with self._reporting(step, withheld=not is_open):
                    move = self._make(copy, step, can_wait=False)
                    if is_open and move and _foretells(copy, start, move):
                        is_open = False
                        print_note(_WITHHELD)
                    if is_open:
                        self._reply(copy, step, move)
                    elif step.json or self._run.json:
                        print_ok({"session": copy.name, "move": copy.move, "withheld": True})
        self._is_script = True
        if not self._run.json and self._told:
            print_note("This was a dry run, so nothing was stored.")

    def _batch(self, keep: bool) -> AbstractContextManager[Session]:
        if isinstance(self._session, LinkedSession):
            message = "A dry or an atomic run plays on a copy, so it needs the database."
            raise Refused(message, "not_allowed")
        return self._session.batch(keep=keep)

    def _make(self, session: AnySession, step: ScriptStep, *, can_wait: bool = True) -> int | None:
        """Make a step's move. One that only reads has none, but is refused now if it will be."""
        request = step.request
        if isinstance(request, TurntaleError):
            raise request
        if isinstance(request, Wait) and not can_wait:
            raise Refused("Nobody else can move in a dry or an atomic run.", "malformed")
        if isinstance(request, Query):
            if not can_wait:
                session.status(request.as_, at=getattr(request, "at", None), detail="outline")
            return None
        if step.all and isinstance(session, LinkedSession):
            raise sees_only_its_own()
        return session.make(request)

    def _reply(
        self, session: AnySession, step: ScriptStep, move: int | None, newest: int | None = None
    ) -> None:
        request, json = step.request, step.json or self._run.json
        if isinstance(request, Show) and request.at is None:
            request.at = newest
        if isinstance(request, Query) and json:
            print_ok(reply_of(request, session, step.all))
        elif isinstance(request, Query):
            self._print_query(session, request, step.all)
        elif move is not None and json:
            print_ok(_status_after(session, step, move))
        elif move:
            self._printer(session).move(move)
            if self._typing:
                self._printer(session).table(session.status(), view=False)
        self._told = not (json or self._typing or move is None)
        sys.stdout.flush()

    def _print_query(self, session: AnySession, request: Query, owner: bool) -> None:
        printer = self._printer(session)
        if isinstance(request, Show):
            printer.table(request.status(session, owner), view=True)
        elif isinstance(request, Wait):
            printer.table(request.status(session, owner)[0], view=True)
        elif isinstance(request, Log):
            for entry in request.entries(session, owner):
                printer.entry(entry)
        else:
            print_text(info_of(request).text(reply_of(request, session, owner)))

    def _finish(self) -> None:
        if self._told:
            status, printer = self._session.status(), self._printer(self._session)
            printer.table(status, view=True)
            printer.what_next(status)

    def _printer(self, session: AnySession) -> "ReplyPrinter":
        if session not in self._printers:
            self._printers[session] = printer_for(self._ctx, session)
        return self._printers[session]

    @contextmanager
    def _reporting(
        self, step: ScriptStep, after: str = "", withheld: bool = False
    ) -> Iterator[None]:
        self.steps, self._is_script = self.steps + 1, self._is_script or not step.json
        try:
            yield
        except TurntaleError as error:
            if error.code in ("wrong_usage", "unknown_command"):  # The line is at fault, not `run`.
                error = Refused(error.message, "malformed")
            elif withheld and error.code != "malformed" and isinstance(error, Refused):
                error = Refused("This would be refused. To say why could spoil it.", error.code)
            where = f"Line {step.line}: " * (self._stops or not step.json)
            error.message = where + error.message + after
            status = report(self._run, error, line=step.line, json=step.json)
            if self._stops:
                raise typer.Exit(status) from None
            self._has_faulted |= status == FAULT
            self._was_refused |= status == REFUSED


def _status_after(session: AnySession, step: ScriptStep, move: int) -> dict[str, Any]:
    seat = getattr(step.request, "as_", None)
    return status_json(session, status_after(session, move, seat, step.all))


def _foretells(copy: Session, start: int, move: int) -> bool:
    """Say whether a move uses chance that nobody could foresee, or opens an earlier secret."""
    events = [event for entry in copy.log(owner=True, since=move - 1) for event in entry.events]
    for event in events:
        if event.name in ("rolled", "drew") and not event.data.get("manual"):
            if not copy.status(detail="outline").predictable:
                return True
        elif event.name == "words_revealed" or (
            event.name == "answers_revealed" and min(event.data["moves"], default=move) <= start
        ):
            return True
    return False
