"""A store to play in: through a pipe in this process, or through a pseudo-terminal in another."""

import os
import re
import sys
from pathlib import Path

import pexpect

from tests.cli.runner import Cli
from tests.kit.examples import example
from tests.play.heist import HEIST
from turntale.sessions import Catalog, Store

ROOT = Path(__file__).parents[2]
ENTER_OTHER_SCREEN, LEAVE_OTHER_SCREEN = "\x1b[?1049h", "\x1b[?1049l"
UP, TAB, CTRL_C, CTRL_D, CTRL_U, CTRL_Y = "\x1b[A", "\t", "\x03", "\x04", "\x15", "\x19"

_PROGRAM = (
    "import sys; from tests.play.table import catalog; from turntale._cli import main;"
    "sys.exit(main(catalog=catalog()))"
)
_PATIENCE = 120


def catalog():
    return Catalog([HEIST, *map(example, ("campfire", "night_ferry", "pilgrim"))])


class Table:
    def __init__(self, folder, catalog):
        self.folder = folder
        self.cli = Cli(folder / "store.db", catalog)
        self.store = Store(self.cli.db, catalog=catalog)
        self.terminals = []

    def new(self, setup=None, game="heist", **settings):
        """Start the session `job`, with Ana and Bo."""
        return self.store.new(game, ["Ana", "Bo"], name="job", setup=setup, seed=1, **settings)

    def pipe(self, *lines, args=("job",)):
        """Pipe lines to `play`, and return what it prints."""
        result = self.cli("play", *args, stdin="".join(f"{line}\n" for line in lines))
        assert (result.status, result.err) == (0, ""), result
        return result.out

    def terminal(self, *args, **env):
        self.terminals.append(Terminal(self, args or ["job"], env))
        return self.terminals[-1]

    def moves(self, session="job"):
        """The moves that stand, apart from the opening and its setup."""
        log = self.store.open(session).log(owner=True, since=1)
        return [entry for entry in log if entry.live and entry.via != "setup"]

    def close(self):
        for terminal in self.terminals:
            terminal.child.close(force=True)
        self.store.close()


class Terminal:
    """Every step waits for some output, and never for a length of time."""

    def __init__(self, table, args, env):
        inherited = {k: v for k, v in os.environ.items() if "COLOR" not in k and k != "COLUMNS"}
        path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
        env = {**inherited, "TERM": "xterm", "PYTHONUTF8": "1", "PYTHONPATH": path, **env}
        self.child = pexpect.spawn(
            sys.executable,
            ["-c", _PROGRAM, "--db", table.cli.db, "play", *args],
            cwd=table.folder,
            env=env,
            encoding="utf-8",
            dimensions=(40, 80),
            timeout=_PATIENCE,
        )
        self.child.delaybeforesend = None
        self.raw = ""

    def see(self, *texts):
        """Wait for each text in turn, and return all that came, without its control codes."""
        start = len(self.raw)
        for text in texts:
            self.child.expect_exact(text)
            self.raw += self.child.before + self.child.after
        return visible(self.raw[start:])

    def asked(self, *texts):
        """Wait for some texts, and then until the line editor is ready."""
        return self.see(*texts, "\x1b[?2004h")

    def echoed(self, key):
        """Wait until a key is on the screen. A digit within a control code does not count."""
        self.child.expect(rf"(?<![\[?;\d]){re.escape(key)}")
        self.raw += self.child.before + self.child.after

    def press(self, keys):
        self.child.send(keys)

    def type(self, line=""):
        self.child.send(line + "\r")

    def finish(self):
        """Wait for the program to end, and return its exit status."""
        self.child.expect(pexpect.EOF)
        self.raw += self.child.before
        self.child.close()
        return self.child.exitstatus

    @property
    def in_the_open(self):
        """All that was ever on the main screen."""
        hidden = f"{re.escape(ENTER_OTHER_SCREEN)}.*?({re.escape(LEAVE_OTHER_SCREEN)}|\\Z)"
        return visible(re.sub(hidden, "", self.raw, flags=re.DOTALL))


def visible(raw):
    return re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]|\r", "", raw)
