"""A game made ready to run, and its pairing with one session's house rules."""

import dis
from collections.abc import Callable, Mapping, Sequence
from types import FunctionType, SimpleNamespace
from typing import Any

import msgspec
import pluggy

from turntale._basics.errors import Misuse, unknown
from turntale._basics.threads import lazy
from turntale._engine.codec import Codec
from turntale._engine.declaration import check_declaration
from turntale._engine.house_rules import with_house_rules
from turntale._engine.outline import fields_of_models
from turntale._engine.records import Opening, Outline
from turntale._engine.scheduler import Scheduler
from turntale._game.game import Game
from turntale._game.hooks import PROJECT, HouseRule
from turntale._game.models import Seat, State


class Rulebook:
    """A game whose declaration has been checked. Sessions of the game share it."""

    def __init__(self, game: Game[Any]) -> None:
        check_declaration(game)
        self.game = game
        self.codec = Codec(game.state)
        self.scheduler = Scheduler(game.phases, game.seats if game.drop_in else ())
        self.actions = {action.id: action for action in game.actions}

    @lazy
    def outline(self) -> Outline:
        return Outline([p.name for p in self.scheduler.phases], fields_of_models(self.game.state))

    @lazy
    def has_one_view(self) -> bool:
        """Whether the game's view is a plain function that never reads who is looking."""
        view = self.game.view
        if not isinstance(view, FunctionType) or (code := view.__code__).co_argcount != 2:
            return False
        # An instruction names one variable, or in newer Pythons, perhaps two.
        named = (each.argval for each in dis.get_instructions(code))
        names = {name for each in named for name in (each if type(each) is tuple else [each])}
        return names.isdisjoint((code.co_varnames[1], "locals", "vars", "eval"))

    def opening_state(self, seats: Sequence[Seat], options: Mapping[str, Any]) -> State:
        try:
            state: State = msgspec.convert({**options, "seats": list(seats)}, self.game.state)
        except (msgspec.ValidationError, TypeError) as error:
            raise Misuse(f"the options do not fit the state ({error})") from error
        return state

    def option_defaults(self, seats: Sequence[Seat]) -> dict[str, Any]:
        """Return the value of each option in a new session that does not name it."""
        state = msgspec.to_builtins(self.opening_state(seats, self.game._recommended_values))
        return {option.key: state[option.key] for option in self.game.options}

    def hooks_with(self, house_rules: Sequence[HouseRule]) -> pluggy.PluginManager:
        """Make a manager of the game's resolution hooks. A later house rule is asked first."""
        own: Any = SimpleNamespace(**{hook.__name__: hook for hook in self.game.hooks})
        manager = pluggy.PluginManager(PROJECT)
        if self.game.hooks:
            manager.add_hookspecs(own)
        manager.register(own, self.game.id)
        for rule in house_rules:
            manager.register(rule.hooks, f"house rule {rule.id}")
            callers = manager.get_hookcallers(rule.hooks)
            if not callers or isinstance(rule.hooks, type):
                raise Misuse("its `hooks` must be an instance with a method marked @hookimpl")
            for caller in callers:
                if not caller.has_spec():
                    raise Misuse(unknown("hook", caller.name, vars(own)).message)
        return manager


class Rules:
    """What one session is played by. `version` changes whenever their code does."""

    def __init__(self, book: Rulebook, house_rules: Sequence[HouseRule], version: str) -> None:
        self.book = book
        self.version = version
        self.files: dict[str, Any] = {}
        """The session's files, parsed."""
        self.changed_files: list[str] = []
        """The keys of those that are no longer read as they were when the session began."""
        self._house_rules = house_rules

    def opening_state(self, opening: Opening) -> State:
        return self._with_files(self.book.opening_state(list(opening.seats), opening.options))

    def load_state(self, data: bytes) -> State:
        return self._with_files(self.book.codec.load_state(data))

    def _with_files(self, state: State) -> State:
        if self.files:
            state._files = self.files  # type: ignore[attr-defined]
        return state

    @lazy
    def _callers(self) -> dict[Callable[..., object], tuple[pluggy.HookCaller, Sequence[str]]]:
        relay = self.book.hooks_with(self._house_rules).hook
        callers = {hook: getattr(relay, hook.__name__) for hook in self.book.game.hooks}
        return {hook: (caller, caller.spec.argnames) for hook, caller in callers.items()}

    def resolve(self, hook: Callable[..., object], args: Any, kwargs: Any) -> Any:
        if hook not in self._callers:
            raise Misuse(f"{hook.__name__} is not among the game's hooks")
        caller, names = self._callers[hook]
        given = dict(zip(names, args, strict=False), **kwargs)
        return with_house_rules(hook, caller, given) if self._house_rules else caller(**given)
