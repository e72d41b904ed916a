"""Plugins as an installer leaves them: a module and a dist-info folder on the path."""

import sys
from textwrap import dedent

import pytest

from tests.kit import examples
from turntale.sessions import Catalog, Store
from turntale.testing import Playtest, simulate

GAME = """
from turntale import *

class Tale(State):
    count: int = 0

async def turn(table):
    await table.ask("me", YesNo("go", "Go?"))

def made(**changes):
    given = dict(id="tale", title="Tale", state=Tale, seats={"me": "Me"}, phases=[Phase(turn)])
    return Game(**given | changes)
"""
BUNDLED = {"cards", "freeform", "freeplayer", "mymf", "shooting_moon"}


def declares(changes, before=""):
    return f"{GAME}\n{before}\n@hookimpl\ndef turntale_game():\n    return made({changes})\n"


def house_rule(method, game="freeplayer", hooks="Hooks()", id_="tale"):
    return f"""
        from turntale import *
        class Hooks:
            @hookimpl
            def {method}: ...
        @hookimpl
        def turntale_house_rule():
            return HouseRule(id={id_!r}, game="{game}", title="Tale", hooks={hooks})
    """


@pytest.fixture
def install(tmp_path, monkeypatch):
    modules = []

    def install(source, name="tale", distribution="tall-tales"):
        modules.append(module := distribution.replace("-", "_"))
        (tmp_path / f"{module}.py").write_text(dedent(source))
        examples.distribute(tmp_path, distribution, {name: module})
        monkeypatch.syspath_prepend(tmp_path)

    yield install
    for module in modules:
        sys.modules.pop(module, None)


BROKEN = {
    "import": ("import not_there", "No module named 'not_there'"),
    "syntax": ("def (", "SyntaxError: invalid syntax (tall_tales.py, line 1)"),
    "raises": ("\n\nraise ValueError('no dice')", "(tall_tales.py:3): no dice"),
    "exits": ("import sys; sys.exit(4)", "exited with status 4"),
    "base exception": ("raise GeneratorExit", "GeneratorExit"),
    "no hook": ("", "no function marked @hookimpl"),
    "misspelt hook": (declares("").replace("_game()", "_gaem()"), "Did you mean 'turntale_game'"),
    "unmarked hook": (declares("").replace("@hookimpl", ""), "no function marked @hookimpl"),
    "hook's argument": (declares("").replace("_game()", "_game(seats)"), "seats"),
    "not a game": (declares("").replace("return made()", "return 3"), "must return a Game"),
    "no return": (declares("").replace("return made()", "made()"), "returned nothing"),
    "duplicate id": (declares("id='mymf'"), "'mymf' is already used by turntale"),
    "bad id": (declares("id='My Tale'"), "lower-case"),
    "title": (declares("title=None"), "title must be a string"),
    "no seats": (declares("seats={}"), "1 to 32 seats"),
    "seats as a list": (declares("seats=['me']"), "seats must map"),
    "seat's title": (declares("seats={'me': 1}"), "seats must map"),
    "min_players": (declares("min_players=2"), "min_players"),
    "state": (declares("state=dict"), "subclass of turntale.State"),
    "no default": (
        declares("state=Bare", "class Bare(State): hp: int"),
        "'hp' needs a default, in Bare (tall_tales.py:",
    ),
    "untypable": (declares("state=Odd", "class Odd(State): x: 'Nope' = None"), "Nope"),
    "unstorable": (declares("state=Odd", "class Odd(State): x: object = object()"), "unsupported"),
    "no phases": (declares("phases=[]"), "at least one Phase"),
    "one phase": (declares("phases=Phase(turn)"), "phases must be a list"),
    "bare script": (declares("phases=[turn]"), "at least one Phase"),
    "plain script": (declares("phases=[Phase(made)]"), "async def"),
    "arity": (
        declares("phases=[Phase(turn, each=['me'])]"),
        "must take (table, seat), in turn (tall_tales.py:",
    ),
    "each": (declares("phases=[Phase(turn, each=['you'])]"), "'you'"),
    "same phase": (declares("phases=[Phase(turn), Phase(turn)]"), "more than one phase"),
    "option": (declares("options=[YesNo('hard', 'Hard?')]"), "needs a field of that name"),
    "bare option": (declares("options=['count']"), "options must be a list of Prompt"),
    "bare action": (declares("actions=[made]"), "actions must be a list of Action"),
    "action's seats": (
        declares("actions=[Action('a', 'A', YesNo('a', 'A'), print, ['you'])]"),
        "'you'",
    ),
    "view": (declares("view=[]"), "view must be a function"),
    "unmarked resolution": (declares("hooks=[made]"), "@resolution"),
    "core's event": (declares("", "class R(Event[Tale], name='rolled'): ..."), "Turntale's own"),
    "misspelt resolution": (house_rule("resolve_contset(self)"), "mean 'resolve_contest'"),
    "resolution's argument": (house_rule("season_move(self, totl)"), "totl"),
    "rule's game": (house_rule("season_move(self)", game="chess"), "no game 'chess'"),
    "rule's class": (house_rule("season_move(self)", hooks="Hooks"), "must be an instance"),
    "rule's hooks": (house_rule("season_move(self)", hooks="None"), "must be an instance"),
    "rule's id": (house_rule("season_move(self)", id_=7), "lower-case"),
}


@pytest.mark.parametrize(("source", "named"), BROKEN.values(), ids=BROKEN)
def test_a_broken_plugin_is_reported_by_distribution_and_harms_no_other(
    cli, install, source, named
):
    install(source)
    catalog = Catalog()
    (failure,) = catalog.failures
    assert (failure.plugin, failure.source) == ("tale", "tall-tales")
    assert named in failure.message
    assert {game.id for game in catalog.games()} == BUNDLED
    assert catalog.game("mymf").source == "turntale"


def test_commands_name_the_distribution_and_go_on_working(cli, install):
    install("print('Loading!')\nraise SystemExit(1)")
    listing = cli("games")
    assert listing.status == 0
    assert "tall-tales" in listing.out + listing.err
    assert "tall-tales" in cli.error("plugin", "check", "tale", status=3)["message"]
    assert cli("new", "freeplayer", "--player=Ana", "--player=Bo", "--json").json["ok"]


def test_of_two_strangers_with_one_id_the_first_by_name_stays(install):
    install(declares(""), distribution="tales-b")
    install(declares(""), distribution="tales-a")
    catalog = Catalog()
    assert catalog.game("tale").source == "tales-a"
    assert [failure.source for failure in catalog.failures] == ["tales-b"]


LISTENER = """
    from turntale import hookimpl
    heard = []
    @hookimpl
    def turntale_move_stored(notice):
        heard.append(notice)
        {then}
"""


def test_a_listener_hears_once_of_each_stored_move_and_of_no_refusal(cli, install):
    install(LISTENER.format(then=""), distribution="ears")
    install(declares(""))
    cli.ok("new", "tale", "--player=Ana", "--name=t")
    cli.error("answer", "t", "maybe", "--as=Ana")
    for _ in range(2):
        cli.ok("answer", "t", "yes", "--as=Ana", "--request=r")
    cli.ok("undo", "t")
    assert [(n.move, n.kind, n.over, n.awaited) for n in sys.modules["ears"].heard] == [
        (1, "new", False, {"me": "Ana"}),
        (2, "answer", True, {}),
        (3, "undo", False, {"me": "Ana"}),
    ]


@pytest.mark.parametrize("then", ["1 / 0", "raise SystemExit", "print('Hello'); [][0]"])
def test_a_failing_listener_harms_neither_the_move_nor_other_listeners(cli, install, then):
    install(LISTENER.format(then=then), distribution="bad-ears")
    install(LISTENER.format(then=""), distribution="good-ears")
    result = cli("new", "freeplayer", "--player=Ana", "--player=Bo", "--name=t", "--json")
    assert (result.status, result.json["move"]) == (0, 1)
    assert "listener_failed" in result.err
    assert "bad-ears" in result.err
    assert len(sys.modules["good_ears"].heard) == 1
    assert cli.ok("show", "t")["move"] == 1


def test_listeners_hear_nothing_of_tests_and_simulations(cli, install):
    install(LISTENER.format(then=""), distribution="ears")
    game = examples.game("lighthouse")
    Playtest(game).auto()
    simulate(game, 1)
    cli.ok("simulate", "freeplayer", "--games", 1)
    assert sys.modules["ears"].heard == []
    Store(":memory:").new("freeplayer", ["Ana", "Bo"])
    assert len(sys.modules["ears"].heard) == 1
