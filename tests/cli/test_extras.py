"""A command whose extra is not installed."""

import subprocess
import sys

import pytest

from tests.cli.runner import PROGRAM, Cli


@pytest.mark.parametrize(
    ("extra", "package", "command"),
    [
        ("web", "segno", ["serve", "--port=0"]),
        ("notify", "apprise", ["notify", "t", "--as=Ana", "json://127.0.0.1:9"]),
        ("mcp", "mcp", ["mcp", "t", "--as=Ana"]),
    ],
)
def test_it_says_how_to_get_the_extra(tmp_path, extra, package, command):
    (cli := Cli(tmp_path / "a.db")).ok("new", "freeform", "--name=t", "--player=Ana")
    program = f"import sys; sys.modules[{package!r}] = None; {PROGRAM[-1]}"
    args = [sys.executable, "-c", program, "--db", cli.db, *command]
    result = subprocess.run(args, capture_output=True, text=True, input="", timeout=120)
    assert (result.returncode, result.stdout) == (3, "")
    assert f"pip install '.[{extra}]'" in result.stderr
