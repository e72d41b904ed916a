"""Calling a resolution hook so that a house rule is blamed for its own faults."""

from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from traceback import walk_tb
from typing import Any, get_type_hints

import msgspec
import pluggy

from turntale._basics.errors import Fault, TurntaleError
from turntale._game.blame import describe


def with_house_rules(
    hook: Callable[..., object], caller: pluggy.HookCaller, given: dict[str, Any]
) -> Any:
    rules = [each for each in caller.get_hookimpls() if each.function is not hook]
    if not rules:
        return caller(**given)
    try:
        result = caller(**given)
    except TurntaleError:
        raise
    except Exception as error:
        ran = [frame.f_code for frame, _ in walk_tb(error.__traceback__)]
        culprits = [each for each in rules if getattr(each.function, "__code__", None) in ran]
        if not culprits or hook.__code__ in ran:
            raise
        raise _fault(culprits, f"failed: {describe(error)}") from error
    try:
        return _as_declared(result, hook)
    except msgspec.ValidationError:
        if type(result) is type(own := hook(**given)):
            return result  # The game's own annotation is wrong.
        gave, wanted = type(result).__name__, type(own).__name__
        why = f"returned a value of type {gave} from {hook.__name__}, where {wanted} is needed"
        raise _fault(rules, why) from None


def _as_declared(result: object, hook: Callable[..., object]) -> object:
    """Check a result against its hook's annotation, or with none, accept any."""
    with suppress(NameError, TypeError):
        wanted = get_type_hints(hook).get("return", Any)
        if wanted not in (int, float, bool) or not isinstance(result, int | float):
            converted = msgspec.convert(result, wanted, from_attributes=True)
            return converted if isinstance(converted, Enum) else result
    return result


def _fault(rules: list[pluggy.HookImpl], what: str) -> Fault:
    return Fault(f"The {' or the '.join(r.plugin_name for r in rules)} {what}.", "rules_failed")
