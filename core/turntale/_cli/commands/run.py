"""`run`: many requests in one process."""

import io
import sys
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument

from turntale._cli.failure import FAULT, REFUSED, report
from turntale._cli.invocation import invocation, session_of
from turntale._cli.options import Json, SessionName
from turntale._cli.output import print_note, print_ok
from turntale._cli.performing import printer_for
from turntale._cli.scripts import steps_of
from turntale._cli.scripts.step import ScriptStep, Show
from turntale._terminal.reading import STDIN, lines_of, opened
from turntale._threads import lazy
from turntale.sessions import Refused, Session, TurntaleError

if TYPE_CHECKING:
    from turntale._cli.replies import ReplyPrinter

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


def run(
    ctx: typer.Context,
    session: SessionName,
    file: Annotated[
        str, Argument(metavar="FILE", help="JSON Lines, or a plain script. `-` is stdin.")
    ] = STDIN,
    json: Json = False,
) -> None:
    """Play many requests, from a file or stdin.

    Each line is JSON, such as `{"do": "answer", "as": "host", "value": 4}`, or as a person would
    type it, such as `Ana: 4`. A file stops at its first refusal. On stdin, play goes on.
    """
    table, from_file = session_of(ctx, session), file != STDIN
    with opened(file) as stream:
        typing = stream.isatty()
        expect_json = PurePath(file).suffix in _JSON_SUFFIXES if from_file else not typing
        runner = _Runner(ctx, table, from_file=from_file, typing=typing)
        if from_file and (misread := _first_misread(stream, expect_json)):
            runner.play(misread)
        step = None
        for step in steps_of(lines_of(stream), expect_json=expect_json, typing=typing):
            runner.play(step)
    if from_file and step is None:
        print_note(f"{file} holds no requests, so nothing was played.")
    runner.finish()


def _first_misread(stream: io.BufferedReader, json: bool) -> ScriptStep | None:
    """Look ahead for a wrong encoding. Found halfway, it would leave a file half played."""
    if not stream.seekable():
        return None
    for line in lines_of(stream):
        if line.problem and line.problem.code == "bad_encoding":
            return ScriptStep(line.number, json, line.problem)
    stream.seek(0)
    return None


class _Runner:
    def __init__(
        self, ctx: typer.Context, session: Session, *, from_file: bool, typing: bool
    ) -> None:
        self._ctx, self._session = ctx, session
        self._from_file, self._typing = from_file, typing
        self._run = invocation(ctx)
        self._status, self._was_refused, self._is_script = 0, False, False
        self._told = False
        """The transcript has moves that no table has yet been drawn after."""

    @lazy
    def _printer(self) -> "ReplyPrinter":
        return printer_for(self._ctx, self._session)

    def play(self, step: ScriptStep) -> None:
        self._is_script |= not step.json
        try:
            self._carry_out(step)
        except TurntaleError as error:
            misused = error.code == "wrong_usage"  # It is the line's fault, not the command's.
            self._fail(step, Refused(error.message, "malformed") if misused else error)

    def finish(self) -> None:
        if self._told:
            status = self._session.status()
            self._printer.table(status, view=True)
            self._printer.what_next(status)
        # A program has read its refusals and chosen to go on. A script has not.
        raise typer.Exit(self._status or (REFUSED if self._was_refused and self._is_script else 0))

    def _carry_out(self, step: ScriptStep) -> None:
        request, session, json = step.request, self._session, step.json or self._run.json
        if isinstance(request, Refused):
            raise request
        if isinstance(request, Show):
            status = session.status(request.as_, owner=step.all, at=request.at)
            print_ok(status) if json else self._printer.table(status, view=True)
        elif json:
            seat = getattr(request, "as_", None)
            print_ok(session.reply(session.make(request), seat, owner=step.all))
        else:
            self._printer.move(session.make(request))
            if self._typing:
                self._printer.table(session.status(), view=False)
        self._told = not (json or self._typing or isinstance(request, Show))
        sys.stdout.flush()

    def _fail(self, step: ScriptStep, error: TurntaleError) -> None:
        if self._from_file or not step.json:
            error.message = f"Line {step.line}: {error.message}"
        status = report(self._run, error, line=step.line, json=step.json)
        if self._from_file:
            raise typer.Exit(status)
        self._status = FAULT if status == FAULT else self._status
        self._was_refused |= status == REFUSED
