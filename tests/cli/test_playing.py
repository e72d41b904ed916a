"""The commands that start sessions, show them and make moves."""

import json
import shlex
import types

import pytest

from tests.cli.quarrel import QUARREL
from tests.cli.records import last, played
from tests.cli.runner import Cli
from turntale import HouseRule, hookimpl
from turntale.sessions import Catalog, Store

PLAYERS = "--player", "Ana", "--player", "Bo"


def test_a_status_starts_with_ok_and_says_what_is_awaited(cli):
    status = cli.ok("show", "bids")

    assert next(iter(status.items())) == ("ok", True)
    assert (status["game"], status["move"], status["phase"]) == ("quarrel", 3, "bidding")
    assert [(p["id"], p["key"], p["seat"]) for p in status["prompts"]] == [
        ("3.1", "bid", "left"),
        ("3.2", "bid", "right"),
    ]
    assert "state" not in status
    assert cli.ok("show", "bids", "--all")["state"]["points"] == 0


def test_new_takes_options_and_manual_dice_and_reports_its_setups_events(cli):
    flags = "--option", "stake=4", "--dice", "Manual", "--setup", "fence"
    status = cli.ok("new", "The-Quarrel", *PLAYERS, *flags)

    assert (status["options"], status["manual_dice"]) == ({"stake": 4}, True)
    assert [event["name"] for event in status["events"]] == ["turn_started", "told", "turn_started"]


@pytest.mark.parametrize(
    "command",
    [
        ("new", "quarrel", *PLAYERS, "--setup", "fence"),
        ("answer", "bids", 4, "--as", "Ana"),
        ("act", "bids", "boast", 1, "--as", "Ana"),
        ("say", "bids", "Rain.", "--as", "Ana"),
        ("undo", "bids"),
        ("restart", "bids"),
        ("fork", "bids", "twin"),
        ("amend", "bids", "w2.1", "A wall leans.", "--as", "Ana"),
        ("strike", "bids", "w2.1", "--yes"),
        ("pause", "bids"),
        ("handover", "bids", "Bo", "Cy"),
        ("line", "bids", "Spiders"),
        ("veil", "bids", "Spiders"),
    ],
    ids=lambda command: command[0],
)
def test_a_repeated_request_gets_its_first_move_even_after_play_has_gone_on(cli, command):
    first = cli.ok(*command, "--request", "r1")
    later = cli.ok("say", first["session"], "Tea?", "--ooc", "--as", "left")

    assert cli.ok(*command, "--request", "r1")["move"] == first["move"]
    assert cli.ok("show", first["session"])["move"] == later["move"] == first["move"] + 1


@pytest.mark.parametrize(
    ("given", "stdin", "value"),
    [
        (["  Rain falls. "], "", "Rain falls."),
        (["- Who is there?"], "", "- Who is there?"),
        (["-"], "Rain.\r\n\r\nThen snow, café.".encode("utf-8-sig"), "Rain.\n\nThen snow, café."),
        (["--aloud"], "", "(said aloud)"),
    ],
)
def test_narration_is_an_argument_or_stdin_or_spoken(cli, given, stdin, value):
    cli.ok("answer", "fresh", *given, "--as", "ana", stdin=stdin)

    assert last(cli, "fresh")["value"] == value


@pytest.mark.parametrize(
    ("given", "past"),
    [
        (["--field", "name=Mira", "--field", "Past = a=b"], "a=b"),
        (['{"name": "Mira", "past": "Salt"}'], "Salt"),
        (["--field", "name=Mira", "--aloud"], "(said aloud)"),
    ],
)
def test_a_form_takes_fields_or_json(cli, given, past):
    cli.ok("answer", "fresh", "--auto", "--as", "Ana")
    cli.ok("answer", "fresh", *given, "--as", "Bo")

    assert last(cli, "fresh")["value"] == {"name": "Mira", "past": past, "motto": None}


def test_an_optional_prompt_is_skipped_only_when_asked(cli):
    cli.ok("restart", "bids", "--skip")
    cli.ok("restart", "bids", "--skip")
    several = cli.error("answer", "bids", "salt", "--as", "Ana")
    assert several["code"] == "ambiguous"
    assert "“A gift”, “Walk out”" in several["message"]
    cli.ok("answer", "bids", "--as", "Ana", "--prompt", "leave")
    for seat in "Bo", "Ana", "Bo":
        cli.ok("answer", "bids", "--auto", "--as", seat)

    assert cli.error("answer", "bids", "--as", "Ana")["code"] == "invalid_value"
    assert cli.ok("answer", "bids", "--skip", "--as", "Ana")["over"]


def test_a_ruling_takes_a_negative_number_and_a_reason(cli):
    status = cli.ok("act", "bids", "correct", -2, "--reason", "Miscounted", "--as", "Bo", "--all")

    assert status["state"]["points"] == -2
    assert last(cli, "bids")["value"] == {"points": -2, "reason": "Miscounted"}


def test_undo_and_redo_say_which_moves_they_moved(cli):
    for seat in "Ana", "Bo":
        cli.ok("answer", "bids", 2, "--as", seat)

    assert cli.error("undo", "bids")["code"] == "needs_force"
    assert cli.error("undo", "bids", "--force", "--expect", 4)["code"] == "log_moved"
    assert cli.ok("undo", "bids", "--force", "--as", "Bo", "--expect", 5)["undoes"] == [4, 5]
    assert cli.ok("redo", "bids", "--to", 5)["redoes"] == [4, 5]
    assert [p["key"] for p in cli.ok("show", "bids", "--at", 5)["prompts"]] == ["dare"]


@pytest.mark.parametrize("name", ["Ana's game", "-dashed"])
def test_the_suggested_commands_play_a_whole_game(cli, name):
    shown = cli("new", "quarrel", *PLAYERS, "--name", name, "--dice", "manual")
    for _ in range(30):
        program, *command = shlex.split(shown.out.splitlines()[-1])
        assert (shown.status, program, command[:2]) == (0, "turntale", ["--db", cli.db])
        if command[2] == "story":
            break
        assert shown.out.splitlines()[-2].startswith("Waiting for ")
        shown = cli(*command)

    assert json.loads(cli("show", "--json", "--", name).out)["over"]


@pytest.mark.parametrize("game", ["shooting_moon", "freeplayer", "mymf", "cards", "freeform"])
def test_the_command_that_is_suggested_works_at_each_prompt_of_a_bundled_game(tmp_path, game):
    cli, tried = Cli(tmp_path / "t.db"), set()
    with Store(cli.db) as store:
        session = store.new(game, ["Ana", "Bo", "Cy"], name="camp", seed=1)
        while not (status := session.status(owner=True)).over and status.move < 150:
            if (keys := frozenset(each.key for each in status.prompts)) not in tried:
                tried.add(keys)
                line = cli("show", "camp").out.splitlines()[-1]
                copy = f"copy{status.move}"
                cli.ok("fork", "camp", copy)
                result = cli(*(copy if each == "camp" else each for each in shlex.split(line)[1:]))
                assert result.status == 0, (line, result)
            session.play_on()
    assert tried


def test_a_paused_table_suggests_resuming(cli):
    assert cli("pause", "bids").out.endswith(" resume bids\n")
    assert not cli.ok("resume", "bids")["paused"]


def test_lines_and_veils_show_at_the_table_with_no_name(cli):
    cli.ok("line", "bids", "Spiders")
    status = cli.ok("veil", "bids", "-", stdin="Drowning\n")

    assert [each["text"] for each in status["lines"] + status["veils"]] == ["Spiders", "Drowning"]
    assert [move["seat"] for move in played(cli, "bids")[-2:]] == [None, None]


def test_sessions_come_in_pages_that_say_when_there_are_more(cli):
    first, second = cli.ok("sessions", "--limit", 1), cli.ok("sessions", "--offset", 1)

    assert ([s["session"] for s in first["sessions"]], first["more"]) == (["bids"], True)
    assert ([s["session"] for s in second["sessions"]], second["more"]) == (["fresh"], False)
    assert "waiting for Ana, Bo" in cli("sessions").out
    assert "--offset 1" in cli("sessions", "--limit", 1).out
    assert "--offset" not in cli("sessions", "--limit", 2).out


class Gently:
    @hookimpl
    def total(self, bids):
        return min(bids)


def test_games_lists_house_rules_and_the_plugins_that_failed(tmp_path):
    def turntale_game():
        raise RuntimeError("no board")

    broken = types.ModuleType("broken")
    broken.turntale_game = hookimpl(turntale_game)
    rule = HouseRule(id="gentle", game="quarrel", title="Gently does it", hooks=Gently())
    cli = Cli(tmp_path / "unused.db", Catalog([QUARREL, rule, broken], installed=False))
    listing, text = cli.ok("games"), cli("games").out

    assert [game["id"] for game in listing["games"]] == ["quarrel"]
    assert listing["house_rules"] == [{"id": "gentle", "game": "quarrel", "title": rule.title}]
    assert "no board" in listing["failures"][0]["message"]
    assert all(words in text for words in ("The Quarrel", "Gently does it", "no board"))
    assert not (tmp_path / "unused.db").exists()


def test_rules_gives_seats_phases_options_actions_and_setups(cli):
    text = cli("rules", "quarrel").out

    assert cli.ok("rules", "quarrel")["phases"] == ["opening", "bidding", "parting"]
    assert all(word in text for word in ("right", "bidding", "stake", "boast", "correct", "fence"))


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sh", ["show"]),
        ("show b", ["bids"]),
        ("rules qu", ["quarrel"]),
        ("answer bids --as ", ["left", "Ana", "right", "Bo"]),
        ("answer bids 4 --as A", ["Ana"]),
        ("answer bids --as Ana --prompt ", ["bid"]),
        ("act bids c", ["correct", "crash"]),
        ("new quarrel --setup ", ["fence"]),
        ("answer nowhere --as ", []),
    ],
)
def test_the_shell_completes_names(cli, monkeypatch, typed, offered):
    words = f"turntale --db {cli.db} {typed}"
    monkeypatch.setenv("_TURNTALE_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", words)
    monkeypatch.setenv("COMP_CWORD", str(words.count(" ")))

    assert cli().out.split() == offered
