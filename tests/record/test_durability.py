"""A killed process, a full disk or a read-only file loses nothing that was acknowledged."""

import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import pytest
from sqlalchemy.engine.default import DefaultDialect

from tests.cli.runner import PROGRAM, Cli
from tests.postgres import do_without
from tests.record import processes
from tests.record.crash import crash
from tests.record.playing import PASSED, faulted, open_store, results, start
from tests.record.processes import NOBODY, together


@pytest.mark.slow
def test_a_process_killed_at_random_moments_loses_no_acknowledged_move(tmp_path):
    acknowledged, _ = crash(tmp_path, kills=8, seed=1)
    assert acknowledged > 0


@pytest.mark.slow
@pytest.mark.parametrize("size", [0, 5_000, 40_000, 300_000], ids="{} bytes".format)
def test_a_file_that_cannot_grow_is_a_clear_fault_and_play_goes_on_when_it_can(path, size):
    ((made, fault),) = together(1, processes.fill_the_disk, path, size)
    assert (fault.code, str(path) in fault.message) == ("store_failed", True)
    assert "full" in fault.message
    with open_store(path) as store:
        session = store.open("camp")
        assert {entry.move: entry.value for entry in session.log(since=1)} == made
        assert results(session) == PASSED


def test_a_full_disk_stores_no_part_of_a_move_a_fork_or_an_import(path, monkeypatch):
    with open_store(path) as store:
        start(store).say("Ana", "Long. " * 1600)
        lines = list(store.open("camp").export())
    connect = sqlite3.connect

    def cramped(*args, **kwargs):
        connection = connect(*args, **kwargs)
        connection.execute("PRAGMA max_page_count = 1")  # That is, no more than it has.
        return connection

    monkeypatch.setattr(sqlite3, "connect", cramped)
    with open_store(path) as store:
        session = store.open("camp")
        for attempt in (
            lambda: session.say("Ana", "Long. " * 1600),
            lambda: store.fork("camp", "spur"),
            lambda: store.import_archive(lines, name="copy"),
        ):
            with faulted("store_failed", "the disk is full. Nothing was stored"):
                attempt()
        assert len(store.sessions()) == 1
        assert list(session.export()) == lines


@pytest.fixture
def shared_path():
    """A store that belongs to the user whom `play_unprivileged` runs as."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "turntale.db")
        with open_store(path) as store:
            start(store)
        for each in (path, path.parent) if os.geteuid() == 0 else ():
            os.chown(each, NOBODY, NOBODY)
        yield path


def test_a_read_only_file_can_be_read_and_plays_on_once_it_is_writable(shared_path):
    before = shared_path.read_bytes()
    shared_path.chmod(0o400)
    ((read, fault),) = together(1, processes.play_unprivileged, shared_path)
    assert (read, fault.code) == (3, "store_failed")
    assert "read-only" in fault.message
    assert shared_path.read_bytes() == before
    shared_path.chmod(0o600)
    assert together(1, processes.play_unprivileged, shared_path) == [[3, 4]]


def test_a_read_only_folder_is_a_clear_fault(shared_path):
    shared_path.parent.chmod(0o500)
    ((_, fault),) = together(1, processes.play_unprivileged, shared_path)
    assert "folder is read-only" in fault.message
    shared_path.parent.chmod(0o700)
    assert together(1, processes.play_unprivileged, shared_path) == [[3, 4]]


def test_a_store_outlasts_ctrl_c_in_the_middle_of_a_statement(on_disk, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    session = start(on_disk)
    with monkeypatch.context() as patch:
        patch.setattr(DefaultDialect, "do_execute", interrupted)
        with pytest.raises(KeyboardInterrupt):
            on_disk.delete("camp")
    assert session.answer("Ana", 1) == 4


@pytest.mark.slow
def test_each_move_is_synced_to_disk_before_it_is_acknowledged(tmp_path):
    strace = shutil.which("strace") or do_without("strace")
    cli, calls = Cli(tmp_path / "t.db"), tmp_path / "calls"
    cli.ok("new", "freeplayer", "--name=camp", "--player=Ana", "--player=Bo")
    watch = [strace, "-y", "-o", calls, "-e", "trace=write,pwrite64,fsync,fdatasync"]
    says = '{"do": "say", "as": "Ana", "text": "Kept."}\n' * 5
    command = [*watch, *PROGRAM, "--db", cli.db, "run", "camp"]
    subprocess.run(command, input=says, text=True, capture_output=True, check=True)
    *moves, _ = re.split(r"(?m)^write\(1<.*ok.*", calls.read_text())
    last_calls = [re.findall(r"(?m)^(\w+)\(\d+<.*-wal>", move)[-1] for move in moves]
    assert len(last_calls) == 5
    assert set(last_calls) <= {"fsync", "fdatasync"}
