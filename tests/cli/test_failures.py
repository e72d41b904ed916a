"""Bad input names its cause, earns the right exit status, and changes nothing."""

import json
from importlib.metadata import version

import pytest

from tests.cli.records import stored
from tests.cli.runner import Cli
from turntale.sessions import Session

ANA = "--as", "Ana"
CROWD = [word for n in range(33) for word in ("--player", f"p{n}")]

BAD = [
    (("answer", "fresh", "x", "--as", "Bo"), 1, "wrong_seat", "Waiting for: Ana"),
    (("answer", "bids", 1, "--as", "Anna"), 1, "unknown_seat", "Anna"),
    (("answer", "bids", 6, *ANA), 1, "invalid_value", "from 1 to 5"),
    (("answer", "bids", -1, *ANA), 1, "invalid_value", "from 1 to 5"),
    (("answer", "bids", 1, *ANA, "--prompt", "1.1"), 1, "stale_prompt", "bid (3.1)"),
    (("new", "quarel", "--player", "A"), 1, "unknown_game", "Did you mean 'quarrel'?"),
    (("show", "bidz"), 1, "unknown_session", "Did you mean 'bids'?"),
    (("show", "bids", "--at", 10**30), 1, "unknown_move", "from 1 to 3"),
    (("act", "bids", "correct", "{1", *ANA), 1, "malformed", "not valid JSON"),
    (("act", "bids", "correct", '{"a":' * 33 + "1" + "}" * 33, *ANA), 1, "too_deep", "32 levels"),
    (("say", "bids", "x" * 10_001, *ANA), 1, "too_long", "10,000"),
    (("say", "bids", "caf\udce9", *ANA), 1, "invalid_value", "valid Unicode"),
    (("new", "quarrel", *CROWD), 1, "player_count", "32 seats"),
    (("run", "bids", "no-such-\udce9.txt"), 1, "bad_file", "No such file"),
    (("import", "~nobody-here.jsonl"), 1, "bad_file", "No such file"),
    (("story", "bids", "-o", "~nobody-here/story.md"), 1, "bad_file", "No such file"),
    (("import", "."), 1, "bad_file", "Cannot read ."),
    (("delete", "bids"), 1, "not_confirmed", "--yes"),
    (("strike", "bids", "w2.1"), 1, "not_confirmed", "--yes"),
    (("strike", "bids", "w9.9", "--yes"), 1, "unknown_words", "w9.9"),
    (("shwo", "bids"), 2, "wrong_usage", "Did you mean 'show'?"),
    (("answer", "bids", 4), 2, "wrong_usage", "--as"),
    (("answer", "bids", *ANA, "--atuo"), 2, "wrong_usage", "--auto"),
    (("answer", "bids", 4, *ANA, "--auto"), 2, "wrong_usage", "not both"),
    (("answer", "bids", *ANA, "--field", "bid"), 2, "wrong_usage", "KEY=VALUE"),
    (("answer", "bids", *ANA, "--field", "a=1", "--field", "a=2"), 2, "wrong_usage", "twice"),
    (("answer", "bids", "c4", "c6", *ANA), 2, "wrong_usage", "Put quotes around"),
    (("say", "bids", "-oh no", *ANA), 2, "wrong_usage", "goes last, after '--'"),
    (("answer", "bids", "--well, no", *ANA), 2, "wrong_usage", "goes last, after '--'"),
    (("answer", "bids", *ANA, "--aloud"), 1, "invalid_value", "Only narration can be said aloud"),
    (("undo", "bids", "--to", "nine"), 2, "wrong_usage", "--to"),
    (("sessions", "--offset", 10**30), 2, "wrong_usage", "--offset"),
    (("story", "bids", "--format", "pdf"), 2, "wrong_usage", "'--format': 'pdf' is not"),
    (("act", "bids", "crash", 1, *ANA), 3, "rules_failed", "--traceback"),
    (("act", "bids", "run_on", *ANA), 3, "runaway", "10,000 events"),
]


@pytest.mark.parametrize(("command", "status", "code", "cause"), BAD, ids=[bad[2] for bad in BAD])
def test_bad_input_is_explained_and_changes_nothing(cli, command, status, code, cause):
    before = stored(cli)
    as_json, as_text = cli(*command, "--json"), cli(*command)

    message = as_json.json["error"]["message"]
    assert as_json.json == {"ok": False, "error": {"code": code, "message": message}}
    assert cause in message
    assert (as_json.status, as_json.err) == (status, "")
    assert (as_text.status, as_text.out, as_text.err) == (status, "", f"Error: {message}\n")
    assert stored(cli) == before
    assert cli.ok("answer", "bids", 4, *ANA)["move"] == 4


@pytest.mark.parametrize(
    ("stdin", "code"),
    [("café".encode("cp1252"), "bad_encoding"), ("word\n" * 300_000, "too_long")],
    ids=["legacy", "huge"],
)
def test_a_value_on_stdin_is_checked_like_a_file(cli, stdin, code):
    assert cli.error("say", "bids", "-", *ANA, stdin=stdin)["code"] == code


def test_a_file_that_is_no_database_is_left_as_it_was(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("Buy dice.\n" * 100)

    assert Cli(notes).error("sessions", status=3)["code"] == "not_a_store"
    assert notes.read_text() == "Buy dice.\n" * 100


def test_a_store_inside_a_file_is_refused_for_that_reason(tmp_path):
    (tmp_path / "notes").touch()
    error = Cli(tmp_path / "notes" / "store.db").error("sessions", status=3)
    assert "notes is not a folder" in error["message"]


def test_json_before_the_command_is_told_where_to_go(cli):
    result = cli("--json", "show", "bids")
    assert result.status == 2
    assert result.json["error"]["message"].startswith("Put --json after the command")


def test_a_question_whose_game_is_gone_is_not_called_private(cli):
    shown = Cli(cli.db)("show", "fresh").out
    assert "a question that cannot be shown" in shown
    assert "is not installed" in shown


@pytest.mark.parametrize("name", ["-1.jsonl", "-a copy.jsonl"])
def test_a_file_whose_name_begins_with_a_dash_keeps_that_name(cli, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert cli.ok("export", "bids", "-o", name)["file"] == name
    assert (tmp_path / name).is_file()
    assert cli("import", "--name", "copy", "--", name).status == 0


def test_only_traceback_shows_what_a_fault_said(cli):
    command = "act", "bids", "crash", 31337, *ANA
    quiet, loud = cli("-v", *command), cli("--traceback", *command, "--json")

    assert "31337" not in quiet.out + quiet.err
    assert "ValueError: a secret 31337" in loud.err
    assert "31337" not in loud.out
    assert loud.status == 3


def test_a_bug_of_our_own_is_a_fault_that_quotes_nothing(cli, monkeypatch):
    monkeypatch.setattr(Session, "status", lambda *args, **flags: {}["a secret"])
    error = cli.error("show", "bids", status=3)

    assert error["code"] == "internal_error"
    assert "a secret" not in error["message"]


def test_diagnostics_name_the_session_the_move_and_the_code_but_no_text(cli):
    made = cli("--log-json", "say", "bids", "Mulberries", *ANA, "--json")
    refused = cli("answer", "bids", "Mulberries", *ANA, "--json", "--log-json")
    stored_note, refusal = (json.loads(each.err.splitlines()[0]) for each in (made, refused))

    assert stored_note.items() >= {"event": "move_stored", "session": "bids", "move": 4}.items()
    assert refusal.items() >= {"code": "invalid_value", "session": "bids", "move": 4}.items()
    assert "Mulberries" not in made.err + refused.err
    assert (made.json["ok"], refused.json["ok"]) == (True, False)
    assert "event=fault" in cli("-v", "act", "bids", "crash", 1, *ANA).err


def test_help_and_version_are_no_failures(cli):
    assert cli("--version").out == f"turntale {version('turntale')}\n"
    assert (cli("answer", "-h").status, "--prompt" in cli("answer", "-h").out) == (0, True)


def test_a_refusal_of_one_field_names_it(cli):
    cli.ok("new", "freeplayer", "--name=f", "--player=Ana", "--player=Bo", "--setup=salt_road")
    answer = "answer", "f", "--as=Bo", "--prompt=challenge", "--field=goal=Win", "--field=plan= "
    assert json.loads(cli(*answer, "--json").out)["error"]["field"] == "plan"
    assert "(in the field plan)" in cli(*answer).err
