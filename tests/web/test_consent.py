import re
from concurrent.futures import ThreadPoolExecutor

import pytest


def petition_before(guest):
    found = re.search(r'name="id" value="([^"]+)"', guest.sees("now"))
    return found and found[1]


def ask_for_light(guest, candles=5, **inputs):
    fields = {"field.candles": candles, "field.reason": "It is too dark"}
    return guest.post("act", action="light", **fields, **inputs)


def test_a_player_undoes_and_redoes_their_own_last_move_unasked(table):
    table.play_until("reply")
    table.bo.do("say", text="Hm.")
    table.ana.do("undo", after=table.head)
    assert (table.last.player, table.last.undoes) == ("Ana", [2])
    table.ana.do("redo", after=table.head)
    assert table.last.redoes == [2]


def test_a_double_tap_on_undo_takes_back_one_move(table):
    table.play_until("guess")
    table.session.answer("Ana", "the vicar")
    after = table.head
    assert table.ana.do("undo", after=after) == table.ana.do("undo", after=after) == after + 1


def test_an_undo_from_a_page_that_is_behind_is_refused(table):
    table.play_until("diary")
    assert table.ana.refusal("undo", after=table.head - 1) == "log_moved"


@pytest.mark.parametrize(
    ("until", "who", "to", "why"),
    [
        ("reply", "bo", "", "someone else's move"),
        ("diary", "ana", 1, "answered since"),
        ("knock", "bo", "", "revealed"),
        ("guest", "cy", "", "rolled"),
        ("again", "bo", "", "a secret was shown"),
    ],
)
def test_any_other_undo_waits_for_another_player(table, until, who, to, why):
    table.play_until(until)
    head, asker = table.head, getattr(table, who)
    other = table.cy if asker is not table.cy else table.ana

    assert asker.do("undo", after=head, to=to) == head
    assert "asks to take back" in other.sees("now")
    assert asker.refusal("consent", id=petition_before(asker)) == "needs_consent"
    assert table.spectator.refusal("consent", id=petition_before(asker)) == "not_allowed"

    assert other.do("consent", id=petition_before(other)) == head + 1
    assert (table.last.kind, table.last.player.lower()) == ("undo", who)
    assert petition_before(other) is None


def test_those_who_are_asked_are_warned_of_a_roll(table):
    table.play_until("guest")
    table.cy.do("undo", after=table.head)
    assert "may cross a roll" in table.ana.sees("now")


def test_the_owner_can_consent_and_needs_nobodys(table):
    table.play_until("guest")
    table.bo.do("restart", after=table.head)
    table.owner.do("consent", id=petition_before(table.owner))
    assert (table.last.kind, table.last.player) == ("restart", "Bo")
    table.owner.do("undo", after=table.head, to=1)
    assert (table.last.forced, table.last.seat) == (True, None)


def test_an_action_is_taken_at_once_but_a_ruling_waits(table):
    assert table.cy.do("act", action="note", value="Back at six") == 2
    assert ask_for_light(table.cy).json()["move"] == 2
    assert all(text in table.bo.sees("now") for text in ("How many? 5", "It is too dark"))
    table.bo.do("consent", id=petition_before(table.bo))
    assert (table.last.ruling, table.last.player) == (True, "Cy")


def test_a_ruling_cannot_be_brought_back_unasked(table):
    table.session.act("Cy", "light", 5, reason="Dark")
    head = table.session.undo("Ana")
    assert table.cy.do("redo", after=head) == head


def test_nobody_is_asked_about_a_ruling_that_would_be_refused(table):
    assert ask_for_light(table.cy, candles=9).json()["error"]["code"] == "invalid_value"
    assert petition_before(table.bo) is None


def test_a_private_ruling_shows_others_neither_its_name_nor_its_words(table):
    table.ana.do("act", action="whisper", **{"field.text": "arsenic", "field.reason": "plot"})
    assert "arsenic" in table.ana.sees("now")
    for guest in table.bo, table.owner, table.spectator:
        assert "asks to make a private ruling" in guest.sees("now")
        assert not re.search("arsenic|plot|Whisper", guest.sees("now"))


def test_a_request_outlasts_table_talk_but_not_play(table):
    ask_for_light(table.cy)
    petition = petition_before(table.bo)
    table.bo.do("say", text="Why five?")
    assert petition_before(table.bo) == petition
    table.play_until("reply")
    assert table.bo.refusal("consent", id=petition) == "stale_request"
    assert petition_before(table.bo) is None


def test_consent_is_to_what_was_shown_and_not_to_what_replaced_it(table):
    ask_for_light(table.cy, candles=4)
    shown = petition_before(table.bo)
    ask_for_light(table.cy, candles=0)
    assert table.bo.refusal("consent", id=shown) == "stale_request"


def test_a_declined_request_is_reported_to_its_player_and_cannot_be_granted(table):
    ask_for_light(table.cy)
    petition = petition_before(table.bo)
    table.bo.do("consent", answer="decline", id=petition)
    assert "was declined" in table.cy.sees("now")
    assert petition_before(table.ana) is None
    assert table.ana.refusal("consent", id=petition) == "stale_request"


def test_a_request_is_withdrawn_only_by_its_player_and_not_pushed_aside(table):
    ask_for_light(table.cy)
    petition = petition_before(table.bo)
    table.bo.do("consent", answer="withdraw", id=petition)
    assert table.bo.refusal("restart", after=table.head) == "request_waiting"
    table.cy.do("consent", answer="withdraw", id=petition)
    assert petition_before(table.bo) is None


def test_those_who_consent_at_once_make_one_move(table):
    ask_for_light(table.cy)
    petition, guests = petition_before(table.bo), [table.ana, table.bo, table.owner]
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda guest: guest.do("consent", id=petition), guests)) == [2] * 3
