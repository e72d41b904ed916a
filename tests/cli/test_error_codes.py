"""The manual's table of error codes is the set that the source can raise."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
ERRORS = ("Refused", "Fault", "LoggedFault", "WorkerDied", "Problem", "__init__")


def codes_in(tree):
    """Yield each code that a module spells, in any of the ways that the source spells one."""
    # An error that is made only to borrow its message lends no code.
    borrowed = [node.value for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    for node in set(ast.walk(tree)).difference(borrowed):
        match node:
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=args):
                texts = [each.value if isinstance(each, ast.Constant) else None for each in args]
                if name in ("unknown", "find_or_refuse", "_look_up") and texts[0]:
                    yield "unknown_" + texts[0].replace(" ", "_")
                elif name in ERRORS and len(args) == 2:
                    yield texts[0 if name == "Problem" else 1]
                elif name == "Check" and len(args) == 4:
                    yield texts[3]
                elif name == "Refused":
                    yield "against_rules"
            case ast.Assign(targets=[ast.Name(id="_CAUSES")], value=ast.Dict(values=causes)):
                yield from (cause.elts[0].value for cause in causes)
            case ast.Dict(
                keys=[ast.Constant(value="code"), *_], values=[ast.Constant() as code, *_]
            ):
                yield code.value


def test_the_manual_lists_every_error_code_and_no_other():
    sources = [path for folder in ("core", "plugins") for path in (ROOT / folder).rglob("*.py")]
    raised = {code for path in sources for code in codes_in(ast.parse(path.read_bytes())) if code}
    section = (ROOT / "docs/reference/errors.md").read_text("utf-8").partition("## Error codes")[2]
    cells = re.findall(r"^\| (`.*?) \|", section.partition("\n## ")[0], re.M)

    assert {code for cell in cells for code in re.findall(r"`(\w+)`", cell)} == raised
