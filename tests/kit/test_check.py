"""Each check finds its fault, and the commands of each finding show that fault again."""

import json
import shlex
import subprocess
import sys
from warnings import warn

import pytest
from msgspec.structs import replace

from tests.cli.runner import Cli
from tests.kit import examples, faulty
from turntale.sessions import Catalog
from turntale.testing import _causes, check
from turntale.testing._bench import Bench
from turntale.testing._check import examine, trial


class Case:
    """The one finding on a faulty game, and a way to follow its commands."""

    def __init__(self, name, tmp_path, games=None):
        self.catalog = Catalog([faulty.GAMES[name]], installed=False)
        flags = ["--games", games] if games else []
        result = Cli(tmp_path / "db", self.catalog)("plugin", "check", name, *flags, "--json")
        assert (result.status, result.json["error"]["code"]) == (1, "check_failed"), result
        (self.finding,) = result.json["findings"]
        self.check, self.cause = self.finding["check"], self.finding["cause"]
        self.commands = [shlex.split(command) for command in self.finding["commands"]]
        self.cli = Cli(self.commands[0][2], self.catalog)

    def follow(self):
        """Return the result of the first command that fails, or else of the last."""
        for _, _, _, *args in self.commands:
            if (result := self.cli(*args, "--json")).status:
                break
        return result


@pytest.mark.parametrize(
    ("game", "kind", "named"),
    [
        ("empty_choice", "no_answer", "the prompt 'thing' has no legal answer"),
        ("bad_stand_in", "fault", "list index out of range"),
        ("unawaited_roll", "fault", "is not iterable. Is an `await` missing?"),
        ("stranger", "fault", "It is 'z', and the seats are a, b."),
        ("misfit_form", "fault", "`into` of the form 'score' must take its keys: pints"),
        ("runaway", "endless", "10,000 events"),
        ("bad_sentence", "sentence", "KeyError, in tell (faulty.py:"),
        ("fragile", "action", "After the action 'swap' at the prompt 'use'"),
        ("fragile", "action", "not in list"),
        ("unskippable", "restart", "After a skip at the prompt 'ready'"),
    ],
)
@pytest.mark.filterwarnings("ignore:coroutine 'Table.roll' was never awaited")
def test_a_fault_is_named_and_its_script_ends_in_it(tmp_path, game, kind, named):
    case = Case(game, tmp_path, games=2)
    assert case.check == kind
    assert named in case.cause
    result = case.follow()
    assert result.status == 3
    assert result.lines[-1]["error"]["line"] == len(case.finding["script"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "flag"),
    [
        ("bad_for_three", "--player=Cy"),
        ("bad_option", "--option=hard=yes"),
        ("bad_setup", "--setup=quick"),
        ("strange_setup", "--setup=quick"),
        ("bad_by_hand", "--dice=manual"),
    ],
)
def test_a_fault_that_needs_a_particular_start_is_found(tmp_path, game, flag):
    case = Case(game, tmp_path)
    assert flag in case.commands[0]
    assert case.follow().status == 3


@pytest.mark.parametrize(
    ("game", "why"), [("refusing", "Not that one."), ("wrong_stand_in", "'perhaps' will not do.")]
)
def test_a_prompt_whose_every_answer_is_refused_has_no_legal_answer(tmp_path, game, why):
    case = Case(game, tmp_path, games=1)
    assert case.check == "no_answer"
    assert why in case.cause
    assert case.follow().lines[-1]["error"]["message"].endswith(why)


@pytest.mark.filterwarnings("ignore:coroutine 'Table.ask' was never awaited")
def test_a_question_that_is_never_awaited_is_found_at_its_line(tmp_path):
    case = Case("unawaited", tmp_path, games=2)
    assert "Table.ask was called without `await`, in forgets_to_await (faulty.py:" in case.cause
    with pytest.warns(RuntimeWarning, match="never awaited"):
        case.follow()


def test_a_games_other_warnings_still_reach_its_author():
    noisy = replace(faulty.GAMES["open_draw"], view=lambda *_: warn("Mind.", stacklevel=1) or [])
    with pytest.warns(UserWarning, match="Mind"):
        examine(Bench(noisy, ()), 1, 0, lambda done, total: None)


def test_a_game_that_goes_on_for_ever_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(trial, "MOVES_AT_MOST", 60)
    case = Case("unending", tmp_path)
    assert case.check == "endless"
    assert "phase 'idle'" in case.cause
    status = case.follow().lines[-1]
    assert (status["move"], status["over"]) == (60, False)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX timer")
def test_a_script_that_spins_is_stopped_at_its_line(tmp_path, monkeypatch):
    monkeypatch.setattr(_causes, "PATIENCE", 0.3)
    case = Case("spinning", tmp_path)
    assert case.check == "endless"
    assert "in spins (faulty.py:" in case.cause


@pytest.mark.parametrize(
    ("game", "named"),
    [
        ("mutating_script", "state.score was changed outside an event, by the phase 'mutates'"),
        ("mutating_action", "state.score was changed outside an event, by the action."),
        ("mutating_view", "state.things was changed outside an event, by the view"),
    ],
)
def test_state_changed_outside_an_event_is_gone_when_the_session_is_reopened(tmp_path, game, named):
    case = Case(game, tmp_path, games=1)
    assert case.check == "mutation"
    assert named in case.cause
    assert case.follow().lines[-1]["state"] != case.cli.ok("show", "check", "--all")["state"]


@pytest.mark.parametrize(
    ("game", "named", "field", "value"),
    [
        ("state_alias", "state.things and state.spare are one object", "spare", ["cup", "key"]),
        ("state_constant", "state.spare is an object that every session shares", "spare", ["a"]),
        ("state_set", "state.anything is a set", "anything", ["a", "b"]),
        ("state_tuple", "comes back from JSON as [1, 2]", "anything", [1, 2]),
        ("state_type", "$.number", "number", sorted("seven")),
    ],
)
def test_state_that_would_not_survive_a_snapshot_is_found(tmp_path, game, named, field, value):
    case = Case(game, tmp_path, games=1)
    assert case.check == "snapshot"
    assert named in case.cause
    assert sorted(case.follow().lines[-1]["state"][field]) == value


@pytest.mark.parametrize("game", ["own_dice", "global_counter"])
def test_a_script_that_is_not_deterministic_does_not_verify(tmp_path, game):
    case = Case(game, tmp_path, games=2)
    assert case.check == "nondeterminism"
    assert "'scored'" in case.cause
    case.follow()
    assert case.cli("verify", "check", "--json").json["rules"]["result"] == "failed"


def test_a_game_that_is_not_deterministic_is_not_taken_for_a_leaky_one(tmp_path):
    assert Case("unsteady_secret", tmp_path, games=2).check == "nondeterminism"


def test_an_apply_that_is_not_deterministic_is_not_taken_for_a_mutation(tmp_path):
    case = Case("state_random", tmp_path, games=1)
    assert case.check == "nondeterminism"
    assert "state.number" in case.cause
    case.follow()
    first, second = (case.cli.ok("show", "check", "--all")["state"] for _ in range(2))
    assert first != second


@pytest.mark.slow
def test_the_order_of_a_set_is_found_under_another_hash_seed(tmp_path):
    case = Case("hash_order", tmp_path, games=1)
    assert "PYTHONHASHSEED=1" in case.cause
    assert "PYTHONHASHSEED=2" in case.cause
    examples.distribute(tmp_path, "faulty", {"hash_order": "tests.kit.faulty:HASH_ORDER"})
    env = examples.on_path(tmp_path, examples.ROOT)
    for _, _, _, *args in case.commands:
        assert case.cli.process(*args, env=env | {"PYTHONHASHSEED": "1"}).status == 0
    verdict = case.cli.process("verify", "check", "--json", env=env | {"PYTHONHASHSEED": "2"})
    assert verdict.json["rules"]["result"] == "failed"


@pytest.mark.parametrize(
    ("game", "named"),
    [("bad_view", "KeyError"), ("mistyped_view", "wrong type"), ("bad_offer", "out of range")],
)
def test_a_table_that_cannot_be_drawn_is_found(tmp_path, game, named):
    case = Case(game, tmp_path, games=1)
    assert case.check == "view"
    assert named in case.cause
    assert case.follow().lines[-1]["problem"]["code"] == "view_failed"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "named", "where", "pattern"),
    [
        ("leaky_view", "The view shows everyone", "view", '"It", "{number}"'),
        ("leaky_neighbour", "The view shows b", "view", "{label}"),
        ("leaky_prompt", "The prompt 'card', which is not private", "prompts", '"{card}"'),
        ("leaky_action", "The prompt of the action 'guess'", "actions", '"max": {number}'),
        ("leaky_sentence", "The sentence of the event 'told'", "events", "number is {number}"),
        ("leaky_event", "The event 'dealt' is public", "events", '"{card}"'),
        ("leaky_deal", "The view treats that as a secret", "events", "You are {label}"),
    ],
)
def test_a_secret_that_reaches_another_viewer_is_there_to_see(
    tmp_path, game, named, where, pattern
):
    case = Case(game, tmp_path, games=4)
    assert case.check == "secret"
    assert named in case.cause
    seen = case.follow().lines[-1]
    if where == "events":
        seen = case.cli("log", "check", "--json").lines[-1]
    state = case.cli.ok("show", "check", "--all")["state"]
    (card,) = state["hands"].get("a", ["ash"])
    secret = pattern.format(number=state["number"], card=card, label=faulty.CARDS[card])
    assert secret in json.dumps(seen[where])


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    [
        "open_deal",
        "open_play",
        "narrated_play",
        "sealed_play",
        "hand_sizes",
        "open_draw",
        "private_words",
    ],
)
def test_what_only_looks_like_a_leak_passes(tmp_path, game):
    cli = Cli(tmp_path / "db", Catalog([faulty.GAMES[game]], installed=False))
    report = cli.ok("plugin", "check", game, "--games", 6)
    assert (report["findings"], report["unchecked"]) == ([], [])
    assert report["secrets"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("game", ["freeplayer", "mymf", "shooting_moon"])
def test_the_bundled_games_pass(cli, game):
    report = cli.ok("plugin", "check", game, "--games", 1)
    assert report["unchecked"] == []
    assert report["interruptions"] > 20


def test_one_call_fails_a_test_with_the_cause_and_the_commands():
    with pytest.raises(AssertionError) as failure:
        check(faulty.GAMES["bad_sentence"], games=1, seed=7)
    assert "'unsaid'" in str(failure.value)
    assert "new bad_sentence --player=Ana --player=Bo --seed=7" in str(failure.value)


def test_a_game_that_no_other_process_can_find_is_replayed_here_with_a_warning():
    with pytest.warns(UserWarning, match="in this process only"):
        check(replace(faulty.GAMES["open_draw"], title="Made on the spot"), games=1)
    with pytest.raises(AssertionError, match="nondeterminism"):
        check(replace(faulty.GAMES["own_dice"], title="Made on the spot"), games=1)


def test_a_game_in_the_script_that_calls_check_is_found_by_the_fresh_process(tmp_path):
    script = tmp_path / "draft.py"
    calls = "\nfrom turntale.testing import check\ncheck(GAMES['hash_order'], games=1)\n"
    script.write_text((examples.ROOT / "tests/kit/faulty.py").read_text() + calls)
    env = examples.on_path() | {"TMPDIR": str(tmp_path)}
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, env=env)
    assert "PYTHONHASHSEED=1" in done.stderr


def test_a_person_gets_the_cause_and_where_the_script_is(tmp_path):
    cli = Cli(tmp_path / "db", Catalog([faulty.GAMES["empty_choice"]], installed=False))
    result = cli("plugin", "check", "empty_choice", "--scripts", tmp_path / "found")
    assert result.status == 1
    assert result.out.startswith("no_answer: ")
    assert f"run check {tmp_path / 'found/1-no_answer.jsonl'}" in result.out
    assert "empty_choice has 1 finding." in result.out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "kind", "named"),
    [
        ("dated", "nondeterminism", "read the clock, in <lambda> (faulty.py:"),
        ("timed", "nondeterminism", "read the clock"),
        ("reads_a_file", "nondeterminism", "read a file, in <lambda> (faulty.py:"),
        ("measures", "words", "with len, in <lambda>"),
        ("slices", "words", "with a slice"),
        ("peeks", "words", "with endswith"),
        ("grudge", "secret", "a number that is set on a private sheet"),
        ("too_long", "prompt", "max_length=60,000"),
        ("set_in_a_prompt", "nondeterminism", "the prompt 'card'"),
        ("set_in_one_seats_action", "nondeterminism", "a's prompt of the action 'pick'"),
        ("set_in_a_view", "nondeterminism", "the view of"),
    ],
)
def test_a_mistake_that_raises_nothing_is_found(tmp_path, game, kind, named):
    case = Case(game, tmp_path, games=2)
    assert case.check == kind
    assert named in case.cause


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_an_action_that_takes_what_a_manual_roll_needs_is_found_and_blamed(seed):
    report = examine(Bench(faulty.GAMES["robbed"]), None, seed, lambda done, total: None)
    (finding,) = report.findings
    assert finding.cause.startswith("After the action 'steal' at the prompt 'roll'")


def test_a_card_that_a_restart_burns_brings_advice_to_use_a_deck():
    with pytest.warns(UserWarning, match="Keep the cards in a `Deck`"):
        check(faulty.GAMES["burning"], games=2)


def test_an_open_ended_game_is_not_failed_as_endless():
    report = examine(Bench(faulty.GAMES["open_ended"]), 1, 0, lambda done, total: None)
    assert (report.findings, report.moves >= 299) == ([], True)


def test_a_refusal_that_turns_on_a_secret_is_a_leak():
    with pytest.raises(AssertionError, match="secret: The rules refuse the move 'guess' of b's"):
        check(faulty.GAMES["leaky_refusal"], games=10)


def test_the_reply_to_an_undo_is_compared_too(monkeypatch):
    def findings():
        bench = Bench(faulty.GAMES["hunts_unseen"])
        return [each.cause for each in examine(bench, 4, 0, lambda *_: None).findings]

    assert findings() == []
    monkeypatch.setattr(
        "turntale._verbs.consent.undo_warning", lambda _, undo, __: str(undo.crossed)
    )
    (cause,) = findings()
    assert cause.startswith("A request to undo tells")


@pytest.mark.parametrize(("game", "id_"), [("ids_by_place", "thing0"), ("bare_numbers", "1")])
def test_an_option_id_that_changes_its_meaning_is_found(tmp_path, game, id_):
    case = Case(game, tmp_path, games=2)
    assert case.check == "option"
    assert f"In the action 'take', the id '{id_}' meant “cup”, and now means “key”." in case.cause
    seat = case.finding["script"][-1]["as"]
    assert case.follow().status == 0
    case.cli.ok("act", "check", "take", id_, "--as", seat)
    assert case.cli.ok("show", "check", "--all")["state"]["things"] == []


def test_a_label_that_changes_is_no_change_of_meaning():
    assert examine(Bench(faulty.GAMES["relabelled"]), 2, 0, lambda done, total: None).findings == []
