"""What can be told about a Python file without running it."""

import ast
import dis
import warnings
from collections.abc import Collection, Iterator
from functools import lru_cache
from types import CodeType

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef

REMEMBERED_STATEMENTS = 512
_DOES_NOTHING = {
    *("RESUME", "NOP", "POP_TOP", "PUSH_NULL", "PRECALL", "CALL", "COPY_FREE_VARS"),
    *("LOAD_CONST", "LOAD_GLOBAL", "RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS"),
}


def parse(text: str, file: str = "<answer>") -> ast.Module:
    """The syntax tree, or the SyntaxError that Python would give on importing the file."""
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(text, file)
            compile(tree, file, "exec", dont_inherit=True)
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error) or "the code is nested too deeply") from error
    return tree


def is_blank(code: CodeType) -> bool:
    """Whether a function is only `pass`, `...` or `raise NotImplementedError`."""
    raises = code.co_names == ("NotImplementedError",)
    if code.co_names and not raises:
        return False
    return all(
        step.opname in _DOES_NOTHING
        and (raises or not step.opname.endswith("_CONST") or step.argval in (None, ...))
        for step in dis.get_instructions(code)
    )


def is_unstarted(node: ast.stmt) -> bool:
    if isinstance(node, ast.ClassDef):
        inherits = any(ast.unparse(base) != "object" for base in node.bases)
        return not inherits and all(map(is_unstarted, node.body))
    if isinstance(node, Definition):
        return all(map(is_unstarted, node.body))
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None):
            return True
        case ast.Return(ast.Constant(value)):
            return value in (None, ...)
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name == "NotImplementedError"
    return False


def stub_above_answer(node: ast.stmt) -> int | None:
    """The line of a function's `raise NotImplementedError`, if the answer is typed below it."""
    body = node.body[:-1] if isinstance(node, ast.FunctionDef) else []
    return next((s.lineno for s in body if isinstance(s, ast.Raise) and is_unstarted(s)), None)


def span(node: ast.stmt) -> range:
    """A statement's lines, counted from 0, its decorators included."""
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    return range(first - 1, node.end_lineno or node.lineno)


def without_docstrings(node: ast.stmt, lines: list[str]) -> str:
    documented = (part for part in ast.walk(node) if isinstance(part, Definition))
    docstrings = (d.body[0] for d in documented if ast.get_docstring(d) and len(d.body) > 1)
    dropped = {index for docstring in docstrings for index in span(docstring)}
    return "\n".join(lines[index] for index in span(node) if index not in dropped)


def _at_top_level(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a statement that run when the file is imported."""
    yield node
    if not isinstance(node, Definition | ast.Lambda):
        for child in ast.iter_child_nodes(node):
            yield from _at_top_level(child)


@lru_cache(maxsize=REMEMBERED_STATEMENTS)
def binds(statement: ast.stmt) -> set[str]:
    names = set()
    for node in _at_top_level(statement):
        if isinstance(node, Definition):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names


@lru_cache(maxsize=REMEMBERED_STATEMENTS)
def uses(statement: ast.stmt) -> set[str]:
    """The file's own names that a statement may read."""
    read: set[str] = set()
    local: set[str] = set()
    shared: set[str] = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.Name):
            (read if isinstance(node.ctx, ast.Load) else local).add(node.id)
        elif isinstance(node, ast.arg):
            local.add(node.arg)
        elif isinstance(node, ast.Global):
            shared.update(node.names)
        elif isinstance(node, ast.arguments):
            defaults = (n for default in node.defaults for n in ast.walk(default))
            shared.update(name.id for name in defaults if isinstance(name, ast.Name))
    return (read - local if isinstance(statement, ast.FunctionDef) else read) | shared


def needed_by(tree: ast.Module, names: Collection[str]) -> list[ast.stmt]:
    """The statements that define these names, and all that those lean on, in file order."""
    binders: dict[str, list[ast.stmt]] = {}
    for statement in tree.body:
        for name in binds(statement):
            binders.setdefault(name, []).append(statement)
    needed: set[ast.stmt] = set()
    wanted = [*names, "*"]
    while wanted:
        for statement in binders.pop(wanted.pop(), ()):
            needed.add(statement)
            wanted.extend(uses(statement))
    return [statement for statement in tree.body if statement in needed]


def without_scratch_work(tree: ast.Module, exercises: Collection[str]) -> ast.Module:
    """The file less its prints, its `__main__` block and the lines that try the answers out.

    Those may call a stub or train for minutes, and no answer depends on them.
    """
    suspects = [node for node in tree.body if not only_defines(node)]
    if not suspects:
        return tree
    needed = set(needed_by(tree, exercises))
    tainted = set(exercises)
    scratch = set()
    for statement in tree.body:
        if isinstance(statement, Definition):
            if uses(statement) & tainted:
                tainted.add(statement.name)
        elif _is_main_block(statement) or _is_print(statement):
            scratch.add(statement)
        elif statement not in needed and uses(statement) & tainted and not _patches(statement):
            scratch.add(statement)
            tainted |= binds(statement)
    return ast.Module([node for node in tree.body if node not in scratch], [])


def only_defines(node: ast.stmt) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, Definition | ast.Import | ast.ImportFrom)


def _is_main_block(node: ast.stmt) -> bool:
    tests = ("__name__ == '__main__'", "'__main__' == __name__")
    return isinstance(node, ast.If) and not node.orelse and ast.unparse(node.test) in tests


def _is_print(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name("print"))):
            return True
    return False


def _patches(node: ast.stmt) -> bool:
    """Whether it stores a function or class somewhere, as in `Value.__radd__ = add`."""
    return (
        isinstance(node, ast.Assign)
        and not all(isinstance(target, ast.Name | ast.Tuple) for target in node.targets)
        and not any(isinstance(part, ast.Call) for part in _at_top_level(node.value))
    )
