"""Jinja, compiling templates to quicker code. Escaping was half of what a part cost to render."""

from types import FunctionType
from typing import Any

from jinja2 import Environment, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context, Macro


def escaped(value: object) -> str:
    """Return what `markupsafe.escape` would, but not as `Markup`, which is slow to make."""
    if type(value) is not str:
        if marked := getattr(value, "__html__", None):
            html: str = marked()
            return html
        value = str(value)
    if "&" in value or "<" in value or ">" in value or "'" in value or '"' in value:
        text = value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return text.replace("'", "&#39;").replace('"', "&#34;")
    return value


class _Compiler(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        for inline_if in node.find_all(nodes.CondExpr):
            if inline_if.expr2 is None:  # In place of a new `Undefined` each time.
                inline_if.expr2 = nodes.Const("").set_environment(self.environment)  # type: ignore[assignment]
        super().visit_Template(node, frame)
        # Compiled code calls `escape` only on what it is about to write out.
        self.writeline(f"from {__name__} import escaped as escape")


class _Context(Context):
    def call(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Skip the search for what a function wants of the context, if it can want nothing."""
        is_macro = type(function) is Macro
        if is_macro or (type(function) is FunctionType and not vars(function)):
            kwargs.pop("_loop_vars", None)
            kwargs.pop("_block_vars", None)
            return (
                function(self.eval_ctx, *args, **kwargs) if is_macro else function(*args, **kwargs)
            )
        return super().call(function, *args, **kwargs)


class QuickEnvironment(Environment):
    code_generator_class, context_class = _Compiler, _Context
