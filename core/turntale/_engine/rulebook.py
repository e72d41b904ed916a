"""A game made ready to run, and its pairing with one session's house rules."""

from collections.abc import Callable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import msgspec
import pluggy

from turntale._basics.errors import Misuse, unknown
from turntale._basics.threads import lazy
from turntale._engine.codec import Codec
from turntale._engine.declaration import check_declaration
from turntale._engine.house_rules import with_house_rules
from turntale._engine.records import Opening, RulesShape
from turntale._engine.rules_shape import fields_of_models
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
    def shape(self) -> RulesShape:
        phases = [phase.name for phase in self.scheduler.phases]
        return RulesShape(phases, fields_of_models(self.game.state))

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
        self.files: dict[Any, Any] = {}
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
    def _hooks(self) -> pluggy.HookRelay:
        return self.book.hooks_with(self._house_rules).hook

    def resolve(self, hook: Callable[..., object], args: Any, kwargs: Any) -> Any:
        if hook not in self.book.game.hooks:
            raise Misuse(f"{hook.__name__} is not among the game's hooks")
        if not self._house_rules:
            return hook(*args, **kwargs)
        caller = getattr(self._hooks, hook.__name__)
        given = dict(zip(caller.spec.argnames, args, strict=False), **kwargs)
        return with_house_rules(hook, caller, given)
