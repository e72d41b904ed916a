"""Each kind of tampering is caught by the check that is meant for it, at the move that it hit."""

import pytest

from tests.record.forging import event, run_sql, tamper
from tests.record.playing import PASSED, auction, eventful, faulted, refused, results, start, state


@pytest.fixture
def session(on_disk):
    return eventful(on_disk)


def failures(session):
    verdict = session.verify()
    checks = {"chain": verdict.chain, "dice": verdict.dice, "rules": verdict.rules}
    return {name: check.move for name, check in checks.items() if check.result == "failed"}


def other_faces(body):
    faces = event(body, "rolled")["data"]["faces"]
    faces[0] = faces[0] % 6 + 1


def faces_by_hand(body):
    event(body, "rolled")["data"]["manual"] = True


def other_card(body):
    event(body, "drew")["data"]["picks"][0] += 1


def another_turns_roll(body):
    """These faces do come from the seed, so only the rules can object."""
    event(body, "rolled")["data"] |= {"chance": "2/turn/1", "faces": []}


def more_coins(body):
    event(body, "paid")["data"]["coins"] += 1


def no_payment(body):
    body["events"].remove(event(body, "paid"))


def illegal_bid(body):
    body["value"] = 6


def other_time(body):
    body["at"] -= 60


def events_in_talk(body):
    body["events"] = [{"name": "paid", "data": {"seat": "seat2", "coins": 99}}]


@pytest.mark.parametrize("rechained", [False, True], ids=["stale hashes", "new hashes"])
@pytest.mark.parametrize(
    ("move", "edit", "caught_by"),
    [
        (5, other_faces, ["dice", "rules"]),
        (8, other_faces, ["dice", "rules"]),  # Move 8 is undone.
        (5, faces_by_hand, ["dice", "rules"]),
        (16, other_card, ["dice", "rules"]),
        (8, another_turns_roll, ["rules"]),
        (5, more_coins, ["rules"]),
        (8, more_coins, ["rules"]),
        (5, no_payment, ["rules"]),
        (7, illegal_bid, ["rules"]),
        (6, other_time, []),
    ],
)
def test_an_edited_move_is_caught(path, session, move, edit, caught_by, rechained):
    tamper(path, move, edit, rechained=rechained)
    assert failures(session) == dict.fromkeys(caught_by + ["chain"] * (not rechained), move)


def test_a_move_outside_the_rules_cannot_carry_events(path, session):
    tamper(path, 14, events_in_talk, rechained=True)
    assert failures(session) == {"chain": 14}


def test_a_kept_hash_shows_what_new_hashes_hide(path, session):
    early, late = session.status(at=5).hash, session.status().hash
    assert "that of move 23" in session.verify(head=late[:12].upper()).chain.message
    tamper(path, 6, other_time, rechained=True)
    assert results(session) == results(session, head=early) == PASSED
    assert results(session, head=late) == ("failed", "passed", "passed")


def test_a_kept_hash_shows_a_log_cut_short(on_disk, path, session):
    kept = session.status().hash
    run_sql(path, "DELETE FROM turntale_moves WHERE move = 23")
    assert results(on_disk.open("camp")) == PASSED
    assert results(on_disk.open("camp"), head=kept)[0] == "failed"


@pytest.mark.parametrize("head", ["", "abc", "not a hash at all"])
def test_a_kept_hash_must_be_long_enough_to_mean_something(session, head):
    with refused("invalid_value", "12 characters"):
        session.verify(head=head)


@pytest.mark.parametrize("move", [6, 13], ids=["text", "amendment"])
@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE turntale_texts SET text = 'I never said that.'",
        "UPDATE turntale_texts SET salt = salt || substr(text, 1, 2), text = substr(text, 3)",
        "UPDATE turntale_texts SET text = NULL, salt = NULL",
        "UPDATE turntale_texts SET salt = NULL",
        "UPDATE turntale_texts SET audience = 'seat1'",
        "UPDATE turntale_texts SET amends = 'w2.1'",
        "DELETE FROM turntale_texts",
    ],
)
def test_an_edited_text_breaks_the_chain_alone(path, session, statement, move):
    run_sql(path, f"{statement} WHERE move = ?", move)
    assert failures(session) == {"chain": move}


def test_an_amendment_that_no_move_made_breaks_the_chain(path, session):
    row = "1, 12, 1, 'Never said.', 'salt', NULL, 'w6.1'"
    run_sql(path, f"INSERT INTO turntale_texts VALUES ({row})")
    assert failures(session) == {"chain": 12}


@pytest.mark.parametrize(("move", "mark"), [(9, None), (19, None), (6, "jump"), (9, "care")])
def test_an_undo_or_a_hand_over_cannot_be_hidden_from_the_index(path, session, move, mark):
    run_sql(path, "UPDATE turntale_moves SET mark = ? WHERE move = ?", mark, move)
    assert failures(session)["chain"] == move


@pytest.mark.parametrize("move", [1, 6, 9, 19])
@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM turntale_moves",
        "UPDATE turntale_moves SET body = 'junk'",
        "UPDATE turntale_moves SET body = '{}'",
    ],
)
def test_a_lost_move_is_named_and_the_rest_is_not_vouched_for(
    on_disk, path, session, statement, move
):
    run_sql(path, f"{statement} WHERE move = ?", move)
    session = on_disk.open("camp")
    assert failures(session) == {"chain": move}
    assert results(session) == ("failed", "not checked", "not checked")
    with faulted("store_damaged", "Run doctor"):
        list(session.log())


def test_bytes_that_are_no_text_are_reported_without_quoting_the_row(on_disk, path, session):
    run_sql(path, "UPDATE turntale_moves SET body = body || CAST(x'ff' AS TEXT) WHERE move = 1")
    with faulted("store_damaged", "backup") as caught:
        on_disk.open("camp").status("Bo")
    assert '"move"' not in caught.value.message


@pytest.fixture
def long(on_disk):
    """A session with one snapshot, which is at move 51."""
    session = start(on_disk, options={"auctions": 50})
    for _ in range(20):
        auction(session)
    return session


@pytest.mark.parametrize("damage", ["state = 'junk'", "state = '[]'", "event = 999, move = 63"])
def test_a_damaged_snapshot_is_only_a_lost_cache(on_disk, path, long, damage):
    run_sql(path, f"UPDATE turntale_snapshots SET {damage}")
    assert state(on_disk.open("camp")) == state(long)


def test_a_snapshot_that_lies_is_caught_and_can_be_deleted(on_disk, path, long):
    run_sql(path, "UPDATE turntale_snapshots SET state = json_set(state, '$.limit', 99)")
    assert state(on_disk.open("camp"))["limit"] == 99
    assert failures(long) == {"rules": 51}
    run_sql(path, "DELETE FROM turntale_snapshots")
    assert state(on_disk.open("camp")) == state(long)
    assert results(long) == PASSED
