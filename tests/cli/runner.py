"""Runs the command line on a store of its own: in this process for speed, or in a real one."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest import mock

from turntale._cli.launch import launch

PROGRAM = [sys.executable, "-c", "import sys; from turntale._cli import main; sys.exit(main())"]


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        """Each line of stdout, read as JSON."""
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        (only,) = self.lines
        return only


class Cli:
    """`cli("show", "camp")` gives a Result; `cli.ok(...)` and `cli.error(...)` add `--json`."""

    def __init__(self, db, catalog=None):
        self.db, self.catalog = str(db), catalog

    def __call__(self, *args, stdin=b""):
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8") for _ in range(2))
        given = io.TextIOWrapper(io.BufferedReader(io.BytesIO(_bytes(stdin))), "utf-8")
        with (
            mock.patch.object(sys, "stdin", given),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            try:
                status = launch(["--db", self.db, *map(str, args)], catalog=self.catalog)
            except SystemExit as exit_:
                status = exit_.code
        return Result(status, _written(out), _written(err))

    def ok(self, *args, stdin=b""):
        """Return the JSON of a command that must succeed."""
        result = self(*args, "--json", stdin=stdin)
        assert (result.status, result.err) == (0, ""), result
        return result.json

    def error(self, *args, status=1, stdin=b""):
        """Return the `error` of a command that must fail with `status`."""
        result = self(*args, "--json", stdin=stdin)
        assert (result.status, result.lines[-1]["ok"]) == (status, False), result
        return result.lines[-1]["error"]

    def start(self, *args, env=None, **options):
        """Start a real process with pipes of bytes. It sees only the installed plugins."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        env = {**os.environ, "TURNTALE_DB": self.db, **(env or {})}
        return subprocess.Popen([*PROGRAM, *map(str, args)], env=env, **pipes | options)

    def process(self, *args, stdin=b"", env=None):
        """Run a real process to its end."""
        with self.start(*args, env=env) as child:
            out, err = child.communicate(_bytes(stdin), timeout=120)
        return Result(child.returncode, out.decode(), err.decode())


def _bytes(data):
    return data.encode() if isinstance(data, str) else data


def _written(stream):
    stream.flush()
    return stream.buffer.getvalue().decode()
