"""Loading one plugin, so that whatever is wrong with it harms no other."""

import inspect
from importlib.metadata import EntryPoint
from typing import Any

import pluggy

from turntale._basics.errors import Misuse, unknown
from turntale._basics.threads import printing_to_stderr
from turntale._engine.declaration import check_house_rule
from turntale._engine.rulebook import Rulebook
from turntale._game.game import Game
from turntale._game.hooks import PROJECT, HouseRule, Notice, PluginHooks
from turntale._plugins.digest import digest_of
from turntale._plugins.local import LocalPlugin

_HOOKS = [name for name in vars(PluginHooks) if name.startswith(PROJECT)]


class Plugin:
    """What one plugin supplies. Making it raises whatever the plugin's own code does."""

    def __init__(self, given: object) -> None:
        self.name, self.source = identify(given)
        self._entry = given
        self.game: Rulebook | None = None
        self.house_rule: HouseRule | None = None
        self._manager = pluggy.PluginManager(PROJECT)
        self._manager.add_hookspecs(PluginHooks)
        # What a plugin prints as it loads must not end up in a command's JSON.
        with printing_to_stderr():
            self._code = given.load() if isinstance(given, EntryPoint | LocalPlugin) else given
            if isinstance(self._code, Game):
                self.game = Rulebook(self._code)
            elif isinstance(self._code, HouseRule):
                self.house_rule = self._code
            else:
                self._ask_hooks()
        if self.house_rule:
            check_house_rule(self.house_rule)
        self.listens = bool(self._manager.hook.turntale_move_stored.get_hookimpls())
        if not (self.game or self.house_rule or self.listens):
            raise Misuse("its hook returned nothing")
        # Taken now, since the files may be replaced while this code is still running.
        self.version = self._version() if self.game or self.house_rule else ""

    def _ask_hooks(self) -> None:
        self._manager.register(self._code, self.name)
        # A game's own resolution functions may well share the module, and carry the same mark.
        callers = [
            caller
            for caller in self._manager.get_hookcallers(self._code) or []
            if not hasattr(caller.get_hookimpls()[0].function, f"{PROJECT}_spec")
        ]
        for caller in callers:
            if not caller.has_spec():
                raise Misuse(unknown("hook", caller.name, _HOOKS).message)
        if not callers:
            raise Misuse(f"it has no function marked @hookimpl. The hooks are {', '.join(_HOOKS)}")
        for game in self._manager.hook.turntale_game():
            self.game = Rulebook(_expect(game, Game))
        for rule in self._manager.hook.turntale_house_rule():
            self.house_rule = _expect(rule, HouseRule)

    def notify(self, notice: Notice) -> None:
        with printing_to_stderr():
            self._manager.hook.turntale_move_stored(notice=notice)

    def _version(self) -> str:
        """Return the distribution's version and a digest of the code and its data."""
        parts: list[Any] = [self._code]
        if self.game:
            parts += [self.game.game.state, *(p.script for p in self.game.scheduler.phases)]
        if self.house_rule:
            parts.append(self.house_rule.hooks)
        digest = digest_of(filter(None, map(inspect.getmodule, parts)))
        dist = self._entry.dist if isinstance(self._entry, EntryPoint) else None
        return f"{dist.version if dist else 0}+{digest}"


def identify(given: object) -> tuple[str, str]:
    """Return a plugin's name, and that of the distribution or the file that it comes from."""
    if isinstance(given, EntryPoint):
        return given.name, given.dist.name if given.dist else given.value
    if isinstance(given, LocalPlugin):
        return given.name, given.path.name
    name = getattr(given, "id", None) or getattr(given, "__name__", type(given).__name__)
    return str(name), "not installed"


def _expect(supplied: Any, kind: type) -> Any:
    if not isinstance(supplied, kind):
        raise Misuse(f"its hook must return a {kind.__name__}, not a {type(supplied).__name__}")
    return supplied
