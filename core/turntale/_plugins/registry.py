"""The games and house rules that are available."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

import pluggy
from msgspec import Struct

from turntale._basics.errors import Fault, Misuse, Refused, some, unknown
from turntale._basics.matching import find
from turntale._basics.shell import shell_line
from turntale._basics.threads import RecentValues
from turntale._engine.rulebook import Rulebook, Rules
from turntale._game.blame import describe
from turntale._game.hooks import PROJECT, HouseRule
from turntale._plugins.local import LocalPlugin, plugins_at
from turntale._plugins.plugin import Plugin, identify


class PluginFailure(Struct):
    """A plugin that was left out: its entry point's name, its distribution, and why."""

    plugin: str
    source: str
    message: str


class Registry:
    """Loads the installed plugins, and then the `extra` ones, which may take their places."""

    def __init__(self, extra: Iterable[object], installed: bool) -> None:
        self.failures: list[PluginFailure] = []
        self.games: dict[str, tuple[Rulebook, Plugin]] = {}
        self.house_rules: dict[str, tuple[HouseRule, Plugin]] = {}
        self.listeners: list[Plugin] = []
        self.parsed_files = RecentValues(32)
        given = [each for one in extra for each in _plugins_in(one)]
        # These are imported first, so that no installed module of the same name is taken for one.
        extras = [self._loaded(each) for each in given]
        pairs = zip(given, extras, strict=True)
        broken = {each.name for each, done in pairs if isinstance(each, LocalPlugin) and not done}
        self.local_failures = [each for each in self.failures if each.plugin in broken]
        self._given_games = [each.game.game.id for each in extras if each and each.game]
        for entry in sorted(entry_points(group=PROJECT) if installed else (), key=_precedence):
            if entry.name not in broken:  # An installed copy must not pass for the broken one.
                self._add(self._loaded(entry, is_installed=True))
        for plugin in extras:
            self._add(plugin)
        self._drop_misfit_house_rules()

    def game_id(self, name: str) -> str:
        titles = {id_: [book.game.title] for id_, (book, _) in self.games.items()}
        return self._look_up("game", name, titles)

    def house_rule_id(self, game: str, name: str) -> str:
        rules = {id_: [r.title] for id_, (r, _) in self.house_rules.items() if r.game == game}
        return self._look_up("house rule", name, rules)

    def _look_up(self, what: str, name: str, names: Mapping[str, Sequence[str]]) -> str:
        if found := find(name, names):
            return found
        for failure in self.failures:
            if find(name, {failure.plugin: ()}):
                plugin = f"{failure.plugin} ({failure.source})"
                raise Fault(f"The plugin {plugin} failed: {failure.message}", "plugin_failed")
        if Path(name[:200], "pyproject.toml").is_file():
            message = f"{name} is a folder. Give its game's id, and --plugin {shell_line([name])}."
            raise Refused(message, "bad_file")
        raise unknown(what, name, names)

    def rules(self, game: str, house_rules: Sequence[str]) -> Rules:
        """Return the rules that a session records, or say which of them is missing."""
        if game not in self.games:
            raise self._missing("game", game)
        for id_ in house_rules:
            if id_ not in self.house_rules:
                raise self._missing("house rule", id_)
        book, plugin = self.games[game]
        house = [self.house_rules[id_] for id_ in house_rules]
        version = " ".join([plugin.version, *(f"{r.id}:{source.version}" for r, source in house)])
        return Rules(book, [rule for rule, _ in house], version)

    def _missing(self, what: str, id_: str) -> Fault:
        failed = [failure for failure in self.failures if failure.plugin == id_]
        why = "is not installed. If it is in a file or a folder, give that with --plugin PATH."
        if failed:
            why = f"failed to load: {failed[0].message}"
        elif broken := self.local_failures:  # Nobody can tell which game that would have been.
            why = f"may be in {broken[0].source}, which failed to load: {broken[0].message}"
        elif self._given_games:
            why += f" If its id is now {some(self._given_games)}, start a new session."
        return Fault(f"The {what} {id_} {why}", "plugin_failed")

    def _loaded(self, given: object, is_installed: bool = False) -> Plugin | None:
        try:
            plugin = Plugin(given)
            if plugin.game and is_installed:
                _check_free("game", plugin.game.game.id, self.games)
            if plugin.house_rule and is_installed:
                _check_free("house rule", plugin.house_rule.id, self.house_rules)
            if book := plugin.game:  # Whatever would fail in describing the game, fails now.
                book.option_defaults(list(book.game.seats))
                for option in book.game.options:
                    option._info()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self.failures.append(PluginFailure(*identify(given), _explain(error)))
            return None
        return plugin

    def _add(self, plugin: Plugin | None) -> None:
        if plugin is None:
            return
        if plugin.game:
            self.games[plugin.game.game.id] = plugin.game, plugin
        if plugin.house_rule:
            self.house_rules[plugin.house_rule.id] = plugin.house_rule, plugin
        if plugin.listens:
            self.listeners.append(plugin)

    def _drop_misfit_house_rules(self) -> None:
        for rule, plugin in list(self.house_rules.values()):
            try:
                if rule.game not in self.games:
                    raise Misuse(unknown("game", rule.game, self.games).message)
                self.games[rule.game][0].hooks_with([rule])
            except Exception as error:
                del self.house_rules[rule.id]
                self.failures.append(PluginFailure(plugin.name, plugin.source, _explain(error)))


def _plugins_in(extra: object) -> Sequence[object]:
    return plugins_at(extra) if isinstance(extra, Path) else [extra]


def _precedence(entry: EntryPoint) -> tuple[bool, str, str]:
    """Of two games with one id, Turntale's own stays, or else the first by name."""
    name, source = identify(entry)
    return source != PROJECT, source, name


def _check_free(what: str, id_: str, taken: Mapping[str, tuple[object, Plugin]]) -> None:
    if id_ in taken:
        raise Misuse(f"the {what} id {id_!r} is already used by {taken[id_][1].source}")


def _explain(error: BaseException) -> str:
    """No session is open while plugins load, so here an exception's own message is no secret."""
    if isinstance(error, Misuse | pluggy.PluginValidationError):
        text = " ".join(str(error).split())
    elif isinstance(error, SyntaxError):  # It names its own line, and its frames are Python's.
        text = f"{type(error).__name__}: {error}"
    elif isinstance(error, SystemExit):
        text = f"it exited with status {error.code} while it was loading"
    else:
        text = f"{describe(error)}: {error}".removesuffix(": ")
    return text if text.endswith((".", "?")) else text + "."
