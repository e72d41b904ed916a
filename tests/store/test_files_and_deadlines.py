"""What a store keeps beside the log: files, and when time limits run out."""

from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

from tests.kit.examples import EXAMPLES, example
from tests.record.playing import PASSED, everything_shown, open_store, refused, results
from turntale.sessions import Catalog, requests

CATALOG = Catalog([example("night_ferry")], installed=False)
DAY = 24 * 3600
OWN = (EXAMPLES / "night_ferry/passengers.csv").read_text().replace("\nA", "\nMy own a")


class Clock:
    now = 2_000_000_000

    def __call__(self):
        return self.now


def ferry(store, name="ferry", **settings):
    session = store.new("night_ferry", ["Ana"], name=name, **settings)
    session.answer("Ana", "I steer.")
    return session


def test_a_file_goes_with_forks_archives_and_backups_and_with_its_last_session(db, tmp_path):
    (path := tmp_path / "the-butler-did-it.csv").write_text(OWN)
    with open_store(db, catalog=CATALOG) as store:
        session = ferry(store, files={"passengers": path})
        path.unlink()
        assert "butler" not in everything_shown(session, "Ana")
        digest = next(session.log(owner=True)).value["files"]["passengers"]["digest"]
        store.fork("ferry", "fork")
        store.import_archive(list(session.export()), name="copy")
        store.restore(list(store.backup()), replace=True)
        store.delete("ferry")
        store.delete("fork")
    with open_store(db, catalog=Catalog([example("night_ferry")], installed=False)) as store:
        assert results(store.open("copy")) == PASSED
        assert store._storage.file(digest) == OWN.encode()
        store.delete("copy")
        assert store._storage.file(digest) is None


def test_an_archive_whose_file_was_changed_is_refused():
    with open_store(catalog=CATALOG) as store:
        header, first, *rest = ferry(store).export()
        with refused("bad_archive", "a file of move 1"):
            store.import_archive([header, first.replace('":"cGFz', '":"cGFa'), *rest], name="x")


def test_only_sessions_that_are_due_are_listed(db):
    with open_store(db, catalog=CATALOG, clock=(clock := Clock())) as store:
        ferry(store, "late")
        ferry(store, "paused").pause()
        ferry(store, "patient", options={"hours": 48})
        assert store.due() == []
        clock.now += DAY
        assert [each.name for each in store.due()] == ["late"]
        assert store.due()[0].tick() == [3]
        assert store.due() == []
        store.open("paused").resume()
        clock.now += DAY
        assert [each.name for each in store.due()] == ["late", "paused", "patient"]


def test_of_many_processes_one_makes_the_timeout(db):
    clock = Clock()
    stores = [open_store(db, catalog=CATALOG, clock=clock) for _ in range(4)]
    ferry(stores[0])
    sessions = [store.open("ferry") for store in stores]
    clock.now += DAY
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(lambda session: session.tick(), sessions)) == [[], [], [], [3]]
    for store in stores:
        store.close()


def test_a_late_answer_finds_the_timeout_made_and_lands_on_no_later_question():
    with open_store(catalog=CATALOG, clock=(clock := Clock())) as store:
        session = ferry(store)
        clock.now += DAY
        with refused("stale_prompt", "too late"):
            session.answer("Ana", "yes")
        with refused("stale_prompt", "too late") as refusal:  # Nor once it has been made.
            store.open("ferry").answer("Ana", "yes")
        assert [entry.kind for entry in session.log(since=2)] == ["timeout"]
        session.answer("Ana", "We cross.", prompt=refusal.value.candidates[0])
        session.answer("Ana", "yes")
        assert store.fork("ferry", "afresh", at=2).tick() == []


def test_a_later_file_does_too(db):
    omens = b"# Omens\n\n- A crow\n- A bell\n"
    with open_store(db, catalog=Catalog()) as store:
        session = store.new("freeform", ["Ana"], name="camp")
        for _ in range(2):
            session.make(requests.Load(file="omens.md", content=omens))
        session.act("Ana", "oracle", "Omens")
        store.fork("camp", "fork")
        store.import_archive(list(session.export()), name="copy")
        store.restore(list(store.backup()), replace=True)
        store.delete("camp")
        store.delete("fork")
    with open_store(db, catalog=Catalog()) as store:
        assert results(store.open("copy")) == PASSED
        assert store._storage.file(digest := sha256(omens).hexdigest()) == omens
        store.delete("copy")
        assert store._storage.file(digest) is None
