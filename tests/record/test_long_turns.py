"""A snapshot in mid-turn gives the same table as a replay of the whole turn, and reads less."""

from contextlib import suppress
from operator import attrgetter
from random import Random

import pytest
from msgspec.structs import replace

import turntale as tt
from tests.record.forging import run_sql
from tests.record.playing import PASSED, open_store, results
from tests.rules.tiny import note, tiny
from turntale._store.database import Database
from turntale.sessions import Catalog, Refused, Store, requests

WORD = tt.Text("word", "A word")


def counted(state):
    return tt.Number("count", f"Up to {len(state.notes)}", 0, len(state.notes))


async def talk_it_over(table):
    began_with = len(table.state.notes)
    held = table.state.notes if table.turn == 2 else []
    await table.sealed(lambda state: state.seats, WORD)
    midway = len(held), len(table.state.notes)
    count = await table.ask(table.state.seats[0], counted)
    note(table, (began_with, midway, len(held), count, table.draw(range(100))))


async def ponder(table, seat, _):
    before = len(table.state.notes)
    await table.ask(seat, tt.Number("pondered", "How long?", 1, 3))
    note(table, (before, len(table.state.notes)))


def scribble(table, seat, _):
    note(table, table.draw(range(100)))


GO = tt.Confirm("go", "Go")
GAME = tiny(
    tt.Phase(talk_it_over, rounds=3),
    actions=[
        tt.Action("ponder", "Ponder", GO, ponder, asks=True),
        tt.Action("scribble", "Scribble", GO, scribble),
    ],
    drop_in=tt.DropIn(),
    min_players=1,
)
CATALOG = Catalog([GAME], installed=False)


def some_request(session, random):
    who = random.choice(["Ana", "Bo", "Cy"])
    prompts = session.status().prompts
    asked = random.choice(prompts) if prompts else None
    weighted = {
        12: requests.Act(as_=who, action="scribble", value=True),
        8: requests.Say(as_=who, text="Hm.", ooc=random.random() < 0.5),
        1: requests.Act(as_=who, action="ponder", value=True),
        2: asked and requests.Answer(as_=asked.seat, prompt=asked.id, auto=True),
        1.5: requests.Undo(force=True, to=max(session.move - random.randint(1, 9), 1)),
        0.5: requests.Redo(),
        3: requests.Undo(force=True, only=max(session.move - random.randint(0, 9), 1)),
        0.7: requests.Join(player=who),
        0.3: requests.Leave(as_=who),
    }
    return random.choices(list(weighted.values()), list(weighted))[0] or requests.Pause()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_long_turn_opens_as_a_whole_replay_would_have_it(seed):
    random = Random(seed)
    store = Store(":memory:", catalog=CATALOG, snapshots_every=3)
    session = store.new("tiny", ["Ana", "Bo"], name="long", seed=seed)
    for _ in range(250):
        with suppress(Refused):
            session.make(some_request(session, random))
        reopened, replayed = store.open("long"), store.open("long")
        replayed._writer.state().snapshots_every = None
        assert reopened.status(owner=True) == replayed.status(owner=True)
        assert reopened.status(owner=True) == session.status(owner=True)
        session = reopened if random.random() < 0.3 else session
    assert results(session) == PASSED


class Guest(tt.Model):
    name: str


class Party(tt.State):
    guests: list[Guest] = [Guest(name="Ada"), Guest(name="Ben")]


class Renamed(tt.Event[Party], name="renamed"):
    how: str

    def apply(self, state):
        """Every way leaves the same state: Ben, and then Cal."""
        first, second = state.guests
        if self.how == "changed":
            first.name, second.name = "Ben", "Cal"
        elif self.how == "moved":
            first.name, state.guests[:] = "Cal", [second, first]
        else:
            state.guests[:] = [second, Guest(name="Cal")]


async def greet_from_a_variable(table):
    guest = table.state.guests[0]
    await table.ask("a", GO)
    table.tell(f"Hello, {guest.name}.")


async def greet_from_a_loop(table):
    for name in map(attrgetter("name"), table.state.guests):
        table.tell(f"Hello, {name}.")
        await table.ask("a", GO)


@pytest.mark.parametrize(
    ("script", "how", "greeted"),
    [
        (greet_from_a_variable, "changed", "Ben"),
        (greet_from_a_variable, "moved", "Cal"),
        (greet_from_a_variable, "removed", "Ada"),
        (greet_from_a_loop, "removed", "Cal"),
    ],
)
def test_a_script_that_refers_to_what_a_stretch_changed_sees_what_it_did_live(script, how, greeted):
    rename = tt.Action("rename", "Rename", GO, lambda table, *_: table.record(Renamed(how=how)))
    game = replace(tiny(script, actions=[rename]), state=Party)
    store = Store(":memory:", catalog=Catalog([game], installed=False), snapshots_every=3)
    session = store.new("tiny", ["Ana", "Bo", "Cy"], name="long")
    session.act("Bo", "rename", True)
    for _ in range(5):
        session.say("Bo", "Hm.")
    assert session._writer.state().match.stretches

    move = store.open("long").answer("Ana", True)
    assert next(session.log(since=move - 1)).events[0].text == f"Hello, {greeted}."


def copy_of(store, name, how):
    if how == "fork":
        return store.fork(name, f"copy-{len(store.sessions(limit=999))}")
    other = Store(":memory:", catalog=CATALOG, snapshots_every=3)
    return other.open(other.import_archive(store.open(name).export()).name)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("how", ["import", "fork"])
def test_the_first_snapshot_of_a_copy_is_true_to_its_log(seed, how):
    random = Random(seed)
    store = Store(":memory:", catalog=CATALOG, snapshots_every=3)
    session = store.new("tiny", ["Ana", "Bo"], name="long", seed=seed)
    for step in range(120):
        with suppress(Refused):
            session.make(some_request(session, random))
        if step % 4 == 0:
            copy = copy_of(store, "long", how)
            assert copy.status(owner=True).view == session.status(owner=True).view
            assert copy.status(owner=True).prompts == session.status(owner=True).prompts
            assert results(copy) == PASSED


def after_many(store, moves, *, over=False):
    session = store.new("tiny", ["Ana", "Bo"], name="long", seed=1)
    while over and not session.status().over:
        session.play_on()
    if not over:
        session.answer("Ana", "first")
        session.act("Bo", "ponder", True)
    for number in range(moves):
        if not over and number % 20 in (1, 11):
            session.make(
                requests.Join(player="Cy") if number % 20 == 1 else requests.Leave(as_="Cy")
            )
        elif over or number % 3:
            session.say("Ana", "Hm.", ooc=over or number % 2 == 0)
        else:
            session.act("Ana", "scribble", True)
    return session


@pytest.fixture
def read(monkeypatch):
    """How many rows each query has returned."""
    counts, rows = [], Database.rows

    def counting(*args, **kwargs):
        counts.append(len(found := rows(*args, **kwargs)))
        return found

    monkeypatch.setattr(Database, "rows", counting)
    return counts


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["nothing", "an answer", "an undo", "an undo and an answer"])
def test_an_import_or_a_fork_opens_with_no_more_reading_than_its_original(tmp_path, read, ending):
    with open_store(tmp_path / "long.db", catalog=CATALOG) as store:
        session = after_many(store, 625)
        if "undo" in ending:
            session.undo(force=True)
        if "answer" in ending:
            session.answer("Bo", 2, prompt="pondered")
        store.import_archive(list(session.export()), name="imported")
        store.fork("long", "forked")
        totals = {}
        for name in "long", "imported", "forked":
            read.clear()
            store.open(name).status(owner=True)
            totals[name] = sum(read)
    assert max(totals.values()) <= totals["long"] + 5 < 200


@pytest.mark.parametrize("over", [False, True], ids=["in play", "after the end"])
def test_opening_reads_no_more_of_a_long_turn_than_of_a_short_one(tmp_path, read, over):
    totals = []
    for moves in 125, 625:
        with open_store(tmp_path / f"{moves}.db", catalog=CATALOG) as store:
            live = after_many(store, moves, over=over).status(owner=True)
            read.clear()
            assert store.open("long").status(owner=True) == live
            totals.append(sum(read))
    assert totals[1] <= totals[0] + 25  # Each join is read, since it names a player.


def test_a_batch_of_nothing_but_talk_leaves_a_snapshot_too(tmp_path, read):
    with open_store(tmp_path / "long.db", catalog=CATALOG) as store:
        with store.new("tiny", ["Ana", "Bo"], name="long").batch() as copy:
            for _ in range(625):
                copy.say("Ana", "Hm.", ooc=True)
        read.clear()
        assert store.open("long").status().move == 626
        assert sum(read) < 100


def test_a_batch_is_stored_though_its_game_is_not_installed(tmp_path):
    with open_store(path := tmp_path / "long.db", catalog=CATALOG) as store:
        store.new("tiny", ["Ana", "Bo"], name="long")
    with open_store(path, catalog=Catalog([], installed=False)) as store:
        with store.open("long").batch() as copy:
            copy.say("Ana", "Hm.", ooc=True)
        assert store.open("long").move == 2


def test_a_snapshot_in_mid_turn_that_lies_is_caught(tmp_path):
    with open_store(path := tmp_path / "long.db", catalog=CATALOG) as store:
        after_many(store, 60)
        lie = "json_set(state, '$.stretches[0].state.notes[0]', 'forged')"
        run_sql(path, f"UPDATE turntale_snapshots SET state = {lie}")
        assert "The snapshot at move 53" in store.open("long").verify().rules.message


def test_play_goes_on_from_it_if_the_next_turns_snapshot_is_lost(tmp_path):
    with open_store(path := tmp_path / "long.db", catalog=CATALOG) as store:
        session = after_many(store, 60)
        while session.status().turn == 1:
            session.play_on()
        run_sql(path, "DELETE FROM turntale_snapshots WHERE event >= 0")
        assert store.open("long").status(owner=True) == session.status(owner=True)
        assert store.open("long")._writer.state().match.stretches == []


def test_the_answers_of_those_who_have_left_keep_their_order_through_a_snapshot():
    async def gather(table):
        note(table, list(await table.together(lambda state: state.seats, WORD)))

    game = tiny(gather, drop_in=tt.DropIn(), min_players=1)
    store = Store(":memory:", catalog=Catalog([game], installed=False), snapshots_every=3)
    session = store.new("tiny", ["Ana", "Bo", "Cy"], name="long")
    for who in "Ana", "Bo":
        session.answer(who, "Aye.")
    for who in "Ana", "Bo":
        session.make(requests.Leave(as_=who))
    for _ in range(5):
        session.say("Cy", "Hm.")
    store.open("long").answer("Cy", "Nay.")
    assert results(session) == PASSED
