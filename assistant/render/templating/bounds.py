"""A sandbox in which a game's own templates have only so much time and memory.

It counts as the template runs, with no signal, process or tracer, so it works alike on every system and in any thread.
Each value that such a template makes is weighed afterwards, and the few operations that can make much out of little
are estimated beforehand.
"""

from collections.abc import Callable, Iterator
from functools import wraps
from math import prod
from pathlib import Path
from typing import Any

from jinja2 import Environment, nodes, pass_context
from jinja2.compiler import CodeGenerator, Frame
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment, SandboxedFormatter
from jinja2.utils import Namespace
from jinja2.visitor import NodeTransformer

from assistant.render.templating.meter import (
    ESTIMATED,
    MAX_BITS,
    MAX_SLOW,
    TOO_LARGE,
    estimate,
    estimate_percent,
    expect,
    running,
    widest,
)

MAX_SOURCE = 200_000
_CHARGE = "(charge)"


def _listed(value: Any) -> Any:
    return running.get().charge(list(value)) if isinstance(value, Iterator) and not hasattr(value, "index0") else value


def _estimated(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def run(*arguments: Any, **keywords: Any) -> Any:
        given = [_listed(each) for each in arguments]
        subject, *rest = (each for each in given if not isinstance(each, Environment | Context | nodes.EvalContext))
        estimate(name, subject, [*rest, *keywords.values()])
        return function(*given, **keywords)

    return run


def _lipsum(original: Any) -> Callable[..., Any]:
    def lipsum(n: int = 5, html: bool = True, min: int = 20, max: int = 100) -> Any:
        expect(prod(abs(each) + 1 for each in (n, max)), MAX_SLOW)
        return original(n, html, min, max)

    return lipsum


class _Namespace(Namespace):
    def __repr__(self) -> str:
        """Without what it holds, which can grow after a list of namespaces has been weighed."""
        return "<Namespace>"


class _Rehearsal(SandboxedFormatter):
    """Sees each width of a `str.format`, also one that comes from an argument, before it is used."""

    def format_field(self, value: Any, format_spec: str) -> Any:
        expect(widest(format_spec))
        expect(len(format_spec), MAX_BITS)
        return running.get().charge(super().format_field(value, format_spec))


class _Charging(NodeTransformer):
    """Sends all that a template makes or prints, and each turn of its loops, past the meter."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        node = super().generic_visit(node)
        if isinstance(node, nodes.CallBlock):
            node.call = node.call.node  # type: ignore[assignment]  # It has to stay a bare call.
        if isinstance(node, nodes.Output | nodes.Concat):
            node.nodes = [_charged(each) for each in node.nodes]
        if isinstance(node, nodes.For) and node.test:
            node.test = _charged(node.test)
        if isinstance(node, nodes.Template | nodes.For | nodes.Macro | nodes.Block | nodes.CallBlock):
            node.body.insert(0, nodes.ExprStmt(_charged(nodes.Const(0, lineno=node.lineno)), lineno=node.lineno))
        return _charged(node) if _makes_a_value(node) else node


def _makes_a_value(node: nodes.Node) -> bool:
    match node:
        case nodes.Name(ctx="load", name="varargs" | "kwargs") | nodes.Tuple(ctx="load"):
            return True
        case nodes.Getitem(arg=nodes.Slice()):
            return True
    makers = (nodes.BinExpr, nodes.Concat, nodes.Filter, nodes.Call, nodes.List, nodes.Dict, nodes.Compare)
    return isinstance(node, makers)


def _charged(node: nodes.Node) -> nodes.Expr:
    if isinstance(node, nodes.Filter) and node.name == _CHARGE:
        return node
    return nodes.Filter(node, _CHARGE, [], [], None, None, lineno=node.lineno)


@pass_context  # Which keeps Jinja from working it out once, while compiling.
def _charge(context: Context, value: Any) -> Any:
    return running.get().charge(value)


class _Compiler(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        assert isinstance(self.environment, Bounded)
        if not Path(self.filename or "").is_relative_to(self.environment.trusted):
            _Charging().visit(node)
            node.set_environment(self.environment)
        super().visit_Template(node, frame)


class Bounded(ImmutableSandboxedEnvironment):
    """The templates under `trusted` are compiled as they are."""

    code_generator_class = _Compiler
    intercepted_binops = frozenset(("*", "**", "%"))

    def __init__(self, trusted: Path, **options: Any) -> None:
        super().__init__(optimized=False, **options)
        self.trusted = trusted
        for name in self.filters.keys() & ESTIMATED:
            self.filters[name] = _estimated(name, self.filters[name])
        self.filters[_CHARGE] = _charge
        self.globals.update(namespace=_Namespace, lipsum=_lipsum(self.globals["lipsum"]))

    def _parse(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        if len(source) > MAX_SOURCE:
            raise SecurityError(f"{name} is longer than {MAX_SOURCE:,} characters")
        return super()._parse(source, name, filename)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "**":
            raise SecurityError(TOO_LARGE)
        if operator == "*" and not all(isinstance(each, int | float) for each in (left, right)):
            expect(running.get().size(left) * running.get().size(right), running.get().largest)
        if operator == "%" and isinstance(left, str | bytes):
            estimate_percent(str(left), list(right) if isinstance(right, tuple) else [right])
        return super().call_binop(context, operator, left, right)

    def call(self, context: Context, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        subject = getattr(function, "__self__", None)
        if subject is not None:
            arguments = tuple(map(_listed, arguments))
            given = [value for key, value in keywords.items() if key not in ("_loop_vars", "_block_vars")]
            estimate(function.__name__, subject, [*arguments, *given])
        return super().call(context, function, *arguments, **keywords)

    def wrap_str_format(self, value: Any) -> Callable[..., str] | None:
        real = super().wrap_str_format(value)
        if real is None:
            return None

        def rehearsed(*arguments: Any, **keywords: Any) -> str:
            mapped = value.__name__ == "format_map" and arguments
            _Rehearsal(self).vformat(value.__self__, arguments, arguments[0] if mapped else keywords)
            return real(*arguments, **keywords)

        return rehearsed

    def call_filter(self, *arguments: Any, **keywords: Any) -> Any:
        """For each item of a `map`."""
        return running.get().charge(super().call_filter(*arguments, **keywords))

    def call_test(self, *arguments: Any, **keywords: Any) -> Any:
        """For each item of a `select`."""
        return running.get().charge(super().call_test(*arguments, **keywords))
