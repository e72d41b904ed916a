"""What `--db` takes, and what it never creates or prints."""

from urllib.parse import quote

import pytest

from tests.cli.runner import Cli
from tests.record.playing import CATALOG, open_store, start

NEW = "new", "parlour", "--name=camp", "--player=Ana", "--player=Bo"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "spelling",
    [
        "host={folder} dbname={name} user=turntale password=p@ss",
        "application_name=tales host={folder} dbname={name} user=turntale",
        "postgresql://turntale@/{name}?host={folder}&password=p@ss=1&options=-c+search_path=public",
        "postgres://turntale@{encoded}/{name}",
        "postgresql+psycopg://turntale:p@ss/w?rd@{encoded}:5432/{name}",
        "postgresql://turntale@{encoded}%2Fnone:5432,{encoded}:5432/{name}",
        "postgresql://turntale@/{name}?host={folder}/none:5432&host={folder}:5432",
    ],
)
def test_each_of_libpqs_spellings_reaches_postgresql(spelling, postgres_cluster, tmp_path):
    url, folder = postgres_cluster.new_database(), postgres_cluster.folder
    name = url.partition("@/")[2].partition("?")[0]
    address = spelling.format(folder=folder, encoded=quote(str(folder), safe=""), name=name)
    started = Cli(address, CATALOG)(*NEW)
    assert (started.status, "p@ss" in started.out) == (0, False)
    assert Cli(url, CATALOG).ok("show", "camp")["move"] == 1
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "spelling",
    [
        "postgresql://ana:hun@ter2@{encoded}/tales",
        "postgresql://ana:hun@ter2@{encoded}/tales?no_such=option",
        "postgresql://ana@{encoded}/tales?password=hun@ter2",
        "host={folder} password='hun ter2",
        "mysql://ana:hun@ter2@db/tales",
    ],
)
def test_no_part_of_a_password_is_printed(spelling, tmp_path):
    pytest.importorskip("psycopg")
    failed = Cli(spelling.format(folder=tmp_path, encoded=quote(str(tmp_path), safe="")))(
        "sessions"
    )
    assert failed.status == 3
    assert not any(part in failed.out + failed.err for part in ("hun", "ter2"))


@pytest.mark.slow
def test_a_command_that_only_reads_creates_nothing(tmp_path):
    cli = Cli(tmp_path / "mistyped" / "t.db")
    assert cli.ok("sessions")["sessions"] == []
    assert "no store at" in cli("sessions").out
    assert cli.error("show", "camp")["code"] == "unknown_session"
    for command in ("doctor",), ("backup", "out"), ("revoke", "owner"):
        assert cli.error(*command)["code"] == "no_store"
    assert cli.error("restore", "missing.backup")["code"] == "bad_file"
    assert list(tmp_path.iterdir()) == []


def test_a_session_is_never_lost_to_memory_in_silence(tmp_path):
    assert "would be lost" in Cli("sqlite:///:memory:", CATALOG).error(*NEW, status=3)["message"]
    assert "Nothing will be saved" in Cli(":memory:", CATALOG)(*NEW).err
    with open_store("sqlite:///:memory:") as store:
        assert start(store).move == 3
    assert list(tmp_path.iterdir()) == []
