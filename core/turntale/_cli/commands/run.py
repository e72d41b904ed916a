"""`run`: many requests in one process."""

import io
import sys
from functools import cached_property
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument

from turntale._cli.failure import FAULT, REFUSED, WrongUsage, report
from turntale._cli.invocation import invocation, session_of
from turntale._cli.options import Json, SessionName
from turntale._cli.output import print_note, print_ok
from turntale._cli.performing import narrator
from turntale._cli.reading import STDIN, lines_of, opened
from turntale._cli.requests import Move, Show
from turntale._cli.scripts import Step, steps_of
from turntale.sessions import Refused, Session, TurntaleError

if TYPE_CHECKING:
    from turntale._cli.replies import Narrator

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


def _first_misread(stream: io.BufferedReader, json: bool) -> Step | None:
    """Look ahead for a wrong encoding. Found halfway, it would leave a file half played."""
    if not stream.seekable():
        return None
    for line in lines_of(stream):
        if line.problem and line.problem.code == "bad_encoding":
            return Step(line.number, line.problem, json)
    stream.seek(0)
    return None


class _Runner:
    def __init__(
        self, ctx: typer.Context, session: Session, *, from_file: bool, typing: bool
    ) -> None:
        self._ctx, self._session = ctx, session
        self._from_file, self._typing = from_file, typing
        self._run = invocation(ctx)
        self._status = 0
        self._told = False
        """The transcript has moves that no table has yet been drawn after."""

    @cached_property
    def _narrator(self) -> "Narrator":
        return narrator(self._ctx, self._session)

    def play(self, step: Step) -> None:
        try:
            if isinstance(step.request, Refused):
                raise step.request
            if step.json or self._run.json:
                self._told = False
                print_ok(step.request.status(self._session))
            else:
                self._tell(step.request)
        except WrongUsage as error:
            self._fail(step, Refused(error.message, "malformed"))
        except TurntaleError as error:
            self._fail(step, error)

    def finish(self) -> None:
        if self._told:
            status = self._session.status()
            self._narrator.table(status, view=True)
            self._narrator.what_next(status)
        raise typer.Exit(self._status)

    def _tell(self, request: Show | Move) -> None:
        if isinstance(request, Show):
            self._narrator.table(request.status(self._session), view=True)
        else:
            self._narrator.move(request.make(self._session))
            if self._typing:
                self._narrator.table(self._session.status(), view=False)
        self._told = not (self._typing or isinstance(request, Show))
        sys.stdout.flush()

    def _fail(self, step: Step, error: TurntaleError) -> None:
        if self._from_file or not step.json:
            error.message = f"Line {step.line}: {error.message}"
        status = report(self._run, error, line=step.line, json=step.json)
        if self._from_file:
            raise typer.Exit(status)
        # A program has read its refusal and chosen to go on. A script has not.
        if status == FAULT or (status == REFUSED and not step.json):
            self._status = max(self._status, status)
