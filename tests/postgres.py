"""A throw-away PostgreSQL cluster. The `postgres_url` fixture is an empty database in it."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import pytest

_START_SECONDS = 60


class Cluster:
    """A server that listens only on a Unix socket in its own folder."""

    def __init__(self, programs, folder, fsync):
        self.programs, self.folder, self._fsync = programs, folder, fsync
        self._numbers = count(1)
        self._server = None
        # PostgreSQL refuses to run as root.
        self.as_its_user = {"cwd": folder}
        if os.geteuid() == 0:
            import pwd

            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            self.as_its_user |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        flags = ["--username=turntale", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        made = subprocess.run(
            [programs / "initdb", *flags, "--no-sync", folder / "data"],
            capture_output=True,
            text=True,
            **self.as_its_user,
        )
        assert made.returncode == 0, made.stderr

    def start(self):
        import psycopg

        log = self.folder / "server.log"
        settings = ["-k", self.folder, "-c", "listen_addresses=", "-c", f"fsync={self._fsync}"]
        with log.open("a") as output:
            self._server = subprocess.Popen(
                [self.programs / "postgres", "-D", self.folder / "data", *settings],
                stdout=output,
                stderr=output,
                **self.as_its_user,
            )
        deadline = time.monotonic() + _START_SECONDS
        while True:
            try:
                return self.execute("SELECT 1")
            except psycopg.OperationalError:
                alive = self._server.poll() is None and time.monotonic() < deadline
                assert alive, f"PostgreSQL did not start:\n{log.read_text()}"
                time.sleep(0.05)

    def stop(self):
        if self._server:
            self._server.send_signal(signal.SIGINT)  # A fast shutdown, which ends all clients.
            self._server.wait()
            self._server = None

    def url(self, database):
        return f"postgresql://turntale@/{database}?host={self.folder}"

    def execute(self, statement, url=None):
        """Run one statement, by default in the maintenance database, and return its rows."""
        import psycopg

        with psycopg.connect(url or self.url("postgres"), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def new_database(self, options=""):
        """Make an empty database, and return its URL."""
        name = f"test{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    @contextmanager
    def frozen(self):
        """Stop the server's processes where they are, as a hung machine would."""
        backends = [pid for (pid,) in self.execute("SELECT pid FROM pg_stat_activity")]

        def send(signal_):
            for pid in (self._server.pid, *backends):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal_)

        send(signal.SIGSTOP)
        try:
            yield
        finally:
            send(signal.SIGCONT)

    def disconnect(self, url):
        """End every other connection to a database, as a failover or a firewall would."""
        others = "datname = current_database() AND pid <> pg_backend_pid()"
        self.execute(
            f"SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE {others}", url
        )


def find_programs():
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    return max((path.parent for path in installed), key=lambda p: float(p.parts[-2]), default=None)


def do_without(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


@pytest.fixture(scope="session")
def postgres_cluster():
    try:
        import psycopg  # noqa: F401
    except ImportError:
        do_without("psycopg, from the postgres extra,")
    programs = find_programs() or do_without("The PostgreSQL server (initdb)")
    with running(programs) as cluster:
        yield cluster


@contextmanager
def running(programs, fsync=False):
    # Not pytest's own folder, which another user cannot enter, and is too deep for a socket.
    with tempfile.TemporaryDirectory(prefix="turntale-pg-") as folder:
        cluster = Cluster(programs, Path(folder), fsync)
        try:
            cluster.start()
            yield cluster
        finally:
            cluster.stop()


@pytest.fixture
def postgres_url(postgres_cluster):
    return postgres_cluster.new_database()
