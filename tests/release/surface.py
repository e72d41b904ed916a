"""Lists what programs and plugins can depend on: what the manual shows, and what sessions store.

A line is a subject and its parts, such as `call turntale.Step: start, end, note=''`. A name counts
as shown if it is a word in the manual's code, whether in a span, a block or an example.

After a change to it on purpose: python -m tests.release.surface > tests/release/surface.txt
"""

import ast
import inspect
import re
import typing
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from unittest import mock

import msgspec
import typer
from msgspec import inspect as types

import turntale
import turntale.sessions
import turntale.testing
from turntale._cli.app import app
from turntale._engine.codec import Codec
from turntale._game.hooks import PluginHooks
from turntale._plugins.registry import PluginFailure
from turntale._web.server.app import create_app
from turntale.sessions import Catalog, requests
from turntale.testing import Playtest

ROOT = Path(__file__).parents[2]
PIN = Path(__file__).with_name("surface.txt")
RELEASED_PINS = Path(__file__).with_name("released")
"""Each release's pin, as it was then. They are never edited."""
CORE = turntale, turntale.sessions, turntale.testing
GAMES = {
    entry.name: entry.load()
    for entry in distribution("turntale").entry_points.select(group="turntale")
}
UNNAMED = "_"
"""Stands for a positional parameter whose name the manual does not show."""


def surface(*, only_shown=True):
    """Map each subject to its parts. Without `only_shown`, include what is not promised."""
    shown = is_shown if only_shown else _always
    sections = (
        _python(shown),
        _replies(shown),
        _commands(typer.main.get_command(app), "turntale", shown),
        _routes(),
        _error_codes(),
        _stored_names(),
    )
    return dict(sorted(line for section in sections for line in section))


def as_text(subjects):
    lines = (f"{subject}: {', '.join(parts)}" for subject, parts in subjects.items())
    return "".join(line.removesuffix(": ") + "\n" for line in lines)


def from_text(text):
    lines = (line.partition(": ") for line in text.splitlines())
    return {subject: parts.split(", ") if parts else [] for subject, _, parts in lines}


# The manual


def is_shown(name):
    """`name` is a word, a flag such as `--as`, or the start of a call such as `Store(`."""
    return name in _words_of_manual()


def _always(name):
    return True


@cache
def _words_of_manual():
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    code = [path.read_text("utf-8") for path in (ROOT / "docs/examples").rglob("*.py")]
    for page in pages:
        if page.name not in ("architecture.md", "changelog.md"):  # They name what is not promised.
            code += re.findall(r"^```.*?^```|`[^`\n]+`", page.read_text("utf-8"), re.S | re.M)
    patterns = r"\w+", r"\w+\(", r"(?<![\w-])--?\w[\w-]*"
    return {word for pattern in patterns for word in re.findall(pattern, "\n".join(code))}


def _first_column(page, heading):
    """List the code in the first column of the tables under a heading."""
    section = (ROOT / "docs" / page).read_text("utf-8").split(f"\n## {heading}\n")[1]
    cells = re.findall(r"^\| (`.*?) \|", section.partition("\n## ")[0], re.M)
    return [code for cell in cells for code in re.findall(r"`(.+?)`", cell)]


# Python


def _python(shown):
    yield from _members("hooks", PluginHooks, shown)
    for module in (*CORE, *GAMES.values()):
        names = sorted(filter(shown, module.__all__))
        if names:
            yield f"module {module.__name__}", names
        for name in names:
            thing, path = getattr(module, name), f"{module.__name__}.{name}"
            if inspect.isfunction(thing):
                yield f"call {path}", _signature(thing, shown)
            elif inspect.isclass(thing) and module not in CORE:
                yield from _type_of_a_game(path, thing)
            elif inspect.isclass(thing) and not (module is turntale.sessions and _is_struct(thing)):
                if shown(f"{name}(") and (_is_struct(thing) or "__init__" in vars(thing)):
                    yield f"call {path}", _signature(thing, shown)
                yield from _members(path, thing, shown)
    for name in requests.__all__:
        # The manual shows a request by its `do`, and says that its class has the same fields.
        if shown(name.lower()):
            path = f"turntale.sessions.requests.{name}"
            yield f"call {path}", _signature(getattr(requests, name), shown)
    for id_, module in GAMES.items():
        for hook in module.turntale_game().hooks:
            yield f"hook {id_} {hook.__name__}", _signature(hook, shown)


def _is_struct(thing):
    return inspect.isclass(thing) and issubclass(thing, msgspec.Struct)


def _type_of_a_game(path, class_):
    """The games' pages promise every field of the types that their hooks take, and no method."""
    if not _is_struct(class_):
        yield f"members {path}", sorted(class_.__members__)
    elif issubclass(class_, turntale.State):
        yield f"members {path}", sorted(class_.__struct_fields__)
    else:
        yield f"call {path}", _signature(class_, _always)


def _members(path, class_, shown, leave_out=()):
    names = set()
    for base in class_.__mro__:
        if base.__module__.partition(".")[0] == "turntale":
            names.update(vars(base))
            if "__init__" in vars(base):
                names.update(re.findall(r"self\.(\w+)", inspect.getsource(base)))
    names = sorted(n for n in names if shown(n) and not n.startswith("_") and n not in leave_out)
    if names:
        yield f"members {path}", names
    for name in names:
        member = getattr(class_, name, None)
        if inspect.isfunction(member) or inspect.ismethod(member):
            yield f"call {path}.{name}", _signature(member, shown)


def _signature(function, shown):
    """Spell the parameters. Those that follow `*` or `*args` are given by keyword."""
    positional, star, keywords = [], "*", []
    for each in inspect.signature(function).parameters.values():
        if each.name == "self" or each.name.startswith("_"):
            continue
        default = "" if each.default is each.empty else f"={_default(function, each)}"
        if each.kind is each.VAR_POSITIONAL:
            star = "*args"
        elif each.kind is each.VAR_KEYWORD:
            keywords.append("**kwargs")
        elif each.kind is not each.KEYWORD_ONLY:
            positional.append((each.name if shown(each.name) else UNNAMED) + default)
        elif shown(each.name) or not default:
            keywords.append(each.name + default)
    while positional and positional[-1].startswith(f"{UNNAMED}="):
        positional.pop()
    return _joined(positional, keywords, star)


def _joined(positional, keywords, star="*"):
    return [*positional, star, *sorted(keywords)] if keywords or star != "*" else positional


def _default(function, parameter):
    value = parameter.default
    if _is_struct(function):
        (field,) = (f for f in msgspec.structs.fields(function) if f.name == parameter.name)
        value = value if field.default_factory is msgspec.NODEFAULT else field.default_factory()
    return "..." if callable(value) or _is_struct(type(value)) else _spelt(value)


def _spelt(value):
    return repr(value).replace(", ", ",")  # A comma and a space come only between parts.


# JSON


_JSON_TYPES = {
    "any": (types.AnyType,),
    "array": (types.CollectionType, types.TupleType),
    "boolean": (types.BoolType,),
    "null": (types.NoneType,),
    "number": (types.IntType, types.FloatType),
    "object": (types.DictType, types.StructType, types.CustomType),
    "string": (types.StrType, types.LiteralType, types.EnumType),
}


def _replies(shown):
    """Give the keys of each struct that is handed out. Nobody else constructs one."""
    exported = [getattr(turntale.sessions, name) for name in turntale.sessions.__all__]
    public = [getattr(turntale, name) for name in turntale.__all__]
    blocks = [each for each in public if _is_struct(each) and each.__struct_config__.tag]
    structs = set()
    for root in (*exported, *blocks, PluginFailure):
        _collect_structs(root, structs)
    for struct in structs:
        config, fields = struct.__struct_config__, msgspec.structs.fields(struct)
        keys = [f"{f.encode_name}={_json_type(f.type)}" for f in fields if shown(f.encode_name)]
        tag = [f"{config.tag_field}={config.tag!r}"] if config.tag else []
        yield f"json {struct.__name__}", sorted([*tag, *keys])
        if struct not in public:
            yield from _members(struct.__name__, struct, shown, struct.__struct_fields__)


def _collect_structs(type_, found):
    if _is_struct(type_) and type_ not in found:
        found.add(type_)
        for field in msgspec.structs.fields(type_):
            _collect_structs(field.type, found)
    for inner in filter(None, (typing.get_origin(type_), *typing.get_args(type_))):
        _collect_structs(inner, found)


def _json_type(type_):
    info = types.type_info(type_)
    choices = info.types if isinstance(info, types.UnionType) else [info]
    return "|".join(
        n for n, kinds in _JSON_TYPES.items() if any(isinstance(c, kinds) for c in choices)
    )


# Commands, routes and errors


def _commands(command, path, shown):
    arguments, flags = [], []
    for parameter in command.params:
        if parameter.param_type_name == "argument":
            arguments.append(UNNAMED if parameter.required else f"{UNNAMED}=None")
            continue
        default = "off" if parameter.is_flag else _spelt(parameter.default or None)
        names = filter(shown, (*parameter.opts, *parameter.secondary_opts))
        flags += (name if parameter.required else f"{name}={default}" for name in names)
    yield f"command {path}", _joined(arguments, flags)
    for name, inner in getattr(command, "commands", {}).items():
        if shown(name):
            yield from _commands(inner, f"{path} {name}", shown)


def _routes():
    """Give the methods of each stable address. What a page's forms post is not promised."""
    routes = create_app(mock.Mock()).routes
    for address in _first_column("hosting.md", "Health check and stable URLs"):
        served = [route for route in routes if route.path.replace("{token}", "TOKEN") == address]
        if methods := {method for route in served for method in route.methods}:
            yield f"route {address}", sorted(methods - {"POST"} or methods)


def _error_codes():
    """Another test holds the manual's table to the codes that the source can raise."""
    for code in _first_column("reference/errors.md", "Error codes"):
        yield f"error {code}", []


# The bundled games


@cache
def _stored_names():
    return list(_games())


def _games():
    """A stored session has to open whole, so a name in its log counts even if no page has it."""
    catalog, core = Catalog(), Codec(turntale.State).classes
    yield from _events("core", core)
    for id_, module in GAMES.items():
        info = catalog.game(id_)
        names = {
            "seats": list(info.seats),
            "phases": sorted(info.phases),
            "options": sorted(f"{each.prompt.key}={_spelt(each.default)}" for each in info.options),
            "actions": sorted(action.id for action in info.actions),
            "setups": sorted(info.setups),
            "prompts": sorted({*_keys_in_source(module), *_keys_in_play(id_)}),
        }
        yield from ((f"{what} {id_}", parts) for what, parts in names.items() if parts)
        events = Codec(module.turntale_game().state).classes
        yield from _events(id_, {key: each for key, each in events.items() if key not in core})


def _keys_in_source(module):
    """Yield the keys of prompts and fields that the source spells out, however rare in play."""
    for path in Path(module.__file__).parent.glob("*.py"):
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


def _events(whose, classes):
    for (name, version), event in classes.items():
        yield f"event {whose} {name} v{version}", _signature(event, _always)


if __name__ == "__main__":
    print(as_text(surface()), end="")
