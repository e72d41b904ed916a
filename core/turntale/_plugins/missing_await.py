"""Finding a forgotten `await` as a file is loaded. In play it skips a question in silence."""

import ast
from inspect import iscoroutinefunction
from pathlib import Path

from turntale._basics.errors import Misuse
from turntale._game.table import Table

_TO_AWAIT = {f"table.{name}" for name, each in vars(Table).items() if iscoroutinefunction(each)}


def check_awaits(file: Path) -> None:
    """Refuse a call whose result is dropped, or is given a name that nothing awaits or returns."""
    nodes = ast.walk(ast.parse(file.read_bytes(), file))
    for function in (each for each in nodes if isinstance(each, ast.AsyncFunctionDef)):
        inner = list(ast.walk(function))
        uses = (ast.walk(each) for each in inner if isinstance(each, ast.Await | ast.Return))
        passed_on = {name.id for use in uses for name in use if isinstance(name, ast.Name)}
        for node in inner:
            match node:
                case ast.Assign(targets=[ast.Name(id=name)]) if name in passed_on:
                    continue
                case (
                    ast.Expr(value=ast.Call(func=called))
                    | ast.Attribute(value=ast.Call(func=called))
                    | ast.Assign(targets=[ast.Name()], value=ast.Call(func=called))
                ) if (call := ast.unparse(called)) in _TO_AWAIT:
                    place = f"{function.name} ({file.name}:{node.lineno})"
                    raise Misuse(f"{call} needs `await` before it, in {place}")
