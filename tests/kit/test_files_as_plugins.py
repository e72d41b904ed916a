"""A game in one file, or in a folder, that nobody has installed; and its second version."""

import re
import shlex
import sys
from pathlib import Path

import pytest

from tests.cli.runner import Cli

GAME = """
import turntale as tt

class Story(tt.State):
    heroes: list[str] = []

class Named(tt.Event[Story], name="named"):
    hero: str

    def apply(self, story):
        story.heroes.append(self.hero)

async def name(table):
    table.record(Named(hero=await table.ask("one", tt.Text("name", "Who comes?"))))

@tt.hookimpl
def turntale_game():
    phases = [tt.Phase(name, rounds=3, title="Caller {round}")]
    return tt.Game(id="inn", title="The Inn", state=Story, seats={"one": "Host"}, phases=phases)
"""
UPGRADED = GAME.replace("hero:", "who:").replace(".hero)", ".who)").replace("hero=", "who=")
UPGRADED = (
    UPGRADED.replace('name="named"', 'name="named", version=2')
    + """
class NamedOnce(tt.Event[Story], name="named"):
    hero: str

    def upgrade(self):
        return Named(who=self.hero)
"""
)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my game.py").write_text(GAME)
    before = set(sys.modules)
    yield Cli(tmp_path / "store.db")
    for name in set(sys.modules) - before:
        if str(getattr(sys.modules[name], "__file__", "")).startswith(str(tmp_path)):
            del sys.modules[name]


@pytest.fixture
def saved(cli):
    """A session `inn` with two answers, which is also exported to `old.jsonl`."""
    cli("play", "my game.py", "--player", "Ana", "--name", "inn", stdin="Wren\nOsric\n")
    assert cli("export", "inn", "-o", "old.jsonl").status == 0


def renamed(field="who: str"):
    text = GAME.replace("hero: str", field).replace(".hero)", ".who)").replace("hero=", "who=")
    Path("my game.py").write_text(text)


def test_a_file_plays_at_once_and_the_command_to_go_on_works(cli):
    played = cli("play", "my game.py", "--player", "Ana", stdin="Wren\n")
    assert (played.status, played.err) == (0, "")
    _, *again = shlex.split(played.out.splitlines()[-1])
    assert "Caller 3" in cli(*again, stdin="Osric\n").out
    assert not Path("__pycache__").exists()


def test_a_session_stores_no_path_and_says_which_flag_to_give(cli, saved):
    assert "my game" not in Path("old.jsonl").read_text()
    assert "--plugin PATH" in cli.ok("show", "inn")["problem"]["message"]
    assert "--plugin PATH" in cli.error("answer", "inn", "Pell", "--as", "Ana")["message"]
    assert cli.ok("answer", "inn", "Pell", "--as", "Ana", "--plugin", "my game.py")["over"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-8"])
def test_a_file_may_import_its_neighbour_and_be_saved_on_windows(cli, encoding):
    Path("titles.py").write_text('TITLE = "Die Schänke"', "utf-8")
    text = "from titles import TITLE\n" + GAME.replace('"The Inn"', "TITLE")
    Path("random.py").write_text(text, encoding, newline="\r\n")
    assert cli.ok("rules", "random.py")["title"] == "Die Schänke"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("async def name(", "async def name((", "(my game.py, line 13)"),
        ("tt.Phase(", "tt.Faze(", "in turntale_game (my game.py:18)"),
        ("@tt.hookimpl", "", "no function marked @hookimpl"),
        ("phases = [", "import random; random.choice([]); phases = [", "(my game.py:18)"),
    ],
)
def test_a_mistake_is_told_with_its_file_and_line(cli, old, new, said):
    Path("my game.py").write_text(GAME.replace(old, new))
    error = cli.error("rules", "my game.py", status=3)
    assert (error["code"], said in error["message"]) == ("plugin_failed", True), error


@pytest.mark.parametrize("path", ["nowhere.py", ".", "store.db"])
def test_a_path_with_no_plugin_is_refused(cli, path):
    assert "There is no plugin at" in cli.error("games", "--plugin", path)["message"]


def test_a_package_and_a_project_load_from_their_folders(cli):
    Path("tavern").mkdir()
    Path("tavern/rules.py").write_text(GAME)
    Path("tavern/__init__.py").write_text("from tavern.rules import turntale_game")
    cli.ok("plugin", "new", "dragon_road")
    listed = cli.ok("games", "--plugin", "tavern", "--plugin", "dragon_road")["games"]
    assert {"inn", "dragon_road", "cards"} <= {game["id"] for game in listed}


def test_a_package_cannot_take_the_name_of_a_module_that_python_has(cli):
    Path("json").mkdir()
    Path("json/__init__.py").write_text(GAME)
    assert "Rename yours" in cli.error("games", "--plugin", "json", status=3)["message"]


@pytest.mark.slow
def test_a_new_file_passes_the_checks_in_fresh_processes(cli):
    assert "turntale play dragon_road.py" in cli("plugin", "new", "dragon_road.py").out
    assert cli.error("plugin", "new", "dragon_road.py")["code"] == "name_taken"
    assert cli.ok("plugin", "check", "dragon_road.py", "--games", 2)["unchecked"] == []


@pytest.mark.parametrize("field", ["who: str", 'who: str = ""'])
def test_a_renamed_field_is_named_with_its_event_its_move_and_the_mend(cli, saved, field):
    renamed(field)
    message = cli.ok("show", "inn", "--plugin", "my game.py")["problem"]["message"]
    for part in "'named' of move 2", "`hero` is gone", "`who` was not", "version=2", "upgrade()":
        assert part in message
    assert "Wren" not in message


def test_a_new_field_with_a_default_needs_no_version(cli, saved):
    Path("my game.py").write_text(GAME.replace("hero: str", "hero: str\n    age: int = 0"))
    assert cli.ok("show", "inn", "--plugin", "my game.py")["problem"] is None


def test_traceback_shows_why_a_session_does_not_open(cli, saved):
    Path("my game.py").write_text(GAME.replace("heroes.append", "heroes.add"))
    shown = cli("show", "inn", "--plugin", "my game.py", "--traceback")
    assert "story.heroes.add(self.hero)" in shown.err
    assert "no attribute" not in shown.out
    assert (
        "no attribute"
        in cli.ok("show", "inn", "--all", "--plugin", "my game.py")["problem"]["message"]
    )


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("phases=phases", "phases=phases, view=lambda *_: None", "blocks, such as Fields, in <"),
        ("phases=phases", "phases=phases, view=lambda *_: ['Inn']", "list of blocks"),
        ("phases=phases", "phases=phases, view=lambda *_: [tt.Items(3, [])]", "wrong type"),
        ("list[str] = []", "list[str]", "needs a default"),
        ("name(table)", "name(table, seat)", "has no `each`"),
        ('ask("one"', 'ask("two"', "is not at the table, in name"),
        ('Text("name", "Who comes?")', 'Choice("name", "Who?", [])', "no legal answer, in name"),
        ('Text("name", "Who comes?")', 'Number("name", "Who?", 0, "9")', "TypeError, in name"),
        ('ask("one"', "ask(one", "cannot go on: at move 3, the rules of inn failed: NameError"),
        ("@tt.hookimpl", "async def again(table):\n    name(table)\n@tt.hookimpl", "`await`"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(cli, saved, old, new, said):
    Path("my game.py").write_text(GAME.replace(old, new))
    reply = cli("show", "inn", "--as", "Ana", "--plugin", "my game.py", "--json").json
    message = (reply.get("problem") or reply["error"])["message"]
    assert said in message
    assert re.search(r"\(my game.py:\d+\)", message)


@pytest.mark.parametrize(
    ("new", "said"),
    [
        ('rounds="3"', "`rounds` of phase 'name' must be a number"),
        ("until=True", "`until` and `when` of phase 'name' must be functions"),
        ("rounds=lambda story: story.heroes", "must give a number, in <lambda> (my game.py:"),
        ("each=lambda story: [story]", "that are at the table, in <lambda> (my game.py:"),
    ],
)
def test_a_mistake_in_a_phase_is_named(cli, new, said):
    source = GAME.replace("name(table)", "name(table, seat)") if "each" in new else GAME
    Path("my game.py").write_text(source.replace("rounds=3", new))
    assert said in cli.error("new", "my game.py", "--player", "Ana", status=3)["message"]


def test_an_upgrade_that_returns_nothing_is_named(cli, saved):
    Path("my game.py").write_text(UPGRADED.replace("return Named(", "Named("))
    message = cli.ok("show", "inn", "--plugin", "my game.py")["problem"]["message"]
    assert "`upgrade` must return the newer event, in upgrade (my game.py:" in message


@pytest.mark.slow
def test_a_state_is_compared_though_a_field_of_it_is_renamed(cli, saved):
    source = UPGRADED.replace("heroes", "guests")
    Path("my game.py").write_text(source)
    assert cli.ok("verify", "inn", "--plugin", "my game.py")["rules"]["result"] == "passed"
    assert against(cli, "old.jsonl").status == 0
    Path("my game.py").write_text(source.replace("append(self.who)", "insert(0, self.who)"))
    assert "another state" in against(cli, "old.jsonl").json["findings"][0]["cause"]


def test_a_forgotten_await_is_found_in_any_file_of_a_package(cli):
    Path("inn").mkdir()
    Path("inn/__init__.py").write_text(GAME)
    Path("inn/scrap.py").write_text("def (")
    assert cli.ok("new", "inn", "--plugin", "inn", "--player", "Ana", "--name", "one")["ok"]
    Path("inn/night.py").write_text("async def night(table):\n    table.roll('one')")
    message = cli.error("show", "one", "--plugin", "inn", status=3)["message"]
    assert "table.roll needs `await` before it, in night (night.py:2)" in message


def against(cli, *archives):
    return cli("plugin", "check", "my game.py", "--games", 1, "--against", *archives, "--json")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("hero", "who", "upgrade()"),
        ('name="named"', 'name="called"', "no longer has version 1 of the event 'named'"),
        ("append(self.hero)", "insert(0, self.hero)", "rebuild another state"),
        ("    table.record", '    table.tell("A knock.")\n    table.record', "no longer replays"),
    ],
)
def test_the_check_finds_what_would_strand_a_saved_session(cli, saved, old, new, said):
    Path("my game.py").write_text(GAME.replace(old, new))
    result = against(cli, "old.jsonl")
    (finding,) = result.json["findings"]
    assert (result.status, finding["check"], said in finding["cause"]) == (1, "saved", True)
    for command in finding["commands"]:
        assert cli(*shlex.split(command)[1:]).status == 0


@pytest.mark.slow
def test_an_upgrade_passes_the_check_against_several_archives(cli, saved):
    Path("my game.py").write_text(UPGRADED)
    Path("wide.jsonl").write_text(Path("old.jsonl").read_text(), "utf-16")
    result = against(cli, "old.jsonl", "wide.jsonl")
    assert (result.status, result.json["saved"]) == (0, 2)


@pytest.mark.slow
def test_the_check_names_the_events_that_no_saved_session_has(cli, saved):
    assert against(cli, "old.jsonl").json["advice"] == []
    cli.ok("new", "my game.py", "--player", "Ana", "--name", "bare")
    cli("export", "bare", "-o", "bare.jsonl")
    assert "No saved session has named." in against(cli, "bare.jsonl").json["advice"][0]


def test_a_folder_that_is_given_as_a_game_is_said_to_be_one(cli):
    cli.ok("plugin", "new", "heist")
    assert (
        "--plugin heist"
        in cli("new", "heist", "--player", "Ana", "--json").json["error"]["message"]
    )


@pytest.mark.slow
def test_what_is_no_archive_of_the_game_is_refused(cli):
    cli.ok("new", "freeform", "--player", "Ana", "--name", "other")
    cli("export", "other", "-o", "other.jsonl")
    said = {"other.jsonl": "session of freeform", "gone": "Cannot read", "my game.py": "header"}
    for name, words in said.items():
        assert words in against(cli, name).json["error"]["message"]
