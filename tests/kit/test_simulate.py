import json
import shlex
from collections import Counter

import pytest

from tests.cli.runner import Cli
from tests.kit import examples, faulty
from turntale.sessions import Catalog
from turntale.testing import _simulate, simulate


@pytest.fixture
def cli(tmp_path):
    games = [*map(examples.example, examples.GAMES), *faulty.GAMES.values()]
    return Cli(tmp_path / "db", Catalog(games, installed=False))


def test_the_counts_agree_with_the_log(cli, tmp_path):
    report = cli.ok("simulate", "campfire", "--games", 8, "--log", tmp_path / "log")
    lines = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines()]
    lengths = Counter(line["session"] for line in lines).values()
    assert (report["finished"], len(lengths)) == (8, 8)
    assert (report["moves"]["min"], report["moves"]["max"]) == (min(lengths), max(lengths))
    assert report["events"] == Counter(event["name"] for line in lines for event in line["events"])
    played = Counter(line["value"] for line in lines if line["key"] == "play")
    assert {card: n for card, n in report["options"]["play"].items() if n} == played


def test_the_log_has_the_lines_that_the_log_command_would_print(cli, tmp_path):
    cli.ok("simulate", "campfire", "--games=1", "--seed=4", "--players=2", "--log", tmp_path / "l")
    cli.ok("new", "campfire", "--player=Ana", "--player=Bo", "--seed=4", "--name=campfire-4")
    simulated = json.loads((tmp_path / "l").read_text().splitlines()[0])
    (logged,) = cli("log", "campfire-4", "--all", "--json").lines
    assert simulated | {"hash": "", "at": ""} == logged | {"hash": "", "at": ""}


def test_games_go_through_every_size_of_table(cli):
    assert cli.ok("simulate", "campfire", "--games", 4)["events"]["dealt"] == 2 + 3 + 4 + 5


def test_what_never_came_up_is_named(cli):
    assert cli.ok("simulate", "lighthouse", "--games", 2)["never"]["events"] == ["extended"]
    report = cli.ok("simulate", "annals", "--games", 1, "--players", 5, "--option", "rounds=1")
    unchosen = [f"when={id_}" for id_, times in report["options"]["when"].items() if not times]
    assert unchosen
    assert set(unchosen) <= set(report["never"]["options"])
    assert "events: extended" in cli("simulate", "lighthouse", "--games", 2).out


def test_the_same_seed_plays_the_same_games():
    first, again, other = (simulate(examples.game("annals"), 3, seed=seed) for seed in (5, 5, 6))
    assert first == again != other


def test_a_game_that_faults_is_reported_with_a_command_that_plays_it_again(cli):
    report = cli("simulate", "bad_for_three", "--games", 4, "--json")
    assert (report.status, report.json["finished"]) == (1, 2)
    assert [failure["seed"] for failure in report.json["failures"]] == [1, 3]
    assert report.json["error"]["code"] == "check_failed"
    assert "by zero" in report.json["failures"][0]["message"]
    command = cli("simulate", "bad_for_three", "--games", 4).out.splitlines()[-1]
    again = cli(*shlex.split(command)[1:], "--json")
    assert again.json["failures"] == report.json["failures"][1:]


def test_a_game_that_does_not_end_fails(cli, monkeypatch):
    monkeypatch.setattr(_simulate, "MOVES_AT_MOST", 50)
    result = cli("simulate", "unending", "--games", 1, "--seed", 9)
    assert result.status == 1
    assert "Seed 9 failed" in result.out
    assert "did not end in 50 moves" in result.out


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        (["--players", 9], "player_count"),
        (["--option", "nights=99"], "invalid_value"),
        (["--setup", "nope"], "unknown_setup"),
    ],
)
def test_a_bad_request_is_refused_and_spares_an_earlier_log(cli, tmp_path, flags, code):
    (tmp_path / "log").write_text("kept")
    assert cli.error("simulate", "lighthouse", *flags, "--log", tmp_path / "log")["code"] == code
    assert (tmp_path / "log").read_text() == "kept"
