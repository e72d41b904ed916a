"""Lists everything that programs and plugins can depend on, a fact to a line.

After adding to it on purpose: python -m tests.release.surface > tests/release/surface.txt
"""

import ast
import inspect
import re
import typing
from functools import cache
from pathlib import Path

import msgspec
import typer

import turntale
import turntale.sessions
import turntale.testing
from turntale._cli.app import app
from turntale._engine.codec import Codec
from turntale._game.hooks import PluginHooks
from turntale.sessions import Book, Catalog, Invitation, Session
from turntale.testing import Playtest

BUNDLED = ["cards", "freeform", "freeplayer", "mymf", "shooting_moon"]
ADDED_FIELDS = {("rolled", "fate"), ("rolled", "result"), ("drew", "what")}
HANDED_OUT = (turntale.Table, Session, Book, Invitation)  # Only Turntale constructs these.


@cache
def surface():
    return sorted({*_python(), *_commands(typer.main.get_command(app), "turntale"), *_games()})


def _python():
    yield from _members("hook", PluginHooks)
    core = turntale, turntale.sessions, turntale.sessions.requests, turntale.testing
    for module in *core, *map(__import__, BUNDLED):
        for name in module.__all__:
            thing, path = getattr(module, name), f"{_public_name(module)}.{name}"
            yield f"name {path}"
            if inspect.isfunction(thing):
                yield from _parameters(path, thing)
            elif inspect.isclass(thing):
                yield from _class(path, thing)
                yield from _shape(thing) if module is turntale.sessions else ()


def _public_name(module):
    return "turntale.sessions.requests" if module is turntale.sessions.requests else module.__name__


def _class(path, class_):
    if class_ is not turntale.State and issubclass(class_, turntale.State):
        yield from (f"name {path}.{field}" for field in class_.__struct_fields__)
        return
    if class_ not in HANDED_OUT and (
        issubclass(class_, msgspec.Struct) or "__init__" in vars(class_)
    ):
        yield from _parameters(path, class_)
    if "__init__" in vars(class_):
        attributes = re.findall(r"self\.([a-z]\w*)(?::.*)? = ", inspect.getsource(class_.__init__))
        yield from (f"name {path}.{name}" for name in attributes)
    yield from _members(path, class_)


def _members(path, class_):
    for base in class_.__mro__:
        if base.__module__.partition(".")[0] in ("turntale", *BUNDLED):
            for name, member in vars(base).items():
                if not name.startswith("_"):
                    yield f"name {path}.{name}"
                    if inspect.isfunction(member):
                        yield from _parameters(f"{path}.{name}", member)


def _parameters(path, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.name != "self" and not parameter.name.startswith("_"):
            where = "by keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"at {place}"
            need = "required" if parameter.default is parameter.empty else "optional"
            yield f"parameter {path}({parameter.name}) {where}, {need}"
            if need == "optional":
                yield f"default {path}({parameter.name}) = {_default(function, parameter)}"


def _default(function, parameter):
    value = parameter.default
    if inspect.isclass(function) and issubclass(function, msgspec.Struct):
        (field,) = (f for f in msgspec.structs.fields(function) if f.name == parameter.name)
        value = value if field.default_factory is msgspec.NODEFAULT else field.default_factory()
    return "a function" if inspect.isfunction(value) else repr(value)


def _shape(type_, seen=()):
    """Yield the JSON fields of a struct, and of every struct within it."""
    if inspect.isclass(type_) and issubclass(type_, msgspec.Struct) and type_ not in seen:
        if type_.__struct_config__.tag:
            yield f"json {type_.__name__}.kind = {type_.__struct_config__.tag}"
        for field in msgspec.structs.fields(type_):
            yield f"json {type_.__name__}.{field.encode_name}: {_spelt(field.type)}"
            yield from _shape(field.type, (*seen, type_))
    for inner in (typing.get_origin(type_), *typing.get_args(type_)):
        if inner is not None:
            yield from _shape(inner, seen)


def _spelt(type_):
    """Spell a type in the same way on every version of Python."""
    origin, arguments = typing.get_origin(type_), typing.get_args(type_)
    if origin is None:
        return getattr(type_, "__name__", repr(type_))
    if re.search("Union", repr(origin)):
        return " | ".join(map(_spelt, arguments))
    return f"{_spelt(origin)}[{', '.join(map(_spelt, arguments))}]"


def _commands(command, path):
    yield f"command {path}"
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for place, argument in enumerate(arguments):
        yield f"argument {path} #{place + 1}, {'required' if argument.required else 'optional'}"
    for option in command.params:
        for flag in () if option in arguments else option.opts:
            takes = "" if option.is_flag else " VALUE"
            yield f"flag {path} {flag}{takes}{', required' if option.required else ''}"
            if takes and option.default is not None:
                yield f"default {path} {flag} = {option.default!r}"
    for name, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{path} {name}")


def _games():
    catalog = Catalog()
    yield from _events("core", Codec(turntale.State), set())
    for id_ in BUNDLED:
        info, game = catalog.game(id_), __import__(id_).turntale_game()
        parts = {
            "seat": info.seats,
            "phase": info.phases,
            "option": [option.prompt.key for option in info.options],
            "action": [action.id for action in info.actions],
            "setup": info.setups,
            "prompt": {*_keys_in_source(id_), *_keys_in_play(id_)},
            "default": [f"{option.prompt.key} = {option.default!r}" for option in info.options],
        }
        yield from (f"{what} {id_} {name}" for what, names in parts.items() for name in names)
        for hook in game.hooks:
            yield from _parameters(f"{id_} hook {hook.__name__}", hook)
        yield from _events(id_, Codec(game.state), set(Codec(turntale.State).classes))


def _keys_in_source(game):
    """Yield the keys of prompts and fields that the source spells out, however rare in play."""
    for path in Path(__import__(game).__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(func=ast.Name(id=name), args=[ast.Constant(value=key), *_]):
                    made = getattr(turntale, name, None)
                    if inspect.isclass(made) and issubclass(made, turntale.Prompt):
                        yield key


def _keys_in_play(game):
    """Yield the keys that come up in seeded games, which include those that the code works out."""
    for seed in range(4):
        play = Playtest(game, 3, seed=seed)
        while not (play.over or (game == "freeform" and play.session.move > 300)):
            for prompt in play.prompts:
                yield from (each.key for each in (prompt, *prompt.fields))
            play.session.play_on()


def _events(whose, codec, known):
    for (name, version), event in codec.classes.items():
        if (name, version) not in known:
            fields = list(event.__struct_fields__)
            added = [each for each in fields if (name, each) in ADDED_FIELDS]
            first = ", ".join(each for each in fields if each not in added)
            yield f"event {whose} {name} v{version}: {first}".strip()
            yield from (f"event {whose} {name} v{version} also has {each}" for each in added)


if __name__ == "__main__":
    print(*surface(), sep="\n")
