"""Prompts answered by choosing."""

import json
import re
from collections.abc import Container, Iterable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, TypeVar, cast

from turntale._basics.errors import Misuse, Refused, some
from turntale._basics.matching import bounded, find, labelled, loose, normalised
from turntale._game.prompts.base import Option, Prompt, PromptInfo, T_co, Takes, TextSink, Widget

Id = TypeVar("Id", bound=str)

_TEXT_ID = re.compile(r"\bw\d+\.\d+")
_YES_OR_NO = dict.fromkeys(("y", "yes", "true", "on", "ok", "1"), True)
_YES_OR_NO |= dict.fromkeys(("n", "no", "false", "off", "0"), False)


class YesNo(Prompt[bool]):
    """Yes or no."""

    _kind: ClassVar[str] = "yes_no"
    _widget: ClassVar[Widget] = "choice"
    _takes: ClassVar[Takes] = "yes_or_no"

    def _parse(self, raw: object, sink: TextSink) -> bool:
        return self._value(
            _YES_OR_NO.get(loose(bounded(raw)), raw) if isinstance(raw, str) else raw
        )

    def _value(self, stored: Any) -> bool:
        if not isinstance(stored, bool):
            raise self._misfit(stored, "yes or no")
        return stored

    def _invent(self, random: Random) -> bool:
        return random.random() < 0.7

    def _hint(self) -> str:
        return "yes or no"

    def _example(self) -> str:
        return "yes"

    def _describe(self, info: PromptInfo) -> None:
        info.schema = {"type": "boolean"}


class Confirm(YesNo):
    """A button: the only answer is yes. For an offer that can be left unanswered."""

    _kind: ClassVar[str] = "confirm"
    _widget: ClassVar[Widget] = "button"
    _takes: ClassVar[Takes] = ""

    def _parse(self, raw: object, sink: TextSink) -> bool:
        return True if raw is None or raw == "" else super()._parse(raw, sink)

    def _value(self, stored: Any) -> bool:
        if stored is not True:
            raise self._misfit(stored, "only yes: leave it unanswered until you mean it")
        return True

    def _invent(self, random: Random) -> bool:
        return True

    def _hint(self) -> str:
        return "yes, when you mean it"

    def _describe(self, info: PromptInfo) -> None:
        info.schema = {"type": "boolean", "enum": [True]}


class _Choosing(Prompt[T_co], kw_only=True):
    by_mention: bool = False
    """Take what the player's prose names, without asking. For options that all earn the same."""
    old_ids: Container[str] = ()
    """Ids that an earlier release offered. Nobody can choose one, but a stored one replays."""

    def _list(self, info: PromptInfo, menu: "list[Option[Any]]") -> None:
        info.options = [Option(str(o.id), o.label, o.help, o.group, o.picture) for o in menu]
        info.by_mention = self.by_mention


class Choice(_Choosing[Id]):
    """One of some options: a `StrEnum`, plain strings, or `Option`s with labels and help."""

    options: Iterable[Id | Option[Id]]

    _kind: ClassVar[str] = "choice"
    _widget: ClassVar[Widget] = "choice"

    def __post_init__(self) -> None:
        self.options = _as_options(self.key, self.options)

    def _parse(self, raw: object, sink: TextSink) -> str:
        return _pick(self, raw, sink)

    def _value(self, stored: Any) -> Id:
        return _offered(self, stored)

    def _invent(self, random: Random) -> str:
        return str(random.choice(_menu(self)).id)

    def _possible(self) -> bool:
        return bool(self.options)

    def _hint(self) -> str:
        return "a number or a name from the list"

    def _example(self) -> str:
        return next((str(option.id) for option in _menu(self)), "")

    def _describe(self, info: PromptInfo) -> None:
        self._list(info, _menu(self))
        info.schema = {"type": "string", "enum": [option.id for option in info.options]}


class Several(_Choosing[list[Id]]):
    """From `min` to `max` of some options, each at most once, in the order they were given."""

    options: Iterable[Id | Option[Id]]
    min: int = 1
    max: int | None = None

    _kind: ClassVar[str] = "several"
    _widget: ClassVar[Widget] = "several"

    def __post_init__(self) -> None:
        self.options = _as_options(self.key, self.options)

    def _parse(self, raw: object, sink: TextSink) -> list[str]:
        parts = _split(str(raw), _names(self, sink)) if isinstance(raw, str | int) else raw
        if not isinstance(parts, list | tuple) or len(parts) > len(_menu(self)):
            raise self._misfit(raw, self._wanted())
        picked = [_pick(self, part, sink) for part in parts]
        self._value(picked)
        return picked

    def _value(self, stored: Any) -> list[Id]:
        if not isinstance(stored, list) or not self.min <= len(stored) <= self._most():
            raise self._misfit(stored, self._wanted())
        if len(set(stored)) < len(stored):
            raise self._misfit(stored, "each option at most once")
        return [_offered(self, each) for each in stored]

    def _most(self) -> int:
        offered = len(_menu(self))
        return offered if self.max is None else min(self.max, offered)

    def _how_many(self) -> str:
        return str(self.min) if self.min == self._most() else f"{self.min} to {self._most()}"

    def _wanted(self) -> str:
        return f"{self._how_many()} of its options, separated by commas"

    def _invent(self, random: Random) -> list[str]:
        count = random.randint(self.min, self._most())
        return [str(option.id) for option in random.sample(_menu(self), count)]

    def _possible(self) -> bool:
        return self.min <= self._most()

    def _hint(self) -> str:
        is_any = not self.min and self._most() == len(_menu(self))
        return f"{'any' if is_any else self._how_many()} from the list, separated by commas"

    def _example(self) -> str:
        return ",".join(str(option.id) for option in _menu(self)[: self.min or 1])

    def _describe(self, info: PromptInfo) -> None:
        self._list(info, _menu(self))
        info.min, info.max = self.min, self._most()
        info.schema = {
            "type": "array",
            "items": {"type": "string", "enum": [option.id for option in info.options]},
            "minItems": info.min,
            "maxItems": info.max,
            "uniqueItems": True,
        }


def _split(typed: str, names: Mapping[str, Sequence[str]]) -> object:
    """Split a typed answer to `Several` into its parts. `names` has each option's label."""
    if typed.lstrip().startswith("["):
        try:
            return json.loads(typed)
        except (ValueError, RecursionError):
            return typed
    if find(typed, names, partly=True):
        return [typed]
    if loose(typed) == "none":
        return []
    typed = normalised(typed)
    return [part for part in typed.split("," if "," in typed else None) if part.strip()]


def _as_options(key: str, given: Iterable[Id | Option[Id]]) -> list[Option[Id]]:
    options: dict[str, Option[Id]] = {}
    for each in given:
        option = each if isinstance(each, Option) else Option(each, str(each).replace("_", " "))
        if not isinstance(option.id, str):
            raise Misuse(f"the ids of the options of {key!r} must be strings")
        if option.id in options:
            raise Misuse(f"two options of {key!r} have the same id")
        options[option.id] = option
    return list(options.values())


def _menu(prompt: Choice[Id] | Several[Id]) -> list[Option[Id]]:
    return cast("list[Option[Id]]", prompt.options)


def _names(prompt: Choice[Id] | Several[Id], sink: TextSink) -> dict[str, list[str]]:
    menu = _menu(prompt)
    labels = sink.fill([option.label for option in menu])
    return {str(option.id): [label] for option, label in zip(menu, labels, strict=True)}


def _pick(prompt: Choice[Id] | Several[Id], raw: object, sink: TextSink) -> str:
    """Return the id of the option that `raw` names by id, label, place or prefix."""
    for option in _menu(prompt):
        if option.id == raw:
            return str(option.id)
    if isinstance(raw, str) or type(raw) is int:
        groups = {str(option.id): option.group for option in _menu(prompt) if option.group}
        found = find(str(raw), _names(prompt, sink), partly=True, groups=groups)
        if found is not None:
            return found
    raise _not_offered(prompt, raw)


def _offered(prompt: Choice[Id] | Several[Id], stored: object) -> Id:
    for option in _menu(prompt):
        if option.id == stored:
            return option.id
    if isinstance(stored, str) and stored in prompt.old_ids:
        return cast("Id", stored)
    raise _not_offered(prompt, stored)


def _not_offered(prompt: Choice[Id] | Several[Id], raw: object) -> Refused:
    """An id that is made from a text's means nothing to a player, so only its label is listed."""
    offered = some(
        each.label if _TEXT_ID.search(each.id) else labelled(each.id, each.label)
        for each in _menu(prompt)
    )
    return prompt._misfit(raw, f"one of: {offered}")
