"""What a session notices when its plugin is edited under it."""

import json
import sys
from hashlib import sha256
from importlib.util import module_from_spec, spec_from_file_location
from itertools import count

import pytest

from tests.record.playing import PASSED, faulted, open_store, refused, results, state
from turntale import HouseRule, hookimpl
from turntale.sessions import Catalog

SOURCE = """
import json
from pathlib import Path
import turntale as tt

STEP = 4
CARDS = json.loads(Path(__file__).with_name("deck.json").read_text())

class Trek(tt.State):
    track: int = 0

class Moved(tt.Event[Trek], name="moved"):
    card: str
    def apply(self, trek):
        trek.track += STEP

@tt.resolution
def pace(track: int) -> int:
    return track

async def start(table):
    await table.ask("a", tt.Text("ready", "Ready?"))

async def walk(table):
    card = table.draw(CARDS)
    table.record(Moved(card="any"))
    await table.ask("a", tt.Text("walk", card))
    table.tell(f"{table.resolve(pace, table.state.track) + 1} miles")

async def rest(table):
    await table.ask("a", tt.Text("rest", "Rest?"))

@tt.hookimpl
def turntale_game():
    phases = [tt.Phase(start), tt.Phase(walk, rounds=2), tt.Phase(rest)]
    return tt.Game(id="trek", title="T", state=Trek, seats={"a": "A"}, phases=phases, hooks=[pace])
"""
_numbers = count()


@pytest.fixture
def edition(tmp_path, path, monkeypatch):
    stores = []

    def opened(*changes, deck='["road", "scar"]', rules=()):
        source = SOURCE
        for old, new in changes:
            assert old in source
            source = source.replace(old, new)
        (tmp_path / "deck.json").write_text(deck)
        (file := tmp_path / f"trek_{next(_numbers)}.py").write_text(source)
        module = module_from_spec(spec := spec_from_file_location(file.stem, file))
        monkeypatch.setitem(sys.modules, file.stem, module)
        spec.loader.exec_module(module)
        stores.append(open_store(path, catalog=Catalog([module, *rules], installed=False)))
        return stores[-1]

    yield opened
    for store in stores:
        store.close()


def walking(store, **settings):
    session = store.new("trek", ["Ana"], name="trek", **settings)
    session.answer("a", "yes")
    return session


def test_a_reordered_data_file_is_other_rules_and_never_another_card(edition, tmp_path):
    store = edition()
    (tmp_path / "deck.json").write_text('["scar", "road"]')  # The old one is still running.
    walking(store)
    session = edition(deck='["scar", "road"]').open("trek")
    assert session.status().problem.code == "rules_changed"
    assert results(session) == ("passed", "passed", "not checked")


def test_verify_and_doctor_notice_that_the_same_events_give_another_state(edition):
    walking(edition())
    store = edition(("STEP = 4", "STEP = 2"))
    rules = store.open("trek").verify().rules
    assert (rules.result, rules.move, rules.code) == ("not checked", 2, "state_changed")
    assert store.doctor().sessions[0].problem.code == "state_changed"


def test_fields_with_defaults_can_be_added_in_mid_turn(edition):
    walking(edition())
    session = edition(
        ("    track: int = 0", "    far: int = 0\n    track: int = 0"),
        ("    card: str\n", "    card: str\n    far: int = 0\n"),
        ("trek.track += STEP", "trek.track += STEP; trek.far += self.far"),
        ('card="any"', 'card="any", far=7'),
    ).open("trek")
    assert (session.status().problem, state(session)["far"]) == (None, 0)
    session.answer("a", "on")
    assert (state(session)["far"], results(session)) == (7, PASSED)


ASKS_OTHERWISE = ('tt.Text("walk"', 'tt.Text("march"')


@pytest.mark.parametrize(
    ("phases", "more", "lands_in"),
    [
        ("tt.Phase(rest, name='new'), tt.Phase(start), tt.Phase(walk, name='march')", (), "march"),
        ("tt.Phase(start), tt.Phase(rest, name='new'), tt.Phase(walk, name='march')", (), "march"),
        (
            "tt.Phase(rest, name='new'), tt.Phase(start), tt.Phase(walk, name='march')",
            [ASKS_OTHERWISE],
            "march",
        ),
        ("tt.Phase(rest, name='new'), tt.Phase(start)", (), "rest"),
    ],
)
def test_a_restart_finds_a_phase_that_was_renamed_and_moved(edition, phases, more, lands_in):
    walking(edition())
    session = edition(("tt.Phase(start), tt.Phase(walk, rounds=2)", phases), *more).open("trek")
    session.restart()
    assert session.status().phase == lands_in


def test_a_turn_that_cannot_begin_blocks_neither_the_answer_before_it_nor_a_skip(edition):
    store = edition(deck="[]")
    walking(store)
    session = store.open("trek")
    assert (session.move, session.status().problem.code) == (2, "turn_failed")
    assert store.sessions()[0].problem.code == "turn_failed"
    with refused("turn_failed"):
        session.answer("a", "on")
    with faulted("rules_failed", "nothing to draw"):
        session.restart()
    session.restart(skip=True)
    assert (session.status().phase, results(session)) == ("rest", PASSED)

    session.undo()
    mended = edition().open("trek")
    mended.restart()
    assert [prompt.key for prompt in mended.status().prompts] == ["walk"]


@pytest.mark.parametrize(("gives", "saying"), [(str, "type str from pace"), (None, "TypeError")])
def test_a_house_rule_is_blamed_for_its_own_fault(edition, gives, saying):
    class Hooks:
        @hookimpl
        def pace(self, track):
            return gives(track)

    rule = HouseRule(id="brisk", game="trek", title="Brisk", hooks=Hooks())
    session = walking(edition(rules=[rule]), house_rules=["brisk"])
    with faulted("rules_failed", f"^The house rule brisk .*{saying}"):
        session.answer("a", "on")


def test_a_move_of_an_unknown_kind_makes_that_session_read_only(edition):
    store = edition()
    session = walking(store)
    session.say("a", "Hello.", ooc=True)
    newer = store.import_archive(rewritten(session, kind="hologram"), name="newer")
    assert newer.status().problem.code == "read_only"
    assert list(newer.log())[-1].text == "A newer Turntale made this move."
    assert results(newer) == ("passed", "passed", "not checked")
    assert [each.problem and each.problem.code for each in store.sessions()] == ["read_only", None]


def rewritten(session, **changes):
    """Return an archive whose last move has these changes, and good hashes."""
    header, *lines = map(json.loads, session.export())
    last = lines[-1]
    body = json.dumps(last["body"] | changes, ensure_ascii=False, separators=(",", ":"))
    header["head"] = sha256((lines[-2]["hash"] + last["nonce"] + body).encode()).hexdigest()
    last |= {"hash": header["head"], "body": json.loads(body)}
    return map(json.dumps, [header, *lines])
