"""Backing up, restoring and moving a whole store."""

import json
import os
import sqlite3
import stat
import subprocess
from contextlib import closing

import pytest

from tests.cli.runner import Cli
from tests.record.playing import CATALOG, PASSED, eventful, open_store, refused, results, start
from tests.store.test_damage import run_sql
from turntale.sessions import requests


def everything(db):
    """Return each session's archive, links and waiting request, and the owner's token."""
    with open_store(db) as store:
        sessions = [store.open(each.session) for each in store.sessions()]
        kept = [(list(s.export()), s.links(owner=True), s.consent_request()) for s in sessions]
        return kept, store.owner_token()


@pytest.fixture
def cli(db):
    with open_store(db) as store:
        start(store, "gone")
        eventful(store).submit(requests.Restart(), "Ana")
        store.fork("camp", "spur", at=6).replace_spectators_link()
        store.delete("gone")
        store.replace_owner_token()
    return Cli(db, CATALOG)


@pytest.fixture
def backup(cli, tmp_path):
    cli.ok("backup", tmp_path / "store.backup")
    return tmp_path / "store.backup"


@pytest.mark.parametrize("into", ["sqlite", "postgres"])
def test_a_store_moves_to_either_database_with_every_link(cli, backup, into, request, tmp_path):
    cluster = into == "postgres" and request.getfixturevalue("postgres_cluster")
    other = Cli(cluster.new_database() if cluster else tmp_path / "new" / "other.db", CATALOG)
    assert other.ok("restore", backup)["sessions"] == 2
    assert everything(other.db) == everything(cli.db)
    with open_store(other.db) as store:
        assert results(start(store, "next")) == results(store.open("camp")) == PASSED


def test_a_backup_is_readable_by_its_owner_alone_even_over_an_older_one(cli, backup):
    backup.chmod(0o644)
    cli.ok("backup", backup)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600


@pytest.mark.slow
def test_a_backup_is_of_one_moment_though_play_goes_on(cli, tmp_path):
    before = everything(cli.db)
    with open_store(cli.db) as store, open_store(tmp_path / "copy.db") as copy:
        lines = store.backup()
        begun = [next(lines) for _ in range(3)]
        store.open("camp").say("Ana", "Meanwhile.")
        store.delete("spur")
        copy.restore([*begun, *lines])
    assert everything(tmp_path / "copy.db") == before


def test_replacing_sessions_needs_a_yes(cli, backup):
    before = everything(cli.db)
    cli.ok("say", "camp", "Since the backup.", "--as=Ana")
    cli.ok("fork", "camp", "newer")
    assert cli.error("restore", backup)["code"] == "not_confirmed"
    with open_store(cli.db) as store, refused("not_confirmed", "It has 3"):
        store.restore(backup.read_text("utf-8").split("\n"))
    cli.ok("restore", backup, "--yes")
    assert everything(cli.db) == before


SPOILT = {
    "empty": lambda lines: [],
    "no digest": lambda lines: lines[:-1],
    "cut in a line": lambda lines: [*lines[:9], lines[9][:20]],
    "a row gone": lambda lines: lines[:8] + lines[9:],
    "a row twice": lambda lines: lines[:9] + lines[8:],
    "a word changed": lambda lines: [line.replace(b"quarrel", b"quibble") for line in lines],
    "a huge number": lambda lines: [line.replace(b"[2,1,", b"[2,%d," % 2**63) for line in lines],
    "two backups": lambda lines: lines + lines,
    "a diary": lambda lines: [b"Dear diary,\n"],
}  # fmt: skip


def test_a_cut_or_edited_backup_is_refused_and_changes_nothing(cli, backup):
    cli.ok("say", "camp", "Since the backup.", "--as=Ana")
    before, lines = everything(cli.db), backup.read_bytes().splitlines(keepends=True)
    for how, spoil in SPOILT.items():
        error = cli.error("restore", "-", "--yes", stdin=b"".join(spoil(lines)))
        assert (how, error["code"]) == (how, "bad_backup")
    assert everything(cli.db) == before


def test_an_export_and_a_newer_backup_are_told_apart(cli):
    export = cli("export", "camp").out
    assert "import" in cli.error("restore", "-", "--yes", stdin=export)["message"]
    newer = json.dumps({"turntale_backup": 99})
    assert cli.error("restore", "-", "--yes", stdin=newer)["code"] == "newer_format"


def test_a_backup_that_was_saved_again_on_windows_still_restores(cli, backup, tmp_path):
    resaved = backup.read_text("utf-8").replace("\n", "\r\n").encode("utf-16")
    (path := tmp_path / "resaved").write_bytes(resaved)
    Cli(tmp_path / "other.db").ok("restore", path)
    assert everything(tmp_path / "other.db") == everything(cli.db)


@pytest.mark.parametrize("is_file_left", [True, False])
def test_a_restore_is_safe_beside_the_wal_of_a_crash(tmp_path, is_file_left):
    cli = Cli(tmp_path / "t.db")
    cli.ok("new", "freeplayer", "--name=camp", "--player=Ana", "--player=Bo")
    cli.ok("backup", tmp_path / "backup")
    with cli.start("run", "camp") as crashed:
        for _ in range(20):
            crashed.stdin.write(b'{"do": "say", "as": "Ana", "text": "Lost."}\n')
            crashed.stdin.flush()
            crashed.stdout.readline()
        crashed.kill()
    assert (tmp_path / "t.db-wal").stat().st_size
    if not is_file_left:
        (tmp_path / "t.db").unlink()
    cli.ok("restore", tmp_path / "backup", "--yes")
    assert (cli.ok("show", "camp")["move"], cli.ok("doctor")["database"]) == (1, None)


def test_a_file_too_damaged_to_restore_into_is_left_with_advice(tmp_path):
    cli = Cli(tmp_path / "t.db")
    cli.ok("new", "freeplayer", "--player=Ana", "--player=Bo")
    cli.ok("backup", tmp_path / "backup")
    os.truncate(cli.db, 5000)
    assert "new path" in cli.error("restore", tmp_path / "backup", "--yes", status=3)["message"]


@pytest.fixture
def put_back(db, tmp_path, request):
    """Return a function that copies the store with the database's own tools, and puts it back."""

    def with_sqlite():
        def copy(source, target):
            with closing(sqlite3.connect(source)) as a, closing(sqlite3.connect(target)) as b:
                a.backup(b)

        copy(db, tmp_path / "copy.db")
        return lambda: copy(tmp_path / "copy.db", db)

    def with_pg_dump():
        programs = request.getfixturevalue("postgres_cluster").programs
        dump = subprocess.check_output([programs / "pg_dump", "--clean", db])
        psql = [programs / "psql", "--quiet", "-v", "ON_ERROR_STOP=1", db]
        return lambda: subprocess.run(psql, input=dump, check=True, capture_output=True)

    return with_pg_dump if "://" in db else with_sqlite


@pytest.mark.parametrize("others", [0, 2, 3], ids="{} other moves since".format)
def test_a_session_held_open_notices_that_its_log_went_back(db, put_back, others):
    with open_store(db) as store, open_store(db) as elsewhere:
        session = start(store)
        session.say("Ana", "Kept.")
        restore = put_back()
        for _ in range(2):
            session.say("Ana", "Lost.")
        with session.hold():
            assert "Lost." in "".join(session.story())
        restore()
        for _ in range(others):
            elsewhere.open("camp").say("Bo", "Instead.")
        assert session.say("Ana", "Afterwards.") == 5 + others
        with session.hold():
            assert "Lost." not in "".join(session.story())
        assert (session.restores, results(store.open("camp"))) == (1, PASSED)


def test_a_move_does_not_land_in_the_session_that_a_restore_gave_its_id_to(db, tmp_path):
    with open_store(db) as store, open_store(tmp_path / "other.db") as other:
        session = start(store)
        start(other, "stranger")
        store.restore(other.backup(), replace=True)
        with refused("unknown_session"):
            session.say("Ana", "Hello?")
        assert store.open("stranger").move == 3


def test_no_link_that_was_ended_is_given_out_again_after_a_restore(cli, backup, tmp_path):
    def new_links(db):
        with open_store(db) as store:
            store.restore(backup.read_text("utf-8").split("\n"), replace=True)
            spectators = store.open("camp").replace_spectators_link()
            links = [spectators, *store.fork("camp", "private").links()]
            return {store.replace_owner_token(), *(link.token for link in links)}

    assert new_links(tmp_path / "one.db").isdisjoint(new_links(tmp_path / "two.db"))


def test_a_restore_mends_what_an_open_session_had_read_though_no_move_differs(cli, backup):
    run_sql(cli.db, "UPDATE turntale_texts SET text = 'Garbled' WHERE text IS NOT NULL")
    run_sql(cli.db, "DELETE FROM turntale_secret")
    with open_store(cli.db) as store:
        session = store.open("camp")
        with session.hold():
            assert "Garbled" in "".join(session.story())
        stamp = session.stamp
        cli.ok("restore", backup, "--yes")
        with session.hold():
            assert "Garbled" not in "".join(session.story())
        assert session.stamp != stamp
    assert cli("doctor").status == 0


def test_a_stray_row_or_a_garbled_text_keeps_no_other_session_from_being_restored(tmp_path):
    with open_store(tmp_path / "t.db") as store, open_store(tmp_path / "copy.db") as copy:
        start(store, "broken"), start(store, "sound")
        garble = "UPDATE turntale_texts SET text = CAST(x'68ff' AS TEXT) WHERE session = 1"
        run_sql(str(store.path), garble)
        run_sql(
            str(store.path), "INSERT INTO turntale_texts (session, move, place) VALUES (9, 1, 1)"
        )
        copy.restore(store.backup())
        assert [bool(each.problem) for each in copy.doctor().sessions] == [False, True]


def test_moves_go_on_while_a_restore_waits_for_its_input(db):
    with open_store(db) as store, open_store(db) as other:
        session, lines = start(store), list(store.backup())

        def slowly():
            assert session.say("Ana", "Meanwhile.") == 4
            yield from lines

        assert (other.restore(slowly(), replace=True), session.move) == (1, 3)


def test_a_backup_of_an_empty_store_does_not_replace_a_file(backup, tmp_path):
    before = backup.read_bytes()
    open_store(tmp_path / "empty.db").close()
    assert "no sessions" in Cli(tmp_path / "empty.db").error("backup", backup)["message"]
    assert backup.read_bytes() == before
