"""Files, joining, whispers, sheets and time limits, by command, request and plain script."""

import json
import time

import pytest

from tests.cli.runner import Cli
from tests.kit.examples import example
from turntale.sessions import Catalog


@pytest.fixture
def cli(tmp_path):
    cli = Cli(tmp_path / "store.db", Catalog([example("night_ferry")]))
    cli.ok("new", "night_ferry", "--name", "boat", "--player", "Ana")
    cli.ok("answer", "boat", "I steer.", "--as", "Ana")
    return cli


COMMANDS = [
    ["join", "boat", "Bo"],
    ["say", "boat", "Vote no.", "--as", "Bo", "--to", "Ana"],
    ["set", "boat", "fares", "4", "--as", "Ana"],
    ["set", "boat", "fares", "--remove", "1", "--as", "Bo"],
    ["set", "boat", "lost property", "--add", "A left-hand glove", "--as", "Bo"],
    ["whispers", "boat", "off"],
    ["leave", "boat", "--as", "Bo"],
    ["tick", "boat", "--early"],
]
REQUESTS = [
    {"do": "join", "player": "Bo"},
    {"do": "say", "as": "Bo", "text": "Vote no.", "to": ["Ana"]},
    {"do": "set", "as": "Ana", "name": "fares", "value": 4},
    {"do": "set", "as": "Bo", "name": "fares", "remove": 1},
    {"do": "set", "as": "Bo", "name": "lost property", "add": "A left-hand glove"},
    {"do": "whispers", "on": False},
    {"do": "leave", "as": "Bo"},
    {"do": "tick", "early": True},
]
SCRIPT = """/join Bo
Bo: /whisper Ana: Vote no.
Ana: /set fares 4
Bo: /set Fares -1
Bo: /set Lost property + A left-hand glove
/whispers off
Bo: /leave
/tick early
"""


@pytest.mark.slow
@pytest.mark.parametrize("way", ["commands", "requests", "script"])
def test_each_way_makes_the_same_moves(cli, way):
    if way == "commands":
        assert [cli(*command).status for command in COMMANDS] == [0] * len(COMMANDS)
    else:
        lines = SCRIPT if way == "script" else "\n".join(map(json.dumps, REQUESTS))
        assert cli("run", "boat", stdin=lines).err == ""
    assert [entry["text"] for entry in cli("log", "boat", "--as", "Ana", "--json").lines[2:]] == [
        "Bo joins the table.",
        "Bo whispers to Ana: Vote no.",
        "Ana changes “Fares”.",
        "Bo changes “Fares”.",
        "Bo changes “Lost property”.",
        "The table turns whispers off.",
        "Bo leaves the table.",
        "Time is up for Ana.",
    ]
    _, fares, lost = cli.ok("show", "boat")["view"]
    assert (fares["value"], lost["items"][0]["text"]) == (3, "A left-hand glove")
    assert cli("verify", "boat", "--strict").status == 0


@pytest.mark.parametrize("command", [["tick"], ["show", "boat"], ["wait", "boat", "--as", "Ana"]])
def test_whichever_command_finds_a_timeout_due_makes_it(cli, command, monkeypatch):
    assert cli("tick").out == "Nothing is due.\n"
    due = cli.ok("show", "boat")["prompts"][0]["due"]
    monkeypatch.setattr(time, "time", lambda: due)
    cli.ok(*command)
    assert [entry["kind"] for entry in cli("log", "boat", "--json").lines[2:]] == ["timeout"]


def test_a_bad_file_makes_no_session(cli, tmp_path):
    (path := tmp_path / "mine.csv").write_text("passenger,asks,fare\nA ghost,nothing,free\n")
    error = cli.error("new", "night_ferry", "--player", "Ana", "--file", f"passengers={path}")
    assert (error["code"], error["field"]) == ("bad_file", "passengers")
    assert "Row 2, column C" in error["message"]
    assert len(cli.ok("sessions")["sessions"]) == 1
