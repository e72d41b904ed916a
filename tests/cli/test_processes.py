"""What only a real process shows: pipes, signals, terminals, locales and start-up."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.records import played
from tests.cli.runner import PROGRAM

pytestmark = pytest.mark.slow

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals or a pseudo-terminal")


def start_game(cli, name):
    players = "--player", "Ana", "--player", "Bo"
    return cli.ok(
        "new", "freeplayer", *players, "--name", name, "--setup", "salt_road", "--seed", 3
    )


def at_terminal(cli, *args, program=PROGRAM):
    import pexpect

    words = [*program[1:], "--db", cli.db, *map(str, args)]
    env = {**os.environ, "TERM": "xterm"}
    return pexpect.spawn(program[0], words, env=env, encoding="utf-8", timeout=60)


def test_a_process_for_each_move_gives_the_same_session_as_one_process(cli):
    status, _ = start_game(cli, "many"), start_game(cli, "one")
    script = ""
    for _ in range(4):
        seat, key = next((p["seat"], p["key"]) for p in status["prompts"] if not p.get("aside"))
        flags = "--auto", "--as", seat, "--prompt", key, "--json"
        status = cli.process("answer", "many", *flags).json
        script += f"{seat} ({key}): /auto\n"

    assert cli.process("run", "one", stdin=script).status == 0
    assert played(cli, "one") == played(cli, "many")


@posix_only
@pytest.mark.parametrize("line", ['{"do": "say", "as": "Bo", "text": "Hi"}', "Bo: /say Hi"])
def test_run_answers_each_line_before_the_next_and_leaves_quietly_on_ctrl_c(cli, line):
    move = start_game(cli, "live")["move"]
    with cli.start("run", "live", "--json", env={"PYTHONUNBUFFERED": ""}) as child:
        for expected in move + 1, move + 2:
            child.stdin.write(line.encode() + b"\n")
            child.stdin.flush()
            assert json.loads(child.stdout.readline())["move"] == expected
        child.send_signal(signal.SIGINT)

        assert (child.wait(60), child.stderr.read()) == (130, b"")


@posix_only
@pytest.mark.parametrize("command", ["log", "export"])
def test_a_closed_pipe_ends_a_command_quietly(cli, command):
    with cli.start(command, "bids") as child:
        child.stdout.close()

        assert (child.wait(60), child.stderr.read()) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_stdout_on_a_full_disk_is_an_error_with_its_cause(cli):
    with Path("/dev/full").open("wb") as full, cli.start("export", "bids", stdout=full) as child:
        errors = child.stderr.read().decode()

    assert (child.returncode, errors.count("\n"), "No space left" in errors) == (1, 1, True)


def test_output_works_in_a_locale_that_is_not_utf8(cli):
    cli.ok("say", "bids", "café 🌙", "--as", "Bo")
    env = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    log = cli.process("log", "bids", "--json", env=env)

    assert (log.out.isascii(), log.lines[-1]["value"]) == (True, "café 🌙")
    assert "café 🌙" in cli.process("story", "bids", env=env).out
    assert "Bo narrates" in cli.process("log", "bids", env=env).out
    archive = cli.process("export", "bids", env=env).out
    assert cli.ok("import", "-", "--name", "copy", stdin=archive)["move"] == 4


@posix_only
@pytest.mark.parametrize(
    ("command", "named", "reply", "status"),
    [
        (("delete", "bids"), "bids", "", 1),
        (("delete", "bids"), "bids", "Y", 0),
        (("strike", "bids", "w2.1"), "A fence leans.", "no", 1),
        (("strike", "bids", "w2.1"), "A fence leans.", "yes", 0),
    ],
)
def test_at_a_terminal_destroying_asks_first(cli, command, named, reply, status):
    with at_terminal(cli, *command) as terminal:
        terminal.expect_exact(named)
        terminal.expect_exact("[y/N]")
        terminal.sendline(reply)
        terminal.read()

    assert terminal.exitstatus == status
    assert ("A fence leans." in cli("log", "bids").out) == (status == 1)


@posix_only
def test_at_a_terminal_a_blank_line_ends_a_block(cli):
    start_game(cli, "live")
    with at_terminal(cli, "run", "live") as terminal:
        terminal.send("Bo: /say\n  Rain\n  falls.\n\n")
        terminal.expect_exact("Rain falls.")
        terminal.sendeof()
        terminal.read()

    assert terminal.exitstatus == 0


@posix_only
def test_a_slow_command_shows_progress_only_on_a_terminal(cli, tmp_path, monkeypatch):
    cli.ok("export", "bids", "-o", archive := tmp_path / "bids.jsonl")
    hasty = "import turntale._cli.progress as p; p.QUIET_SECONDS = 0; " + PROGRAM[-1]
    with at_terminal(cli, "import", archive, "--name", "a", program=[*PROGRAM[:-1], hasty]) as tty:
        assert "Importing" in tty.read()

    monkeypatch.setattr("turntale._cli.progress.QUIET_SECONDS", 0)
    assert cli("import", archive, "--name", "b").err == ""


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", {"sqlalchemy", "sqlite3", "starlette", "structlog", "prompt_toolkit"}),
        ("games", {"sqlalchemy", "sqlite3", "starlette", "structlog", "prompt_toolkit"}),
        ("pause bids --json", {"rich", "alembic", "structlog", "starlette", "turntale.testing"}),
    ],
)
def test_a_command_loads_only_what_it_needs(cli, command, unwanted):
    code = (
        "import sys; from turntale._cli import main; main(); print(*sys.modules, file=sys.stderr)"
    )
    words = [sys.executable, "-c", code, "--db", cli.db, *command.split()]
    loaded = set(subprocess.run(words, capture_output=True, text=True).stderr.split())

    assert "typer" in loaded
    assert loaded & unwanted == set()
