"""Sessions that were played under one edition of a game, opened under another."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from itertools import count
from pathlib import Path

import pytest

from tests.record import parlour
from tests.record.forging import event, tamper
from tests.record.playing import (
    PASSED,
    auction,
    faulted,
    ids,
    open_store,
    refused,
    results,
    start,
    state,
)
from turntale import HouseRule, hookimpl
from turntale.sessions import Catalog

RENAMED = {"Paid": "Earned", "Parlour(": "Salon(", "Parlour]": "Salon]", "=Parlour": "=Salon"}
REWORDED = {"takes {self.coins} coins": "pockets {self.coins}", '"Bid"': '"Your offer"'}
RICHER = {"return sum(faces)": "return sum(faces) + 100"}
UPGRADED = {
    'class Paid(Event[Parlour], name="paid"):\n': """\
class PaidInCoins(Event[Parlour], name="paid"):
    seat: Seat
    coins: int

    def upgrade(self):
        return Paid(seat=self.seat, pence=12 * self.coins)


class Paid(Event[Parlour], name="paid", version=2):
""",
    "    coins: int\n\n    def apply": "    pence: int\n\n    def apply",
    "+ self.coins": "+ self.pence // 12",
    "{self.coins} coins": "{self.pence} pence",
    "coins=table.resolve": "pence=12 * table.resolve",
    "coins=coins": "pence=12 * coins",
}

_numbers = count(1)


@pytest.fixture
def edition(tmp_path, path, monkeypatch):
    """Open the one store under a copy of the game with some of its source replaced."""
    stores = []

    def opened(changes=None, *, house_rules=(), installed=True):
        source = Path(parlour.__file__).read_text()
        for old, new in (changes or {}).items():
            assert old in source
            source = source.replace(old, new)
        file = tmp_path / f"parlour_{next(_numbers)}.py"
        file.write_text(source)
        spec = spec_from_file_location(file.stem, file)
        module = module_from_spec(spec)
        monkeypatch.setitem(sys.modules, file.stem, module)
        spec.loader.exec_module(module)
        catalog = Catalog([module, *house_rules] if installed else [], installed=False)
        assert catalog.failures == []
        stores.append(open_store(path, catalog=catalog, snapshots_every=2))
        return stores[-1]

    yield opened
    for store in stores:
        store.close()


@pytest.fixture
def old(edition):
    """One auction is over, and the next has been rolled for, in move 8, and awaits its boast."""
    session = start(edition(), options={"auctions": 4})
    auction(session)
    session.answer("Ana", 1)
    session.answer("Bo", 5)
    return session


def play_out(session):
    while not session.status().over:
        session.play_on()


def what_is_stored(session):
    return list(session.log(owner=True)), list(session.export()), session.verify().chain


@pytest.mark.parametrize(
    "changes", [RENAMED, REWORDED, UPGRADED], ids=["renamed", "reworded", "upgraded"]
)
def test_a_change_that_keeps_the_meaning_goes_unnoticed(edition, old, changes):
    new = edition(changes).open("camp")
    assert new.status(owner=True) == old.status(owner=True)
    assert what_is_stored(new) == what_is_stored(old)
    play_out(new)
    new.undo(to=4, force=True)
    assert state(new) == state(old, at=4)
    assert results(new) == PASSED


def test_a_finished_turn_keeps_its_outcome_under_new_rules(edition, old):
    old.answer("Bo", "Mine.")
    new = edition(RICHER).open("camp")
    assert (state(new), new.status().problem) == (state(old), None)
    auction(new)
    assert state(new)["coins"]["seat1"] > 100


def test_a_snapshot_made_by_other_code_is_not_used(edition, old):
    new = edition({"0) + self.coins": "0) + 2 * self.coins"}).open("camp")
    assert state(new)["coins"] == {seat: 2 * coins for seat, coins in state(old)["coins"].items()}


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        (RICHER, "at move 8, the log has the event 'paid' where the rules record a different one"),
        ({'Number("bid"': 'Number("offer"'}, "at move 7, seat1 answered 'bid', which the rules"),
        ({"1, state.limit)": "1, 4)"}, "at move 8, the rules refuse what was accepted then"),
        ({"return sum(faces)": "return 1 / 0"}, "at move 8, .* ZeroDivisionError, in prize"),
    ],
    ids=["outcome", "prompt", "range", "error"],
)
def test_a_turn_that_no_longer_replays_says_where_and_keeps_its_state(edition, old, changes, why):
    new = edition(changes).open("camp")
    assert (new.status().problem.code, new.status().prompts) == ("rules_changed", [])
    assert state(new) == state(old)
    way_on = "Mend the game, restart the turn" if "Error" in why else "Restart the turn"
    with refused("rules_changed", f"{why}.*{way_on}"):
        new.answer("Bo", "Mine.")


@pytest.mark.parametrize(
    "changes",
    [
        {'Action("note"': 'Action("jot"'},
        {'Text("note", "Note"), note': 'Text("note", "Note"), stumble'},
    ],
    ids=["removed", "failing"],
)
def test_a_private_action_that_no_longer_replays_is_not_named(edition, old, changes):
    old.act("Ana", "note", "The butler.")
    new = edition(changes).open("camp")
    assert "took a private action" in new.status("Bo").problem.message
    for message in new.status("Bo").problem.message, new.verify().rules.message:
        assert "note" not in message
        assert "stumble" not in message


@pytest.mark.parametrize(("skip", "turn"), [(False, 2), (True, 3)])
def test_a_restart_gets_play_going_and_keeps_what_was_recorded(edition, old, skip, turn):
    before, store = state(old), edition(RICHER)
    store.open("camp").restart(skip=skip)
    new = store.open("camp")
    assert (new.status().problem, new.status().turn, state(new)) == (None, turn, before)
    new.undo()
    assert new.status().problem.code == "rules_changed"
    new.redo()
    play_out(new)
    assert results(new) == ("passed", "passed", "not checked")


def test_a_prompt_that_new_rules_put_in_an_old_ones_place_has_a_new_id(edition, old):
    new = edition({'Narration("boast"': 'Narration("toast"'}).open("camp")
    with refused("stale_prompt"):
        new.answer("Bo", "Mine.", prompt=ids(old)["seat2"])
    new.answer("Bo", "To us.", prompt=ids(new)["seat2"])


def test_a_renamed_phase_is_found_by_its_place(edition, old):
    new = edition({"Phase(auction,": 'Phase(auction, name="sale",'}).open("camp")
    new.answer("Bo", "Mine.")
    assert (new.status().phase, new.status().turn) == ("sale", 3)


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({"installed": False}, "The game parlour is not installed"),
        ({"changes": {'name="paid"': 'name="earned"'}}, "no longer has version 1 of .* 'paid'"),
        (
            {"changes": {"    coins: int\n": "    coins: int\n    why: str\n"}},
            "`why` was not stored",
        ),
        ({"changes": {"state.coins.get(self.seat, 0)": "state.coins[self.seat]"}}, "KeyError"),
    ],
    ids=["uninstalled", "event dropped", "field added", "apply raises"],
)
def test_a_session_that_cannot_be_folded_is_read_only_and_whole(edition, old, settings, why):
    store = edition(**settings)
    new = store.open("camp")
    assert new.status().problem.code == "read_only"
    assert ids(new) == ids(old)
    assert [summary.awaited for summary in store.sessions()] == [["seat2"]]
    assert what_is_stored(new) == what_is_stored(old)
    assert "I had the deeper purse." in "".join(new.story())
    assert results(new) == ("passed", "passed", "not checked")
    for attempt in (lambda: new.answer("Bo", "Mine."), new.undo, new.restart):
        with refused("read_only", why):
            attempt()
    new.strike("w6.1")
    store.import_archive(store.fork("camp", "spur").export(), name="copy")
    assert edition().open("copy").answer("Bo", "Mine.") == 11


class Flat:
    @hookimpl
    def prize(self, faces):
        return 1


FLAT = HouseRule(id="flat", game="parlour", title="One coin", hooks=Flat())


def test_a_house_rule_installed_later_changes_nothing(edition, old):
    new = edition(house_rules=[FLAT]).open("camp")
    new.answer("Bo", "Mine.")
    assert new.reply(auction(new)).events[-1].data["coins"] >= 3
    assert results(new) == PASSED


def test_a_session_waits_read_only_for_its_house_rule(edition):
    auction(start(edition(house_rules=[FLAT]), house_rules=["flat"]))
    without = edition().open("camp")
    with refused("read_only", "The house rule flat is not installed"):
        without.answer("Ana", 1)
    assert results(without) == ("passed", "passed", "not checked")
    restored = edition(house_rules=[FLAT]).open("camp")
    auction(restored)
    assert state(restored)["coins"] == {"seat1": 2}


def test_a_move_on_which_the_rules_fail_is_stored_once_they_are_mended(edition):
    broken = start(edition({"return sum(faces)": "return 1 / 0"}))
    broken.answer("Ana", 1)
    with faulted("rules_failed"):
        broken.answer("Bo", 2, request="r")
    assert edition().open("camp").answer("Bo", 2, request="r") == 5


def test_verify_tells_an_upgrade_from_tampering(edition, old, path):
    old.answer("Bo", "Mine.")
    new = edition(RICHER).open("camp")
    auction(new)
    rolled = auction(new)
    rules = new.verify().rules
    assert (rules.result, rules.move) == ("not checked", 5)

    tamper(path, rolled, lambda body: event(body, "paid")["data"].update(coins=1), rechained=True)
    rules = new.verify().rules
    assert (rules.result, rules.move) == ("failed", rolled)


def test_dice_are_checked_with_no_game_installed(edition, old, path):
    tamper(path, 5, lambda body: event(body, "rolled")["data"].update(faces=[7]), rechained=True)
    assert results(edition(installed=False).open("camp")) == ("passed", "failed", "not checked")
