"""Finding a forgotten `await` as a plugin is loaded. In play it skips a question in silence."""

import ast
from collections.abc import Iterable
from contextlib import suppress
from inspect import iscoroutinefunction
from pathlib import Path

from turntale._basics.errors import Misuse
from turntale._game.blame import place_in_code
from turntale._game.table import Table

_OF_TABLE = {f"table.{name}" for name, each in vars(Table).items() if iscoroutinefunction(each)}


def check_awaits(files: Iterable[str]) -> None:
    """Look at the calls of the table's coroutines, and of those that the calling file defines."""
    for file in (Path(each) for each in sorted(files) if each.endswith(".py")):
        with suppress(SyntaxError):  # If the plugin needs that file, importing it will say so.
            _check(ast.parse(file.read_bytes(), file), file)


def _check(module: ast.Module, file: Path) -> None:
    own = {each.name for each in module.body if isinstance(each, ast.AsyncFunctionDef)}
    for function in (each for each in ast.walk(module) if isinstance(each, ast.AsyncFunctionDef)):
        for call in _calls_not_awaited(function):
            if (name := ast.unparse(call.func)) in _OF_TABLE | own:
                place = place_in_code(function.name, file, call.lineno)
                raise Misuse(f"{name} needs `await` before it, in {place}")


def _calls_not_awaited(function: ast.AST) -> Iterable[ast.Call]:
    """Yield those whose result is dropped, or is given a name that nothing awaits or returns."""
    nodes = list(ast.walk(function))
    uses = (ast.walk(each) for each in nodes if isinstance(each, ast.Await | ast.Return))
    passed_on = {name.id for use in uses for name in use if isinstance(name, ast.Name)}
    for node in nodes:
        match node:
            case ast.Expr(value=ast.Call() as call) | ast.Attribute(value=ast.Call() as call):
                yield call
            case ast.Assign([ast.Name(name)], ast.Call() as call) if name not in passed_on:
                yield call
