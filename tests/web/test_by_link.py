"""A seat's link stands for a session, in commands and in `play`."""

import json
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest

from tests.cli.runner import Cli
from tests.play.table import Terminal
from tests.record.wreck import change
from tests.web.serving import links_of, running
from turntale.sessions import requests


@pytest.fixture
def cli(tmp_path):
    """It has no store, and must make none."""
    yield Cli(tmp_path / "nowhere" / "store.db")
    assert not (tmp_path / "nowhere").exists()


@pytest.fixture
def table(new_table):
    table = new_table("freeform")
    table.session.act("Ana", "counter", "Doom")
    return table


def test_a_link_moves_and_asks_as_its_seat_does(cli, table):
    link, local = table.ana.link, Cli(table.store.path, table.store.catalog)
    assert cli.ok("say", link, "The café floods.")["you"] == "player1"
    assert (table.last.player, table.last.text.endswith("floods."), bool(table.last.via)) == (
        "Ana",
        True,
        False,
    )
    cli.ok("set", link, "Doom", "--add", 2)
    cli.ok("act", link, "secret_roll", "2d6")
    table.session.say("Bo", "Psst.", to=["Cy"])
    questions = ["diff", 4], ["blame", "Doom"], ["search", "CAFE"], ["rolls"], ["story"], ["log"]
    questions += ["log", "--event", "rolled", "--until", 5], ["story", "--ids"], ["show", "--at", 4]
    for command, *rest in questions:
        here = local(command, table.session.name, *rest, "--as", "Ana")
        assert cli(command, link, *rest) == here
        assert here.status == 0
    assert cli.ok("rules", link)["id"] == "freeform"
    assert cli.ok("rolls", table.spectator.link)["rolls"] == []
    assert cli.ok("wait", link, "--since", table.head, "--timeout", 0)["timed_out"]


def test_a_retry_by_link_makes_one_move_and_a_script_plays(cli, table):
    first, again = (cli.ok("say", table.bo.link, "Once.", "--request", "r1") for _ in range(2))
    assert first["move"] == again["move"] == table.head
    result = cli("run", table.bo.link, stdin="Bo: /say Twice.\nAna: /say Not mine.\n")
    assert ("Twice." in result.out, "one's own seat" in result.err) == (True, True)


def test_a_story_by_link_is_kept_in_any_format_and_without_secrets_if_asked(cli, table, tmp_path):
    table.session.act("Ana", "secret_roll", {"dice": "d6", "why": "the forged will"})
    assert "forged" in cli("story", table.ana.link, "--mechanics").out
    assert "forged" not in cli("story", table.ana.link, "--mechanics", "--public").out
    cli.ok("story", table.ana.link, "-o", tmp_path / "it.epub")
    assert zipfile.ZipFile(tmp_path / "it.epub").read("mimetype") == b"application/epub+zip"


def test_an_undo_waits_for_consent_and_the_suggested_command_gives_it(cli, table, monkeypatch):
    slip = change(table.session, "Doom", add=1)
    table.session.say("Cy", "Later.")
    asked = cli("undo", table.bo.link, "--only", slip, "--reason", "Too soon.")
    assert (asked.status, "has to agree" in asked.out, table.last.kind) == (0, True, "say")

    monkeypatch.setenv("TURNTALE_LINK", table.ana.link)
    shown = cli("show", "LINK").out
    assert "Why: Too soon." in shown
    (command,) = (line.split()[1:] for line in shown.splitlines() if "consent LINK" in line)
    assert "Bo takes back move 3 alone" in cli(*command).out
    assert table.last.undoes == [slip]


def test_the_owner_gives_consent_on_the_database(table):
    table.session.submit(requests.Undo(), "Bo")
    local = Cli(table.store.path, table.store.catalog)
    local.ok("consent", table.session.name, table.session.consent_request().id)
    assert table.last.undoes == [2]


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("show --all", "not_allowed"),
        ("say Hm. --all", "not_allowed"),
        ("say Hm. --as Bo", "not_allowed"),
        ("log --as Bo", "not_allowed"),
        ("diff --with other", "not_allowed"),
        ("verify", "not_allowed"),
        ("export", "not_allowed"),
        ("fork mine", "not_allowed"),
        ("delete --yes", "not_allowed"),
        ("run --atomic", "not_allowed"),
        ("tick --early", "not_allowed"),
        ("blame Luck", "unknown_entry"),
    ],
)
def test_what_a_seat_may_not_do_is_refused(cli, table, command, code):
    name, *rest = command.split()
    before, error = table.head, cli.error(name, table.ana.link, *rest)
    assert (error["code"], table.head) == (code, before)
    assert table.ana.link.rpartition("/")[2] not in error["message"]


def test_no_output_holds_the_link(cli, table):
    link, token = table.ana.link, table.ana.link.rpartition("/")[2]
    results = [cli("show", link), cli("say", link, "Hm."), cli("play", link, stdin="/quit\n")]
    assert all(" LINK" in each.out and token not in each.out + each.err for each in results)
    slips = [link], ["show", "LINK", link], ["play", link.removeprefix("http://")]
    assert all(token not in cli(*words).err for words in slips)
    assert cli.ok("show", f"<{link}>.")["you"] == "player1"
    assert cli.error("show", link[:-2])["code"] == "unknown_link"
    assert "TURNTALE_LINK" in cli.error("show", "LINK")["message"]


def test_the_api_filters_the_log_as_the_command_does(table):
    table.session.act("Bo", "roll", "d6")
    table.session.act("Ana", "roll", "d6")
    log = table.cy.ask("log", seat="Bo", event="rolled").json()["log"]
    assert [each["player"] for each in log] == ["Bo"]


def test_a_command_by_link_loads_no_database_and_no_extra(table):
    program = (
        "import sys; from turntale._cli import main; main();"
        "print(*{name.partition('.')[0] for name in sys.modules}, file=sys.stderr)"
    )
    command = [sys.executable, "-c", program, "show", table.ana.link, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["you"] == "player1"
    assert {"sqlalchemy", "starlette", "httpx", "httpx2"}.isdisjoint(done.stderr.split())


@pytest.mark.slow
def test_play_by_link_follows_the_table_and_asks_for_consent(cli, table, tmp_path):
    ana = Terminal(SimpleNamespace(cli=cli, folder=tmp_path), [table.ana.link], {})
    try:
        ana.asked("Write what happens next.")
        table.session.say("Bo", "A bell tolls.")
        ana.asked("A bell tolls.")
        ana.type("/undo")
        ana.asked("You can /withdraw it.")
        asked = table.session.consent_request("Bo")
        table.session.submit(requests.Consent(id=asked.id, answer="decline"), "Bo")
        ana.asked("was declined")
        table.session.submit(requests.Undo(only=2), "Bo")
        ana.asked("Type /allow or /decline.")
        ana.type("/allow")
        ana.asked("takes back move 2 alone")
        ana.press("Half a thought")
        ana.see("thought")
        table.session.handover("Ana", "Dee")
        ana.see("Not sent", "Half a thought")
        assert ana.finish() == 1
    finally:
        ana.child.close(force=True)


@pytest.mark.slow
def test_a_line_that_is_typed_while_the_server_is_down_is_sent_when_it_is_back(
    cli, table, tmp_path
):
    with running(table.store) as first:
        link = links_of(table.session, first.base)["Ana"]
        ana = Terminal(SimpleNamespace(cli=cli, folder=tmp_path), [link], {})
        ana.asked("Write what happens next.")
    try:
        ana.type("The lamp holds.")
        ana.see("does not answer")
        with running(table.store, port=int(first.base.rpartition(":")[2])):
            ana.asked("in the story")
        assert table.last.value == "The lamp holds."
    finally:
        ana.child.close(force=True)


def test_play_by_link_can_skip_and_say_aloud(cli, table):
    table.session.act("Ana", "order", ["Ana"])
    for link, line in (table.ana.link, "/skip"), (table.bo.link, "/aloud"):
        cli("play", link, stdin=f"{line}\n")
    answers = [each.value for each in table.session.log() if each.kind == "answer"]
    assert answers == [None, "(said aloud)"]


@pytest.mark.slow
@pytest.mark.parametrize("game", ["freeplayer", "shooting_moon", "mymf", "cards"])
def test_every_game_plays_by_link_as_it_does_here(cli, new_table, store, game):
    """The terminal of a link shows what that of its seat does, after each of many moves."""
    table = new_table(game, setup=next(iter(store.catalog.game(game).setups), None), seed=1)
    local = Cli(store.path, store.catalog)
    for _ in range(8):
        awaited = next(each.seat for each in table.session.status().prompts if not each.aside)
        player = next(each.player for each in table.session.status().seats if each.id == awaited)
        there = cli("play", table.links[player], stdin="/sheet\n").out
        here = local("play", table.session.name, "--as", player, stdin="/sheet\n").out
        assert there.partition("To go on:")[0] == here.partition("To go on:")[0]
        for _ in range(3):
            table.session.play_on()
