"""Taking back one move out of the middle. The model test mixes it with everything else."""

from pathlib import Path

import pytest

import turntale as tt
from tests.record.forging import forged_archive
from tests.record.playing import PASSED, auction, refused, results, rolls, state
from tests.record.wreck import change, harm, wreck
from tests.rules.tiny import note, tiny
from turntale._store.memory import MemoryStorage
from turntale.sessions import Catalog, Store, requests

SAVED = Path(__file__).parents[1] / "saved/1.1.0"


@pytest.fixture(params=[None, 2], ids=["no snapshots", "snapshots"])
def blank(request, tmp_path):
    with Store(tmp_path / "store.db", snapshots_every=request.param) as store:
        yield store


def chances(session):
    events = (event for entry in session.log(owner=True) for event in entry.events)
    return [event.data["chance"] for event in events if event.name == "rolled"]


def test_harm_given_to_the_wrong_character_goes_and_all_else_stands(blank):
    session = wreck(blank)
    slip = change(session, "Vex: Harm", add=1)
    for number in range(2):
        session.act("Ana", "roll", "2d6")
        change(session, "Vex: Harm", add=1)
        session.say("Bo", f"Wave {number}.", voice="Okoro")
        change(session, "Okoro: Harm", add=2)
        session.act("Bo", "scene", f"Hold {number}")
    before = list(session.log(owner=True))

    undo = session.undo("Bo", only=slip, reason="That was Okoro's.")
    *log, entry = session.log(owner=True)
    assert (entry.undoes, entry.forced) == ([slip], False)
    assert entry.text == "Bo takes back move 6 alone. Why: That was Okoro's."
    before[slip - 1].live = False
    assert log == before

    for _ in range(5):
        session.act("Ana", "roll", "d20")
    copies = blank.fork("wreck", "fork"), blank.import_archive(session.export(), name="copy")
    for each in session, blank.open("wreck"), *copies:
        assert (harm(each), results(each)) == ({"Vex": 2, "Okoro": 4}, PASSED)
    assert harm(blank.fork("wreck", "earlier", at=undo - 1))["Vex"] == 3
    for each in copies:
        each.undo(to=undo - 1, force=True)
        assert (harm(blank.open(each.name))["Vex"], results(each)) == (3, PASSED)


def test_it_is_reversed_in_the_same_way_as_often_as_wanted(blank):
    session = wreck(blank)
    move = change(session, "Vex: Harm", add=1)
    for turn in range(4):
        change(session, "Vex: Harm", add=10)
        move = session.undo(only=move)
        assert harm(blank.open("wreck"))["Vex"] == 10 * (turn + 1) + turn % 2
    with refused("nothing_to_redo", f"undo move {move}"):
        session.redo()
    session.undo()
    assert harm(session)["Vex"] == 40
    session.redo()
    assert (harm(session)["Vex"], results(session)) == (41, PASSED)


def test_a_removed_rolls_chance_stays_spent(blank):
    session = wreck(blank)
    first, _ = (session.act("Ana", "roll", "3d20") for _ in range(2))
    with refused("needs_force"):
        session.undo(only=first)
    undo = session.undo(only=first, force=True)
    blank.open("wreck").act("Ana", "roll", "3d20")
    assert chances(session) == ["1/action/1", "1/action/2", "1/action/3"]
    assert next(session.log(since=undo - 1)).crossed == [f"a roll in move {first}"]

    session.undo(to=first - 1, force=True)
    again = session.act("Ana", "roll", "3d20")
    assert next(session.log(since=again - 1)).foreseen is True
    assert (rolls(session)[-1], results(session)) == (rolls(session)[0], PASSED)


def overwritten(session):
    return change(session, "Vex: Harm", add=1), change(session, "Vex: Harm", value=5)


def never_made(session):
    return 4, change(session, "Vex: Harm", add=1)


def off_the_track(session):
    session.act("Ana", "clock", "Tide")
    return change(session, "Tide", add=1), change(session, "Tide", remove=1)


def never_listed(session):
    session.act("Ana", "list", "Cargo")
    return change(session, "Cargo", add="rope"), change(session, "Cargo", remove="rope")


def never_came(session):
    return session.make(requests.Join(player="Cy")), session.say("Cy", "Ahoy.")


def never_asked(session):
    return session.act("Ana", "order", ["Bo"]), session.answer("Bo", "I row.")


@pytest.mark.parametrize(
    "play", [overwritten, never_made, off_the_track, never_listed, never_came, never_asked]
)
def test_a_move_that_a_later_one_needs_stays_until_that_has_gone(blank, play):
    session = wreck(blank)
    needed, later = play(session)
    session.act("Ana", "roll", "d6")
    before = session.move, state(session)
    with refused("depended_on", f"^Move {later} depends on move {needed}"):
        session.undo(only=needed)
    assert (session.move, state(session)) == before
    if play is not never_asked:  # The roll was made in the turn that the answer began.
        first = session.undo(only=later)
        session.undo(only=needed)
        with refused("depended_on", f"Move {later} cannot come back|depends on move {first}"):
            session.undo(only=first)
        assert results(session) == PASSED


def test_a_line_that_would_have_been_told_differently_depends_on_the_move():
    def count(table, seat, _):
        table.tell("Many." if table.state.notes else "None.")

    go = tt.Confirm("go", "Go")
    actions = [
        tt.Action("jot", "Jot", go, lambda table, *_: note(table, 1)),
        tt.Action("count", "Count", go, count),
    ]

    async def wait(table):
        await table.ask("a", go)

    store = Store(":memory:", catalog=Catalog([tiny(wait, actions=actions)], installed=False))
    session = store.new("tiny", ["Ana", "Bo", "Cy"])
    first, second, _ = (session.act("Ana", each, True) for each in ("jot", "jot", "count"))
    session.undo(only=first)
    with refused("depended_on"):
        session.undo(only=second)


def test_a_sealed_answer_can_be_withdrawn_but_a_reveal_cannot(session):
    bid = session.answer("Ana", 3)
    session.say("Bo", "A hush falls.")
    session.undo(only=bid)
    assert sorted(each.seat for each in session.status().prompts) == ["seat1", "seat2"]
    with refused("depended_on", "only together"):
        session.undo(only=auction(session), force=True)


def test_only_play_that_counts_can_be_taken_back(session):
    talk, said = session.say("Ana", "Tea?", ooc=True), session.say("Ana", "Rain.")
    undo = session.undo()
    for move in 1, talk, said, undo:
        with refused("nothing_to_undo"):
            session.undo(only=move)
    for move in 0, -1, undo + 1:
        with refused("unknown_move"):
            session.undo(only=move)
    with refused("wrong_usage"):
        session.undo(only=2, to=2)


def test_a_seats_request_outlasts_play_and_is_judged_once_it_has_consent(blank):
    session = wreck(blank)
    slip, later = overwritten(session)
    assert session.submit(requests.Undo(only=slip, reason="Not Vex."), "Ana") is None
    session.act("Bo", "roll", "d6")
    asked = session.consent_request("Bo")
    assert asked.details == [
        "6. Ana changes “Vex: Harm”.\nAna sets Harm (Vex) to 1, from 0.",
        "Why: Not Vex.",
    ]
    with refused("depended_on"):
        session.submit(requests.Consent(id=asked.id), "Bo")
    assert session.consent_request("Bo") is None
    assert f"cannot be met. Move {later} depends" in session.consent_request("Ana").text

    session.submit(requests.Undo(only=later), "Ana")
    session.submit(requests.Consent(id=session.consent_request("Bo").id), "Bo")
    assert harm(session)["Vex"] == 1


def test_a_request_to_undo_lists_all_that_it_would_take_back(blank):
    session = wreck(blank)
    said = [session.say("Bo", f"Wave {number}.") for number in range(15)]
    said.append(session.undo(only=said.pop()))
    session.submit(requests.Undo(to=said[0] - 1), "Ana")
    assert [each.partition(".")[0] for each in session.consent_request("Bo").details] == [
        *map(str, said)
    ]


def test_verify_fails_a_removal_that_play_depends_on(blank):
    session = wreck(blank)
    change(session, "Vex: Harm", add=1)
    session.undo(only=5)

    def of_the_counter_in_use(moves):
        moves[-1]["body"]["jump"] |= {"to": 3, "moves": [4]}

    forged = blank.import_archive(forged_archive(session.export(), of_the_counter_in_use), name="x")
    assert (forged.verify().rules.result, forged.verify().rules.move) == ("failed", 7)


def test_a_move_of_1_1_0_that_names_a_sheet_by_its_place_depends_on_those_before_it(blank):
    session = wreck(blank)
    session.act("Ana", "character", "Pell")
    session.act("Ana", "note", {"name": "Owes", "sheet": "Okoro"})
    for move in 5, 4:
        session.undo(only=move)

    def by_place(moves):
        noted = moves[6]["body"]
        noted["value"]["sheet"], noted["events"][0]["data"]["page"] = "2", 2

    old = blank.import_archive(forged_archive(session.export(), by_place), name="old")
    assert old.status().problem is None
    with refused("depended_on", "^Move 7"):  # Without Vex, the second sheet would be Pell's.
        old.undo(only=2)


def test_a_session_of_1_1_0_can_have_a_move_taken_back(blank):
    lines = (SAVED / "freeform-company.jsonl").read_text("utf-8").splitlines()
    session = blank.import_archive(lines)
    (thaw,) = (each.move for each in session.log() if each.kind == "set")
    session.undo(only=thaw)
    assert [(each.before, each.after) for each in session.diff().changes] == [("2 of 6", "0 of 6")]
    assert results(session) == PASSED


@pytest.mark.parametrize("copied", [False, True], ids=["batch", "fork"])
def test_going_back_in_moves_that_were_stored_at_once_reads_only_recent_ones(copied, monkeypatch):
    store = Store(":memory:", snapshots_every=10)
    session = wreck(store)
    with session.batch() as copy:
        for _ in range(305):
            copy.act("Ana", "roll", "d6")
    session = store.fork("wreck", "fork") if copied else session
    firsts, bodies = [], MemoryStorage.bodies

    def noting(storage, id_, first, last):
        firsts.extend(range(first, last + 1))
        return bodies(storage, id_, first, last)

    monkeypatch.setattr(MemoryStorage, "bodies", noting)
    session.undo(to=session.move - 20, force=True)
    session.diff(until=session.move - 30)
    session.undo(only=session.move - 40, force=True)
    assert session.status().problem is None
    assert not set(firsts) & set(range(10, 200))


def test_it_cannot_leave_what_a_later_move_would_have_been_refused_for(blank):
    session = wreck(blank)
    renamed = change(session, "Vex: Name", value="Pell")
    session.act("Ana", "clock", {"name": "Debt", "sheet": "Pell"})
    twin = session.act("Bo", "character", "Vex")
    with refused("depended_on", f"^Move {twin} .* one name"):
        session.undo(only=renamed)
    session.undo(only=twin)
    session.undo(only=renamed)
    assert list(harm(session)) == ["Vex", "Okoro"]

    session = blank.new("freeplayer", ["Ana", "Bo"], setup="salt_road")
    joined = session.make(requests.Join(player="Cy"))
    session.make(requests.Leave(as_="Bo"))
    with refused("depended_on"):
        session.undo(only=joined)


def test_an_undo_of_a_reversal_crosses_the_roll_that_came_back(blank):
    session = wreck(blank)
    rolled = session.act("Ana", "roll", "d6")
    session.undo("Ana", only=session.undo(only=rolled, force=True))
    with refused("needs_force"):
        session.undo()
    assert session.submit(requests.Undo(), "Ana") is None
    undo = session.undo(force=True)
    assert next(session.log(since=undo - 1)).crossed == [f"a roll in move {rolled}"]


def test_prompts_keep_their_ids_though_one_before_them_goes_and_comes_back(blank):
    session = blank.new("freeplayer", ["Ana", "Bo"], setup="salt_road")
    joined = session.make(requests.Join(player="Cy"))
    session.restart()

    def asked():
        stored = session._history.move(session.move).open
        ids = {(each.seat, each.key): each.id for each in session.status().prompts}
        assert ids == {(each.seat, each.key): each.id for each in stored}
        return ids

    before, undo = asked(), session.undo(only=joined)
    assert asked() == {key: id_ for key, id_ in before.items() if key[0] != "player2"}
    session.undo(only=undo)
    assert asked().keys() == before.keys()


def test_a_seat_whose_joining_can_come_back_goes_to_nobody_else(blank):
    session = blank.new("freeform", [f"Player {letter}" for letter in "ABCDEFG"])
    session.undo(only=session.make(requests.Join(player="Hal")))
    with refused("player_count"):
        session.make(requests.Join(player="Ivy"))
    session.undo(to=1)
    session.make(requests.Join(player="Ivy"))


def test_the_end_cannot_come_back_before_a_later_move(blank):
    session = wreck(blank)
    undo = session.undo(only=session.act("Ana", "end", True))
    change(session, "Vex: Harm", add=1)
    with refused("depended_on", "would have been over"):
        session.undo(only=undo)
