"""No secret leaves by a warning, a count, an old wording or a name."""

import pytest

from tests.record import manor
from tests.record.playing import PASSED, everything_shown, refused, results
from turntale.sessions import Catalog, Store, requests

NAMES = ["Ana", "Bo", "Cy"]


def at_the_manor(hunts):
    session = Store(":memory:", catalog=Catalog([manor.GAME])).new("manor", NAMES, seed=1)
    session.answer("Ana", hunts)
    return session


@pytest.mark.parametrize("asker", ["Ana", "Bo"])
@pytest.mark.parametrize("hunts", [True, False])
def test_where_there_are_secrets_even_ones_own_last_move_needs_consent(asker, hunts):
    session = at_the_manor(hunts)
    if asker == "Bo":
        session.answer("Bo", "Tracks in the snow.")
    assert session.submit(requests.Undo(), asker) is None
    assert "may cross a roll" in session.consent_request("Cy").warning


def test_narration_and_a_change_to_a_sheet_are_still_undone_unasked():
    session = at_the_manor(True)
    for request in requests.Say(text="Snow."), requests.Set(name="Candles", value=2):
        made = session.submit(request, "Bo")
        assert session.reply(session.submit(requests.Undo(), "Bo")).undoes == [made]


def test_a_sealed_answer_is_undone_unasked_only_while_no_other_is_in():
    session = Store(":memory:").new("freeform", NAMES)
    session.act("Ana", "ask", "Who goes first?")
    session.answer("Bo", "I do.")
    assert session.submit(requests.Undo(), "Bo")
    session.answer("Ana", "Not I.")
    session.answer("Bo", "I do.")
    assert session.submit(requests.Undo(), "Bo") is None


def test_the_owner_is_still_told_of_every_roll_that_an_undo_crosses():
    session = at_the_manor(True)
    with refused("needs_force", "a draw in move 2"):
        session.undo()
    undo = session.undo(force=True)
    crossed = [next(session.log(owner=each, since=undo - 1)).crossed for each in (True, False)]
    assert [sorted(each) for each in crossed] == [
        ["a draw in move 2", "a roll in move 2"],
        ["a roll in move 2"],
    ]


def test_a_secret_roll_never_falls_as_a_roll_that_was_seen_and_undone():
    session = Store(":memory:").new("freeform", NAMES, seed=1)

    def roll(action):
        move = session.act("Ana", action, "3d1000")
        entry = next(session.log("Ana", since=move - 1))
        return entry.events[-1].data["faces"], entry.foreseen is True

    seen, _ = roll("roll")
    session.undo(force=True)
    secret, is_foreseen = roll("secret_roll")
    assert (secret == seen, is_foreseen) == (False, False)
    assert roll("roll") == (seen, True)
    assert results(session) == PASSED


def test_a_wording_that_was_seen_stays_in_the_log_and_an_unseen_one_does_not():
    session = Store(":memory:").new("freeform", NAMES[:2])
    session.act("Ana", "ask", "Who did it?")
    words = f"w{session.answer('Ana', 'the cook')}.1"
    session.amend("Ana", words, "the vicar")
    session.amend("Ana", words, "the twin")
    session.answer("Bo", "Nobody.")
    session.amend("Ana", words, "the parrot")
    assert [session.text(words, who).earlier for who in ("Bo", None, "Ana")] == [
        ["the twin"],
        ["the twin"],
        ["the cook", "the vicar", "the twin"],
    ]
    assert "the vicar" not in everything_shown(session, "Bo")


@pytest.mark.parametrize("newcomer", ["Ivy", "Hal"])
def test_a_newcomer_gets_nothing_of_someone_whose_joining_was_undone(newcomer):
    session = Store(":memory:").new("freeform", [f"P{n}" for n in range(7)])
    joined = session.make(requests.Join(player="Hal"))
    hals_link = session.links()[-2]
    session.act("Hal", "secret_roll", {"dice": "d6", "why": "to pick the lock"})
    assert "pick the lock" in everything_shown(session, "Hal", last=2)
    session.undo(to=joined - 1, force=True)
    session.make(requests.Join(player=newcomer))
    assert session.seat(newcomer) == hals_link.seat
    assert "pick the lock" not in everything_shown(session, hals_link.seat, last=4)
    with refused("link_revoked"):
        session.check_link(hals_link.token)


def test_leaving_and_returning_keeps_ones_whispers_and_ones_link():
    session = Store(":memory:").new("freeform", NAMES)
    session.say("Ana", "Under the mat.", to=["Bo"])
    link = session.links()[1]
    session.make(requests.Leave(as_="Bo"))
    session.make(requests.Join(player="Bo"))
    assert "Under the mat" in everything_shown(session, "Bo")
    assert session.check_link(link.token) == link


def test_a_seats_next_player_is_not_given_the_last_ones_lapsed_ruling():
    session = at_the_manor(False)
    session.submit(requests.Act(action="light", value=2, reason="I hid the lamp"), "Bo")
    session.handover("Bo", "Dee")
    assert session.consent_request("Dee") is None
    assert "hid the lamp" not in str(session.status("Dee"))
