"""Every program that is one small edit away from a given one."""

import ast
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any

_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.MatMult)
_COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
_CONFUSED_FUNCTIONS = (
    ("sum", "mean"),
    ("max", "maximum", "min", "minimum"),
    ("argmax", "argmin"),
    ("log", "log1p", "log2", "log10", "exp"),
    ("dot", "outer", "multiply"),
    ("zeros", "ones"),
    ("zeros_like", "ones_like"),
    ("any", "all"),
    ("std", "var"),
    ("floor", "ceil"),
)


@dataclass(frozen=True)
class Mutation:
    kind: str
    """What was changed: an operator, a constant, a sign, and so on."""
    original: ast.expr | ast.stmt


def mutate(tree: ast.AST, kinds: Container[str] | None = None) -> Iterator[Mutation]:
    """Edits the tree in place for each item, and undoes the edit before the next."""
    for function in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
        inside = list(ast.walk(function))
        names = [node.arg for node in inside if isinstance(node, ast.arg)]
        names += [n.id for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        variables = list(dict.fromkeys(names))
        for holder, key, node in list(_slots(function.body)):
            for kind, replacement in _replacements(node, variables):
                if kinds is not None and kind not in kinds:
                    continue
                holder[key] = ast.fix_missing_locations(ast.copy_location(replacement, node))
                try:
                    yield Mutation(kind, node)
                finally:
                    holder[key] = node


def _slots(holder: Any) -> Iterator[tuple[Any, Any, ast.expr | ast.stmt]]:
    """Each node with the list or field that holds it, the innermost first."""
    for key, child in list(enumerate(holder) if isinstance(holder, list) else holder.items()):
        if key == "annotation" or isinstance(child, ast.FunctionDef | ast.JoinedStr):
            continue
        if isinstance(child, ast.AST | list):
            yield from _slots(child if isinstance(child, list) else vars(child))
        if isinstance(child, ast.expr | ast.stmt):
            yield holder, key, child


def _with(node: Any, **fields: Any) -> Any:
    return type(node)(**(vars(node) | fields))


def _replacements(node: ast.AST, variables: list[str]) -> Iterator[tuple[str, Any]]:
    match node:
        case ast.BinOp(left, op, right):
            yield from (("operator", _with(node, op=o())) for o in _ARITHMETIC if o is not type(op))
            yield from (("term", left), ("term", right))
            if not isinstance(op, ast.Add | ast.Mult):
                yield "order", ast.BinOp(right, op, left)
            if isinstance(left, ast.BinOp):
                regrouped = ast.BinOp(left.right, op, right)
                yield "brackets", ast.BinOp(left.left, left.op, regrouped)
            if isinstance(right, ast.BinOp):
                regrouped = ast.BinOp(left, op, right.left)
                yield "brackets", ast.BinOp(regrouped, right.op, right.right)
        case ast.Compare(ops=[test]):
            others = (other for other in _COMPARISONS if other is not type(test))
            yield from (("comparison", _with(node, ops=[other()])) for other in others)
        case ast.BoolOp(logic, values):
            yield (
                "operator",
                ast.BoolOp(ast.Or() if isinstance(logic, ast.And) else ast.And(), values),
            )
            yield from (("term", value) for value in values)
        case ast.UnaryOp(operand=operand):
            yield "sign", operand
        case ast.Constant(bool(flag)):
            yield "constant", ast.Constant(not flag)
        case ast.Constant(int(number) | float(number)):
            numbers = dict.fromkeys((0, 1, 2, 0.5, number + 1, number - 1, -number))
            yield from (("constant", ast.Constant(n)) for n in numbers if n != number)
        case ast.Name(name, ast.Load()) if name in variables:
            yield "sign", ast.UnaryOp(ast.USub(), node)
            yield from (("variable", _with(node, id=v)) for v in variables if v != name)
            yield "transpose", ast.Attribute(node, "T", ast.Load())
        case ast.Attribute(value, "T"):
            yield "transpose", value
        case ast.Call():
            yield from _other_calls(node)
        case ast.Tuple([first, second], ast.Load()):
            yield "order", ast.Tuple([second, first], ast.Load())
        case ast.IfExp(condition, body, orelse):
            yield "order", ast.IfExp(condition, orelse, body)
        case ast.AugAssign(target, op, value):
            yield from (
                ("operator", _with(node, op=o())) for o in _ARITHMETIC[:4] if o is not type(op)
            )
            yield from (("assignment", ast.Assign([target], value)), ("statement", ast.Pass()))
        case ast.Assign([ast.Tuple(targets)], ast.Tuple()):
            yield (
                "start",
                _with(node, value=ast.Tuple([ast.Constant(0.0)] * len(targets), ast.Load())),
            )
        case ast.Assign([target], value):
            yield from (("statement", ast.Pass()), ("start", _with(node, value=ast.Constant(0.0))))
            if isinstance(target, ast.Name | ast.Attribute | ast.Subscript):
                yield "assignment", ast.AugAssign(target, ast.Add(), value)
        case ast.Expr(ast.Call()) | ast.Break() | ast.Continue() | ast.If(orelse=[]):
            yield "statement", ast.Pass()


def _other_calls(node: ast.Call) -> Iterator[tuple[str, Any]]:
    function, arguments = node.func, node.args
    if isinstance(function, ast.Attribute):
        for family in (f for f in _CONFUSED_FUNCTIONS if function.attr in f):
            for name in (name for name in family if name != function.attr):
                yield "function", _with(node, func=_with(function, attr=name))
    if arguments and not isinstance(arguments[0], ast.Starred):
        yield "call", arguments[0]
    for index in range(len(arguments) - 1):
        swapped = [*arguments[:index], *arguments[index : index + 2][::-1], *arguments[index + 2 :]]
        yield "order", _with(node, args=swapped)
    others = [keyword for keyword in node.keywords if keyword.arg != "axis"]
    if len(others) < len(node.keywords) or getattr(function, "attr", "") in ("sum", "mean", "max"):
        for axis in (None, 0, 1):
            yield "axis", _with(node, keywords=[*others, ast.keyword("axis", ast.Constant(axis))])
    yield "sign", ast.UnaryOp(ast.USub(), node)
