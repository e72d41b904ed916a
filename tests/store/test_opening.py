"""Opening a database: its format, its schema, and files that are not ours."""

import os
import shutil
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, NullPool, create_engine, inspect

from tests.record.playing import PASSED, eventful, faulted, open_store, results, start
from tests.release.save import SAVED
from turntale._store.tables import FORMAT, FORMAT_TABLE, StoredRow
from turntale.sessions import Store

SAVED_STORE = SAVED / "1.0.0" / "store.db"


@contextmanager
def connected(db):
    url = db.replace("postgresql:", "postgresql+psycopg:") if "://" in db else f"sqlite:///{db}"
    with create_engine(url, poolclass=NullPool).begin() as connection:
        yield connection


def schema(connection):
    """Describe all that the database says of our tables, down to partial indexes and cascades."""
    seen = inspect(connection)

    def index(found):
        where = [str(clause) for clause in found.get("dialect_options", {}).values()]
        return found["name"], found["column_names"], found["unique"], where

    return {
        table: (
            [(c["name"], str(c["type"]), c["nullable"]) for c in seen.get_columns(table)],
            seen.get_pk_constraint(table)["constrained_columns"],
            seen.get_foreign_keys(table),
            [each["column_names"] for each in seen.get_unique_constraints(table)],
            sorted(map(index, seen.get_indexes(table))),
            seen.get_table_options(table),
        )
        for table in seen.get_table_names()
        if table != FORMAT_TABLE
    }


def test_the_migrations_make_exactly_the_declared_tables(db):
    open_store(db).close()
    with connected(db) as connection:
        context = MigrationContext.configure(connection, opts={"version_table": FORMAT_TABLE})
        assert context.get_current_revision() == str(FORMAT)
        assert compare_metadata(context, StoredRow.metadata) == []
        migrated = schema(connection)
        StoredRow.metadata.drop_all(connection)
        declared = MetaData()
        for table in StoredRow.metadata.sorted_tables:
            for index in table.to_metadata(declared).indexes:
                index.dialect_kwargs["postgresql_where"] = index.dialect_options["sqlite"]["where"]
        declared.create_all(connection)
        assert migrated == schema(connection)


def test_threads_open_new_stores_together(db, tmp_path):
    addresses = [db] * 4 + [tmp_path / f"{number}.db" for number in range(4)]

    def open_and_start(address):
        with open_store(address) as store:
            return start(store, None).name

    with ThreadPoolExecutor(8) as pool:
        names = list(pool.map(open_and_start, addresses))
    assert len(set(names[:4])) == 4
    assert names[4:] == ["parlour-1"] * 4


def test_a_newer_format_is_refused_and_left_as_it_was(db):
    with open_store(db) as store:
        start(store)
    with connected(db) as connection:
        connection.exec_driver_sql(f"UPDATE {FORMAT_TABLE} SET version_num = '{FORMAT + 1}'")
    with faulted("newer_format", f"format {FORMAT + 1}.*Upgrade"):
        open_store(db)
    with connected(db) as connection:
        back = f"UPDATE {FORMAT_TABLE} SET version_num = '{FORMAT}' WHERE version_num = "
        assert connection.exec_driver_sql(f"{back}'{FORMAT + 1}'").rowcount == 1
    with open_store(db) as store:
        assert results(store.open("camp")) == PASSED


def _database(script):
    def write(path):
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(script)

    return write


def _cut_short(path):
    with open_store(path) as store:
        start(store)
    path.write_bytes(path.read_bytes()[:5000])


@pytest.mark.parametrize(
    ("write", "code", "saying"),
    [
        (lambda path: path.write_text("Dear diary,\n" * 99), "not_a_store", "not a database"),
        (lambda path: path.write_text("Dear diary,\n"), "not_a_store", "not a database"),
        (lambda path: path.write_text("x"), "not_a_store", "not a database"),
        (_database("CREATE TABLE bookmarks (url)"), "not_a_store", "another program's"),
        (
            _database(f"CREATE TABLE {FORMAT_TABLE} AS SELECT '99' AS version_num"),
            "newer_format",
            "untouched",
        ),
        (_database(f"CREATE TABLE {FORMAT_TABLE} (version_num)"), "store_damaged", "format"),
        (_cut_short, "store_damaged", "backup"),
    ],
    ids=["text", "short text", "one byte", "foreign", "newer", "no format", "cut short"],
)
def test_a_file_that_is_not_ours_to_change_keeps_every_byte(tmp_path, write, code, saying):
    path = tmp_path / "file"
    write(path)
    before = path.read_bytes()
    with faulted(code, saying) as caught:
        open_store(path)
    assert str(path) in caught.value.message
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_path_that_can_hold_no_store_is_named(tmp_path):
    (tmp_path / "file").touch()
    with faulted("not_a_store", "is a folder"):
        open_store(tmp_path)
    with faulted("store_failed", "Cannot create"):
        open_store(tmp_path / "file" / "turntale.db")
    with faulted("store_failed", "Cannot create"):
        open_store(tmp_path / ("long" * 100))
    with faulted("not_a_store", "mysql://"):
        open_store("mysql:///turntale")


def test_a_new_file_is_in_wal_mode_and_for_its_owner_alone(tmp_path):
    path = tmp_path / "new folder" / "100% odd?.db"
    with open_store(f"sqlite:///{path}") as store:
        start(store)
        modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in path.parent.iterdir()}
    assert modes == {path.name + suffix: 0o600 for suffix in ("", "-wal", "-shm", "-lock")}
    assert list(path.parent.iterdir()) == [path]


def test_a_backup_of_a_live_store_holds_every_acknowledged_move(tmp_path):
    with open_store(tmp_path / "live.db") as store:
        lines = list(start(store).export())
        with closing(sqlite3.connect(tmp_path / "live.db")) as connection:
            connection.execute("VACUUM INTO ?", [str(tmp_path / "backup.db")])
    with open_store(tmp_path / "backup.db") as backup:
        assert list(backup.open("camp").export()) == lines


def test_a_database_of_format_1_is_migrated_with_its_sessions_whole(db, monkeypatch):
    upgrade = command.upgrade
    with monkeypatch.context() as patched:
        patched.setattr(command, "upgrade", lambda config, _: upgrade(config, "1"))
        open_store(db).close()
    with closing(sqlite3.connect(f"file:{SAVED_STORE}?immutable=1", uri=True)) as saved:
        saved.row_factory = sqlite3.Row
        with connected(db) as connection:
            old = MetaData()
            old.reflect(connection)
            for table in old.sorted_tables:
                connection.execute(table.delete())
                if rows := [dict(row) for row in saved.execute(f"SELECT * FROM {table.name}")]:
                    connection.execute(table.insert(), rows)
    with Store(db) as store:
        assert {each.problem for each in store.doctor().sessions} == {None}
        assert store.admit("q3uPIWE2Nim8Fl1IzsDsxw8HAAAABwIAAAA2")[1].player == "Dee"
        assert store.admit("71eLa_mQH6aMtueeb3PuUxWtAAAAB_4AAAAA")[1].role == "spectator"


def test_a_read_only_file_of_format_1_is_read_and_left_as_it_was(tmp_path, monkeypatch):
    path = shutil.copyfile(SAVED_STORE, tmp_path / "store.db")
    monkeypatch.setattr("os.access", lambda _, mode: mode != os.W_OK)  # Root may write to any file.
    with Store(path) as store:
        session = store.open("mymf-repaired")
        assert "## Cast" in "".join(session.story())
        with faulted("store_failed", "read-only"):
            session.pause()
    assert path.read_bytes() == SAVED_STORE.read_bytes()


def test_no_statement_needs_a_sqlite_newer_than_3_34(tmp_path, monkeypatch):
    statements, connect = [], sqlite3.connect

    def traced(*args, **kwargs):
        connection = connect(*args, **kwargs)
        connection.set_trace_callback(statements.append)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    monkeypatch.setattr(sqlite3.dbapi2, "sqlite_version_info", (3, 34, 1))
    with open_store(tmp_path / "t.db") as store:
        eventful(store)
        store.restore(list(store.backup()), replace=True)
    assert any("INSERT INTO turntale_sessions" in each for each in statements)
    assert [each for each in statements if "RETURNING" in each] == []
