"""The games and house rules that are available."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import EntryPoint, entry_points

import msgspec
import pluggy

from turntale._engine.blame import describe
from turntale._engine.rulebook import Rulebook, Rules
from turntale._rules.actions import Ruling
from turntale._rules.errors import Fault, Misuse, unknown
from turntale._rules.hooks import PROJECT, HouseRule
from turntale._rules.matching import find
from turntale.sessions._plugins import Plugin, identify
from turntale.sessions._replies import ActionInfo, GameInfo, OptionInfo, PluginFailure


class Catalog:
    """The installed plugins, and any `extra` ones: modules, `Game`s or `HouseRule`s.

    An extra takes the place of an installed plugin with the same id. A plugin that cannot be
    loaded is listed in `failures`, and the rest go on working.
    """

    def __init__(self, extra: Iterable[object] = (), *, installed: bool = True) -> None:
        self.failures: list[PluginFailure] = []
        self._games: dict[str, tuple[Rulebook, Plugin]] = {}
        self._house_rules: dict[str, tuple[HouseRule, Plugin]] = {}
        self._listeners: list[Plugin] = []
        found = entry_points(group=PROJECT) if installed else ()
        for entry in sorted(found, key=_precedence):
            self._load(entry, replacing=False)
        for plugin in extra:
            self._load(plugin, replacing=True)
        self._drop_misfit_house_rules()

    def games(self) -> list[GameInfo]:
        return [self.game(id_) for id_ in sorted(self._games)]

    def game(self, name: str) -> GameInfo:
        """Describe a game, named by its id or its title, in any letter case."""
        book, plugin = self._games[self._game_id(name)]
        game, seats = book.game, list(book.game.seats)
        return GameInfo(
            id=game.id,
            title=game.title,
            summary=game.summary,
            credit=game.credit,
            source=plugin.source,
            seats=dict(game.seats),
            min_players=game.min_players or len(seats),
            max_players=len(seats),
            phases=[phase.name for phase in book.scheduler.phases],
            options=_options(book),
            actions=[
                ActionInfo(a.id, a.title, isinstance(a, Ruling), [s for s in seats if a._allows(s)])
                for a in game.actions
            ],
            setups={setup.id: setup.title for setup in game.setups},
            hooks=[hook.__name__ for hook in game.hooks],
            house_rules={
                i: r.title for i, (r, _) in self._house_rules.items() if r.game == game.id
            },
        )

    def _game_id(self, name: str) -> str:
        titles = {id_: [book.game.title] for id_, (book, _) in self._games.items()}
        return self._look_up("game", name, titles)

    def _house_rule_id(self, game: str, name: str) -> str:
        rules = {id_: [r.title] for id_, (r, _) in self._house_rules.items() if r.game == game}
        return self._look_up("house rule", name, rules)

    def _look_up(self, what: str, name: str, names: Mapping[str, Sequence[str]]) -> str:
        if found := find(name, names):
            return found
        for failure in self.failures:
            if find(name, {failure.plugin: ()}):
                message = (
                    f"The plugin {failure.plugin} ({failure.source}) failed: {failure.message}"
                )
                raise Fault(message, "plugin_failed")
        raise unknown(what, name, names)

    def _rules(self, game: str, house_rules: Sequence[str]) -> Rules:
        """Return the rules that a session records, or say which of them is missing."""
        if game not in self._games:
            raise self._missing("game", game)
        for id_ in house_rules:
            if id_ not in self._house_rules:
                raise self._missing("house rule", id_)
        book, plugin = self._games[game]
        house = [self._house_rules[id_] for id_ in house_rules]
        version = " ".join([plugin.version, *(f"{r.id}:{source.version}" for r, source in house)])
        return Rules(book, [rule for rule, _ in house], version)

    def _missing(self, what: str, id_: str) -> Fault:
        failed = [failure for failure in self.failures if failure.plugin == id_]
        why = f"failed to load: {failed[0].message}" if failed else "is not installed."
        return Fault(f"The {what} {id_} {why}", "plugin_failed")

    def _load(self, given: object, replacing: bool) -> None:
        try:
            plugin = Plugin(given)
            if plugin.game and not replacing:
                _check_free("game", plugin.game.game.id, self._games)
            if plugin.house_rule and not replacing:
                _check_free("house rule", plugin.house_rule.id, self._house_rules)
            if plugin.game:
                _options(plugin.game)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self.failures.append(PluginFailure(*identify(given), _explain(error)))
            return
        if plugin.game:
            self._games[plugin.game.game.id] = plugin.game, plugin
        if plugin.house_rule:
            self._house_rules[plugin.house_rule.id] = plugin.house_rule, plugin
        if plugin.listens:
            self._listeners.append(plugin)

    def _drop_misfit_house_rules(self) -> None:
        for rule, plugin in list(self._house_rules.values()):
            try:
                if rule.game not in self._games:
                    raise Misuse(unknown("game", rule.game, self._games).message)
                self._games[rule.game][0].hooks_with([rule])
            except Exception as error:
                del self._house_rules[rule.id]
                self.failures.append(PluginFailure(plugin.name, plugin.source, _explain(error)))


def _precedence(entry: EntryPoint) -> tuple[bool, str, str]:
    """Of two games with one id, Turntale's own stays, or else the first by name."""
    name, source = identify(entry)
    return source != PROJECT, source, name


def _options(book: Rulebook) -> list[OptionInfo]:
    """Making them also shows that the opening state can be made, and stored."""
    defaults = msgspec.to_builtins(book.opening_state(list(book.game.seats), {}))
    return [OptionInfo(option._info(), defaults[option.key]) for option in book.game.options]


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
