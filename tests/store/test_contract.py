"""What holds on every back end."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from threading import Timer

import pytest

from tests.record.model import Run, seed_everything
from tests.record.playing import (
    PASSED,
    SECRETS,
    auction,
    eventful,
    everything_shown,
    ids,
    open_store,
    refused,
    results,
    start,
    state,
)
from turntale.sessions import requests


def names(store, **page):
    return [summary.session for summary in store.sessions(**page)]


def test_a_reopened_session_is_as_it_was_left(store):
    session = eventful(store)
    assert store.open("camp").status("Ana", owner=True) == session.status("Ana", owner=True)
    assert results(store.open("camp")) == PASSED


@pytest.mark.parametrize("seat", [None, "seat2"])
def test_every_back_end_shows_a_session_alike(store, seat):
    original = eventful(open_store())
    copy = store.import_archive(original.export())
    assert everything_shown(copy, seat) == everything_shown(original, seat)
    assert list(copy.export()) == list(original.export())


def test_names_are_unique_and_found_in_any_letter_case(store):
    start(store, "Straße 🎲")
    assert store.open("STRASSE 🎲").name == "Straße 🎲"
    with refused("name_taken"):
        start(store, "strasse 🎲")
    with refused("unknown_session", "Did you mean 'Straße 🎲'"):
        store.open("Strase 🎲")


def test_sessions_are_listed_newest_first_a_page_at_a_time(store):
    for name in "abc":
        start(store, name)
    store.open("b").answer("Ana", 1)
    assert names(store) == names(store, limit=10**30) == ["c", "b", "a"]
    assert names(store, offset=3) == names(store, offset=10**30) == []
    (summary,) = store.sessions(limit=1, offset=1)
    assert (summary.session, summary.move, summary.awaited) == ("b", 4, ["seat2"])


def test_unnamed_sessions_get_names_of_their_own(store):
    start(store, "parlour-2")
    assert len({start(store, None).name for _ in range(3)} | {"parlour-2"}) == 4


def test_a_move_for_a_deleted_session_does_not_land_in_its_namesake(store):
    old = start(store)
    store.fork("camp", "spur")
    store.delete("camp")
    new = start(store)
    with refused("unknown_session", "has been deleted"):
        old.answer("Ana", 1)
    assert new.status().move == 3
    assert results(store.open("spur")) == PASSED


def test_two_seats_answer_from_two_stale_sessions_and_the_reveal_happens_once(store):
    ana, bo = start(store), store.open("camp")
    seen = ids(bo)
    assert ana.answer("Ana", 4, prompt=seen["seat1"]) == 4
    assert bo.answer("Bo", 2, prompt=seen["seat2"]) == 5
    events = [event.name for entry in ana.log() for event in entry.events]
    assert events.count("answers_revealed") == 1


def test_a_move_is_refused_only_against_the_newest_table(store):
    behind = start(store)
    other = store.open("camp")
    other.act("Bo", "raise_limit")
    assert behind.answer("Ana", 6) == 5


def test_a_request_repeated_through_another_session_is_stored_once(store):
    first, second = start(store), store.open("camp")
    second.status()
    assert first.say("Ana", "Once.", request="r") == second.say("Ana", "Once.", request="r") == 4
    assert start(store, "other").answer("Bo", 1, request="r") == 4
    assert first.status().move == 4


def test_any_storable_text_comes_back_as_it_was_typed(store):
    text = "é é 🎲 שלום \x1b[2J '; DROP TABLE x; -- %s :name \\u0000 \ufffe \r \x85 " + "長" * 9_000
    session = start(store)
    session.say("Ana", text)
    assert list(store.open("camp").log())[-1].words[0].text == text


@pytest.mark.parametrize("bad", ["nul\0", "lone \ud800", "handle \ufdd02.1\ufdd1"])
def test_text_that_cannot_be_stored_is_refused_at_the_door(store, bad):
    session = start(store)
    for attempt in (
        lambda: session.say("Ana", bad),
        lambda: session.say("Ana", "Fine.", request=bad),
        lambda: session.handover("Ana", bad),
        lambda: store.fork("camp", bad),
        lambda: store.open(bad),
    ):
        with refused("invalid_value"):
            attempt()
    assert session.status().move == 3


def test_a_strike_reaches_amendments_and_forks(store):
    session = start(store)
    fork = store.fork("camp", "spur")
    fork.amend("Ana", "w2.1", "ana-burnt-the-will")
    session.strike("w2.1")
    for each in session, fork:
        archive = "".join(each.export())
        assert "the-will" not in archive
        assert SECRETS["Bo"] in archive
        assert results(each) == PASSED


def test_a_failed_import_stores_nothing_even_after_many_good_lines(store):
    long = start(open_store())
    for _ in range(600):
        long.say("Ana", "And then.")
    lines = list(long.export())
    with refused("bad_archive", "Line 604"):
        store.import_archive(lines[:-1])
    assert names(store) == []
    store.import_archive(lines)
    assert list(store.fork("camp", "spur").export())[1:-1] == lines[1:]


def test_undo_goes_back_past_every_snapshot_that_is_kept(store):
    session = start(store, options={"auctions": 200})
    before = state(session)
    for _ in range(170):
        auction(session)
    after, last = state(session), session.status().move
    assert state(store.open("camp")) == after
    session.undo(to=3, force=True)
    assert state(store.open("camp")) == before
    session.redo(to=last)
    assert state(store.open("camp")) == after


def test_a_fork_has_a_snapshot_before_it_has_moved(store):
    session = start(store, options={"auctions": 200})
    for _ in range(30):
        auction(session)
    store.fork("camp", "spur")
    assert state(fork := store.open("spur")) == state(session)
    assert fork._writer.state().snapshot_move > session.move - 10


def test_random_requests_follow_the_model(address, monkeypatch):
    random, clock = seed_everything(monkeypatch, 1), [2_000_000_000]
    with open_store(address, clock=lambda: clock[0]) as store:
        session = store.new("parlour", ["Ana", "Bo"], options={"auctions": 20})
        run = Run(store, session, random, clock)
        for _ in range(120):
            run.step()
        run.finish()
    assert run.made.keys() >= {"act", "undo", "redo", "amend", "strike", "fork"}


def test_threads_share_a_store(store):
    start(store)

    def talk(thread):
        session = store.open("camp")
        return [session.say("Ana", f"{thread} {line}", ooc=True) for line in range(10)]

    with ThreadPoolExecutor(4) as pool:
        moves = [move for made in pool.map(talk, range(4)) for move in made]
    assert sorted(moves) == list(range(4, 44))
    assert results(store.open("camp")) == PASSED


def test_waiting_ends_with_nothing_when_nobody_moves(store):
    session = start(store)
    start(store, "other")
    assert store.wait({session: 3}, 0.05) == store.wait({}, 0) == {}


def test_waiting_reports_the_sessions_that_moved_or_were_deleted(store):
    still, moved, deleted = (start(store, name) for name in "abc")
    moved.answer("Ana", 1)
    store.delete("c")
    assert store.wait({still: 3, moved: 3, deleted: 3}, 60) == {moved: 4, deleted: 0}


def test_every_waiting_thread_hears_of_a_later_move(store):
    session = start(store)
    with ThreadPoolExecutor(3) as pool:
        waits = [pool.submit(store.wait, {session: 3}, 60) for _ in range(3)]
        store.open("camp").answer("Ana", 1)
    assert [wait.result() for wait in waits] == [{session: 4}] * 3


def test_waiting_hears_of_a_move_made_through_another_connection(db):
    with open_store(db) as here, open_store(db) as there:
        session = start(here)
        later = Timer(0.1, there.open("camp").answer, ["Ana", 1])
        later.start()
        assert here.wait({session: 3}, 60) == {session: 4}
        later.join()


def test_the_news_names_only_the_sessions_that_have_moved(store):
    start(store, "still")
    session = start(store, "busy")
    with closing(store.news()) as news:
        assert {} in news
        session.answer("Ana", 1)
        assert next(filter(None, islice(news, 1200))) == {"busy": 4}
        assert next(news) == {}


def test_a_reader_that_is_behind_leaves_a_newer_request_for_consent_alone(store):
    session, behind = start(store), store.open("camp")
    with behind.hold():
        session.say("Ana", "Since then.")
        session.submit(requests.Undo(), "Bo")
        assert behind.consent_request() is None
    assert behind.consent_request().text == "Bo asks to take back a move."


def test_the_owners_and_the_spectators_links_are_replaced_one_at_a_time(store):
    session, other = start(store), start(store, "other")
    *seats, spectators, owners = session.links(owner=True)
    token, others = store.owner_token(), other.links()
    new = session.replace_spectators_link()
    assert (session.links(owner=True), store.owner_token()) == ([*seats, new, owners], token)
    assert store.replace_owner_token() == store.owner_token() != token
    assert (session.links(), other.links()) == ([*seats, new], others)
    for old in spectators, owners:
        with refused("link_revoked"):
            store.admit(old.token)


def test_an_invitation_and_an_address_are_kept_and_go_with_their_session(store):
    invitation = store.new_invitation("parlour", name="camp")
    token = store.invitation(invitation.id).join("Ana")
    session = invitation.start()
    session.notify("Ana", "json://127.0.0.1:9/hook")
    assert store.invitation(token).seat_token(token) == session.links()[0].token
    assert store.open("camp").notified() == {"seat1": True}
    store.delete("camp")
    with refused("unknown_link"):
        store.invitation(token)
    assert store.nudge() == []
