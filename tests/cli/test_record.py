"""Reading, checking and keeping a session: log, verify, story, export and import."""

import json
import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.cli.records import played, stored
from tests.cli.runner import Cli
from turntale.sessions import Catalog, Fault, Session, Store

ROLL_UNDONE = "Ana: 4\nBo: 2\nAna: yes\nBo: /undo force\nBo: /ooc Hm.\nAna: no\n"
ACTIVE = re.compile("[\0-\t\v-\x1f\x7f-\x9f\u2028\u2029\u202e]")


def numbers(cli, *filters):
    return [line["move"] for line in cli("log", "bids", "--json", *filters).lines]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ("", [1, 2, 3, 4, 5, 6, 7, 8, 9]),
        ("--since 7", [8, 9]),
        ("--seat ana", [2, 4, 6, 9]),
        ("--phase Opening", [1, 2, 3]),
        ("--event rolled", [6, 9]),
        ("--seat Bo --event scored", [5]),
        ("--undone", [6, 7, 9]),
        ("--undone --event rolled", [6, 7, 9]),
        ("--undone --event scored", []),
    ],
)
def test_the_log_is_filtered(cli, filters, expected):
    cli("run", "bids", stdin=ROLL_UNDONE)

    assert numbers(cli, *filters.split()) == expected


def test_one_command_shows_the_undone_roll_who_undid_it_and_that_it_came_again(cli):
    cli("run", "bids", stdin=ROLL_UNDONE)
    text = cli("log", "bids", "--undone").out

    assert re.search(r"\[undone\].*\[forced\].*Bo takes back move 6.*\[foreseen\]", text, re.S)


def test_a_filter_that_fits_nothing_says_what_there_is(cli):
    result = cli("log", "bids", "--event", "roled")

    assert (result.status, result.out) == (0, "")
    assert "turn_started, told" in result.err


def test_nobody_elses_output_depends_on_a_first_sealed_bid(tmp_path, catalog):
    def seen(bid):
        cli = Cli(tmp_path / f"{bid}.db", catalog)
        players = "--player", "Ana", "--player", "Bo"
        cli.ok("new", "quarrel", *players, "--name", "s", "--setup", "fence", "--seed", 1)
        results = [cli("-v", "run", "s", stdin=f"Ana: {bid}"), cli("sessions"), cli("verify", "s")]
        for viewer in (), ("--as", "Bo"):
            for command in "show", "show --at 4", "log", "story --mechanics", "undo", "redo":
                for flags in viewer, (*viewer, "--json"):
                    name, *rest = command.split()
                    results.append(cli(name, "s", *rest, *flags))
        results.append(cli("answer", "s", 9, "--as", "Bo"))
        text = "\n".join(each.out + each.err for each in results).replace(cli.db, "")
        return re.sub(r"[0-9a-f]{12,64}|\d{4}-\d\d-\d\d[ T][\d:.]+", "", text), played(cli, "s")

    (low, low_log), (high, high_log) = seen(1), seen(5)
    assert low == high
    assert low_log != high_log


def test_hostile_text_is_harmless_and_other_scripts_come_through_in_every_output(cli):
    text = "[/x] [bold]whispers[/] :smile: w2.1 \x1b[2J\x07\x9b\x7f\r\u202e café 🌙 שלום"
    results = [
        cli("handover", "bids", "Bo", "[red]Zoë[/x]"),
        cli("say", "bids", text, "--as", "right"),
        cli("run", "bids", stdin="right: /say " + text.replace("\r", "")),
        cli("line", "bids", text, "--json"),
        *(cli(command, "bids") for command in ("show", "log", "story", "export")),
        *(cli(command, "bids", "--json") for command in ("show", "log", "story")),
        cli("story", "bids", "--format", "html"),
    ]

    for result in results:
        assert (result.status, ACTIVE.findall(result.out)) == (0, [])
    assert all("whispers" in each.out and "café 🌙 שלום" in each.out for each in results[1:])
    assert played(cli, "bids")[-1]["value"] == text
    assert "[red]Zoë[/x]" in cli("sessions").out
    assert not ACTIVE.search(cli("run", "bids", text).err + cli("show", "bids", text).err)


def test_verify_reports_each_check_and_holds_the_log_to_a_kept_hash(cli):
    kept = cli.ok("show", "bids")["hash"]
    cli("run", "bids", stdin=ROLL_UNDONE)
    verdict = cli.ok("verify", "bids", "--head", kept, "--strict")

    assert [verdict[check]["result"] for check in ("chain", "dice", "rules")] == ["passed"] * 3
    assert cli.error("verify", "bids", "--head", "0" * 64)["code"] == "check_failed"


def test_verify_names_the_first_move_that_was_tampered_with(cli):
    with closing(sqlite3.connect(cli.db)) as db, db:
        db.execute("UPDATE turntale_moves SET nonce = ? WHERE move = 2", ["0" * 32])
    result = cli("verify", "bids")

    assert (result.status, "chain: failed at move 2" in result.out) == (1, True)


def test_rules_that_are_gone_fail_only_a_strict_verify(cli):
    bare = Cli(cli.db, Catalog(installed=False))

    assert bare.ok("verify", "bids")["rules"]["result"] == "not checked"
    assert bare.error("verify", "bids", "--strict")["code"] == "check_failed"
    assert "not installed" in bare("show", "bids").out


@pytest.mark.parametrize(
    ("name", "flags", "is_html"),
    [("a.HTML", [], True), ("a.txt", [], False), ("a.html", ["--format", "md"], False)],
)
def test_a_storys_format_follows_its_files_name_unless_told(cli, tmp_path, name, flags, is_html):
    reply = cli.ok("story", "bids", "-o", tmp_path / name, *flags)
    story = (tmp_path / name).read_text("utf-8")

    assert (reply["file"], "A fence leans." in story) == (str(tmp_path / name), True)
    assert ("<html" in story) == is_html == (reply["format"] == "html")


def test_a_story_has_mechanics_when_asked_and_is_the_same_in_json(cli):
    cli("run", "bids", stdin=ROLL_UNDONE)

    assert cli.ok("story", "bids")["story"] == cli("story", "bids").out
    assert "The score is 6." not in cli("story", "bids").out
    assert "The score is 6." in cli("story", "bids", "--mechanics").out


def test_an_archive_round_trips_and_never_replaces_a_session(cli, tmp_path):
    file = tmp_path / "bids.jsonl"
    cli("run", "bids", stdin=ROLL_UNDONE + "Bo: /say A\x9bB")
    cli.ok("export", "bids", "-o", file)
    other = Cli(tmp_path / "other.db", cli.catalog)

    assert other.ok("import", file)["move"] == 10
    assert other("export", "bids").out == file.read_text("utf-8")
    assert cli.error("import", file)["code"] == "name_taken"
    assert cli.ok("import", file, "--name", "copy")["session"] == "copy"
    assert os.name == "nt" or file.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda data: data.replace(b"She built", b"He built"), "bad_archive"),
        (lambda data: data.replace(b"She built", b"Sh\xe9 built"), "bad_encoding"),
    ],
)
def test_a_spoilt_archive_is_refused_whole_and_names_the_line(cli, spoil, code):
    before = stored(cli)
    error = cli.error("import", "-", "--name", "x", stdin=spoil(before[0].encode()))

    assert (error["code"], error["message"][:7]) == (code, "Line 4:")
    assert stored(cli) == before


def test_a_failure_halfway_leaves_the_old_file_and_no_other(cli, tmp_path, monkeypatch):
    def cut_short(session):
        yield "half\n"
        raise Fault("The disk failed.", "store_failed")

    monkeypatch.setattr(Session, "export", cut_short)
    (folder := tmp_path / "out").mkdir()
    (folder / "old").write_text("precious")

    for name in "old", "new":
        assert cli.error("export", "bids", "-o", folder / name, status=3)["code"] == "store_failed"
    assert {file.name: file.read_text() for file in folder.iterdir()} == {"old": "precious"}


@pytest.mark.parametrize(
    "name", ["store.db", "store.db-wal", "link", "hard", "other.db", ".", "missing/story.md"]
)
def test_output_never_replaces_a_store_and_says_when_it_cannot_be_written(cli, tmp_path, name):
    (tmp_path / "link").symlink_to(cli.db)
    (tmp_path / "hard").hardlink_to(cli.db)
    Store(tmp_path / "other.db").close()
    before = stored(cli)

    assert cli.error("story", "bids", "-o", tmp_path / name)["code"] == "bad_file"
    assert stored(cli) == before


def test_a_fork_shares_the_past_and_outlives_its_source(cli):
    assert cli.ok("fork", "bids", "twin", "--at", 2)["move"] == 3
    assert cli.ok("delete", "bids", "--yes") == {"ok": True, "session": "bids"}

    assert [each["session"] for each in cli.ok("sessions")["sessions"]] == ["twin", "fresh"]
    assert "A fence leans." in json.dumps(played(cli, "twin"))


def test_a_seats_rolls_are_found_whoever_set_them_off(cli):
    players = "--player", "Ana", "--player", "Bo", "--player", "Cy"
    cli.ok("new", "shooting_moon", "--name", "moon", *players, "--setup", "lighthouse", "--seed", 1)
    cli("run", "moon", "--atomic", Path(__file__).parents[2] / "docs/examples/shooting_moon.txt")
    rolls = cli.ok("rolls", "moon", "--seat", "Ana")["rolls"]
    found = cli("log", "moon", "--seat", "Ana", "--event", "rolled", "--json").lines
    assert [each["move"] for each in found] == [each["move"] for each in rolls]
    assert (len(found), sum(each["player"] == "Ana" for each in found)) == (11, 2)


def test_verify_accounts_for_every_move(cli):
    cli("run", "bids", stdin=ROLL_UNDONE)
    verdict = cli.ok("verify", "bids")
    assert sum(map(int, re.findall(r"\d+", verdict["rules"]["message"]))) == verdict["move"]
