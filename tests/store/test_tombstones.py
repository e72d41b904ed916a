"""What was struck or revoked stays so, through restores, imports, forks and deletions."""

import pytest

from tests.cli.runner import Cli
from tests.record.playing import CATALOG, PASSED, open_store, refused, results, start
from tests.store.test_damage import run_sql
from turntale._store.sql import SqlStorage
from turntale.sessions import Fault, Store, requests

DOOMED = "Something regretted."


@pytest.fixture
def store(db):
    with open_store(db) as store:
        yield store


@pytest.fixture
def camp(store):
    """The text to strike is w4.1."""
    session = start(store)
    session.say("Ana", DOOMED)
    return session


def holds(store, text=DOOMED):
    """Say whether any row, or any byte of a SQLite store's files, has a text."""
    files = store.path.parent.iterdir() if store.path else ()
    return text in "".join(store.backup()) or any(text.encode() in f.read_bytes() for f in files)


def restored(store, backup):
    notes = []
    store.restore(backup, replace=True, tell=notes.append)
    return "\n".join(notes)


def assert_revoked(store, *links):
    for link in links:
        with refused("link_revoked"):
            store.admit(link.token)


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_restore_strikes_again_in_every_fork(store, camp, is_deleted):
    store.fork("camp", "spur")
    backup = list(store.backup())
    camp.strike("w4.1")
    for name in ["camp", "spur"] * is_deleted:
        store.delete(name)
    for _ in range(2):
        assert "spur: 1 text struck again." in restored(store, backup)
        assert not holds(store)
        assert results(store.open("camp")) == results(store.open("spur")) == PASSED


def test_a_text_that_only_has_a_struck_ones_id_is_left_alone(store):
    session = start(store)
    early = list(store.backup())
    session.strike(f"w{session.say('Ana', DOOMED)}.1")
    restored(store, early)
    session.say("Ana", DOOMED)
    restored(store, list(store.backup()))
    assert session.text("w4.1").text == DOOMED


def test_a_strike_is_remembered_though_its_move_is_damaged(store, db, camp):
    backup = list(store.backup())
    camp.strike("w4.1")
    run_sql(db, "UPDATE turntale_moves SET body = 'x' WHERE move = 5")
    restored(store, backup)
    assert not holds(store)


@pytest.mark.parametrize(
    "since", [requests.Strike(words="w4.1", yes=True), requests.Handover(seat="Bo", player="Cy")]
)
def test_a_restore_that_cannot_carry_something_over_changes_nothing(
    store, camp, monkeypatch, since
):
    def full(*_):
        raise Fault("The disk is full.", "store_failed")

    backup = list(store.backup())
    camp.make(since)
    before = list(store.backup())
    monkeypatch.setattr(SqlStorage, "append", full)
    with pytest.raises(Fault, match="full"):
        restored(store, backup)
    assert list(store.backup()) == before


@pytest.mark.parametrize("is_deleted", [False, True])
def test_an_earlier_export_is_imported_without_the_text(store, camp, is_deleted):
    camp.amend("Ana", "w4.1", f"{DOOMED} Truly.")
    lines = list(camp.export())
    camp.strike("w4.1")
    if is_deleted:
        store.delete("camp")
    assert results(store.import_archive(lines, name="copy")) == PASSED
    assert not holds(store)


def test_a_backup_carries_what_its_store_remembers(store, camp, tmp_path):
    lines = list(camp.export())
    camp.strike("w4.1")
    store.delete("camp")
    with open_store(tmp_path / "new" / "other.db") as other:
        other.restore(store.backup())
        other.import_archive(lines)
        assert not holds(other)


def test_no_seats_link_is_issued_twice_or_comes_back(store, camp):
    backup, (anas, bos, _) = list(store.backup()), camp.links()
    camp.handover("Bo", "Cy")
    cys = camp.links()[1]
    assert "camp: Bo has a new link" in restored(store, backup)
    assert store.admit(camp.links()[1].token)[1].player == "Bo"
    camp.handover("Bo", "Dee")
    assert_revoked(store, bos, cys)
    assert store.admit(anas.token)[1] == anas


def test_no_link_is_issued_twice_by_a_store_that_remembers_nothing(db, tmp_path):
    def hand_over_and_join(store):
        session = store.open("camp")
        session.handover("Bo", "Cy")
        session.make(requests.Join(player="Hal"))
        return {link.token for link in session.links()[1:3]}

    with Store(db) as store, Store(tmp_path / "other.db") as other:
        store.new("freeform", ["Ana", "Bo"], name="camp")
        other.restore(store.backup())
        assert hand_over_and_join(store).isdisjoint(hand_over_and_join(other))


@pytest.mark.parametrize("replaced_before", [False, True])
def test_the_owners_and_the_spectators_newest_links_outlast_a_restore(store, camp, replaced_before):
    for _ in range(replaced_before):
        camp.replace_spectators_link()
        store.replace_owner_token()
    backup, old, old_token = list(store.backup()), camp.links(owner=True), store.owner_token()
    camp.replace_spectators_link()
    token, new = store.replace_owner_token(), camp.links(owner=True)
    restored(store, backup)
    assert (store.owner_token(), camp.links(owner=True)) == (token, new)
    assert_revoked(store, *old[2:])
    with refused("unknown_link"):
        store.check_owner_token(old_token)


def test_a_deleted_session_comes_back_without_its_revoked_links(store, camp):
    backup, (anas, bos, spectators) = list(store.backup()), camp.links()
    camp.handover("Bo", "Bo")
    camp.replace_spectators_link()
    store.delete("camp")
    assert "the spectators have a new link" in restored(store, backup)
    assert_revoked(store, bos, spectators)
    assert store.admit(anas.token)[1] == anas


def test_an_invitations_withdrawn_links_stay_withdrawn(store):
    kept, cancelled = (store.new_invitation("parlour") for _ in range(2))
    anas, bos, cys = kept.join("Ana"), kept.join("Bo"), cancelled.join("Cy")
    backup, ended = list(store.backup()), [bos, cys, kept.token, cancelled.token]
    kept.remove("Bo")
    kept.revoke()
    cancelled.cancel()
    restored(store, backup)
    assert store.invitation(anas).guest(anas).player == "Ana"
    for token in ended:
        with refused("link_revoked"):
            store.invitation(token).guest(token)


def test_an_empty_store_says_what_the_backups_date_means(store, camp, db, tmp_path):
    Cli(db, CATALOG).ok("backup", tmp_path / "backup")
    said = Cli(tmp_path / "other.db", CATALOG)("restore", tmp_path / "backup").out
    day = next(camp.log(since=3)).at[:10]
    assert day in said
    assert "Any text that was struck since is back" in " ".join(said.split())


def test_a_store_of_format_2_knows_what_its_rows_show_though_it_has_no_tombstones(store, db, camp):
    invitation = store.new_invitation("parlour")
    backup, (_, *links), token = list(store.backup()), camp.links(), invitation.token
    camp.strike("w4.1")
    camp.handover("Bo", "Cy")
    camp.replace_spectators_link()
    invitation.revoke(renew=True)
    run_sql(db, "DELETE FROM turntale_tombstones")
    restored(store, backup)
    assert not holds(store)
    assert_revoked(store, *links)
    assert store.invitation(token).token == invitation.token


def test_a_deleted_sessions_words_leave_the_files_though_another_has_them_open(store, db, camp):
    with open_store(db) as other:
        other.open("camp").status()
        store.delete("camp")
        assert not holds(store)


def test_what_a_restore_replaces_leaves_the_files_too(store, db):
    session = start(store)
    backup = list(store.backup())
    session.say("Ana", DOOMED)
    with open_store(db) as other:
        other.open("camp").status()
        restored(store, backup)
        assert not holds(store)


def test_lines_and_veils_follow_into_an_earlier_fork_and_are_lifted_there_too(store, camp):
    early = f"w{camp.line('Spiders')}.1"
    at = camp.move
    camp.strike(f"w{camp.line('Lifted again')}.1")
    late = f"w{camp.veil('Torture')}.1"
    camp.amend("Bo", early, "Spiders and wasps")
    camp.amend("Bo", late, "Torture, or threats of it")
    fork = store.fork("camp", "spur", at=at)

    def limits():
        return [[each.text for each in kind] for kind in (fork.status().lines, fork.status().veils)]

    assert limits() == [["Spiders and wasps"], ["Torture, or threats of it"]]
    camp.strike(late)
    assert limits() == [["Spiders and wasps"], []]
    assert not holds(store, "Torture")
    assert results(fork) == PASSED


@pytest.mark.parametrize("column", ["text", "salt"])
def test_a_damaged_line_does_not_spoil_a_fork(store, db, camp, column):
    damaged = camp.line("Spiders")
    camp.line("Wasps")
    run_sql(db, f"UPDATE turntale_texts SET {column} = 'Kittens' WHERE move = {damaged}")
    fork = store.fork("camp", "mended", at=damaged - 1)
    assert ([each.text for each in fork.status().lines], results(fork)) == (["Wasps"], PASSED)


def test_a_strike_that_an_archive_tells_of_reaches_the_stores_own_copy(store, camp):
    with open_store() as elsewhere:
        copy = elsewhere.import_archive(camp.export())
        copy.strike("w4.1")
        store.import_archive(copy.export(), name="copy")
    assert not holds(store)


def test_a_restored_request_for_a_ruling_loses_words_that_were_struck(store):
    session = start(store)
    session.submit(requests.Act(action="award", value=2, reason=DOOMED, request="award"), "Ana")
    backup = list(store.backup())
    session.strike(f"w{session.submit(requests.Consent(id='award'), 'Bo')}.1")
    restored(store, backup)
    assert session.consent_request("Ana").lapsed
    assert not holds(store)


@pytest.mark.parametrize("has_started", [False, True])
@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_guests_link_that_a_hand_over_ended_stays_ended(store, has_started, is_deleted):
    invitation = store.new_invitation("parlour", name="camp")
    _, bos, cys = map(invitation.join, ["Ana", "Bo", "Cy"])
    if has_started:
        invitation.start()
    backup = list(store.backup())
    invitation.start().handover("Bo", "Dee")
    if is_deleted:
        store.delete("camp")
    restored(store, backup)
    store.invitation(cys).start()
    assert store.admit(store.invitation(cys).seat_token(cys))[1].player == "Cy"
    with refused("link_revoked"):
        store.invitation(bos).seat_token(bos)


def test_an_address_that_was_removed_is_not_notified_again(store, camp):
    for who in "Ana", "Bo":
        camp.notify(who, "json://127.0.0.1:9/hook")
    backup = list(store.backup())
    camp.notify("Ana", None)
    assert "Ana's old address is no longer notified" in restored(store, backup)
    assert camp.notified() == {"seat2": True}
