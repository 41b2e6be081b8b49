"""Locates a slip that fits no known mistake, by finding one small edit that mends it."""

import ast
import inspect
import linecache
import textwrap
from collections.abc import Callable, Container, Iterator
from itertools import islice
from tokenize import TokenError
from types import CodeType, FunctionType

from chalkup.grading.mutations import Mutation, mutate
from chalkup.grading.variants import Cause

MOST_EDITS = 900
LONGEST_QUOTE = 60

# An edit of a later rank can act like one of an earlier rank (times 0 for a term dropped).
_RANKS = (
    {
        "term": ("extra-term", "a part of {} is dropped"),
        "statement": ("extra-step", "the step {} is dropped"),
        "call": ("extra-call", "the call in {} is dropped"),
        "axis": ("wrong-axis", "{} works along another axis"),
        "function": ("wrong-function", "{} calls another, similar function"),
    },
    {
        "operator": ("wrong-operator", "an operator in {} is changed"),
        "comparison": ("wrong-comparison", "the comparison {} is changed"),
        "order": ("wrong-order", "two things in {} change places"),
        "brackets": ("lost-brackets", "{} is bracketed another way"),
        "sign": ("wrong-sign", "the sign of {} is changed"),
        "transpose": ("transposed", "{} is transposed"),
        "assignment": ("wrong-assignment", "{} uses another kind of assignment"),
    },
    {
        "constant": ("wrong-constant", "the constant {} is changed"),
        "variable": ("wrong-variable", "another variable stands in place of {}"),
        "start": ("wrong-start", "{} sets another value"),
    },
)


class GiveUp(Exception):
    """The edited code takes too long to be worth trying further."""


def locate(functions: list[FunctionType], is_right: Callable[[], bool]) -> Cause | None:
    """`is_right` runs the answer as it stands. The edit itself is not given away."""
    trees = [(function, tree) for function in functions if (tree := _source_of(function.__code__))]
    edits = (
        (rank, function, *edit)
        for rank in _RANKS
        for function, tree in trees
        for edit in _edits(function.__code__, tree, rank)
    )
    for rank, function, mutation, code in islice(edits, MOST_EDITS):
        original = function.__code__
        function.__code__ = code
        try:
            if is_right():
                return _cause(mutation, original, *rank[mutation.kind])
        except GiveUp:
            break
        finally:
            function.__code__ = original
    return None


def _source_of(code: CodeType) -> ast.Module | None:
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    if code.co_freevars or not lines:
        return None
    try:
        tree = ast.parse(textwrap.dedent("".join(inspect.getblock(lines))))
    except (SyntaxError, TokenError):
        return None
    return ast.increment_lineno(tree, code.co_firstlineno - 1)


def _edits(
    code: CodeType, tree: ast.Module, kinds: Container[str]
) -> Iterator[tuple[Mutation, CodeType]]:
    for mutation in mutate(tree, kinds):
        try:
            constants = compile(tree, code.co_filename, "exec", dont_inherit=True).co_consts
        except SyntaxError:
            continue
        for edited in constants:
            if isinstance(edited, CodeType) and edited.co_name == code.co_name:
                yield mutation, edited


def _cause(mutation: Mutation, code: CodeType, slug: str, change: str) -> Cause:
    quote = textwrap.shorten(ast.unparse(mutation.original), LONGEST_QUOTE, placeholder=" ...")
    line = mutation.original.lineno
    text = (
        f"The slip is on line {line}: every result comes right once {change.format(f'`{quote}`')}."
    )
    return Cause(slug, text, (code.co_filename, line))
