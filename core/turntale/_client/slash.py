"""Slash commands: `/undo to 9 force`, `/handover Bo Cy`, `/say The well is dry.`

A verb's arguments come first, and the last of them takes the rest of the line. Its flags follow,
with or without dashes. A verb that is spelt otherwise reads its own commands.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from turntale._basics import limits
from turntale._basics.matching import bounded, loose, normalised
from turntale._basics.splitting import NUMBER, first_word
from turntale._client.queries import Query
from turntale._client.verbs import VerbField, VerbInfo, verbs
from turntale.sessions import Refused, requests

_ON_OR_OFF = {"on": True, "off": False}
_LONGEST = limits.LONG_TEXT + limits.TEXT
"""A command can hold a whole text, and some words of another."""


class SlashCommand(NamedTuple):
    verb: VerbInfo
    name: str
    arguments: str
    help: str

    @property
    def usage(self) -> str:
        return f"{self.name} {self.arguments}".strip()

    def holds_words(self, rest: str) -> bool:
        """Say whether what follows its name may have free words in it, and not only options."""
        is_own = bool(self.verb.type._commands)
        return any(
            each.takes is not int
            if each.positional
            else each.prose and (is_own or each.word in rest.lower())
            for each in self.verb.fields
        )

    def read(
        self, rest: str, seat: str | None = None, prompt: str | None = None
    ) -> Query | requests.Request:
        """Read what follows its name. Prose that is left off is empty, for the caller to supply."""
        verb = self.verb
        bounded(rest, _LONGEST)
        if verb.type._commands:
            fields = verb.type._read_command(self.name, rest)
        else:
            fields = _fields_in(rest, verb.fields)
        lacks_seat = verb.needs_seat and not seat
        if fields is None or lacks_seat or (prompt and not verb.has("prompt")):
            raise Refused(f"Expected '{'NAME: ' * lacks_seat}/{self.usage}'.", "malformed")
        return verb.build(seat, **fields, **({"prompt": prompt} if prompt else {}))


@cache
def slash_commands() -> dict[str, SlashCommand]:
    return {each.name: each for verb in verbs().values() for each in _commands_of(verb)}


def _commands_of(verb: VerbInfo) -> Iterator[SlashCommand]:
    for name, usage in verb.type._commands.items():
        yield SlashCommand(verb, name, *usage)
    if verb.for_owner and not verb.type._commands:
        arguments = " ".join(_spelt(field) for field in _typed(verb.fields))
        yield SlashCommand(verb, verb.name, arguments, verb.summary.removesuffix("."))


def _typed(fields: list[VerbField]) -> list[VerbField]:
    """A line may be read on a server, so it can never name a file."""
    return [each for each in fields if each.key != "as" and each.takes is not bytes]


def _spelt(field: VerbField) -> str:
    spelt = field.placeholder if field.positional else f"{field.word} {field.placeholder}".strip()
    return spelt if field.required else f"[{spelt}]"


def _fields_in(typed: str, fields: list[VerbField]) -> dict[str, Any] | None:
    arguments = [each for each in fields if each.positional]
    options = [each for each in _typed(fields) if not each.positional]
    has_only_options = loose(first_word(typed)[0]) in (each.word for each in options)
    if not arguments or (has_only_options and arguments[0].takes is int):
        return _options_in(typed, options)
    given: dict[str, Any] = {}
    *leading, last = arguments
    for field in leading:
        given[field.name], typed = first_word(typed)
    given[last.name], named = (typed, {}) if last.prose else _without_options(typed, options)
    for field in arguments:
        if given[field.name] or (field.prose and field.required):
            given[field.name] = _value(field, given[field.name])
        elif not field.required:
            del given[field.name]
        else:
            return None
    return None if None in given.values() else given | named


def _without_options(typed: str, options: list[VerbField]) -> tuple[str, dict[str, Any]]:
    """Take as many options off the end as can be read, but leave at least one word."""
    for count in range(2 * len(options), 0, -1):
        start, *ending = typed.rsplit(maxsplit=count) or [""]
        if named := _options_in(" ".join(ending), options):
            return start, named
    return typed, {}


def _options_in(typed: str, options: list[VerbField]) -> dict[str, Any] | None:
    """Read `to 9 force`, or `--to 9 --force`. A number by itself is for the first option.

    An option that takes prose takes the rest of the line.
    """
    for prose in (each for each in options if each.prose):
        if found := re.search(rf"(?<!\S)-*{prose.word}[\s=:]+(\S.*)", typed, re.I | re.S):
            before = _options_in(typed[: found.start()], options)
            return None if before is None else before | {prose.name: found[1]}
    by_word = {loose(word): each for each in options for word in (each.key, each.word)}
    words = normalised(typed).replace("=", " ").split()
    if options and words and options[0].takes is int and NUMBER.fullmatch(words[0]):
        words.insert(0, options[0].word)
    if (
        [each.completes for each in options] == ["seats"]
        and words
        and loose(words[0]) not in by_word
    ):
        return {options[0].name: typed.strip()}
    given, unread = {}, iter(words)
    for word in map(loose, unread):
        if (field := by_word.get(word)) is None:
            return None
        is_flag = field.takes is bool
        given[field.name] = word != field.opposite if is_flag else _value(field, next(unread, ""))
    return None if None in given.values() or "" in given.values() else given


def _value(field: VerbField, typed: str) -> object:
    """Return None if it does not fit."""
    if field.takes is bool:
        return _ON_OR_OFF.get(loose(typed))
    if field.takes in (int, float):
        return int(digits) if NUMBER.fullmatch(digits := normalised(typed)) else None
    if field.choices:
        return loose(typed) if loose(typed) in field.choices else None
    return typed.split(",") if field.takes is list else typed
