"""After a strike, the text is in no byte of the store's files, and everything still verifies."""

import json
import sqlite3
from contextlib import closing
from random import Random
from threading import Timer

import pytest

from tests.record.playing import (
    PASSED,
    SECRETS,
    auction,
    everything_shown,
    faulted,
    open_store,
    refused,
    results,
    start,
)
from turntale._store.sql import SqlStorage
from turntale.sessions import Fault, Store, requests

DOOMED = "regretted"


@pytest.fixture(autouse=True)
def _without_secure_delete(monkeypatch):
    """Some builds of SQLite zero what they delete, which would do much of the work unasked."""
    connect = sqlite3.connect

    def careless(*args, **kwargs):
        connection = connect(*args, **kwargs)
        connection.execute("PRAGMA secure_delete = OFF")
        return connection

    monkeypatch.setattr(sqlite3, "connect", careless)


@pytest.fixture
def session(on_disk):
    """The text to strike is w4.1."""
    session = start(on_disk, options={"auctions": 100})
    session.say("Ana", f"Something {DOOMED}.", request="r")
    return session


def files_holding(path, text):
    return [file.name for file in path.parent.iterdir() if text.encode() in file.read_bytes()]


def test_a_strike_destroys_the_text_and_its_salt_and_names_nobody(path, session):
    salt = json.loads(list(session.export())[4])["words"][0]["salt"]
    assert files_holding(path, DOOMED)
    assert files_holding(path, salt)
    session.strike("w4.1")
    assert files_holding(path, DOOMED) == files_holding(path, salt) == []
    assert files_holding(path, SECRETS["Ana"])
    said, struck = session.log(owner=True, since=3)
    assert (said.value, said.words[0].struck) == ("[struck]", True)
    assert (struck.seat, struck.player) == (None, None)
    assert DOOMED not in everything_shown(session, owner=True)


def test_a_strike_reaches_amendments_forks_copies_and_deleted_forks(on_disk, path, session):
    session.amend("Bo", "w4.1", f"More {DOOMED}.")
    early = on_disk.fork("camp", "early", at=4)
    early.amend("Ana", "w4.1", f"Otherwise {DOOMED}.")
    grandchild = on_disk.fork("early", "grandchild")
    grandchild.undo()
    copy = on_disk.import_archive(session.export(), name="copy")
    on_disk.fork("camp", "deleted")
    on_disk.delete("deleted")
    early.strike("w6.1")  # The amendment's id stands for the text.
    assert files_holding(path, DOOMED) == []
    later = on_disk.fork("camp", "later", at=4)
    for each in session, early, grandchild, copy, later:
        assert results(each) == PASSED
        assert results(open_store().import_archive(each.export())) == PASSED


def test_a_strike_spares_another_text_with_the_same_id(on_disk, session):
    fork = on_disk.fork("camp", "spur", at=2)
    fork.say("Ana", "Innocent.")
    short = on_disk.fork("camp", "short", at=1)
    stranger = start(on_disk, "stranger")
    stranger.say("Ana", "Innocent.")
    session.strike("w4.1")
    assert [list(each.log())[-1].value for each in (fork, stranger)] == ["Innocent."] * 2
    assert short.status().move == 2


def test_no_piece_of_a_text_of_any_length_outlasts_page_splits_and_snapshots(path, session):
    random, doomed = Random(1), ["w4.1"]
    for round_ in range(60):
        word = DOOMED if round_ % 5 == 0 else "remembered"
        rolled = auction(session, f"{word} " * random.choice([1, 20, 300, 900]))
        if word == DOOMED:
            doomed.append(f"w{rolled + 1}.1")
    for words in doomed:
        session.strike(words)
    assert files_holding(path, DOOMED) == []
    assert results(session) == PASSED


def test_a_struck_text_cannot_be_amended_or_brought_back(session):
    session.strike("w4.1")
    with refused("struck"):
        session.amend("Ana", "w4.1", "Again.")
    session.undo()
    session.redo()
    assert DOOMED not in "".join(session.export())


@pytest.mark.parametrize("words", ["w4.2", "w99.1", "w0.1", "4", "", "w" + "9" * 30 + ".1"])
def test_striking_no_text_is_refused(session, words):
    with refused("unknown_words", "like w14.1"):
        session.strike(words)


@pytest.fixture
def reader(path, session):
    with closing(sqlite3.connect(path, isolation_level=None, check_same_thread=False)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM turntale_texts").fetchall()
        yield reader


def test_a_strike_waits_for_a_reader_that_is_in_the_way(path, session, reader):
    leaving = Timer(0.3, reader.execute, ["COMMIT"])
    leaving.start()
    session.strike("w4.1")
    assert files_holding(path, DOOMED) == []
    leaving.join()


def test_a_reader_that_stays_is_reported_and_a_second_strike_finishes(path, reader, monkeypatch):
    monkeypatch.setattr("turntale._verbs.follow_up.WAIT_SECONDS", 0.1)
    with open_store(path) as impatient:
        session = impatient.open("camp")
        with faulted("store_failed", "may still hold it.*still reading"):
            session.strike("w4.1")
        assert DOOMED not in everything_shown(session, owner=True)
        reader.execute("COMMIT")
        session.strike("w4.1")
        assert files_holding(path, DOOMED) == []


def test_a_fork_that_is_being_made_does_not_escape_a_strike(on_disk, path, session, monkeypatch):
    create = SqlStorage.create

    def overtaken(storage, name, records):
        read = list(records)
        session.strike("w4.1")
        return create(storage, name, read)

    monkeypatch.setattr(SqlStorage, "create", overtaken)
    fork = on_disk.fork("camp", "spur")
    assert files_holding(path, DOOMED) == []
    assert results(fork) == PASSED


@pytest.fixture
def long(store):
    """A session whose last text, w600.1, is read well after its first."""
    session = start(store)
    while session.say("Ana", "And then.") < 600:
        pass
    return session


def test_a_strike_during_a_verification_is_not_taken_for_tampering(long):
    assert results(long, progress=lambda *_: long.strike("w600.1")) == PASSED


def test_a_strike_during_an_export_is_reported(long):
    lines = long.export()
    next(lines)
    long.strike("w600.1")
    with refused("log_moved", "Export again"):
        list(lines)


def test_a_strike_reaches_the_copy_in_the_request_for_consent_to_a_ruling(tmp_path):
    with Store(tmp_path / "store.db") as store:
        session = store.new("shooting_moon", ["Ana", "Bo"], setup="lighthouse")
        value = {"seat": "suitor1", "points": 2, "reason": DOOMED}
        session.submit(requests.Act(action="set_points", value=value, request="ruling"), "suitor1")
        session.submit(requests.Consent(id="ruling"), "suitor2")
        session.strike(f"w{session.move}.1")
        assert not any(DOOMED.encode() in file.read_bytes() for file in tmp_path.iterdir())


@pytest.mark.parametrize("whoever", ["doctor", "move"])
def test_an_unfinished_scrub_is_remembered_and_finished_by_whoever_next_can(
    path, session, reader, monkeypatch, whoever
):
    monkeypatch.setattr("turntale._verbs.follow_up.WAIT_SECONDS", 0.1)
    with faulted("store_failed", "may still hold it"):
        session.strike("w4.1")
    with open_store(path) as later:
        assert later.doctor().scrub.code == "scrub_owed"
    reader.execute("COMMIT")
    assert files_holding(path, DOOMED)
    with open_store(path) as later:
        later.doctor() if whoever == "doctor" else later.open("camp").say("Bo", "Onward.")
    assert files_holding(path, DOOMED) == []


def test_a_fork_that_cannot_lose_a_struck_text_says_so(on_disk, session, monkeypatch):
    create = SqlStorage.create

    def full(*_):
        raise Fault("The disk is full.", "store_failed")

    def overtaken(storage, name, records):
        read = list(records)
        session.strike("w4.1")
        monkeypatch.setattr(SqlStorage, "append", full)
        return create(storage, name, read)

    monkeypatch.setattr(SqlStorage, "create", overtaken)
    with pytest.raises(Fault, match="full"):
        on_disk.fork("camp", "spur")
    assert [each.session for each in on_disk.sessions()] == ["camp"]
