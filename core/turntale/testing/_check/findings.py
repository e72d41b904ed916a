"""What the checks report, and how to see it for yourself."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from secrets import token_hex
from typing import Literal, TypeAlias

import msgspec
from msgspec import Struct

from turntale._basics.shell import shell_line
from turntale.testing._check.script import Script, Start

Kind: TypeAlias = Literal[
    "mutation", "nondeterminism", "snapshot", "no_answer", "endless",
    "action", "restart", "secret", "view", "sentence", "words", "prompt", "option", "fault",
    "saved",
]  # fmt: skip


class Flaw(Exception):
    """Ends a trial. Flaws with the same `origin` are one finding, however their words differ."""

    def __init__(self, kind: Kind, cause: str, origin: str = "") -> None:
        super().__init__(cause)
        self.kind: Kind = kind
        self.cause = cause
        self.origin = origin or cause


class Finding(Struct):
    """`commands` start the session and give it `script`, whose last line shows the flaw.

    A flaw in a saved session has that `archive` instead of a `start`.
    """

    check: Kind
    cause: str
    seed: int
    start: Start | None
    script: Script
    commands: list[str] = []
    archive: str = ""


class Report(Struct, kw_only=True):
    game: str
    games: int
    moves: int
    interruptions: int
    """How many pairs of an action, a restart or a skip and a kind of prompt were tried."""
    secrets: int
    """How many secrets were changed, to see who could tell."""
    saved: int = 0
    """How many saved sessions were opened, and played on."""
    findings: list[Finding]
    unchecked: list[str]
    advice: list[str] = []
    """What is no flaw, but is seldom meant."""
    title: str = ""
    """That of the file, if it was a file that was checked."""
    notes: list[str] = []
    """What the game ignores in the files that it was given, or has had to guess."""

    def lines(self) -> Iterator[str]:
        """Word the findings, and what could not be checked."""
        yield from self.notes
        for finding in self.findings:
            yield f"{finding.check}: {finding.cause}"
            yield "  To see it:" if finding.archive else f"  To see it (seed {finding.seed}):"
            yield from (f"    {command}" for command in finding.commands)
            yield ""
        yield from (f"Advice: {note}" for note in self.advice)
        yield from (f"Not checked: {note}" for note in self.unchecked)

    def save_scripts(self, folder: Path | None = None, options: Sequence[str] = ()) -> None:
        """Write each finding's script to `folder`, or a temporary one, and give it its commands.

        `options` are those that load the game.
        """
        if not self.findings:
            return
        folder = folder or Path(tempfile.mkdtemp(prefix="turntale-check-"))
        folder.mkdir(parents=True, exist_ok=True)
        for number, finding in enumerate(self.findings, 1):
            file = folder / f"{number}-{finding.check}.jsonl"
            file.write_bytes(msgspec.json.Encoder().encode_lines(finding.script))
            # A store of its own, so that following the commands leaves no session in the author's.
            program = ["turntale", "--db", str(folder / f"{token_hex(3)}.db"), *options]
            begin = (
                ["new", *finding.start.arguments()]
                if finding.start
                else ["import", finding.archive]
            )
            finding.commands = [
                shell_line([*program, *begin, "--name", "check"]),
                shell_line([*program, "run", "check", str(file)]),
            ]
