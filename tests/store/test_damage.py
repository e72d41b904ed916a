"""One damaged row harms one session, and `doctor` says what to do about it."""

import json
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.cli.runner import Cli
from tests.kit.examples import example
from tests.record.model import seed_everything
from tests.record.playing import CATALOG, PASSED, eventful, faulted, open_store, results, start
from tests.rules.tiny import tiny
from tests.store.test_opening import connected
from turntale import Text
from turntale.sessions import Catalog


def run_sql(db, statement):
    with connected(db) as connection:
        assert connection.exec_driver_sql(statement).rowcount


@pytest.fixture
def cli(db):
    """Of three sessions of six moves, `camp` has the id 2."""
    with open_store(db) as store:
        for name in "first", "camp", "last":
            session = start(store, name)
            for text in "One.", "Two.", "Three.":
                session.say("Ana", text)
    return Cli(db, CATALOG)


def problems(reply):
    return {
        each["session"]: each["problem"]["code"] for each in reply["sessions"] if each["problem"]
    }


def test_a_sound_store_has_no_problem(cli):
    checkup = cli.ok("doctor")
    assert (checkup["database"], checkup["scrub"], problems(checkup)) == (None, None, {})
    assert cli("doctor").out == "Sessions checked: 3. Nothing is wrong.\n"


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE turntale_moves SET body = '{' WHERE session = 2 AND move = 6",
        "UPDATE turntale_moves SET body = '{}' WHERE session = 2 AND move = 1",
        "DELETE FROM turntale_moves WHERE session = 2",
    ],
)
def test_a_damaged_session_is_marked_and_the_rest_are_listed(cli, damage):
    run_sql(cli.db, damage)
    listing = cli.ok("sessions")
    assert [each["session"] for each in listing["sessions"]] == ["last", "camp", "first"]
    assert problems(listing) == problems(cli("doctor", "--json").json) == {"camp": "store_damaged"}
    assert "damaged: run doctor" in cli("sessions").out
    cli.ok("delete", "camp", "--yes")
    assert cli("doctor").status == 0


@pytest.mark.parametrize(
    ("damage", "last_good"),
    [
        ("UPDATE turntale_moves SET body = '{' WHERE session = 2 AND move = 5", 4),
        ("UPDATE turntale_texts SET text = 'Changed.' WHERE session = 2 AND move = 6", 5),
        ("DELETE FROM turntale_moves WHERE session = 2 AND move = 4", 3),
        ("DELETE FROM turntale_moves WHERE session = 2 AND move = 6", 5),
    ],
)
def test_the_fork_that_doctor_advises_is_sound_and_plays_on(cli, damage, last_good):
    run_sql(cli.db, damage)
    told = cli("doctor")
    (advice,) = (line for line in told.out.splitlines() if line.startswith("  turntale"))
    assert (told.status, advice.endswith(f"--at {last_good}")) == (1, True)
    cli.ok(*shlex.split(advice)[3:])
    cli.ok("say", "camp-mended", "Onward.", "--as=Ana")
    cli.ok("verify", "camp-mended", "--strict")


def test_a_row_that_no_move_made_is_a_fault_and_not_an_endless_retry(cli):
    run_sql(cli.db, "INSERT INTO turntale_texts (session, move, place) VALUES (2, 7, 1)")
    assert cli.error("say", "camp", "Four.", "--as=Ana", status=3)["code"] == "store_damaged"
    assert problems(cli("doctor", "--json").json) == {"camp": "store_damaged"}


def test_a_damaged_request_for_consent_is_dropped(cli):
    run_sql(cli.db, "INSERT INTO turntale_petitions VALUES (2, '{')")
    with open_store(cli.db) as store:
        assert store.open("camp").consent_request() is None


def asking(key):
    async def ask(table):
        await table.ask("a", Text(key, "First?"))
        await table.ask("a", Text("next", "Next?"))

    return ask


def test_sessions_that_the_installed_rules_no_longer_fit_are_marked(db):
    old = Cli(db, Catalog([tiny(asking("old"))], installed=False))
    old.ok("new", "tiny", "--name=camp", "--player=A", "--player=B", "--player=C")
    old.ok("answer", "camp", "yes", "--as=a")
    # A phase from another package gives the changed game another version, as an edit would.
    last = example("campfire").turntale_game().phases[0]
    new = Cli(db, Catalog([tiny(asking("new"), last)], installed=False))
    gone = Cli(db, Catalog(installed=False))
    assert problems(gone.ok("sessions")) == {"camp": "read_only"}
    assert problems(new.ok("sessions")) == {"camp": "rules_changed"}
    assert problems(new("doctor", "--json").json) == {"camp": "rules_changed"}
    assert "restart camp" in new("doctor").out
    new.ok("restart", "camp")
    assert new("doctor").status == 0


def test_a_strike_reaches_every_fork_though_one_is_damaged(db):
    with open_store(db) as store:
        session = start(store)
        session.say("Ana", "Regretted.")
        forks = [store.fork("camp", f"fork{n}") for n in range(6)]
        run_sql(db, "UPDATE turntale_moves SET body = '{' WHERE session = 4 AND move > 3")
        session.strike("w4.1")
        assert "Regretted." not in "".join(store.backup())
        assert [results(fork) == PASSED for fork in forks] == [True, True, False, True, True, True]


def test_a_strike_names_a_fork_that_it_could_not_reach_and_goes_on(tmp_path):
    with open_store(tmp_path / "t.db") as store:
        session = start(store)
        session.say("Ana", "Regretted.")
        forks = [store.fork("camp", f"fork{n}") for n in range(3)]
        garbled = "text = CAST(text || x'ff' AS TEXT)"
        run_sql(
            str(store.path), f"UPDATE turntale_texts SET {garbled} WHERE session = 3 AND move = 4"
        )
        with faulted("store_failed", "struck.*may still be in fork1,"):
            session.strike("w4.1")
        assert not any("Regretted." in "".join(forks[n].export()) for n in (0, 2))


def test_a_session_whose_name_is_garbled_hides_no_other(tmp_path):
    with open_store(tmp_path / "t.db") as store:
        start(store, "one"), start(store, "two")
        run_sql(
            str(store.path), "UPDATE turntale_sessions SET name = CAST(x'ff' AS TEXT) WHERE id = 1"
        )
        assert [bool(each.problem) for each in store.sessions()] == [False, True]


def test_doctor_runs_sqlites_own_check(tmp_path):
    cli = Cli(tmp_path / "t.db", CATALOG)
    with open_store(cli.db) as store:
        eventful(store)
    with closing(sqlite3.connect(cli.db)) as connection:
        index = "SELECT rootpage FROM sqlite_master WHERE name = 'turntale_moves_by_request'"
        (page_size,) = connection.execute("PRAGMA page_size").fetchone()
        start_of_page = (connection.execute(index).fetchone()[0] - 1) * page_size
    data = Path(cli.db).read_bytes()
    place = data.index(b"bid-1", start_of_page)
    Path(cli.db).write_bytes(data[:place] + b"bad" + data[place + 3 :])
    checkup = cli("doctor", "--json")
    assert (checkup.status, problems(checkup.json)) == (1, {})
    assert "turntale_moves_by_request" in checkup.json["database"]["message"]


def test_doctor_runs_postgresqls_own_check_where_it_is_installed(postgres_cluster, postgres_url):
    with open_store(postgres_url) as store:
        eventful(store)
        postgres_cluster.execute("CREATE EXTENSION amcheck", postgres_url)
        assert store.doctor().database is None
        # An index that is out of service misses a row, and is then put back.
        ready = "UPDATE pg_index SET indisready = {} WHERE indrelid = 'turntale_sessions'::regclass"
        postgres_cluster.execute(ready.format(False), postgres_url)
        add = "INSERT INTO turntale_sessions (name, folded_name, family) VALUES ('x', 'x', 'x')"
        postgres_cluster.execute(add, postgres_url)
        postgres_cluster.execute(ready.format(True), postgres_url)
        assert store.doctor().database.code == "store_damaged"


def test_a_flipped_bit_is_never_reported_as_a_bug(tmp_path, monkeypatch):
    random = seed_everything(monkeypatch, 1)
    monkeypatch.setattr("time.time", lambda: 1_800_000_000)
    monkeypatch.setattr("secrets.token_hex", lambda size: random.randbytes(size).hex())
    with open_store(tmp_path / "sound.db") as store:
        eventful(store)
    sound = (tmp_path / "sound.db").read_bytes()
    used = [place for place, byte in enumerate(sound) if byte]
    commands = "sessions", "doctor", "show camp --all", "story camp", "undo camp", "invite camp"
    codes = set()
    for number in range(60):
        data = bytearray(sound)
        data[random.choice(used)] ^= 1 << random.randrange(8)
        (tmp_path / f"{number}.db").write_bytes(data)
        for command in commands:
            reply = Cli(tmp_path / f"{number}.db", CATALOG)(*command.split(), "--json")
            codes.add(json.loads(reply.out.split("\n")[-2]).get("error", {}).get("code"))
    assert "store_damaged" in codes
    assert "internal_error" not in codes
