"""What one seat knows appears in no other viewer's output."""

import hashlib
import json

import pytest
import structlog

from tests.record.playing import (
    SECRETS,
    auction,
    everything_shown,
    faulted,
    open_store,
    refused,
    start,
)

ANAS = SECRETS["Ana"]


@pytest.fixture
def session(store):
    session = store.new("parlour", ["Ana", "Bo", "Cy"], name="camp", seed=1)
    for who, secret in {**SECRETS, "Cy": "cy-has-none"}.items():
        session.answer(who, secret)
    return session


def readers(session, text):
    """Name those who can get `text` out of the session in any way. The owner always can."""
    assert text in everything_shown(session, owner=True)
    return [who for who in ("Ana", "Bo", "Cy", None) if text in everything_shown(session, who)]


def at_the_table(session, who, **when):
    return repr(session.status(who, **when))


def to_the_farewell(session):
    while session.status().phase != "farewell":
        session.restart(skip=True)


def test_a_private_answer_is_its_seats_alone_even_when_undone(session):
    assert readers(session, ANAS) == ["Ana"]
    session.undo(to=1)
    assert readers(session, ANAS) == ["Ana"]


def test_a_private_prompt_shows_others_only_its_id_key_and_seat(store):
    session = store.new("parlour", ["Ana", "Bo"])
    mine, theirs = session.status("Ana").prompts
    assert (mine.title, mine.secret) == ("Your secret", "private")
    assert theirs == type(theirs)(id="1.2", key="secret", seat="seat2")


def test_a_private_action_and_a_draw_are_their_seats_alone(session):
    session.act("Bo", "note", "the-butler")
    (told,) = session.reply(session.act("Cy", "cut"), "Cy").events
    assert readers(session, "the-butler") == ["Bo"]
    assert readers(session, told.text.split()[-1]) == ["Cy"]
    assert readers(session, '"picks"') == []


def test_until_the_reveal_nothing_shown_to_others_depends_on_a_sealed_bid(monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1_800_000_000)

    def shown(bid, who):
        session = start(open_store())
        session.answer("Ana", bid, request="r")
        session.undo()
        session.redo()
        text = everything_shown(session, who)
        for entry in session.log():
            text = text.replace(entry.hash, "")
        return text

    assert shown(1, "Bo") == shown(5, "Bo")
    assert shown(1, None) == shown(5, None)
    assert shown(1, "Ana") != shown(5, "Ana")


def test_a_published_hash_confirms_no_guess_without_the_nonce(session):
    session.answer("Ana", 4)
    before, line = map(json.loads, list(session.export())[-2:])
    body = json.dumps(line["body"], separators=(",", ":"))
    assert hashlib.sha256(f"{before['hash']}{line['nonce']}{body}".encode()).hexdigest() == (
        session.status().hash
    )
    assert line["nonce"] not in everything_shown(session, "Bo")


def test_no_seat_gets_the_seed_or_the_raw_state(session):
    seed = json.loads(list(session.export())[1])["body"]["seed"]["bits"]
    shown = everything_shown(session, "Ana")
    assert seed not in shown
    assert '"state"' not in shown


def test_a_sealed_text_opens_with_the_last_answer(session):
    to_the_farewell(session)
    session.answer("Ana", "first-guess")
    session.amend("Ana", f"w{session.status().move}.1", "better-guess")
    session.answer("Bo", "second-guess")
    assert readers(session, "first-guess") == readers(session, "better-guess") == ["Ana"]
    session.answer("Cy", "third-guess")
    assert readers(session, "better-guess") == ["Ana", "Bo", "Cy", None]
    assert readers(session, "first-guess") == ["Ana"]


def test_a_sealed_answer_that_was_replaced_is_never_revealed(session):
    to_the_farewell(session)
    session.answer("Ana", "undone-guess")
    session.undo()
    session.answer("Ana", "restarted-guess")
    session.restart()
    for who in "Ana", "Bo", "Cy":
        session.answer(who, "final-guess")
    assert readers(session, "undone-guess") == readers(session, "restarted-guess") == ["Ana"]


def test_words_revealed_later_reach_only_those_named_and_only_from_then(session):
    shown = session.act("Ana", "show", "seat2")
    assert readers(session, ANAS) == ["Ana", "Bo"]
    assert ANAS in at_the_table(session, "Bo")
    assert ANAS not in at_the_table(session, "Bo", at=shown - 1)


def test_undoing_a_reveal_closes_the_words_again(session):
    session.act("Ana", "show", "all")
    with refused("needs_force", "the reveal of a secret"):
        session.undo()
    session.undo(force=True)
    assert ANAS not in at_the_table(session, "Bo") + repr(list(session.log("Bo")))
    session.redo()
    assert ANAS in at_the_table(session, "Bo")


def test_what_is_amended_after_an_undone_reveal_is_not_shown_in_the_past(session):
    session.act("Ana", "show", "all")
    session.undo(force=True)
    session.amend("Ana", "w2.1", "a-new-secret")
    assert readers(session, "a-new-secret") == ["Ana"]


def test_an_amendment_is_as_secret_as_the_text_it_amends(session):
    session.amend("Ana", "w2.1", "ana-burnt-the-will")
    assert readers(session, "ana-burnt-the-will") == readers(session, ANAS) == ["Ana"]
    session.act("Ana", "show", "seat2")
    session.amend("Bo", "w5.1", "ana-ate-the-will")
    assert readers(session, "ana-ate-the-will") == ["Ana", "Bo"]


def test_amending_a_hidden_text_is_refused_as_if_it_did_not_exist(session):
    with refused("unknown_words") as hidden:
        session.amend("Bo", "w2.1", "Mine now.")
    with refused("unknown_words") as absent:
        session.amend("Bo", "w2.2", "Mine now.")
    assert hidden.value.message.replace("w2.1", "w2.2") == absent.value.message


def test_secrets_go_with_the_seat_and_into_forks_and_copies(store, session):
    fork = store.fork("camp", "spur")
    copy = store.import_archive(session.export(), name="copy")
    assert readers(fork, ANAS) == readers(copy, ANAS) == ["Ana"]
    session.handover("Ana", "Di")
    assert ANAS in at_the_table(session, "Di")


def test_a_refusal_passes_the_gate(session):
    with refused("against_rules", r"pry into \[hidden\]"):
        session.act("Bo", "pry", "seat1")
    with refused("against_rules", f"pry into {ANAS}"):
        session.act("Ana", "pry", "seat1")


def test_a_fault_names_the_place_and_quotes_no_state(session):
    with faulted("rules_failed", r"ValueError, in stumble \(parlour.py:\d+\)") as caught:
        session.act("Bo", "stumble")
    assert "the whole state" not in caught.value.message


def test_a_typed_handle_is_never_filled_in(session):
    with refused("invalid_value", "U.FDD0"):
        session.say("Ana", "\ufdd02.1\ufdd1")
    with refused("unknown_action") as caught:
        session.act("Ana", "\ufdd02.1\ufdd1")
    assert ANAS not in caught.value.message
    lookalike = r"\ufdd02.1\ufdd1 {w2.1} ${w2.1} \g<0> \1"
    session.say("Ana", lookalike)
    assert list(session.log("Ana"))[-1].value == lookalike


def test_diagnostics_hold_no_text_and_no_answer():
    lines = structlog.testing.CapturingLogger()
    logger = structlog.wrap_logger(lines, processors=[lambda _, __, fields: fields])
    session = start(open_store(logger=logger))
    auction(session)
    session.strike("w2.1")
    assert [call.kwargs["move"] for call in lines.calls] == [1, 2, 3, 4, 5, 6, 7]
    assert {key for call in lines.calls for key in call.kwargs} == {
        *("event", "session", "move", "kind", "seat")
    }
    assert lines.calls[-1].kwargs["seat"] is None
