"""The checks that a game's declaration passes before anyone can play it."""

import inspect
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from turntale._basics import limits
from turntale._basics.errors import Misuse, Refused
from turntale._game.actions import Action, Ruling
from turntale._game.blame import defined_at
from turntale._game.file import File
from turntale._game.game import DropIn, Game, Setup
from turntale._game.hooks import PROJECT, HouseRule
from turntale._game.models import State
from turntale._game.phases import Phase, Rounds
from turntale._game.prompts.base import Prompt, Verbatim
from turntale._game.roles import Channel

_ID = re.compile(r"[a-z][a-z0-9_]*")


def check_declaration(game: Game[Any]) -> None:
    """Raise `Misuse`, listing all that is wrong with the game."""
    # The later checks take it for granted that each part is the right kind of thing.
    for checks in ([_kinds], [_state, _recommended, _seats, _phases, _hooks, _files, _roles, _ids]):
        if problems := [problem for check in checks for problem in check(game)]:
            raise Misuse("; ".join(problems))


def check_house_rule(rule: HouseRule) -> None:
    if not all(isinstance(part, str) and _ID.fullmatch(part) for part in (rule.id, rule.game)):
        raise Misuse(
            "a house rule's id and game must be lower-case letters, digits and underscores"
        )
    if not isinstance(rule.title, str):
        raise Misuse("a house rule's title must be a string")


def _kinds(game: Game[Any]) -> Iterator[str]:
    for name in ("id", "title", "summary", "credit", "length", "mood"):
        if not isinstance(getattr(game, name), str):
            yield f"{name} must be a string"
    for name in (
        "view",
        "stand_in",
        "characters",
        "minor_characters",
        "seat_title",
        "story",
        "rights",
    ):
        if not (getattr(game, name) is None or callable(getattr(game, name))):
            yield f"{name} must be a function"
    if not isinstance(game.drop_in, DropIn | None):
        yield "drop_in must be a DropIn, such as DropIn()"
    lists = {
        "options": Prompt,
        "actions": Action,
        "setups": Setup,
        "files": File,
        "channels": Channel,
    }
    for name, kind in lists.items():
        given = getattr(game, name)
        if not (isinstance(given, Sequence) and all(isinstance(each, kind) for each in given)):
            yield f"{name} must be a list of {kind.__name__} objects"
    for name in ("recommended", "at_one_keyboard"):
        if not isinstance(getattr(game, name), Mapping):
            yield f"{name} must map the keys of options to values"
    for name in ("phases", "hooks"):
        if not isinstance(getattr(game, name), Sequence):
            yield f"{name} must be a list"
    seats = game.seats.items() if isinstance(game.seats, Mapping) else [(None, None)]
    if not all(isinstance(id_, str) and isinstance(title, str) for id_, title in seats):
        yield "seats must map each seat's id to its title"


def _state(game: Game[Any]) -> Iterator[str]:
    if not (isinstance(game.state, type) and issubclass(game.state, State)):
        yield "state must be a subclass of turntale.State"
        return
    fields = {field.name: field for field in msgspec.structs.fields(game.state)}
    for name, field in fields.items():
        if field.required and name != "seats":
            yield f"the state's field {name!r} needs a default{defined_at(game.state)}"
    for option in game.options:
        if option.key not in fields:
            yield f"the option {option.key!r} needs a field of that name in the state"


def _recommended(game: Game[Any]) -> Iterator[str]:
    options = {option.key: option for option in game.options}
    for key, value in (*game.recommended.items(), *game.at_one_keyboard.items()):
        try:
            options[key]._read(value, Verbatim())
        except (KeyError, Refused):
            yield f"the recommended {key}={value!r} is not a value of an option"


def _seats(game: Game[Any]) -> Iterator[str]:
    for action in game.actions:
        yield from _strangers(f"the action {action.id!r}", action.seats, game)
    if not 1 <= len(game.seats) <= limits.SEATS:
        yield f"a game has 1 to {limits.SEATS} seats, not {len(game.seats)}"
    elif game.min_players is not None and not 1 <= game.min_players <= len(game.seats):
        yield f"min_players must be from 1 to the number of seats, {len(game.seats)}"


def _phases(game: Game[Any]) -> Iterator[str]:
    phases = [p for e in game.phases for p in (e.phases if isinstance(e, Rounds) else [e])]
    if not phases or not all(isinstance(phase, Phase) for phase in phases):
        yield "phases must list at least one Phase, or Rounds of them"
        return
    yield from _repeated("phase", (phase.name for phase in phases))
    for each in *phases, *(entry for entry in game.phases if isinstance(entry, Rounds)):
        whose = f"phase {each.name!r}" if isinstance(each, Phase) else "a Rounds"
        if not (callable(each.rounds) or isinstance(each.rounds, int | float | None)):
            yield f"`rounds` of {whose} must be a number, or a function of the state"
        if any(test and not callable(test) for test in (each.until, each.when)):
            yield f"`until` and `when` of {whose} must be functions of the state"
    for phase in phases:
        yield from _strangers(f"`each` of phase {phase.name!r}", phase.each, game)
        if not inspect.iscoroutinefunction(phase.script):
            yield f"phase {phase.name!r} needs an async def{defined_at(phase.script)}"
            continue
        wanted = ("table",) if phase.each is None else ("table", "seat")
        try:
            inspect.signature(phase.script).bind(*wanted)
        except TypeError:
            has = "has no" if phase.each is None else "has"
            takes = f"({', '.join(wanted)}){defined_at(phase.script)}"
            yield f"phase {phase.name!r} {has} `each`, so its script must take {takes}"


def _hooks(game: Game[Any]) -> Iterator[str]:
    for hook in game.hooks:
        if not hasattr(hook, f"{PROJECT}_spec"):
            yield f"the hook {hook.__name__} needs the @resolution decorator"
        elif getattr(hook, "__defaults__", None) or hook.__code__.co_kwonlyargcount:
            yield f"the hook {hook.__name__} may have no default or keyword-only parameter"


def _files(game: Game[Any]) -> Iterator[str]:
    if not (game.pictures is None or (isinstance(game.pictures, Path) and game.pictures.is_dir())):
        yield "pictures must be the Path of a folder"
    if len(game.files) > limits.FILES:
        yield f"a game takes at most {limits.FILES} files"
    for file in game.files:
        if file.key == "pictures" and any(each.pictures for each in game.files):
            yield "a game whose files name pictures cannot have a file called 'pictures'"
        if not (callable(file.parse) and isinstance(file.default, Path | None)):
            yield f"the file {file.key!r} needs a function to parse it, and a Path as any default"
        if file.kept_in and file.kept_in not in getattr(game.state, "__struct_fields__", ()):
            yield f"the file {file.key!r} is kept in {file.kept_in!r}, which the state lacks"
        if not all(re.fullmatch(r"\.[a-z0-9]+", str(each)) for each in file.suffixes):
            yield f"the suffixes of the file {file.key!r} must be a list, such as ['.csv']"


def _roles(game: Game[Any]) -> Iterator[str]:
    unseen = [action for action in game.actions if action.unseen]
    if (unseen or game.channels) and not game.hidden_roles:
        yield "a game with channels or unseen actions needs hidden_roles=True"
    for action in unseen:
        if isinstance(action, Ruling):
            yield f"the ruling {action.id!r} needs another player's consent, so it cannot be unseen"
    for channel in game.channels:
        if not callable(channel.seats):
            yield f"the seats of the channel {channel.id!r} must be a function of the state"
        if any(action.id == channel.id for action in game.actions):
            yield f"a channel and an action are both called {channel.id!r}"


def _ids(game: Game[Any]) -> Iterator[str]:
    named = {
        "game": [game.id],
        "seat": list(game.seats),
        "action": [action.id for action in game.actions],
        "channel": [channel.id for channel in game.channels],
        "option": [option.key for option in game.options],
        "file": [file.key for file in game.files],
        "setup": [setup.id for setup in game.setups],
    }
    for what, ids in named.items():
        yield from _repeated(what, ids)
        for id_ in ids:
            if not _ID.fullmatch(id_):
                yield f"the {what} id {id_!r} must be lower-case letters, digits and underscores"


def _strangers(where: str, seats: object, game: Game[Any]) -> Iterator[str]:
    """A misspelt seat in a fixed list would otherwise pass for one that nobody has filled."""
    if isinstance(seats, str):
        yield f"{where} needs a list of seats, such as [{seats!r}]"
    elif isinstance(seats, Iterable):
        yield from (f"{where} names {s!r}, which is no seat" for s in seats if s not in game.seats)


def _repeated(what: str, names: Iterable[str]) -> Iterator[str]:
    for name, count in Counter(names).items():
        if count > 1:
            yield f"more than one {what} is called {name!r}"
