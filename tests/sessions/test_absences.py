"""Seats that the stand-in has, and players who keep the table waiting."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests.cli.runner import Cli
from tests.rules.tiny import tiny
from tests.web import parlour
from turntale import Phase, Text
from turntale.sessions import Catalog, Refused, Store, requests

CATALOG = Catalog([parlour.GAME])
DAY = 86_400


class Clock:
    now = 1_800_000_000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def store(tmp_path, clock):
    with Store(tmp_path / "a.db", catalog=CATALOG, clock=clock) as store:
        yield store


@pytest.fixture
def session(store):
    return store.new("parlour", ["Ana", "Bo", "Cy"], name="p", pace="1 day", seed=1)


def awaited(session):
    return [each.seat for each in session.status().prompts if not each.aside]


def flagged(session, flag):
    return [seat.player for seat in session.status().seats if getattr(seat, flag)]


def code_of(call, *args):
    with pytest.raises(Refused) as refusal:
        call(*args)
    return refusal.value.code


def test_the_stand_in_answers_at_once_in_any_process_until_the_seat_is_taken_back(store, session):
    session.make(requests.Bot(seat="Bo"))
    other = store.open("p")
    reply = other.reply(other.answer("Ana", "Rain."))
    assert [each.key for each in reply.prompts] == ["diary"]
    assert list(other.log())[-1].via == "bot"
    assert flagged(store.import_archive(session.export(), name="copy"), "bot") == ["Bo"]
    session.make(requests.Bot(seat="Bo", on=False))
    session.answer("Ana", "upstairs")
    session.answer("Ana", "the vicar")
    assert awaited(session) == ["second"]
    assert session.verify().rules.result == "passed"


def test_it_waits_for_people_who_are_asked_too(session):
    session.make(requests.Bot(seat="Bo"))
    session.answer("Ana", "Rain.")
    session.answer("Ana", "upstairs")
    assert awaited(session) == ["first", "second"]
    session.answer("Ana", "the vicar")
    assert awaited(session) == ["third"]


def test_it_gives_time_to_undo_further_and_then_only_one_process_moves(store, session, clock):
    session.make(requests.Bot(seat="Bo"))
    session.answer("Ana", "Rain.")
    head = session.undo()
    assert (session.tick(), store.due()) == ([], [])
    clock.now += 20
    with ThreadPoolExecutor(4) as pool:
        made = pool.map(lambda each: each.tick(), [store.due()[0] for _ in range(4)])
    assert [move for moves in made for move in moves] == [head + 1]


def test_it_lets_a_request_for_consent_be_answered_first(session, clock):
    session.make(requests.Bot(seat="Bo"))
    session.answer("Ana", "Rain.")
    session.undo()
    session.submit(requests.Undo(), "Cy")
    clock.now += DAY
    assert session.tick() == []
    session.submit(requests.Consent(id=session.consent_request().id, answer="decline"), "Ana")
    assert len(session.tick()) == 1


def test_it_moves_neither_in_a_pause_nor_at_a_table_with_no_people(session):
    session.pause()
    for seat in "Ana", "Bo", "Cy":
        session.make(requests.Bot(seat=seat))
    session.resume()
    assert (session.tick(), awaited(session)) == ([], ["first"])
    session.handover("Cy", "Di")
    assert (flagged(session, "bot"), awaited(session)) == (["Ana", "Bo"], ["third"])


def test_a_player_gives_away_only_their_own_seat_and_needs_no_bots_consent(session):
    assert code_of(session.submit, requests.Bot(seat="Bo"), "Ana") == "not_allowed"
    assert code_of(session.submit, requests.Bot(seat="Ana", once=True), "Bo") == "not_allowed"
    for seat in "Bo", "Cy":
        session.submit(requests.Bot(seat=seat), seat)
    assert code_of(session.submit, requests.Bot(seat="Bo", on=False), "Ana") == "not_allowed"
    session.answer("Ana", "Rain.")
    assert session.submit(requests.Undo(to=1), "Ana") == session.move


def test_an_overdue_seat_is_reminded_once_and_talk_does_not_put_that_off(store, session, clock):
    clock.now += DAY - 1
    session.say("Ana", "Soon!", ooc=True)
    assert session.tick() == []
    clock.now += 1
    assert (len(session.tick()), flagged(session, "overdue")) == (1, ["Ana"])
    assert list(session.log())[-1].text == "The table is still waiting for Ana."
    assert flagged(store.fork("p", "fork"), "overdue") == []
    clock.now += 9 * DAY
    assert session.tick() == []
    session.answer("Ana", "Rain.")
    assert flagged(session, "overdue") == []


def test_a_pause_starts_the_pace_afresh(session, clock):
    session.pause()
    clock.now += 2 * DAY
    assert session.tick() == []
    session.resume()
    assert session.tick() == []


@pytest.mark.parametrize(
    ("request_", "players", "now_awaited"),
    [
        (requests.Bot(seat="Ana", once=True), ["Ana", "Bo", "Cy"], "second"),
        (requests.Handover(seat="Ana", player="Di"), ["Di", "Bo", "Cy"], "first"),
    ],
)
def test_the_others_go_on_without_an_overdue_seat_by_consent(
    session, clock, request_, players, now_awaited
):
    assert code_of(session.submit, request_, "Bo") == "not_allowed"
    clock.now += DAY
    session.tick()
    assert session.submit(request_, "Bo") is None
    session.submit(requests.Consent(id=session.consent_request("Cy").id), "Cy")
    assert [seat.player for seat in session.status().seats] == players
    assert awaited(session) == [now_awaited]
    assert flagged(session, "bot") == flagged(session, "overdue") == []


@pytest.mark.parametrize("how", ["answer", "say"])
def test_the_request_lapses_if_the_absent_player_comes_back(session, clock, how):
    clock.now += DAY
    session.tick()
    session.submit(requests.Handover(seat="Ana", player="Di"), "Bo")
    allow = requests.Consent(id=session.consent_request("Cy").id)
    getattr(session, how)("Ana", "Sorry. Rain.")
    assert code_of(session.submit, allow, "Cy") == "stale_request"


@pytest.mark.parametrize(
    ("pace", "seconds"),
    [("90s", 90), ("24H", DAY), (" 2  days", 2 * DAY), ("1h 30min", 5400), ("1.5 hours", 5400)],
)
def test_a_pace_is_read_as_people_type_it(store, pace, seconds):
    session = store.new("parlour", ["Ana", "Bo", "Cy"], pace=pace)
    assert next(session.log()).value["pace"] == seconds


@pytest.mark.parametrize("pace", ["", "90", "-5s", "0s", "2 moons", "1,5 h", "400 days", "nan h"])
def test_any_other_pace_is_refused(tmp_path, pace):
    new = "new", "freeplayer", "--player=Ana", "--player=Bo", f"--pace={pace}"
    assert Cli(tmp_path / "a.db").error(*new)["code"] == "invalid_value"


def test_the_command_line_and_scripts_have_the_stand_in_too(tmp_path):
    cli = Cli(tmp_path / "b.db", CATALOG)
    cli.ok("new", "parlour", "--name=p", "--player=Ana", "--player=Bo", "--player=Cy")
    assert cli.ok("bot", "p", "Bo")["seats"][1]["bot"] is True
    told = cli("answer", "p", "Rain.", "--as=Ana").out
    assert "Ana answers" in told
    assert "Bo's stand-in" in told
    assert cli("run", "p", "-", stdin="/bot Bo off\n/bot Ana once\n").status == 0
    assert not any(seat.get("bot") for seat in cli.ok("show", "p")["seats"])
    assert [each["key"] for each in cli.ok("show", "p")["prompts"]] == ["guess", "guess"]


def test_times_are_in_the_readers_zone(tmp_path, session):
    cli, zone = Cli(tmp_path / "a.db"), {"TZ": "JST-9"}
    assert "2027-01-15 17:00 JST" in cli.process("sessions", env=zone).out
    assert "2027-01-15 17:00:00 JST" in cli.process("log", "p", env=zone).out


async def _relay(table):
    await table.first((["a", "b"], Text("word", "A word?")))


def test_a_new_question_starts_a_new_wait_but_talk_and_its_undoing_do_not(tmp_path, clock):
    catalog = Catalog([tiny(Phase(_relay), Phase(_relay, name="again"))])
    with Store(tmp_path / "r.db", catalog=catalog, clock=clock) as store:
        session = store.new("tiny", ["Ana", "Bo", "Cy"], pace="1 day")
        for close in partial(session.answer, "Bo", "salt"), session.undo, session.restart:
            clock.now += DAY
            session.tick()
            session.say("Cy", "Rain.")
            session.undo()
            assert flagged(session, "overdue") == ["Ana", "Bo"]
            close()
            clock.now += DAY - 1
            assert (session.tick(), flagged(session, "overdue")) == ([], [])
